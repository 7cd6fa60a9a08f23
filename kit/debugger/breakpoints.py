"""Places to stop at. Each is kept as the user gave it, so that it can be found in a new build."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile, printable
from kit.debugger import expressions, source_lines
from kit.debugger.line_tracking import Edit, Line
from kit.debugger.stepping import video_of
from kit.debugger.terms import Place
from kit.debugger.triggers import Trigger
from kit.errors import UsageError
from kit.machine.machine import Machine


@dataclass(eq=False)
class Breakpoint(ABC):
    # Why it cannot be set in the present build. It may be again in a later one.
    fault: str | None = field(default=None, init=False)
    # Where it is, if that is not where it was asked for, or why it may never be reached.
    note: str | None = field(default=None, init=False)
    processor: str | None = field(default=None, init=False)  # in a machine with two
    trigger: Trigger = field(default_factory=Trigger, init=False, repr=False)

    @property
    def count(self) -> int:
        """How often it has been reached with its condition met."""
        return self.trigger.count

    @abstractmethod
    def find(self, machine: Machine) -> None:
        """Look it up in a machine's program. Raises KitError if it is not there."""

    def bind(self, machine: Machine) -> None:
        self.find(machine)
        self.trigger.bind(machine, isinstance(self, AccessBreakpoint))

    def rebind(self, machine: Machine) -> None:
        try:
            self.bind(machine.seen_by(self.processor))
            self.fault = None
        except KitError as error:
            self.fault = str(error)


@dataclass(eq=False)
class CodeBreakpoint(Breakpoint):
    addresses: Sequence[int] = field(default=(), init=False, repr=False)

    @abstractmethod
    def is_reached(self, machine: Machine) -> bool:
        """False if another bank or overlay is at its address."""


@dataclass(eq=False)
class LineBreakpoint(CodeBreakpoint):
    source: SourceFile = field(repr=False)
    line: int
    pieces: Sequence[Piece] = field(default=(), init=False, repr=False)
    _program: Program | None = field(default=None, init=False, repr=False)  # that last had it

    def __str__(self) -> str:
        return f"{PurePath(self.source.name).name}:{self.line}"

    def find(self, machine: Machine) -> None:
        program, old = machine.program, self._program
        if program is old:
            return
        source, line = self._followed(old, program) if old else self._first(program)
        pieces = source_lines.entries(program, source.name).get(line)
        if not pieces:
            raise UsageError(f"its line, now {line}, makes no instruction in this build")
        is_moved = not old and line != self.line
        self.note = (
            f"line {self.line} makes no instruction, so it is on {line}" if is_moved else None
        )
        self._program, self.source, self.line, self.pieces = program, source, line, pieces
        self.addresses = [piece.address for piece in self.pieces]

    def _first(self, program: Program) -> Line:
        line = source_lines.first_from(program, self.source.name, self.line)
        if line is None:
            raise UsageError(f"there is no instruction at or after {self}")
        return Line(self.source, line)

    def _followed(self, old: Program, new: Program) -> Line:
        if line := Edit(old, new).follow(self.source.name, self.line):
            return line
        statement = printable(self.source.lines[self.line - 1]).strip()
        raise UsageError(f"lost in an edit: {statement}")

    def is_reached(self, machine: Machine) -> bool:
        there = source_lines.piece_at(machine.program, machine.identify(machine.cpu.pc))
        return any(piece is there for piece in self.pieces)


@dataclass(eq=False)
class LabelBreakpoint(CodeBreakpoint):
    """At a label, an address, or a sum such as `draw+3`."""

    label: str | int
    location: Location = field(default=Location(0), init=False, repr=False)

    def __str__(self) -> str:
        return _name(self.label)

    def find(self, machine: Machine) -> None:
        program, place = machine.program, expressions.place(self.label, machine)
        has_label = place.label and program.has_symbol(place.label)
        own = program.location_of(place.label) if place.label and has_label else Location(0)
        self.location, self.addresses = own.at(place.addresses.start), place.addresses
        self.note = None if len(self.addresses) > 1 else _warning_about(self.location, program)

    def is_reached(self, machine: Machine) -> bool:
        pc = machine.model.cpu.get_register("pc")
        is_anywhere = self.location == Location(self.location.address)
        return is_anywhere or self.location.at(pc).covers(machine.identify(pc))


@dataclass(eq=False)
class ArrivalBreakpoint(CodeBreakpoint):
    """The end of a step over or out. The clock tells it from earlier visits to the address."""

    address: int
    clock: int

    def find(self, machine: Machine) -> None:
        self.addresses = [self.address]

    def is_reached(self, machine: Machine) -> bool:
        return machine.clock >= self.clock


@dataclass(eq=False)
class AccessBreakpoint(Breakpoint):
    target: str | int
    place: Place = field(default=Place(range(0)), init=False, repr=False)
    addresses: list[int] = field(default_factory=list, init=False, repr=False)  # with mirrors

    def find(self, machine: Machine) -> None:
        self.place = expressions.place(self.target, machine)
        mirrors = map(machine.model.mirrors, self.place.addresses)
        self.addresses = sorted({address for each in mirrors for address in each})

    def covers(self, address: int) -> bool:
        index = bisect_left(self.addresses, address)
        return self.addresses[index : index + 1] == [address]

    def is_reached(self, machine: Machine) -> bool:
        """False if the access that was just made went to another bank or overlay."""
        return self.place.is_switched_in(machine)


class WriteBreakpoint(AccessBreakpoint):
    def __str__(self) -> str:
        return f"write to {_name(self.target)}"


class ReadBreakpoint(AccessBreakpoint):
    def __str__(self) -> str:
        return f"read from {_name(self.target)}"


@dataclass(eq=False)
class BeamBreakpoint(Breakpoint):
    line: int
    clock: int

    def __str__(self) -> str:
        return f"beam at line {self.line}, clock {self.clock}"

    def find(self, machine: Machine) -> None:
        raster = video_of(machine.model).raster
        if self.line not in range(raster.lines) or self.clock not in range(raster.line_clocks):
            raise UsageError(
                f"the beam has lines 0-{raster.lines - 1} and clocks 0-{raster.line_clocks - 1}, "
                f"so it is never at line {self.line!r}, clock {self.clock!r}"
            )


def _name(target: str | int) -> str:
    return target if isinstance(target, str) else f"${target:04X}"


def _warning_about(location: Location, program: Program) -> str | None:
    pieces = [program.pieces[index] for index in program.indexes_at(location)]
    if not pieces or any(source_lines.is_instruction_at(each, location) for each in pieces):
        return None
    where = "inside an instruction" if pieces[0].opcode else "among data"
    return f"{Location(location.address)} is {where}, at {pieces[0].origin}, so it may never run"
