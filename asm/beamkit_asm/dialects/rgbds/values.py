"""Values that may have to wait for the linker."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.sections import Section

REGISTERS = frozenset("a b c d e h l af bc de hl sp hli hld z nz nc".split())
_INTEGER = re.compile(r"(\$|0x|&|0o|%|0b|)0*([0-9a-f]{1,32})")
_BASES = {"$": 16, "0x": 16, "&": 8, "0o": 8, "%": 2, "0b": 2, "": 10}


@dataclass(frozen=True, slots=True)
class Linked:
    """A number that is known once the sections have been placed."""

    resolve: Callable[[], int]
    name: str  # of a symbol that it waits for
    section: Section | None = None  # for a label, where it is
    offset: int = 0

    def shares_section(self, other: "Linked") -> bool:
        return self.section is not None and self.section is other.section


Number = int | Linked
Term = int | bytes | Linked


def symbol_name(written: str) -> str:
    """A symbol with a register's name would lose to the register in every instruction."""
    if written.lower() in REGISTERS:
        raise StatementError(
            f"'{written}' is a register or a condition; rename it, or use #{written}"
        )
    return written.removeprefix("#")


def integer_of(text: str) -> int | None:
    """A number as every RGBDS tool writes them, if it is one and has at most 32 digits."""
    match = _INTEGER.fullmatch(text.lower().replace("_", ""))
    try:
        return int(match[2], _BASES[match[1]]) if match else None
    except ValueError:
        return None


def signed(value: int) -> int:
    return (value + 2**31) % 2**32 - 2**31


def resolved(number: Number) -> int:
    return number if isinstance(number, int) else number.resolve()


def address_in(section: Section, offset: int, name: str) -> Number:
    if section.address is not None:
        return section.address + offset
    return Linked(lambda: (section.address or 0) + offset, name, section, offset)


def combined(function: Callable[..., int], *numbers: Number) -> Number:
    """Apply a function now if that is possible, and otherwise at link time."""
    for number in numbers:
        if isinstance(number, Linked):
            return Linked(lambda: signed(function(*map(resolved, numbers))), number.name)
    return signed(function(*numbers))
