"""`blk`, `smb` and .symbol, for SpartaDOS X, whose loader moves blocks and fills in names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import origins, relocatable_files
from beamkit_asm.dialects.mads.lexer import STRING, fields, indent, padded
from beamkit_asm.dialects.mads.output import words
from beamkit_asm.dialects.mads.relocation import AFTER_RESERVED, Reference, Target
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import Statement, name_of, unquoted

# What starts each kind of block.
FIXED, SYSTEM_USES, NEW_NAME, BLOCK_USES, MOVABLE = 0xFFFA, 0xFFFB, 0xFFFC, 0xFFFD, 0xFFFE
# The codes in a list of places. A lower byte is the distance from the last place.
END, AT_ADDRESS, IN_BLOCK, FURTHER = b"\xfc", b"\xfd", b"\xfe", b"\xff"
LONGEST_STEP = 0xFA
NAME_LENGTH = 8
EMPTY = 0x80  # in a block's kind of memory

_MEMORY = {"m": 0, "e": 2}  # main and extended
_SYSTEM_NAME = re.compile(rf"\s*({STRING})(\^?)")


def block(state: State, statement: Statement) -> None:
    """`blk`. Only the first letter of each word counts."""
    word, *_ = fields(statement.rest) or [" ?"]
    if not (handler := _KINDS.get(word.strip()[0].lower())):
        message = "blk takes none, dos, sparta, reloc, empty or update"
        raise StatementError(message, indent(statement.rest))
    handler(state, statement._replace(rest=padded(statement.rest, len(word)).rstrip()))


def _bare(state: State, statement: Statement) -> None:
    state.output.headers = False
    origins.origin(state, statement)


def _begin(state: State) -> None:
    if state.module.format == "mads":
        raise StatementError("a file cannot have both .reloc and SpartaDOS X's blocks")
    state.module.format, state.module.base, state.output.has_signatures = "sparta", 0, False


def _fixed(state: State, statement: Statement) -> None:
    _begin(state)
    state.module.block, state.output.gives_lengths = 0, False
    state.output.append(words(FIXED), has_header=False)
    state.output.move(*origins.numbers(state, statement, 1, 1))


def _memory_in(state: State, text: str) -> int:
    kind = _MEMORY.get(text.strip()[:1].lower())
    return state.fit(state.value_in(text or " "), 1, indent(text)) if kind is None else kind


def _movable(state: State, statement: Statement) -> None:
    """`blk reloc`. Each such block is assembled where the last one ended."""
    module, output = state.module, state.output
    _begin(state)
    _end_reserved(state)
    module.memory = _memory_in(state, statement.rest)
    _begin_movable_block(state, module.memory)
    module.base = output.address if module.block > 1 else 0
    output.move(module.base)
    output.start_block()


def _begin_movable_block(state: State, memory: int, rest: bytes = b"") -> None:
    state.module.block = state.fit(state.module.block + 1, 1, 0)
    state.output.gives_lengths = True
    content = words(MOVABLE) + bytes((state.module.block, memory)) + rest
    state.output.append(content, has_header=False)


def _empty(state: State, statement: Statement) -> None:
    size, *memory = fields(statement.rest, " \t") or [" "]
    length, output = state.fit(state.value_in(size), 2, indent(size)), state.output
    _begin(state)
    state.module.memory = _memory_in(state, "".join(memory[:1]))
    if length:
        _add_empty_block(state, range(output.address, output.address + length))
        output.cut()
        output.address += length


def _add_empty_block(state: State, room: range) -> None:
    """The labels in `room` are defined already, so move them to the new block."""
    _begin_movable_block(state, state.module.memory | EMPTY, words(room.start, len(room)))
    for symbol in state.symbols.current.values():
        if symbol.target and symbol.target.kind == "block":
            symbol.target = (
                state.module.target if room.start <= symbol.value <= room.stop else symbol.target
            )


def _end_reserved(state: State) -> None:
    module, output = state.module, state.output
    if not module.reserved:
        return
    if output.address != module.reserved.stop:
        raise StatementError(AFTER_RESERVED)
    output.address = module.reserved.start
    output.open_block()
    if module.format == "sparta":
        _add_empty_block(state, module.reserved)
    else:
        output.append(relocatable_files.reserved_table(state))
    output.cut()
    output.address, module.reserved = module.reserved.stop, range(0)


def _system_name(text: str) -> bytes:
    """A name in quotes. A caret after it marks the name as optional."""
    if not (found := _SYSTEM_NAME.match(text)) or len(unquoted(found[1])) > NAME_LENGTH:
        raise StatementError(
            f"expected a name of up to {NAME_LENGTH} letters, in quotes", indent(text)
        )
    name = unquoted(found[1]).upper().ljust(NAME_LENGTH).encode("ascii", errors="replace")
    return name[:-1] + bytes((name[-1] | 0x80 * bool(found[2]),))


def use_system_name(state: State, statement: Statement) -> None:
    name, rest = name_of(statement)
    path, names = state.symbols.path(name), state.module.system_names
    target = Target("system", len(names))
    names.append(_system_name(rest))
    state.add_symbol(path, Symbol("constant", 0, state.origin, name=path, target=target))


def add_system_name(state: State, statement: Statement) -> None:
    name, _ = name_of(statement)
    if state.module.format != "sparta":
        raise StatementError(".symbol needs a blk reloc above it", statement.column)
    state.label(name)
    state.module.new_system_names.append(name)


def _new_name(state: State, label: str, text: str) -> bytes:
    key = state.require_key(label.strip(), indent(label))
    if not (symbol := key and state.symbols.get(key)):
        return b""
    if not symbol.target:
        raise StatementError(f"'{label.strip()}' is not in a relocatable block", indent(label))
    block_number = bytes((symbol.target.number,))
    return words(NEW_NAME) + block_number + words(symbol.value) + _system_name(text)


def _places(references: Sequence[Reference]) -> Iterator[bytes]:
    block_number = offset = 0
    for reference in sorted(references, key=lambda each: each.block):
        if not reference.block:
            yield AT_ADDRESS + words(reference.offset)
            continue
        if reference.block != block_number:
            block_number, offset = reference.block, 0
            yield IN_BLOCK + bytes((block_number,))
        steps, step = divmod(reference.offset - offset, LONGEST_STEP)
        offset = reference.offset
        yield FURTHER * steps + bytes((step,))
    yield END


def _uses_of(state: State, target: Target) -> list[Reference]:
    return [each for each in state.module.references if each.target == target]


def _address_tables(state: State) -> Iterator[bytes]:
    if state.module.format == "mads":
        yield from relocatable_files.address_tables(state)
        return
    for number in reversed(range(state.module.block + 1)):
        if uses := _uses_of(state, Target("block", number)):
            yield words(BLOCK_USES) + bytes((number, 0, 0))
            yield from _places(uses)


def _system_tables(state: State) -> Iterator[bytes]:
    for number, name in enumerate(state.module.system_names):
        if uses := _uses_of(state, Target("system", number)):
            yield words(SYSTEM_USES) + name + words(0)
            yield from _places(uses)


def _update(state: State, statement: Statement) -> None:
    word, *others = fields(statement.rest, " \t") or [" ?"]
    kind = word.strip()[0].lower()
    state.lay_out_variables(state.blocks[-1])
    _end_reserved(state)
    if kind == "n" and len(others) >= 2:
        state.output.append(_new_name(state, others[0], padded(statement.rest, len(others[0]))))
    elif kind in _TABLES:
        _write_table(state, kind)
    else:
        message = (
            "blk update takes address, external, public, symbol, or new with a label and a name"
        )
        raise StatementError(message, indent(statement.rest))


def _write_table(state: State, kind: str) -> None:
    module = state.module
    is_wanted = kind not in module.updated and not (module.format == "sparta" and kind in "ep")
    module.updated.add(kind)
    if is_wanted and (content := b"".join(_TABLES[kind](state))):
        state.output.append(content)


def finish(state: State) -> None:
    """A relocatable file ends with whichever tables its source has not asked for."""
    if state.module.format:
        _end_reserved(state)
        for kind in _TABLES:
            _write_table(state, kind)
        for name in reversed(state.module.new_system_names):
            state.output.append(_new_name(state, name, f"'{name}'"))


_TABLES: dict[str, Callable[[State], Iterable[bytes]]] = {
    "a": _address_tables,
    "e": relocatable_files.external_tables,
    "p": relocatable_files.public_table,
    "s": _system_tables,
}
_KINDS: dict[str, Callable[[State, Statement], None]] = {
    "d": origins.origin,
    "n": _bare,
    "s": _fixed,
    "r": _movable,
    "e": _empty,
    "u": _update,
}
