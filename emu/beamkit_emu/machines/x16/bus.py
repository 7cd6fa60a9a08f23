"""The timing of the X16's bus: when the chips wake, the IRQ line, and the slow addresses."""

from beamkit_emu import loop_skipping
from beamkit_emu.arrays import byte_at, item_at, set_byte
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import composer, registers
from beamkit_emu.chips.vera.state import LINE_CLOCKS, SOUND, SPRITES
from beamkit_emu.clock import end_frame, sleep_until
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.mos6502.fast_path import NOWHERE
from beamkit_emu.cpu.mos6502.registers import IRQ
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.machines.x16 import banks, board, idle_loops, memory_map, sound, tears, unemulated
from beamkit_emu.machines.x16.board import (
    BANKED_RAM,
    EXPANSION,
    FM_SOUND,
    ROM,
    SLOW_EXPANSION,
    VERA,
    VIAS,
    Board,
)
from beamkit_emu.system import note_unemulated
from beamkit_emu.tracing.checks import report_tear
from beamkit_emu.tracing.log import change_requests, log_at, log_read, log_repeats, log_stall

SLOW_STALL = 3  # some chips are reached at 2 MHz

# In `System.requests`, VERA has the low four bits. Each VIA's timers follow, then the YM2151's.
VIA_SHIFT, TIMER_BITS, FM_SHIFT = 4, 2, 8


def read(m: Board, address: int) -> int:
    m.clock += 1
    if m.clock >= m.next_event or address >= VIAS:
        return read_above_fixed_ram(m, address)
    return byte_at(m.memory, address)


def write(m: Board, address: int, value: int) -> None:
    loop_skipping.note_write(m, address)
    m.clock += 1
    if m.clock >= m.next_event or address >= VIAS:
        write_above_fixed_ram(m, address, value)
    else:
        set_byte(m.memory, address, value)


def fast_index(m: Board, address: int) -> int:
    """The fast path runs only in the fixed RAM, which is at the start of `memory`."""
    return address if address < VIAS else NOWHERE


def sleep(m: Board) -> None:
    m.clock = max(m.clock + 1, min(m.limits.deadline, next_event(m)))
    wake(m)


@cold
def read_above_fixed_ram(m: Board, address: int) -> int:
    """Most such reads are of a bank, which wakes no chip and needs no check."""
    if m.clock < m.next_event and unemulated.is_ordinary_bank(m, address):
        return banks.peek_banks(m, address)
    return slow_read(m, address)


@cold
def write_above_fixed_ram(m: Board, address: int, value: int) -> None:
    if m.clock < m.next_event and is_plain_port(m, address):
        write_port(m, address, value)
    elif m.clock < m.next_event and address < ROM and unemulated.is_ordinary_bank(m, address):
        set_byte(m.banked, banks.banked_offset(m, address), value)
    else:
        slow_write(m, address, value)


@hot
def is_plain_port(m: Board, address: int) -> bool:
    """Whether this is an address register of VERA's, or a data port to neither sound nor palette.

    Those act the same at any clock within a line, since VERA draws from VRAM only as a line starts.
    """
    register = address - VERA
    if registers.DATA0 <= register <= registers.DATA1:
        return not SOUND <= item_at(m.vera.ports, register - registers.DATA0).address < SPRITES
    return 0 <= register < registers.DATA0


@cold
def read_port(m: Board, address: int) -> int:
    return registers.read_port(m.vera, address - VERA)


@cold
def write_port(m: Board, address: int, value: int) -> None:
    registers.write_port(m.vera, address - VERA, value, m.clock)


@cold
def slow_read(m: Board, address: int) -> int:
    begin_access(m, address)
    loop_skipping.note_read(m, idle_loops.steady_until(m, address))
    sound.before_read(m, address)
    value = memory_map.load(m, address)
    log_read(m, address, value)
    if VIAS <= address < VERA:
        schedule_wake(m)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    begin_access(m, address)
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.WRITE, address, value, 1 if tears.is_in_blank(m) else 0)
    can_tear = tears.can_tear(m, address, value)
    before = tears.rest_of_line(m) if can_tear else 0
    if sound.accepts_write(m, address, value):
        memory_map.store(m, address, value)
    if can_tear and tears.rest_of_line(m) != before:
        report_tear(m, address)
    if tears.tears_a_layer(m, address):
        note_unemulated(m, board.Unemulated.TORN_LAYER.value)
    if VIAS <= address < EXPANSION and moves_events(address, value):
        schedule_wake(m)


@hot
def moves_events(address: int, value: int) -> bool:
    register = address - VERA
    if register == registers.CTRL:
        return value & registers.RESET != 0
    return not registers.DISPLAY <= register < registers.AUDIO_CTRL


@hot
def begin_access(m: Board, address: int) -> None:
    if FM_SOUND <= address < EXPANSION or SLOW_EXPANSION <= address < BANKED_RAM:
        log_stall(m, StallCause.STRETCH, SLOW_STALL)
        for _ in range(SLOW_STALL):
            wake(m)
            m.clock += 1
    if m.clock >= m.next_event or VIAS <= address < VERA:
        wake(m)


@cold
def wake(m: Board) -> None:
    """Wake the chips.

    The CPU first sees the IRQ line as it was, since it cannot sample a change at once.
    """
    m.cpu.inputs = IRQ if m.requests else 0
    vera = m.vera
    while m.clock >= vera.line_start + LINE_CLOCKS:
        composer.next_line(vera)
    if m.clock >= board.next_sound(m):
        sound.catch_up(m)
    if vera.is_crowded:
        vera.is_crowded = False
        note_unemulated(m, board.Unemulated.CROWDED_SPRITES.value)
    m.line, m.line_start = vera.line, vera.line_start
    if vera.frame_ended:
        vera.frame_ended = False
        end_frame(m)
    for index in range(2):
        via6522.catch_up(item_at(m.vias, index), board.via_clock(m))
    schedule_wake(m)


@hot
def timer_sources(first_flags: int, second_flags: int) -> int:
    """Only the VIAs' timers can interrupt, since nothing drives their other inputs."""
    return (first_flags >> 5 & 3 | (second_flags >> 5 & 3) << TIMER_BITS) << VIA_SHIFT


@cold
def schedule_wake(m: Board) -> None:
    if m.vera.repeated | m.vias[0].repeated | m.vias[1].repeated | m.fm.repeated:
        first, second = via6522.take_repeats(m.vias[0]), via6522.take_repeats(m.vias[1])
        log_repeats(m, m.vera.repeated & m.vera.enabled | timer_sources(first, second))
        log_repeats(m, m.fm.repeated << FM_SHIFT)
        m.vera.repeated = m.fm.repeated = 0
    timers = timer_sources(via6522.requests(m.vias[0]), via6522.requests(m.vias[1]))
    requests = registers.requests(m.vera) | timers | m.fm.flags << FM_SHIFT
    if requests != m.requests:
        change_requests(m, requests, m.clock)
    sleep_until(m, next_event(m))


@hot
def next_event(m: Board) -> int:
    if (m.cpu.inputs != 0) != (m.requests != 0):
        return m.clock + 1
    return min(board.next_timer(m), m.vera.line_start + LINE_CLOCKS)
