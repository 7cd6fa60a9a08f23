"""The events that a run can log, and the buffer that holds them."""

from enum import IntEnum
from typing import Annotated

from beamkit_emu.state import Bytes, Int32, Uint16

LOG_CAPACITY = 4096
MAX_POSSIBLE_TEARS = 32
# Replaces a flag in `TraceState.write_breaks` when Python writes there while the bus is logged.
WAS_LOADED = 2


class Logging(IntEnum):
    """How much goes into the log. Each level includes those before it."""

    OFF = 0
    HANDLERS = 1  # interrupts, handlers and annotated code. Hazards are sought at this level only.
    INSTRUCTIONS = 2
    BUS = 3


class Kind(IntEnum):
    """An event's kind.

    Each comment lists what `address`, `value` and `detail` hold, with - for unused.
    """

    DMA_WRITE = -1  # only to one of `write_breaks`: the address, the byte, -
    INSTRUCTION = 0  # logged as it ends: the next one's location, its Flow, the stack pointer
    READ = 1  # the address, the byte, -
    WRITE = 2  # the address, the byte, whether the beam was in the blank
    STALL = 3  # the StallCause, the clocks that the CPU was held for, whether it is a total
    REQUEST = 4  # -, the interrupt source that a chip raised, how many clocks ago
    RELEASE = 5  # -, the interrupt source that was acknowledged, -
    IDLE = 6  # a cycle with no access: -, -, -
    REPEAT = 7  # -, an interrupt source that was raised while it was still pending, -
    # Hazards.
    LOST_READ = 8  # the address, the byte, how many clocks too late it was
    LOST_WRITE = 9  # the same
    TORN_LINE = 10  # the register, -, whether a handler wrote it
    ODD_FRAME = 11  # -, its length in clocks, and in lines
    UNWRITTEN_READ = 12  # the location, -, -
    DATA_EXECUTED = 13  # the location, its mark, -
    STACK_WRAP = 14  # -, whether it was a push, -
    STOPPED = 15  # -, -, -
    DMA_OVERRUN = 16  # where the first byte that was lost was to go, -, how many clocks too late
    UNWRITTEN_PALETTE = 17  # -, the colour's place in palette RAM, -
    SOUND_OFF = 18  # the register, -, -
    WAVE_RAM_BUSY = 19  # the address, whether it was a write, -
    SHORT_PULSE = 20  # -, -, the clocks that it lasted
    SOUND_BUSY = 21  # the register, -, how many clocks too soon it was
    FIFO_EMPTY = 22  # -, -, for how many clocks, until this write
    # Those that the profiler finds. The `address` of the first four is the handler's location.
    CLOBBER = 23  # -, a bit for each byte of `Event.registers` that changed, -
    BANK_CHANGED = 24  # -, the same for `Event.banks`, -
    UNACKNOWLEDGED = 25  # -, the interrupt source, -
    OVERRUN = 26  # the same
    BROKEN_ANNOTATION = 27  # where the CPU went next, the rule, -


class StallCause(IntEnum):
    """What kept the CPU from running."""

    STRETCH = 0  # a slow chip
    DMA = 1
    WSYNC = 2
    HALT = 3  # its own HALT or WAI


class Event:
    """One entry in the log. Its locations are packed, as in `beamkit_asm.location`."""

    clock: int
    instruction: int  # the location of the instruction that was running
    address: int
    kind: Int32
    frame: Int32
    line: Int32
    line_clock: Int32
    value: Int32
    detail: Int32
    opcode: Int32  # of an instruction, as its CPU's decoder numbers it
    speed: Uint16  # see `System.speed`
    banks: Uint16  # as `registers`, for the bank registers that a handler must keep
    registers: int  # after a return or an interrupt: a byte for each that a handler must keep


class TraceState:
    """The log, and what decides what goes into it."""

    logging: int
    skipping: bool  # instructions are being left out, until a handler or annotated code runs
    handler_stack: int  # the stack pointer at which the outermost handler will have returned, or 0
    routine_stack: int  # the same for the outermost routine with annotated code
    is_stack_saved: bool  # the stack pointer has been read since the last call or return
    stalled: int  # clocks lost to `System.usual_stall` since the last instruction was logged
    # Counts calls, returns and moves of the stack pointer. An instruction that runs twice in one
    # epoch is in a loop, which need be logged only once.
    epoch: int
    logged_stack: int  # the stack pointer after the last instruction that was logged
    is_omitting_loop: bool  # iterations are being left out, and one event will stand for them
    logged_in: Annotated[list[int], 0x10000]  # for each address, the epoch in which it was logged
    event_count: int
    possible_tear_count: int
    possible_tears: Annotated[list[Event], MAX_POSSIBLE_TEARS]  # see `beamkit_emu.tracing.checks`
    write_breaks: Annotated[Bytes, 0x10000]  # a logged write to one of these ends the log
    read_breaks: Annotated[Bytes, 0x10000]  # and a logged read of one of these
    has_program: bool  # whether `claims` has been filled in from a program's source
    claims: Annotated[Bytes, 0x10000]  # see `beamkit_emu.tracing.marks`
    events: Annotated[list[Event], LOG_CAPACITY]
