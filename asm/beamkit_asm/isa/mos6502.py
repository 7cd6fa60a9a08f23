"""The 6502 family's opcodes: encoding, size, cycles and flow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from beamkit_asm.isa.flow import Flow


class Mode(IntEnum):
    IMPLIED = 0
    ACCUMULATOR = 1
    IMMEDIATE = 2
    ZERO_PAGE = 3
    ZERO_PAGE_X = 4
    ZERO_PAGE_Y = 5
    ABSOLUTE = 6
    ABSOLUTE_X = 7
    ABSOLUTE_Y = 8
    INDIRECT_X = 9
    INDIRECT_Y = 10
    INDIRECT = 11
    RELATIVE = 12
    ZERO_PAGE_INDIRECT = 13
    ABSOLUTE_INDIRECT_X = 14
    ZERO_PAGE_RELATIVE = 15


BRANCH_MODES = Mode.RELATIVE, Mode.ZERO_PAGE_RELATIVE

# For each mode: how the tables below and error messages write it, and its operand's size.
NOTATION: Mapping[Mode, tuple[str, int]] = {
    Mode.IMPLIED: ("", 0),
    Mode.ACCUMULATOR: ("A", 0),
    Mode.IMMEDIATE: ("#n", 1),
    Mode.ZERO_PAGE: ("zp", 1),
    Mode.ZERO_PAGE_X: ("zp,X", 1),
    Mode.ZERO_PAGE_Y: ("zp,Y", 1),
    Mode.ABSOLUTE: ("abs", 2),
    Mode.ABSOLUTE_X: ("abs,X", 2),
    Mode.ABSOLUTE_Y: ("abs,Y", 2),
    Mode.INDIRECT_X: ("(zp,X)", 1),
    Mode.INDIRECT_Y: ("(zp),Y", 1),
    Mode.INDIRECT: ("(abs)", 2),
    Mode.RELATIVE: ("target", 1),
    Mode.ZERO_PAGE_INDIRECT: ("(zp)", 1),
    Mode.ABSOLUTE_INDIRECT_X: ("(abs,X)", 2),
    Mode.ZERO_PAGE_RELATIVE: ("zp,target", 2),
}

# A line that starts with "|" names the mode of each column below it. A cell is opcode:cycles,
# and "+" means one more cycle when indexing crosses a page.
DOCUMENTED = """
|    #n    zp    zp,X  zp,Y  abs   abs,X  abs,Y  (zp,X) (zp),Y A
ADC  69:2  65:3  75:4  -     6D:4  7D:4+  79:4+  61:6   71:5+  -
AND  29:2  25:3  35:4  -     2D:4  3D:4+  39:4+  21:6   31:5+  -
CMP  C9:2  C5:3  D5:4  -     CD:4  DD:4+  D9:4+  C1:6   D1:5+  -
EOR  49:2  45:3  55:4  -     4D:4  5D:4+  59:4+  41:6   51:5+  -
LDA  A9:2  A5:3  B5:4  -     AD:4  BD:4+  B9:4+  A1:6   B1:5+  -
ORA  09:2  05:3  15:4  -     0D:4  1D:4+  19:4+  01:6   11:5+  -
SBC  E9:2  E5:3  F5:4  -     ED:4  FD:4+  F9:4+  E1:6   F1:5+  -
STA  -     85:3  95:4  -     8D:4  9D:5   99:5   81:6   91:6   -
ASL  -     06:5  16:6  -     0E:6  1E:7   -      -      -      0A:2
LSR  -     46:5  56:6  -     4E:6  5E:7   -      -      -      4A:2
ROL  -     26:5  36:6  -     2E:6  3E:7   -      -      -      2A:2
ROR  -     66:5  76:6  -     6E:6  7E:7   -      -      -      6A:2
DEC  -     C6:5  D6:6  -     CE:6  DE:7   -      -      -      -
INC  -     E6:5  F6:6  -     EE:6  FE:7   -      -      -      -
BIT  -     24:3  -     -     2C:4  -      -      -      -      -
CPX  E0:2  E4:3  -     -     EC:4  -      -      -      -      -
CPY  C0:2  C4:3  -     -     CC:4  -      -      -      -      -
LDX  A2:2  A6:3  -     B6:4  AE:4  -      BE:4+  -      -      -
LDY  A0:2  A4:3  B4:4  -     AC:4  BC:4+  -      -      -      -
STX  -     86:3  -     96:4  8E:4  -      -      -      -      -
STY  -     84:3  94:4  -     8C:4  -      -      -      -      -
|    abs   (abs)
JMP  4C:3  6C:5
JSR  20:6  -
|    target
BPL 10:2; BMI 30:2; BVC 50:2; BVS 70:2; BCC 90:2; BCS B0:2; BNE D0:2; BEQ F0:2
|    implied
BRK 00:7; RTI 40:6; RTS 60:6; PHP 08:3; PLP 28:4; PHA 48:3; PLA 68:4; NOP EA:2
CLC 18:2; SEC 38:2; CLI 58:2; SEI 78:2; CLV B8:2; CLD D8:2; SED F8:2
TAX AA:2; TXA 8A:2; TAY A8:2; TYA 98:2; TSX BA:2; TXS 9A:2
DEX CA:2; DEY 88:2; INX E8:2; INY C8:2
"""

UNDOCUMENTED = """
|    #n    zp    zp,X  zp,Y  abs   abs,X  abs,Y  (zp,X) (zp),Y implied
SLO  -     07:5  17:6  -     0F:6  1F:7   1B:7   03:8   13:8   -
RLA  -     27:5  37:6  -     2F:6  3F:7   3B:7   23:8   33:8   -
SRE  -     47:5  57:6  -     4F:6  5F:7   5B:7   43:8   53:8   -
RRA  -     67:5  77:6  -     6F:6  7F:7   7B:7   63:8   73:8   -
DCP  -     C7:5  D7:6  -     CF:6  DF:7   DB:7   C3:8   D3:8   -
ISC  -     E7:5  F7:6  -     EF:6  FF:7   FB:7   E3:8   F3:8   -
SAX  -     87:3  -     97:4  8F:4  -      -      83:6   -      -
LAX  -     A7:3  -     B7:4  AF:4  -      BF:4+  A3:6   B3:5+  -
LAS  -     -     -     -     -     -      BB:4+  -      -      -
SHA  -     -     -     -     -     -      9F:5   -      93:6   -
SHX  -     -     -     -     -     -      9E:5   -      -      -
SHY  -     -     -     -     -     9C:5   -      -      -      -
TAS  -     -     -     -     -     -      9B:5   -      -      -
NOP  80:2  04:3  14:4  -     0C:4  1C:4+  -      -      -      1A:2
NOP  82:2  44:3  34:4  -     -     3C:4+  -      -      -      3A:2
NOP  89:2  64:3  54:4  -     -     5C:4+  -      -      -      5A:2
NOP  C2:2  -     74:4  -     -     7C:4+  -      -      -      7A:2
NOP  E2:2  -     D4:4  -     -     DC:4+  -      -      -      DA:2
NOP  -     -     F4:4  -     -     FC:4+  -      -      -      FA:2
|    #n
ANC 0B:2; ANC 2B:2; ALR 4B:2; ARR 6B:2; ANE 8B:2; LXA AB:2; SBX CB:2; SBC EB:2
|    implied
JAM 02:0; JAM 12:0; JAM 22:0; JAM 32:0; JAM 42:0; JAM 52:0
JAM 62:0; JAM 72:0; JAM 92:0; JAM B2:0; JAM D2:0; JAM F2:0
"""

# What the CMOS parts add or time differently, without Rockwell's and WDC's extensions.
CMOS_CHANGES = """
|    (zp)
ORA 12:5; AND 32:5; EOR 52:5; ADC 72:5; STA 92:5; LDA B2:5; CMP D2:5; SBC F2:5
|    abs,X
ASL 1E:6+; ROL 3E:6+; LSR 5E:6+; ROR 7E:6+
|    #n    zp    zp,X  abs   abs,X  (abs) (abs,X) A
BIT  89:2  -     34:4  -     3C:4+  -     -       -
STZ  -     64:3  74:4  9C:4  9E:5   -     -       -
TRB  -     14:5  -     1C:6  -      -     -       -
TSB  -     04:5  -     0C:6  -      -     -       -
JMP  -     -     -     -     -      6C:6  7C:6    -
INC  -     -     -     -     -      -     -       1A:2
DEC  -     -     -     -     -      -     -       3A:2
|    target
BRA 80:2
|    implied
PHX DA:3; PHY 5A:3; PLX FA:4; PLY 7A:4
"""

# Rockwell's bit instructions, WDC's two, and the no-operations that fill the rest of the table.
WDC_CHANGES = "\n".join(
    [
        "| zp",
        *(f"RMB{bit} {bit:X}7:5; SMB{bit} {bit + 8:X}7:5" for bit in range(8)),
        "| zp,target",
        *(f"BBR{bit} {bit:X}F:5; BBS{bit} {bit + 8:X}F:5" for bit in range(8)),
        "| implied\nWAI CB:3; STP DB:3",
    ]
)
WDC_RESERVED = "\n".join(
    [
        "| implied",
        *(f"NOP {code:02X}:1" for code in range(3, 256, 8) if code not in (0xCB, 0xDB)),
        "| #n\nNOP 02:2; NOP 22:2; NOP 42:2; NOP 62:2; NOP 82:2; NOP C2:2; NOP E2:2",
        "| zp\nNOP 44:3",
        "| zp,X\nNOP 54:4; NOP D4:4; NOP F4:4",
        "| abs\nNOP DC:4; NOP FC:4; NOP 5C:8",
    ]
)

# The 65C12 has neither set of extensions, and their opcodes too are one-cycle no-operations.
C12_RESERVED = "\n".join(
    ["| implied", *(f"NOP {code:02X}:1" for code in (*range(7, 256, 8), 0xCB, 0xDB))]
)

_FLOWS = {
    "JSR": Flow.CALL,
    "BRK": Flow.CALL,
    "RTS": Flow.RETURN,
    "RTI": Flow.RETURN,
    "JMP": Flow.JUMP,
    "BRA": Flow.JUMP,
    "TXS": Flow.SET_STACK,
    "JAM": Flow.HALT,
    "WAI": Flow.HALT,
    "STP": Flow.HALT,
}


@dataclass(frozen=True, slots=True)
class Opcode:
    code: int
    mnemonic: str
    mode: Mode
    size: int
    cycles: int  # for a branch, when it is not taken
    page_penalty: bool
    flow: Flow

    def cycle_range(self, address: int, operand: int) -> tuple[int, int]:
        """The least and the most that it can cost with this operand: for a branch, its target."""
        if self.mode in BRANCH_MODES:
            taken = self.cycles + 1 + ((address + self.size) >> 8 != operand >> 8)
            return (self.cycles if self.flow is Flow.BRANCH else taken), taken
        # No index can carry out of an address that starts a page.
        can_cross = self.page_penalty and (self.mode is Mode.INDIRECT_Y or operand & 0xFF != 0)
        return self.cycles, self.cycles + can_cross


class InstructionSet:
    """Opcodes by number, and by mnemonic and mode. Later tables override earlier ones."""

    def __init__(self, name: str, *tables: str) -> None:
        self.name = name
        self.by_code = {opcode.code: opcode for table in tables for opcode in _opcodes_in(table)}
        self.by_mnemonic: dict[str, dict[Mode, Opcode]] = {}
        for opcode in self.by_code.values():
            self.by_mnemonic.setdefault(opcode.mnemonic, {}).setdefault(opcode.mode, opcode)


@cache  # Most sets share their tables.
def _opcodes_in(table: str) -> list[Opcode]:
    return list(_read(table))


def _read(table: str) -> Iterator[Opcode]:
    modes = {notation or "implied": mode for mode, (notation, _) in NOTATION.items()}
    columns: list[Mode] = []
    for row in table.strip().replace(";", "\n").splitlines():
        mnemonic, *cells = row.split()
        if mnemonic == "|":
            columns = [modes[cell] for cell in cells]
            continue
        for mode, cell in zip(columns, cells, strict=True):
            if cell != "-":
                code, cycles, size = int(cell[:2], 16), int(cell[3]), 1 + NOTATION[mode][1]
                yield Opcode(code, mnemonic, mode, size, cycles, "+" in cell, _flow(mnemonic, mode))


def _flow(mnemonic: str, mode: Mode) -> Flow:
    if mode in (Mode.INDIRECT, Mode.ABSOLUTE_INDIRECT_X):
        return Flow.JUMP_INDIRECT
    return _FLOWS.get(mnemonic, Flow.BRANCH if mode in BRANCH_MODES else Flow.NEXT)


NMOS_DOCUMENTED = InstructionSet("6502", DOCUMENTED)
NMOS = InstructionSet("6502", DOCUMENTED, UNDOCUMENTED)
CMOS = InstructionSet("65C02", DOCUMENTED, CMOS_CHANGES)
WDC = InstructionSet("65C02", DOCUMENTED, CMOS_CHANGES, WDC_CHANGES)
WDC_WHOLE = InstructionSet("65C02", DOCUMENTED, CMOS_CHANGES, WDC_CHANGES, WDC_RESERVED)
C12_WHOLE = InstructionSet("65C12", DOCUMENTED, CMOS_CHANGES, WDC_RESERVED, C12_RESERVED)
C12 = InstructionSet("65C12", DOCUMENTED, CMOS_CHANGES)


def disassemble(instructions: InstructionSet, address: int, code: bytes) -> str:
    """The instruction that `code`, which lies at `address`, starts with."""
    opcode = instructions.by_code[code[0]]
    operand = int.from_bytes(code[1 : opcode.size], "little")
    offset = int.from_bytes(code[opcode.size - 1 : opcode.size], signed=True)
    written = (
        NOTATION[opcode.mode][0]
        .replace("n", f"${operand:02X}")
        .replace("zp", f"${operand & 0xFF:02X}")
        .replace("abs", f"${operand:04X}")
        .replace("target", f"${(address + opcode.size + offset) & 0xFFFF:04X}")
    )
    return f"{opcode.mnemonic} {written}".strip()
