"""The Electron's sources of interrupts, and which writes can change their timing."""

from beamkit_emu.machines.electron.board import ULA
from beamkit_emu.model.interrupts import InterruptFacts

SOURCES = {2: "display end", 3: "real-time clock", 5: "transmit empty"}


FACTS = InterruptFacts(
    (range(ULA + 2, ULA + 4), range(ULA + 7, ULA + 16)),
    screen=range(0x3000, 0x8000),
    harmless=[ULA + 2, ULA + 3, ULA + 6, *range(ULA + 8, ULA + 16)],  # start, tone and palette
    beam_sources=[2, 3],
    controls=[ULA],
    flags=[ULA + 5],
    flag_bits=0x70,
    timing=[ULA + 7],
    slowdown=6,
)
