"""GTIA as the CPU sees it."""

from beamkit_emu.arrays import fill, item_at
from beamkit_emu.chips.gtia import layers, objects, picture
from beamkit_emu.chips.gtia.state import LATCH_TRIGGERS, MISSILES, PLAYFIELD_COLOURS, Gtia
from beamkit_emu.compiler import hot

NAMES = (
    "HPOSP0/M0PF HPOSP1/M1PF HPOSP2/M2PF HPOSP3/M3PF HPOSM0/P0PF HPOSM1/P1PF HPOSM2/P2PF"
    " HPOSM3/P3PF SIZEP0/M0PL SIZEP1/M1PL SIZEP2/M2PL SIZEP3/M3PL SIZEM/P0PL GRAFP0/P1PL"
    " GRAFP1/P2PL GRAFP2/P3PL GRAFP3/TRIG0 GRAFM/TRIG1 COLPM0/TRIG2 COLPM1/TRIG3 COLPM2/PAL COLPM3"
    " COLPF0 COLPF1 COLPF2 COLPF3 COLBK PRIOR VDELAY GRACTL HITCLR CONSOL"
)
SIZEP0, SIZEM, GRAFP0, GRAFM, COLPM0 = 0x08, 0x0C, 0x0D, 0x11, 0x12
PRIOR, VDELAY, GRACTL, HITCLR, CONSOL = range(0x1B, 0x20)
M0PL, TRIG0, PAL = 0x08, 0x10, 0x14

# How many colour clocks a write takes to show.
COLOUR_DELAY, PRIORITY_DELAY, MODE_DELAY = 1, 2, 4
GRAPHICS_DELAY, SIZE_DELAY, POSITION_DELAY = 3, 4, 5


@hot
def delay_to_objects(register: int) -> int:
    return (
        POSITION_DELAY if register < SIZEP0 else SIZE_DELAY if register < GRAFP0 else GRAPHICS_DELAY
    )


@hot
def read(gtia: Gtia, register: int) -> int:
    if register < TRIG0:
        hit = layers.hit_by(gtia, (register & 7) ^ MISSILES)
        return hit >> PLAYFIELD_COLOURS if register < M0PL else hit & layers.PLAYERS
    if register < PAL:
        return ~(gtia.triggers_pressed | gtia.triggers_latched) >> (register & 3) & 1
    if register == CONSOL:
        return ~(gtia.console_pulled | gtia.console_pressed) & 15
    return 0x01 if register == PAL and gtia.is_pal else 0x0F


@hot
def write(gtia: Gtia, register: int, value: int, beam: int) -> None:
    gtia.objects_repeat &= register >= COLPM0
    if register < SIZEP0:
        item_at(gtia.objects, register).position = value
    elif register < SIZEM:
        item_at(gtia.objects, register - SIZEP0).size = value & 3
    elif register == SIZEM:
        for missile in range(4):
            item_at(gtia.objects, MISSILES + missile).size = value >> 2 * missile & 3
    elif register < GRAFM:
        item_at(gtia.objects, register - GRAFP0).graphics = value
    elif register == GRAFM:
        objects.set_missiles(gtia, value, 0)
    elif register < PRIOR:
        picture.set_colour(gtia, register - COLPM0, value & 0xFE, beam + COLOUR_DELAY)
    elif register == PRIOR:
        gtia.prior = value
    elif register == VDELAY:
        gtia.vdelay = value
    elif register == GRACTL:
        gtia.gractl = value
        latch_triggers(gtia)
    elif register == HITCLR:
        fill(gtia.hits, 0, len(gtia.hits), 0)
    else:
        gtia.console_pulled = value & 15


@hot
def latch_triggers(gtia: Gtia) -> None:
    held = gtia.triggers_latched | gtia.triggers_pressed
    gtia.triggers_latched = held if gtia.gractl & LATCH_TRIGGERS else 0
