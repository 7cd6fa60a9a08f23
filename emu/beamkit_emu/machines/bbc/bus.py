"""The timing of the Model B's bus: when the chips wake, and the stretching of 1 MHz cycles."""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips import crtc6845, via6522
from beamkit_emu.clock import sleep_until
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.machines.bbc import idle_loops, memory_map, peripherals, pins, video, video_sleep
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.bbc.memory_map import (
    ACCESS_CONTROL,
    CRTC,
    DISC,
    IO_END,
    IO_START,
    ROM_SELECT,
    SERIAL,
    SYSTEM_VIA,
    USER_VIA,
    VIDEO_ULA,
)
from beamkit_emu.machines.page_table import read_index, write_index
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.checks import is_checking
from beamkit_emu.tracing.log import log_at, log_read, log_stall


def read(m: Board, address: int) -> int:
    m.clock += 1
    place = read_index(m, address)
    if m.clock >= m.next_event or place < 0:
        return slow_read(m, address)
    return byte_at(m.memory, place)


def write(m: Board, address: int, value: int) -> None:
    loop_skipping.note_write(m, address)
    m.clock += 1
    place = video_sleep.fast_write_index(m, address)
    if m.clock >= m.next_event or place < 0:
        slow_write(m, address, value)
    else:
        set_byte(m.memory, place, value)


@cold
def slow_read(m: Board, address: int) -> int:
    is_io = IO_START <= address < IO_END
    if not is_io and m.clock < m.next_event:
        return pins.load(m, address)
    begin_access(m, memory_map.is_stretched(m, address, False))
    if SYSTEM_VIA <= address < DISC:
        idle_loops.note_via_read(m, memory_map.via_at(m, address), address & 0x0F)
    elif is_io:
        loop_skipping.cancel_skip(m)
    value = memory_map.read_io(m, address) if is_io else pins.load(m, address)
    log_read(m, address, value)
    schedule_wake(m)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    begin_access(m, memory_map.is_stretched(m, address, True))
    is_for_video = reaches_video(m, address, value) or m.trace.logging >= Logging.BUS
    if is_for_video:
        video.run(m)
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.WRITE, address, value, 0 if crtc6845.displaying(m.crtc) else 1)
    if IO_START <= address < IO_END:
        memory_map.write_io(m, address, value)
    else:
        pins.store(m, address, value)
    if ROM_SELECT <= address < SYSTEM_VIA:
        pins.map_banks(m)
    if is_for_video:
        video_sleep.plan(m)
    schedule_wake(m)


@hot
def reaches_video(m: Board, address: int, value: int) -> bool:
    """Whether the video must catch up before a write.

    If no pixels are made and no tears are sought, only the writes that change its timing matter.
    """
    if not IO_START <= address < IO_END:
        return video_sleep.is_ahead_of_beam(m, write_index(m, address))
    if CRTC <= address < SERIAL:
        return address & 1 != 0
    is_watched = not m.monitor.is_unseen or is_checking(m)
    if VIDEO_ULA <= address < ROM_SELECT:
        return is_watched or address & 1 == 0
    if SYSTEM_VIA <= address < USER_VIA:
        register = address & 0x0F
        sets_size = register == via6522.ORB and peripherals.picks_screen_size(m, value)
        return sets_size or register == via6522.DDRB or register == via6522.PCR
    return is_watched and ACCESS_CONTROL <= address < SYSTEM_VIA


@hot
def begin_access(m: Board, is_slow: bool) -> None:
    """Bring the chips up to the end of a bus cycle, which a slow chip stretches."""
    # The access takes one whole 1 MHz cycle, and may have to wait for the next to start.
    stall = 2 - (m.clock & 1) if is_slow else 0
    if is_slow:
        log_stall(m, StallCause.STRETCH, stall)
    end = m.clock + stall
    # Clock by clock, so that an interrupt is logged when it is raised.
    for clock in range(max(m.clock, m.next_event), end + 1):
        m.clock = clock
        wake(m)
    m.clock = end


@cold
def wake(m: Board) -> None:
    peripherals.pass_irq_to_cpu(m)
    if m.clock >= m.video.due or (m.trace.logging and m.clock >= m.video.line_due):
        video.catch_up(m)
    if m.clock >= m.keyboard_due:
        peripherals.update_keyboard(m)
    pins.wake_other_chips(m)
    via6522.catch_up(m.system_via, m.clock)
    via6522.catch_up(m.user_via, m.clock)
    peripherals.update_requests(m)


@cold
def schedule_wake(m: Board) -> None:
    peripherals.update_requests(m)
    sleep_until(m, min(peripherals.next_event(m), video_due(m)))


@hot
def video_due(m: Board) -> int:
    """When the video must wake.

    Each event in the log has its line, so a busy log needs every line.
    """
    if not m.trace.logging:
        return m.video.due
    if not m.trace.skipping or m.video.line_clocks == NEVER:
        return m.video.line_due
    return min(m.video.due, max(m.video.line_due, peripherals.line_before_repeated_request(m)))


def sync_clock(m: Board) -> None:
    """Update the line's number for an event, and wake for the next line in case of more."""
    if m.trace.skipping:
        video_sleep.count_lines_ahead(m)
        m.next_event = min(m.next_event, m.video.line_due)
