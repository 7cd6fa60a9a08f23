"""Data-flow analysis of one iteration of a loop: what decides whether it goes round again?"""

from collections.abc import Iterable, Sequence, Set
from itertools import pairwise

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.graph import explore
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.state import FLAGS, Operand, Place, State
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, Operation, Values, exactly, only
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

# A value may come from a register or variable as it was when the iteration began, or from:
TABLE = "table"  # memory, through an index or a pointer
LOST = "lost"  # somewhere that was not followed

Sources = frozenset[Place]


class LoopDependencies:
    def __init__(
        self, path: Sequence[Instruction], exits: Set[Location], cpu: Cpu, memory: Memory
    ) -> None:
        """`path` goes from the loop's top to the jump back, through any calls."""
        self._memory, self._state = memory, _Tracer()
        self._decisions: list[Sources] = []
        self._exits: list[Sources] = []
        tracing = _TracedMemory(memory.code, patched=memory.patched, is_shared=memory.is_shared)
        tracing.tracer = self._state
        for each, following in pairwise([*path, path[0]]):
            self._state.begin(is_taken=following.location.address != each.addresses.stop)
            cpu.execute(each, self._state, tracing)
            if each.is_conditional or each.flow is Flow.JUMP_INDIRECT:
                self._decisions.append(self._state.read)
                self._exits += [self._state.read] * (each.location in exits)

    def _inputs_of(self, decisions: Iterable[Sources]) -> Set[Place]:
        """Every place that some decisions depend on, in this iteration or through earlier ones."""
        written = self._state.sources
        return explore(Sources().union(*decisions), lambda at: [*written.get(at, ())]).keys()

    def _states_of(self, places: Set[Place]) -> int:
        """How many values the places can have together, counting only those the loop writes."""
        carried = places & self._state.sources.keys()
        return 1 << sum(1 if each in FLAGS else 8 for each in carried)

    @property
    def inputs(self) -> set[Place]:
        """The registers and variables that the loop's exits depend on."""
        return set(self._inputs_of(self._exits)) - {TABLE}

    @property
    def polled(self) -> set[Place]:
        """The inputs that a chip, the system or an interrupt may change."""
        return {at for at in self.inputs if isinstance(at, int) and self._memory.is_volatile(at)}

    @property
    def awaited(self) -> set[Place]:
        """The polled inputs that are tested, and not just used as a pointer or an index."""
        return self.polled - self._inputs_of(self._state.addressing)

    @property
    def states(self) -> int | None:
        """How many different states can decide which way an iteration goes.

        If a state comes twice, the loop repeats for ever. So a loop that ends does so within this
        many iterations. None if something else may change its inputs meanwhile.
        """
        places = self._inputs_of(self._decisions)
        is_changed = TABLE in places and bool(self._state.stores)
        if LOST in places or is_changed or self.polled:
            return None
        return self._states_of(places)

    @property
    def counter_states(self) -> int:
        """As `states`, for the exits alone. It is 1 if they also depend on data in a table."""
        places = self._inputs_of(self._exits)
        return 1 if TABLE in places else self._states_of(places)

    @property
    def only_waits(self) -> bool:
        """Whether the loop stores nothing, and carries nothing over into its next decisions."""
        return not self._state.stores and self._states_of(self._inputs_of(self._decisions)) == 1

    @property
    def scans_data(self) -> bool:
        """Whether its decisions depend on data that it reads through a moving index or pointer."""
        moves = not self._state.pointers.isdisjoint(self._state.sources)
        return moves and TABLE in self._inputs_of(self._decisions)


class _Tracer(State):
    """Tracks dependencies, not values. A result depends on all that its instruction has read."""

    def __init__(self) -> None:
        super().__init__({})
        self.sources: dict[Place, Sources] = {}  # of each place that has been written
        self.pointers: set[Place] = set()  # the places that tables were read through
        self.addressing: list[Sources] = []  # and what those depended on
        self.stores = 0
        self._pushed: list[Sources] = []
        self.begin(is_taken=False)

    def begin(self, *, is_taken: bool) -> None:
        self.read, self.places, self._is_taken = Sources(), set[Place](), is_taken

    def note(self, *places: Place) -> None:
        """Record that the instruction reads these places."""
        self.places.update(places)
        self.read = self.read.union(*(self.sources.get(each, [each]) for each in places))

    def __getitem__(self, operand: Operand) -> Values:
        if isinstance(operand, frozenset):
            return operand
        if operand == "decimal":  # which changes a sum, but not what it depends on
            return exactly(0)
        self.note(operand)
        return super().__getitem__(operand)

    def __setitem__(self, place: Place, values: Values) -> None:
        if place != TABLE:
            self.sources[place] = self.read

    def forget(self, *places: Place) -> None:
        self.sources |= dict.fromkeys(set(places) - {TABLE}, Sources([LOST]))

    def apply(
        self, operation: Operation, sources: Sequence[Operand], targets: Sequence[Place]
    ) -> None:
        self.note(*(each for each in sources if not isinstance(each, frozenset)))
        for target in targets:
            self[target] = ANY_BYTE

    def split(self, flag: str, wanted: int) -> list[tuple[bool, State]]:
        self.note(flag)
        return [(self._is_taken, self)]

    def push(self, *pushed: Values) -> None:
        self._pushed += [self.read] * len(pushed)

    def pull(self) -> Values:
        self.read |= self._pushed.pop() if self._pushed else {LOST}
        return ANY_BYTE


class _TracedMemory(Memory):
    tracer: _Tracer

    def operand_of(self, instruction: Instruction) -> int | None:
        if (operand := super().operand_of(instruction)) is None:
            self.tracer.note(*instruction.addresses[1:])
        return operand

    def read(self, state: State, addresses: Addresses) -> Operand:
        if (address := only(addresses)) is not None:
            return address
        self.tracer.pointers |= self.tracer.places
        self.tracer.addressing.append(self.tracer.read)
        self.tracer.read |= {TABLE, *filter(self.is_volatile, addresses or ())}
        return ANY_BYTE

    def write(self, state: State, addresses: Addresses, instruction: Instruction) -> Place:
        self.tracer.stores += 1
        address = only(addresses)
        return TABLE if address is None else address


def is_straight(body: Sequence[Instruction]) -> bool:
    """Whether a loop has no calls or inner jumps, so that a full iteration runs all of it."""
    addresses = [each.location.address for each in body]
    if body[-1].target != addresses[0] or any(each.flow is Flow.CALL for each in body):
        return False
    return all(
        each.falls_through and each.addresses.stop == following and each.target not in addresses
        for each, following in zip(body, addresses[1:], strict=False)
    )
