"""The options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from beamkit_asm import dialects
from kit import platforms
from kit.project import settings
from kit.project.project import DEFAULT_FRAMES, Options

F = TypeVar("F", bound=Callable[..., None])

_MACHINES = ", ".join(platform.name for platform in platforms.PLATFORMS)
_DIALECTS = ", ".join(dialects.FAMILIES)

FILE = click.Path(dir_okay=False, path_type=Path)

TARGET_HELP = """TARGET is a source file (or several), an image, a folder with a kit.toml, or a
sample's name. It defaults to the current folder. Options override kit.toml."""


def all_of(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def ending_in(
    *suffixes: str,
) -> Callable[[click.Context, click.Parameter, Path | None], Path | None]:
    def checked(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}")
        return path

    return checked


target_options = all_of(
    click.argument("targets", nargs=-1, metavar="[TARGET]..."),
    click.option("--machine", metavar="NAME", help=f"One of {_MACHINES}. Default: bbc."),
    click.option(
        "--dialect", metavar="NAME", help=f"One of {_DIALECTS}. Default: the machine's own."
    ),
    click.option("-D", "defines", multiple=True, metavar="NAME=VALUE", help="Define a symbol."),
    click.option("-I", "include", multiple=True, metavar="DIR", help="Look here for includes too."),
    click.option("--labels", type=FILE, help="Symbols for an image."),
    click.option("--boot", metavar="COMMAND", help='Start with this, such as "*RUN GAME".'),
    click.option("--link-config", type=FILE, help="An ld65 configuration or an rgblink script."),
    *(
        click.option(f"--{tool}", metavar="FLAGS", help=f"What {tool} would be given, in quotes.")
        for tool in dialects.TOOLS
    ),
    click.option(
        "--rom", multiple=True, type=FILE, help="Boot your own ROMs: a MOS, BASIC and a DFS."
    ),
)
run_options = all_of(
    click.option("--frames", type=click.IntRange(min=1), help=f"Default: {DEFAULT_FRAMES}."),
    click.option(
        "--screenshot",
        type=FILE,
        callback=ending_in(".png", ".gif"),
        help="Save the last frame as a PNG, or the whole run as a GIF.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the report as JSON."),
)


def options_of(given: dict[str, Any]) -> Options:
    return cast(Options, given | {"defines": dict(map(settings.parse_define, given["defines"]))})
