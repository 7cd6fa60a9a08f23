"""What a pass over BeebAsm source keeps beside the shared state, and how it reads values."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from asm.assembly import Assembly
from asm.diagnostics import StatementError
from asm.dialects.beebasm import functions
from asm.dialects.beebasm.syntax import parse_arguments
from asm.expressions import Expression, Value
from asm.isa.mos6502 import CMOS, NMOS_DOCUMENTED

T = TypeVar("T")

INSTRUCTION_SETS = NMOS_DOCUMENTED, CMOS  # by the number that CPU takes

BUILT_IN: dict[str, Callable[["State"], Value]] = {
    "P%": lambda state: state.assembly.address,
    "PI": lambda state: math.pi,
    "TRUE": lambda state: functions.truth(True),
    "FALSE": lambda state: functions.truth(False),
    "CPU": lambda state: state.cpu,
    "TIME$": lambda state: state.time(b"%a,%d %b %Y.%H:%M:%S"),
    "FILELINE$": lambda state: state.call_stack()[0],
    "CALLSTACK$": lambda state: b"\n".join(state.call_stack()),
}


class State:
    def __init__(self, assembly: Assembly, started: time.struct_time) -> None:
        self.assembly: Assembly = assembly
        self.started = started
        self.cpu: int = 0
        self.character_map = bytearray(range(256))
        # BeebAsm seeds from the clock. A fixed seed lets tests and timings repeat.
        self.random = functions.Random(1)

    def lookup(self, name: str, column: int) -> Value:
        if name in BUILT_IN and not self.assembly.is_visible(name):
            return BUILT_IN[name](self)
        return self.assembly.lookup(name, column)

    def evaluate_text(self, text: bytes) -> Value:
        try:
            expressions = parse_arguments(text.decode(errors="surrogateescape"))
            if len(expressions) != 1:
                raise ValueError("EVAL needs one expression")
            return expressions[0].evaluate(self)
        except StatementError as error:
            error.column = 0  # it counts within the string, which is not in the source
            raise

    def time(self, pattern: bytes) -> bytes:
        return time.strftime(pattern.decode(errors="replace"), self.started).encode()

    def call_stack(self) -> list[bytes]:
        origin = self.assembly.origin
        sites = [link.site for link in origin.chain()] if origin else []
        return [str(each).encode(errors="surrogateescape") for each in (origin, *sites)]

    def early(self, expression: Expression, convert: Callable[[Value], T]) -> T:
        """A value that shapes the program, and so may use only symbols defined above."""
        return converted(self.assembly.early(expression, self), convert, expression)

    def early_integer(self, expression: Expression, low: int, high: int, what: str) -> int:
        return within(self.early(expression, functions.integer), low, high, what, expression)

    def late_integer(self, expression: Expression) -> int | None:
        value = self.assembly.late(expression, self)
        try:
            return None if value is None else converted(value, functions.integer, expression)
        except StatementError as error:
            self.assembly.report(error)
            return None


def converted(value: Value, convert: Callable[[Value], T], expression: Expression) -> T:
    try:
        return convert(value)
    except ValueError as error:
        raise StatementError(str(error), expression.column) from None


def within(value: int, low: int, high: int, what: str, expression: Expression) -> int:
    if not low <= value <= high:
        first, last, given = (f"${n:X}" if n > 255 else str(n) for n in (low, high, value))
        message = f"{what} must be from {first} to {last}, not {given}"
        raise StatementError(message, expression.column)
    return value
