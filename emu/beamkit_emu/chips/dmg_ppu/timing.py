"""The sequence of modes in each line, with what it does to STAT, LY and the CPU's access.

Dot 0 of a line is the one on which LY changes. The original's CPU sees only every fourth dot.
"""

from enum import IntEnum

from beamkit_emu.chips.dmg_ppu import fetcher, pipeline, whole_line
from beamkit_emu.chips.dmg_ppu.state import HEIGHT, LCD_ON, WIDTH, WINDOW_ON, Ppu, select_objects
from beamkit_emu.compiler import cold, hot

LINE_DOTS = 456
LAST_LINE = 153
FRAME_DOTS = LINE_DOTS * (LAST_LINE + 1)

HBLANK, VBLANK, SEARCHING, DRAWING = range(4)

# STAT's enable bits.
ON_HBLANK, ON_VBLANK, ON_SEARCH, ON_COINCIDENCE = 0x08, 0x10, 0x20, 0x40
ALL_SOURCES = 0x78

VBLANK_INTERRUPT, STAT_INTERRUPT = 0x01, 0x02

# Bits of `Ppu.locks`.
OAM_READS, OAM_WRITES, VRAM_READS, VRAM_WRITES = 1, 2, 4, 8
EVERYTHING = 15

SEARCH_ENDS = 77
DRAWING_STARTS = 81


class Phase(IntEnum):
    LINE, COMPARE, SEARCH_END, DRAW, DRAW_END, HBLANK_SOURCE, LY_ZERO, LYC_GAP, LYC_ZERO, OFF = (
        range(10)
    )


@hot
def next_phase(ppu: Ppu, phase: Phase, dot: int) -> None:
    ppu.phase, ppu.due = phase.value, ppu.line_start + dot


@hot
def soonest_blank(ppu: Ppu) -> int:
    """The earliest that this line's horizontal blank can start, or else the next phase."""
    return max(ppu.due, ppu.line_start + DRAWING_STARTS + whole_line.SHORTEST)


@hot
def next_event(ppu: Ppu) -> int:
    """When the PPU must wake.

    Within a line, only a STAT interrupt or the vertical blank needs that.
    """
    line_end = ppu.line_start + LINE_DOTS
    if Phase.SEARCH_END <= ppu.phase <= Phase.HBLANK_SOURCE:
        return soonest_blank(ppu) if ppu.stat & ON_HBLANK else line_end
    return ppu.due if ppu.stat or ppu.line == HEIGHT or ppu.phase == Phase.OFF else line_end


@hot
def next_request(ppu: Ppu) -> int:
    """No later than the next interrupt or the end of the frame."""
    if ppu.stat & ~ON_COINCIDENCE or ppu.phase == Phase.OFF or ppu.line >= LAST_LINE:
        return next_event(ppu)
    line = HEIGHT if ppu.line <= HEIGHT else LAST_LINE
    if ppu.stat and ppu.line <= ppu.lyc < line:
        line = ppu.lyc
    return max(next_event(ppu), ppu.line_start + (line - ppu.line) * LINE_DOTS)


@cold
def catch_up(ppu: Ppu, now: int) -> None:
    while ppu.due <= now:
        when = ppu.due
        if ppu.phase == Phase.LINE:
            start_line(ppu)
        elif ppu.phase == Phase.COMPARE:
            enter_mode(ppu)
        elif ppu.phase == Phase.SEARCH_END:
            ppu.locks, ppu.locked_at = OAM_READS | VRAM_READS, when
            next_phase(ppu, Phase.DRAW, DRAWING_STARTS)
        elif ppu.phase == Phase.DRAW:
            start_drawing(ppu)
        elif ppu.phase == Phase.DRAW_END:
            finish_drawing(ppu)
        elif ppu.phase == Phase.HBLANK_SOURCE:
            ppu.sources |= ON_HBLANK
            next_phase(ppu, Phase.LINE, LINE_DOTS)
        elif ppu.phase == Phase.OFF:
            end_frame(ppu)
            ppu.due += FRAME_DOTS
        else:
            continue_last_line(ppu)
        update_stat_line(ppu, ppu.stat, when)


@hot
def start_line(ppu: Ppu) -> None:
    ppu.line_start = ppu.due
    ppu.line = ppu.ly = 0 if ppu.line == LAST_LINE else ppu.line + 1
    if ppu.line:
        compare_with(ppu, -1)
    if 0 < ppu.line < HEIGHT:
        ppu.sources &= ~ON_HBLANK
    if 0 < ppu.line <= HEIGHT:
        ppu.sources |= ON_SEARCH  # a short pulse, which line 144 has too
    if ppu.line < HEIGHT:
        ppu.mode, ppu.locks, ppu.oam_locked_at = HBLANK, OAM_READS, ppu.due
    next_phase(ppu, Phase.COMPARE, 1)


@hot
def enter_mode(ppu: Ppu) -> None:
    if ppu.line == 0:
        ppu.window_reached, ppu.window_line = False, -1
        ppu.sources = ppu.sources & ~ON_VBLANK | ON_SEARCH
        update_stat_line(ppu, ppu.stat, ppu.due)
    ppu.sources &= ~ON_SEARCH
    compare_with(ppu, ppu.line)
    if ppu.line < HEIGHT:
        ppu.mode, ppu.locks = SEARCHING, OAM_READS | OAM_WRITES
        compare_wy(ppu)
        next_phase(ppu, Phase.SEARCH_END, SEARCH_ENDS)
    elif ppu.line == LAST_LINE:
        next_phase(ppu, Phase.LY_ZERO, 3)
    else:
        if ppu.line == HEIGHT:
            ppu.mode, ppu.sources = VBLANK, ppu.sources & ~ON_HBLANK | ON_VBLANK
            request(ppu, VBLANK_INTERRUPT, ppu.due)
            end_frame(ppu)
        next_phase(ppu, Phase.LINE, LINE_DOTS)


