"""Instructions, sized as BeebAsm sizes them."""

from asm import encode6502
from asm.diagnostics import StatementError
from asm.dialects.beebasm import functions
from asm.dialects.beebasm.state import INSTRUCTION_SETS, State
from asm.dialects.beebasm.syntax import Instruction
from asm.expressions import Expression
from asm.isa.mos6502 import Mode, Opcode


def assemble(state: State, instruction: Instruction) -> None:
    assembly, instructions = state.assembly, INSTRUCTION_SETS[state.cpu]
    mnemonic, mode, operand = instruction.mnemonic, instruction.mode, instruction.operand
    if mode is Mode.ACCUMULATOR and operand and mode not in instructions.by_mnemonic[mnemonic]:
        mode = Mode.ABSOLUTE
    if operand is None or mode is Mode.ACCUMULATOR:
        opcode = encode6502.choose(instructions, mnemonic, mode, False)
        assembly.emit(bytes([opcode.code]), opcode)
        return
    value = state.late_integer(operand)
    sized_by = _first_pass_value(state, operand) if assembly.looked_ahead else value
    # The first pass takes an address that it does not know to be near the instruction.
    guess = assembly.address if sized_by is None else sized_by
    opcode = encode6502.choose(instructions, mnemonic, mode, guess < 0x100)
    data = _placeholder(opcode, assembly.address)
    if value is not None:
        try:
            if encode6502.choose(instructions, mnemonic, mode, value < 0x100) is not opcode:
                raise StatementError(_why_size_changed(value), operand.column)
            _refuse_split_pointer(opcode, value, operand)
            data = encode6502.encode(opcode, value, assembly.address, operand.column)
        except StatementError as error:
            assembly.report(error)
    assembly.emit(data, opcode, value or 0)


def _first_pass_value(state: State, operand: Expression) -> int | None:
    try:
        return state.early(operand, functions.integer)
    except StatementError:
        return None


def _placeholder(opcode: Opcode, address: int) -> bytes:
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


def _refuse_split_pointer(opcode: Opcode, value: int, operand: Expression) -> None:
    if opcode.mode is Mode.INDIRECT and value & 0xFF == 0xFF:
        message = f"a 6502 takes this pointer's high byte from ${value & 0xFF00:04X}; move it"
        raise StatementError(message, operand.column)
