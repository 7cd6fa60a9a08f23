"""The program as a CPU sees it. It is decoded from bytes, so a jump may land in an operand."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.program import Piece, Program
from beamkit_asm.source import Origin


class UnboundedError(AssemblyError):
    """No bound can be proved. `source` says where, and `reason` why."""

    def __init__(self, reason: str, source: Origin | None) -> None:
        super().__init__([Diagnostic("error", reason, source)])
        self.args = reason, source
        self.reason, self.source = reason, source


@dataclass(frozen=True, slots=True, eq=False)
class Instruction:
    location: int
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
    def following(self) -> int:
        return self.location + self.opcode.size

    @property
    def goes_on(self) -> bool:
        """Whether the following instruction may run after it."""
        return self.is_conditional or self.flow not in (Flow.JUMP, Flow.JUMP_INDIRECT, Flow.RETURN)


# From a location, its source, and a function that gives the bytes from there on, by offset.
Decoder = Callable[[int, Origin, Callable[[int], int]], Instruction]

# Where annotations say that the instruction at a location leads. None is the operating system.
Targets = Mapping[int, list[int | None]]


class Code:
    """Where overlays share addresses, it is the one that holds the piece at `position`."""

    def __init__(
        self, program: Program, decode: Decoder, position: int | None, declared: Targets
    ) -> None:
        self.program, self._decode, self._position = program, decode, position
        self.declared, self._runs = declared, program.overlays.run_of
        self._instructions: dict[int, Instruction] = {}
        self.banks = {piece.bank for piece in program.pieces if piece.bank}

    def piece_at(self, location: int) -> Piece | None:
        """None if nothing is there, or if it is not known which overlay is."""
        pieces, found = self.program.pieces, self.program.indexes_at(location)
        if len(found) > 1:
            own = [index for index in found if self._is_in_own_overlay(index)]
            found = own or [index for index in found if pieces[index].opcode]
        return pieces[found[0]] if len(found) == 1 else None

    def _is_in_own_overlay(self, index: int) -> bool:
        return self._runs[index] == self.overlay

    @cached_property
    def overlay(self) -> int | None:
        """The run that holds the position, if anything else was assembled to its addresses."""
        if self._position is None or self._position >= len(self._runs):
            return None
        run, pieces = self._runs[self._position], self.program.pieces
        locations = (
            piece.bank << 16 | address
            for piece, each in zip(pieces, self._runs, strict=True)
            if each == run
            for address in range(piece.address, piece.address + len(piece.data))
        )
        return run if any(len(self.program.indexes_at(each)) > 1 for each in locations) else None

    def byte_at(self, location: int) -> int | None:
        piece = self.piece_at(location)
        return piece.data[(location & 0xFFFF) - piece.address] if piece else None

    def is_instruction(self, location: int) -> bool:
        piece = self.piece_at(location)
        return bool(piece and piece.opcode)

    def at(self, location: int) -> Instruction | None:
        if location not in self._instructions:
            piece = self.piece_at(location)
            if piece is None:
                return None
            try:
                instruction = self._decode(
                    location, piece.origin, lambda offset: self._fetch(location + offset)
                )
            except LookupError:
                return None
            self._instructions[location] = instruction
        return self._instructions[location]

    def as_written(self) -> Iterator[Instruction]:
        """The source's instructions, without those of overlays that this one displaces."""
        for piece in self.program.pieces:
            if not piece.opcode or not piece.data:
                continue
            location = piece.bank << 16 | piece.address
            chosen = self.piece_at(location)
            if chosen is piece and (instruction := self.at(location)):
                yield instruction
            elif chosen is None:
                with suppress(LookupError):
                    yield self._decode(location, piece.origin, piece.data.__getitem__)

    def _fetch(self, location: int) -> int:
        if (byte := self.byte_at(location)) is None:
            raise LookupError(location)
        return byte

    def locate(self, address: int, bank: int | None) -> int | None:
        """An address's location while a bank is in. None if that matters and is not known."""
        if address not in self.program.memory_map.switched or not self.banks:
            return address
        if len(self.banks) == 1:
            bank = min(self.banks)
        return bank << 16 | address if bank and bank in self.banks else None

    def target_of(self, instruction: Instruction) -> int | None:
        if instruction.target is None:
            return None
        return self.locate(instruction.target, instruction.location >> 16)

    def successors(self, location: int, *, calls: bool = False) -> Iterator[int]:
        """Where the code, or an annotation, says that control may go next."""
        if instruction := self.at(location):
            if instruction.goes_on:
                yield instruction.following
            if calls or instruction.flow is not Flow.CALL:
                targets = self.declared.get(location) or [self.target_of(instruction)]
                yield from (each for each in targets if each is not None)

    def reach(self, starts: Iterable[int], *, calls: bool = False) -> set[int]:
        return closure(starts, lambda location: self.successors(location, calls=calls))


def closure(starts: Iterable[int], neighbours: Callable[[int], Iterable[int]]) -> set[int]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(neighbours(waiting.pop())) - found
        found |= new
        waiting += new
    return found
