"""The 800XL's sources of interrupts, and which writes can change their timing."""

from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.machines.atari import bus
from beamkit_emu.machines.atari.board import ANTIC, GTIA, PIA, POKEY
from beamkit_emu.model.interrupts import InterruptFacts

CRITIC = 0x42  # the system's flag that cuts its vertical blank handler short

SOURCES = {
    0: "timer 1",
    1: "timer 2",
    2: "timer 4",
    3: "serial done",
    4: "serial ready",
    5: "serial input",
    6: "key",
    7: "BREAK key",
    bus.PIA_SOURCE: "PIA",
    bus.VBI_SOURCE: "VBI",
    bus.DLI_SOURCE: "DLI",
}


FACTS = InterruptFacts(
    picture=(range(GTIA, GTIA + 0x1E), range(ANTIC, ANTIC + 0x0F)),
    harmless=[
        *range(GTIA, GTIA + 0x20),
        *range(POKEY + 1, POKEY + 8, 2),  # AUDC1 to AUDC4
        *(POKEY + each for each in (pokey.SKRES, pokey.POTGO, pokey.SEROUT)),
        PIA,  # the joysticks
        *(ANTIC + each for each in (antic.CHACTL, antic.PMBASE, antic.CHBASE)),
    ],
    beam_sources=[bus.VBI_SOURCE, bus.DLI_SOURCE],
    unmaskable=[bus.VBI_SOURCE, bus.DLI_SOURCE],
    timer_starts={source: [POKEY + pokey.STIMER] for source in range(3)},
    timer_counts=[POKEY + each for each in (0, 2, 4, 6, 8)],  # AUDFn and AUDCTL
    controls=[POKEY + pokey.STIMER, POKEY + pokey.SKCTL],
    # An IRQ that is enabled may lead anywhere, so IRQEN counts too.
    unmaskable_controls=[POKEY + pokey.IRQEN, ANTIC + antic.NMIEN, ANTIC + antic.NMIRES, CRITIC],
    strobes=[POKEY + pokey.STIMER, ANTIC + antic.NMIRES],
    timing=[ANTIC, *range(ANTIC + 2, ANTIC + 6)],  # DMACTL, the list, HSCROL and VSCROL
    line_waits=range(ANTIC + antic.WSYNC, ANTIC + 0x100, 0x10),
    slowdown=4,
)
