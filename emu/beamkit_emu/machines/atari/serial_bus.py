"""The wires between POKEY and the disk drive. Python plays the drive, a frame of bytes at a time.

When a frame has been sent, the run stops as it does for a JAM, with `frame_length` set.
"""

from beamkit_emu.arrays import byte_at
from beamkit_emu.chips import pia6520
from beamkit_emu.chips.pokey import serial, timers
from beamkit_emu.clock import Stop, stop_run
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.atari.board import Board
from beamkit_emu.state import NEVER

COMMAND_LENGTH = 5
BIT_CLOCKS = 93  # 19,200 baud
TOLERANCE = 5  # clocks to a bit
BYTE_CLOCKS = serial.BITS * BIT_CLOCKS
# Before a drive's first and second answers. The protocol asks for at least 850 and 250 µs.
ACKNOWLEDGE_DELAY, COMPLETE_DELAY = 2600, 2600


@hot
def is_commanding(m: Board) -> bool:
    """The command line is the PIA's CB2."""
    return m.pia[1].control & pia6520.LINE_MODE == pia6520.HELD_LOW


@cold
def follow_command_line(m: Board) -> None:
    """Start a command frame, or hand it to the drive. The drive ignores one at another speed."""
    bus, port = m.serial_bus, m.pokey.serial
    timers.catch_up(m.pokey, m.sound_log, m.clock)
    if is_commanding(m):
        port.sent_count = bus.awaited = 0
        bus.due = NEVER
    elif port.sent_count == COMMAND_LENGTH and abs(port.sent_bit_clocks - BIT_CLOCKS) <= TOLERANCE:
        hand_over(m, m.clock)


@hot
def hand_over(m: Board, clock: int) -> None:
    """Stop the run, for Python to answer the frame that has been sent."""
    bus = m.serial_bus
    bus.frame_length, bus.frame_at, bus.due = m.pokey.serial.sent_count, clock, NEVER
    stop_run(m, Stop.JAMMED)


@cold
def wake(m: Board) -> None:
    """Deliver the next byte of the answer, or see whether the awaited data has all been sent."""
    bus, now = m.serial_bus, m.serial_bus.due
    if bus.answered < bus.answer_length:
        serial.receive(m.pokey)
        bus.answered += 1
        start_byte(m, now + (COMPLETE_DELAY if bus.answered == 1 else 0))
    elif m.pokey.serial.sent_count >= bus.awaited:
        hand_over(m, now)
    else:
        bus.due = now + BYTE_CLOCKS


@hot
def start_byte(m: Board, clock: int) -> None:
    bus = m.serial_bus
    if bus.answered < bus.answer_length:
        serial.start_receiving(m.pokey, byte_at(bus.answer, bus.answered), clock, BIT_CLOCKS)
    bus.due = clock + BYTE_CLOCKS if bus.answered < bus.answer_length or bus.awaited else NEVER


def frame(m: Board) -> bytes:
    return bytes(m.pokey.serial.sent)[: m.serial_bus.frame_length]


def answer(m: Board, data: bytes, awaited: int = 0) -> None:
    """Send the drive's answer, and then wait for a frame of `awaited` bytes."""
    bus = m.serial_bus
    bus.answer[: len(data)] = list(data)
    bus.answer_length, bus.answered, bus.awaited = len(data), 0, awaited
    bus.frame_length = m.pokey.serial.sent_count = 0
    start_byte(m, bus.frame_at + ACKNOWLEDGE_DELAY)
