"""The abstract interpreter, which follows every path from a label at once.

Paths that meet are merged, and each loop is unrolled until no path goes round again.
"""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from beamkit_asm import checkpoints
from beamkit_asm.bounds import loops
from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.jump_targets import ADVICE, TargetResolver
from beamkit_asm.bounds.loops import Loop
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.state import BANK, State, Worklist
from beamkit_asm.bounds.unrolling import LoopContext, LoopUnroller, counter
from beamkit_asm.bounds.values import exactly, only
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.source import Origin

MOST_STEPS = 500_000
MOST_STEPS_IF_OPTIONAL = 100_000  # for a proof's many routines, and when supposing counts
DEEPEST_CALL = 40
DEEPEST_STACK = 256
ADDRESS_SIZE = 2
TRAPS = "JAM", "STP"  # these stop the CPU, so programs use them for a failed assertion

RETURNED = Location(-1)  # stands for wherever the routine returns to

Onward = Iterator[tuple[Location, State]]


class _ReplanError(Exception):
    """A computed jump has led back to itself, so the routine has to be planned again."""


class TooLongError(UnboundedError):
    """The analysis gave up, so trying it another way would be as slow."""


class CallFrame(NamedTuple):
    floor: int  # the stack's depth after its return
    is_outermost: bool  # its call was not seen, so bytes may be pushed above its return address


class Strategy(NamedTuple):
    """One way to follow a routine."""

    nested: Set[Location] | None  # as `loops.plan` takes it
    may_suppose: bool = False  # a count for each of a handler's loops that ends on data


class PathObserver:
    """Sees each step of every path, and may change its cycles or end it."""

    counts: Mapping[Location, range] = {}  # as if these had a @loop

    def begin(self, state: State) -> None:
        """Start afresh. A routine may be interpreted several times, and only the last counts."""

    def continues_at(self, instruction: Instruction, state: State, is_outermost: bool) -> bool:
        return True


