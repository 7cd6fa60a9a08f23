"""The most cycles from one instruction to others, for the proof that handlers meet deadlines."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from beamkit_asm.bounds import loops
from beamkit_asm.bounds.analysis import Analysis
from beamkit_asm.bounds.code import Code, Instruction, UnboundedError
from beamkit_asm.bounds.graph import explore, inverted
from beamkit_asm.bounds.interpreter import Interpreter, PathObserver
from beamkit_asm.bounds.likely_targets import LikelyTargets, stored_register
from beamkit_asm.bounds.loop_dependencies import LoopDependencies, is_straight
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.result import Note
from beamkit_asm.bounds.state import ExecutedPath, State, backwards
from beamkit_asm.bounds.values import Values, either, exactly
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_asm.source import Origin

MASKS, UNMASKS = ("SEI", "di"), ("CLI", "ei")
PUSHES = "PHA", "PHX", "PHY", "push"
REGISTERS = frozenset("abcdehlxy")
WAITS = "waits"  # the place in a state that counts the waits for the beam so far
MOST_WAITS = 1024

Surcharge = Callable[[Instruction], int]  # what a chip may add to an instruction's own cycles


class Arrival(NamedTuple):
    """The worst path to the start of an instruction."""

    cycles: int
    path: ExecutedPath
    least: int  # the cycles of the best path

    def first_outside(self, locations: Collection[Location]) -> Origin | None:
        """The line of the path's first instruction that is not at one of `locations`."""
        outside = [each for each, _ in backwards(self.path) if each.location not in locations]
        return outside[-1].origin if outside else None


@dataclass
class Paths:
    """All the paths from one place. The count of cycles restarts at each wait for the beam."""

    arrivals: dict[tuple[Instruction, int], Arrival]  # by how many waits have come before
    end: Arrival | None  # None if the paths were only followed as far as they may write
    writes: Mapping[Instruction, Set[int] | None]  # the addresses, if they are known
    system_calls: Sequence[Origin]  # that come back
    assumed: Sequence[Note]
    stored: Mapping[Instruction, Values]  # what each store of a register may be given
    varying_polls: Sequence[
        Instruction
    ]  # polling loops that wait for a value which is not constant

    @property
    def instructions(self) -> list[Instruction]:
        return [instruction for instruction, _ in self.arrivals]

    @property
    def unmasks(self) -> bool:
        return any(each.mnemonic in UNMASKS for each in self.instructions)


class CountingRules(NamedTuple):
    """The rules by which the cycles along a path are counted."""

    surcharge: Surcharge
    polls: Mapping[Location, int]  # each read in a polling loop, with the cycles to add for it
    # The instructions that wait for the beam, each with the cycles from which the count restarts.
    waits: Mapping[Location, int] = {}
    start: int = 0  # the most cycles that have passed before the first instruction
    avoided: Collection[Location] = ()  # instructions that are assumed not to be reached
    least_surcharge: Surcharge = lambda _: 0
    soonest_start: int = 0


@dataclass
class _ArrivalRecorder(PathObserver):
    """Records the least and the most cycles with which each instruction is reached."""

    rules: CountingRules
    ends: Callable[[Instruction, State, bool], bool] = lambda *_: False  # where to stop following

    def __post_init__(self) -> None:
        self.counts = dict.fromkeys(self.rules.polls, range(1, 2))

    def begin(self, state: State) -> None:
        self.arrivals: dict[tuple[Instruction, int], Arrival] = {}
        self.stored: dict[Instruction, Values] = {}
        self.at_polls: dict[Instruction, State] = {}
        state.least, state.most = self.rules.soonest_start, self.rules.start
        state[WAITS] = exactly(0)

    def continues_at(self, instruction: Instruction, state: State, is_outermost: bool) -> bool:
        rules = self.rules
        if instruction.location in rules.avoided:
            return False
        self._note(instruction, state)
        if instruction.location in rules.waits:
            state.least, state.most, state.worst_path = 0, rules.waits[instruction.location], None
            state[WAITS] = frozenset(min(each + 1, MOST_WAITS) for each in state[WAITS])
        state.most += rules.surcharge(instruction) + rules.polls.get(instruction.location, 0)
        state.least += rules.least_surcharge(instruction)
        return not self.ends(instruction, state, is_outermost)

    def _note(self, instruction: Instruction, state: State) -> None:
        way = Arrival(state.most, state.worst_path, state.least)
        for key in ((instruction, waits) for waits in state[WAITS]):
            known = self.arrivals.get(key, way)
            worst = way if way.cycles > known.cycles else known
            self.arrivals[key] = worst._replace(least=min(way.least, known.least))
        if (register := stored_register(instruction)) in REGISTERS:
            self.stored[instruction] = either(
                state[register], self.stored.get(instruction, state[register])
            )
        if instruction.location in self.rules.polls:
            self.at_polls.setdefault(instruction, state.copy()).merge(state)


