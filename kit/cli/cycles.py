"""`kit cycles`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import click

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.program import Program
from kit.cli.options import LabelsCommand, build_options, options_of, split_labels
from kit.errors import UsageError, diagnostics_of
from kit.project.pipeline import build

if TYPE_CHECKING:
    from beamkit_asm.bounds.result import Bounds


@click.command("cycles", cls=LabelsCommand)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@build_options
def command(targets: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Count a routine's best and worst cycles without running it.

    \b
      kit cycles elite-split timer

    The count runs from each LABEL to its return, and comes with the path that is worst.
    """
    from kit import console
    from kit.reports import static_bounds

    found: list[Bounds] = []
    try:
        sources, labels = split_labels(targets)
        if not labels:
            raise UsageError("name a target and then labels, as in: kit cycles elite-split timer")
        built = build(sources, options_of(given))
        console.show_build_messages(built.program)
        if built.project.is_image and not built.program.pieces:
            raise UsageError(f"{built.project.sources[0]} is an image; bounds need the source")
        _bound_each(built.program, labels, found)
    except KitError as error:
        static_bounds.show(found, diagnostics_of(error), as_json)
        raise
    static_bounds.show(found, (), as_json)


def _bound_each(program: Program, labels: list[str | int], found: list["Bounds"]) -> None:
    """A label that has no bound does not keep the others from being shown."""
    from beamkit_asm.bounds.analysis import Analysis, bounds

    of_label = partial(bounds, program) if program.parts else Analysis.of_whole(program).of_label
    errors: list[Diagnostic] = []
    for label in labels:
        try:
            found.append(of_label(label))
        except KitError as error:
            errors += diagnostics_of(error)
    if errors:
        raise AssemblyError(errors)
