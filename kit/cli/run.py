"""`kit run`."""

import gc
import json
from pathlib import Path
from typing import Any

import click

from asm.errors import KitError
from kit.build import build
from kit.cli.options import TARGET_HELP, options_of, run_options, target_options
from kit.errors import diagnostics_of


@click.command("run", epilog=TARGET_HELP)
@run_options
@target_options
def run_project(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Build, run, and report what each interrupt handler cost, and any hazards."""
    from kit import terminal

    try:
        built = build(targets, options_of(given))
        terminal.show_build_messages(built.program)
        from kit import report

        gc.freeze()
        gc.enable()
        result = report.run(built, frames, screenshot)
    except KitError as error:
        if as_json:
            from kit import report

            click.echo(json.dumps(report.as_json(None, diagnostics_of(error))))
        raise
    if as_json:
        click.echo(json.dumps(report.as_json(result)))
    else:
        terminal.show_report(result)
