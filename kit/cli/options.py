"""The options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from kit.project import defines, samples, settings
from kit.project.settings import DEFAULT_FRAMES, Options

F = TypeVar("F", bound=Callable[..., None])

FILE = click.Path(dir_okay=False, path_type=Path)

TARGET_HELP = (
    "TARGET is a source file (or several), an image, a folder with a kit.toml, or a sample's name. "
    "It defaults to the current folder."
)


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


def _option(key: str) -> Callable[[Any], Any]:
    kind, help_text, _ = settings.OPTIONS[key]
    return click.option(
        settings.flag_of(key),
        key.replace("-", "_"),
        type={"FILE": FILE, "INTEGER": int}.get(kind.metavar),
        metavar=kind.metavar,
        multiple=kind.is_repeated,
        help=help_text,
    )


_DISC_KEYS = [key for key in settings.OPTIONS if key.startswith("disc-")]
disc_options = all_of(*map(_option, _DISC_KEYS))
build_options = all_of(
    click.argument("targets", nargs=-1, metavar="[TARGET]..."),
    *(_option(key) for key in settings.OPTIONS if key not in (*_DISC_KEYS, "scene")),
)
target_options = all_of(_option("scene"), build_options)
frames_option = click.option(
    "--frames",
    type=click.IntRange(min=1),
    metavar="N",
    help=f"How many frames to run. Default: {DEFAULT_FRAMES}.",
)
run_options = all_of(
    frames_option,
    click.option(
        "--screenshot",
        type=FILE,
        callback=ending_in(".png", ".gif"),
        help="Save the last frame as a PNG, or the whole run as a GIF.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print the report as JSON."),
)


class TargetCommand(click.Command):
    """Its help lists its own few options before the many settings that all such commands take."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(TARGET_HELP)
        sections: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                is_setting = option.name in Options.__optional_keys__
                title = "Settings, which override kit.toml" if is_setting else "Options"
                sections.setdefault(title, []).append(row)
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


class LabelsCommand(TargetCommand):
    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return ["[OPTIONS]", "TARGET", "LABEL..."]


def split_labels(words: tuple[str, ...]) -> tuple[list[str], list[str | int]]:
    """The first word is the target, with any source files after it. A lone word may be a label."""
    if not words or (
        len(words) == 1 and (os.access(words[0], os.F_OK) or words[0] in samples.folders())
    ):
        return list(words), []
    count = min(1, len(words) - 1)
    while count < len(words) and _is_source(words[count]):
        count += 1
    return list(words[:count]), list(map(defines.label_or_address, words[count:]))


def _is_source(word: str) -> bool:
    return os.path.isfile(word) and bool(Path(word).suffix)  # noqa: PTH113, as any word may come


def options_of(given: dict[str, Any]) -> Options:
    return cast(Options, given | {"defines": dict(map(defines.parse, given["defines"]))})
