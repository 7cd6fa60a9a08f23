"""Where each of a program's stores may write, as far as the code just before it tells."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import Self

from beamkit_asm import checkpoints
from beamkit_asm.bounds.code import Code, Instruction, UnboundedError
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.state import Place, State
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, Values, only
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

NEIGHBOURHOODS = 16, 48  # instructions before a store, in which to look for its index's range
MOST_STEPS = 4000
NEARBY = 6  # instructions, from a load to the store that copies it
STORED = "stored"  # the place for a stored value whose address is not a single variable

Predecessors = Callable[[Location], Sequence[Instruction]]
Block = tuple[Instruction, ...]


@dataclass
class _StoreRecorder(Memory):
    choices: dict[Instruction, set[Addresses]] = field(default_factory=lambda: defaultdict(set))
    values: dict[Instruction, Values] = field(default_factory=dict)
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
        predecessors: Predecessors,
        patched: Set[Location] = frozenset(),
        whole: Self | None = None,
    ) -> None:
        self.code, self.cpu, self._predecessors, self._patched = code, cpu, predecessors, patched
        self.variables: set[int] = {
            address for each in instructions for address in cpu.variables_of(each)
        }
        self._joins: set[Location] = {
            target for each in instructions if (target := code.target_of(each))
        }
        if whole:
            self.variables |= whole.variables
            self._joins |= whole._joins
        stores = self._stores_among(instructions)
        on_first_pass = self._blocks(instructions, stores, joins=set())
        self._straight = on_any_pass = list(self._blocks(instructions, stores, self._joins))
        recorder = self._run(dict.fromkeys([*on_first_pass, *on_any_pass]))
        self._values = recorder.values
        self.known = {
            store: known
            for store, choices in recorder.choices.items()
            if (known := set(filter(None, choices)))
        }
        self.unknown = {store for store, choices in recorder.choices.items() if None in choices}
        self.narrowed, self._within = cache(self._narrowed), cache(self._addresses_within)
        self._stored_at = cache(self._values_stored_at)

    def __iter__(self) -> Iterator[Instruction]:
        return iter(self._values)

    def __contains__(self, instruction: Instruction) -> bool:
        return instruction in self._values

    def value_of(self, store: Instruction) -> Values:
        return self._values[store]

    def value_while(self, store: Instruction, address: int, held: Values) -> Values:
        """What a store writes, if `address` holds one of `held` at the start of its basic block."""
        return self._run([self._block_of[store]], {address: held}).values.get(store, ANY_BYTE)

    @cached_property
    def _block_of(self) -> dict[Instruction, Block]:
        return {each: block for block in self._straight for each in block}

    def values_on_entering(self, location: Location) -> dict[Instruction, Values]:
        """What each store after a location writes, if a patched branch lands there."""
        block = []
        while (each := self.code.at(location)) and each.flow in (Flow.NEXT, Flow.BRANCH):
            block.append(each)
            location = self.code.after(each)
        return self._run([tuple(block)]).values

    def _recorder(self) -> _StoreRecorder:
        return _StoreRecorder(self.code, self.variables, patched=self._patched)

    def _fresh_state(self) -> State:
        state = State({})
        self.cpu.forget_registers(state)
        return state

    def _stores_among(self, instructions: Sequence[Instruction]) -> set[Instruction]:
        """Whether an instruction writes to memory depends only on its opcode."""
        examples = {each.opcode.code: (each,) for each in instructions}
        codes = {each.opcode.code for each in self._run(examples.values()).choices}
        return {each for each in instructions if each.opcode.code in codes}

    def _blocks(
        self,
        instructions: Sequence[Instruction],
        stores: Set[Instruction],
        joins: Set[Location],
    ) -> Iterator[Block]:
        """The basic blocks, each cut short after its last store. A block also ends at `joins`."""
        start, end, expected = 0, 0, None
        for index, each in enumerate(instructions):
            if each.location != expected or each.location in joins:
                yield tuple(instructions[start:end])
                start = index
            if each in stores:
                end = index + 1
            expected = self.code.after(each) if each.flow in (Flow.NEXT, Flow.BRANCH) else None
        yield tuple(instructions[start:end])

    def _run(self, blocks: Iterable[Block], known: Mapping[Place, Values] = {}) -> _StoreRecorder:
        recorder = self._recorder()
        for block in blocks:
            checkpoints.check()
            state = self._fresh_state()
            state.known |= known
            for each in block:
                if each.flow is Flow.NEXT:
                    with suppress(UnboundedError):
                        self.cpu.execute(each, state, recorder)
                    if each in recorder.choices:
                        recorder.values[each] = state[recorder.last_place]
        return recorder

    def hits(self, store: Instruction, wanted: Set[int]) -> Addresses:
        """Which of the `wanted` addresses a store may write to. None if it may write anywhere."""
        if store in self.unknown:
            pages = self.pages_of(store)
            if pages == ANY_BYTE:
                return None
            # An index may carry into the next page.
            return frozenset(at for at in wanted if {at >> 8, (at >> 8) - 1} & pages)
        found = frozenset().union(*self.known.get(store, ())) & wanted
        return found and found & (self.narrowed(store) or found)

    def pages_of(self, store: Instruction) -> Values:
        """All that the program ever puts in the high byte of an instruction's pointer."""
        address = self.cpu.high_byte_of_pointer(store)
        if address is None:
            return ANY_BYTE
        assembled = map(self.code.byte_at, self.code.written_by(store.location, address))
        return self._stored_at(address).union(each for each in assembled if each is not None)

    def _values_stored_at(self, address: int) -> Values:
        return frozenset().union(*map(self._values.__getitem__, self._writers[address]))

    @cached_property
    def starting_at(self) -> dict[int, list[Instruction]]:
        """The stores, by the lowest address that each may write to."""
        return self._index(lambda choices: set(map(min, choices)))

    @cached_property
    def _writers(self) -> dict[int, list[Instruction]]:
        return self._index(lambda choices: frozenset().union(*choices))

    def _index(self, keys: Callable[[set[Values]], Set[int]]) -> dict[int, list[Instruction]]:
        stores = defaultdict(list)
        for store, choices in self.known.items():
            for address in keys(choices):
                stores[address].append(store)
        return stores

    def _narrowed(self, store: Instruction) -> Addresses:
        """A store's addresses, from interpreting the loops around it to a fixed point."""
        for size in NEIGHBOURHOODS:
            region = frozenset(islice(self._leading_to(store.location), size))
            addresses = self._within(region).get(store)
            if addresses and len(addresses) < len(ANY_BYTE):
                return addresses
        return None

    def _addresses_within(self, region: frozenset[Location]) -> dict[Instruction, Values]:
        """The addresses of each store in a region, where known. A loop's stores share the work."""
        entrances = [each for each in region if self._is_entrance(each, region)] or region
        waiting = [(each, self._fresh_state()) for each in sorted(entrances)]
        recorder, joined = self._recorder(), dict[Location, State]()
        checkpoints.check()
        for _ in range(MOST_STEPS):
            if not waiting:
                return {
                    store: frozenset().union(*filter(None, choices))
                    for store, choices in recorder.choices.items()
                    if None not in choices
                }
            location, state = waiting.pop()
            is_join = len(self._predecessors(location)) > 1 or location in entrances
            if location in region and (not is_join or _widens(joined, location, state)):
                waiting += self._step(location, state, recorder)
        return {}

    def _leading_to(self, location: Location) -> Iterator[Location]:
        """The instructions that lead to a location, nearest first, and not through any call."""
        found = [location]
        yield location
        for each in found:
            for earlier in self._predecessors(each):
                if earlier.flow is not Flow.CALL and earlier.location not in found:
                    found.append(earlier.location)
                    yield earlier.location

    def _is_entrance(self, location: Location, region: Set[Location]) -> bool:
        predecessors = self._predecessors(location)
        is_inner = (each.location in region and each.flow is not Flow.CALL for each in predecessors)
        return not predecessors or not all(is_inner)

    def _step(
        self, location: Location, state: State, recorder: _StoreRecorder
    ) -> list[tuple[Location, State]]:
        instruction = self.code.at(location)
        if instruction is None or instruction.flow is Flow.CALL:
            return []
        try:
            outcomes = self.cpu.execute(instruction, state, recorder)
        except UnboundedError:
            return [(each, self._fresh_state()) for each in self.code.successors(location)]
        targets, following = self.code.targets_of(instruction), [self.code.after(instruction)]
        return [
            (place, after.copy())
            for taken, after in outcomes
            for place in (targets if taken else following)
            if place
        ]


def is_load_for(load: Instruction, store: Instruction) -> bool:
    """Whether they are a 6502's load and store of one register, such as LDX and STX."""
    return store.mnemonic.startswith("ST") and load.mnemonic == "LD" + store.mnemonic[2:]


def _widens(joined: dict[Location, State], location: Location, state: State) -> bool:
    """Merge in what has reached a location before, and say whether the state adds to it."""
    state.stack, state.depth = (), 0
    if earlier := joined.get(location):
        state.merge(earlier)
    joined[location] = state.copy()
    return not (earlier and earlier.knows_the_same_as(state))
