"""What the rest of the program may do to a routine: patch its code, or interrupt it."""

from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cached_property

from beamkit_asm.bounds import handlers
from beamkit_asm.bounds.code import Code, Instruction, closure
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.stores import Stores
from beamkit_asm.bounds.values import Values
from beamkit_asm.isa import mos6502
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

NEARBY = 6  # instructions, from a load to the store that copies it


class Survey:
    def __init__(self, code: Code, cpu: Cpu) -> None:
        self.code, self.cpu = code, cpu
        self.instructions = list(code.as_written())
        self._handlers = handlers.find(code, self.instructions, cpu.interrupt_entries)
        self._with_bytes = self.instructions + self._written_as_bytes()
        # For each location, the instructions that lead to it, by a call or otherwise.
        self.sources: dict[Location, list[Instruction]] = defaultdict(list)
        for each in self._with_bytes:
            for successor in code.successors(each.location, calls=True):
                self.sources[successor].append(each)
        self._stores = Stores(code, cpu, self._with_bytes, self.sources)
        self.variables = self._stores.variables
        self.patched = dict(self._find_patches())

    @cached_property
    def every_store(self) -> Stores:
        """Read again, now that it is known which operands cannot be believed."""
        if not any(map(self.code.is_instruction, self.patched)):
            return self._stores
        return Stores(self.code, self.cpu, self._with_bytes, self.sources, self.patched.keys())

    def _written_as_bytes(self) -> list[Instruction]:
        """Data that is run. What follows a call, or a branch that may always be taken, is not."""
        code, written = self.code, {each.location for each in self.instructions}
        starts = {each for handler in self._handlers for each in handler.own}
        for each in self.instructions:
            skipped = None if each.flow is Flow.NEXT else code.after(each)
            starts.update(at for at in code.successors(each.location, calls=True) if at != skipped)
        found = closure(starts - written, lambda at: set(code.successors(at, calls=True)) - written)
        return list(filter(None, map(code.at, sorted(found))))

    def _find_patches(self) -> Iterator[tuple[Location, Instruction]]:
        """Each byte that is written to and may be run, and by what."""
        for store in self.instructions:
            choices = [
                (start, addresses)
                for addresses in self._stores.known.get(store, ())
                for start in self.code.aimed_at(store, min(addresses))
                if start.address not in self.code.map.cartridge
            ]
            blocks = {start for start, _ in choices if self._installs(store, start)}
            # A loop that counts down begins at the far end of the block.
            filled = [self.code.run_at(start) for start in blocks if self._fills(store, start)]
            for start, addresses in choices:
                if start not in blocks and self.code.run_at(start) not in filled:
                    yield from ((at, store) for at in self._patches(store, start, addresses))

    def _fills(self, store: Instruction, start: Location) -> bool:
        run, addresses = self.code.run_at(start), self._stores.narrowed(store)
        return bool(run and addresses and addresses.issuperset(run.addresses))

    def _patches(self, store: Instruction, start: Location, addresses: Values) -> list[Location]:
        is_code = self.code.is_instruction
        if not is_code(start):
            return [start]  # data can be run too, such as a JMP and a word
        # `table-1,x` starts in the code before the table, but does not stay there.
        if not all(map(is_code, map(start.at, sorted(addresses)[:3]))):
            return []
        if len(addresses) > 1:
            addresses &= self._stores.narrowed(store) or addresses
        places = (at for each in addresses for at in self._beside(start, store, each))
        return list(filter(is_code, places))

    def _beside(self, start: Location, store: Instruction, address: int) -> list[Location]:
        """In the same run if that goes so far, or else in whatever follows it."""
        if self.code.run_at(start.at(address)):
            return [start.at(address)]
        return self.code.written_by(store.location, address)

    def _installs(self, store: Instruction, start: Location) -> bool:
        """Whether it is in a loop that copies a block to where that was assembled to run."""
        is_first = not self._beside(start, store, start.address - 1)
        starts_block = self.code.is_instruction(start) and is_first
        if not starts_block or self.cpu.variables_of(store) == (start.address,):
            return False
        return store.location in self.code.reach([self.code.after(store)])

    def is_jumped_to(self, location: Location) -> bool:
        return any(self.code.target_of(each) == location for each in self.sources[location])

    def is_only_called(self, location: Location) -> bool:
        """Whether a return address is on top of the stack whenever a location is reached."""
        sources = self.sources[location]
        calls = [each.flow is Flow.CALL and self.code.after(each) != location for each in sources]
        return bool(calls) and all(calls)

    def has_side_entrance(self, loop: Set[Location]) -> bool:
        sources = (each for member in loop - {min(loop)} for each in self.sources[member])
        return any(each.location not in loop for each in sources)

    def interrupting(self, entry: Location) -> tuple[set[Location], set[Location]]:
        """The code that may interrupt a routine, and that surely can. None interrupts itself."""
        code = self.code
        is_in_main_program = entry in code.reach(filter(None, [code.entry]), calls=True)
        others = [
            handler
            for handler in self._handlers
            if entry not in handler.own and (is_in_main_program or entry not in handler.whole)
        ]
        possible = {each for handler in others for each in handler.whole}
        certain = {each for handler in others if handler.is_certain for each in handler.whole}
        return possible, certain - code.reach([entry], calls=True)

    def shared_with_interrupts(self, entry: Location) -> tuple[set[int], set[int]]:
        """What handlers write to, and what they only may."""
        possible, certain = self.interrupting(entry)
        written: set[int] = set()
        doubtful: set[int] = set()
        for store, choices in self._stores.known.items():
            for addresses in choices if store.location in possible else ():
                is_certain = store.location in certain and len(addresses) == 1
                (written if is_certain else doubtful).update(addresses)
        return written, doubtful

    def holds_old_vector(self, pointer: int) -> bool:
        """Whether all that is stored in a pointer is the only copy of a system vector."""
        copies = self._vectors_stored
        own = {
            store
            for store, choices in self._stores.known.items()
            if any(min(addresses) in (pointer, pointer + 1) for addresses in choices)
        }
        vectors = {copies.get(store) for store in own}
        # With a second copy, one of the two may be the program's own earlier handler.
        is_copied_again = any(copies[store] in vectors for store in copies.keys() - own)
        return bool(own) and None not in vectors and not is_copied_again

    @cached_property
    def _vectors_stored(self) -> dict[Instruction, int | None]:
        numbered = enumerate(self.instructions)
        return {
            each: self._vector_stored_by(at) for at, each in numbered if each in self._stores.known
        }

    def _vector_stored_by(self, index: int) -> int | None:
        store = self.instructions[index]
        for earlier in reversed(self.instructions[max(0, index - NEARBY) : index]):
            if _mnemonic(earlier) == _mnemonic(store).replace("ST", "LD") != _mnemonic(store):
                vectors = self.code.program.memory_map.vectors
                return earlier.operand if earlier.operand in vectors else None
            if not _mnemonic(earlier).startswith(("LD", "ST", "SEI")):
                break
        return None


def _mnemonic(instruction: Instruction) -> str:
    return instruction.opcode.mnemonic if isinstance(instruction.opcode, mos6502.Opcode) else ""
