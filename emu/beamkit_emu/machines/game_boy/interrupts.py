"""The Game Boy's sources of interrupts, and which writes can change their timing."""

from beamkit_asm.isa.sm83_vectors import VECTOR_NAMES
from beamkit_emu.machines.game_boy.board import CARTRIDGE_RAM, IE, IF, OAM, OAM_END, VRAM
from beamkit_emu.model.interrupts import InterruptFacts

SOURCES = dict(enumerate(VECTOR_NAMES.values()))


FACTS = InterruptFacts(
    picture=(range(VRAM, CARTRIDGE_RAM), range(OAM, OAM_END), range(0xFF40, 0xFF4C)),
    harmless=[
        *range(VRAM, CARTRIDGE_RAM),
        *range(0xFF00, 0xFF03),  # the buttons and the serial port
        *range(0xFF10, 0xFF40),  # sound
        0xFF42,  # SCY
        *range(0xFF47, 0xFF4A),  # the palettes
    ],
    switches={range(0x2000, 0x8000): range(0x4000, 0x8000)},
    beam_sources=[0, 1],
    timer_starts={2: [0xFF04, 0xFF05]},
    controls=[0xFF04, 0xFF05, 0xFF07, 0xFF41, 0xFF45, IE],  # DIV, TIMA, TAC, STAT and LYC
    flags=[IF],
    timing=[0xFF06, 0xFF40],  # TMA and LCDC
    strobes=[0xFF04],
    # Ten objects, whether they are stored or copied there, then SCX, and the window.
    lengthening={(*range(OAM, OAM_END), 0xFF46): 10 * 11, (0xFF43,): 7, (0xFF4A, 0xFF4B): 6},
    drawn_lines=range(144),
    drawing_start=80,
    bus_locks=[0xFF46],
)
