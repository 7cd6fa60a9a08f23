"""Lists what a bound assumes that the program could make untrue."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress

from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.interpreter import Interpreter
from beamkit_asm.bounds.memory import STACK_PAGE, Memory
from beamkit_asm.bounds.result import Note
from beamkit_asm.bounds.state import State
from beamkit_asm.diagnostics import first_few
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import NO_BANK, Location

MOST_NAMED = 3  # other stores, in the note on one whose address is not known
LOOK_BACK = 24  # instructions before a label, for pushes that its return would use
SPARES_STACK = "does not overwrite what the routine has pushed on the stack"


class Assumptions:
    def __init__(self, routine: Interpreter, needs_variables: Callable[[Set[int]], bool]) -> None:
        """`needs_variables` says whether the bound depends on the values of some variables."""
        self.routine, self._needs_variables = routine, needs_variables
        self.summary, self.code, self.memory = routine.summary, routine.code, routine.memory
        self.stores = routine.summary.every_store

    def notes(self) -> tuple[Note, ...]:
        found = [
            *self.memory.assumed,
            *self._on_code(),
            *self._on_the_stack(),
            *_on_unknown(list(self.memory.near_mapper), "does not switch banks"),
            *self._on_handlers(),
            *self._on_what_is_loaded(),
            *self._on_hooks(),
            *self._on_earlier_pushes(),
        ]
        return tuple(dict.fromkeys(Note(*each) for each in found))

    def _on_code(self) -> Iterator[Note]:
        """Stores that could reach the routine's own instructions."""
        places = {
            address: each.location.at(address)
            for each in self.routine.instructions
            for address in each.addresses
            if address not in self.code.map.cartridge
            and each.location.at(address) not in self.summary.patched
        }
        unknown = []
        for store in self.stores if places else ():
            hits = self.stores.hits(store, places.keys())
            if hits is None:
                unknown.append(store)
            elif hit := next(self._reached(store, map(places.__getitem__, sorted(hits))), None):
                text = f"this store does not change the code at {self.code.program.describe(hit)}"
                yield Note(store.origin, text)
        yield from _on_unknown(unknown, "does not overwrite the routine's code")

    def _reached(self, store: Instruction, places: Iterable[Location]) -> Iterator[Location]:
        return (at for at in places if at in self.code.written_by(store.location, at.address))

    def _on_the_stack(self) -> Iterator[Note]:
        unknown = []
        for store, addresses in self.memory.near_stack.items():
            if addresses is None and store in self.stores.unknown:
                addresses = self.stores.hits(store, STACK_PAGE)
            if addresses is None:
                unknown.append(store)
            elif addresses and self.routine.cpu.has_stack_page:
                yield Note(store.origin, f"this store {SPARES_STACK}")
        yield from _on_unknown(unknown, SPARES_STACK)

    def _on_handlers(self) -> Iterator[Note]:
        """Handlers' stores that could hit a variable or switch banks.

        A store to a single known address needs no note, since the bound has allowed for it.
        """
        handlers = self.summary.handlers
        interrupting = handlers.interrupting(self.routine.entry)
        stores = [at for at in self.stores if handlers.running.get(at.location, 0) & interrupting]
        relied_on = {each for each in self.memory.relied_on if not self.memory.may_be_shared(each)}
        risks = {each: self.stores.hits(each, relied_on) for each in stores if relied_on}
        risks = {each: hits for each, hits in risks.items() if hits is None or hits}
        at_risk = (
            relied_on if None in risks.values() else set().union(*filter(None, risks.values()))
        )
        if risks and self._needs_variables(at_risk):
            claim = "does not overwrite the routine's variables when it runs in an interrupt"
            yield from _on_unknown(list(risks), claim)
        selecting = frozenset(self.code.map.bank_select)
        for store in stores if self.memory.uses_banks else ():
            if self.stores.hits(store, selecting):
                yield Note(store.origin, "the handler that switches banks here also switches back")
                break

    def _on_what_is_loaded(self) -> Iterator[Note]:
        for jump, target in self.routine.transfers:
            if self._may_be_absent(target, jump.location):
                place = self.code.program.describe(target)
                yield Note(jump.origin, f"the bank or overlay that holds {place} is in memory")

    def _may_be_absent(self, target: Location, user: Location) -> bool:
        run, memory_map = self.code.run_at(target), self.code.map
        if run is None or run is self.code.run_at(user):
            return False
        return run.is_shared or any(
            target.address in area
            and not (user.address in area and target.bank in (user.bank, NO_BANK))
            for area in (*memory_map.banked_ram, memory_map.system)
        )

    def _on_hooks(self) -> Iterator[Note]:
        """A system call could come back through a vector.

        A run counts that code, unlike a bound.
        """
        if any(entry for _, entry in self.routine.system_calls):
            for store, choices in self.stores.known.items():
                if any(min(each) in area for each in choices for area in self.code.map.hooks):
                    text = (
                        "system calls do not come back into your code through the vector set here"
                    )
                    yield Note(store.origin, text)
                    break

    def _on_earlier_pushes(self) -> Iterator[Note]:
        """A return is really a jump, if bytes pushed before the label are still on the stack."""
        pushed = self._most_pushed_before(self.routine.entry)
        for instruction, depth in self.routine.returns.items():
            if pushed and pushed + depth >= 0:  # even after the return has pulled its address
                text = "this returns to the caller, not to an address pushed before the label"
                yield Note(instruction.origin, text)

    def _most_pushed_before(self, entry: Location) -> int:
        own = {each.location for each in self.routine.instructions}
        found, pushed = [entry], {entry: 0}
        for location in found:
            for each in self.summary.predecessors(location) if len(found) < LOOK_BACK else ():
                is_new = each.location not in own and each.location not in pushed
                if is_new and not self.code.calls(each, location):
                    pushed[each.location] = pushed[location] + self._pushes(each)
                    found.append(each.location)
        return max(pushed.values())

    def _pushes(self, instruction: Instruction) -> int:
        state = State({})
        if instruction.flow is Flow.NEXT and instruction not in self.stores:
            with suppress(UnboundedError):
                self.routine.cpu.execute(instruction, state, Memory(self.code))
        return state.depth


def _on_unknown(stores: Sequence[Instruction], claim: str) -> Iterator[Note]:
    """One note for all the stores to unknown addresses, since a program may have hundreds."""
    lines = {str(each.origin): each.origin for each in stores}
    if lines:
        first, *others = lines
        also = f". The same goes for {first_few(others, MOST_NAMED)}" if others else ""
        yield Note(lines[first], f"this store to an unknown address {claim}{also}")
