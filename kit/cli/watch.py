"""`kit watch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kit.cli.options import TargetCommand, options_of, run_options, target_options
from kit.cli.process import collect_garbage_from_now

if TYPE_CHECKING:
    from kit.live.page import LivePage
    from kit.watch.session import Session


@click.command("watch", cls=TargetCommand)
@run_options
@click.option(
    "--json-tests", is_flag=True, help="Like --json, with a line for each run of the tests too."
)
@click.option("--no-tests", is_flag=True, help="Do not run the project's tests.")
@click.option(
    "--no-slack", is_flag=True, help="Do not measure how much later each handler could run."
)
@click.option("--no-browser", is_flag=True, help="Serve the live page, but do not open it.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The live page's port. Default: any that is free.",
)
@target_options
def command(
    targets: tuple[str, ...],
    frames: int | None,
    screenshot: Path | None,
    as_json: bool,
    json_tests: bool,
    no_tests: bool,
    no_slack: bool,
    no_browser: bool,
    port: int,
    **given: Any,
) -> None:
    """Build, run and test on every save, with a live page.

    \b
      kit watch elite-split

    Each result is printed here. On the page you can play the program and debug it.
    """
    from kit import console
    from kit.watch.session import Rebuilt, Session
    from kit.watch.terminal_output import JsonView, TerminalView

    session = Session(targets, options_of(given), frames, screenshot, not no_tests, not no_slack)
    view = JsonView(json_tests) if as_json or json_tests else TerminalView()
    collect_garbage_from_now()
    page = None
    for event in session.events():
        page = page or _serve_page(port, session)  # only now is the command line known to be right
        view.show(event)
        page.show(event)
        if isinstance(event, Rebuilt) and event.number == 1:
            collect_garbage_from_now()
            console.echo("Watching for saves. Ctrl-C stops.", "dim", stderr=True)
            if not no_browser:
                page.open_browser()


def _serve_page(port: int, session: "Session") -> "LivePage":
    from kit.live.emulator_thread import PageOptions
    from kit.live.page import LivePage
    from kit.watch.terminal_output import show_changes_in_play

    page = LivePage(
        port,
        PageOptions(session.frames, session.with_slack, session.choose_scene, show_changes_in_play),
    )
    session.give_way = page.give_way
    if port not in (0, page.server.port):
        click.echo(f"Port {port} is not free, so the live page has another.", err=True)
    click.echo(f"Live page: {page.server.address}", err=True)
    return page
