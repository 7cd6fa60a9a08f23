"""Text, tables and diagnostics on the terminal, with control characters made harmless."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.program import Program
from beamkit_asm.source import printable
from kit import tables

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "cyan"}
_SEVERITY = re.compile(r"(?m)(?:^|(?<=\d: ))(error|warning|note):")
_CARET = re.compile(r"(?m)(?<=  )\^$")


def _styled(text: str, style: str) -> str:
    """A style is any of `bold`, `dim` and a colour."""
    words = set(style.split())
    colour = min(words - {"bold", "dim"}, default=None)
    emphases = dict.fromkeys(words & {"bold", "dim"}, True)
    return click.style(text, colour, **emphases) if style else text


def _plain(text: str) -> str:
    return "\n".join(map(printable, text.split("\n"))).expandtabs()


def _show(text: str, stderr: bool = False) -> None:
    """Styles go only to a terminal, unless the user's environment says otherwise."""
    is_forced = True if os.environ.get("FORCE_COLOR") else None
    is_refused = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    click.echo(text, err=stderr, color=False if is_refused else is_forced)


def echo(message: str, style: str = "", *, stderr: bool = False) -> None:
    _show(_styled(_plain(message), style), stderr)


@contextmanager
def activity() -> Iterator[Callable[[str], None]]:
    """Gives a function that sets a status line. Only a terminal shows it, and only in the block."""
    from rich.console import Console  # which is slow to load
    from rich.text import Text

    terminal = Console(stderr=True)
    with terminal.status("") as status:
        yield lambda text: status.update(Text(printable(text)[: terminal.width - 4], "dim"))


def show_table(aligns: str, *rows: Sequence[str], has_total: bool = False) -> None:
    """The first row has the headings, and `aligns` a `<` or a `>` for each."""
    cells = tables.padded(aligns, [list(map(_plain, row)) for row in rows])
    for index, (name, *rest) in enumerate(cells, 1):
        if index == 1 or (has_total and index == len(cells)):
            echo("  ".join([name, *rest]), "bold")
        else:
            _show("  ".join([_styled(name, "cyan"), *rest]))


def show_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        text = _CARET.sub(_styled("^", _STYLES[diagnostic.severity]), _plain(str(diagnostic)))
        _show(_SEVERITY.sub(lambda word: _styled(word[0], _STYLES[word[1]]), text), stderr=True)


def show_build_messages(program: Program) -> None:
    if program.printed:
        echo(program.printed.removesuffix("\n"), stderr=True)
    show_diagnostics(program.warnings)
