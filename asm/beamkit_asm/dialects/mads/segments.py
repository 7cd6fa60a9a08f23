"""Named segments, which each keep their own place from one visit to the next, and banks.

A bank is only a space of names. Under `opt b+`, the macro `@BANK_ADD` settings the real one.
"""

from collections.abc import Sequence

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.mads import origins
from beamkit_asm.dialects.mads.assembly import Segment
from beamkit_asm.dialects.mads.lexer import after_sign, fields, indent
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement, name_of

MAIN = ""


def define(state: State, statement: Statement) -> None:
    parts = fields(statement.rest)
    if not 3 <= len(parts) <= 5:
        message = ".segdef takes a name, an address and a length, then any access and bank"
        raise StatementError(message, statement.column)
    if parts[3:] and parts[3].strip().lower() not in ("r", "w", "rw"):
        raise StatementError("a segment's access is r, w or rw", indent(parts[3]))
    name = state.symbols.fold(parts[0].strip())
    if name in state.segments:
        raise StatementError(f"there is already a segment '{parts[0].strip()}'", indent(parts[0]))
    start, length, bank = map(state.value_in, (*parts[1:3], *(parts[4:] or "0")))
    state.segments[name] = Segment(range(start, start + length), bank)


def enter(state: State, statement: Statement) -> None:
    name, _ = name_of(statement._replace(label=""))
    if state.symbols.fold(name) not in state.segments:
        raise StatementError(f"no .segdef above defines '{name}'", indent(statement.rest))
    _switch(state, state.symbols.fold(name))


def leave(state: State, statement: Statement) -> None:
    if state.segment == MAIN:
        raise StatementError("this .endseg has no .segment", statement.column)
    _switch(state, MAIN)


def check_room(state: State) -> None:
    if state.segment != MAIN:
        excess = state.output.address - state.segments[state.segment].room.stop
        if excess > 0:
            message = f"the segment '{state.segment}' overflows by {count(excess, 'byte')}"
            state.note("error", message)


def _switch(state: State, name: str) -> None:
    address, segments = state.output.address, state.segments
    check_room(state)
    end = segments[state.segment].room.stop if state.segment != MAIN else address
    segments[state.segment] = Segment(range(address, end), state.symbols.bank)
    origins.lay_out_global_variables(state)
    if state.output.address != address:
        state.warn("as in MADS, the variables that go here will lie under the code that follows")
    state.segment, state.symbols.bank = name, segments[name].bank
    state.move(segments[name].room.start)


def change_bank(state: State, statement: Statement) -> Sequence[str]:
    """`lmb #number`, `nmb` for the next, or `rmb` for bank 0."""
    symbols, parts = state.symbols, fields(statement.rest)
    if statement.keyword == "lmb":
        if not (parts and parts[0].lstrip().startswith("#")):
            raise StatementError("lmb takes a bank's number, such as #1", statement.column)
        number = state.value_in(after_sign(parts[0]))
        symbols.bank, parts = state.fit(number, 1, indent(parts[0])), parts[1:]
    else:
        symbols.bank = symbols.bank + 1 if statement.keyword == "nmb" else 0
    arguments = [f"'{statement.keyword[0].upper()}'", *(part.strip() for part in parts)]
    return [f" @BANK_ADD {','.join(arguments)}"] if "b" in state.options else []
