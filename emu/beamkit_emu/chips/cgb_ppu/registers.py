"""The PPU's registers and locks on a Color, which act a dot or two apart from the original's."""

from beamkit_emu.chips.cgb_ppu import palettes
from beamkit_emu.chips.cgb_ppu.state import ColorPpu
from beamkit_emu.chips.dmg_ppu import registers, timing
from beamkit_emu.chips.dmg_ppu.registers import BGP, LCDC, LY, LYC, OBP1, SCX, SCY, STAT, WX, WY
from beamkit_emu.chips.dmg_ppu.state import (
    BACKGROUND_MAP,
    LCD_ON,
    UNSIGNED_TILES,
    WINDOW_MAP,
    WINDOW_ON,
)
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import NEVER

COINCIDENCE = 0x04
MAPS = BACKGROUND_MAP | WINDOW_MAP
PALETTES_LAG = 3  # dots by which their lock follows VRAM's


@hot
def is_drawing(ppu: ColorPpu, now: int, lag: int) -> bool:
    """Whether mode 3 holds, or did until less than `lag` dots ago."""
    return ppu.mode == timing.DRAWING or (now < ppu.drawing_end + lag and ppu.lcdc & LCD_ON != 0)


@hot
def read(ppu: ColorPpu, address: int, now: int) -> int:
    if ppu.lcdc & LCD_ON and address == LY:
        return read_ly(ppu, now - ppu.line_start)
    if ppu.lcdc & LCD_ON and address == STAT:
        return read_stat(ppu, now)
    return registers.read(ppu, address)


@hot
def read_ly(ppu: ColorPpu, dot: int) -> int:
    """For a moment as LY counts, the bits that fall have fallen and the one that rises has not."""
    if ppu.line == timing.LAST_LINE:
        return ppu.line if dot < 4 + ppu.is_double_speed else 0
    is_counting = dot >= timing.LINE_DOTS - 2 + ppu.is_double_speed
    return ppu.ly & ppu.ly + 1 if is_counting else ppu.ly


@hot
def read_stat(ppu: ColorPpu, now: int) -> int:
    """At double speed, modes 1 and 3 and a coincidence each last a dot longer."""
    value = registers.read(ppu, STAT)
    if not ppu.is_double_speed:
        return value
    if ppu.sources & timing.ON_COINCIDENCE:
        value |= COINCIDENCE
    if ppu.line == 0 and ppu.phase == timing.Phase.COMPARE:
        return value | timing.VBLANK
    return value | timing.DRAWING if is_drawing(ppu, now, 1) else value


@hot
def vram_locked_at(ppu: ColorPpu, now: int) -> int:
    """The first clock of the lock, or NEVER if there is none.

    The next two functions do the same.
    """
    is_first_line = ppu.first_frame and ppu.line == 0 and not ppu.is_double_speed
    start = ppu.drawing_start + (5 if is_first_line else 0)
    return start if is_drawing(ppu, now, ppu.is_double_speed) and now >= start else NEVER


@hot
def palettes_locked_at(ppu: ColorPpu, now: int) -> int:
    start, lag = ppu.drawing_start + PALETTES_LAG, PALETTES_LAG + 2 * (not ppu.is_double_speed)
    return start if is_drawing(ppu, now, lag) and now >= start else NEVER


@hot
def oam_locked_at(ppu: ColorPpu, now: int, writing: bool) -> int:
    if writing and ppu.phase == timing.Phase.DRAW and ppu.mode == timing.HBLANK:  # the first line
        return ppu.due - 2 if now >= ppu.due - 2 else NEVER
    start = ppu.oam_locked_at + (ppu.is_double_speed and not writing and now == ppu.line_start)
    is_locked = ppu.locks != 0 or is_drawing(ppu, now, ppu.is_double_speed)
    return start if is_locked and now >= start else NEVER


@cold
def write(ppu: ColorPpu, address: int, value: int, now: int) -> None:
    """The dots on which these act are those that fit Mealybug's pictures and AGE's."""
    if address == LCDC:
        write_lcdc(ppu, value, now)
    elif address == STAT:
        timing.catch_up(ppu, now)
        registers.enable_sources(ppu, value, now)
    elif address == SCY:
        timing.draw_up_to(ppu, now)
        ppu.scy = value
    elif address == SCX:
        timing.draw_up_to(ppu, now - ppu.is_double_speed)
        ppu.scx = value
    elif address == WX:
        timing.draw_up_to(ppu, now + (not ppu.is_double_speed))
        ppu.wx = value
    elif BGP <= address <= OBP1:
        if ppu.is_compatible:
            timing.draw_up_to(ppu, now - 1)
        registers.set_palette(ppu, address, value)
        palettes.follow_greys(ppu)
    elif address == WY:
        registers.write_wy(ppu, value, now)
    elif address == LYC:
        registers.write_lyc(ppu, value, now + (not ppu.is_double_speed))


@hot
def write_lcdc(ppu: ColorPpu, value: int, now: int) -> None:
    """Some bits act sooner than the rest."""
    changed, sooner = ppu.lcdc ^ value, now - 1 - ppu.is_double_speed
    early_bits = UNSIGNED_TILES | WINDOW_ON | (MAPS if ppu.is_double_speed else 0)
    timing.draw_up_to(ppu, sooner)
    ppu.lcdc ^= changed & early_bits
    ppu.tiles_switched_at = sooner if changed & UNSIGNED_TILES else ppu.tiles_switched_at
    timing.draw_up_to(ppu, now)
    registers.set_lcdc(ppu, value, now)
