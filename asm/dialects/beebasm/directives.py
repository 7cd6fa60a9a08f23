"""The directives that place bytes, make files or speak. Those that steer are in `expander`."""

import re
from collections.abc import Callable
from pathlib import Path

from asm.diagnostics import StatementError
from asm.dialects.beebasm import functions
from asm.dialects.beebasm.state import State, converted, within
from asm.dialects.beebasm.syntax import Directive
from asm.expressions import Constant, Expression, Value
from asm.layout import SIZE
from asm.parser import check_arguments, describe_character
from asm.program import SavedFile

LAST_ADDRESS = SIZE - 1
LAST_FILE_ADDRESS = 0xFFFFFF  # the high bits tell a second processor whose memory is meant
BASIC_ADDRESSES = 0xFF1900, 0xFF8023  # to load and to run, as BASIC II saves them with a disc


def call(handler: Callable[..., None], target: object, directive: Directive) -> None:
    check_arguments(directive.keyword, handler, len(directive.arguments))
    handler(target, *directive.arguments)


def _address(state: State, expression: Expression) -> int:
    return state.early_integer(expression, 0, LAST_ADDRESS, "an address")


def _span(state: State, start: Expression, end: Expression) -> tuple[int, int]:
    first = _address(state, start)
    return first, state.early_integer(end, first, SIZE, "the end")


def org(state: State, address: Expression) -> None:
    state.assembly.address = _address(state, address)


def cpu(state: State, number: Expression) -> None:
    state.cpu = state.early_integer(number, 0, 1, "the CPU")


def skip(state: State, size: Expression) -> None:
    state.assembly.emit(bytes(state.early_integer(size, 0, SIZE, "the size")))


def skip_to(state: State, address: Expression) -> None:
    here = state.assembly.address
    state.assembly.emit(bytes(state.early_integer(address, here, SIZE, "the address") - here))


def align(state: State, boundary: Expression) -> None:
    size = state.early_integer(boundary, 1, SIZE, "the alignment")
    if size & (size - 1):
        raise StatementError(f"the alignment must be a power of two, not {size}", boundary.column)
    state.assembly.emit(bytes(-state.assembly.address % size))


def guard(state: State, address: Expression) -> None:
    state.assembly.canvas.guarded[_address(state, address)] = 1


def clear(state: State, start: Expression, end: Expression) -> None:
    state.assembly.canvas.clear(*_span(state, start, end))


def copy_block(state: State, start: Expression, end: Expression, destination: Expression) -> None:
    state.assembly.canvas.move(*_span(state, start, end), _address(state, destination))


def map_character(
    state: State, first: Expression, second: Expression, third: Expression | None = None
) -> None:
    low = state.early_integer(first, 32, 126, "a character")
    high = state.early_integer(second, low, 126, "the last character") if third else low
    code = state.early_integer(third or second, 0, 255, "the code")
    state.character_map[low : high + 1] = bytes((code + n) & 0xFF for n in range(high + 1 - low))


def _data(size: int, name: str) -> Callable[..., None]:
    def directive(state: State, first: Expression, *others: Expression) -> None:
        assembly = state.assembly
        start, data = assembly.address, bytearray()
        for item in first, *others:
            assembly.address = start + len(data)  # P% moves on within the list
            value = assembly.late(item, state)
            if size == 1 and isinstance(value, bytes):
                _warn_of_non_ascii(state, item)
                data += value.translate(state.character_map)
            else:
                data += _number(state, value or 0, item, size, name)
        assembly.address = start
        assembly.emit(bytes(data))

    return directive


def _number(state: State, value: Value, item: Expression, size: int, name: str) -> bytes:
    try:
        number = converted(value, functions.integer, item)
        if number >= 1 << 8 * size:
            raise StatementError(f"{number} does not fit in a {name}", item.column)
        return (number % (1 << 8 * size)).to_bytes(size, "little")
    except StatementError as error:
        state.assembly.report(error)
        return bytes(size)


def _warn_of_non_ascii(state: State, item: Expression) -> None:
    if isinstance(item, Constant) and isinstance(item.value, bytes):
        for character in item.value.decode(errors="ignore"):
            if not character.isascii():
                stored = " ".join(f"${byte:02X}" for byte in character.encode())
                message = f"{describe_character(character)} becomes its UTF-8 bytes, {stored}"
                state.assembly.warn(message, item.column)


def file_name(state: State, expression: Expression) -> str:
    return state.early(expression, functions.string).decode(errors="surrogateescape")


def find_file(state: State, expression: Expression) -> Path:
    try:
        return state.assembly.files.find_named(file_name(state, expression), state.assembly.origin)
    except ValueError as error:
        raise StatementError(str(error), expression.column) from None


