"""Leaps over the turns of a loop that only waits, such as one that polls the beam or a flag.

A *turn* runs from a jump back to the next time that the same jump is made. It may hold calls and
other loops. One that logs nothing, and leaves the CPU and memory as it found them, will be repeated
exactly, until a chip wakes or something that it has read changes. So will one that only counts,
until the count runs out. The leap therefore cannot be seen in any result.

A machine takes its CPU's `IDLING` into its wiring. Its bus then calls

- `note_write` before every write;
- `note_read` for every read that is not of memory, dummy reads too;
- `disturb` for anything else that the next turn would not repeat: a stall that comes only now and
  then, or a change to memory or to the banks that is not the CPU's own write.

It may also wire `is_plain`, `phase`, `horizon` and `pass_turns`. Interrupts, halts, holds, changes
of marks and the end of a run are seen to by the tracing.
"""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.banking import peek
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.state import NEVER
from beamkit_emu.system import MAX_TURN_WRITES, System

MOST_FAILURES = 8  # each makes the next watch longer, and the rest before it twice as long


@pin
def is_plain(m: System, address: int) -> bool:
    """Whether this is RAM that `peek` reads, and that no chip looks at before the `horizon`."""
    return False


@pin
def phase(m: System) -> int:
    """Whatever else decides how long a turn takes, such as the half of a 1 MHz cycle."""
    return 0


@pin
def horizon(m: System) -> int:
    """The first clock at which a chip has to wake, or at which turns take another time."""
    return m.next_event


@pin
def pass_turns(m: System, most: int, until: int) -> int:
    """Let time pass for as many turns as end before a clock, up to `most`. Gives how many did.

    Here each takes as many clocks as the last, and loses as many to the usual stall. A machine
    whose DMA steals cycles unevenly wires its own, which finds room for `cycles_of_turn` each.
    """
    clocks = m.clock - m.turn.clock
    turns = min(most, max(0, until - 1 - m.clock) // clocks)
    m.clock += turns * clocks
    m.trace.stalled += turns * (m.trace.stalled - m.turn.stalled)
    return turns


@hot
def cycles_of_turn(m: System) -> int:
    """Its clocks, without those of the usual stall."""
    return m.clock - m.turn.clock - (m.trace.stalled - m.turn.stalled)


# The CPU's pins.


@pin
def registers(m: System) -> tuple[int, int]:
    """All that instructions can change."""
    raise NotImplementedError


@pin
def interrupt_state(m: System) -> int:
    raise NotImplementedError


@pin
def turns_to_count(m: System) -> int:
    """If the loop does nothing but count, how many more times it will jump back. Otherwise 0."""
    return 0


@pin
def count_turns(m: System, turns: int) -> None:
    """Leave the counter and the flags as that many turns would."""


@hot
def disturb(m: System) -> None:
    """This turn is not one that will repeat."""
    m.turn.steady_until = 0


@hot
def note_read(m: System, until: int) -> None:
    """Before that clock, the same read would give the same byte and change nothing. It may be 0."""
    m.turn.steady_until = min(m.turn.steady_until, until)


@hot
def note_write(m: System, address: int) -> None:
    if m.turn.steady_until:
        keep_old_byte(m, address)


@cold
def keep_old_byte(m: System, address: int) -> None:
    turn = m.turn
    for index in range(turn.write_count):
        if item_at(turn.addresses, index) == address:
            return
    if turn.write_count == MAX_TURN_WRITES or not is_plain(m, address):
        disturb(m)
        return
    set_item(turn.addresses, turn.write_count, address)
    set_item(turn.old_bytes, turn.write_count, peek(m, address))
    turn.write_count += 1


def jump_back(m: System) -> None:
    if not passes_unwatched(m):
        m.turn.jumps += 1
        watch(m)


@hot
def passes_unwatched(m: System) -> bool:
    """Most loops do work, so after some that did, many jumps back are only counted."""
    if m.turn.jumps >= -1:
        return False
    m.turn.jumps += 1
    return True


@cold
def watch(m: System) -> None:
    turn = m.turn
    if turn.jumps == 0:
        begin_turn(m)
        return
    is_steady = m.clock < turn.steady_until and m.trace.event_count == turn.events
    has_run_out = turn.failures == 0 and 0 < turn.steady_until <= m.clock  # as at a line's end
    if has_run_out or (is_steady and is_back_at_start(m) and leap(m)):
        begin_turn(m)
    elif not is_steady or turn.jumps > 2 * turn.failures:
        turn.failures = min(turn.failures + 1, MOST_FAILURES)
        turn.jumps, turn.steady_until = -(1 << turn.failures >> 2), 0
        if turn.jumps == 0:
            begin_turn(m)


@cold
def begin_turn(m: System) -> None:
    turn = m.turn
    turn.instruction, turn.clock, turn.stalled = m.instruction, m.clock, m.trace.stalled
    turn.registers, turn.more_registers = registers(m)
    turn.interrupt_state, turn.phase, turn.events = (
        interrupt_state(m),
        phase(m),
        m.trace.event_count,
    )
    turn.to_count = turns_to_count(m)
    turn.jumps, turn.write_count, turn.steady_until = 0, 0, NEVER


@hot
def is_back_at_start(m: System) -> bool:
    turn = m.turn
    is_same_jump = m.instruction == turn.instruction
    return is_same_jump and interrupt_state(m) == turn.interrupt_state and phase(m) == turn.phase


@hot
def leap(m: System) -> bool:
    """False if the turn has done work."""
    turn = m.turn
    is_counting = turn.jumps <= turn.to_count
    held, more_held = registers(m)
    if not is_counting and (held != turn.registers or more_held != turn.more_registers):
        return False
    for index in range(turn.write_count):
        address = item_at(turn.addresses, index)
        is_restored = is_counting or peek(m, address) == item_at(turn.old_bytes, index)
        if not is_restored or not is_plain(m, address):
            return False
    most = turn.to_count // turn.jumps - 1 if is_counting else NEVER
    turns = pass_turns(m, most, min(turn.steady_until, min(horizon(m), m.limits.deadline)))
    if turns:
        turn.failures = 0
        if is_counting:
            count_turns(m, turns * turn.jumps)
    return True
