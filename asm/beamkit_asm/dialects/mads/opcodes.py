"""MADS's names for the 6502's opcodes, and which of them an operand selects."""

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.syntax import Operand
from beamkit_asm.encode6502 import SHORT_FORM, choose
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
_IDLE = {
    "NPO": {Mode.IMPLIED: 0x1A},
    "DOP": {Mode.IMMEDIATE: 0x80, Mode.ABSOLUTE: 0x44, Mode.ABSOLUTE_X: 0x54},
    "TOP": {Mode.ABSOLUTE: 0x0C, Mode.ABSOLUTE_X: 0x1C},
}


def takes_operand(mnemonic: str) -> bool:
    if mnemonic in _IDLE:
        return Mode.IMPLIED not in _IDLE[mnemonic]
    return Mode.IMPLIED not in NMOS.by_mnemonic[UNDOCUMENTED.get(mnemonic, mnemonic)]


def select(
    mnemonic: str, operand: Operand | None, value: int, column: int, *, is_quoted: bool = False
) -> Opcode:
    """Quoted, as in `{jsr}`, an instruction need not have the operand that it takes."""
    if mnemonic not in MNEMONICS:
        raise StatementError(f"there is no instruction {mnemonic}", column)
    instructions = NMOS if mnemonic in UNDOCUMENTED else NMOS_DOCUMENTED
    name = UNDOCUMENTED.get(mnemonic, mnemonic)
    if operand:
        mode, small = operand.mode, operand.size == "z" or (abs(value) < 256 and not operand.size)
    elif Mode.ACCUMULATOR in instructions.by_mnemonic[name]:
        mode, small = Mode.ACCUMULATOR, False
    else:
        mode, small = (
            Mode.ABSOLUTE if is_quoted and takes_operand(mnemonic) else Mode.IMPLIED,
            False,
        )
    if mnemonic in _IDLE:
        if mode not in _IDLE[mnemonic]:
            raise StatementError(f"{mnemonic} does not take this operand", column)
        return NMOS.by_code[_IDLE[mnemonic][mode]]
    try:
        opcode = choose(instructions, name, mode, small)
    except StatementError as error:
        raise StatementError(error.message, column) from None
    if operand and operand.size:
        wanted = mode if operand.size == "a" else SHORT_FORM.get(mode)
        if opcode.mode is not wanted or mode not in SHORT_FORM:
            raise StatementError(f"{mnemonic} has no such form of that size", column)
    return opcode
