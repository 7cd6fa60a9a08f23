"""The directives that make bytes, or leave room for them."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from beamkit_asm.core.budget import check_string
from beamkit_asm.core.expressions import Expression
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.core.values import Query
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.assembly import Assembly
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.lexer import RAW, as_text
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.values import literal, operate
from beamkit_asm.limits import MAX_OUTPUT


def encode_number(
    width: int, step: int, wraps: bool, reporter: Reporter, number: int, address: int, column: int
) -> bytes:
    """A `step` of -1 puts the high byte first. With `wraps`, any value is cut to fit."""
    limit = 1 << 8 * width
    if not (wraps or 0 <= number < limit):
        raise StatementError(f"this must be from 0 to {limit - 1}, not {number}", column)
    return (number % limit).to_bytes(width, "little")[::step]


def _data(width: int, sign: str = "", step: int = 1, is_mapped: bool = True) -> Callable[..., None]:
    """The handler of .byte, .word or the like. `sign` is an operator to apply to each value."""
    strict, wrapping = (partial(encode_number, width, step, wraps) for wraps in (width == 4, True))
    takes_strings, limit = width == 1 and not sign, 1 << 8 * width

    def handler(evaluator: Evaluator, first: Expression, *others: Expression) -> None:
        state, data, deferred = evaluator.state, bytearray(), []
        for expression in first, *others:
            term = evaluator.term(expression) if takes_strings else evaluator.value(expression)
            if isinstance(term, str):
                data += (
                    state.encoded(term) if is_mapped else bytes(ord(each) % RAW for each in term)
                )
                check_string(len(data))
            else:
                value = operate(sign, term) if sign else term
                number = value if isinstance(value, int) else literal(value)
                if number is None or not 0 <= number < limit:
                    deferred.append((len(data), value, evaluator.column(expression)))
                    number = 0
                data += number.to_bytes(width, "little")[::step]
            evaluator.ahead = len(data)
        state.emit(bytes(data))
        for skip, value, column in deferred:
            encode = wrapping if "force_range" in state.features else strict
            state.defer(skip, value, encode, column)

    return handler


_WORDS, _LOW_WORDS = _data(2), _data(2, ".loword")


def _addresses(evaluator: Evaluator, first: Expression, *others: Expression) -> None:
    is_banked = evaluator.state.processor.name == "65816"
    (_LOW_WORDS if is_banked else _WORDS)(evaluator, first, *others)


def _terminated(evaluator: Evaluator, first: Expression, *others: Expression) -> None:
    text = "".join(map(evaluator.string, (first, *others)))
    evaluator.state.emit(evaluator.state.encoded(text) + b"\0")


def _repeated(length: int, reporter: Reporter, byte: int, address: int, column: int) -> bytes:
    return bytes((byte,)) * length


def reserve(state: Assembly, length: int) -> None:
    """Leave room, which the linker fills with the segment's `fillval`."""
    state.emit(bytes(length))
    state.defer(0, Query("fill_of", (state.section,)), partial(_repeated, length), state.column)


def _fill(evaluator: Evaluator, length: int, fill: Expression | None) -> None:
    if fill:
        evaluator.state.emit(bytes((evaluator.constant(fill, -128, 255) & 0xFF,)) * length)
    else:
        reserve(evaluator.state, length)


def _reserve(evaluator: Evaluator, length: Expression, fill: Expression | None = None) -> None:
    _fill(evaluator, evaluator.constant(length, 0, MAX_OUTPUT), fill)


def _align(evaluator: Evaluator, boundary: Expression, fill: Expression | None = None) -> None:
    state, alignment = evaluator.state, evaluator.constant(boundary, 1, 0x10000)
    state.section.alignment = math.lcm(state.section.alignment, alignment)
    _fill(evaluator, -state.section.length % alignment, fill)
    if (address := state.fixed_address or 0) % alignment:
        message = f".align counts from the segment's start, not from .org: this is ${address:04X}"
        state.warn(message, state.column)


def folders_for(state: State, *, is_binary: bool) -> list[Path]:
    """ca65 looks in the current folder first for .incbin, and not at all for .include."""
    project, *given = state.job.files.folders
    folders = [*state.open_folders(), *given]
    return [project, *folders] if is_binary else [*folders, project]


def _include_binary(
    evaluator: Evaluator,
    name: Expression,
    start: Expression | None = None,
    length: Expression | None = None,
) -> None:
    state, file = evaluator.state, as_text(evaluator.string(name))
    data = state.read_binary(file, evaluator.column(name), folders_for(state, is_binary=True))
    first = evaluator.constant(start, 0, len(data)) if start else 0
    wanted = evaluator.constant(length, -(2**31), len(data) - first) if length else -1
    state.emit(data[first : first + wanted if wanted >= 0 else None])


HANDLERS: Mapping[str, Callable[..., object]] = {
    ".byte": _data(1),
    ".literal": _data(1, is_mapped=False),
    ".word": _WORDS,
    ".addr": _addresses,
    ".dbyt": _data(2, step=-1),
    ".faraddr": _data(3),
    ".dword": _data(4),
    ".lobytes": _data(1, "unary <"),
    ".hibytes": _data(1, "unary >"),
    ".bankbytes": _data(1, "unary ^"),
    ".asciiz": _terminated,
    ".res": _reserve,
    ".align": _align,
    ".incbin": _include_binary,
}
