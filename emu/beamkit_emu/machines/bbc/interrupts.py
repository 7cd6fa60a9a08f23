"""The Model B's sources of interrupts, and which writes can change their timing."""

from beamkit_emu.chips import via6522
from beamkit_emu.machines.bbc import memory_map, peripherals
from beamkit_emu.machines.bbc.memory_map import DISC, IO_START, SYSTEM_VIA, USER_VIA
from beamkit_emu.model.interrupts import InterruptFacts, Port
from beamkit_emu.model.timers import VIA_CONTROLS, VIA_COUNTS, VIA_PORTS, via_addresses

VIAS = {"System": SYSTEM_VIA, "User": USER_VIA}


def _by_timer(first: int, second: int) -> dict[int, list[int]]:
    """For each timer's interrupt, the address of register `first` (T1) or `second` (T2)."""
    return {
        peripherals.USER_VIA_SHIFT * index + via6522.SOURCE_NAMES.index(name): [base + register]
        for index, base in enumerate(VIAS.values())
        for name, register in [("T1", first), ("T2", second)]
    }


SOURCES = {
    peripherals.USER_VIA_SHIFT * index + bit: f"{via} VIA {name}"
    for index, via in enumerate(VIAS)
    for bit, name in enumerate(via6522.SOURCE_NAMES)
} | {0: "keyboard", 1: "vsync"}


FACTS = InterruptFacts(
    picture=(
        range(memory_map.CRTC, memory_map.SERIAL),
        range(memory_map.VIDEO_ULA, memory_map.ROM_SELECT),
    ),
    screen=range(0x3000, 0x8000),
    harmless=[
        memory_map.VIDEO_ULA + 1,  # the palette
        memory_map.ANALOGUE,
        *via_addresses(VIAS.values(), VIA_PORTS),
    ],
    # The rows and columns that are shown, the cursor and the screen's start.
    ports={memory_map.CRTC + 1: Port(memory_map.CRTC, [1, 6, *range(10, 16)])},
    switches={range(memory_map.ROM_SELECT, memory_map.ROM_SELECT + 4): range(0x8000, 0xC000)},
    beam_sources=[1],
    timer_starts=_by_timer(via6522.T1CH, via6522.T2CH),
    timer_counts=via_addresses(VIAS.values(), VIA_COUNTS),
    controls=via_addresses(VIAS.values(), VIA_CONTROLS),
    flags=via_addresses(VIAS.values(), [via6522.IFR]),
    flag_bits=0x7F,
    timing=[memory_map.CRTC + 1, memory_map.VIDEO_ULA],
    clearing={1: [SYSTEM_VIA + via6522.ORA]} | _by_timer(via6522.T1CL, via6522.T2CL),
    slow=(
        range(IO_START, memory_map.VIDEO_ULA),
        range(SYSTEM_VIA, DISC),
        range(memory_map.ANALOGUE, memory_map.TUBE),
    ),
    most_stretch=2,
)
