"""Skips the iterations of an idle loop, such as one that polls the beam or counts down a delay.

An *iteration* runs from a backward jump to the next time that the same jump is made. It may hold
calls and inner loops. The code here watches one iteration, and then moves the clock past as many
more as will be the same.

This is exact because the machine is deterministic. If an iteration logs nothing, and leaves the CPU
and memory as it found them, the next must be identical, until a chip wakes or a register that the
loop reads changes. The same holds for a loop that only steps a counter, until the count runs out.

A machine takes its CPU's `LOOP_SKIPPING` into its wiring. Its bus then calls:

- `note_write` before every write;
- `note_read` for every read that is not of memory, dummy reads too;
- `cancel_skip` for anything else that the next iteration would not repeat, such as an occasional
  stall, or a change to memory or to the banks that the CPU did not write.

It may also wire `is_cpu_only_ram`, `clock_phase`, `skip_limit` and `skip_iterations`. The tracing
calls `cancel_skip` for interrupts, halts, holds, changes of marks and the end of a run.
"""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.banking import peek
from beamkit_emu.compiler import cold, hot, pin
from beamkit_emu.state import NEVER
from beamkit_emu.system import MAX_ITERATION_WRITES, System

MOST_FAILURES = 8  # each lengthens the next watch, and doubles the pause before it


@pin
def is_cpu_only_ram(m: System, address: int) -> bool:
    """Whether this is RAM that `peek` reads, and that no chip looks at before `skip_limit`."""
    return False


@pin
def clock_phase(m: System) -> int:
    """Whatever else decides how long an iteration takes, such as the half of a 1 MHz cycle."""
    return 0


@pin
def skip_limit(m: System) -> int:
    """The clock that no skip may reach, because a chip must wake or the CPU's speed changes."""
    return m.next_event


@pin
def skip_iterations(m: System, most: int, until: int) -> int:
    """Advance the clock by up to `most` iterations that end before `until`. Gives how many.

    By default each takes as long as the one that was watched. A machine whose DMA steals cycles
    unevenly wires its own version, which finds `iteration_cycles` free cycles for each.
    """
    clocks = m.clock - m.iteration.clock
    iterations = min(most, max(0, until - 1 - m.clock) // clocks)
    m.clock += iterations * clocks
    m.trace.stalled += iterations * (m.trace.stalled - m.iteration.stalled)
    return iterations


@hot
def iteration_cycles(m: System) -> int:
    """The clocks of the watched iteration, without those lost to `System.usual_stall`."""
    return m.clock - m.iteration.clock - (m.trace.stalled - m.iteration.stalled)


# The CPU's pins.


@pin
def registers(m: System) -> tuple[int, int]:
    """Every register that an instruction can change, packed into two numbers."""
    raise NotImplementedError


@pin
def interrupt_state(m: System) -> int:
    """Whatever decides whether the CPU takes an interrupt, packed into a number."""
    raise NotImplementedError


@pin
def counted_jumps_left(m: System) -> int:
    """How many more times a loop that only steps a counter will jump back. 0 for any other loop."""
    return 0


@pin
def advance_counter(m: System, iterations: int) -> None:
    """Leave the counter and the flags as that many more jumps back would."""


@hot
def cancel_skip(m: System) -> None:
    """Note that the iteration being watched will not repeat, so it must not be skipped."""
    m.iteration.steady_until = 0


@hot
def note_read(m: System, until: int) -> None:
    """Note a read of a chip that would give the same byte, with no effect, before `until`.

    Give 0 if that is not known.
    """
    m.iteration.steady_until = min(m.iteration.steady_until, until)


@hot
def note_write(m: System, address: int) -> None:
    if m.iteration.steady_until:
        keep_old_byte(m, address)


@cold
def keep_old_byte(m: System, address: int) -> None:
    """Remember what an address held as the iteration began, to see later whether it is restored."""
    iteration = m.iteration
    for index in range(iteration.write_count):
        if item_at(iteration.addresses, index) == address:
            return
    if iteration.write_count == MAX_ITERATION_WRITES or not is_cpu_only_ram(m, address):
        cancel_skip(m)
        return
    set_item(iteration.addresses, iteration.write_count, address)
    set_item(iteration.old_bytes, iteration.write_count, peek(m, address))
    iteration.write_count += 1


def jump_back(m: System) -> None:
    """The CPU calls this after each jump to a lower address, or to the jump itself."""
    if not backs_off(m):
        m.iteration.jumps += 1
        watch(m)


@hot
def backs_off(m: System) -> bool:
    """Count a jump, and give True, during the pause that follows a failure to skip.

    Most loops do real work, and to watch them all would cost more time than the skips save.
    """
    if m.iteration.jumps >= -1:
        return False
    m.iteration.jumps += 1
    return True


@cold
def watch(m: System) -> None:
    """Begin to watch an iteration, skip some, or give up and back off."""
    iteration = m.iteration
    if iteration.jumps == 0:
        begin_iteration(m)
        return
    is_steady = m.clock < iteration.steady_until and m.trace.event_count == iteration.events
    # A loop that was skipped up to a change in what it reads may well go on waiting.
    has_run_out = iteration.failures == 0 and 0 < iteration.steady_until <= m.clock
    if has_run_out or (is_steady and is_back_at_start(m) and try_skip(m)):
        begin_iteration(m)
    elif not is_steady or iteration.jumps > 2 * iteration.failures:
        iteration.failures = min(iteration.failures + 1, MOST_FAILURES)
        iteration.jumps, iteration.steady_until = -(1 << iteration.failures >> 2), 0
        if iteration.jumps == 0:
            begin_iteration(m)


@cold
def begin_iteration(m: System) -> None:
    iteration = m.iteration
    iteration.instruction = m.instruction
    iteration.clock, iteration.stalled = m.clock, m.trace.stalled
    iteration.registers, iteration.more_registers = registers(m)
    iteration.interrupt_state, iteration.phase = interrupt_state(m), clock_phase(m)
    iteration.events = m.trace.event_count
    iteration.counted_jumps = counted_jumps_left(m)
    iteration.jumps, iteration.write_count, iteration.steady_until = 0, 0, NEVER


@hot
def is_back_at_start(m: System) -> bool:
    iteration = m.iteration
    is_same_jump = m.instruction == iteration.instruction
    is_same_state = interrupt_state(m) == iteration.interrupt_state
    return is_same_jump and is_same_state and clock_phase(m) == iteration.phase


@hot
def try_skip(m: System) -> bool:
    """Skip as many iterations as is safe, which may be none. False if the loop does real work."""
    iteration = m.iteration
    is_counting = iteration.jumps <= iteration.counted_jumps
    now, more_now = registers(m)
    if not is_counting and (now != iteration.registers or more_now != iteration.more_registers):
        return False
    for index in range(iteration.write_count):
        address = item_at(iteration.addresses, index)
        is_restored = is_counting or peek(m, address) == item_at(iteration.old_bytes, index)
        if not is_restored or not is_cpu_only_ram(m, address):
            return False
    most = iteration.counted_jumps // iteration.jumps - 1 if is_counting else NEVER
    until = min(iteration.steady_until, min(skip_limit(m), m.limits.deadline))
    iterations = skip_iterations(m, most, until)
    if iterations:
        iteration.failures = 0
        if is_counting:
            advance_counter(m, iterations * iteration.jumps)
    return True
