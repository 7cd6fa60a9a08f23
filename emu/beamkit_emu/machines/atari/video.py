"""ANTIC wired to GTIA.

Both lag behind the beam, and catch up before any write or read that depends on them. Otherwise a
line is fetched and drawn whole, as it ends.
"""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips.antic import display_list, dma, plans, playfield
from beamkit_emu.chips.antic import registers as antic_registers
from beamkit_emu.chips.antic.state import (
    COLOUR_CLOCKS,
    FIRST_LINE,
    LINE_CYCLES,
    NORMAL,
    PLAYER_DMA,
    VERTICAL_BLANK,
    WIDTH,
    is_displaying,
    is_high_resolution,
)
from beamkit_emu.chips.gtia import layers, objects, picture
from beamkit_emu.chips.gtia import registers as gtia
from beamkit_emu.chips.gtia.state import SPECIAL_MODE, TAKE_MISSILES, TAKE_PLAYERS
from beamkit_emu.clock import end_frame
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari import extended_ram, tears, write_guards
from beamkit_emu.machines.atari.board import ANTIC, GTIA, Board, Unemulated
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.checks import is_checking, note_possible_tear

EARLY_CYCLES = 8  # in which the display list and the objects are fetched
MISSILES_TO_PLAYERS = 2  # cycles


@hot
def cycle_of(m: Board) -> int:
    return m.clock - m.antic.line_start


@hot
def beam(m: Board) -> int:
    """The colour clock that GTIA is at."""
    return 2 * cycle_of(m)


@hot
def is_in_blank(m: Board) -> bool:
    """Whether a colour that is written now starts outside the playfield's width or height."""
    left, right = playfield.window(max(m.antic.dmactl & WIDTH, NORMAL))
    return not (is_displaying(m.antic) and left < beam(m) + gtia.COLOUR_DELAY < right)


@hot
def fetch_before(m: Board, cycle: int) -> None:
    if m.antic.plan.tick_count:
        fetch_playfield(m, cycle, True)


@cold
def fetch_playfield(m: Board, cycle: int, needs_signal: bool) -> None:
    wanted = write_guards.screen_blocks(m.antic) | write_guards.font_block(m.antic)
    extended_ram.swap_in_for_antic(m, wanted)
    playfield.fill_line_buffer(m.antic, m.memory, cycle)
    if needs_signal:
        playfield.shift_before(m.antic, m.memory, cycle)
    extended_ram.swap_back_for_cpu(m, wanted)


@cold
def draw_up_to(m: Board, position: int) -> None:
    """A high-resolution mode on the last line keeps ANTIC from signalling the vertical blank."""
    antic = m.antic
    if is_displaying(antic) or (is_high_resolution(antic) and antic.dmactl & WIDTH):
        # A special mode's pixel depends on the colour clock after it.
        playfield.send_up_to(antic, min(position + 1, COLOUR_CLOCKS))
        picture.draw_up_to(m.gtia, antic.signal, position)
    else:
        picture.skip_up_to(m.gtia, position)


@hot
def catch_up(m: Board, delay: int) -> None:
    fetch_before(m, cycle_of(m))
    draw_up_to(m, beam(m) + delay)


@hot
def finish_line(m: Board) -> None:
    """Fetch and draw the rest of the line.

    An unseen line is left out, unless an object may collide with it or a possible tear awaits it.
    """
    objects.shift_up_to(m.gtia, COLOUR_CLOCKS)
    is_seen = (is_displaying(m.antic) and not m.gtia.is_unseen) or m.trace.possible_tear_count != 0
    needs_signal = is_seen or (objects.has_any(m.gtia) and layers.has_playfield(m.gtia))
    if m.antic.plan.tick_count and (needs_signal or m.antic.is_first_row):
        fetch_playfield(m, 2 * LINE_CYCLES, needs_signal)
    if is_seen or objects.has_any(m.gtia):
        draw_up_to(m, COLOUR_CLOCKS)


@cold
def next_line(m: Board) -> None:
    antic = m.antic
    finish_line(m)
    if m.trace.possible_tear_count:
        tears.confirm_possible_tears(m)
    for cycle in range(antic.plan.reads_bus_from, LINE_CYCLES):
        set_byte(antic.bus, cycle, 0xFF)  # it is pulled up
    wanted = write_guards.list_and_object_blocks(antic)
    extended_ram.swap_in_for_antic(m, wanted)
    display_list.next_line(antic, m.memory)
    extended_ram.swap_back_for_cpu(m, wanted)
    m.line, m.line_start = antic.line, antic.line_start
    if antic.line == VERTICAL_BLANK:
        picture.end_frame(m.gtia)
        end_frame(m)
    plans.plan_line(antic, m.known_plans)
    if dma.has_missed_its_stop(antic.plan):
        m.unemulated[Unemulated.ABNORMAL_DMA.value] = m.width_set_by + 1
    playfield.start_line(antic)
    picture.start_line(m.gtia, antic.line - FIRST_LINE, is_high_resolution(antic))
    pass_objects(m)
    m.quiet_lines = display_list.quiet_lines_ahead(antic) if may_repeat_quietly(m) else 0
    write_guards.update(m)


