"""MADS's names for the 6502's opcodes, and which of them an operand selects."""

from functools import cache

from beamkit_asm.core.encoding import choose
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.syntax import Operand
from beamkit_asm.isa.mos6502 import NMOS, NMOS_DOCUMENTED, Mode, Opcode

_RENAMED = "ASO=SLO RLN=RLA LSE=SRE RRD=RRA ISB=ISC ANX=LXA SHS=TAS CIM=JAM"
# The opcode table's name for each undocumented instruction.
UNDOCUMENTED = {
    **{name: name for name in "SAX LAX DCP ANC ALR ARR ANE SBX LAS SHA SHX SHY".split()},
    **dict.fromkeys(("NPO", "DOP", "TOP"), "NOP"),
    **dict(pair.split("=") for pair in _RENAMED.split()),
}
MNEMONICS = frozenset(NMOS_DOCUMENTED.by_mnemonic) | frozenset(UNDOCUMENTED)

# Many opcodes do nothing. These are the ones that MADS picks.
_NO_OPS = {
    "NPO": {Mode.IMPLIED: 0x1A},
    "DOP": {Mode.IMMEDIATE: 0x80, Mode.ABSOLUTE: 0x44, Mode.ABSOLUTE_X: 0x54},
    "TOP": {Mode.ABSOLUTE: 0x0C, Mode.ABSOLUTE_X: 0x1C},
}


@cache
def takes_operand(mnemonic: str) -> bool:
    if mnemonic in _NO_OPS:
        return Mode.IMPLIED not in _NO_OPS[mnemonic]
    return Mode.IMPLIED not in NMOS.by_mnemonic[UNDOCUMENTED.get(mnemonic, mnemonic)]


def select(
    mnemonic: str, operand: Operand | None, value: int, column: int, *, is_quoted: bool = False
) -> Opcode:
    """`is_quoted` is for `{jsr}` in an expression, which may leave its operand out."""
    try:
        if operand:
            return _select(mnemonic, operand.mode, operand.size, -256 < value < 256)
        return _select(mnemonic, _mode_without_operand(mnemonic, is_quoted), "", False)
    except StatementError as error:
        raise StatementError(error.message, column) from None


@cache  # A table of the few hundred instructions, filled in as they are met.
def _select(mnemonic: str, mode: Mode, size: str, is_small: bool) -> Opcode:
    if mnemonic not in MNEMONICS:
        raise StatementError(
            f"there is no instruction {mnemonic}" if mnemonic else "expected an instruction"
        )
    if size in ("l", "s"):
        raise StatementError("this operand is for the 65816, and needs opt c+")
    instructions = NMOS if mnemonic in UNDOCUMENTED else NMOS_DOCUMENTED
    name = UNDOCUMENTED.get(mnemonic, mnemonic)
    if mnemonic in _NO_OPS:
        if mode not in _NO_OPS[mnemonic]:
            raise StatementError(f"{mnemonic} does not take this operand")
        return NMOS.by_code[_NO_OPS[mnemonic][mode]]
    opcode = choose(instructions, name, mode, size == "z" or (is_small and not size))
    if size and opcode.size != (3 if size == "a" else 2):
        raise StatementError(f"{mnemonic} has no such form of that size")
    return opcode


@cache
def _mode_without_operand(mnemonic: str, is_quoted: bool) -> Mode:
    if mnemonic not in MNEMONICS:
        return Mode.IMPLIED
    if Mode.ACCUMULATOR in NMOS.by_mnemonic[UNDOCUMENTED.get(mnemonic, mnemonic)]:
        return Mode.ACCUMULATOR
    return Mode.ABSOLUTE if is_quoted and takes_operand(mnemonic) else Mode.IMPLIED
