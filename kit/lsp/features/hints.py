"""Cycles at the end of each line. They always come from the text as it is."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types

from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.program import Program
from beamkit_asm.source import Span
from kit.lsp import registers
from kit.lsp.cycles import FileCycles, cost_of_all
from kit.lsp.documents import moved_lines, path_of
from kit.lsp.snapshot import Snapshot
from kit.lsp.view import View

TOTAL = "\N{GREEK CAPITAL LETTER SIGMA}"
_DOUBT = "The build has errors, so addresses may yet move."


def hints(view: View, shown: types.Range) -> list[types.InlayHint]:
    snapshot, path = view.project.snapshot, view.document.path
    if path not in snapshot.sources:
        return []
    source, faulty = snapshot.sources[path], faulty_lines(snapshot, path)
    lines = range(shown.start.line + 1, shown.end.line + 2)
    found = list(_labels(snapshot, path, [line for line in lines if line not in faulty], faulty))
    sure = set(
        found if is_exact(snapshot) else _labels_when_last_valid(view, [it for it, _ in found])
    )
    dialect = next(it.settings.dialect for it in snapshot.stages if source in it.result.code)
    made = []
    for line, label in found:
        text, is_sure = source.lines[line - 1], (line, label) in sure
        comments = (it for it in dialect.strings_and_comments.finditer(text) if it["comment"])
        code = text[: next((it.start() for it in comments if text[: it.start()].strip()), None)]
        end = len(code.rstrip())
        position = view.documents.range_of(Span(source.name, line, end, end), text).end
        label, tooltip = (label, None) if is_sure else (f"{label}?", _DOUBT)
        made.append(
            types.InlayHint(position, label, tooltip=tooltip, padding_left=True, padding_right=True)
        )
    return made


def is_exact(snapshot: Snapshot) -> bool:
    if snapshot.has_two_processors:
        return snapshot.whole is not None
    return all(stage.result.is_linked for stage in snapshot.stages)


def faulty_lines(snapshot: Snapshot, path: Path) -> set[int]:
    """The lines with errors, and the calls that led to them.

    A stage that linked has none, since its errors leave its bytes right.
    """
    results = [stage.result for stage in snapshot.stages if not stage.result.is_linked]
    errors = [it for result in results for it in result.diagnostics if it.severity == "error"]
    origins = [each.origin for each in errors if each.origin]
    origins += [link.site for origin in origins for link in origin.chain()]
    return {origin.line for origin in origins if path_of(origin.file) == path}


def cycles_in(snapshot: Snapshot, path: Path) -> dict[str, FileCycles]:
    """A file's cycles for each machine, or for each processor where there are two."""
    if path not in snapshot.cycles:
        files = {it.name for stage in snapshot.stages for it in stage.result.code}
        found = snapshot.cycles[path] = {}
        spellings = {name for name in files if path_of(name) == path}
        for machine, program, cpu in _programs(snapshot):
            found.setdefault(machine, FileCycles(spellings)).add(program, cpu)
    return snapshot.cycles[path]


def _programs(snapshot: Snapshot) -> Iterator[tuple[str, Program, InstructionSet | None]]:
    if snapshot.has_two_processors and snapshot.whole:
        machines = snapshot.whole.project.platform.name, registers.PARASITE
        for machine, part in zip(machines, snapshot.whole.program.parts, strict=True):
            yield machine, part, part.instructions
        return
    for stage in snapshot.stages:
        if stage.program:
            platform = stage.settings.platform
            cpu = None if snapshot.has_two_processors else platform.instructions
            yield platform.name, stage.program, cpu


def _labels(
    snapshot: Snapshot, path: Path, lines: list[int], faulty: set[int]
) -> Iterator[tuple[int, str]]:
    unit = snapshot.settings.platform.cycles_per_m_cycle if snapshot.settings else None
    parts = cycles_in(snapshot, path).values()
    for line in lines:
        if copies := [code for each in parts for code in each.lines.get(line, ())]:
            yield line, cost_of_all(copies).text(unit)
        if copies := [code for each in parts for code in each.blocks.get(line, ())]:
            first = min(each.block_starts[line] for each in parts if line in each.blocks)
            if faulty.isdisjoint(range(first, line)):
                yield line, f"{TOTAL} {cost_of_all(copies).text(unit)}"


def _labels_when_last_valid(view: View, lines: list[int]) -> Iterator[tuple[int, str]]:
    """The hints of the last build with no errors, for the lines that are unchanged since."""
    valid, path = view.project.last_valid, view.document.path
    if valid and path in valid.sources:
        moved = moved_lines(view.project.snapshot.sources[path].lines, valid.sources[path].lines)
        now = {moved[line]: line for line in lines if line in moved}
        yield from ((now[line], label) for line, label in _labels(valid, path, list(now), set()))
