"""A summary of the whole program: its control flow, stores, patched bytes and handlers.

The interpreter follows one routine, and asks this what the rest of the program may do to it.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache, cached_property
from itertools import chain
from typing import Self

from beamkit_asm.bounds.code import Code, Instruction
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.graph import explore
from beamkit_asm.bounds.interrupt_handlers import Handlers, HandlerSet, Pointers, pointers_in
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.patch_finder import Patch, PatchFinder
from beamkit_asm.bounds.saved_vectors import SavedVectors
from beamkit_asm.bounds.stores import Stores, is_load_for
from beamkit_asm.bounds.values import Values, exactly
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_asm.overlays import Run


class ProgramSummary:
    def __init__(self, code: Code, cpu: Cpu, whole: Self | None = None) -> None:
        """`whole` is the summary of all overlays.

        Those that `code` displaces are not read again.
        """
        self.code, self.cpu, self._whole = code, cpu, whole
        runs = code.runs_in_reach() if whole else code.program.overlays.runs
        by_run = {run: list(code.as_written(run)) for run in runs}
        self.instructions = list(chain(*by_run.values()))
        self._written = {each.location for each in self.instructions}
        self._pointers: Pointers = set() if cpu.interrupt_entries else pointers_in(code, runs)
        self._pointers |= whole._pointers if whole else set()
        self.handlers = Handlers(
            code, self.instructions, cpu.interrupt_entries, self._pointers, self._left_out
        )
        self._with_bytes = self.instructions + self._written_as_bytes()
        self._leading_to: dict[Location, list[Instruction]] = defaultdict(list)
        for each in self._with_bytes:
            for successor in code.successors(each.location, calls=True):
                self._leading_to[successor].append(each)
        self._stores: Stores = Stores(
            code, cpu, self._with_bytes, self.predecessors, whole=whole._stores if whole else None
        )
        self.variables = self._stores.variables
        self._patches_by_run: dict[Run, list[Patch]] = dict(whole._patches_by_run) if whole else {}
        patches = PatchFinder(self._stores)
        self._patches_by_run |= {run: list(patches.among(by_run[run])) for run in runs}
        self.patched = dict(chain(*self._patches_by_run.values()))
        self.saved_vectors: SavedVectors = SavedVectors(self.instructions, self._stores)
        self.holds_old_vector = cache((whole or self).saved_vectors.is_saved_in)

    @cached_property
    def every_store(self) -> Stores:
        """The stores, analysed a second time now that the patched operands are known."""
        if self._whole:
            return ProgramSummary(self.code, self.cpu).every_store
        if not any(map(self.code.is_instruction, self.patched)):
            return self._stores
        return Stores(self.code, self.cpu, self._with_bytes, self.predecessors, self.patched.keys())

    def values_patched_into(self, location: Location, entrances: Iterable[Location] = ()) -> Values:
        """Every value that a byte of code may have when it runs."""
        stores, address = self.every_store, location.address
        patching = {self.patched[location]} | {
            store
            for store, choices in stores.known.items()
            for each in choices
            if address in each and self.code.is_instruction(location.at(min(each)))
            if stores.hits(store, {address}) != frozenset()
        }
        given = frozenset[int]()
        for values in map(stores.values_on_entering, entrances):
            given = given.union(*(values[store] for store in patching & values.keys()))
        # A store may make the new value from the old, as when it flips a bit.
        assembled, held = exactly(self.code.byte_at(location) or 0), None
        while held != (held := given | assembled):
            for store in patching:
                given |= self._table_copied_by(store) or stores.value_while(store, address, held)
        return given if any(self._is_just_before(each, location) for each in patching) else held

    def _is_just_before(self, store: Instruction, byte: Location) -> bool:
        """Whether a store always runs just before the byte, which so never runs as assembled."""
        piece, is_exact = self.code.piece_at(byte), self.cpu.variables_of(store) == (byte.address,)
        start = byte.at(piece.address) if piece else byte
        earlier = [each for each in self.predecessors(start) if each.location != start]
        return is_exact and earlier == [store]

    def _table_copied_by(self, store: Instruction) -> Values:
        """The bytes of the table that a store's value was just loaded from, if there is one."""
        load, *others = self.predecessors(store.location) or [store]
        is_indexed = load.opcode.size == 3 and not self.cpu.variables_of(load)
        is_patched = any(load.location.at(each) in self.patched for each in load.addresses)
        if others or not is_load_for(load, store) or not is_indexed or is_patched:
            return frozenset()
        table = self.code.table_at(load.operand, load.location)
        addresses = range(load.operand, load.operand + len(table))
        return frozenset(() if any(map(self.every_store.starting_at.get, addresses)) else table)

    def predecessors(self, location: Location) -> list[Instruction]:
        """The instructions that lead to a location, by a call or otherwise."""
        return self._leading_to[location] + self._left_out(location)

    def _left_out(self, location: Location) -> list[Instruction]:
        """A location's predecessors in the overlays that were not read again."""
        found = self._whole._leading_to[location] if self._whole else ()
        return [
            each
            for each in found
            if self.code.is_displaced(each.location) and each.location not in self._written
        ]

    def _written_as_bytes(self) -> list[Instruction]:
        """Instructions that the source writes as data.

        Data after a call or a branch is left out.
        """
        code, written = self.code, self._written
        starts = set(self.handlers.owning)
        for each in self.instructions:
            skipped = None if each.flow is Flow.NEXT else code.after(each)
            starts.update(at for at in code.successors(each.location, calls=True) if at != skipped)
        found = explore(
            starts - written,
            lambda at: [each for each in code.successors(at, calls=True) if each not in written],
        )
        return list(filter(None, map(code.at, sorted(found))))

    def is_in_handler(self, location: Location) -> bool:
        return bool(self.handlers.owning.get(location, 0) & self.handlers.certain)

    def is_jumped_to(self, location: Location) -> bool:
        return any(self.code.target_of(each) == location for each in self.predecessors(location))

    def is_only_called(self, location: Location) -> bool:
        """Whether a return address is on top of the stack whenever a location is reached."""
        predecessors = self.predecessors(location)
        return bool(predecessors) and all(self.code.calls(each, location) for each in predecessors)

    def has_side_entrance(self, loop: Set[Location]) -> bool:
        predecessors = (each for member in loop - {min(loop)} for each in self.predecessors(member))
        return any(each.location not in loop for each in predecessors)

    def memory_for(self, entry: Location, unknown: Set[int], is_optimistic: bool) -> Memory:
        """Memory as a routine sees it, given the handlers that may interrupt it."""
        interrupting = self.handlers.interrupting(entry)
        certain = interrupting & self.handlers.certain
        own_code = self.code.reach([entry], calls=True)

        @cache
        def is_shared(address: int) -> bool:
            return address in unknown or any(
                self.handlers.running[store] & certain and store not in own_code
                for store in self._certain_stores.get(address, ())
            )

        def may_be_shared(address: int) -> bool:
            return bool(self._writing_handlers.get(address, 0) & interrupting)

        patched = self.patched.keys()
        return Memory(self.code, self.variables, patched, is_shared, may_be_shared, is_optimistic)

    @cached_property
    def _writing_handlers(self) -> dict[int, HandlerSet]:
        """For each address, the handlers that may write to it."""
        writers: dict[int, HandlerSet] = defaultdict(int)
        for store, choices in self._stores.known.items():
            if handlers := self.handlers.running.get(store.location):
                for address in frozenset().union(*choices):
                    writers[address] |= handlers
        return writers

    @cached_property
    def _certain_stores(self) -> dict[int, list[Location]]:
        """For each address, the stores that hit exactly it, in code that is certainly a handler."""
        stores = defaultdict(list)
        for store, choices in self._stores.known.items():
            if self.handlers.running.get(store.location, 0) & self.handlers.certain:
                for address in {min(each) for each in choices if len(each) == 1}:
                    stores[address].append(store.location)
        return stores