class Interpreter:
    def __init__(
        self,
        summary: ProgramSummary,
        memory: Memory,
        entry: Location,
        counts: Mapping[Location, range],
        observer: PathObserver | None,
        strategy: Strategy,
    ) -> None:
        """`counts` says how often each instruction with a @loop may run."""
        counts = {**counts, **observer.counts} if observer else counts
        self.summary, self.memory, self.entry, self.observer = summary, memory, entry, observer
        self.code, self.cpu = summary.code, summary.cpu
        self.system_returns: dict[Origin, None] = {}  # the system calls that come back
        self.system_calls: dict[tuple[Origin, Location | None], None] = {}
        self.transfers: dict[tuple[Instruction, Location], None] = {}  # jumps with no @targets
        self.returns: dict[Instruction, int] = {}  # the routine's own, with the stack's depth after
        # Handlers are bounded even with no annotations, so more is inferred and listed as assumed.
        may_infer = summary.is_in_handler(entry)
        self._resolver = TargetResolver(summary, memory, may_infer=may_infer)
        self.instructions = self._resolver.fetched
        fetch, may_suppose = self._resolver.fetch, strategy.may_suppose
        self.context = LoopContext(
            summary,
            memory,
            entry,
            counts,
            fetch,
            self._visit,
            bool(observer),
            may_infer,
            may_suppose,
        )
        self._most_steps = MOST_STEPS_IF_OPTIONAL if observer or may_suppose else MOST_STEPS
        self._nested = None if strategy.nested is None else counts.keys() | strategy.nested
        self._plans: dict[Location, list[Location | Loop]] = {}
        self._frames: list[CallFrame] = []
        self._inferred: dict[Location, list[Location]] = {}  # the computed jumps that make loops
        self._open_jumps: set[tuple[Location, CallFrame]] = set()

    def run(self) -> State:
        while True:
            try:
                return self._run()
            except _ReplanError:
                self._plans, self._frames, self._open_jumps = {}, [], set()

    def _run(self) -> State:
        state, entry = State({}), self.entry
        self.cpu.forget_registers(state)
        state = self._arriving(state, entry)
        if self.observer:
            self.observer.begin(state)
        ends = self._routine(entry, state, CallFrame(-ADDRESS_SIZE, True), None)
        first, *others = ends or [State({})]
        for other in others:
            first.merge(other)
        return first

    def _routine(
        self, entry: Location, state: State, frame: CallFrame, site: Origin | None
    ) -> list[State]:
        """Interprets a routine, and gives the states in which it returns."""
        if len(self._frames) == DEEPEST_CALL:
            reason = f"calls and computed jumps nest over {DEEPEST_CALL} deep here, as in recursion"
            raise UnboundedError(reason, site)
        if entry not in self._plans:
            self._plans[entry] = loops.plan(self.code, entry, self._nested, self._inferred)
        waiting = Worklist()
        waiting.add(entry, state)
        self._frames.append(frame)
        self._visit(self._plans[entry], waiting)
        self._frames.pop()
        if RETURNED not in waiting:
            if self.observer or (self.context.may_infer and site):
                return []
            raise UnboundedError("no path from here returns", site)
        return list(waiting.take(RETURNED))

    def _visit(self, steps: list[Location | Loop], waiting: Worklist) -> None:
        for step in steps:
            if isinstance(step, Loop):
                if not step.members.isdisjoint(waiting):
                    LoopUnroller(self.context, step, waiting).follow()
            elif step in waiting:
                for state in waiting.take(step):
                    for location, after in self._step(step, state):
                        waiting.add(location, after)

    def _step(self, location: Location, state: State) -> Onward:
        instruction = self._resolver.fetch(location)
        self._keep_within_limits(instruction, state)
        if counts := self.context.counts.get(location):
            runs = frozenset(each + 1 for each in state[counter(location)] if each < counts[-1])
            if not runs:
                return
            state[counter(location)] = runs
        if location.bank != NO_BANK and self.code.is_in_one_of_the_rom_banks(location.address):
            self._stay_in_bank(instruction, state)
        if self.observer and not self.observer.continues_at(
            instruction, state, self._frames[-1].is_outermost
        ):
            return
        is_patched = self._resolver.patches.has_variants(instruction)
        if self.context.may_infer and not is_patched and instruction.mnemonic in TRAPS:
            self.memory.assume(instruction, "this is never reached, since it would stop the CPU")
            return
        yield from (self._execute_each_variant if is_patched else self._execute)(instruction, state)

    def _execute(self, instruction: Instruction, state: State) -> Onward:
        pushed, context = len(state.stack), self.context
        outcomes = self.cpu.execute(instruction, state, self.memory)
        if instruction.is_conditional:
            steps = context.forked_at if len(outcomes) > 1 else context.decided_at
            steps[instruction.location] = context.steps
        for taken, after in outcomes:
            if taken:
                yield from self._transfer(instruction, after, pushed)
            else:
                yield self._resolver.following(instruction), after

    def _execute_each_variant(self, patched: Instruction, state: State) -> Onward:
        planned = RETURNED, *self.code.successors(patched.location)
        ends = [
            end
            for form in self._resolver.patches.variants_of(patched, state)
            for end in self._execute(form, state.copy())
        ]
        yield from (end for end in ends if end[0] in planned)
        yield from self._follow_computed(patched, [end for end in ends if end[0] not in planned])

    def _follow_computed(self, jump: Instruction, ends: list[tuple[Location, State]]) -> Onward:
        """Follows jumps that the plan lacks, each as far as the routine's return.

        If one comes back to the same jump, it makes a loop, and the routine is planned again.
        """
        frame, inferred = self._frames[-1], self._inferred.get(jump.location, [])
        self.context.forked_at[jump.location] = self.context.steps
        new = [location for location, _ in ends if location not in inferred]
        if new and (jump.location, frame) in self._open_jumps:
            self._inferred[jump.location] = inferred + new
            raise _ReplanError
        for location, state in ends:
            if location in inferred:
                yield location, state
                continue
            self._open_jumps.add((jump.location, frame))
            returned = self._routine(location, state, frame, jump.origin)
            self._open_jumps.discard((jump.location, frame))
            yield from ((RETURNED, each) for each in returned)

    def _keep_within_limits(self, instruction: Instruction, state: State) -> None:
        checkpoints.check()
        self.context.steps += 1
        if self.context.steps > self._most_steps:
            reason = f"the analysis gave up here, after following {self._most_steps:,} instructions"
            raise TooLongError(reason, instruction.origin)
        if abs(state.depth) > DEEPEST_STACK:
            reason = f"the stack may move by more than {DEEPEST_STACK} bytes here"
            raise UnboundedError(reason, instruction.origin)

    def _stay_in_bank(self, instruction: Instruction, state: State) -> None:
        bank = instruction.location.bank
        if only(state[BANK]) not in (None, bank):
            reason = "the ROM bank that holds this line has been switched out before it runs"
            raise UnboundedError(reason, instruction.origin)
        if only(state[BANK]) is None:
            self.memory.assume(
                instruction, "the ROM bank that holds this line has been switched in"
            )
        self.memory.uses_banks = True
        state[BANK] = exactly(bank)

    def _transfer(self, instruction: Instruction, state: State, pushed: int) -> Onward:
        if instruction.flow is Flow.CALL:
            yield from self._call(instruction, state)
        elif (target := self._resolver.direct(instruction)) is not None:
            self.transfers[instruction, target] = None
            yield target, state
        elif instruction.location in self.code.declared:
            yield from self._dispatch(instruction, state)
        elif self._is_return(instruction, state, pushed):
            if self._frames[-1].is_outermost:
                deepest = self.returns.get(instruction, state.depth)
                self.returns[instruction] = max(deepest, state.depth)
            yield RETURNED, state
        else:
            ends, left = self._destinations(instruction, state, self._frames[-1])
            yield from ((RETURNED, each) for each in left)
            yield from self._follow_computed(instruction, ends)

    def _dispatch(self, instruction: Instruction, state: State) -> Onward:
        """A jump with @targets. They are in the plan, so a loop can go round through them."""
        self.context.forked_at[instruction.location] = self.context.steps
        for location in self._resolver.all_of(instruction, state):
            if location is None or not self.code.at(location):
                yield (
                    RETURNED,
                    self._return_from_system(instruction, location, state, self._frames[-1]),
                )
            else:
                yield location, self._arriving(state, location)

    def _is_return(self, instruction: Instruction, state: State, pushed: int) -> bool:
        """RTS may be used to jump, and JMP (pointer) to return. The stack's depth decides."""
        floor, is_outermost = self._frames[-1]
        if instruction.target is not None or self._resolver.is_redirected(instruction):
            return False
        is_plain = instruction.flow is Flow.RETURN and pushed <= instruction.ends_interrupt
        if is_outermost and not is_plain:
            # What was pulled may have been saved registers, unless the label starts a subroutine.
            return state.depth == floor and self.summary.is_only_called(self.entry)
        return state.depth <= floor

    def _call(self, instruction: Instruction, state: State) -> Onward:
        frame = CallFrame(state.depth - ADDRESS_SIZE, False)
        callees, returned = self._destinations(instruction, state, frame)
        for location, entered in callees:
            returned += self._routine(location, entered, frame, instruction.origin)
        for after in returned:
            if only(after.destination) == instruction.addresses.stop & 0xFFFF:
                yield self._resolver.following(instruction), after
            elif after.depth < frame.floor and after.depth <= self._frames[-1].floor:
                yield RETURNED, after  # it pulled its own return address, and used its caller's
            elif targets := self._chosen_from_table(instruction, after, frame):
                ends = [(each, self._arriving(after, each)) for each in targets]
                yield from self._follow_computed(instruction, ends)
            else:
                reason = "the routine changes its return address, so it may not come back here"
                raise UnboundedError(reason, instruction.origin)

    def _chosen_from_table(
        self, call: Instruction, after: State, frame: CallFrame
    ) -> list[Location]:
        """Where a call leads if a jump table follows it, as with `rst JumpTable`.

        A callee with one known destination is more likely to be skipping an inline argument.
        """
        is_choice = after.depth == frame.floor and only(after.destination) is None
        return self._resolver.in_table_after(call) if is_choice else []

    def _destinations(
        self, instruction: Instruction, state: State, frame: CallFrame
    ) -> tuple[list[tuple[Location, State]], list[State]]:
        """The states on arrival in the program, and the states on return from the system."""
        ends, left = [], []
        for location in self._resolver.all_of(instruction, state):
            if location is None or not self.code.at(location):
                left.append(self._return_from_system(instruction, location, state, frame))
            else:
                if instruction.location not in self.code.declared:
                    self.transfers[instruction, location] = None
                ends.append((location, self._arriving(state, location)))
        return ends, left

    def _return_from_system(
        self, instruction: Instruction, location: Location | None, state: State, frame: CallFrame
    ) -> State:
        """The system's cycles are not counted.

        It returns as a subroutine, or ends the interrupt.
        """
        self.system_calls[instruction.origin, location] = None
        state = state.copy()
        is_in_data = not self.code.is_instruction(self.code.after(instruction))
        if instruction.flow is Flow.CALL and is_in_data:
            reason = "data follows this call, so it is not known where the system returns to"
            raise UnboundedError(reason, instruction.origin)
        if frame.is_outermost:
            if len(state.stack) >= ADDRESS_SIZE and instruction.location not in self.code.declared:
                reason = "this jumps to the system with bytes on the stack, so it may come back"
                raise UnboundedError(reason + ADVICE, instruction.origin)
            return state
        self.system_returns[instruction.origin] = None
        self.cpu.forget_registers(state)
        self.memory.forget_overwritten(state, None, instruction)
        self.cpu.pull_return_address(state)
        return state

    def _arriving(self, state: State, location: Location) -> State:
        """A copy of the state, in which the ROM bank that holds `location` is selected."""
        arrived = state.copy()
        if bank := self.code.rom_bank_of(location):
            arrived[BANK] = exactly(bank)
        return arrived
