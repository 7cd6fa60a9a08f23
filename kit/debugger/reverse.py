"""Looks back through a machine's past for the last time that a breakpoint was met."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import NamedTuple

from kit.debugger.breakpoint_runner import BreakpointRunner, Hit
from kit.debugger.breakpoints import Breakpoint
from kit.debugger.history import Checkpoint, History
from kit.debugger.stepping import StepTarget
from kit.errors import RunError
from kit.machine.machine import Machine

OnProgress = Callable[[int], None]  # given the frame that the search has got back to


class PastHit(NamedTuple):
    hit: Hit
    clock: int  # of its processor. For a read or a write, that is before its instruction.


def last_hit(
    history: History, breakpoints: Sequence[Breakpoint], on_progress: OnProgress | None
) -> PastHit | None:
    """It runs a spare machine, so the search can be given up at any point."""
    spare, later = history.machine.spare(), None
    runner = BreakpointRunner(spare, breakpoints)
    now = {each.processor: each.clock for each in history.machine.processors}
    for checkpoint in history.backwards():
        found = _hits_in(checkpoint, runner)
        if later and not later.is_continuation:
            found += _edits_before(later, runner)
        if earlier := [each for each in found if each.clock < now[each.hit.processor]]:
            return earlier[-1]
        if on_progress:
            on_progress(checkpoint.frame)
        later = checkpoint
    return None


def _hits_in(checkpoint: Checkpoint, runner: BreakpointRunner) -> list[PastHit]:
    machine, found = runner.machine, []
    machine.firmware.restore(machine.model, checkpoint.state)
    for each in machine.processors:
        each.model.state.last_break = 0  # the machine may have stopped just here
    video = machine.model.video
    with video.unseen() if video else nullcontext(), suppress(RunError):
        for hit, *_ in runner.hits(StepTarget(checkpoint.end)):
            found.append(_past(hit, machine))
    return found


def _edits_before(checkpoint: Checkpoint, runner: BreakpointRunner) -> list[PastHit]:
    """The machine is at the end of the checkpoint before."""
    machine, watcher = runner.machine, runner.watcher
    if not watcher:
        return []
    watcher.keep_memory()
    machine.firmware.restore(machine.model, checkpoint.state)
    edits = [Hit(each, None, access) for each, access in watcher.changes("an edit")]
    return [_past(hit, machine) for hit in runner.met(edits)]


def _past(hit: Hit, machine: Machine) -> PastHit:
    return PastHit(hit, hit.access.clock if hit.access else machine.seen_by(hit.processor).clock)
