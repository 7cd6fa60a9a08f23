"""Chooses an instruction's form from what is known of its operand when its line is read."""

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.segments import Encoded
from beamkit_asm.dialects.ca65.syntax import Operand
from beamkit_asm.dialects.ca65.values import Size, resolve, size_of
from beamkit_asm.encode6502 import choose, encode
from beamkit_asm.encoding import branch_offset
from beamkit_asm.isa.mos6502 import NMOS, Mode, Opcode

_PREFIX_LENGTHS = {"z:": 2, "a:": 3}


def assemble_instruction(evaluator: Evaluator, written: str, mnemonic: str) -> None:
    unit, operand = evaluator.unit, evaluator.parse("operand")
    values = []
    for index, expression in enumerate(operand.values):
        # Only in a bit branch does ca65 put out each byte before it reads the next operand.
        evaluator.ahead = index + 1 if operand.mode is Mode.ZERO_PAGE_RELATIVE else 0
        values.append(evaluator.value(expression))
    columns = [evaluator.column(each) - unit.column for each in operand.values]
    if written.upper() in ("INA", "DEA") and values:
        raise StatementError(f"{written} takes no operand", unit.column)
    is_small = bool(values) and size_of(values[0]) in (Size.ZERO_PAGE, Size.LONG)
    try:
        opcode = _opcode(evaluator, mnemonic, operand, is_small)
    except StatementError as error:
        raise StatementError(error.message, unit.column) from None
    wraps = "force_range" in unit.features and opcode.mode is not Mode.RELATIVE

    def encoder(address: int) -> Encoded:
        numbers = [resolve(value) for value in values]
        if opcode.mode is Mode.ZERO_PAGE_RELATIVE:
            if not 0 <= numbers[0] <= 0xFF:
                raise StatementError(f"{mnemonic} needs an address in zero page", columns[0])
            offset = branch_offset(numbers[1] - address - opcode.size, columns[1])
            return bytes((opcode.code, numbers[0], offset)), numbers[1]
        number = numbers[0] % 256 ** (opcode.size - 1) if wraps else numbers[0]
        return encode(opcode, number, address, columns[0]), number

    unit.emit(opcode.size, encoder if values else bytes((opcode.code,)), opcode)


def _opcode(evaluator: Evaluator, mnemonic: str, operand: Operand, is_small: bool) -> Opcode:
    instructions, mode = evaluator.unit.processor.instructions, operand.mode
    if operand.prefix == "f:":
        raise StatementError("far addresses need a 65816, which is not supported")
    if mode is Mode.IMPLIED and Mode.ACCUMULATOR in instructions.by_mnemonic[mnemonic]:
        mode = Mode.ACCUMULATOR
    if instructions is NMOS and (mnemonic, mode) == ("LAX", Mode.IMMEDIATE):
        mnemonic = "LXA"
    small = operand.prefix == "z:" if operand.prefix else is_small
    opcode = choose(instructions, mnemonic, mode, small)
    if opcode.size != _PREFIX_LENGTHS.get(operand.prefix, opcode.size):
        raise StatementError(f"this form of {mnemonic} cannot take '{operand.prefix}'")
    return opcode
