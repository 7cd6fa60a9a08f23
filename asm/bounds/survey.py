"""What the rest of the program may do to a routine: patch its code, or interrupt it."""

from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from asm.bounds import handlers
from asm.bounds.code import Code, Instruction, UnboundedError
from asm.bounds.cpu import Cpu
from asm.bounds.memory import Memory
from asm.bounds.state import UNTRACKED, Place, State
from asm.bounds.values import Addresses, Values
from asm.isa import mos6502
from asm.isa.flow import Flow

NEARBY = 6  # instructions, from a load to the store that copies it


@dataclass
class _Recorder(Memory):
    stores: dict[Instruction, set[Values]] = field(default_factory=lambda: defaultdict(set))

    def write(self, state: State, addresses: Addresses, instruction: Instruction) -> Place:
        if addresses is not None:
            self.stores[instruction].add(addresses)
        if addresses is not None and len(addresses) == 1 and min(addresses) in self.variables:
            return min(addresses)
        return UNTRACKED


class Survey:
    def __init__(self, code: Code, cpu: Cpu) -> None:
        self.code, self.cpu = code, cpu
        written = (each.bank << 16 | each.address for each in code.program.pieces if each.opcode)
        self.instructions = list(filter(None, map(code.at, dict.fromkeys(written))))
        self.variables = {
            address for each in self.instructions for address in cpu.variables_of(each)
        }
        self.stores = self._find_stores()
        self.patched = dict(self._find_patches())

    def _find_stores(self) -> dict[Instruction, set[Values]]:
        """Read the code straight down, once as on a loop's first pass and once as on any."""
        recorder = _Recorder(self.code, self.variables)
        joins = {self.code.target_of(each) for each in self.instructions}
        for fresh_starts in set(), joins:
            state, expected = State({}), None
            for each in self.instructions:
                if each.location != expected or each.location in fresh_starts:
                    state = State({})
                    self.cpu.forget_registers(state)
                if each.flow is Flow.NEXT:
                    with suppress(UnboundedError):
                        self.cpu.execute(each, state, recorder)
                expected = each.following if each.flow in (Flow.NEXT, Flow.BRANCH) else None
        return dict(recorder.stores)

    def _find_patches(self) -> Iterator[tuple[int, Instruction]]:
        """Each byte of code that is written to, and by what."""
        is_code, cartridge = self.code.is_instruction, self.code.program.memory_map.cartridge
        for store, choices in self.stores.items():
            for addresses in choices:
                # `table-1,x` starts in the code before the table, but does not stay there.
                first = sorted(addresses)[:3]
                is_in_code = first[0] not in cartridge and all(map(is_code, first))
                if is_in_code and not self._installs_code(store, first[0]):
                    yield from ((each, store) for each in addresses if is_code(each))

    def _installs_code(self, store: Instruction, address: int) -> bool:
        """Whether it is in a loop that copies a block to where that was assembled to run."""
        if self.cpu.variables_of(store) == (address,) or self.code.piece_at(address - 1):
            return False
        return store.location in self.code.reach([store.following])

    def is_jumped_to(self, location: int) -> bool:
        return any(self.code.target_of(each) == location for each in self.instructions)

    def is_only_called(self, location: int) -> bool:
        """Whether a return address is on top of the stack whenever a location is reached."""
        is_called = any(self.code.target_of(each) == location for each in self.instructions)
        successors = (self.code.successors(each.location) for each in self.instructions)
        return is_called and not any(location in each for each in successors)

    def has_side_entrance(self, loop: Set[int]) -> bool:
        outside = (each.location for each in self.instructions if each.location not in loop)
        entrances = {to for each in outside for to in self.code.successors(each, calls=True)}
        return not entrances.isdisjoint(loop - {min(loop)})

    def shared_with_interrupts(self, entry: int) -> tuple[set[int], set[int]]:
        """What handlers write to, and what they only may. No handler interrupts itself."""
        code = self.code
        is_in_main_program = entry in code.reach([code.program.entry], calls=True)
        others = [
            handler
            for handler in self._handlers
            if entry not in handler.own and (is_in_main_program or entry not in handler.whole)
        ]
        possible = {each for handler in others for each in handler.whole}
        certain = {each for handler in others if handler.is_certain for each in handler.whole}
        certain -= code.reach([entry], calls=True)
        written: set[int] = set()
        doubtful: set[int] = set()
        for store, choices in self.stores.items():
            for addresses in choices if store.location in possible else ():
                is_certain = store.location in certain and len(addresses) == 1
                (written if is_certain else doubtful).update(addresses)
        return written, doubtful

    @cached_property
    def _handlers(self) -> list[handlers.Handler]:
        return handlers.find(self.code, self.instructions, self.cpu.interrupt_entries)

    def holds_old_vector(self, pointer: int) -> bool:
        """Whether all that is stored in a pointer is the only copy of a system vector."""
        copies = self._vectors_stored
        own = {
            store
            for store, choices in self.stores.items()
            if any(min(addresses) in (pointer, pointer + 1) for addresses in choices)
        }
        vectors = {copies[store] for store in own}
        # With a second copy, one of the two may be the program's own earlier handler.
        is_copied_again = any(copies[store] in vectors for store in copies.keys() - own)
        return bool(own) and None not in vectors and not is_copied_again

    @cached_property
    def _vectors_stored(self) -> dict[Instruction, int | None]:
        numbered = enumerate(self.instructions)
        return {each: self._vector_stored_by(at) for at, each in numbered if each in self.stores}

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
