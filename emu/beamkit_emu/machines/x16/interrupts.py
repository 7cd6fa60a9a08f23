"""The X16's sources of interrupts, and which writes can change their timing."""

from beamkit_emu.chips import via6522
from beamkit_emu.chips.ym2151 import registers as fm
from beamkit_emu.machines.x16 import board
from beamkit_emu.machines.x16.board import BANKED_RAM, ROM, VERA, VIAS
from beamkit_emu.machines.x16.bus import FM_SHIFT, SLOW_STALL, TIMER_BITS, VIA_SHIFT
from beamkit_emu.model.interrupts import InterruptFacts, Port
from beamkit_emu.model.timers import VIA_CONTROLS, VIA_COUNTS, VIA_PORTS, via_addresses

_VIAS = VIAS, VIAS + 16
_FM_TIMERS = {FM_SHIFT + timer: [board.FM_SOUND + fm.DATA] for timer in range(2)}


def _by_timer(first: int, second: int) -> dict[int, list[int]]:
    """For each timer's interrupt, the address of register `first` (T1) or `second` (T2)."""
    return {
        VIA_SHIFT + TIMER_BITS * index + bit: [VIAS + 16 * index + register]
        for index in range(2)
        for bit, register in enumerate([second, first])
    }


SOURCES = dict(
    enumerate(["VSYNC", "LINE", "SPRCOL", "AFLOW", "VIA1 T2", "VIA1 T1", "VIA2 T2", "VIA2 T1"])
) | {FM_SHIFT: "YM2151 timer A", FM_SHIFT + 1: "YM2151 timer B"}


FACTS = InterruptFacts(
    # The data ports, the line of the next interrupt, the composer and the layers.
    picture=(range(VERA + 3, VERA + 5), range(VERA + 8, VERA + 0x1B)),
    harmless=[
        *range(VERA, VERA + 5),  # the addresses and the data ports
        *range(VERA + 0x0A, VERA + 0x20),  # the scales, the layers, sound and SPI
        *via_addresses(_VIAS, VIA_PORTS),
    ],
    harmless_values={VERA + 5: range(0x80)},  # bit 7 of CTRL resets VERA
    ports={
        VERA + 9: Port(VERA + 5, range(2, 0x80)),  # DC_VIDEO is at a DCSEL of 0
        # The YM2151's register $14 enables its interrupts.
        board.FM_SOUND + 1: Port(board.FM_SOUND, {*range(0x100)} - {0x14}),
    },
    switches={range(1): range(BANKED_RAM, ROM)},
    beam_sources=[0, 1],
    timer_starts=_by_timer(via6522.T1CH, via6522.T2CH) | _FM_TIMERS,
    timer_counts=via_addresses(_VIAS, VIA_COUNTS),
    controls=[
        1,  # the ROM bank, which has the CPU's vectors
        VERA + 6,  # IEN
        VERA + 8,  # the line
        *via_addresses(_VIAS, VIA_CONTROLS),
    ],
    flags=[VERA + 7, *via_addresses(_VIAS, [via6522.IFR])],
    flag_bits=0x7F,
    timing=[VERA + 9],  # DC_VIDEO
    clearing=_by_timer(via6522.T1CL, via6522.T2CL),
    slow=(
        range(board.FM_SOUND, board.EXPANSION),
        range(board.SLOW_EXPANSION, board.BANKED_RAM),
    ),
    most_stretch=SLOW_STALL,
)