def _read(state: State, expression: Expression) -> bytes:
    return state.assembly.files.read_bytes(find_file(state, expression))


def include_binary(state: State, name: Expression) -> None:
    state.assembly.emit(_read(state, name))


def _file_arguments(
    state: State, arguments: tuple[Expression, ...], usage: str, least: int, most: int
) -> tuple[str | None, list[tuple[int, Expression]]]:
    """An optional name, then addresses."""
    values = [state.assembly.late(argument, state) for argument in arguments]
    name = values[0].decode(errors="surrogateescape") if isinstance(values[0], bytes) else None
    numbers = list(zip(values, arguments, strict=True))[name is not None :]
    if not least <= len(numbers) <= most:
        raise StatementError(f"the form is {usage}")
    if None in values:
        return name, []
    addresses = [(converted(value or 0, functions.integer, at), at) for value, at in numbers]
    return name, [(within(n, 0, LAST_FILE_ADDRESS, "an address", at), at) for n, at in addresses]


def save(state: State, first: Expression, *others: Expression) -> None:
    usage = 'SAVE ["name",] start, end [, exec [, reload]]'
    name, arguments = _file_arguments(state, (first, *others), usage, 2, 4)
    if arguments:
        (start, start_at), (end, end_at), *rest = arguments
        within(start, 0, LAST_ADDRESS, "the start", start_at)
        within(end, start, SIZE, "the end", end_at)
        execute, load = (*(address for address, _ in rest), start, start)[:2]
        data = bytes(state.assembly.canvas.data[start:end])
        state.assembly.saved.append(
            SavedFile(name or "", data, load, execute, state.assembly.origin, start)
        )


def _put(keyword: str, convert: Callable[[bytes], bytes]) -> Callable[..., None]:
    def directive(state: State, host: Expression, first: Expression, *others: Expression) -> None:
        usage = f'{keyword} "file", ["name on disc",] load [, exec]'
        name, arguments = _file_arguments(state, (first, *others), usage, 1, 2)
        data = convert(_read(state, host))
        if arguments:
            name = file_name(state, host) if name is None else name
            load, execute = arguments[0][0], arguments[-1][0]
            origin = state.assembly.origin
            state.assembly.saved.append(SavedFile(name, data, load, execute, origin))

    return directive


def put_basic(state: State, host: Expression, name: Expression | None = None) -> None:
    from asm.formats import bbc_basic  # which takes a tenth of a second

    try:
        data = bbc_basic.tokenise(_read(state, host))
    except bbc_basic.BasicError as error:
        place = f"{file_name(state, host)}:{error.line}"
        raise StatementError(f"{place}: {error}", host.column) from None
    state.assembly.saved.append(
        SavedFile(file_name(state, name or host), data, *BASIC_ADDRESSES, state.assembly.origin)
    )


def print_values(state: State, *items: Expression) -> None:
    values = [state.assembly.late(item, state) for item in items]
    parts = (v if isinstance(v, bytes) else functions.decimal(v or 0) + b" " for v in values)
    state.assembly.printed.append(b"".join(parts).decode(errors="replace") + "\n")


def check(state: State, first: Expression, *others: Expression) -> None:
    for condition in first, *others:
        if state.late_integer(condition) == 0:
            state.assembly.report(StatementError("this assertion is false", condition.column))


def fail(state: State, message: Expression) -> None:
    raise StatementError(state.early(message, functions.string).decode(errors="replace"))


def randomize(state: State, seed: Expression) -> None:
    state.random = functions.Random(state.late_integer(seed) or 0)


def source_line(state: State, line: Expression, file: Expression | None = None) -> None:
    state.assembly.warn("SOURCELINE is ignored: messages name the real file and line")


HANDLERS: dict[str, Callable[..., None]] = {
    "ORG": org,
    "CPU": cpu,
    "SKIP": skip,
    "SKIPTO": skip_to,
    "ALIGN": align,
    "GUARD": guard,
    "CLEAR": clear,
    "COPYBLOCK": copy_block,
    "MAPCHAR": map_character,
    "EQUB": _data(1, "byte"),
    "EQUS": _data(1, "byte"),
    "EQUW": _data(2, "word"),
    "EQUD": _data(4, "double word"),
    "INCBIN": include_binary,
    "SAVE": save,
    "PUTFILE": _put("PUTFILE", bytes),
    "PUTTEXT": _put("PUTTEXT", lambda text: re.sub(rb"\r\n|\n\r|\n", b"\r", text)),
    "PUTBASIC": put_basic,
    "PRINT": print_values,
    "ASSERT": check,
    "ERROR": fail,
    "RANDOMIZE": randomize,
    "SOURCELINE": source_line,
}
