"""Where a computed jump goes, judged by the addresses that the program gives it.

Those are in a table of labels, or are stored in a vector. Nothing proves that an index stays within
its table, or that no stray store hits a vector, so a bound lists these targets as assumptions.
"""

from collections.abc import Collection
from itertools import takewhile

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.stores import NEARBY
from beamkit_asm.bounds.values import only
from beamkit_asm.isa import mos6502
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_asm.piece import Piece

LOOK_BACK = 16  # instructions, from the use of an address to where it came from
UNINDEXED = mos6502.Mode.ZERO_PAGE, mos6502.Mode.ABSOLUTE, mos6502.Mode.INDIRECT
JUMPS = Flow.JUMP, Flow.CALL, Flow.JUMP_INDIRECT
EVERY_PAGE = frozenset(range(256))

Targets = frozenset[Location | None]  # None is the operating system. It is empty if not known.
UNKNOWN: Targets = frozenset()


class LikelyTargets:
    def __init__(self, summary: ProgramSummary) -> None:
        self.summary, self.code, self.program = summary, summary.code, summary.code.program
        self._in_progress: set[int] = set()  # the vectors that are being worked out

    def of(self, jump: Instruction, calls: Collection[Instruction]) -> Targets:
        """`calls` are the instructions that ran just before, which tell who the caller was."""
        if isinstance(jump.opcode, mos6502.Opcode) and jump.flow is Flow.JUMP_INDIRECT:
            is_table = jump.opcode.mode not in UNINDEXED
            return (self._in_table if is_table else self.in_vector)(jump.operand, jump.location)
        return self._sources_behind(jump, calls)

    def of_computed(self, jump: Instruction) -> Targets | None:
        """The targets by any path to a jump. None if it is a plain jump to its operand."""
        operands = map(jump.location.at, jump.addresses[1:])
        if jump.flow in JUMPS and any(each in self.summary.patched for each in operands):
            return self.of_patched(jump) if jump.opcode.size == 3 else UNKNOWN
        return self.of(jump, ()) if jump.flow is Flow.JUMP_INDIRECT else None

    def of_patched(self, jump: Instruction) -> Targets:
        """The targets of a jump or a call whose operand the program writes to."""
        if jump.flow is Flow.JUMP_INDIRECT:
            user, table_at = jump.location, self.code.table_at
            starts = self._tables_of(jump)
            tables = [self._in_table(at, user, at + len(table_at(at, user))) for at in starts]
            return UNKNOWN.union(*tables) if all(tables) else UNKNOWN
        return self.in_vector(jump.location.address + 1, jump.location)

    def _tables_of(self, jump: Instruction) -> set[int]:
        """The tables that a patched `JMP (table)` goes through.

        The 6502 has no `JMP (table,X)`, so programs add the index to the operand, or align the
        table to a page and store the index in the low byte.
        """
        stores, operand = self.summary.every_store, jump.location.address + 1
        halves = self._assembled(operand, jump.location) if jump.operand else [set(), set()]
        lows, highs = halves
        is_aligned = lows == {0} and not stores.starting_at[operand + 1]
        for address, constants in enumerate(halves, operand):
            for store in stores.starting_at[address]:
                if (value := only(stores.value_of(store))) is not None:
                    constants.add(value)
                elif not is_aligned and not self._adds_to(store, address):
                    return set()
        words = {high << 8 | low for high in highs for low in lows}
        named = {word for word in words if self.code.table_at(word, jump.location)}
        is_whole = lows <= {word & 0xFF for word in named} and highs <= {at >> 8 for at in named}
        return named if is_whole else set()

    def _adds_to(self, store: Instruction, address: int) -> bool:
        steps = [store] if stored_register(store) == "inc" else self._before(store, None)
        return bool(steps) and all(
            stored_register(each) in ("inc", "adc") and each.operand == address for each in steps
        )

    def named_by(self, jump: Instruction) -> Targets:
        """For a jump into switched ROM.

        The label in its source tells which bank it is meant for.
        """
        named = self.code.labels_named(jump.origin, {jump.operand >> 8})
        return frozenset(at for at in named if at.address == jump.target and self.code.at(at))

    def after(self, call: Instruction) -> Targets:
        """The table that follows a call. The callee pulls its return address to find it."""
        return self._in_table(call.addresses.stop, call.location)

    def in_vector(self, address: int, user: Location) -> Targets:
        """The addresses that are stored in a pair of bytes, or that were assembled there."""
        if address in self._in_progress:
            return UNKNOWN
        if self._is_left_to_system(address):
            return frozenset([None])
        self._in_progress.add(address)
        try:
            assembled = self._assembled(address, user)
            halves = [self._stored_in(address + half, assembled[half]) for half in range(2)]
        finally:
            self._in_progress.remove(address)
        if halves[0] is None or halves[1] is None:
            return UNKNOWN
        (lows, found), (highs, more) = halves[0], halves[1]
        words = self._words(lows, highs, user)
        return UNKNOWN if words is None else words | found | more

    def _is_left_to_system(self, vector: int) -> bool:
        memory_map, stores = self.code.map, self.summary.every_store
        if vector not in memory_map.vectors or vector in memory_map.set_by_calls:
            return False
        is_assembled = bool(self.program.indexes_at(Location(vector)))
        return not is_assembled and not any(stores.hits(at, {vector, vector + 1}) for at in stores)

    def _assembled(self, address: int, user: Location) -> list[set[int]]:
        """The low and high bytes that a vector was assembled with. $FFFF is a placeholder."""
        places = (self.code.written_by(user, address + half) for half in range(2))
        halves = [{at for at in map(self.code.byte_at, each) if at is not None} for each in places]
        return [set(), set()] if halves == [{0xFF}, {0xFF}] else halves

    def _stored_in(self, address: int, constants: set[int]) -> tuple[set[int], Targets] | None:
        """For one byte of a vector: the constants stored there, and the targets copied there."""
        stores, found = self.summary.every_store, UNKNOWN
        own = [
            each
            for each in stores.starting_at[address]
            if frozenset([address]) in stores.known[each]
        ]
        for store in own:
            if (value := only(stores.value_of(store))) is not None:
                constants.add(value)
            elif self.summary.saved_vectors.is_saved_by(store):
                found |= {None}
            elif more := self._sources_behind(store, None, stored_register(store)):
                found |= more
            else:
                return None
        return (constants, found) if own or constants else None

    def _words(self, lows: set[int], highs: set[int], user: Location) -> Targets | None:
        """Pairs up low and high bytes, preferring pairs that make the address of a label.

        A byte that is in no such pair may go with any other. None if some byte leads to no code.
        """
        words = {high << 8 | low for high in highs for low in lows}
        places = {word: at for word in words if (at := self._code_at(word, user))}
        named = {word for word, at in places.items() if self._is_named(at)}
        for part in (0x00FF, 0xFF00):
            covered = {word & part for word in named}
            named |= {word for word in places if word & part not in covered}
        is_whole = lows - {0} <= {word & 0xFF for word in named}
        is_whole &= highs - {0} <= {word >> 8 for word in named}
        return frozenset(map(places.__getitem__, named)) if is_whole else None

    def _code_at(self, address: int, user: Location) -> Location | None:
        location = self.code.locate(address, user, self.code.rom_bank_of(user))
        piece = location and self.code.piece_at(location)
        if piece:
            return location if piece.opcode and piece.address == address else None
        return location if address in self.code.map.system and self._is_symbol(address) else None

    def _is_symbol(self, address: int) -> bool:
        return address in self.program.symbols.values()

    def _is_named(self, location: Location) -> bool:
        return not self.code.at(location) or bool(self.program.label_at(location))

    def _sources_behind(
        self, user: Instruction, calls: Collection[Instruction] | None, register: str | None = None
    ) -> Targets:
        """Searches each path back from an instruction, for the load that supplies its address.

        With `calls` None, the search goes back through any caller. With a `register`, only the
        instruction that loaded that register will do.
        """
        found, distances = UNKNOWN, {(user, register): 0}
        for instruction, held in (waiting := list(distances)):
            distance = distances[instruction, held]
            source = _source_of(held, instruction) if held and distance else held
            if distance and not source:
                found |= (targets := self._read_by(instruction))
                if targets:
                    continue
                if held:
                    return UNKNOWN
            earlier = self._before(instruction, calls)
            if not earlier or distance == LOOK_BACK:
                return UNKNOWN
            for step in {(each, source) for each in earlier} - distances.keys():
                distances[step] = distance + 1
                waiting.append(step)
        return found

    def _before(
        self, instruction: Instruction, calls: Collection[Instruction] | None
    ) -> list[Instruction]:
        """The predecessors to search. A store after a call has none, as it may store the result."""
        earlier = self.summary.predecessors(instruction.location)
        callers = {each for each in earlier if self.code.calls(each, instruction.location)}
        if calls is None and any(
            each.flow is Flow.CALL and each not in callers for each in earlier
        ):
            return []
        return list(callers.intersection(calls or ())) or earlier

    def _read_by(self, instruction: Instruction) -> Targets:
        """The targets that an instruction loads, as an immediate or from a table or a vector."""
        opcode, operand, user = instruction.opcode, instruction.operand, instruction.location
        if (
            instruction.target is not None
            or opcode.size == 1
            or instruction in self.summary.every_store
        ):
            return UNKNOWN
        if isinstance(opcode, mos6502.Opcode):
            if opcode.mode is mos6502.Mode.IMMEDIATE:
                return self._in_immediate(instruction)
            is_indexed = opcode.mode not in UNINDEXED
            return self._in_table(operand, user) if is_indexed else self._in_variable(instruction)
        if "[" in opcode.form:
            return self._in_variable(instruction)
        if user.at(user.address + 1) in self.summary.patched:
            return UNKNOWN
        if opcode.size < 3 or not (piece := self.code.piece_at(user)):
            return UNKNOWN
        named = self._named_in(piece, piece.data[1:])
        return named or self._in_table(operand, user) or self._in_ram(operand, user)

    def _in_immediate(self, load: Instruction) -> Targets:
        """The label that an immediate is a byte of, and any that are patched into it."""
        piece, address = self.code.piece_at(load.location), load.location.address + 1
        found = [self._named_in(piece, bytes([load.operand])) if piece else UNKNOWN]
        if load.location.at(address) in self.summary.patched:
            if address in self._in_progress:
                return UNKNOWN
            self._in_progress.add(address)
            stores = self.summary.every_store.starting_at[address]
            found += [self._sources_behind(each, None, stored_register(each)) for each in stores]
            self._in_progress.remove(address)
        return UNKNOWN.union(*found) if all(found) else UNKNOWN

    def _in_variable(self, instruction: Instruction) -> Targets:
        for address in self.summary.cpu.variables_of(instruction)[:1]:
            user = instruction.location
            return self._in_ram(address, user) or self._in_ram(address - 1, user)
        return UNKNOWN

    def _in_ram(self, address: int, user: Location) -> Targets:
        """The targets in a variable.

        A counter may look like an address, but is not set to labels.
        """
        if address in self.code.map.cartridge or not (targets := self.in_vector(address, user)):
            return UNKNOWN
        return targets if self._is_given_labels(address) else UNKNOWN

    def _is_given_labels(self, address: int) -> bool:
        stores = self.summary.every_store
        return any(
            only(stores.value_of(store)) is None or self._follows_label(store)
            for store in stores.starting_at[address]
        )

    def _follows_label(self, store: Instruction) -> bool:
        graph = [store]
        for each in graph:
            graph += self.summary.predecessors(each.location)[: max(0, NEARBY - len(graph))]
        pieces = (self.code.piece_at(each.location) for each in graph if each.target is None)
        return any(piece and self._named_in(piece, piece.data[1:]) for piece in pieces)

    def _in_table(self, address: int, user: Location, end: int = 0x10000) -> Targets:
        found = UNKNOWN
        for piece in takewhile(lambda each: each.address < end, self.code.data_from(address, user)):
            if targets := self._named_in(piece, piece.data) or self._numbered_in(piece, user):
                found |= targets
            elif any(piece.data):
                # What follows a table has a label. Without one, this is an entry of another kind.
                return found if self.program.label_at(piece.location) else UNKNOWN
        stores = self.summary.every_store.starting_at
        return UNKNOWN if stores[address] else found

    def _numbered_in(self, piece: Piece, user: Location) -> Targets:
        """The targets in a table of plain numbers, as a disassembly has in place of labels."""
        words = (piece.data[at : at + 2] for at in range(0, len(piece.data), 2))
        found = {self._code_at(int.from_bytes(each, "little"), user) for each in words}
        return UNKNOWN if None in found or len(piece.data) % 2 else frozenset(found)

    def _named_in(self, piece: Piece, data: bytes) -> Targets:
        """The labels of code that a statement names, if they explain each nonzero byte."""
        found, left = set(), set(data) - {0}
        for label in self.code.labels_named(piece.origin, EVERY_PAGE):
            # An address that a return goes to is stored less one.
            halves = {*label.address.to_bytes(2), *((label.address - 1) & 0xFFFF).to_bytes(2)}
            if self.code.is_instruction(label) and not halves.isdisjoint(data):
                found.add(label)
                left -= halves
        return UNKNOWN if left else frozenset(found)


