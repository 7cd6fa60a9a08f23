"""The flags of rgbasm, rgblink and rgbfix, as a Makefile gives them."""

import getopt
import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from beamkit_asm.core.job import FlagError
from beamkit_asm.dialects.rgbds.values import integer_of

# Each long name, with `=` if it takes a value, and its letter if it has one.
_EVERY_TOOL = "color=: warning=:W"
_KNOWN = {
    "rgbasm": """binary-digits=:b export-all:E gfx-chars=:g preinclude=:P pad-value=:p
        q-precision=:Q recursion-depth=:r backtrace=:B max-errors=:X verbose:v :w""",
    "rgblink": "dmg:d pad=:p tiny:t wramx:w nopad:x backtrace=:B verbose:v",
    "rgbfix": """color-only:C color-compatible:c fix-spec=:f game-id=:i non-japanese:j
        new-licensee=:k old-licensee=:l mbc-type=:m rom-version=:n pad-value=:p ram-size=:r
        sgb-compatible:s title=:t validate:v :w""",
}
_OUR_OWN = {
    "rgbasm": {"D": "-D", "I": "-I", "o": "-o"},
    "rgblink": {"l": "--link-config", "n": "--symbols", "o": "-o"},
    "rgbfix": {"o": "-o"},
}


class Flags(NamedTuple):
    """One tool's, in order, each by its letter."""

    tool: str
    given: list[tuple[str, str]]

    def has(self, letters: str) -> bool:
        return bool(self.values(letters))

    def values(self, letters: str) -> list[str]:
        return [value for letter, value in self.given if letter in letters]

    def last(self, letter: str) -> str | None:
        return next(reversed(self.values(letter)), None)

    def byte(self, letter: str) -> int | None:
        text = self.last(letter)
        value = None if text is None else integer_of(text)
        if text is not None and (value is None or value > 0xFF):
            raise self.error(letter, f"takes a number from 0 to 255, not '{text}'")
        return value

    def error(self, letter: str, fault: str) -> FlagError:
        return FlagError(f"{self.tool}'s flag -{letter} {fault}")


def flags_of(tool: str, texts: Mapping[str, str]) -> Flags:
    pairs = [each.split(":") for each in f"{_KNOWN[tool]} {_EVERY_TOOL}".split()]
    short = "".join(letter + ":" * name.endswith("=") for name, letter in pairs if letter)
    letters = {f"--{name.rstrip('=')}": letter for name, letter in pairs}
    try:
        words = shlex.split(texts.get(tool, ""))
        found, others = getopt.gnu_getopt(words, short, [name for name, _ in pairs if name])
    except ValueError:
        raise FlagError(f"{tool}'s flags have an unclosed quote or end in a backslash") from None
    except getopt.GetoptError as error:
        raise FlagError(_why_refused(tool, error)) from None
    if others:
        raise FlagError(f"'{others[0]}' is not a flag of {tool}")
    given = [(letters.get(flag, flag[1]), value) for flag, value in found]
    return Flags(tool, [(letter, value) for letter, value in given if letter])


def _why_refused(tool: str, error: getopt.GetoptError) -> str:
    flag = re.sub("^(?=..)", "-", error.opt)
    if "requires" in error.msg:
        return f"{tool}'s flag -{flag} needs a value"
    ours = _OUR_OWN[tool].get(error.opt)
    return f"{tool}'s flag -{flag} is not supported" + (f"; use kit's own {ours}" if ours else "")
