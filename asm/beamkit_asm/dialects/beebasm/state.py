"""One build's settings and built-in symbols, and the ways to evaluate an expression."""

import math
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar, cast

from beamkit_asm.core.expressions import Constant, Expression, Name, Value, converted
from beamkit_asm.core.job import Define, Job
from beamkit_asm.core.memory_image import MemoryImage
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm import functions
from beamkit_asm.dialects.beebasm.assembly import Assembly
from beamkit_asm.dialects.beebasm.syntax import GRAMMAR
from beamkit_asm.dialects.beebasm.values import FIRST_NEGATIVE, integer, truth
from beamkit_asm.program import SavedFile
from beamkit_asm.source import bytes_of, text_of

T = TypeVar("T")

BUILT_IN: dict[str, Callable[["State"], Value]] = {
    "P%": lambda state: state.address,
    "PI": lambda state: math.pi,
    "TRUE": lambda state: truth(True),
    "FALSE": lambda state: truth(False),
    "CPU": lambda state: state.settings.cpu,
    "TIME$": lambda state: state.time(b"%a,%d %b %Y.%H:%M:%S"),
    "FILELINE$": lambda state: state.call_stack()[0],
    "CALLSTACK$": lambda state: b"\n".join(state.call_stack()),
}


class Settings(NamedTuple):
    cpu: int = 0
    character_map: bytes = bytes(range(256))
    random: int = functions.seeded(1)  # BeebAsm seeds from the clock, but then no test could repeat


class State(Assembly):
    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.parse = GRAMMAR.parser(job.caches)
        self.settings: Settings = Settings()
        self.memory = MemoryImage()
        self.saved: list[SavedFile] = []
        for name, define in job.defines.items():
            self.define(name, _value_of(define))

    def note_definition(self, name: str) -> None:
        if name in self.job.defines:
            self.note_replaced(name)

    def built_in(self, name: str) -> Value | None:
        return BUILT_IN[name](self) if name in BUILT_IN else None

    def random(self, limit: float) -> Value:
        self.settings = self.settings._replace(random=functions.next_random(self.settings.random))
        return functions.scaled_random(self.settings.random, limit)

    def count_parsing(self, text: str | bytes) -> None:
        """Charge the budget for the text of EVAL or ASM, which is slow to parse."""
        self.budget.spend(100 * (10 + len(text)))

    def in_case(self, text: bytes, change: Callable[[bytes], bytes]) -> bytes:
        self.budget.spend(len(text) // 20)
        return change(text)

    def evaluate_text(self, text: bytes) -> Value:
        self.count_parsing(text)
        try:
            expressions = self.parse(text_of(text), "arguments")
            if len(expressions) != 1:
                raise ValueError("EVAL needs one expression")
            return cast(Value, expressions[0].evaluate(self))
        except StatementError as error:
            error.column = 0  # it counts within the string, which is not in the source
            raise

    def time(self, pattern: bytes) -> bytes:
        now = time.localtime(self.job.now())
        return time.strftime(pattern.decode(errors="replace"), now).encode()

    def call_stack(self) -> list[bytes]:
        origin = self.origin
        sites = [link.site for link in origin.chain()] if origin else []
        return [bytes_of(str(each)) for each in (origin, *sites)]

    def early_as(self, expression: Expression, convert: Callable[[Value], T]) -> T:
        """An early value, converted. It is checked at the end if it used an outer scope."""
        settings, was_provisional, self.is_provisional = self.settings, self.is_provisional, False
        try:
            value = converted(self.early(expression), convert, expression)
            if self.is_provisional:
                self.defer(State._confirm, (expression, convert, value, settings))
            return value
        finally:
            self.is_provisional = was_provisional

    def _confirm(self, subject: tuple[Expression, Callable[[Value], T], T, Settings]) -> None:
        """If the value has changed, BeebAsm's two passes would lay out different programs."""
        expression, convert, value, self.settings = subject
        if converted(expression.evaluate(self), convert, expression) != value:
            message = "a later definition hides a symbol that this uses; rename one of the two"
            raise StatementError(message, expression.column)

    def early_integer(self, expression: Expression, low: int, high: int, what: str) -> int:
        return within(self.early_as(expression, integer), low, high, what, expression)

    def late_integer(self, expression: Expression) -> int | None:
        # Most operands are a number, or a name that this scope already has.
        symbol = type(expression) is Name and self.scope.symbols.get(expression.name)
        if symbol and symbol.final_value is not None and not self.wants_index:
            value: Value | None = symbol.final_value
        else:
            value = expression.value if type(expression) is Constant else self.late(expression)
        if value is None or (type(value) is int and value < FIRST_NEGATIVE):
            return value
        try:
            return converted(value, integer, expression)
        except StatementError as error:
            self.report(error)
            return None


def _value_of(define: Define) -> Value:
    if isinstance(define, str):
        return bytes_of(define)
    return truth(define) if isinstance(define, bool) else define


def within(value: int, low: int, high: int, what: str, expression: Expression) -> int:
    if not low <= value <= high:
        first, last, given = (f"${n:X}" if n > 255 else str(n) for n in (low, high, value))
        message = f"{what} must be from {first} to {last}, not {given}"
        raise StatementError(message, expression.column)
    return value


def run_again(
    state: State, subject: tuple[Callable[..., None], Sequence[Expression], Settings]
) -> None:
    """The deferred work of a directive."""
    handler, arguments, state.settings = subject
    handler(state, *arguments)