@hot
def may_repeat_quietly(m: Board) -> bool:
    """Whether the lines after this one can be quiet.

    This line must not take data from the CPU's bus, and must leave the DMA clock as it found it.
    """
    plan = m.antic.plan
    is_steady = byte_at(plan.clocks, 0) == byte_at(plan.clocks, LINE_CYCLES)
    may_take_phantoms = m.gtia.gractl & TAKE_PLAYERS != 0 and not m.antic.dmactl & PLAYER_DMA
    is_watching = plan.reads_bus_from < LINE_CYCLES or may_take_phantoms
    return is_steady and not is_watching and not dma.has_missed_its_stop(plan)


@hot
def pass_objects(m: Board) -> None:
    """Give GTIA the players and missiles.

    It takes the first stolen cycle for the missiles', whatever ANTIC is really fetching. If no
    players are fetched, it takes whatever the CPU has on the bus in their cycles: the *phantom*
    players.
    """
    early = m.antic.early_fetches
    m.phantom_players = 0
    if not early & 3:
        return
    first = 0 if early & 1 else 1
    if m.gtia.gractl & TAKE_MISSILES:
        objects.take_missiles(m.gtia, byte_at(m.antic.bus, first), m.line)
    if early >> display_list.PLAYER_CYCLE & 1:
        take_players(m, display_list.PLAYER_CYCLE)
    elif m.gtia.gractl & TAKE_PLAYERS:
        m.phantom_players = first + MISSILES_TO_PLAYERS


@hot
def take_players(m: Board, cycle: int) -> None:
    if m.gtia.gractl & TAKE_PLAYERS:
        objects.take_players(m.gtia, m.antic.bus, cycle, m.line)


@hot
def take_phantom_players(m: Board) -> None:
    if m.phantom_players and cycle_of(m) >= EARLY_CYCLES:
        take_players(m, m.phantom_players)
        m.phantom_players = 0


@hot
def watches_bus_from(m: Board, clock: int) -> int:
    """The clock from which the video chips take the CPU's data for their own, or NEVER."""
    plan, start = m.antic.plan, m.antic.line_start
    if m.phantom_players:
        return start
    is_watching = plan.reads_bus_from < LINE_CYCLES and clock <= start + plan.reads_bus_until
    return start + plan.reads_bus_from if is_watching else NEVER


@hot
def note_bus_value(m: Board, value: int) -> None:
    if m.clock >= watches_bus_from(m, m.clock):
        set_byte(m.antic.bus, cycle_of(m), value)


@hot
def note_change(m: Board, address: int, changed_bits: int) -> None:
    """Keep a write that changes a register in mid-picture as a possible tear."""
    if is_checking(m) and changed_bits and not is_in_blank(m):
        note_possible_tear(m, address, changed_bits)


@hot
def write_antic(m: Board, register: int, value: int) -> None:
    antic, changed_bits = m.antic, 0
    if register == antic_registers.DMACTL:
        changed_bits = antic.dmactl ^ value
        if changed_bits & WIDTH:
            catch_up(m, 2 * antic_registers.WRITE_DELAY)
    elif register == antic_registers.CHBASE:
        changed_bits = antic.chbase ^ value
        fetch_before(m, cycle_of(m) + antic_registers.WRITE_DELAY)
    elif register == antic_registers.HSCROL:
        changed_bits = antic.hscrol ^ value
        fetch_before(m, cycle_of(m))
    elif register == antic_registers.CHACTL:
        fetch_before(m, cycle_of(m))
    note_change(m, ANTIC + register, changed_bits)
    if changed_bits and register != antic_registers.CHBASE:
        m.width_set_by = m.instruction
    if register != antic_registers.WSYNC:
        m.quiet_lines = 0
    antic_registers.write(antic, m.known_plans, register, value, m.clock)
    write_guards.update(m)


@hot
def write_gtia(m: Board, register: int, value: int) -> None:
    if register < gtia.COLPM0:
        objects.shift_up_to(m.gtia, beam(m) + gtia.delay_to_objects(register))
    elif register < gtia.PRIOR:
        note_change(
            m, GTIA + register, byte_at(m.gtia.colours, register - gtia.COLPM0) ^ value & 0xFE
        )
    elif register == gtia.PRIOR and value != m.gtia.prior:
        note_change(m, GTIA + register, m.gtia.prior ^ value)
        catch_up(m, gtia.PRIORITY_DELAY)
        m.gtia.prior = m.gtia.prior & SPECIAL_MODE | value & ~SPECIAL_MODE
        if value != m.gtia.prior:
            catch_up(m, gtia.MODE_DELAY)
    elif register == gtia.GRACTL:
        m.quiet_lines = 0
    elif register == gtia.HITCLR:
        catch_up(m, gtia.COLOUR_DELAY)
    gtia.write(m.gtia, register, value, beam(m))
