"""What the rest of the program may do to a routine: patch its code, or interrupt it."""

from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from beamkit_asm.bounds import handlers
from beamkit_asm.bounds.code import Code, Instruction, UnboundedError
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.state import UNTRACKED, Place, State
from beamkit_asm.bounds.values import Addresses, Values
from beamkit_asm.isa import mos6502
from beamkit_asm.isa.flow import Flow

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
        self.instructions = list(code.as_written())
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
        """Each byte that is written to and may be run, and by what."""
        is_code, cartridge = self.code.is_instruction, self.code.program.memory_map.cartridge
        for store, choices in self.stores.items():
            for addresses in choices:
                # `table-1,x` starts in the code before the table, but does not stay there.
                first = sorted(addresses)[:3]
                if first[0] in cartridge or self._installs_code(store, first[0]):
                    continue
                if all(map(is_code, first)):
                    yield from ((each, store) for each in addresses if is_code(each))
                elif not is_code(first[0]):
                    yield first[0], store  # data can be run too, such as a JMP and a word

    def _installs_code(self, store: Instruction, address: int) -> bool:
        """Whether it is in a loop that copies a block to where that was assembled to run."""
        starts_block = self.code.is_instruction(address) and not self.code.piece_at(address - 1)
        if not starts_block or self.cpu.variables_of(store) == (address,):
            return False
        return store.location in self.code.reach([store.following])

    @cached_property
    def _sources(self) -> dict[int, list[Instruction]]:
        """For each location, the instructions that lead to it, by a call or otherwise."""
        sources = defaultdict(list)
        for each in self.instructions:
            for successor in self.code.successors(each.location, calls=True):
                sources[successor].append(each)
        return sources

    def is_jumped_to(self, location: int) -> bool:
        return any(self.code.target_of(each) == location for each in self._sources[location])

    def is_only_called(self, location: int) -> bool:
        """Whether a return address is on top of the stack whenever a location is reached."""
        sources = self._sources[location]
        calls = [each.flow is Flow.CALL and each.following != location for each in sources]
        return bool(calls) and all(calls)

    def has_side_entrance(self, loop: Set[int]) -> bool:
        sources = (each for member in loop - {min(loop)} for each in self._sources[member])
        return any(each.location not in loop for each in sources)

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