class WorstPaths:
    """Locations are as a machine gives them. Each method may raise UnboundedError."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.summary = analysis.summary_of(
            analysis.annotations.code_from(None)
        )  # of the whole program
        self.computed_targets = cache(LikelyTargets(self.summary).of_computed)

    def _code_at(self, location: Location) -> Code:
        indexes = self.analysis.program.indexes_at(location)
        return self.analysis.annotations.code_from(indexes[0] if indexes else None)

    def through(self, entry: Location, rules: CountingRules) -> Paths:
        """The paths from `entry` to the routine's return."""
        return self._follow(entry, _ArrivalRecorder(rules), is_whole=True)

    def towards(
        self,
        entry: Location,
        rules: CountingRules,
        goals: Collection[Location],
        addresses: Set[int] = frozenset(),
    ) -> Paths:
        """The paths from `entry`, as far as they may still reach a goal or store to `addresses`."""
        code = self._code_at(entry)
        summary, graph = self.analysis.summary_of(code), code.reach([entry], calls=True)

        def is_open(at: Location) -> bool:
            instruction = code.at(at)
            if not instruction or at in goals:
                return at in goals
            stores = summary.every_store
            hits = stores.hits(instruction, addresses) if instruction in stores else frozenset()
            return bool(addresses and hits != frozenset()) or leads_anywhere(summary, instruction)

        leading = explore(filter(is_open, graph), inverted(graph).__getitem__)

        def ends(instruction: Instruction, state: State, is_outermost: bool) -> bool:
            is_past = instruction.location in graph and instruction.location not in leading
            return is_outermost and is_past

        return self._follow(entry, _ArrivalRecorder(rules, ends), is_whole=False)

    def masked(self, site: Instruction, surcharge: Surcharge) -> int:
        """The most cycles from an instruction that masks interrupts, until they are let in."""
        found = [0]

        def ends(instruction: Instruction, state: State, _: bool) -> bool:
            # A PLP of flags that were pushed within the stretch leaves the mask as it is.
            restores = instruction.mnemonic == "PLP" and not state.stack
            is_end = restores or instruction.ends_interrupt or instruction.mnemonic in UNMASKS
            if is_end:
                found.append(state.most + instruction.opcode.cycles)
            return is_end

        observer = _ArrivalRecorder(CountingRules(surcharge, {}), ends)
        routine, end = self.analysis.interpret(
            self._code_at(site.location), site.location, observer
        )
        if routine.system_calls:
            raise UnboundedError("it goes into the system", next(iter(routine.system_calls))[0])
        if end.worst_path:
            reason = "it returns with interrupts still masked"
            raise UnboundedError(reason, end.worst_path[0].origin)
        return max(found)

    def _follow(self, entry: Location, observer: _ArrivalRecorder, is_whole: bool) -> Paths:
        routine, end = self.analysis.interpret(self._code_at(entry), entry, observer)
        return Paths(
            observer.arrivals,
            Arrival(end.most, end.worst_path, end.least) if is_whole and end.worst_path else None,
            {store: _addresses(routine, store) for store in routine.memory.written},
            list(routine.system_returns),
            self.analysis.assumed_by(routine, end),
            observer.stored,
            [poll for poll, state in observer.at_polls.items() if _may_vary(poll, state, routine)],
        )

    def reachable(self, starts: Iterable[Location]) -> tuple[list[Instruction], list[Instruction]]:
        """The instructions that `starts` lead to, and those that an unknown jump may also reach.

        The second list leaves out the handlers, and code that only the program's start leads to.
        """
        summary, code = self.summary, self.summary.code
        certain = list(filter(None, map(code.at, explore(starts, self._successors))))
        if not any(leads_anywhere(summary, each) for each in certain):
            return certain, []
        handlers, known = summary.handlers.running, set(certain)
        tops = [
            each.location
            for each in summary.instructions
            if not summary.predecessors(each.location) and each.location not in handlers
            if each.location != code.entry and each.location.address not in code.map.resets
        ]
        found = map(code.at, code.reach(tops, calls=True))
        return certain, [each for each in found if each and each not in known]

    def _successors(self, location: Location) -> Sequence[Location]:
        """The next instructions, with the likely targets of a computed jump."""
        code = self.summary.code
        jump = None if location in code.declared else code.at(location)
        computed = self.computed_targets(jump) if jump else None
        return [*code.successors(location, calls=True), *sorted(filter(None, computed or ()))]

    def is_poll(self, location: Location) -> bool:
        """Whether an instruction is in a loop that does nothing but wait for the beam."""
        summary = self.analysis.summary_of(self._code_at(location))
        dependencies = (
            _dependencies_around(location, summary) if summary.code.at(location) else None
        )
        return bool(
            dependencies
            and dependencies.only_waits
            and dependencies.inputs & summary.code.map.polled.keys()
        )

    def is_after_call(self, location: Location) -> bool:
        return any(each.flow is Flow.CALL for each in self.summary.predecessors(location))


