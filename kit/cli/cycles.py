"""`kit cycles`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.program import Program
from kit.cli.options import TARGET_HELP, options_of, target_options
from kit.errors import UsageError, diagnostics_of
from kit.project import samples
from kit.project.build import build
from kit.reports.diagnostics_json import outcome_json, source_json

if TYPE_CHECKING:
    from beamkit_asm.bounds.result import Bounds, Note


class _LabelsCommand(click.Command):
    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return ["[OPTIONS]", "TARGET", "LABEL..."]


@click.command("cycles", epilog=TARGET_HELP, cls=_LabelsCommand)
@click.option("--json", "as_json", is_flag=True, help="Print the bounds as JSON.")
@target_options
def command(targets: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Give each LABEL's best and worst cycles, and its worst path, without running."""
    from kit import console

    found: list[Bounds] = []
    try:
        sources, labels = _split(targets)
        built = build(sources, options_of(given))
        if built.project.is_image:
            raise UsageError(f"{built.project.sources[0]} is an image; bounds need the source")
        console.show_build_messages(built.program)
        _bound_each(built.program, labels, found)
    except KitError as error:
        _show(found, diagnostics_of(error), as_json)
        raise
    _show(found, (), as_json)


def _split(words: tuple[str, ...]) -> tuple[list[str], list[str]]:
    """The first word is the target, with any source files after it. A lone word is a label."""
    if not words or (
        len(words) == 1 and (Path(words[0]).exists() or words[0] in samples.folders())
    ):
        raise UsageError("name a target and then labels, as in: kit cycles elite-split timer")
    count = min(1, len(words) - 1)
    while count < len(words) - 1 and Path(words[count]).is_file():
        count += 1
    return list(words[:count]), list(words[count:])


def _bound_each(program: Program, labels: list[str], found: list["Bounds"]) -> None:
    """A label that has no bound does not keep the others from being shown."""
    from beamkit_asm.bounds.analysis import Analysis

    analysis = Analysis(program)
    errors: list[Diagnostic] = []
    for label in labels:
        try:
            found.append(analysis.of_label(label))
        except KitError as error:
            errors += diagnostics_of(error)
    if errors:
        raise AssemblyError(errors)


def _show(found: list["Bounds"], errors: tuple[Diagnostic, ...], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(outcome_json(errors) | {"bounds": list(map(_bounds_json, found))}))
        return
    from kit import console

    for index, bounds in enumerate(found):
        console.echo("\n" * (index > 0) + _headline(bounds), "bold")
        console.echo("\n".join(_path_rows(bounds)))
        for heading, notes in ("Not included", bounds.not_included), ("Assumed", bounds.assumed):
            for note in notes:
                console.echo(f"{heading}, at {note.source}: {note.text}", "yellow")


def _headline(bounds: "Bounds") -> str:
    text = f"{bounds.label}: best {bounds.min:,}, worst {bounds.max:,} cycles"
    if unit := bounds.clocks_per_m_cycle:
        text += f" (best {bounds.min // unit:,}, worst {bounds.max // unit:,} M-cycles)"
    return text


def _path_rows(bounds: "Bounds") -> list[str]:
    units = {"cycles": 1} | ({"M": bounds.clocks_per_m_cycle} if bounds.clocks_per_m_cycle else {})
    rows = [["worst path", "times", *units, "source"]]
    for line in bounds.path:
        cycles = [f"{line.cycles // unit:,}" for unit in units.values()]
        text = line.source.text.expandtabs().strip()
        rows.append([str(line.source), f"{line.times:,}", *cycles, text])
    first, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join(["", place.ljust(first), *map(str.rjust, figures, widths), text])
        for place, *figures, text in rows
    ]


def _bounds_json(bounds: "Bounds") -> dict[str, Any]:
    unit = bounds.clocks_per_m_cycle
    return {
        "label": bounds.label,
        "min": bounds.min,
        "max": bounds.max,
        "m_cycles": {"min": bounds.min // unit, "max": bounds.max // unit} if unit else None,
        "path": [
            {
                "source": source_json(line.source),
                "text": line.source.text.strip(),
                "address": line.address,
                "times": line.times,
                "cycles": line.cycles,
            }
            for line in bounds.path
        ],
        "not_included": list(map(_note_json, bounds.not_included)),
        "assumed": list(map(_note_json, bounds.assumed)),
    }


def _note_json(note: "Note") -> dict[str, Any]:
    return {"source": source_json(note.source), "text": note.text}
