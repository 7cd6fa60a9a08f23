"""The `kit` command. Each subcommand imports what it needs, so that none waits for the rest."""

import gc
import json
import os
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar, cast

import click

from asm.diagnostics import count
from asm.errors import KitError
from kit import outputs, samples, settings
from kit.build import build
from kit.errors import UsageError, diagnostics_of
from kit.project import DEFAULT_FRAMES, Options

F = TypeVar("F", bound=Callable[..., None])

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130
FILE = click.Path(dir_okay=False, path_type=Path)

TARGET_HELP = """TARGET is a source file (or several), an .ssd, .gb or .prg image, a folder with a
kit.toml, or a sample's name. It defaults to the current folder. Options override kit.toml."""


def _all_of(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _png(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".png":
        raise click.BadParameter("the name must end in .png")
    return path


_target_options = _all_of(
    click.argument("targets", nargs=-1, metavar="[TARGET]..."),
    click.option(
        "--machine", metavar="NAME", help="bbc (the default), gb, x16, 6502, 65c02 or sm83."
    ),
    click.option(
        "--dialect", metavar="NAME", help="beebasm, ca65 or rgbds. Default: the machine's own."
    ),
    click.option("-D", "defines", multiple=True, metavar="NAME=VALUE", help="Define a symbol."),
    click.option("-I", "include", multiple=True, metavar="DIR", help="Look here for includes too."),
    click.option("--labels", type=FILE, help="Symbols for an image."),
    click.option("--boot", metavar="COMMAND", help='Start with this, such as "*RUN GAME".'),
    click.option("--link-config", type=FILE, help="An ld65 configuration, for ca65."),
    click.option("--rom", multiple=True, hidden=True),
)
_run_options = _all_of(
    click.option("--frames", type=click.IntRange(min=1), help=f"Default: {DEFAULT_FRAMES}."),
    click.option("--screenshot", type=FILE, callback=_png, help="Save the last frame as a PNG."),
    click.option("--json", "as_json", is_flag=True, help="Print the report as JSON."),
)


def _options(given: dict[str, Any]) -> Options:
    return cast(Options, given | {"defines": dict(map(settings.parse_define, given["defines"]))})


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="beamkit")
def command() -> None:
    """Assemble, run and time 8-bit code in a cycle-exact emulator.

    To see it work: kit run elite-split --screenshot split.png
    """


@command.command("samples")
def list_samples() -> None:
    """List the samples."""
    for name in samples.folders():
        click.echo(f"{click.style(name, bold=True)}  {samples.summary(name)}")


@command.command("new")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "sample", default="elite-split", show_default=True, metavar="SAMPLE")
def new_project(folder: Path, sample: str) -> None:
    """Start a project, with source, kit.toml and tests, as a copy of a sample."""
    try:
        names = ", ".join(path.name for path in samples.copy(sample, folder))
    except OSError as error:
        raise KitError(f"cannot write {error.filename}: {error.strerror}") from None
    click.echo(f"Made {folder}: {names}\nIn that folder, try `kit watch` and `pytest`.")


@command.command("build", epilog=TARGET_HELP)
@click.option(
    "-o", "--output", type=FILE, help="An .ssd, .gb or .prg image, or the bare bytes as .bin."
)
@click.option("--listing", type=FILE, help="The source with its addresses, bytes and cycles.")
@click.option(
    "--symbols", type=FILE, help="Labels: VICE's format for .lbl or .vs, else the dialect's."
)
@_target_options
def build_project(
    targets: tuple[str, ...],
    output: Path | None,
    listing: Path | None,
    symbols: Path | None,
    **given: Any,
) -> None:
    """Assemble. With no output named, it is what SAVE names, or an image named as the source."""
    built = build(targets, _options(given))
    if built.project.is_image:
        raise UsageError(f"{built.project.sources[0]} is an image already; `kit run` runs it")
    products = outputs.of_build(built, output, listing, symbols)
    click.echo(built.program.printed, nl=False)
    if built.program.warnings:
        from kit import terminal

        terminal.show_diagnostics(built.program.warnings)
    outputs.write(products, built)
    for path, data in products.items():
        click.echo(f"Wrote {click.format_filename(path)}, {count(len(data), 'byte')}")
    if not products:
        click.echo("The source assembles, but saves no file. Name an output with -o.")


@command.command("run", epilog=TARGET_HELP)
@_run_options
@_target_options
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
        built = build(targets, _options(given))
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


@command.command("watch", epilog=TARGET_HELP)
@_run_options
@_target_options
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
    Session(targets, _options(given), frames, screenshot, as_json).watch()


def _leave(status: int) -> NoReturn:
    """Taking numba's objects apart would cost a tenth of a second, and nothing needs it."""
    os._exit(status)


def main() -> None:
    # Importing numba makes many objects and no garbage, and collecting would slow it by a fifth.
    gc.disable()
    # The compiler's callbacks could swallow a KeyboardInterrupt. Outputs are replaced whole, so
    # leaving at once loses nothing.
    signal.signal(signal.SIGINT, lambda number, frame: _leave(INTERRUPTED))
    try:
        command(prog_name="kit")
    except KitError as error:
        from kit import terminal

        terminal.show_diagnostics(diagnostics_of(error))
        _leave(WRONG_USAGE if isinstance(error, UsageError) else FAILED)
    except OSError as error:  # such as a full disk behind standard output
        click.echo(f"error: {error}", err=True)
        _leave(FAILED)
    except SystemExit as finished:  # click and rich have flushed all that they wrote
        _leave(int(finished.code or 0))
