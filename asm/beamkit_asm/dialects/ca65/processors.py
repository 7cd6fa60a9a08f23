"""The processors that .setcpu names."""

from collections.abc import Mapping
from typing import NamedTuple

from beamkit_asm.isa.mos6502 import CMOS, NMOS, NMOS_DOCUMENTED, WDC, InstructionSet
from beamkit_asm.isa.wdc65816 import ALIASES, WIDE_OPCODES

# The bit that each instruction set has in .cpu.
BITS = {
    "NONE": 0,
    "6502": 1,
    "6502X": 2,
    "65SC02": 3,
    "65C02": 4,
    "65816": 5,
    "SWEET16": 6,
    "HUC6280": 7,
    "4510": 9,
    "M740": 8,
    "6502DTV": 10,
    "45GS02": 11,
    "W65C02": 12,
    "65CE02": 13,
}
_CMOS_ALIASES = {"INA": "INC", "DEA": "DEC"}


class Processor(NamedTuple):
    name: str
    instructions: InstructionSet
    includes: tuple[str, ...]
    aliases: Mapping[str, str]

    @property
    def mask(self) -> int:
        return sum(1 << BITS[name] for name in (self.name, *self.includes))

    def mnemonic(self, word: str) -> str | None:
        """The opcode table's name for an instruction."""
        name = self.aliases.get(word.upper(), word.upper())
        known = WIDE_OPCODES if self.name == "65816" else self.instructions.by_mnemonic
        return name if name in known else None


PROCESSORS = {
    each.name: each
    for each in (
        Processor("NONE", InstructionSet("none"), (), {}),
        Processor("6502", NMOS_DOCUMENTED, (), {}),
        Processor("6502X", NMOS, ("6502",), {"AXS": "SBX"}),
        Processor("65SC02", CMOS, ("6502",), _CMOS_ALIASES),
        Processor("65C02", WDC, ("6502", "65SC02"), _CMOS_ALIASES),
        Processor("65816", CMOS, ("6502", "65SC02"), _CMOS_ALIASES | ALIASES),
        # Later versions of cc65 keep WAI and STP for this name.
        Processor("W65C02", WDC, ("6502", "65SC02", "65C02"), _CMOS_ALIASES),
    )
}
_BASES = {"HUC6280": "65C02", "4510": "65C02", "65CE02": "65C02"}
_BASES |= {"45GS02": "65C02", "M740": "6502", "6502DTV": "6502"}
MASKS = {
    **{f"CPU{part}_{name}": 1 << bit for name, bit in BITS.items() for part in ("", "_ISET")},
    **{f"CPU_{name}": processor.mask for name, processor in PROCESSORS.items()},
    **{f"CPU_{name}": PROCESSORS[base].mask | 1 << BITS[name] for name, base in _BASES.items()},
}
# What follows .p and .ifp, for each processor.
SUFFIXES = dict(
    pair.split("=")
    for pair in """02=6502 02x=6502X sc02=65SC02 c02=65C02 wc02=W65C02 816=65816 4510=4510
    45gs02=45GS02 6280=HUC6280 ce02=65CE02 dtv=6502DTV m740=M740 sweet16=SWEET16""".split()
)
CAPABILITIES = [f"CPU_HAS_{name}" for name in "BITIMM BRA8 INA PUSHXY STZ ZPIND".split()]


def processor_named(written: str) -> Processor:
    name = written.upper()
    if name not in PROCESSORS:
        problem = "is not supported" if name in BITS else "is unknown"
        raise ValueError(f"the processor '{name}' {problem}; there are {', '.join(PROCESSORS)}")
    return PROCESSORS[name]


def default_processor(instructions: InstructionSet | None) -> Processor:
    """Undocumented opcodes must be asked for, because sources use their names for other things."""
    cmos = (PROCESSORS["65SC02"], PROCESSORS["65C02"])
    known = instructions.by_code if instructions else None
    return next((each for each in cmos if each.instructions.by_code == known), PROCESSORS["6502"])
