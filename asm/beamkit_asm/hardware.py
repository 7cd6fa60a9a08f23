"""Each machine's memory map, as far as bounds and linkers need it without running the program."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from beamkit_asm import system_calls
from beamkit_asm.isa.sm83_vectors import VECTOR_NAMES
from beamkit_asm.location import NO_BANK

NOWHERE = range(0)
MOST_RAM_BANKS = 256  # a byte selects one

# How long a polling loop can wait: sets of a register's values, each with the most cycles until
# the register has one of them. The last pair is the limit for any other wait.
Waits = tuple[tuple[frozenset[int], int], ...]


@dataclass(frozen=True)
class MemoryMap:
    # RAM that is never switched out, and that no chip or system interrupt writes to.
    # A 6502's stack is left out too, and an SM83's registers.
    plain: tuple[range, ...] = (range(0x100), range(0x200, 0xFF00), range(0xFF80, 0xFFFF))
    chips: tuple[range, ...] = ()  # hardware registers, and memory that the video shares
    system: range = NOWHERE  # the operating system's code
    calls: Mapping[int, str] = field(default_factory=dict, hash=False)  # the system's entry points
    vectors: range = NOWHERE  # the operating system's pointers to handlers, in RAM
    set_by_calls: range = NOWHERE  # the vectors that a system call can set
    hooks: tuple[range, ...] = ()  # vectors through which a system call may reach the program
    resets: tuple[int, ...] = ()  # where the CPU starts a program, if that is fixed
    interrupts: Mapping[int, str] = field(default_factory=dict, hash=False)  # fixed handlers' names
    cartridge: range = NOWHERE  # the program's own ROM
    switched: range = NOWHERE  # the part of that which has banks
    bank_select: range = NOWHERE  # a write here is the number of the bank
    echo: range = NOWHERE  # a second address for the start of plain RAM
    banked_ram: tuple[range, ...] = ()  # each is switched apart from the others
    without_bank_zero: range = NOWHERE  # banked RAM in which 0 selects bank 1
    # Registers that a program polls, and that are sure to change.
    polled: Mapping[int, Waits] = field(default_factory=dict, hash=False)
    has_two_processors: bool = False  # then each of `Program.parts` is analysed by itself
    random: tuple[int, ...] = ()  # registers that give random numbers

    def is_banked(self, address: int) -> bool:
        return address in self.switched or address in self.ram_window(address)

    def ram_window(self, address: int) -> range:
        """The banked RAM that an address is in."""
        return next((each for each in self.banked_ram if address in each), NOWHERE)

    def bank_at(self, address: int, named: int | None) -> int:
        """The machine's bank for an address, given the one that a linker or a label file names."""
        if named is None or named == NO_BANK:
            return NO_BANK
        if address in self.switched or address in self.without_bank_zero:
            return named or 1  # in a cartridge with no controller, bank 0 runs on through here
        return named if self.ram_window(address) and named < MOST_RAM_BANKS else NO_BANK


def _within(cycles: int) -> Waits:
    return ((frozenset(), cycles),)


def _ppu_waits(line: int) -> dict[int, Waits]:
    """For STAT and LY, given a line's cycles. Modes 0, 2 and 3 do not come in VBlank's 10 lines."""

    def in_modes(*modes: int) -> frozenset[int]:
        return frozenset(value for value in range(256) if value & 3 in modes)

    for_modes = (in_modes(0, 1), line), *((in_modes(mode), 11 * line) for mode in (0, 2, 3))
    return {0xFF41: (*for_modes, *_within(154 * line)), 0xFF44: _within(154 * line)}


# SC. On the Game Boy's own clock, each of eight bits takes 512 cycles.
_SERIAL_WAIT = {0xFF02: _within(8 * 512)}

