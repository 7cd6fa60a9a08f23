"""The 6502's instructions. An operand's size comes from what is known when its line is read."""

from collections.abc import Sequence
from functools import partial

from beamkit_asm.core.encoding import branch_offset, choose, encode
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.core.unit import Encoder
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.data import encode_number
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.sections import Size
from beamkit_asm.dialects.ca65.syntax import Operand
from beamkit_asm.dialects.ca65.values import Operation, Value, literal
from beamkit_asm.isa.mos6502 import NMOS, Mode, Opcode

_PREFIX_LENGTHS = {"z:": 2, "a:": 3}
_BRACKETS = {"[": "(", "]": ")"}
_DIRECT = {Mode.INDIRECT: Mode.ABSOLUTE, Mode.INDIRECT_Y: Mode.ABSOLUTE_Y}
_SMALL = Size.ZERO_PAGE, Size.LONG
_RELATIVE, _BIT_BRANCH = Mode.RELATIVE, Mode.ZERO_PAGE_RELATIVE  # Enum look-ups are slow.


def assemble(evaluator: Evaluator, written: str, mnemonic: str) -> None:
    state = evaluator.state
    has_brackets = "bracket_as_indirect" in state.features
    operand = _with_brackets(evaluator) if has_brackets else evaluator.parse("operand")
    values = []
    for expression in operand.values:
        # Only in a bit branch does ca65 put out each byte before it reads the next operand.
        evaluator.ahead += operand.mode is _BIT_BRANCH
        values.append(evaluator.value(expression))
    if values and written.upper() in ("INA", "DEA"):
        raise StatementError(f"{written} takes no operand", state.column)
    if values and mnemonic == "BRK" and operand.mode in (Mode.IMMEDIATE, Mode.ABSOLUTE):
        _break_with_signature(evaluator, values[0])
        return
    try:
        is_small = bool(values) and state.size_of(values[0]) in _SMALL
        opcode = _opcode(evaluator, mnemonic, operand, is_small)
    except StatementError as error:
        raise StatementError(error.message, state.column) from None
    if not values:
        state.emit(opcode.code.to_bytes(), opcode)
    elif opcode.mode is _BIT_BRANCH:
        _bit_branch(evaluator, opcode, values, operand)
    else:
        _with_value(evaluator, opcode, values[0], operand)


def _break_with_signature(evaluator: Evaluator, signature: Value) -> None:
    state = evaluator.state
    state.need_later_version()
    state.emit(b"\0", _opcode(evaluator, "BRK", Operand(Mode.IMPLIED), False))
    state.emit(b"\0")
    state.defer(0, signature, partial(encode_number, 1, 1, False), evaluator.tokens[0].column)


def _with_brackets(evaluator: Evaluator) -> Operand:
    """Under bracket_as_indirect, [ ] mean indirection and ( ) only group."""
    tokens = evaluator.tokens
    evaluator.tokens = [each._replace(kind=_BRACKETS.get(each.kind, each.kind)) for each in tokens]
    operand: Operand = evaluator.parse("operand")
    if tokens and tokens[0].kind == "[":
        return operand
    if operand.mode is Mode.ABSOLUTE_INDIRECT_X:
        raise StatementError("bracket_as_indirect is on, so write [address,x]", tokens[0].column)
    return operand._replace(mode=_DIRECT.get(operand.mode, operand.mode))


def _with_value(evaluator: Evaluator, opcode: Opcode, value: Value, operand: Operand) -> None:
    state, number, limit = evaluator.state, literal(value), 1 << 8 * opcode.size - 8
    if opcode.mode is not _RELATIVE:
        if number is not None and 0 <= number < limit:
            state.emit(encode(opcode, number, 0, 0), opcode, number)
            return
        if "force_range" in state.features:
            value = Operation("&", (value, limit - 1))
    state.emit(bytes(opcode.size), opcode)
    state.defer(0, value, partial(_encode, opcode), evaluator.column(operand.values[0]))


def _encode(opcode: Opcode, reporter: Reporter, number: int, address: int, column: int) -> bytes:
    return encode(opcode, number, address, column)


def _bit_branch(
    evaluator: Evaluator, opcode: Opcode, values: Sequence[Value], operand: Operand
) -> None:
    evaluator.state.emit(bytes((opcode.code, 0, 0)), opcode)
    encoders: list[Encoder] = [partial(_tested_address, opcode), partial(encode_branch, 3)]
    for index, encoder in enumerate(encoders):
        column = evaluator.column(operand.values[index])
        evaluator.state.defer(1 + index, values[index], encoder, column)


def _tested_address(opcode: Opcode, reporter: Reporter, number: int, at: int, column: int) -> bytes:
    if not 0 <= number <= 0xFF:
        raise StatementError(f"{opcode.mnemonic} needs an address in zero page", column)
    return number.to_bytes()


def encode_branch(size: int, reporter: Reporter, target: int, address: int, column: int) -> bytes:
    """The offset counts from the end of the instruction, which has `size` bytes."""
    return branch_offset(target - address - size, column).to_bytes()


def _opcode(evaluator: Evaluator, mnemonic: str, operand: Operand, is_small: bool) -> Opcode:
    instructions, mode = evaluator.state.processor.instructions, operand.mode
    if operand.prefix == "f:":
        raise StatementError('far addresses need .setcpu "65816"')
    if mode is Mode.IMPLIED and Mode.ACCUMULATOR in instructions.by_mnemonic[mnemonic]:
        mode = Mode.ACCUMULATOR
    if instructions is NMOS and (mnemonic, mode) == ("LAX", Mode.IMMEDIATE):
        mnemonic = "LXA"
    small = operand.prefix == "z:" if operand.prefix else is_small
    opcode = choose(instructions, mnemonic, mode, small)
    if opcode.size != _PREFIX_LENGTHS.get(operand.prefix, opcode.size):
        raise StatementError(f"this form of {mnemonic} cannot take '{operand.prefix}'")
    return opcode
