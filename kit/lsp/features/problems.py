"""A project's errors, warnings and hazards, as an editor shows them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lsprotocol import types
from lsprotocol.types import DiagnosticSeverity

from beamkit_asm.diagnostics import LONGEST_CHAIN, Diagnostic
from beamkit_asm.source import Origin, Span, printable
from kit.lsp.documents import Documents, path_of
from kit.lsp.features import lenses
from kit.lsp.view import View
from kit.project import kit_toml
from kit.project.source_files import is_made_up

_SEVERITIES = {
    "error": DiagnosticSeverity.Error,
    "warning": DiagnosticSeverity.Warning,
    "note": DiagnosticSeverity.Information,
}
_TOP = types.Range(types.Position(0, 0), types.Position(0, 0))

Problems = dict[str, list[types.Diagnostic]]  # by URI


def of_project(view: View) -> Problems:
    found: Problems = {}
    for diagnostic in [*_of_build(view), *_of_run(view)]:
        for uri, problem in _placed(diagnostic, view):
            is_wanted = not view.project.recipe.is_standalone or uri == view.document.uri
            if is_wanted and problem not in found.setdefault(uri, []):
                found[uri].append(problem)
    if note := _note_on_settings(view):
        found.setdefault(view.document.uri, []).append(
            _problem(_TOP, Diagnostic("note", note, None))
        )
    return found


def _of_build(view: View) -> Iterator[Diagnostic]:
    snapshot = view.project.snapshot
    for each in snapshot.diagnostics:
        if not view.project.recipe.is_standalone or _applies_standalone(each, view):
            yield _with_maker(each, view)


def _applies_standalone(diagnostic: Diagnostic, view: View) -> bool:
    """False for an error that a file has only because it is built without its includer."""
    if diagnostic.origin is None:
        return False
    quoted = re.findall(r"'([^' ]+)'", diagnostic.message.partition(";")[0])
    spellings = {*quoted, *map(str.upper, quoted)}
    is_borrowed = any(spellings & names.by_spelling.keys() for names in view.parent_names)
    return not is_borrowed and not re.search(
        r"\b(?:section|origin|org)\b", diagnostic.message, re.I
    )


def _with_maker(diagnostic: Diagnostic, view: View) -> Diagnostic:
    snapshot = view.project.snapshot
    if snapshot.commands and (name := re.match(r"cannot read '?([^':]+)", diagnostic.message)):
        missing = (it for it, data in snapshot.inputs.items() if data is None)
        for path in (each for each in missing if each.name == Path(name[1]).name):
            if maker := snapshot.maker_of(path_of(path)):
                cause = f"{maker} makes it, and the editor does not run steps: run `kit build`"
                return replace(diagnostic, message=f"cannot read '{name[1]}' yet; {cause}")
    return diagnostic


def _of_run(view: View) -> Iterator[Diagnostic]:
    """The last run's hazards and crash. Each follows its line until that line is edited."""
    project = view.project
    if not project.measurement or not project.measurement.diagnostics:
        return
    age = "" if lenses.is_measured(project) else f" ({lenses.OUTDATED})"
    for each in project.measurement.diagnostics:
        each = replace(each, message=each.message + age)
        if each.origin is None or path_of(each.origin.file) not in project.snapshot.sources:
            yield each
        elif origin := _moved(each.origin, view):
            yield replace(each, origin=origin)


def _moved(origin: Origin, view: View) -> Origin | None:
    snapshot, link = view.project.snapshot, origin.expansion
    if (line := lenses.line_now(origin, snapshot)) is None:
        return None
    site = link and _moved(link.site, view)
    expansion = link._replace(site=site) if link and site else None
    return Origin(snapshot.sources[path_of(origin.file)], line, origin.column, expansion)


def _placed(diagnostic: Diagnostic, view: View) -> Iterator[tuple[str, types.Diagnostic]]:
    """A fault in a macro is shown at its call too, which is more often what is being typed."""
    origin, documents = diagnostic.origin, view.documents
    if origin is None or is_made_up(origin.file):
        yield documents.uri_of(_home_of(view)), _problem(_TOP, diagnostic)
        return
    links = [each for each in origin.chain() if not is_made_up(each.site.file)]
    notes = [
        types.DiagnosticRelatedInformation(_location(each.site, documents), each.description)
        for each in links[:LONGEST_CHAIN]
        if each.kind != "include"
    ]
    here = _location(origin, documents)
    yield here.uri, _problem(here.range, diagnostic, notes)
    for call in [each for each in links if each.is_macro][-1:]:
        there = _location(call.site, documents)
        within = replace(diagnostic, message=f"{call.description}: {diagnostic.message}")
        cause = types.DiagnosticRelatedInformation(here, "the line in the macro")
        yield there.uri, _problem(there.range, within, [cause])


def _home_of(view: View) -> Path:
    """Where a fault that has no line is shown."""
    recipe = view.project.recipe
    return recipe.file or recipe.folder / kit_toml.FILE_NAME


def _location(origin: Origin, documents: Documents) -> types.Location:
    span = Diagnostic("note", "", origin).span or Span(origin.file, origin.line, 0, 0)
    place = documents.range_of(span, origin.source.lines[origin.line - 1])
    return types.Location(documents.uri_of(origin.file), place)


def _problem(
    place: types.Range,
    diagnostic: Diagnostic,
    notes: list[types.DiagnosticRelatedInformation] | None = None,
) -> types.Diagnostic:
    lines = diagnostic.message, *diagnostic.details.splitlines()
    return types.Diagnostic(
        place,
        "\n".join(map(printable, lines)),
        _SEVERITIES[diagnostic.severity],
        source="beamkit",
        related_information=notes or None,
    )


def _note_on_settings(view: View) -> str | None:
    recipe, snapshot = view.project.recipe, view.project.snapshot
    if recipe.is_standalone:
        return "the build in kit.toml does not read this file, so it is assembled alone"
    if recipe.guess and not snapshot.is_valid:
        guess = f"{recipe.guess['dialect']} for the machine '{recipe.guess['machine']}'"
        return f"there is no kit.toml, so this is taken to be {guess}; `kit init` writes one"
    return None
