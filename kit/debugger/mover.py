"""The ways in which a debugger moves its machine, forwards and back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from kit.analysis.recording import Recording
from kit.debugger import look_ahead, reverse, stepping
from kit.debugger.accesses import Access
from kit.debugger.breakpoint_runner import BreakpointRunner, Hit
from kit.debugger.breakpoint_set import BreakpointSet
from kit.debugger.breakpoints import Breakpoint, WriteBreakpoint
from kit.debugger.history import Checkpoint, History
from kit.debugger.reverse import PastHit
from kit.debugger.stepping import StepTarget, Unit, limit_of
from kit.errors import UsageError
from kit.machine.machine import Machine

FRAMES_RECALLED = 250  # that are replayed at a time, to extend the history backwards


class Mover(BreakpointSet):
    # The live page sets this. Given a frame and a count, it replays to that many frames before it.
    machine_before: Callable[[int, int], Machine | None] | None = None
    on_search: reverse.OnProgress | None = None

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self.restart(machine)

    def restart(self, machine: Machine | None = None) -> None:
        """Go back to the first moment, or change to another machine, such as a new build's."""
        if machine:
            self.machine, self._first = machine, machine.snapshot()
        else:
            self.machine.restore(self._first)
        both = filter(None, (self.machine, self.machine.other))
        self._histories = [History(each, self._recall) for each in both]
        for each in self.breakpoints:
            each.rebind(self.machine)
        self._forget_later_hits()

    def run(self, frames: int | None = None) -> Hit | None:
        """Run to a breakpoint, for at most some frames or else ten emulated seconds."""
        if frames is not None and (not isinstance(frames, int) or frames < 0):
            raise UsageError(f"frames must be a whole number from 0 up, not {frames!r}")
        target = StepTarget(clock=limit_of(self.machine))
        if frames is not None:
            target = StepTarget(frame=self.machine.frame + frames)
        return self._run(target, self.breakpoints)

    def run_to(self, place: str | int, frames: int | None = None) -> Hit | None:
        """As `run`, with one more breakpoint that lasts only for this run."""
        breakpoint = self.break_at(place)
        try:
            return self.run(frames)
        finally:
            self.remove(breakpoint)

    def skip_to(self, target: StepTarget) -> None:
        """Run to a clock or a frame, past any breakpoints."""
        self._run(target, ())

    def step(self, unit: Unit = "instruction") -> Hit | None:
        """Step an "instruction", a line of "source", a scan "line" or a "frame".

        The last two stop at a breakpoint that comes first.
        """
        hit = None
        with self.moving():
            if stepping.checked_unit(unit) in ("line", "frame"):
                hit = self._run(stepping.end_of(unit, self.machine), self.breakpoints)
            else:
                step = stepping.next_source_line if unit == "source" else stepping.next_instruction
                step(self.focus, limit_of(self.focus))
                runner = BreakpointRunner(self.machine, self.breakpoints)
                self._act_on(runner.met(runner.here(self.focus)))
            stepping.ignore_breakpoint_here(self.focus)
        return hit

    def step_over(self, unit: Unit = "source") -> Hit | None:
        """Step a line of "source" or an "instruction", running through calls and interrupts."""
        if stepping.checked_unit(unit) not in ("source", "instruction"):
            raise UsageError(f"step_over takes 'source' or 'instruction', not {unit!r}")
        return self._step_to(partial(look_ahead.over, by_source=unit == "source"), "step")

    def step_out(self) -> Hit | None:
        """Run until the innermost macro, routine, system call or interrupt has ended."""
        return self._step_to(look_ahead.out, "routine")

    def back(self, unit: Unit = "instruction") -> None:
        """Go back to the last place where such a step ends, exactly as the machine was."""
        with self.moving():
            is_own = unit in ("instruction", "source")
            history = self._history_of(self.processor) if is_own else self._histories[0]
            moved = stepping.go_back(stepping.checked_unit(unit), history)
            stepping.ignore_breakpoint_here(self.focus)
        if not moved:
            raise UsageError("cannot go back further: the debugger's history begins here")

    def run_back(self) -> Hit | None:
        """Go back to the last breakpoint that was met, or else to the start of the history."""
        stoppers = [each for each in self.breakpoints if not each.trigger.log]
        found = self._last_hit(stoppers) if stoppers else None
        with self.moving():
            if found:
                return self._go_to(found)
            *_, oldest = self._histories[0].backwards()
            self._histories[0].seek(oldest.start)
        return None

    def back_to_write(self, target: str | int) -> Hit:
        """Go back to just before the last write to an address, a variable or a range."""
        if not (found := self._last_write(target)):
            since = f"frame {self.earliest_frame:,}" if self.earliest_frame else "the start"
            raise UsageError(f"there has been no {WriteBreakpoint(target)} since {since}")
        with self.moving():
            return self._go_to(found)

    def last_write(self, target: str | int) -> Access | None:
        """Find that write without moving. None if there has been none since `earliest_frame`."""
        found = self._last_write(target)
        return found.hit.access if found else None

    @property
    def earliest_frame(self) -> int:
        """The frame in which the history begins."""
        checkpoints = self._histories[0].unbroken()
        return checkpoints[0].frame if checkpoints else self.machine.frame

    def recent_recording(self) -> tuple[Recording, int]:
        """A recording up to now from before the last frame, and the frame in which it starts."""
        with self.moving():
            return self._histories[0].recent_recording(self.machine.frame - 1)

    @contextmanager
    def moving(self) -> Iterator[None]:
        """Groups moves that have no keys or pokes between them, which saves comparing states."""
        for history in self._histories:
            history.begin_move()
        try:
            yield
        finally:
            for history in self._histories:
                history.end_move()
            self._forget_later_hits()

    def _run(self, target: StepTarget, breakpoints: Sequence[Breakpoint]) -> Hit | None:
        runner = BreakpointRunner(self.machine, breakpoints)
        with self.moving(), closing(runner.hits(target, self._checkpoint_if_due)) as moments:
            for hits in moments:
                if hit := self._act_on(hits):
                    self.processor = hit.processor
                    return hit
        return None

    def _step_to(self, find: Callable[..., Breakpoint | None], noun: str) -> Hit | None:
        """Run to where `find` says that a step ends. A step that never ends is undone."""
        focus, start = self.focus, self.machine.clock
        end = find(focus, end=limit_of(focus))
        breakpoints = [*self.breakpoints, *([self._bound(end, focus)] if end else [])]
        with self.moving():
            stepping.ignore_breakpoint_here(focus)
            if hit := self._run(StepTarget(limit_of(self.machine)), breakpoints):
                return None if hit.breakpoint is end else hit
            self._histories[0].seek(max(start, self._histories[0].checkpoints[0].start))
        raise UsageError(f"this {noun} does not end within ten emulated seconds")

    def _last_write(self, target: str | int) -> PastHit | None:
        return self._last_hit([self._bound(WriteBreakpoint(target), self._owner_of(target))])

    def _last_hit(self, breakpoints: Sequence[Breakpoint]) -> PastHit | None:
        with self.moving():
            return reverse.last_hit(self._histories[0], breakpoints, self.on_search)

    def _go_to(self, found: PastHit) -> Hit:
        self.processor = found.hit.processor
        self._history_of(self.processor).seek(found.clock)
        stepping.ignore_breakpoint_here(self.focus)
        return found.hit

    def _history_of(self, processor: str | None) -> History:
        return self._histories[processor != self.machine.processor]

    def _checkpoint_if_due(self) -> None:
        for history in self._histories:
            history.checkpoint_if_due()

    def _forget_later_hits(self) -> None:
        for each in self.breakpoints:
            each.trigger.forget_after(self.machine.seen_by(each.processor).clock)

    def _recall(self) -> bool:
        earlier = self._earlier(self._histories[0].checkpoints[0], self.machine.processor)
        for history, other in zip(self._histories, earlier, strict=False):
            start = history.checkpoints[0].start
            history.checkpoints[:0] = [each for each in other.checkpoints if each.start < start]
        return bool(earlier)

    def _earlier(self, first: Checkpoint, processor: str | None) -> Sequence[History]:
        """Replay the history before a checkpoint, with `processor`'s first. Any thread may ask.

        It gives none if the replay misses the checkpoint, as it does when a poke has been
        forgotten.
        """
        found = self.machine_before and self.machine_before(first.frame, FRAMES_RECALLED)
        if not found or (machine := found.seen_by(processor)).clock >= first.start:
            return ()
        earlier, then = Mover(machine), machine.spare()
        earlier.skip_to(StepTarget(first.start))
        then.firmware.restore(then.model, first.state)
        is_same = (machine.clock, repr(machine.cpu)) == (then.clock, repr(then.cpu))
        return earlier._histories if is_same else ()
