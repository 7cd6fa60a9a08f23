"""Where each of a program's stores may land, as far as the code just before it tells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice

from beamkit_asm.bounds.code import Code, Instruction, UnboundedError
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.state import Place, State
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, Values, only
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

NEIGHBOURHOODS = 16, 48  # instructions before a store, in which to look for its index's range
MOST_STEPS = 4000
STORED = "stored"  # the place for a value that goes to no one variable

Sources = Mapping[Location, Sequence[Instruction]]  # the instructions that lead to each location


@dataclass
class _Recorder(Memory):
    choices: dict[Instruction, set[Addresses]] = field(default_factory=lambda: defaultdict(set))
    last_place: Place = STORED

    def write(self, state: State, addresses: Addresses, instruction: Instruction) -> Place:
        self.choices[instruction].add(addresses)
        address = only(addresses)
        self.last_place = address if address is not None and address in self.variables else STORED
        return self.last_place


class Stores:
    def __init__(
        self,
        code: Code,
        cpu: Cpu,
        instructions: Sequence[Instruction],
        sources: Sources,
        patched: Set[Location] = frozenset(),
    ) -> None:
        self.code, self.cpu, self._sources, self._patched = code, cpu, sources, patched
        self.variables = {address for each in instructions for address in cpu.variables_of(each)}
        self._values: dict[Instruction, Values] = {}
        recorder = self._recorder()
        # Once as on a loop's first pass, and once as on any.
        for joins in set(), set(map(code.target_of, instructions)):
            self._read_straight_down(instructions, joins, recorder)
        self.known = {
            store: known
            for store, choices in recorder.choices.items()
            if (known := set(filter(None, choices)))
        }
        self.unknown = {store for store, choices in recorder.choices.items() if None in choices}
        self.narrowed = cache(self._narrowed)

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self._values)

    def __contains__(self, instruction: Instruction) -> bool:
        return instruction in self._values

    def _recorder(self) -> _Recorder:
        return _Recorder(self.code, self.variables, patched=self._patched)

    def _fresh_state(self) -> State:
        state = State({})
        self.cpu.forget_registers(state)
        return state

    def _read_straight_down(
        self, instructions: Sequence[Instruction], joins: Set[Location | None], recorder: _Recorder
    ) -> None:
        state, expected = State({}), None
        for each in instructions:
            if each.location != expected or each.location in joins:
                state = self._fresh_state()
            if each.flow is Flow.NEXT:
                with suppress(UnboundedError):
                    self.cpu.execute(each, state, recorder)
                if each in recorder.choices:
                    self._values[each] = state[recorder.last_place]
            expected = self.code.after(each) if each.flow in (Flow.NEXT, Flow.BRANCH) else None

    def hits(self, store: Instruction, wanted: Set[int]) -> Addresses:
        """Those of some addresses that a store may write to. None if it may write to any."""
        if store in self.unknown:
            pages = self._pages_of(store)
            if pages == ANY_BYTE:
                return None
            # An index may carry into the next page.
            return frozenset(at for at in wanted if {at >> 8, (at >> 8) - 1} & pages)
        found = frozenset().union(*self.known.get(store, ())) & wanted
        return found and found & (self.narrowed(store) or found)

    def _pages_of(self, store: Instruction) -> Values:
        """All that the program ever puts in the high byte of a store's pointer."""
        address = self.cpu.high_byte_of_pointer(store)
        if address is None:
            return ANY_BYTE
        assembled = map(self.code.byte_at, self.code.written_by(store.location, address))
        stored = (self._values[each] for each in self._writers.get(address, ()))
        return frozenset(each for each in assembled if each is not None).union(*stored)

    @cached_property
    def _writers(self) -> dict[int, list[Instruction]]:
        writers = defaultdict(list)
        for store, choices in self.known.items():
            for address in frozenset().union(*choices):
                writers[address].append(store)
        return writers

    def _narrowed(self, store: Instruction) -> Addresses:
        """Its addresses, from following the loops around it until they bring nothing new."""
        for size in NEIGHBOURHOODS:
            addresses = self._within(store, set(islice(self._leading_to(store.location), size)))
            if addresses and len(addresses) < len(ANY_BYTE):
                return addresses
        return None

    def _within(self, store: Instruction, region: set[Location]) -> Addresses:
        entrances = [each for each in region if self._is_entrance(each, region)] or region
        waiting = [(each, self._fresh_state()) for each in sorted(entrances)]
        recorder, joined = self._recorder(), dict[Location, State]()
        for _ in range(MOST_STEPS):
            if not waiting:
                choices = recorder.choices[store]
                return None if None in choices else frozenset().union(*filter(None, choices))
            location, state = waiting.pop()
            is_join = len(self._sources.get(location, ())) > 1 or location in entrances
            if location in region and (not is_join or _widens(joined, location, state)):
                waiting += self._step(location, state, recorder)
        return None

    def _leading_to(self, location: Location) -> Iterator[Location]:
        """The nearest first, and not through any call."""
        found = [location]
        for each in found:
            yield each
            for source in self._sources.get(each, ()):
                if source.flow is not Flow.CALL and source.location not in found:
                    found.append(source.location)

    def _is_entrance(self, location: Location, region: Set[Location]) -> bool:
        sources = self._sources.get(location, ())
        is_inner = (each.location in region and each.flow is not Flow.CALL for each in sources)
        return not sources or not all(is_inner)

    def _step(
        self, location: Location, state: State, recorder: _Recorder
    ) -> list[tuple[Location, State]]:
        instruction = self.code.at(location)
        if instruction is None or instruction.flow is Flow.CALL:
            return []
        try:
            outcomes = self.cpu.execute(instruction, state, recorder)
        except UnboundedError:
            return [(each, self._fresh_state()) for each in self.code.successors(location)]
        targets = self.code.declared.get(location) or [self.code.target_of(instruction)]
        return [
            (place, after.copy())
            for taken, after in outcomes
            for place in (targets if taken else [self.code.after(instruction)])
            if place
        ]


def _widens(joined: dict[Location, State], location: Location, state: State) -> bool:
    """Merge in what has reached a location before, and say whether the state adds to it."""
    state.stack, state.depth = (), 0
    if earlier := joined.get(location):
        state.merge(earlier)
    joined[location] = state.copy()
    return not (earlier and earlier.knows_the_same_as(state))
