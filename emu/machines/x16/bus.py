"""The X16's bus in time: waking the chips, the IRQ line, and the slow addresses."""

from emu.arrays import byte_at, item_at, set_byte
from emu.chips import via6522
from emu.chips.vera import composer, registers
from emu.chips.vera.state import HEIGHT, LINE_CLOCKS, WIDTH
from emu.compiler import cold, hot
from emu.cpu.mos6502.registers import IRQ
from emu.machines.x16 import board
from emu.machines.x16.board import BANKED_RAM, EXPANSION, FM_SOUND, SLOW_EXPANSION, VIAS, Board
from emu.system import Hold, Kind, Logging, change_requests, end_frame, log_at, sleep_until

SLOW_STALL = 3  # some chips are reached at 2 MHz

# In `System.requests`, VERA has the low three bits, and each VIA's timers two more.
VIA_SHIFT, TIMER_BITS = 3, 2


def read(m: Board, address: int) -> int:
    m.clock += 1
    if m.clock >= m.next_event or address >= VIAS:
        return slow_read(m, address)
    return byte_at(m.memory, address)


def write(m: Board, address: int, value: int) -> None:
    m.clock += 1
    if m.clock >= m.next_event or address >= VIAS:
        slow_write(m, address, value)
    else:
        set_byte(m.memory, address, value)


def sleep(m: Board) -> None:
    m.clock = max(m.clock + 1, min(m.probe.deadline, next_event(m)))
    wake(m)


@cold
def slow_read(m: Board, address: int) -> int:
    reach(m, address)
    value = board.load(m, address)
    if m.probe.logging >= Logging.BUS:
        log_at(Logging.BUS, m, Kind.READ, address, value, 0)
    if VIAS <= address < board.VERA:
        settle(m)
    return value


@cold
def slow_write(m: Board, address: int, value: int) -> None:
    reach(m, address)
    in_blank = m.vera.line >= HEIGHT or composer.beam_x(m.vera, m.clock) >= WIDTH
    log_at(Logging.BUS, m, Kind.WRITE, address, value, 1 if in_blank else 0)
    board.store(m, address, value)
    if VIAS <= address < FM_SOUND:
        settle(m)


@hot
def reach(m: Board, address: int) -> None:
    if FM_SOUND <= address < EXPANSION or SLOW_EXPANSION <= address < BANKED_RAM:
        log_at(Logging.HANDLERS, m, Kind.STALL, Hold.STRETCH.value, SLOW_STALL, 0)
        for _ in range(SLOW_STALL):
            wake(m)
            m.clock += 1
    if m.clock >= m.next_event or VIAS <= address < board.VERA:
        wake(m)


@cold
def wake(m: Board) -> None:
    """A change on the IRQ line comes too late for the CPU to sample it on the same clock."""
    m.cpu.inputs = IRQ if m.requests else 0
    vera = m.vera
    while m.clock >= vera.line_start + LINE_CLOCKS:
        composer.next_line(vera)
    m.line, m.line_start = vera.line, vera.line_start
    if vera.frame_ended:
        vera.frame_ended = False
        end_frame(m)
    for index in range(2):
        via6522.catch_up(item_at(m.vias, index), board.via_clock(m))
    settle(m)


@hot
def sources_of(via: via6522.Via) -> int:
    """Only the timers can interrupt, since nothing drives the other inputs."""
    return via6522.requests(via) >> 5 & 3


@cold
def settle(m: Board) -> None:
    timers = sources_of(m.vias[0]) | sources_of(m.vias[1]) << TIMER_BITS
    requests = registers.requests(m.vera) | timers << VIA_SHIFT
    if requests != m.requests:
        change_requests(m, requests, m.clock)
    sleep_until(m, next_event(m))


@hot
def next_event(m: Board) -> int:
    if (m.cpu.inputs != 0) != (m.requests != 0):
        return m.clock + 1
    timers = min(via6522.next_event(m.vias[0]), via6522.next_event(m.vias[1]))
    return min((timers + 1) // 2, m.vera.line_start + LINE_CLOCKS)