def _addresses(routine: Interpreter, store: Instruction) -> Set[int] | None:
    """A store's addresses. An unknown one counts as having none if it cannot reach a chip."""
    addresses, stores = routine.memory.written[store], routine.summary.every_store
    if addresses is None and store in stores.unknown:
        chips = frozenset().union(*routine.code.map.chips)
        return frozenset() if stores.hits(store, chips) == frozenset() else None
    return addresses


def _may_vary(poll: Instruction, state: State, routine: Interpreter) -> bool:
    """Whether anything but a chip and constants decides when a polling loop ends."""
    dependencies, chips = (
        _dependencies_around(poll.location, routine.summary),
        set().union(*routine.code.map.chips),
    )
    return not dependencies or any(len(state[each]) > 1 for each in dependencies.inputs - chips)


def _dependencies_around(location: Location, summary: ProgramSummary) -> LoopDependencies | None:
    """Those of the innermost loop around a location, if that loop is straight."""
    code = summary.code
    loop = loops.innermost(code, location, {location}).get(location)
    body = list(filter(None, map(code.at, sorted(loop.members)))) if loop else []
    if not loop or not is_straight(body):
        return None
    return LoopDependencies(
        body, loop.exits, summary.cpu, Memory(code, patched=summary.patched.keys())
    )


def leads_anywhere(summary: ProgramSummary, instruction: Instruction) -> bool:
    """Whether an instruction jumps somewhere that neither its bytes nor an annotation says."""
    code, location = summary.code, instruction.location
    if location in code.declared or instruction.flow in (Flow.NEXT, Flow.HALT, Flow.SET_STACK):
        return False
    if instruction.flow is Flow.RETURN:
        return any(each.mnemonic in PUSHES for each in summary.predecessors(location))
    if any(at in summary.patched for at in map(location.at, instruction.addresses)):
        return not summary.holds_old_vector(location.address + 1)
    if instruction.flow is Flow.JUMP_INDIRECT:
        return not summary.holds_old_vector(instruction.operand)
    target = code.target_of(instruction)
    return not target or not (code.at(target) or target.address in code.map.system)
