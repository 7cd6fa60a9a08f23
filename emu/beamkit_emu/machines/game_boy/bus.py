"""The timing of the Game Boy's bus: when the chips wake, OAM DMA, and blocked accesses."""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.chips import dmg_dma, dmg_serial, dmg_timer
from beamkit_emu.chips.dmg_ppu import timing
from beamkit_emu.chips.dmg_ppu.state import OAM_SIZE
from beamkit_emu.clock import end_frame, sleep_until
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.cpu.sm83 import bus as cpu_bus
from beamkit_emu.cpu.sm83.bus import NO_BYTE, m_cycle, whole_m_cycles
from beamkit_emu.cpu.sm83.registers import leave_fast_path
from beamkit_emu.events import Kind, Logging
from beamkit_emu.machines.game_boy import (
    idle_loops,
    joypad,
    memory_map,
    pins,
    stop_mode,
    unwritten,
    wake_times,
)
from beamkit_emu.machines.game_boy.board import (
    CARTRIDGE_RAM,
    IO,
    OAM,
    OAM_END,
    SERIAL_INTERRUPT,
    VRAM,
    Board,
    Unemulated,
    is_plain_ram,
    request,
    set_interrupt_flags,
)
from beamkit_emu.state import NEVER
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import is_checking
from beamkit_emu.tracing.log import log_at, log_dma_write, log_hazard, log_read
from beamkit_emu.tracing.marks import note_write_to


@hot
def plain_byte(m: Board, address: int) -> int:
    if address < VRAM:
        return memory_map.read_rom(m, address)
    return pins.load_ram(m, address) if is_plain_ram(address) else NO_BYTE


def next_event(m: Board) -> int:
    return m.next_event


def read(m: Board, address: int) -> int:
    value = plain_byte(m, address) if m.clock < m.next_event else NO_BYTE
    if value == NO_BYTE:
        value = slow_read(m, address)
    m.clock += m_cycle(m)
    return value


def write(m: Board, address: int, value: int) -> None:
    loop_skipping.note_write(m, address)
    if m.clock < m.next_event and is_plain_ram(address):
        note_write_to(m, address, pins.ram_mark_index(m, address))
        pins.store_ram(m, address, value)
    else:
        slow_write(m, address, value)
    m.clock += m_cycle(m)


def idle(m: Board) -> None:
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.IDLE, m.cpu.pc, 0, 0)
    m.clock += m_cycle(m)


def show_address(m: Board, address: int) -> None:
    if OAM <= address < IO:
        note_corruption(m)


@cold
def note_corruption(m: Board) -> None:
    update_video(m)
    if timing.is_oam_exposed(m.ppu) and not is_oam_uniform(m):
        note_unemulated(m, Unemulated.OAM_CORRUPTION.value)


@hot
def is_oam_uniform(m: Board) -> bool:
    """Corruption mixes bytes from nearby rows, so it cannot change OAM while all are the same."""
    for offset in range(1, OAM_SIZE):
        if byte_at(m.ppu.oam, offset) != byte_at(m.ppu.oam, 0):
            return False
    return True


@hot
def pending(m: Board) -> int:
    if m.clock >= m.next_event:
        wake(m)
    return m.requests


def acknowledge(m: Board, interrupt: int) -> None:
    set_interrupt_flags(m, m.interrupt_flags & ~interrupt, m.clock)


@hot
def sleep(m: Board, until: int) -> bool:
    """While halted, go straight to the next interrupt. One that comes too late waits an M-cycle."""
    loop_skipping.cancel_skip(m)
    if m.cpu.stopped:
        return sleep_in_stop_mode(m, until)
    if not pending(m):
        if m.clock >= m.limits.deadline:
            return False
        m.clock += whole_m_cycles(m, max(1, min(until, wake_times.next_request(m)) - m.clock))
        wake(m)
    for source in range(5):
        if m.requests >> source & 1 and m.requested_at[source] <= m.clock - pins.halted_sample(m):
            return True
    if m.requests:
        m.clock += m_cycle(m)
    return m.requests != 0


def stop(m: Board) -> None:
    wake(m)
    stop_mode.enter(m)
    schedule_wake(m)


@cold
def sleep_in_stop_mode(m: Board, until: int) -> bool:
    """Only a button ends STOP."""
    m.cpu.stopped = not joypad.is_held(m)
    if m.cpu.stopped:
        due = min(until, timing.next_event(m.ppu))
        stop_mode.pass_time(m, whole_m_cycles(m, max(1, due - m.clock)))
        wake(m)
    return not m.cpu.stopped


@cold
def wake(m: Board) -> None:
    if not dmg_dma.is_idle(m.dma):
        run_dma(m)
    update_video(m)
    if memory_map.cycle(m) >= dmg_timer.next_event(m.timer):
        memory_map.update_timer(m)
    while memory_map.cycle(m) >= m.serial.due:
        due = pins.clock_at(m, m.serial.due)
        if dmg_serial.shift(m.serial):
            request(m, SERIAL_INTERRUPT, due)
    schedule_wake(m)


