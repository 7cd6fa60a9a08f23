"""`kit slack`."""

from pathlib import Path
from typing import Any

import click

from kit.cli.options import (
    FILE,
    LabelsCommand,
    ending_in,
    frames_option,
    options_of,
    split_labels,
    target_options,
)
from kit.cli.process import collect_garbage_from_now
from kit.project.pipeline import build
from kit.reports.diagnostics_json import printing_errors


@click.command("slack", cls=LabelsCommand)
@frames_option
@click.option("--thorough", is_flag=True, help="Try every delay on every frame, which is slow.")
@click.option(
    "--picture",
    type=FILE,
    callback=ending_in(".png"),
    help="Save a PNG of the first frame to go wrong.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the slack as JSON.")
@target_options
def command(
    targets: tuple[str, ...],
    frames: int | None,
    thorough: bool,
    picture: Path | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Find how much sooner or later a handler could run.

    \b
      kit slack elite-split timer

    The code at each LABEL is moved in time until the picture changes. The kit then tries to prove
    that it can never be that late. With no LABEL, every interrupt handler is measured.
    """
    from kit import console

    with printing_errors(as_json):
        sources, labels = split_labels(targets)
        built = build(sources, options_of(given))
        console.show_build_messages(built.program)
        from kit.reports import slack_report

        collect_garbage_from_now()
        report = slack_report.run(built, labels, frames, thorough, picture)
    slack_report.show(report, as_json)