def stored_register(store: Instruction) -> str:
    """The register that a store writes out. For INC and its like, the mnemonic in lower case."""
    if isinstance(store.opcode, mos6502.Opcode):
        return store.mnemonic.removeprefix("ST").lower()
    return store.opcode.form.rpartition(",")[2]


def _source_of(register: str, instruction: Instruction) -> str | None:
    """Which register held this one's value before an instruction. None if it made the value."""
    opcode = instruction.opcode
    if isinstance(opcode, mos6502.Opcode):
        name = opcode.mnemonic.lower()
        if name in ("tax", "tay", "txa", "tya"):
            return name[1] if name[2] == register else register
        is_kept = name.startswith(("st", "ph", "cl", "se", "cp", "cmp", "nop", "inc", "dec"))
        is_kept |= name[:2] in ("ld", "pl") and name[2] != register
        is_kept &= opcode.mode is not mos6502.Mode.ACCUMULATOR
        return register if is_kept or instruction.flow is not Flow.NEXT else None
    name, _, fields = opcode.form.partition(" ")
    target, _, source = fields.partition(",")
    if name in ("ld", "ldh") and (target.startswith("[") or register not in target):
        return register
    if name == "ld" and len(source) == 1:
        return source
    return register if name in ("push", "di", "ei") or instruction.flow is not Flow.NEXT else None
