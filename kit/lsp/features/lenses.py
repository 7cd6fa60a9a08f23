"""A line above each handler, with its bound, its measured cost and its slack."""

from collections.abc import Iterator

from lsprotocol import types

from beamkit_asm.diagnostics import count
from beamkit_asm.source import Origin
from kit.lsp.documents import moved_lines, path_of
from kit.lsp.measuring.results import HandlerFigures
from kit.lsp.projects import OpenProject
from kit.lsp.snapshot import Snapshot
from kit.lsp.view import View

MEASURE, EXPLAIN = "beamkit.measure", "beamkit.explain"
OUTDATED = "before the last edit"


def lenses(view: View) -> list[types.CodeLens]:
    project, path, made = view.project, view.document.path, []
    measurement, is_current = project.measurement, is_measured(project)
    has_run = bool(measurement and measurement.has_run and is_current)
    offer = None if has_run else _offer(view)
    for figures in measurement.handlers.values() if measurement else ():
        origin = figures.origin
        if path_of(origin.file) == path and (line := line_now(origin, project.snapshot)):
            commands = [*_commands(figures, is_current), *filter(None, [offer])]
            made += [_lens(line, command) for command in commands]
    # With no handler to show, there must still be somewhere to ask from.
    return made or ([_lens(1, offer)] if offer and _is_first_file(view) else [])


def is_measured(project: OpenProject) -> bool:
    """Whether a project's measurement is of the bytes that it builds now."""
    measurement, snapshot = project.measurement, project.snapshot
    return measurement is not None and (
        measurement.revision == project.revision
        or (snapshot.is_valid and measurement.fingerprint == snapshot.fingerprint)
    )


def line_now(origin: Origin, snapshot: Snapshot) -> int | None:
    """Where a line of an earlier build has got to, unless it has been edited."""
    source = snapshot.sources.get(path_of(origin.file))
    if source is None or source.lines == origin.source.lines:
        return origin.line if source else None
    return moved_lines(origin.source.lines, source.lines).get(origin.line)


def needs_of(snapshot: Snapshot) -> list[str]:
    """The project's own steps and scene that must be run to measure it, in words."""
    scene = snapshot.settings and snapshot.settings.scene
    steps = [count(len(snapshot.commands), "step")] if snapshot.commands else []
    return steps + ([f"the scene '{scene}'"] if scene else [])


def _offer(view: View) -> types.Command | None:
    needs = " and ".join(needs_of(view.project.snapshot))
    title = f"Measure, with {needs}..."
    return types.Command(title, MEASURE, arguments=[view.document.uri]) if needs else None


def _is_first_file(view: View) -> bool:
    """Whether it is a first source, or has errors that a step's output might mend."""
    snapshot = view.project.snapshot
    firsts = [stage.settings.sources[0] for stage in snapshot.stages]
    faulty = [each.origin.file for each in snapshot.diagnostics if each.origin]
    return view.document.path in map(path_of, [*firsts, *faulty])


def _commands(figures: HandlerFigures, is_current: bool) -> Iterator[types.Command]:
    parts = filter(None, (figures.bound, figures.measured, figures.slack))
    for number, (title, details) in enumerate(parts):
        shown = title if is_current or number else f"{OUTDATED}: {title}"
        yield types.Command(shown, EXPLAIN, details or None, [details or title])


def _lens(line: int, command: types.Command) -> types.CodeLens:
    start = types.Position(line - 1, 0)
    return types.CodeLens(types.Range(start, start), command)
