"""Instructions, with the choice between zero page and absolute made as BeebAsm makes it."""

from beamkit_asm.core import encoding
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm.state import Settings, State
from beamkit_asm.dialects.beebasm.syntax import INSTRUCTION_SETS, Instruction
from beamkit_asm.isa.mos6502 import Mode, Opcode


def assemble(state: State, instruction: Instruction) -> None:
    settings = state.settings
    short, long = instruction.opcodes[settings.cpu] or _refuse(instruction, settings.cpu)
    if short.size == 1 or instruction.operand is None:
        state.emit(short.code.to_bytes(), short)
        return
    value = state.late_integer(instruction.operand)
    # An address that is not known yet is taken to be near the instruction.
    opcode = short if (state.address if value is None else value) < 0x100 else long
    if state.is_provisional:
        state.defer(_complete, (instruction, opcode, settings))
    data = value is not None and _encoded(state, opcode, value, instruction.operand.column)
    state.emit(data or _placeholder(opcode, state.address), opcode, value or 0)


def _complete(state: State, subject: tuple[Instruction, Opcode, Settings]) -> None:
    """Encode a deferred instruction. Its size is fixed by now."""
    instruction, opcode, state.settings = subject
    operand, opcodes = instruction.operand, instruction.opcodes[state.settings.cpu]
    assert operand
    assert opcodes
    value = state.late_integer(operand)
    if value is not None:
        if opcodes[value >= 0x100] is not opcode:
            raise StatementError(_why_size_changed(value), operand.column)
        if data := _encoded(state, opcode, value, operand.column):
            state.emit(data, opcode, value)


def _refuse(instruction: Instruction, cpu: int) -> tuple[Opcode, Opcode]:
    """Raise the error that says why this CPU has no such instruction."""
    opcode = encoding.choose(INSTRUCTION_SETS[cpu], instruction.mnemonic, instruction.mode, False)
    return opcode, opcode


def _encoded(state: State, opcode: Opcode, value: int, column: int) -> bytes | None:
    try:
        if value & 0xFF == 0xFF and opcode.mode is Mode.INDIRECT:
            message = f"a 6502 takes this pointer's high byte from ${value & 0xFF00:04X}; move it"
            raise StatementError(message, column)
        return encoding.encode(opcode, value, state.address, column)
    except StatementError as error:
        state.report(error)
        return None


def _placeholder(opcode: Opcode, address: int) -> bytes:
    """What BeebAsm's first pass leaves in memory for a forward reference."""
    if opcode.mode is Mode.RELATIVE:
        return bytes([opcode.code, 0xFE])
    direct = Mode.ZERO_PAGE <= opcode.mode <= Mode.ABSOLUTE_Y
    return (opcode.code | direct * address << 8).to_bytes(8, "little")[: opcode.size]


def _why_size_changed(value: int) -> str:
    where = "in" if value < 0x100 else "outside"
    return (
        f"this address turns out to be {where} zero page, but it is defined too late to size "
        "the instruction by; define it above this line"
    )
