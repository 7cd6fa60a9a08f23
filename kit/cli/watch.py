"""`kit watch`."""

import gc
from pathlib import Path
from typing import Any

import click

from kit.cli.options import TARGET_HELP, options_of, run_options, target_options


@click.command("watch", epilog=TARGET_HELP)
@run_options
@click.option("--json-tests", is_flag=True, help="As --json, and a line for each run of the tests.")
@click.option("--no-tests", is_flag=True, help="Do not run the project's tests.")
@target_options
@click.option("--no-browser", is_flag=True, hidden=True)
@click.option("--port", type=int, hidden=True)
def watch_project(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    json_tests: bool,
    no_tests: bool,
    no_browser: bool,
    port: int | None,
    **given: Any,
) -> None:
    """Build, run and test on every save, and show what changed."""
    from kit import terminal
    from kit.watch import Rebuilt, Session
    from kit.watch_view import JsonView, TerminalView

    if port is not None:
        click.echo("warning: there is no live page, so --port does nothing", err=True)
    view = JsonView(json_tests) if as_json or json_tests else TerminalView()
    # What start-up made is here to stay. Collections that skip it are too short to notice.
    gc.freeze()
    gc.enable()
    for event in Session(targets, options_of(given), frames, screenshot, not no_tests).events():
        view.show(event)
        if isinstance(event, Rebuilt) and event.number == 1:
            gc.freeze()
            terminal.say("Watching for saves. Ctrl-C stops.", "dim", stderr=True)
