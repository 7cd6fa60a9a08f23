"""`kit watch`."""

from pathlib import Path
from typing import Any

import click

from kit.cli.options import TARGET_HELP, options_of, run_options, target_options


@click.command("watch", epilog=TARGET_HELP)
@run_options
@target_options
@click.option("--no-browser", is_flag=True, hidden=True)
@click.option("--port", type=int, hidden=True)
def watch_project(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    no_browser: bool,
    port: int | None,
    **given: Any,
) -> None:
    """Build and run on every save, and show what changed."""
    from kit.watch import Session

    if port is not None:
        click.echo("warning: there is no live page, so --port does nothing", err=True)
    Session(targets, options_of(given), frames, screenshot, as_json).watch()
