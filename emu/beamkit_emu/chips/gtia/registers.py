"""GTIA as the CPU sees it."""

from beamkit_emu.arrays import item_at, set_byte
from beamkit_emu.chips.gtia import objects
from beamkit_emu.chips.gtia.state import LATCH_TRIGGERS, MISSILES, OBJECTS, Gtia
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
def read(gtia: Gtia, register: int) -> int:
    if register < TRIG0:
        each = item_at(gtia.objects, (register & 7) ^ MISSILES)
        return each.hit_playfield if register < M0PL else each.hit_players
    if register < PAL:
        return ~(gtia.triggers_pressed | gtia.triggers_latched) >> (register & 3) & 1
    if register == CONSOL:
        return ~(gtia.console_pulled | gtia.console_pressed) & 15
    return 0x01 if register == PAL and gtia.is_pal else 0x0F


@hot
def write(gtia: Gtia, register: int, value: int) -> None:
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
        set_byte(gtia.colours, register - COLPM0, value & 0xFE)
    elif register == PRIOR:
        gtia.prior = value
    elif register == VDELAY:
        gtia.vdelay = value
    elif register == GRACTL:
        gtia.gractl = value
        latch_triggers(gtia)
    elif register == HITCLR:
        for index in range(OBJECTS):
            each = item_at(gtia.objects, index)
            each.hit_playfield = each.hit_players = 0
    else:
        gtia.console_pulled = value & 15


@hot
def latch_triggers(gtia: Gtia) -> None:
    held = gtia.triggers_latched | gtia.triggers_pressed
    gtia.triggers_latched = held if gtia.gractl & LATCH_TRIGGERS else 0
