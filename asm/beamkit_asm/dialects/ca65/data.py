"""The directives that make bytes, or room for them."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.segments import Encoded
from beamkit_asm.dialects.ca65.tokens import as_text
from beamkit_asm.dialects.ca65.values import Value, operate, resolve
from beamkit_asm.dialects.context import check_string
from beamkit_asm.expressions import Expression
from beamkit_asm.limits import MAX_OUTPUT

Item = bytes | tuple[Value, int]  # a string, or a value and its column


def _data(width: int, sign: str = "", step: int = 1) -> Callable[..., None]:
    """`sign` is an operator for each value, and a `step` of -1 puts the high byte first."""

    def handler(evaluator: Evaluator, first: Expression, *others: Expression) -> None:
        unit = evaluator.unit
        items: list[Item] = []
        for expression in (first, *others):
            is_bytes = width == 1 and not sign
            term = evaluator.term(expression) if is_bytes else evaluator.value(expression)
            if isinstance(term, str):
                items.append(term.encode("latin-1").translate(unit.charmap))
            else:
                column = evaluator.column(expression) - unit.column
                items.append((operate(sign, term) if sign else term, column))
            evaluator.ahead += len(term) if isinstance(term, str) else width
            check_string(evaluator.ahead // width)
        wraps = "force_range" in unit.features or width == 4
        unit.emit(evaluator.ahead, partial(_encode_data, items, width, step, wraps))

    return handler


def _encode_data(
    items: Sequence[Item], width: int, step: int, wraps: bool, address: int
) -> Encoded:
    data, limit = bytearray(), 256**width
    for item in items:
        if isinstance(item, bytes):
            data += item
            continue
        number = resolve(item[0])
        if not (wraps or 0 <= number < limit):
            raise StatementError(f"this must be from 0 to {limit - 1}, not {number}", item[1])
        data += (number % limit).to_bytes(width, "little")[::step]
    return bytes(data), 0


def _terminated(evaluator: Evaluator, first: Expression, *others: Expression) -> None:
    text = "".join(map(evaluator.string, (first, *others)))
    data = text.encode("latin-1").translate(evaluator.unit.charmap) + b"\0"
    evaluator.unit.emit(len(data), data)


def _fill(evaluator: Evaluator, length: int, fill: Expression | None) -> None:
    data = None if fill is None else bytes((evaluator.constant(fill, -128, 255) & 0xFF,)) * length
    evaluator.unit.emit(length, data)


def _reserve(evaluator: Evaluator, length: Expression, fill: Expression | None = None) -> None:
    _fill(evaluator, evaluator.constant(length, 0, MAX_OUTPUT), fill)


def _align(evaluator: Evaluator, boundary: Expression, fill: Expression | None = None) -> None:
    unit, alignment = evaluator.unit, evaluator.constant(boundary, 1, 0x10000)
    unit.section.alignment = math.lcm(unit.section.alignment, alignment)
    _fill(evaluator, -unit.section.length % alignment, fill)
    if (address := unit.fixed_address or 0) % alignment:
        message = f".align counts from the segment's start, not from .org: this is ${address:04X}"
        unit.build.warn(message, unit.column)


def find_file(evaluator: Evaluator, name: Expression, *, is_binary: bool = False) -> Path:
    """ca65 looks in the current folder first for .incbin, and not at all for .include."""
    build = evaluator.unit.build
    project, *given = build.files.folders
    folders = [*build.open_folders(), *given]
    folders.insert(0 if is_binary else len(folders), project)
    return build.find_in(folders, as_text(evaluator.string(name)), evaluator.column(name))


def _include_binary(
    evaluator: Evaluator,
    name: Expression,
    start: Expression | None = None,
    length: Expression | None = None,
) -> None:
    data = evaluator.unit.build.files.read_bytes(find_file(evaluator, name, is_binary=True))
    first = evaluator.constant(start, 0, len(data)) if start else 0
    wanted = evaluator.constant(length, -1, len(data) - first) if length else -1
    data = data[first : first + wanted if wanted >= 0 else None]
    evaluator.unit.emit(len(data), data)


HANDLERS: Mapping[str, Callable[..., object]] = {
    ".byte": _data(1),
    ".word": _data(2),
    ".addr": _data(2),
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
