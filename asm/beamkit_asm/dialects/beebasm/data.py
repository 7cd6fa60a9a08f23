"""The directives that make bytes, or leave room for them."""

from collections.abc import Callable

from beamkit_asm.core.expressions import Constant, Expression, Value, converted, string
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError, describe_character
from beamkit_asm.dialects.beebasm.state import State, run_again
from beamkit_asm.dialects.beebasm.values import FIRST_NEGATIVE, integer, real_number
from beamkit_asm.source import text_of

UNKNOWN_BYTE = 2  # what BeebAsm's first pass leaves in memory for a forward reference
_BYTES: dict[Value, int] = {byte: byte for byte in range(256)}  # a fast path for plain numbers


def _emit(state: State, data: bytes) -> None:
    state.budget.make(len(data))
    state.emit(data)


def skip(state: State, size: Expression) -> None:
    _emit(state, bytes(state.early_integer(size, 0, SIZE, "the size")))


def skip_to(state: State, address: Expression) -> None:
    here = state.address
    _emit(state, bytes(state.early_integer(address, here, SIZE, "the address") - here))


def align(state: State, boundary: Expression) -> None:
    size = state.early_integer(boundary, 1, SIZE, "the alignment")
    if size & (size - 1):
        raise StatementError(f"the alignment must be a power of two, not {size}", boundary.column)
    _emit(state, bytes(-state.address % size))


def _data(size: int, name: str) -> Callable[..., None]:
    """The handler of EQUB, EQUW or EQUD."""

    def directive(state: State, first: Expression, *others: Expression) -> None:
        start, settings, data = state.address, state.settings, bytearray()
        for item in first, *others:
            if size == 1 and type(item) is Constant and item.value in _BYTES:
                data.append(_BYTES[item.value])
                continue
            state.address = start + len(data)  # P% moves on within the list
            value = state.late(item)
            if isinstance(value, bytes) and size == 1:
                _warn_of_non_ascii(state, item)
                state.budget.make(len(value))
                data += value.translate(settings.character_map)
            else:
                unknown = UNKNOWN_BYTE if size == 1 else 0
                data += _encoded(state, unknown if value is None else value, item, size, name)
        state.address = start
        if state.is_provisional:
            state.defer(run_again, (directive, (first, *others), settings))
        state.emit(bytes(data))

    return directive


def _encoded(state: State, value: Value, item: Expression, size: int, name: str) -> bytes:
    try:
        number = converted(value, integer, item)
        if size == 1 and real_number(value) >= FIRST_NEGATIVE:
            number %= 2**32  # BeebAsm reads it as negative only for a word
        if number >= 1 << 8 * size:
            raise StatementError(f"{number} does not fit in a {name}", item.column)
        return (number % (1 << 8 * size)).to_bytes(size, "little")
    except StatementError as error:
        state.report(error)
        return bytes(size)


def _warn_of_non_ascii(state: State, item: Expression) -> None:
    if isinstance(item, Constant) and isinstance(item.value, bytes):
        for character in item.value.decode(errors="ignore"):
            if not character.isascii():
                stored = " ".join(f"${byte:02X}" for byte in character.encode())
                message = f"{describe_character(character)} becomes its UTF-8 bytes, {stored}"
                state.warn(message, item.column)


def file_name(state: State, expression: Expression) -> str:
    return text_of(state.early_as(expression, string))


def host_path(state: State, expression: Expression) -> str:
    """A file's name with forward slashes, since much source was written on Windows."""
    return file_name(state, expression).replace("\\", "/")


def read_file(state: State, expression: Expression) -> bytes:
    return state.read_binary(host_path(state, expression), expression.column)


def include_binary(state: State, name: Expression) -> None:
    _emit(state, read_file(state, name))


HANDLERS: dict[str, Callable[..., None]] = {
    "SKIP": skip,
    "SKIPTO": skip_to,
    "ALIGN": align,
    "EQUB": _data(1, "byte"),
    "EQUS": _data(1, "byte"),
    "EQUW": _data(2, "word"),
    "EQUD": _data(4, "double word"),
    "INCBIN": include_binary,
}
