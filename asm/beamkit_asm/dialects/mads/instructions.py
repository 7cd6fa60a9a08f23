"""Single instructions, and the branches that macro commands are made of."""

from collections.abc import Iterator
from contextlib import contextmanager

from beamkit_asm.core.encoding import encode
from beamkit_asm.core.expressions import Constant, Name
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import instructions_65816
from beamkit_asm.dialects.mads.assembly import NOTHING_KNOWN
from beamkit_asm.dialects.mads.opcodes import select
from beamkit_asm.dialects.mads.relocation import FORMS
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Operand
from beamkit_asm.isa.mos6502 import Mode, Opcode

_PAIRS = {"EQ": "NE", "PL": "MI", "CC": "CS", "VC": "VS"}
OPPOSITE = _PAIRS | {second: first for first, second in _PAIRS.items()}
_BRANCHES = frozenset(f"B{condition}" for condition in (*OPPOSITE, "RA", "RL"))


def assemble(state: State, mnemonic: str, operand: Operand | None = None, column: int = 0) -> None:
    value, state.registers = 0, NOTHING_KNOWN
    if not state.output.has_origin:
        state.require_origin()
    if operand:
        if operand.label:
            path = state.symbols.path(operand.label, outside_macros=True)
            state.define_address(path, state.output.address + 1)
        value, column = state.evaluate(operand.value), operand.value.column
        if state.targets and mnemonic not in _BRANCHES:
            operand, value = _relocated(state, mnemonic, operand, value)
        if operand.selector:
            value = operand.select(value)
        elif value >> 32 > 0 and operand.mode is not Mode.IMMEDIATE:
            value &= 0xFFFFFFFF
    if "c" in state.options:
        state.emit(*instructions_65816.encode(state, mnemonic, operand, value, column), value)
    else:
        _emit(state, select(mnemonic, operand, value, column), value, column)
    if operand and operand.step:
        assemble(state, operand.step)


def _emit(state: State, opcode: Opcode, value: int, column: int) -> None:
    if (value > 0xFF and opcode.mode is Mode.IMMEDIATE) or (value < 0 and opcode.size > 1):
        value = state.fit(value, 2 if opcode.mode is Mode.RELATIVE else opcode.size - 1, column)
    try:
        data = encode(opcode, value, state.output.address, column)
    except StatementError as error:
        state.report(error)
        data = bytes(opcode.size)
    state.emit(data, opcode, value)


def _relocated(state: State, mnemonic: str, operand: Operand, value: int) -> tuple[Operand, int]:
    """The operand with the size that the loader expects, and the value that it will add to."""
    module, target, address = state.module, state.targets[0], state.output.address + 1
    is_immediate = operand.mode is Mode.IMMEDIATE
    if is_immediate and module.format != "mads":
        return operand, value
    if operand.selector == "^":
        raise StatementError("a bank's byte cannot be relocated", operand.value.column)
    if target.kind == "external":
        size, form = module.externals[target.number].size, operand.selector
    elif is_immediate:
        if not operand.selector:
            state.warn("MADS may relocate this wrongly; write <name or >name, with no '#'")
        size, form = 1, operand.selector or module.form
        module.form = form
    else:
        is_short = (
            module.format == "mads"
            and value < 0x100
            and select(mnemonic, operand, value, 0).size == 2
        )
        size = 1 if is_short else 2
        module.form = form = FORMS[size]
    value = module.refer(state.targets, address, value, form, value if operand.selector else 0)
    if operand.selector:
        return operand, value
    return operand._replace(size="z" if size == 1 else "a"), value % (1 << 8 * size)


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
        state.place_mark(mark)


def skip(state: State, condition: str, column: int = 0, boundaries: int = 2) -> None:
    """A branch over the next statement, as in `sne`. See `skips.py` for `boundaries`."""
    mark = state.new_mark()
    assemble(state, f"B{condition}", at(mark, column))
    state.skips.waiting[mark] = boundaries


def repeat(state: State, condition: str, column: int) -> None:
    if state.skips.previous is None:
        raise StatementError("there is no instruction just before this to repeat", column)
    assemble(state, f"B{condition}", at(state.skips.previous, column))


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
