"""`kit run`."""

import gc
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import KitError
from kit.cli.options import FILE, TARGET_HELP, ending_in, options_of, run_options, target_options
from kit.errors import diagnostics_of
from kit.project.build import build

if TYPE_CHECKING:
    from kit.reports.report import Report


@click.command("run", epilog=TARGET_HELP)
@run_options
@click.option(
    "--timeline", type=FILE, callback=ending_in(".png"), help="Draw the last frames as a PNG."
)
@click.option(
    "--html",
    type=FILE,
    callback=ending_in(".html", ".htm"),
    help="Write the report as one page to share.",
)
@click.option("--profile", is_flag=True, help="Show where all the clocks went.")
@click.option(
    "--routine", "routines", multiple=True, metavar="LABEL", help="Show where its clocks went."
)
@click.option("--save-disc", type=FILE, help="Keep the disc, with what the program wrote to it.")
@target_options
def command(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    timeline: Path | None,
    html: Path | None,
    profile: bool,
    routines: tuple[str, ...],
    save_disc: Path | None,
    **given: Any,
) -> None:
    """Build, run, and report what each interrupt handler cost, and any hazards."""
    from kit import console

    try:
        built = build(targets, options_of(given))
        console.show_build_messages(built.program)
        from kit.reports import reporting

        gc.freeze()
        gc.enable()
        extras = reporting.ExtraOutputs(timeline, profile, routines, html, save_disc)
        result = reporting.run(built, frames, screenshot, extras)
    except KitError as error:
        if as_json:
            _print_json(None, diagnostics_of(error))
        raise
    if as_json:
        _print_json(result)
    else:
        _show(result)


def _print_json(result: "Report | None", errors: Sequence[Diagnostic] = ()) -> None:
    from kit.reports import report_json

    click.echo(json.dumps(report_json.as_json(result, errors)))


def _show(result: "Report") -> None:
    from kit.reports import cost_tables, report_text

    report_text.show_report(result)
    if result.profile:
        cost_tables.show_run(result.profile, result.frames)
    for routine, costs in result.routines:
        cost_tables.show_routine(routine.name, routine.count, costs)
