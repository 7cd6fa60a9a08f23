"""#if and #while, which test a condition when the program runs, and #cycle, which waits."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beamkit_asm.core.expressions import Constant
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.assembly import Block
from beamkit_asm.dialects.mads.instructions import assemble, at, jump, skip, skipped_if
from beamkit_asm.dialects.mads.lexer import STRING, fields, indent, padded
from beamkit_asm.dialects.mads.macro_commands import compare
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import TYPES, Operand, Statement, combine
from beamkit_asm.isa.mos6502 import Mode

_TYPE = re.compile(r"\s*(\.[a-z]+)?", re.IGNORECASE)
_LEFT = re.compile(rf"(?:{STRING}|\([^)]*\)|\[[^\]]*\]|[^<>!=])*(?P<sign><>|[<>!=]=|[<>=])?")
# The flags, after a comparison, on which each relation is false. `<=` needs two at once.
_FAILS_ON = {"=": "NE", "==": "NE", "<>": "EQ", "!=": "EQ", "<": "CS", ">=": "CC", ">": "CC EQ"}
# The code for each delay in cycles. It changes only the flags and memory below the stack pointer.
_DELAYS = {
    2: "nop",
    3: "cmp 0",
    4: "nop; nop",
    5: "cmp 0; nop",
    6: "cmp (0,x)",
    7: "pha; pla",
    8: "cmp (0,x); nop",
    9: "pha; pla; nop",
    10: "pha; pla; cmp 0",
}


class Comparison(NamedTuple):
    size: int
    left: str
    relation: str
    right: str
    joiner: str  # ".AND" or ".OR", if another follows


def begin_if(state: State, statement: Statement) -> None:
    ends = [state.new_mark()]

    def at_else() -> None:
        ends.append(state.new_mark())
        _go_to(state, ends[1])
        state.place_mark(ends[0])
        block.at_else = None

    block = Block("#if", state.origin, lambda: state.place_mark(ends[-1]), at_else=at_else)
    state.blocks.append(block)
    _jump_unless(state, statement.rest, ends[0])


def begin_else(state: State, statement: Statement) -> None:
    if not (at_else := state.blocks[-1].at_else):
        raise StatementError("this #else has no #if", statement.column)
    at_else()


def begin_while(state: State, statement: Statement) -> None:
    start, end = state.new_mark(), state.new_mark()

    def close() -> None:
        _go_to(state, start)
        state.place_mark(end)

    state.place_mark(start)
    state.blocks.append(Block("#while", state.origin, close))
    _jump_unless(state, statement.rest, end)


def _go_to(state: State, mark: str) -> None:
    if not state.is_dropped:
        _warn_if_skipped(state)
        assemble(state, "JMP", at(mark))


def _warn_if_skipped(state: State) -> None:
    if state.skips.waiting and state.output.address != state.skips.boundary:
        state.warn("as in MADS, a branch just above skips this as well; put a label between them")


def _jump_unless(state: State, text: str, mark: str) -> None:
    comparisons = list(_comparisons(state, text))
    if state.is_dropped:
        return
    if len(comparisons) == 1:
        _warn_if_skipped(state)
        _test(state, comparisons[0], mark)
    else:
        _combine(state, comparisons)
        jump(state, "EQ", at(mark))


def _test(state: State, comparison: Comparison, mark: str) -> None:
    size, left, relation, right, _ = comparison
    compare(size, state, left, right, is_equality=_FAILS_ON.get(relation) in ("EQ", "NE"))
    if relation == "<=":
        skip(state, "EQ")
        state.cross_boundary()
    for condition in _FAILS_ON.get(relation, "CS").split():
        jump(state, condition, at(mark))


def _combine(state: State, comparisons: Sequence[Comparison]) -> None:
    """Test from the last comparison to the first, with self-modifying code as MADS does.

    Each run of .and stores its result in the operand of an LDA or ORA at the end.
    """
    end, offset = at(mark := state.new_mark()).value, -1
    for comparison in reversed(comparisons):
        state.cross_boundary()
        _test(state, comparison, failed := state.new_mark())
        state.cross_boundary()
        assemble(state, "LDA", _number(1))
        with skipped_if(state, "NE"):
            state.place_mark(failed)
            assemble(state, "LDA", _number(0))
        offset += 0 if comparison.joiner == ".AND" else 2
        result = Operand(Mode.ABSOLUTE, combine("+", end, Constant(offset, 0)))
        if comparison.joiner == ".AND":
            assemble(state, "AND", result)
        assemble(state, "STA", result)
    state.place_mark(mark)
    for mnemonic in ["LDA", *["ORA"] * (offset // 2)]:
        assemble(state, mnemonic, _number(0))
    state.cross_boundary()


def _number(value: int) -> Operand:
    return Operand(Mode.IMMEDIATE, Constant(value, 0))


def _comparisons(state: State, text: str) -> Iterator[Comparison]:
    """A lone operand is true unless zero. With no type, a .var has its own; others are words."""
    while text:
        typed = _TYPE.match(text)
        assert typed
        found = _LEFT.match(text, typed.end())
        assert found
        left = padded(text, typed.end(), found.start("sign") if found["sign"] else None).rstrip()
        right, *others = fields(padded(text, found.end()), " \t") or ("",)
        type_ = (typed[1] or ".word").lower()
        if (
            not left
            or left.lstrip()[0] == "#"
            or type_ not in TYPES
            or (found["sign"] and not right)
        ):
            raise StatementError("expected a condition, such as .byte lives > #0", indent(text))
        size = (not typed[1] and state.variable_size(left.strip(), indent(left))) or TYPES[type_]
        joiner = state.symbols.fold(others[0].strip()) if others else ""
        if joiner not in ("", ".AND", ".OR"):
            state.warn("as in MADS, this and what follows it are ignored", indent(others[0]))
            joiner = ""
        yield Comparison(size, left, found["sign"] or "<>", right or "#0", joiner)
        if not joiner:
            return
        text = padded(text, len(others[0]))
    raise StatementError("expected a condition, such as .byte lives > #0")


def delay(state: State, statement: Statement) -> None:
    operand = state.parse.operand(statement.rest or " *")
    cycles = state.evaluate(operand.value)
    if operand.mode is not Mode.IMMEDIATE or not 2 <= cycles <= 0xFFFF:
        raise StatementError("#cycle takes a number from #2 to #65535", indent(statement.rest))
    _warn_if_skipped(state)
    registers = state.registers
    while cycles:
        part = cycles if cycles <= 10 else max(2, cycles % 10)
        for mnemonic, _, text in (each.partition(" ") for each in _DELAYS[part].split("; ")):
            assemble(state, mnemonic.upper(), state.parse.operand(text) if text else None)
        cycles -= part
    state.registers = registers
