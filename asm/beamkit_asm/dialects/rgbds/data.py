"""The directives that make bytes, or leave room for them."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import cycle, islice

from beamkit_asm.core.expressions import Constant, Expression
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.core.unit import Encoder, Fixup
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import section_directives
from beamkit_asm.dialects.rgbds.assembly import Cursor
from beamkit_asm.dialects.rgbds.sections import LARGEST
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.dialects.rgbds.syntax import Option, is_integer
from beamkit_asm.dialects.rgbds.values import Term
from beamkit_asm.source import text_of

_BYTES = {number: number.to_bytes() for number in range(256)}
_COST_OF_FIXUP = 256  # in characters, for each byte of a fill that must wait for the linker


def _little_endian(size: int, reporter: Reporter, value: int, address: int, column: int) -> bytes:
    """As in RGBDS, a value that is too big loses its top, with a warning. `~$80` is a byte."""
    limit = 1 << 8 * size
    if not -limit <= value < limit:
        reporter.warn(f"{value} does not fit in {8 * size} bits, and is cut down", column)
    return (value % limit).to_bytes(size, "little")


ENCODERS: dict[int, Encoder] = {size: partial(_little_endian, size) for size in (1, 2, 4)}


def _emit(state: State, size: int, items: Iterable[Expression]) -> None:
    """Emit the items as one piece, while `@` moves on from each to the next."""
    data, encode, fixups = b"", ENCODERS[size], []
    for item in items:
        state.ahead = len(data)
        try:
            term: Term = item.evaluate(state)
        except StatementError as error:
            state.report(error)
            term = 0
        if isinstance(term, int):
            is_byte = size == 1 and term in _BYTES
            data += _BYTES[term] if is_byte else encode(state, term, 0, item.column)
        elif isinstance(term, bytes):
            data += _string(state, size, term, item.column)
        else:
            fixups.append((len(data), term, encode, item.column))
            data += bytes(size)
    state.ahead = 0
    fragment = state.emit(data)
    for fixup in fixups:
        fragment.fixups.append(Fixup(len(fragment.pieces) - 1, *fixup))


def _string(state: State, size: int, text: bytes, column: int) -> bytes:
    values = state.charmap.values(text)
    if size == 1 and min(values, default=0) >= 0 and max(values, default=0) <= 0xFF:
        return bytes(values)
    return b"".join([ENCODERS[size](state, value, 0, column) for value in values])


def _data(size: int) -> Callable[..., None]:
    def directive(state: State, *items: Expression) -> None:
        if items:
            _emit(state, size, items)
        else:
            state.reserve(size)

    return directive


def space(state: State, amount: Expression, *fill: Expression) -> None:
    if isinstance(amount, Option) and amount.keyword == "ALIGN":
        _space_to_align(state, amount, fill)
    else:
        _fill(state, state.evaluate_constant(amount, 0, LARGEST), fill)


@section_directives.moves_cursor
def _space_to_align(state: State, to: Option, fill: tuple[Expression, ...]) -> None:
    _fill(
        state,
        _distance_to(state.cursor, *section_directives.alignment_of(state, to.value, to.offset)),
        fill,
    )
    section_directives.HANDLERS["ALIGN"](state, to.value, to.offset)


def _fill(state: State, size: int, fill: tuple[Expression, ...]) -> None:
    items = [Constant(state.folded(state.evaluate_number(each)), each.column) for each in fill]
    if not items:
        state.reserve(size)
    elif all(map(is_integer, items)):
        pattern = b"".join(ENCODERS[1](state, each.value, 0, each.column) for each in items[:size])
        state.emit((pattern * (size // len(fill) + 1))[:size])
    else:
        state.budget.spend(size * _COST_OF_FIXUP)
        _emit(state, 1, islice(cycle(items), size))


def _distance_to(cursor: Cursor, alignment: int, remainder: int) -> int:
    """The padding for DS ALIGN, as far as the address is known. The linker aligns the rest."""
    section = cursor.section
    if section.address is not None:
        return (remainder - section.address - cursor.offset) % alignment
    known = min(alignment, section.alignment)
    return (remainder - section.alignment_offset - cursor.offset) % known


def include_binary(
    state: State,
    name: Expression,
    start: Expression | None = None,
    length: Expression | None = None,
) -> None:
    state.is_replayable = False
    data = state.read_binary(text_of(state.evaluate_string(name)), name.column)
    first = state.evaluate_constant(start, 0, len(data)) if start else 0
    size = state.evaluate_constant(length, 0, len(data) - first) if length else len(data)
    state.emit(data[first : first + size])


HANDLERS: dict[str, Callable[..., None]] = {
    "DB": _data(1),
    "DW": _data(2),
    "DL": _data(4),
    "INCBIN": include_binary,
}
HANDLERS["DS"] = space  # In the table, mypy would require it to match INCBIN's signature.
