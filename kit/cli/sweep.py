"""`kit sweep`."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import click

from kit.cli.options import TargetCommand, options_of, target_options
from kit.cli.process import collect_garbage_from_now
from kit.errors import UsageError
from kit.project import defines
from kit.project.settings import DEFAULT_FRAMES
from kit.reports.diagnostics_json import printing_errors


@click.command("sweep", cls=TargetCommand)
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="NAME=LOW..HIGH",
    help="A define to try, with both ends included. LOW..HIGH:STEP takes steps.",
)
@click.option(
    "--test",
    metavar="NODE_ID",
    help="Judge each value by this test, such as test_game.py::test_split.",
)
@click.option("--from", "start", metavar="LABEL", help="Run to this label before judging.")
@click.option(
    "--settle",
    type=click.IntRange(min=0),
    metavar="FRAMES",
    help="Run this many more frames before judging. Default: 2, or 0 with --test.",
)
@click.option(
    "--frames",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"How many frames to look for hazards in. Default: {DEFAULT_FRAMES}.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@target_options
def command(targets: tuple[str, ...], vary: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Find the values of a define that work.

    \b
      kit sweep gb-framebuffer --vary M=0..8

    The program is built and run with each value. A value passes if the run has no hazard or, with
    --test, if that test passes.
    """
    judging = {name: given.pop(name) for name in ("test", "start", "settle", "frames")}
    if judging["test"] and judging["frames"]:
        click.echo("warning: the test decides how long to run, so --frames does nothing", err=True)
    with printing_errors(as_json):
        ranges, options = _ranges(vary), options_of(given)
        from kit.sweeps import results_text, sweep

        collect_garbage_from_now()
        with _progress_bar() as progress:
            result = sweep.sweep(
                *targets, vary=ranges, progress=progress, on_warning=_warn, **judging, **options
            )
    if as_json:
        click.echo(json.dumps(result.as_json()))
    else:
        results_text.show(result)
    raise SystemExit(not result.ok)


def _warn(warning: object) -> None:
    click.echo(warning, err=True)


def _ranges(texts: tuple[str, ...]) -> dict[str, range]:
    ranges: dict[str, range] = {}
    for text in texts:
        name, _, values = text.partition("=")
        ends, has_step, step = values.partition(":")
        low, _, high = ends.partition("..")
        first, last, stride = (_number(each, text) for each in (low, high, step or "1"))
        if first > last or stride < 1 or (has_step and not step):
            raise UsageError(f"in --vary {text}, LOW must not exceed HIGH, nor STEP be under 1")
        if name in ranges:
            raise UsageError(f"'{name}' is varied twice")
        ranges[name] = range(first, last + 1, stride)
    return ranges


def _number(text: str, whole: str) -> int:
    value = defines.whole_number(text)
    if value is None:
        raise UsageError(f"--vary {whole} is not NAME=LOW..HIGH with whole numbers")
    return value


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    # A thread to refresh it could hold a lock just as a worker is forked.
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        auto_refresh=False,
        transient=console.is_terminal,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task("Sweeping")

    def advance(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total, refresh=True)
        if not done:
            # From here Ctrl-C has workers to end and a cursor to show again.
            signal.signal(signal.SIGINT, lambda number, frame: _unwind(number))
            stack.enter_context(bar)

    with ExitStack() as stack:
        yield advance


def _unwind(signal_number: int) -> None:
    raise SystemExit(128 + signal_number)
