"""Named segments: stretches of memory that each keep their own place from one visit to the next."""

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.mads.lines import fields, indent
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement

MAIN = ""


def define(state: State, statement: Statement) -> None:
    parts = fields(statement.rest)
    if len(parts) > 3 and [part.strip().lower() for part in parts[3:]] != ["rw"]:
        raise StatementError("a segment's attributes and bank are not supported", indent(parts[3]))
    if len(parts) < 3:
        raise StatementError(".segdef takes a name, an address and a length", statement.column)
    name = parts[0].strip().upper()
    if name in state.segments:
        raise StatementError(f"there is already a segment '{parts[0].strip()}'", indent(parts[0]))
    start, length = (state.value_in(part) for part in parts[1:3])
    state.segments[name] = range(start, start + length)


def enter(state: State, statement: Statement) -> None:
    name = statement.rest.strip()
    if not name or name.upper() not in state.segments:
        raise StatementError(f"no .segdef above defines '{name}'", indent(statement.rest))
    _switch(state, name.upper())


def leave(state: State, statement: Statement) -> None:
    if state.segment == MAIN:
        raise StatementError("this .endseg has no .segment", statement.column)
    _switch(state, MAIN)


def check_room(state: State) -> None:
    excess = state.segment != MAIN and state.output.address - state.segments[state.segment].stop
    if excess > 0:
        state.note("error", f"the segment '{state.segment}' overflows by {count(excess, 'byte')}")


def _switch(state: State, name: str) -> None:
    """Each segment's range is what is left of it."""
    output, segments = state.output, state.segments
    if output.displacement or output.fills:
        raise StatementError("segments are not supported with opt f+ or a separate load address")
    if state.blocks[0].variables:  # MADS would put later code over them.
        raise StatementError("a segment is not supported while a .var is waiting for its place")
    check_room(state)
    if output.has_origin:
        end = segments[state.segment].stop if state.segment != MAIN else output.address
        segments[state.segment] = range(output.address, end)
    state.segment = name
    if name in segments:
        state.move(segments[name].start)
    else:
        output.has_origin = False
