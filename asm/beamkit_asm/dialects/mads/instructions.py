"""Single instructions, and the branches that MADS writes for you."""

from collections.abc import Iterator
from contextlib import contextmanager

from beamkit_asm.core.encoding import encode
from beamkit_asm.core.expressions import Constant, Name
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.opcodes import select
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Operand
from beamkit_asm.isa.mos6502 import Mode

_PAIRS = {"EQ": "NE", "PL": "MI", "CC": "CS", "VC": "VS"}
OPPOSITE = _PAIRS | {second: first for first, second in _PAIRS.items()}


def assemble(state: State, mnemonic: str, operand: Operand | None = None, column: int = 0) -> None:
    value = state.evaluate(operand.value) if operand else 0
    column = operand.value.column if operand else column
    opcode = select(mnemonic, operand, value, column)
    if (value > 0xFF and opcode.mode is Mode.IMMEDIATE) or (value < 0 and opcode.size > 1):
        value = state.fit(value, 2 if opcode.mode is Mode.RELATIVE else opcode.size - 1, column)
    try:
        data = encode(opcode, value, state.output.address, column)
    except StatementError as error:
        state.report(error)
        data = bytes(opcode.size)
    if operand and operand.label:
        state.define_address(state.symbols.path(operand.label), state.output.address + 1)
    state.emit(data, opcode, value)
    if operand and operand.step:
        assemble(state, operand.step)


def at(target: int | str, column: int = 0) -> Operand:
    """The operand for an address, or for a mark."""
    value = Name(f":{target}", column) if isinstance(target, str) else Constant(target, column)
    return Operand(Mode.ABSOLUTE, value)


@contextmanager
def skipped_if(state: State, condition: str) -> Iterator[None]:
    """A branch over whatever is assembled within."""
    mark = state.new_mark()
    assemble(state, f"B{condition}", at(mark))
    try:
        yield
    finally:
        state.place(mark)


def skip(state: State, condition: str, column: int) -> None:
    state.refuse_in_chained_macro("a skip", column)
    mark = state.new_mark()
    assemble(state, f"B{condition}", at(mark, column))
    state.skip = mark


def repeat(state: State, condition: str, column: int) -> None:
    state.refuse_in_chained_macro("a repeat", column)
    if state.previous is None:
        raise StatementError("there is no instruction just before this to repeat", column)
    assemble(state, f"B{condition}", at(state.previous, column))


def jump(state: State, condition: str, target: Operand) -> None:
    """A branch if that will reach, or else the opposite branch over a JMP."""
    if target.mode is not Mode.ABSOLUTE:
        raise StatementError("a jump needs a plain address", target.value.column)
    address = state.evaluate(target.value)
    if -128 <= address - state.output.address - 2 <= 127:
        assemble(state, f"B{condition}", target)
    else:
        assemble(state, f"B{OPPOSITE[condition]}", at(state.output.address + 5))
        assemble(state, "JMP", target)
