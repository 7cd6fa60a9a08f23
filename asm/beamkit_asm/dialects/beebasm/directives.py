"""The directives for addresses, settings and messages, and the table of all but `control_flow`."""

from collections.abc import Callable
from functools import wraps
from operator import methodcaller

from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.expressions import Expression, string
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm import data, functions, saved_files
from beamkit_asm.dialects.beebasm.state import State, run_again
from beamkit_asm.dialects.beebasm.syntax import Directive
from beamkit_asm.dialects.beebasm.values import decimal, integer


def call(handler: Callable[..., None], target: object, directive: Directive) -> None:
    check_arguments(directive.keyword, handler, len(directive.arguments))
    handler(target, *directive.arguments)


def _address(state: State, expression: Expression) -> int:
    return state.early_integer(expression, 0, SIZE - 1, "an address")


def _span(state: State, start: Expression, end: Expression) -> tuple[int, int]:
    first = _address(state, start)
    return first, state.early_integer(end, first, SIZE, "the end")


def org(state: State, address: Expression) -> None:
    state.address = _address(state, address)
    state.change_memory(lambda memory: None)  # The pieces after this are not adjacent.


def cpu(state: State, number: Expression) -> None:
    state.settings = state.settings._replace(cpu=state.early_integer(number, 0, 1, "the CPU"))


def guard(state: State, address: Expression) -> None:
    state.change_memory(methodcaller("guard", _address(state, address)))


def clear(state: State, start: Expression, end: Expression) -> None:
    state.change_memory(methodcaller("clear", *_span(state, start, end)))


def copy_block(state: State, start: Expression, end: Expression, destination: Expression) -> None:
    span = _span(state, start, end)
    state.change_memory(methodcaller("move", *span, _address(state, destination)))


def map_character(
    state: State, first: Expression, second: Expression, third: Expression | None = None
) -> None:
    low = state.early_integer(first, 32, 126, "a character")
    high = state.early_integer(second, low, 126, "the last character") if third else low
    code = state.early_integer(third or second, 0, 255, "the code")
    table = bytearray(state.settings.character_map)
    table[low : high + 1] = bytes((code + n) & 0xFF for n in range(high + 1 - low))
    state.settings = state.settings._replace(character_map=bytes(table))


def _at_the_end(handler: Callable[..., None]) -> Callable[..., None]:
    """For a directive that makes no bytes, and that needs every symbol or all of memory."""

    @wraps(handler)
    def directive(state: State, *arguments: Expression) -> None:
        state.defer(run_again, (handler, arguments, state.settings), reads_memory=True)
        for argument in arguments:  # BeebAsm's first pass moves RND on for these too.
            state.is_provisional = True
            state.late(argument)

    return directive


def print_values(state: State, *items: Expression) -> None:
    values = [state.late(item) for item in items]
    parts = (v if isinstance(v, bytes) else decimal(v or 0) + b" " for v in values)
    state.printed.append(b"".join(parts).decode(errors="replace") + "\n")
    state.budget.make(len(state.printed[-1]))


def check(state: State, first: Expression, *others: Expression) -> None:
    for condition in first, *others:
        if state.late_integer(condition) == 0:
            state.report(StatementError("this assertion is false", condition.column))


def fail(state: State, message: Expression) -> None:
    raise StatementError(state.early_as(message, string).decode(errors="replace"))


def randomize(state: State, seed: Expression) -> None:
    random = functions.seeded(state.early_as(seed, integer))
    state.settings = state.settings._replace(random=random)


HANDLERS: dict[str, Callable[..., None]] = {
    **data.HANDLERS,
    **{name: _at_the_end(handler) for name, handler in saved_files.HANDLERS.items()},
    "ORG": org,
    "CPU": cpu,
    "GUARD": guard,
    "CLEAR": clear,
    "COPYBLOCK": copy_block,
    "MAPCHAR": map_character,
    "PRINT": _at_the_end(print_values),
    "ASSERT": _at_the_end(check),
    "ERROR": fail,
    "RANDOMIZE": randomize,
}
