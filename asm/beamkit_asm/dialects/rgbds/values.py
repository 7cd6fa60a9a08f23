"""RGBDS's numbers and names, and the values that wait for its linker."""

import re
from collections.abc import Callable

from beamkit_asm.core.flags import Flags
from beamkit_asm.core.values import Linked, Number, Operation, Resolver
from beamkit_asm.diagnostics import StatementError

REGISTERS = frozenset("a b c d e h l af bc de hl sp hli hld z nz nc".split())
_INTEGER = re.compile(r"(\$|0x|&|0o|%|0b|)0*([0-9a-f]{1,32})")
_BASES = {"$": 16, "0x": 16, "&": 8, "0o": 8, "%": 2, "0b": 2, "": 10}

Term = int | bytes | Linked


class Arithmetic(Operation):
    """An operation for the linker, with a signed 32-bit result."""

    __slots__ = ()

    def resolve(self, resolver: Resolver) -> int:
        return signed(Operation.resolve(self, resolver))


def symbol_name(written: str) -> str:
    """A symbol with a register's name would lose to the register in every instruction."""
    if written.lower() in REGISTERS:
        raise StatementError(
            f"'{written}' is a register or a condition; rename it, or use #{written}"
        )
    return written.removeprefix("#")


def without_purges(reference: str) -> str:
    """A label's name, without the count of purges that a reference may have after it."""
    return reference.partition(" ")[0]


def integer_of(text: str) -> int | None:
    """A number as every RGBDS tool writes them, if it is one and has at most 32 digits."""
    match = _INTEGER.fullmatch(text.lower().replace("_", ""))
    try:
        return int(match[2], _BASES[match[1]]) if match else None
    except ValueError:
        return None


def byte_flag(flags: Flags, name: str) -> int | None:
    text = flags.last(name)
    value = None if text is None else integer_of(text)
    if text is not None and (value is None or value > 0xFF):
        raise flags.error(name, f"takes a number from 0 to 255, not '{text}'")
    return value


def signed(value: int) -> int:
    """As `core.arithmetic.signed(value, 32)`, but quicker."""
    return (value + 2**31 & 0xFFFFFFFF) - 2**31


def combined(function: Callable[..., int], *numbers: Number) -> Number:
    """Apply a function now if that is possible, and otherwise at link time."""
    for number in numbers:
        if isinstance(number, Linked):
            return Arithmetic(function, numbers)
    return signed(function(*numbers))