@hot
def continue_last_line(ppu: Ppu) -> None:
    """LY is 153 for only an M-cycle. The comparison with LYC follows it later."""
    if ppu.phase == Phase.LY_ZERO:
        ppu.ly = 0
        next_phase(ppu, Phase.LYC_GAP, 5)
    elif ppu.phase == Phase.LYC_GAP:
        compare_with(ppu, -1)
        next_phase(ppu, Phase.LYC_ZERO, 9)
    else:
        compare_with(ppu, 0)
        next_phase(ppu, Phase.LINE, LINE_DOTS)


@hot
def start_drawing(ppu: Ppu) -> None:
    if ppu.mode == HBLANK:  # the line on which the LCD was turned on has no search
        ppu.object_count, ppu.locked_at, ppu.oam_locked_at = 0, ppu.due, ppu.due
    else:
        select_objects(ppu)
    ppu.mode, ppu.locks, ppu.drawing_start = DRAWING, EVERYTHING, ppu.due
    ppu.pipeline.active = False
    compare_wy(ppu)
    ppu.phase, ppu.due = Phase.DRAW_END.value, ppu.due + whole_line.length(ppu)
    if not whole_line.can_draw(ppu):
        pipeline.start(ppu)
        ppu.due = pipeline.run(ppu, ppu.drawing_start)


@hot
def finish_drawing(ppu: Ppu) -> None:
    if ppu.pipeline.active:
        ppu.due = pipeline.run(ppu, ppu.due)
        if ppu.pipeline.x < WIDTH:
            return
    else:
        whole_line.draw(ppu)
    ppu.mode, ppu.locks, ppu.drawing_end = HBLANK, 0, ppu.due
    ppu.phase, ppu.due = Phase.HBLANK_SOURCE.value, ppu.due + 1


@cold
def draw_up_to(ppu: Ppu, now: int) -> None:
    """Call this before changing a register that drawing depends on."""
    catch_up(ppu, now)
    if ppu.mode == DRAWING:
        if not ppu.pipeline.active:
            pipeline.start(ppu)
        ppu.due = pipeline.run(ppu, now)


@hot
def is_oam_exposed(ppu: Ppu) -> bool:
    """Whether an address in OAM's page would now corrupt the row that the search has reached."""
    return ppu.phase == Phase.SEARCH_END


@hot
def compare_wy(ppu: Ppu) -> None:
    ppu.window_reached |= ppu.wy == ppu.line and ppu.lcdc & WINDOW_ON != 0


@hot
def compare_with(ppu: Ppu, line: int) -> None:
    """Between comparisons the flag reads clear, but the interrupt's source keeps its level."""
    ppu.compared = line
    ppu.coincidence = line == ppu.lyc
    if line >= 0:
        ppu.sources = ppu.sources & ~ON_COINCIDENCE | ON_COINCIDENCE * ppu.coincidence


@hot
def update_stat_line(ppu: Ppu, enabled: int, when: int) -> None:
    """All the sources share one line, and only its rise requests an interrupt."""
    level = ppu.sources & enabled != 0
    if level and not ppu.stat_line:
        request(ppu, STAT_INTERRUPT, when)
    ppu.stat_line = level


@hot
def request(ppu: Ppu, interrupt: int, when: int) -> None:
    ppu.requests |= interrupt
    ppu.requested_at = when


@cold
def end_frame(ppu: Ppu) -> None:
    if ppu.first_frame:
        fetcher.clear_frame(ppu)
    ppu.last_frame_was_shown, ppu.first_frame = not ppu.first_frame, not ppu.lcdc & LCD_ON
    ppu.drawing ^= 1
    ppu.frame_ended, ppu.frame_ended_at = True, ppu.due


@cold
def turn_on(ppu: Ppu, now: int) -> None:
    """The first line starts an M-cycle in, stays in mode 0 for its search, and draws late."""
    ppu.line_start = now - 4
    ppu.window_reached, ppu.window_line = False, -1
    compare_with(ppu, 0)
    update_stat_line(ppu, ppu.stat, now)
    next_phase(ppu, Phase.DRAW, DRAWING_STARTS + 2)


@cold
def turn_off(ppu: Ppu, now: int) -> None:
    """The comparison with LYC stays as it was. Frames go on ending, and are blank."""
    since_frame = (ppu.line - HEIGHT) % (LAST_LINE + 1) * LINE_DOTS + now - ppu.line_start
    ppu.line = ppu.ly = ppu.locks = 0
    ppu.mode, ppu.first_frame, ppu.line_start = HBLANK, True, now
    ppu.sources &= ON_COINCIDENCE
    # An LCD that is restarted again and again never reaches its vertical blank.
    is_overdue = now - ppu.frame_ended_at >= FRAME_DOTS
    next_phase(ppu, Phase.OFF, 0 if is_overdue else FRAME_DOTS - since_frame)
