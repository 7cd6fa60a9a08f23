"""The program's instructions and the control flow between them.

They are decoded from the bytes, not taken from the source, since a jump may land in an operand.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import takewhile
from typing import Self

from beamkit_asm import checkpoints
from beamkit_asm.bounds.address_space import AddressSpace, displaces
from beamkit_asm.bounds.graph import Graph, components, explore
from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.overlays import Run
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Origin

NEAR_LABEL = 2  # bytes, as in `operand + 2` or `table - 1`
_WORD = re.compile(r"\w+")
_STEM = re.compile(r"([a-z_]\w*)(?::\d|%%\d|\\[\d@]|\{)")  # a macro's argument ends the name


class UnboundedError(AssemblyError):
    """No bound can be proved. `source` says where, and `reason` why."""

    def __init__(self, reason: str, source: Origin | None) -> None:
        super().__init__([Diagnostic("error", reason, source)])
        self.args = reason, source
        self.reason, self.source = reason, source


@dataclass(frozen=True, slots=True, eq=False)
class Instruction:
    location: Location
    origin: Origin
    opcode: mos6502.Opcode | sm83.Opcode
    operand: int
    target: int | None  # the address that it jumps to or calls, if it holds one
    is_conditional: bool
    ends_interrupt: bool

    @property
    def flow(self) -> Flow:
        return self.opcode.flow

    @property
    def mnemonic(self) -> str:
        """In capitals for a 6502, and in lower case for an SM83."""
        opcode = self.opcode
        return opcode.mnemonic if isinstance(opcode, mos6502.Opcode) else opcode.form.split()[0]

    @property
    def addresses(self) -> range:
        return range(self.location.address, self.location.address + self.opcode.size)

    @property
    def falls_through(self) -> bool:
        """Whether the following instruction may run after it."""
        return self.is_conditional or self.flow not in (Flow.JUMP, Flow.JUMP_INDIRECT, Flow.RETURN)


# From a location, its source, and a function that gives the bytes from there on, by offset.
Decoder = Callable[[Location, Origin, Callable[[int], int]], Instruction]


class Code(AddressSpace):
    def __init__(
        self, program: Program, decode: Decoder, overlay: Run | None, whole: Self | None
    ) -> None:
        super().__init__(program, overlay, whole)
        self._decode = decode
        # The targets of each instruction with a @targets. None is the operating system.
        self.declared: Mapping[Location, Sequence[Location | None]] = {}
        self.opcodes: Mapping[Location, frozenset[int]] = {}  # from each @opcodes
        self.bytes_in_rom = lru_cache(maxsize=4096)(self._bytes_in_rom)
        self.at, self.after = cache(self._at), cache(self._after)
        self.target_of, self.successors = cache(self._target_of), cache(self._successors)
        self._components: dict[Location, Set[Location]] = {}

    def _at(self, location: Location) -> Instruction | None:
        checkpoints.check()
        if (piece := self.piece_at(location)) is None:
            return None
        is_whole = piece.opcode and piece.address == location.address
        try:
            fetch = piece.data.__getitem__ if is_whole else partial(self._fetch, location)
            return self._decode(location, piece.origin, fetch)
        except LookupError:
            return None

    def with_opcode(self, location: Location, opcode: int) -> Instruction | None:
        def byte(offset: int) -> int:
            return self._fetch(location, offset) if offset else opcode

        piece = self.piece_at(location)
        try:
            return self._decode(location, piece.origin, byte) if piece else None
        except LookupError:
            return None

    def _bytes_in_rom(self, addresses: frozenset[int], bank: int | None) -> frozenset[int] | None:
        """The values at some addresses of the cartridge, or None unless all are known."""
        found = set()
        for address in addresses:
            location = self.locate(address, Location(address), bank)
            byte = self.byte_at(location) if location and address in self.map.cartridge else None
            if byte is None:
                return None
            found.add(byte)
        return frozenset(found)

    def _fetch(self, location: Location, offset: int) -> int:
        place = self._onward(location, location.address + offset)
        if (byte := self.byte_at(place)) is None:
            raise LookupError(location)
        return byte

    def _onward(self, location: Location, address: int) -> Location:
        """The location of an address just after an instruction, nearly always in the same run."""
        if self.run_at(place := location.at(address)):
            return place
        return self.locate(place.address, location, self.rom_bank_of(location)) or place

    def _after(self, instruction: Instruction) -> Location:
        return self._onward(instruction.location, instruction.addresses.stop)

    def _target_of(self, instruction: Instruction) -> Location | None:
        if instruction.target is None:
            return None
        location = instruction.location
        return self.locate(instruction.target, location, self.rom_bank_of(location))

    def as_written(self, run: Run) -> Iterator[Instruction]:
        """The instructions in a run's source. Of twins, only the chosen one gives any."""
        for position in run.indexes:
            piece = self.program.pieces[position]
            instruction = piece.opcode and piece.data and self.at(self.start_of(position))
            if instruction and instruction.origin is piece.origin:
                yield instruction

    def runs_in_reach(self) -> list[Run]:
        """The runs that can be in memory with the overlay, and any that those lead to."""

        def led_to(run: Run) -> list[Run]:
            found = (self.successors(each.location, calls=True) for each in self.as_written(run))
            return [other for places in found for other in map(self.run_at, places) if other]

        runs, overlay = self.program.overlays.runs, self.overlay
        reached = explore(
            [run for run in runs if not (overlay and displaces(overlay, run))], led_to
        )
        return [run for run in runs if run in reached]

    def data_from(self, address: int, user: Location) -> Iterator[Piece]:
        location = self.locate(address, user, self.rom_bank_of(user))
        while location and (piece := self.piece_at(location)) and not piece.opcode:
            yield piece
            location = location.at(piece.address + len(piece.data))

    def table_at(self, address: int, user: Location) -> bytes:
        """The data from one label to the next."""
        label_at, pieces = self.program.label_at, self.data_from(address, user)
        first = next(pieces, None)
        if not first or first.address != address or not label_at(first.location):
            return b""
        rest = takewhile(lambda each: not label_at(each.location), pieces)
        return first.data + b"".join(each.data for each in rest)

    def targets_of_store(self, store: Instruction, address: int) -> list[Location]:
        """What a store is meant to change. The label in its source tells the bank or overlay."""
        places = self.written_by(store.location, address)
        if len(places) > 1 or any(each.bank != NO_BANK for each in places):
            pages = {(address - NEAR_LABEL) >> 8, (address + NEAR_LABEL) >> 8}
            named = self.labels_named(store.origin, pages)
            near = {each.at(address) for each in named if abs(each.address - address) <= NEAR_LABEL}
            return [each for each in places if each in near or not near]
        return places

    def labels_named(self, origin: Origin, pages: Set[int]) -> list[Location]:
        """The labels in `pages` that are named in a statement's text, or in its macro's call."""
        text = " ".join([site.text[site.column :] for site in origin.with_sites()]).lower()
        words, by_word = set(_WORD.findall(text)), self.whole._labels_by_word
        if stems := tuple(_STEM.findall(text)):
            words.update(each for each in by_word if each.startswith(stems))
        named = filter(None, map(by_word.get, words))
        return [self.find(name) for each in named for page in pages for name in each.get(page, ())]

    @cached_property
    def _labels_by_word(self) -> dict[str, dict[int, list[str]]]:
        """By the last part of the name, and then by page, since each routine may have a `loop`."""
        found: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, address in self.program.labels.items():
            found[re.split(r"[.:]", name)[-1].lower()][address >> 8].append(name)
        return found

    def _successors(self, location: Location, *, calls: bool = False) -> tuple[Location, ...]:
        """Where the code, or an annotation, says that control may go next."""
        if not (instruction := self.at(location)):
            return ()
        following = [self.after(instruction)] if instruction.falls_through else []
        if instruction.flow is Flow.CALL and not calls:
            return tuple(following)
        return *following, *filter(None, self.targets_of(instruction))

    def targets_of(self, instruction: Instruction) -> Sequence[Location | None]:
        return self.declared.get(instruction.location) or [self.target_of(instruction)]

    def calls(self, instruction: Instruction, successor: Location) -> bool:
        """Whether control goes from an instruction to `successor` by a call."""
        return instruction.flow is Flow.CALL and self.after(instruction) != successor

    def reach(self, starts: Iterable[Location], *, calls: bool = False) -> Graph:
        return explore(starts, partial(self.successors, calls=True) if calls else self.successors)

    def is_in_loop(self, location: Location) -> bool:
        return any(each in self.component_of(location) for each in self.successors(location))

    def component_of(self, location: Location) -> Set[Location]:
        """Its strongly connected component: all that it leads to and that leads back to it."""
        if location not in self._components:
            for members in components(explore([location], self._new_successors)):
                self._components |= dict.fromkeys(members, members)
        return self._components[location]

    def _new_successors(self, location: Location) -> list[Location]:
        return [each for each in self.successors(location) if each not in self._components]
