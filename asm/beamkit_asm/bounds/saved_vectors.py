"""Finds where a 6502 program saves a system vector, so its handler can chain to the old one."""

from collections.abc import Sequence
from functools import cached_property

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.stores import NEARBY, Stores, is_load_for


class SavedVectors:
    def __init__(self, instructions: Sequence[Instruction], stores: Stores) -> None:
        self._instructions, self._stores = instructions, stores

    def is_saved_by(self, store: Instruction) -> bool:
        """Whether a store saves a byte of a system vector, and is the only store that does."""
        vector = self._saves.get(store)
        return vector is not None and list(self._saves.values()).count(vector) == 1

    def is_saved_in(self, pointer: int) -> bool:
        """Whether a pointer is only ever given a system vector, and holds the only copy of it."""
        own = {*self._stores.starting_at[pointer], *self._stores.starting_at[pointer + 1]}
        vectors = {self._saves.get(store) for store in own}
        if not own or None in vectors:
            return False
        # With a second copy, one of the two may be the program's own earlier handler.
        return own == {store for store, vector in self._saves.items() if vector in vectors}

    @cached_property
    def _saves(self) -> dict[Instruction, int]:
        """Each store that saves a byte of a vector, with the address of that byte."""
        return {
            each: vector
            for index, each in enumerate(self._instructions)
            if each in self._stores.known and (vector := self._vector_stored_by(index)) is not None
        }

    def _vector_stored_by(self, index: int) -> int | None:
        store = self._instructions[index]
        for earlier in reversed(self._instructions[max(0, index - NEARBY) : index]):
            if is_load_for(earlier, store):
                return earlier.operand if earlier.operand in self._stores.code.map.vectors else None
            if not earlier.mnemonic.startswith(("LD", "ST", "SEI")):
                break
        return None
