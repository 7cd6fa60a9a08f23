"""Conversions of BeebAsm's values. Numbers are doubles, and bitwise work is on 32-bit integers."""

from beamkit_asm.core.arithmetic import signed
from beamkit_asm.core.expressions import Value
from beamkit_asm.limits import MAX_STRING

FIRST_NEGATIVE = 2**31  # as a 32-bit integer
NOT_A_NUMBER = "expected a number, not a string"


def real_number(value: Value) -> float:
    if isinstance(value, bytes):
        raise ValueError(NOT_A_NUMBER)
    return float(value)


def integer(value: Value) -> int:
    """Rounded towards zero, with values from 2^31 up read as negative."""
    if type(value) is int and value < FIRST_NEGATIVE:
        return value
    real = real_number(value)
    if not -(2**31) <= real < 2**32:
        raise ValueError(f"{real:g} does not fit in 32 bits")
    return signed(int(real), 32)


def is_true(value: Value) -> bool:
    return integer(value) != 0


def truth(condition: bool) -> int:
    return -1 if condition else 0


def decimal(value: Value) -> bytes:
    real = real_number(value)
    return b"%d" % real if real.is_integer() and abs(real) < 2**32 else b"%g" % real


def hexadecimal(value: Value) -> bytes:
    return b"%X" % (integer(value) & 0xFFFFFFFF)


def check_length(length: int) -> None:
    if length > MAX_STRING:
        raise ValueError(f"a string may hold at most {MAX_STRING:,} characters")
