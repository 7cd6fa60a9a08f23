"""The directives that make files: SAVE, PUTFILE, PUTTEXT and PUTBASIC."""

import re
from collections.abc import Callable

from beamkit_asm.core.expressions import Expression, converted
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm.data import file_name, read_file
from beamkit_asm.dialects.beebasm.state import State, within
from beamkit_asm.dialects.beebasm.values import integer
from beamkit_asm.program import SavedFile
from beamkit_asm.source import text_of

LAST_FILE_ADDRESS = 0xFFFFFF  # The top byte says whether it is in a second processor.
BASIC_ADDRESSES = 0xFF1900, 0xFF8023  # the load and execution addresses that BASIC II saves


def _file_arguments(
    state: State, arguments: tuple[Expression, ...], usage: str, least: int, most: int
) -> tuple[str | None, list[tuple[int, Expression]]]:
    """An optional name, and then each address with its expression. No addresses after an error."""
    values = [state.late(argument) for argument in arguments]
    name = text_of(values[0]) if isinstance(values[0], bytes) else None
    numbers = list(zip(values, arguments, strict=True))[name is not None :]
    if not least <= len(numbers) <= most:
        raise StatementError(f"wrong number of arguments; write {usage}")
    if None in values:
        return name, []
    addresses = [(converted(value or 0, integer, at), at) for value, at in numbers]
    return name, [(within(n, 0, LAST_FILE_ADDRESS, "an address", at), at) for n, at in addresses]


def _add_file(state: State, file: SavedFile) -> None:
    state.budget.make(len(file.data))
    state.saved.append(file)


def save(state: State, first: Expression, *others: Expression) -> None:
    usage = 'SAVE ["name",] start, end [, exec [, reload]]'
    name, arguments = _file_arguments(state, (first, *others), usage, 2, 4)
    if arguments:
        (start, start_at), (end, end_at), *rest = arguments
        within(start, 0, SIZE - 1, "the start", start_at)
        within(end, start, SIZE, "the end", end_at)
        execute, load = (*(address for address, _ in rest), start, start)[:2]
        data = bytes(state.memory.data[start:end])
        _add_file(state, SavedFile(name or "", data, load, execute, state.origin, start))


def _put(keyword: str, convert: Callable[[bytes], bytes]) -> Callable[..., None]:
    def directive(state: State, host: Expression, first: Expression, *others: Expression) -> None:
        usage = f'{keyword} "file", ["name on disc",] load [, exec]'
        name, arguments = _file_arguments(state, (first, *others), usage, 1, 2)
        data = convert(read_file(state, host))
        if arguments:
            name = file_name(state, host) if name is None else name
            load, execute = arguments[0][0], arguments[-1][0]
            _add_file(state, SavedFile(name, data, load, execute, state.origin))

    return directive


def put_basic(state: State, host: Expression, name: Expression | None = None) -> None:
    from beamkit_asm.formats import bbc_basic  # slow to load, and most builds need none

    try:
        data = bbc_basic.tokenise(read_file(state, host))
    except bbc_basic.BasicError as error:
        place = f"{file_name(state, host)}:{error.line}"
        raise StatementError(f"{place}: {error}", host.column) from None
    _add_file(
        state, SavedFile(file_name(state, name or host), data, *BASIC_ADDRESSES, state.origin)
    )


HANDLERS: dict[str, Callable[..., None]] = {
    "SAVE": save,
    "PUTFILE": _put("PUTFILE", bytes),
    "PUTTEXT": _put("PUTTEXT", lambda text: re.sub(rb"\r\n|\n\r|\n", b"\r", text)),
    "PUTBASIC": put_basic,
}