@hot
def schedule_wake(m: Board) -> None:
    leave_fast_path(m.cpu)
    sleep_until(m, min(wake_times.next_event(m), pins.dma_due(m)))


@hot
def update_video(m: Board) -> None:
    ppu = m.ppu
    if m.clock >= ppu.due:
        timing.catch_up(ppu, m.clock)
    m.line, m.line_start = ppu.line, ppu.line_start
    if ppu.requests:
        request(m, ppu.requests, ppu.requested_at)
        ppu.requests = 0
    if ppu.frame_ended:
        ppu.frame_ended = False
        if is_checking(m) and ppu.last_frame_was_shown:
            unwritten.check_shown_objects(m)
            pins.check_frame(m)
        end_frame(m)


@cold
def run_dma(m: Board) -> None:
    dma, now = m.dma, memory_map.cycle(m)
    dmg_dma.start_if_due(dma, now)
    while now >= dmg_dma.next_step(dma):
        when = pins.clock_at(m, dmg_dma.next_step(dma))
        if when >= m.ppu.due:
            timing.catch_up(m.ppu, when)
        if dma.copied < OAM_SIZE:
            set_byte(m.ppu.oam, dma.copied, source_byte(m, dma.source + dma.copied))
            note_write_to(m, OAM + dma.copied, OAM + dma.copied)
            log_dma_write(m, OAM + dma.copied, byte_at(m.ppu.oam, dma.copied))
        m.ppu.oam_busy = dma.copied < OAM_SIZE
        dma.copied += 1


@hot
def source_byte(m: Board, address: int) -> int:
    value = plain_byte(m, address)
    return memory_map.load(m, address) if value == NO_BYTE else value


@hot
def in_vram(address: int) -> bool:
    return VRAM <= address < CARTRIDGE_RAM


@pin
def bus_of(m: Board, address: int) -> int:
    """A number for the bus that an address is on: the video bus or the external one."""
    return 1 if in_vram(address) else 0


@hot
def clashes_with_dma(m: Board, address: int) -> bool:
    """Whether OAM DMA holds the bus that an address is on, which is the bus of its source."""
    return m.ppu.oam_busy and address < OAM and bus_of(m, address) == bus_of(m, m.dma.source)


@pin
def locked_at(m: Board, address: int, writing: bool) -> int:
    """When the PPU began to keep the CPU from an address, or NEVER if it does not."""
    ppu = m.ppu
    if in_vram(address):
        lock, since = timing.VRAM_READS, ppu.drawing_start if writing else ppu.locked_at
    elif OAM <= address < IO:
        lock, since = timing.OAM_READS, ppu.oam_locked_at + (writing and ppu.mode != 0)
    else:
        return NEVER
    return since if ppu.locks & lock << writing else NEVER


@hot
def lateness(m: Board, address: int, writing: bool) -> int:
    """How much sooner an access had to be, or 0 if it gets through."""
    if m.ppu.oam_busy and OAM <= address < IO:
        since = pins.clock_at(m, m.dma.started_at)
    else:
        since = locked_at(m, address, writing)
    return 0 if since == NEVER else whole_m_cycles(m, m.clock - since + 1)


@hot
def begin_access(m: Board) -> None:
    if m.clock >= m.next_event:
        wake(m)
    elif m.clock >= m.ppu.due:
        update_video(m)


@cold
def slow_read(m: Board, address: int) -> int:
    begin_access(m)
    pins.hold_for_dma(m, address)
    cpu_bus.show_address(m, address)
    loop_skipping.note_read(m, idle_loops.steady_until(m, address))
    late = lateness(m, address, False)
    if late:
        value = 0xFF
        log_hazard(m, Kind.LOST_READ, address, value, late)
    elif clashes_with_dma(m, address):
        value = byte_at(m.ppu.oam, m.dma.copied - 1)
    elif memory_map.is_ppu_register(address):
        value = pins.load_ppu_register(m, address)
    else:
        memory_map.prepare_read(m, address)
        value = memory_map.load(m, address)
    log_read(m, address, value)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    # The PPU's registers act a little before the end of the cycle, so it must not be run on first.
    if not memory_map.is_ppu_register(address):
        begin_access(m)
    cpu_bus.show_address(m, address)
    late = lateness(m, address, True)
    if late and not OAM_END <= address < IO:  # nothing is there to write to
        if not unwritten.is_first_clear(m, address, value):
            log_hazard(m, Kind.LOST_WRITE, address, value, late)
        pins.lose_write(m, address)
    elif not clashes_with_dma(m, address):
        memory_map.store(m, address, value)
    if memory_map.moves_events(address):
        wake(m)
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.WRITE, address, value, 0 if m.ppu.mode == timing.DRAWING else 1)
    pins.after_write(m)
