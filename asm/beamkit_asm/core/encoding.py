"""Chooses and encodes a 6502 opcode, and checks the range of any CPU's relative branch."""

from collections.abc import Mapping

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.isa.mos6502 import CMOS, NOTATION, InstructionSet, Mode, Opcode

# An operand's syntax leaves its size open. It is parsed as the long mode, which may shrink.
SHORT_FORM = {
    Mode.ABSOLUTE: Mode.ZERO_PAGE,
    Mode.ABSOLUTE_X: Mode.ZERO_PAGE_X,
    Mode.ABSOLUTE_Y: Mode.ZERO_PAGE_Y,
    Mode.INDIRECT: Mode.ZERO_PAGE_INDIRECT,
    Mode.ABSOLUTE_INDIRECT_X: Mode.INDIRECT_X,
}
_RELATIVE = Mode.RELATIVE  # to look up an enumeration's member is slow


def choose(instructions: InstructionSet, mnemonic: str, mode: Mode, small: bool) -> Opcode:
    """The opcode for an operand written as `mode`, whose value is in zero page if `small`."""
    modes = instructions.by_mnemonic.get(mnemonic, {})
    if opcode := fit(modes, mode, small):
        return opcode
    written = f"{mnemonic} {NOTATION[mode][0]}".strip()
    if fit(CMOS.by_mnemonic.get(mnemonic, {}), mode, small):
        raise StatementError(f"{written} needs a 65C02, and this is code for a {instructions.name}")
    forms = "  ".join(NOTATION[each][0] or "no operand" for each in modes)
    raise StatementError(f"there is no {written}; {mnemonic} takes: {forms}")


def fit(modes: Mapping[Mode, Opcode], mode: Mode, small: bool) -> Opcode | None:
    if mode is Mode.ABSOLUTE and Mode.RELATIVE in modes:
        return modes[Mode.RELATIVE]
    long, short = modes.get(mode), modes.get(SHORT_FORM.get(mode, mode))
    return (short or long) if small else (long or short)


def encode(opcode: Opcode, operand: int, address: int, column: int) -> bytes:
    size = opcode.size
    if opcode.mode is _RELATIVE:
        return bytes((opcode.code, branch_offset(operand - address - 2, column)))
    if size > 1 and operand >> 8 * (size - 1):
        raise StatementError(_why_too_big(opcode, operand), column)
    return (opcode.code | operand << 8).to_bytes(size, "little")


def _why_too_big(opcode: Opcode, operand: int) -> str:
    if opcode.mode is Mode.IMMEDIATE:
        return f"an immediate value must be from 0 to 255, not {operand}"
    if 0 <= operand <= 0xFFFF:
        form = f"{opcode.mnemonic} {NOTATION[opcode.mode][0]}"
        return f"{form} needs an address in zero page, not ${operand:04X}"
    return f"an address must be from 0 to $FFFF, not {operand}"


def branch_offset(distance: int, column: int) -> int:
    if -128 <= distance <= 127:
        return distance & 0xFF
    limit, direction = (127, "ahead") if distance > 0 else (128, "back")
    raise StatementError(
        f"branch out of range by {count(abs(distance) - limit, 'byte')}: "
        f"the target is {abs(distance)} {direction}, and the limit is {limit}",
        column,
    )
