"""#if and #while, which make 6502 code that tests a condition when the program runs."""

import re

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.commands import compare
from beamkit_asm.dialects.mads.data import TYPES
from beamkit_asm.dialects.mads.instructions import assemble, at, jump, skipped_if
from beamkit_asm.dialects.mads.lines import indent, padded
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Statement

_CONDITION = re.compile(r"\s*(?P<type>\.\w+)\s+(?P<left>.+?)(?:(?P<sign><>|[<>!=]=|[<>=]).+)?$")
_JOINED = re.compile(r"\.(and|or)\b", re.IGNORECASE)
# The flags, after a comparison, on which each relation is false. `<=` needs two at once.
_FAILS_ON = {"=": "NE", "==": "NE", "<>": "EQ", "!=": "EQ", "<": "CS", ">=": "CC", ">": "CC EQ"}


def begin_if(state: State, statement: Statement) -> None:
    ends = [state.new_mark()]

    def turn() -> None:
        ends.append(state.new_mark())
        assemble(state, "JMP", at(ends[1]))
        state.place(ends[0])
        block.turn = None

    block = Block("#if", state.origin, lambda: state.place(ends[-1]), turn=turn)
    state.blocks.append(block)
    _jump_unless(state, statement.rest, ends[0])


def begin_else(state: State, statement: Statement) -> None:
    if not (turn := state.blocks[-1].turn):
        raise StatementError("this #else has no #if", statement.column)
    turn()


def begin_while(state: State, statement: Statement) -> None:
    start, end = state.output.address, state.new_mark()

    def close() -> None:
        assemble(state, "JMP", at(start))
        state.place(end)

    state.blocks.append(Block("#while", state.origin, close))
    _jump_unless(state, statement.rest, end)


def _jump_unless(state: State, text: str, mark: str) -> None:
    state.refuse_skip()
    state.refuse_in_chained_macro("a test")
    if state.was_skipped:  # MADS would make that skip pass over this test as well.
        state.was_skipped = False
        raise StatementError("a test just after a skipped instruction is not supported")
    relation = _compare(state, text)
    if relation == "<=":
        with skipped_if(state, "EQ"):
            jump(state, "CS", at(mark))
    else:
        for condition in _FAILS_ON[relation].split():
            jump(state, condition, at(mark))


def _compare(state: State, text: str) -> str:
    """Assemble the comparison, and return its relation. A lone operand is true unless zero."""
    if joined := _JOINED.search(text):
        raise StatementError(f"'{joined[0]}' is not supported in #if or #while", joined.start())
    found = _CONDITION.match(text)
    if not found or found["type"].lower() not in TYPES:
        raise StatementError("expected a condition, such as .byte lives > #0", indent(text))
    left, relation = state.parse.operand(padded(text, *found.span("left"))), found["sign"] or "<>"
    right = state.parse.operand(padded(text, found.end("sign")) if found["sign"] else "#0")
    is_equality = _FAILS_ON.get(relation) in ("EQ", "NE")
    compare(TYPES[found["type"].lower()], state, left, right, is_equality=is_equality)
    return relation
