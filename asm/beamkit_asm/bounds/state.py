"""The abstract state: what is known at a point in the program, and the cycles to get there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.values import (
    ANY_BIT,
    ANY_BYTE,
    Addresses,
    Operation,
    TruthTable,
    Values,
    either,
    exactly,
    tabulate,
    words,
)
from beamkit_asm.location import Location

Place = str | int  # a register's or a flag's name, or an address
Operand = Place | Values
ExecutedPath = tuple[Instruction, int, "ExecutedPath"] | None  # a linked list, last step first
PointerHalf = tuple[str, int]  # "h" or "l" of the stack pointer, and the stack's depth at the time

FLAGS = frozenset(["carry", "zero", "negative", "overflow", "decimal", "half", "subtract"])
UNTRACKED = "untracked"  # the place for a result that cannot be relied on to stay
BANK = "bank"
_UNUSED = exactly(0)  # for an input that repeats an earlier one, as in `xor a`


@dataclass(slots=True)
class State:
    known: dict[Place, Values]  # whatever is missing may have any value
    stack: tuple[Values, ...] = ()  # the bytes that the activation has pushed
    depth: int = 0  # below 0 once it has pulled bytes that were there before it began
    stack_is_exposed: bool = False  # the program has read the stack pointer
    destination: Addresses = None  # of the return or indirect jump that has just run
    least: int = 0
    most: int = 0
    worst_path: ExecutedPath = None  # the path that costs the most
    # The last operation that left a flag unknown, and the places that still hold its inputs and
    # results, by column. A branch on the flag narrows them all, as BCC does A after CMP #10.
    table: TruthTable | None = None
    columns: dict[Place, int] | None = None
    # A routine may save the stack pointer, point it at data to read that quickly, and put it back.
    saved_pointer: dict[Place, PointerHalf] | None = None
    stack_moved_by: Instruction | None = None

    def __getitem__(self, operand: Operand) -> Values:
        if isinstance(operand, frozenset):
            return operand
        return self.known.get(operand) or (ANY_BIT if operand in FLAGS else ANY_BYTE)

    def __setitem__(self, place: Place, values: Values) -> None:
        if place != UNTRACKED:
            self.known[place] = values
            if self.columns:
                self.columns.pop(place, None)
            if self.saved_pointer:
                self.saved_pointer.pop(place, None)

    def forget(self, *places: Place) -> None:
        for place in places:
            self.known.pop(place, None)
            if self.columns:
                self.columns.pop(place, None)
            if self.saved_pointer:
                self.saved_pointer.pop(place, None)

    def pointer_half_in(self, operand: Operand) -> PointerHalf | None:
        if not self.saved_pointer or isinstance(operand, frozenset):
            return None
        return self.saved_pointer.get(operand)

    def save_pointer_half(self, place: Place, half: PointerHalf) -> None:
        self[place] = ANY_BYTE
        if place != UNTRACKED:
            self.saved_pointer = {**(self.saved_pointer or {}), place: half}

    def apply(
        self, operation: Operation, sources: Sequence[Operand], targets: Sequence[Place]
    ) -> None:
        """Give each target all the values that the operation may give it."""
        order = tuple(
            index if isinstance(source, frozenset) else sources.index(source)
            for index, source in enumerate(sources)
        )
        inputs = [self[each] if order[at] == at else _UNUSED for at, each in enumerate(sources)]
        table = tabulate(operation, tuple(inputs), order)
        if table is None:
            self.forget(*targets)
            return
        in_doubt = False
        for target, values in zip(targets, table.columns[len(sources) :], strict=True):
            self[target] = values
            in_doubt = in_doubt or (len(values) > 1 and target in FLAGS)
        if in_doubt:
            self._remember(table, sources, targets)

    def _remember(
        self, table: TruthTable, sources: Sequence[Operand], targets: Sequence[Place]
    ) -> None:
        columns = {each: sources.index(each) for each in sources if isinstance(each, Place)}
        columns |= {each: index for index, each in enumerate(targets, len(sources))}
        columns.pop(UNTRACKED, None)
        self.table, self.columns = table, columns

    def split(self, flag: str, wanted: int) -> list[tuple[bool, "State"]]:
        """A state for each value that a flag may have, and whether that is the one wanted."""
        if len(self[flag]) == 1:
            return [(wanted in self[flag], self)]
        other = self.copy()
        return [(wanted == 0, other._given(flag, 0)), (wanted == 1, self._given(flag, 1))]

    def _given(self, flag: str, value: int) -> "State":
        if self.table and self.columns and flag in self.columns:
            narrowed = self.table.given(self.columns[flag], value)
            for place, column in self.columns.items():
                self.known[place] = self[place] & narrowed[column] or self[place]
        self.known[flag] = exactly(value)
        return self

    def push(self, *pushed: Values) -> None:
        self.stack += pushed
        self.depth += len(pushed)

    def pull(self) -> Values:
        top = self.stack[-1] if self.stack else ANY_BYTE
        self.stack, self.depth = self.stack[:-1], self.depth - 1
        return top

    def push_address(self, address: int) -> None:
        self.push(*map(exactly, divmod(address & 0xFFFF, 256)))

    def pull_address(self) -> Addresses:
        low = self.pull()
        return words(self.pull(), low)

    def push_flags(self, bits: Mapping[str, int], other_bits: Values) -> None:
        packed = other_bits
        for flag, bit in bits.items():
            packed = frozenset(each | value << bit for each in packed for value in self[flag])
        self.push(packed)

    def pull_flags(self, bits: Mapping[str, int]) -> None:
        packed = self.pull()
        for flag, bit in bits.items():
            self[flag] = frozenset(each >> bit & 1 for each in packed)

    def charge(self, instruction: Instruction, least: int, most: int) -> None:
        self.least += least
        self.most += most
        self.worst_path = instruction, most, self.worst_path

    def copy(self) -> "State":
        stack = self.stack, self.depth, self.stack_is_exposed, self.destination
        cost = self.least, self.most, self.worst_path
        columns = self.columns and self.columns.copy()
        pointer = self.saved_pointer.copy() if self.saved_pointer else None, self.stack_moved_by
        return State(self.known.copy(), *stack, *cost, self.table, columns, *pointer)

    def merge(self, other: "State") -> None:
        """Take in another path to the same point. Both must have the same stack depth."""
        theirs = other.known
        self.known = {
            place: either(values, theirs[place])
            for place, values in self.known.items()
            if place in theirs
        }
        self.stack = tuple(map(either, *_aligned(self.stack, other.stack)))
        self.stack_is_exposed |= other.stack_is_exposed
        self.destination = (
            self.destination and other.destination and self.destination | other.destination
        )
        self.table = self.columns = None
        self.stack_moved_by = self.stack_moved_by or other.stack_moved_by
        if self.saved_pointer:
            self.saved_pointer = dict(
                self.saved_pointer.items() & (other.saved_pointer or {}).items()
            )
        self.least = min(self.least, other.least)
        if other.most > self.most:
            self.most, self.worst_path = other.most, other.worst_path

    def widen(self, earlier: "State") -> None:
        """Take in an earlier iteration of a loop, and forget whatever has gained a value since."""
        self.merge(earlier)
        self.forget(*[at for at, values in self.known.items() if values != earlier.known[at]])
        stacks = zip(*_aligned(self.stack, earlier.stack), strict=True)
        self.stack = tuple(now if now == before else ANY_BYTE for now, before in stacks)

    def knows_the_same_as(self, other: "State") -> bool:
        is_same = self.known == other.known and self.stack == other.stack
        return is_same and (self.saved_pointer or None) == (other.saved_pointer or None)


class Worklist(dict[Location, dict[int, State]]):
    """The states waiting at each location. Only those with one stack depth can be merged."""

    def add(self, location: Location, state: State) -> None:
        there = self.setdefault(location, {}).setdefault(state.depth, state)
        if there is not state:
            there.merge(state)

    def take(self, location: Location) -> Iterable[State]:
        return self.pop(location).values()

    def states(self) -> Iterator[State]:
        return (state for states in self.values() for state in states.values())

    def snapshot(self) -> "Worklist":
        copied = Worklist()
        for location, states in self.items():
            copied[location] = {depth: state.copy() for depth, state in states.items()}
        return copied

    def widen(self, earlier: "Worklist") -> bool:
        """Widens each state, and says whether the earlier ones already covered them all."""
        for location, states in self.items():
            for depth in states.keys() & earlier.get(location, {}).keys():
                states[depth].widen(earlier[location][depth])
        return self.knows_the_same_as(earlier)

    def knows_the_same_as(self, other: "Worklist") -> bool:
        return self.keys() == other.keys() and all(
            states.keys() == other[location].keys()
            and all(each.knows_the_same_as(other[location][each.depth]) for each in states.values())
            for location, states in self.items()
        )


def backwards(path: ExecutedPath) -> Iterator[tuple[Instruction, int]]:
    """Each instruction of a path with its cycles, from the last to the first."""
    while path:
        instruction, cycles, path = path
        yield instruction, cycles


def _aligned(*stacks: tuple[Values, ...]) -> list[tuple[Values, ...]]:
    longest = max(map(len, stacks))
    return [(ANY_BYTE,) * (longest - len(stack)) + stack for stack in stacks]