BBC_MICRO = MemoryMap(
    plain=(range(0xE2), range(0x400, 0x8000)),
    chips=(range(0xFC00, 0xFF00),),
    system=range(0xC000, 0x10000),
    calls=system_calls.ACORN,
    vectors=range(0x200, 0x236),
    hooks=(range(0x200, 0x204), range(0x208, 0x220), range(0x222, 0x236)),
    banked_ram=(range(0x8000, 0xC000),),
)
BBC_WITH_TUBE = replace(BBC_MICRO, has_two_processors=True)
TUBE_HOST = replace(BBC_MICRO, plain=(range(0x16, 0xE2), range(0x800, 0x8000)))
TUBE_PARASITE = replace(
    BBC_MICRO,
    plain=(range(0xEE), range(0x400, 0xF800)),
    chips=(range(0xFEF8, 0xFF00),),
    system=range(0xF800, 0x10000),
    banked_ram=(),
)
MASTER = MemoryMap(
    plain=(range(0xE2), range(0x400, 0x3000)),  # the shadow screen can cover the rest
    chips=BBC_MICRO.chips,
    system=range(0xC000, 0x10000),
    calls=system_calls.ACORN,
    vectors=BBC_MICRO.vectors,
    hooks=BBC_MICRO.hooks,
    banked_ram=(range(0x8000, 0xE000),),
)
ATARI = MemoryMap(
    # Interrupts write to the clock, the serial port's workspace and the attract mode's. The
    # self-test ROM can cover $5000.
    plain=(
        range(0x10),
        range(0x15, 0x30),
        range(0x50, 0x100),
        range(0x400, 0x5000),
        range(0x5800, 0xA000),
    ),
    chips=(range(0xD000, 0xD800),),
    system=range(0xC000, 0x10000),
    calls=system_calls.ATARI,
    vectors=range(0x200, 0x22A),
    hooks=(range(0x31A, 0x340),),  # HATABS
    polled={0xD40B: _within(312 * 114)},  # VCOUNT
    random=(0xD20A,),
    set_by_calls=range(0x216, 0x22A),  # SETVBV
)
ATARI_WITH_BANKS = replace(
    ATARI, plain=(*ATARI.plain[:3], range(0x400, 0x4000), range(0x8000, 0xA000))
)
COMMANDER_X16 = MemoryMap(
    plain=(range(0x02, 0x80), range(0xA9, 0x100), range(0x400, 0x9F00)),
    chips=(range(0x9F00, 0xA000),),
    system=range(0xC000, 0x10000),
    calls=system_calls.COMMANDER_X16,
    vectors=range(0x314, 0x334),
    hooks=(range(0x31A, 0x334),),
    polled=dict.fromkeys([0x9F26, 0x9F28], _within(525 * 256))  # the scan line
    | {0x9F41: _within(256)},  # the YM2151 is busy for about 150 cycles after a write
    banked_ram=(range(0xA000, 0xC000),),
)
GAME_BOY = MemoryMap(
    plain=(range(0xC000, 0xE000), range(0xFF80, 0xFFFF)),
    chips=(range(0x8000, 0xA000), range(0xFE00, 0xFF80), range(0xFFFF, 0x10000)),
    resets=(0x100,),
    interrupts=VECTOR_NAMES,
    cartridge=range(0x8000),
    switched=range(0x4000, 0x8000),
    bank_select=range(0x2000, 0x3000),
    echo=range(0xE000, 0xFE00),
    polled=_ppu_waits(456) | _SERIAL_WAIT,
    banked_ram=(range(0xA000, 0xC000),),
)
GAME_BOY_COLOR = replace(
    GAME_BOY,
    plain=(range(0xC000, 0xD000), range(0xFF80, 0xFFFF)),
    banked_ram=(range(0x8000, 0xA000), range(0xA000, 0xC000), range(0xD000, 0xE000)),
    without_bank_zero=range(0xD000, 0xE000),
    polled=_ppu_waits(2 * 456) | _SERIAL_WAIT,  # at double speed
)
