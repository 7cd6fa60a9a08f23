"""Unrolls a loop until no path goes round again, or else finds some other limit to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import count

from beamkit_asm.bounds import beam_waits
from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.loop_dependencies import LoopDependencies, is_straight
from beamkit_asm.bounds.loops import Loop
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.result import Note
from beamkit_asm.bounds.state import ExecutedPath, State, Worklist
from beamkit_asm.bounds.values import exactly
from beamkit_asm.location import Location

BYTE_ITERATIONS, WORD_ITERATIONS = 0x100, 0x10000
MOST_FORKING_ITERATIONS = 1024  # any one-byte counter would have run out long before
# Instructions to follow in a loop that scans data, in case the data is known and has an end.
PATIENCE, PATIENCE_WHEN_SUPPOSING = 10_000, 1000
MOST_SUPPOSED = 1 << 32  # cycles. A higher figure would be useless, and slow to reach.

NEVER_ENDS = "this loop never ends, so there is no return to count to"
HAS_NO_COUNT = (
    "this loop has no count that can be worked out: it polls, or depends on a value that is not "
    "known or that an interrupt changes. If it has a limit, give it here, as in `; @loop 16`"
)
NESTS_ON_DATA = (
    "this loop's count depends on data, and so do those of too many loops inside it. "
    "Give each its limit, as in `; @loop 16`"
)


class NoCountError(UnboundedError):
    def __init__(self, loop: Loop, last: Instruction) -> None:
        super().__init__(HAS_NO_COUNT if loop.exits else NEVER_ENDS, last.origin)
        self.loop = loop


@dataclass
class LoopContext:
    """What the loops of one routine share with its interpreter."""

    summary: ProgramSummary
    memory: Memory
    entry: Location
    counts: Mapping[Location, range]  # how often each instruction with a @loop may run
    fetch: Callable[[Location], Instruction]
    visit: Callable[[list[Location | Loop], Worklist], None]
    may_end_paths: bool
    may_infer: bool
    may_suppose: bool
    steps: int = 0
    # The last step at which each branch had a known outcome, and at which it could go both ways.
    decided_at: dict[Location, int] = field(default_factory=dict)
    forked_at: dict[Location, int] = field(default_factory=dict)
    supposed: dict[Loop, Note] = field(default_factory=dict)


class LoopUnroller:
    """Follows a loop from one entry into it. States that leave are added to `outside`."""

    def __init__(self, context: LoopContext, loop: Loop, outside: Worklist) -> None:
        self.context, self.loop, self.outside = context, loop, outside
        self.inside = Worklist({each: outside.pop(each) for each in outside.keys() & loop.members})
        self.counted = [at for at in loop.body if isinstance(at, Location) and at in context.counts]
        # If the loop is entered midway, the first part of an iteration is not counted.
        self.iterations = 0 if self.inside.keys() == {min(loop.members)} else -1
        self._began = self._last_began = context.steps
        self._last_paths: list[ExecutedPath] = []
        self._has_left = False

    @property
    def last(self) -> Instruction:
        return self.context.fetch(self.loop.back_edges[-1])

    def follow(self) -> None:
        for state in self.inside.states():
            state.known |= dict.fromkeys(map(counter, self.counted), exactly(0))
        earlier = Worklist()
        for number in count(1):
            self._iterate()
            if not self.inside:
                break
            # Comparing with the state at each power of two finds a cycle of any length (Brent).
            is_checkpoint = number & (number - 1) == 0
            if self.inside.knows_the_same_as(earlier) or self._has_no_count(is_checkpoint):
                self._end_without_count()
                return
            if self.iterations == BYTE_ITERATIONS and self._end_as_search(BYTE_ITERATIONS):
                return
            if is_checkpoint:
                earlier = self.inside.snapshot()
        if self.counted and not self._has_left and not self.context.may_end_paths:
            reason = "the loop cannot end within the count that its @loop gives"
            raise UnboundedError(reason, self.context.fetch(self.counted[0]).origin)

    def _iterate(self) -> None:
        self._last_began, self.iterations = self.context.steps, self.iterations + 1
        self._last_paths = [each.worst_path for each in self.inside.states()]
        self.context.visit(self.loop.body, self.inside)
        for location in [each for each in self.inside if each not in self.loop.members]:
            for state in self.inside.take(location):
                self._leave(location, state)

    def _leave(self, location: Location, state: State) -> None:
        """A path that leaves before the least count of its @loop is dropped."""
        counts = self.context.counts
        is_early = any(max(state[counter(at)]) < counts[at][0] for at in self.counted)
        state.forget(*map(counter, self.counted))
        if not is_early or self._began_midway():
            self.outside.add(location, state)
            self._has_left = True

    def _began_midway(self) -> bool:
        """Whether some iterations may have run before the routine's label was reached."""
        entry, members = self.context.entry, self.loop.members
        if entry not in members:
            return False
        return entry != min(members) or self.context.summary.has_side_entrance(members)

    def _has_no_count(self, is_checkpoint: bool) -> bool:
        """Whether to stop unrolling. With a moving pointer, the states would never repeat."""
        context, exits = self.context, self.loop.exits
        if self.counted or self.iterations > WORD_ITERATIONS:
            return not self.counted
        forked = {at for at in exits if context.forked_at.get(at, 0) > self._last_began}
        if self.iterations > MOST_FORKING_ITERATIONS and forked == exits:
            return True
        decided = {at for at in exits if context.decided_at.get(at, 0) > self._last_began}
        if not is_checkpoint or not forked or decided - forked:
            return False
        patience = PATIENCE_WHEN_SUPPOSING if context.may_suppose else PATIENCE
        is_long = context.steps - self._began > patience
        return self.loop in context.supposed or (is_long and self._ends_on_data())

    def _ends_on_data(self) -> bool:
        dependencies = self._last_iteration()
        return dependencies.scans_data and dependencies.counter_states == 1

    def _last_iteration(self) -> LoopDependencies:
        """The dependencies along the costliest path of the last iteration."""
        path, steps = next(self.inside.states()).worst_path, []
        while path and not any(path is each for each in self._last_paths):
            steps.append(path[0])
            path = path[2]
        return self._dependencies_along(steps[::-1] or [self.last])

    def _dependencies_along(self, path: list[Instruction]) -> LoopDependencies:
        return LoopDependencies(
            path, self.loop.exits, self.context.summary.cpu, self.context.memory
        )

    def _end_without_count(self) -> None:
        """Finds another limit for a loop that unrolling does not end, or raises NoCountError."""
        if self.context.may_suppose and not self.loop.exits:
            self.context.memory.assume(self.last, "this endless loop is never reached")
        elif not (
            self._end_as_polling()
            or self._end_as_search(WORD_ITERATIONS)
            or self._end_as_supposed()
        ):
            raise NoCountError(self.loop, self.last)

    @property
    def _may_infer(self) -> bool:
        is_one_state = sum(1 for _ in self.inside.states()) == 1
        return (
            self.context.may_infer and bool(self.loop.exits) and not self.counted and is_one_state
        )

    @property
    def _body(self) -> list[Instruction]:
        return [self.context.fetch(each) for each in sorted(self.loop.members)]

    def _end_as_polling(self) -> bool:
        summary = self.context.summary
        wait = self._may_infer and beam_waits.longest(self.loop, self._body, self.inside, summary)
        if wait:
            self.context.memory.assume(self.last, f"this polling loop ends within {wait:,} cycles")
            self._end_after(wait)
        return bool(wait)

    def _end_as_search(self, most_iterations: int) -> bool:
        """Limits a loop by the number of states that it can have, if that is small enough."""
        if not self._may_infer or not is_straight(self._body):
            return False
        iterations = self._dependencies_along(self._body).states
        if not iterations or not BYTE_ITERATIONS <= iterations <= most_iterations:
            return False
        text = "this loop ends, and the data that it tests does not change while it runs"
        self.context.memory.assume(self.last, text)
        self._end_within(iterations)
        return True

    def _end_as_supposed(self) -> bool:
        """Limits a loop by a supposed count, since only its data could tell the real one."""
        if not self._may_infer or not self.context.may_suppose:
            return False
        dependencies, memory_map = self._last_iteration(), self.context.memory.map
        if polled := dependencies.awaited & memory_map.polled.keys():
            wait = max(waits[-1][1] for at, waits in memory_map.polled.items() if at in polled)
            self._suppose(f"this loop, which polls a chip, ends within {wait:,} cycles")
            self._end_after(wait + self._cost_of_any_iteration())
            return True
        if iterations := self._likely_iterations(dependencies):
            self._suppose(f"this loop, which ends on data, runs at most {iterations:,} times")
            self._end_within(iterations)
        return bool(iterations)

    def _likely_iterations(self, dependencies: LoopDependencies) -> int | None:
        if dependencies.awaited:
            return (
                WORD_ITERATIONS
                if dependencies.awaited <= {*self.context.memory.map.random}
                else None
            )
        # Several jumps to one top may be loops within each other, each with a count.
        is_counting = (
            dependencies.counter_states >= BYTE_ITERATIONS and len(self.loop.back_edges) == 1
        )
        if not dependencies.scans_data and not is_counting:
            return None
        return (
            WORD_ITERATIONS if dependencies.counter_states >= WORD_ITERATIONS else BYTE_ITERATIONS
        )

    def _suppose(self, text: str) -> None:
        self.context.supposed[self.loop] = Note(self.last.origin, text)

    def _end_within(self, iterations: int) -> None:
        if self.iterations < iterations:
            cost = self._cost_of_any_iteration()
            self._end_after(cost * max(0, iterations - self.iterations - 1))

    def _cost_of_any_iteration(self) -> int:
        """Iterates and widens to a fixed point, so that the cost holds for every iteration."""
        while self.inside:
            earlier = self.inside.snapshot()
            self._iterate()
            if self.inside.widen(earlier):
                before, after = (
                    [at.most for at in each.states()] for each in (earlier, self.inside)
                )
                return max(0, max(after) - min(before))
        return 0

    def _end_after(self, cycles: int) -> None:
        """Adds cycles to the worst case, and takes the exits of one last iteration."""
        for state in self.inside.states():
            state.charge(self.last, 0, cycles)
            if self.context.supposed and state.most > MOST_SUPPOSED:
                raise UnboundedError(NESTS_ON_DATA, self.last.origin)
        self._iterate()


def counter(location: Location) -> str:
    """The place that holds how often an instruction with a @loop has run."""
    return f"runs of {location.packed}"
