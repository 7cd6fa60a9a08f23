"""The ULA as the CPU sees it."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.electron_ula.state import (
    ANY,
    DISPLAY_END,
    FIRST_CLOCK_TICK,
    FIRST_VSYNC,
    MASKABLE,
    MODE_SHIFT,
    POWER_ON,
    REAL_TIME,
    TRANSMIT_EMPTY,
    Ula,
)
from beamkit_emu.compiler import hot

NAMES = "INTERRUPTS - START_LOW START_HIGH CASSETTE PAGING COUNTER CONTROL".split()
INTERRUPTS, START_LOW, START_HIGH, CASSETTE, PAGING, COUNTER, CONTROL, PALETTE = 0, *range(2, 9)
CLEAR_DISPLAY_END, CLEAR_REAL_TIME = 0x10, 0x20


def power_on(ula: Ula) -> None:
    ula.flags, ula.generation = POWER_ON | TRANSMIT_EMPTY, 1
    ula.tick_at, ula.vsync_at = FIRST_CLOCK_TICK, FIRST_VSYNC


@hot
def requests(ula: Ula) -> int:
    return ula.flags & ula.enabled


@hot
def status(ula: Ula) -> int:
    return 0x80 | ula.flags | (ANY if requests(ula) else 0)


@hot
def keyboard_is_paged(ula: Ula) -> bool:
    return ula.page >> 1 == 4


@hot
def changes_pixels(ula: Ula, register: int, value: int) -> bool:
    """Whether a write changes the mode or the palette.

    Music writes the control register all the time.
    """
    if register == CONTROL:
        return (value ^ ula.control) >> MODE_SHIFT & 7 != 0
    return register >= PALETTE and value != byte_at(ula.palette, register - PALETTE)


@hot
def write(ula: Ula, register: int, value: int) -> None:
    ula.generation += changes_pixels(ula, register, value)
    if register == INTERRUPTS:
        ula.enabled = value & MASKABLE
    elif register == START_LOW:
        ula.screen_start = ula.screen_start & 0x7E00 | (value & 0xE0) << 1
    elif register == START_HIGH:
        ula.screen_start = ula.screen_start & 0x01C0 | (value & 0x3F) << 9
    elif register == PAGING:
        ula.flags &= ~((value & CLEAR_DISPLAY_END > 0) * DISPLAY_END)
        ula.flags &= ~((value & CLEAR_REAL_TIME > 0) * REAL_TIME)
        if value & 8 or ula.page >> 2 != 2:  # from the keyboard or BASIC, 0 to 7 are out of reach
            ula.page = value & 15
    elif register == COUNTER:
        ula.counter = value
    elif register == CONTROL:
        ula.control = value
    elif register >= PALETTE:
        set_byte(ula.palette, register - PALETTE, value)
