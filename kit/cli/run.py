"""`kit run`."""

import json
from pathlib import Path
from typing import Any

import click

from kit.cli.options import FILE, TargetCommand, ending_in, options_of, run_options, target_options
from kit.cli.process import collect_garbage_from_now
from kit.project.pipeline import build
from kit.project.settings import Options
from kit.reports.diagnostics_json import printing_errors


@click.command("run", cls=TargetCommand)
@run_options
@click.option(
    "--timeline",
    type=FILE,
    callback=ending_in(".png"),
    help="Save a PNG of where the beam was for each handler and register write.",
)
@click.option(
    "--html",
    type=FILE,
    callback=ending_in(".html", ".htm"),
    help="Save the report as one web page, to share.",
)
@click.option(
    "--audio", type=FILE, callback=ending_in(".wav"), help="Save the sound as a WAV file."
)
@click.option(
    "--profile",
    is_flag=True,
    help="Show each routine's share of the time, and the costliest lines.",
)
@click.option(
    "--routine",
    "routines",
    multiple=True,
    metavar="LABEL",
    help="Time a routine, a main loop, or the span between two labels, as FROM..TO.",
)
@click.option(
    "--loop",
    "loops",
    multiple=True,
    metavar="LABEL",
    help="Time from each arrival at LABEL to the next, even if it returns.",
)
@click.option(
    "--speedscope",
    type=FILE,
    callback=ending_in(".json"),
    help="Save every call, for the speedscope profile viewer.",
)
@click.option(
    "--save-disc",
    "saved_disc",
    type=FILE,
    help="Save an Acorn disc with what the program wrote to it.",
)
@click.option(
    "--save-ram", "saved_ram", type=FILE, help="Save a Game Boy cartridge's RAM as a .sav file."
)
@click.option("--strict", is_flag=True, help="Exit with status 1 if there is a hazard.")
@target_options
def command(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    strict: bool,
    **given: Any,
) -> None:
    """Build and run, and report handlers' cycles and any hazards.

    \b
      kit run elite-split --screenshot split.png
      kit run catch --scene playing --frames 300 --routine game_loop

    A hazard is a likely fault that the run met, such as a torn line or a lost write.
    """
    from kit import console

    extras = {name: given.pop(name) for name in given.keys() - Options.__optional_keys__}
    with printing_errors(as_json):
        built = build(targets, options_of(given))
        console.show_build_messages(built.program)
        from kit.reports import report_text, reporting

        collect_garbage_from_now()
        report = reporting.run(built, frames, screenshot, reporting.ExtraOutputs(**extras))
    errors = [each.diagnostic("error") for each in report.hazards] if strict else []
    if as_json:
        from kit.reports import report_json

        click.echo(json.dumps(report_json.as_json(report, errors)))
    else:
        report_text.show_report(report, "error" if strict else "warning")
    if errors:
        raise SystemExit(1)
