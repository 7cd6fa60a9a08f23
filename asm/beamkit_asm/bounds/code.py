"""The program as a CPU sees it. It is decoded from bytes, so a jump may land in an operand."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from beamkit_asm.bounds.places import Places
from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.program import Program
from beamkit_asm.source import Origin

NEAR_LABEL = 2  # as in `operand + 2` or `table - 1`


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
    def addresses(self) -> range:
        return range(self.location.address, self.location.address + self.opcode.size)

    @property
    def goes_on(self) -> bool:
        """Whether the following instruction may run after it."""
        return self.is_conditional or self.flow not in (Flow.JUMP, Flow.JUMP_INDIRECT, Flow.RETURN)


# From a location, its source, and a function that gives the bytes from there on, by offset.
Decoder = Callable[[Location, Origin, Callable[[int], int]], Instruction]

# Where annotations say that the instruction at a location leads. None is the operating system.
Targets = Mapping[Location, Sequence[Location | None]]


class Code(Places):
    def __init__(
        self, program: Program, decode: Decoder, position: int | None, declared: Targets
    ) -> None:
        super().__init__(program, position)
        self.declared, self._decode = declared, decode
        self.at, self.after = cache(self._at), cache(self._after)
        self.target_of, self.successors = cache(self._target_of), cache(self._successors)

    def _at(self, location: Location) -> Instruction | None:
        if (piece := self.piece_at(location)) is None:
            return None
        is_whole = piece.opcode and piece.address == location.address
        try:
            fetch = piece.data.__getitem__ if is_whole else partial(self._fetch, location)
            return self._decode(location, piece.origin, fetch)
        except LookupError:
            return None

    def _fetch(self, location: Location, offset: int) -> int:
        place = self._onward(location, location.address + offset)
        if (byte := self.byte_at(place)) is None:
            raise LookupError(location)
        return byte

    def _onward(self, location: Location, address: int) -> Location:
        """A little further on, which is nearly always in the same run."""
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

    def as_written(self) -> Iterator[Instruction]:
        """The source's instructions, in every bank and overlay."""
        for position, piece in enumerate(self.program.pieces):
            instruction = piece.opcode and piece.data and self.at(self.start_of(position))
            if instruction and instruction.origin is piece.origin:
                yield instruction

    def aimed_at(self, store: Instruction, address: int) -> list[Location]:
        """What a store is meant to change. The label that it names tells the bank or overlay."""
        places = self.written_by(store.location, address)
        if len(places) > 1 or any(each.bank != NO_BANK for each in places):
            named = self.labels_named(store.origin)
            near = {each.at(address) for each in named if abs(each.address - address) <= NEAR_LABEL}
            return [each for each in places if each in near or not near]
        return places

    def labels_named(self, origin: Origin) -> list[Location]:
        """Those whose names are in a statement's text, or in that of a macro's call."""
        sites = origin, *(link.site for link in origin.chain())
        text = " ".join(site.text[site.column :] for site in sites).lower()
        words = dict.fromkeys(re.findall(r"\w+", text))
        return [self.find(name) for word in words for name in self._labels_by_word.get(word, ())]

    @cached_property
    def _labels_by_word(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self.program.labels:
            found[re.split(r"[.:]", name)[-1].lower()].append(name)
        return found

    def _successors(self, location: Location, *, calls: bool = False) -> tuple[Location, ...]:
        """Where the code, or an annotation, says that control may go next."""
        if not (instruction := self.at(location)):
            return ()
        found: list[Location | None] = [self.after(instruction)] if instruction.goes_on else []
        if calls or instruction.flow is not Flow.CALL:
            found += self.declared.get(location) or [self.target_of(instruction)]
        return tuple(filter(None, found))

    def reach(self, starts: Iterable[Location], *, calls: bool = False) -> set[Location]:
        return closure(starts, lambda location: self.successors(location, calls=calls))


def closure(
    starts: Iterable[Location], neighbours: Callable[[Location], Iterable[Location]]
) -> set[Location]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found
