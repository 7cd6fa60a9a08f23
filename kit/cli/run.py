"""`kit run`."""

import gc
import json
from pathlib import Path
from typing import Any

import click

from kit.cli.options import FILE, TARGET_HELP, ending_in, options_of, run_options, target_options
from kit.project.pipeline import build
from kit.reports.diagnostics_json import printing_errors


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
@click.option(
    "--audio", type=FILE, callback=ending_in(".wav"), help="Write the sound as a WAV file."
)
@click.option("--profile", is_flag=True, help="Show where all the clocks went.")
@click.option(
    "--routine",
    "routines",
    multiple=True,
    metavar="LABEL",
    help="Show where the clocks went in a routine, a main loop, or a span FROM..TO.",
)
@click.option(
    "--loop", "loops", multiple=True, metavar="LABEL", help="Time it as a loop, even if it returns."
)
@click.option(
    "--speedscope", type=FILE, callback=ending_in(".json"), help="Write every call, for speedscope."
)
@click.option("--save-disc", type=FILE, help="Keep the disc, with what the program wrote to it.")
@click.option("--save-ram", type=FILE, help="Keep a cartridge's RAM, as a .sav file.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if there is a hazard.")
@target_options
def command(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    timeline: Path | None,
    html: Path | None,
    audio: Path | None,
    profile: bool,
    routines: tuple[str, ...],
    loops: tuple[str, ...],
    speedscope: Path | None,
    save_disc: Path | None,
    save_ram: Path | None,
    strict: bool,
    **given: Any,
) -> None:
    """Build, run, and report what each interrupt handler cost, and any hazards."""
    from kit import console

    with printing_errors(as_json):
        built = build(targets, options_of(given))
        console.show_build_messages(built.program)
        from kit.reports import report_text, reporting

        gc.freeze()
        gc.enable()
        extras = reporting.ExtraOutputs(
            timeline, profile, routines, html, save_disc, save_ram, loops, speedscope, audio
        )
        report = reporting.run(built, frames, screenshot, extras)
    errors = [each.diagnostic("error") for each in report.hazards] if strict else []
    if as_json:
        from kit.reports import report_json

        click.echo(json.dumps(report_json.as_json(report, errors)))
    else:
        report_text.show_report(report, "error" if strict else "warning")
    if errors:
        raise SystemExit(1)
