"""Looks back through a machine's past for the last time that any of some breakpoints was met.

It replays with the breakpoints set, so it sees conditions, ranges and both processors. The video
viewers ask about bytes that no breakpoint can watch, and so have `views/writers.py`.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from beamkit_emu.tracing.marks import PADDING
from kit.debugger.breakpoint_runner import BreakpointRunner, Hit
from kit.debugger.breakpoints import Breakpoint, WriteBreakpoint
from kit.debugger.history import Checkpoint, History
from kit.debugger.stepping import StepTarget
from kit.errors import RunError
from kit.firmware import run_loop
from kit.machine.machine import Machine

FIRST_PIECES = 5  # into which each of the two latest checkpoints is split

OnProgress = Callable[[int], None]  # given the frame that the search has got back to


class PastHit(NamedTuple):
    hit: Hit
    clock: int  # of its processor. For a read or a write, that is before its instruction.


def last_hit(
    history: History, breakpoints: Sequence[Breakpoint], on_progress: OnProgress | None
) -> PastHit | None:
    """It runs a spare machine, so the search can be given up at any point."""
    spare, later = history.machine.spare(), None
    runner, variables = BreakpointRunner(spare, breakpoints), _variables(breakpoints, spare)
    now = {each.processor: each.clock for each in history.machine.processors}
    for checkpoint in history.backwards():
        is_quiet = variables and not _may_write(checkpoint, variables, spare)
        # A breakpoint in a busy loop is soon found, and slow to run past.
        pieces = FIRST_PIECES if not later or later is history.checkpoints[-1] else 1
        for part in [None] if is_quiet else _parts(checkpoint, pieces):
            found = [] if part is None else _hits_in(checkpoint, part, runner)
            if later and not later.is_continuation and spare.clock >= checkpoint.end:
                found += _edits_before(later, runner)
            if earlier := [each for each in found if each.clock < now[each.hit.processor]]:
                return earlier[-1]
        if on_progress:
            on_progress(checkpoint.frame)
        later = checkpoint
    return None


def _parts(checkpoint: Checkpoint, count: int) -> list[range]:
    """Split a checkpoint's clocks, with the latest part first and each longer than the last."""
    length = checkpoint.end - checkpoint.start
    edges = [
        checkpoint.end,
        *(checkpoint.end - (length >> 2 * each) for each in range(count)[::-1]),
    ]
    return [range(start, end) for end, start in pairwise(edges)]


def _variables(breakpoints: Sequence[Breakpoint], machine: Machine) -> list[int]:
    """The watched addresses, if every breakpoint is on a write to unbanked RAM. Else none."""
    plain, found = machine.program.memory_map.plain, []
    for each in breakpoints:
        if not isinstance(each, WriteBreakpoint) or each.processor != machine.processor:
            return []
        found += each.addresses
    is_plain = all(any(address in each for each in plain) for address in found)
    return found if is_plain and machine.model.video else []


def _may_write(checkpoint: Checkpoint, addresses: list[int], machine: Machine) -> bool:
    """A quick test with the log off, which works because a write replaces its byte's mark."""
    model = machine.model
    machine.firmware.restore(model, checkpoint.state)
    model.marks[addresses], before = PADDING, model.memory[addresses]
    with model.unseen(), suppress(RunError):
        run_loop.run(model, machine.firmware, checkpoint.end)
    return bool(((model.marks[addresses] != PADDING) | (model.memory[addresses] != before)).any())


def _hits_in(checkpoint: Checkpoint, clocks: range, runner: BreakpointRunner) -> list[PastHit]:
    machine, found = runner.machine, []
    machine.firmware.restore(machine.model, checkpoint.state)
    with machine.model.unseen(), suppress(RunError):
        run_loop.run(machine.model, machine.firmware, clocks.start)
        for each in machine.processors:
            each.model.state.last_break = 0  # the machine may have stopped just here
        for hit, *_ in runner.hits(StepTarget(clocks.stop)):
            found.append(_past(hit, machine))
    return found


def _edits_before(checkpoint: Checkpoint, runner: BreakpointRunner) -> list[PastHit]:
    """The pokes made just before a checkpoint. The machine must be at the previous one's end."""
    machine, watcher = runner.machine, runner.watcher
    if not watcher:
        return []
    watcher.keep_memory()
    machine.firmware.restore(machine.model, checkpoint.state)
    edits = [Hit(each, None, access) for each, access in watcher.changes("an edit")]
    return [_past(hit, machine) for hit in runner.met(edits)]


def _past(hit: Hit, machine: Machine) -> PastHit:
    return PastHit(hit, hit.access.clock if hit.access else machine.seen_by(hit.processor).clock)
