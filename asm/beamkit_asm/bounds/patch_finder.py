"""Finds self-modifying code: the stores that write to a byte which may later be run."""

from collections.abc import Iterator

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.stores import Stores
from beamkit_asm.bounds.values import Values
from beamkit_asm.location import Location

Patch = tuple[Location, Instruction]  # the byte, and the store that writes to it


class PatchFinder:
    def __init__(self, stores: Stores) -> None:
        self._stores, self.code, self.cpu = stores, stores.code, stores.cpu

    def among(self, instructions: list[Instruction]) -> Iterator[Patch]:
        """The patches that some instructions make. Copying a whole block into place is not one."""
        for store in instructions:
            choices = [
                (start, addresses)
                for addresses in self._stores.known.get(store, ())
                for start in self.code.targets_of_store(store, min(addresses))
                if start.address not in self.code.map.cartridge
            ]
            blocks = {start for start, _ in choices if self._installs(store, start)}
            # A loop that counts down begins at the far end of the block.
            filled = [self.code.run_at(start) for start in blocks if self._fills(store, start)]
            for start, addresses in choices:
                if start not in blocks and self.code.run_at(start) not in filled:
                    yield from ((at, store) for at in self._patches(store, start, addresses))

    def _fills(self, store: Instruction, start: Location) -> bool:
        """Whether a store covers every address of the run that holds `start`."""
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
        """Where a store lands at another address: in the same run as `start`, or in the next."""
        if self.code.run_at(start.at(address)):
            return [start.at(address)]
        return self.code.written_by(store.location, address)

    def _installs(self, store: Instruction, start: Location) -> bool:
        """Whether a store is in a loop that copies a block to where it was assembled to run."""
        is_first = not self._beside(start, store, start.address - 1)
        starts_block = self.code.is_instruction(start) and is_first
        if not starts_block or self.cpu.variables_of(store) == (start.address,):
            return False
        return self.code.is_in_loop(store.location)
