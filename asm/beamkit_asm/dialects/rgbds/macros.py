"""The arguments of a macro call: how a line is split into them, and what SHIFT does."""

import re
from collections.abc import Iterator

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.rgbds.lexer import RAW_STRING, STRING
from beamkit_asm.dialects.rgbds.strings import CONTROL_ESCAPES

_ARGUMENT_PIECE = re.compile(rf"""{RAW_STRING}|{STRING}|\\[\s\S]|[^"'#\\(),]+|[\s\S]""")
_PROTECTS_COMMAS = re.compile(r"""["'(\\]""")


class Arguments:
    """The arguments of the macro that is being run. SHIFT moves `first`."""

    __slots__ = ("first", "numbered", "values")

    def __init__(self, values: list[str]) -> None:
        self.values, self.first = values, 0
        self.numbered = values  # what \1 and the rest stand for

    def __str__(self) -> str:
        """What `\\#` stands for. An empty last argument needs a comma to be one."""
        return ",".join(self.values[self.first :]) + "," * (self.count > 0 and not self.values[-1])

    @property
    def count(self) -> int:
        return len(self.values) - self.first

    def get(self, number: int) -> str:
        index = len(self.values) + number if number < 0 else self.first + number - 1
        if not self.first <= index < len(self.values):
            has = count(self.count, "argument")
            raise StatementError(f"there is no argument {number}: this macro call has {has}")
        return self.values[index]

    def shift(self, places: int) -> None:
        self.first = min(max(self.first + places, 0), len(self.values))
        self.numbered = self.values[self.first : self.first + 9]


def split_arguments(text: str) -> list[str]:
    is_plain = not _PROTECTS_COMMAS.search(text)
    arguments = [each.strip(" \t") for each in (text.split(",") if is_plain else _arguments(text))]
    return arguments if arguments[-1] else arguments[:-1]


def _arguments(text: str) -> Iterator[str]:
    argument, depth = "", 0
    for piece in _ARGUMENT_PIECE.findall(text):
        if piece == "," and depth == 0:
            yield argument
            argument = ""
        elif piece[0] == "\\" and len(piece) == 2:
            argument += CONTROL_ESCAPES.get(piece[1], piece[1])
        else:
            argument += piece
            depth = max(0, depth + (piece == "(") - (piece == ")"))
    yield argument
