"""Bounds for one program's labels, and the check of its `@cycles` annotations."""

from collections.abc import Sequence, Set
from functools import partial
from itertools import product

from beamkit_asm.annotations import CycleLimit
from beamkit_asm.annotations.comments import Comment, annotations_in
from beamkit_asm.bounds import notes
from beamkit_asm.bounds.assumptions import Assumptions
from beamkit_asm.bounds.code import UnboundedError
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.mos6502 import Mos6502
from beamkit_asm.bounds.result import Bounds, Note, path_of
from beamkit_asm.bounds.sm83 import Sm83
from beamkit_asm.bounds.state import State
from beamkit_asm.bounds.survey import Survey
from beamkit_asm.bounds.walk import TooLongError, Walk
from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_asm.overlays import Run
from beamkit_asm.program import Program
from beamkit_asm.reporter import Reporter


class Analysis:
    def __init__(self, program: Program, comments: Sequence[Comment] | None = None) -> None:
        """Raises AssemblyError if an annotation is malformed."""
        if not program.pieces:
            raise KitError("bounds are worked out from source code, and there is none")
        self.program = program
        self.cpu: Cpu = Mos6502(program.instructions, program) if program.instructions else Sm83()
        if comments is None:
            files = {source.name: source for source in program.every_source}.values()
            comments = [each for file in files for each in annotations_in(file, program.dialect)]
        reporter = Reporter()
        self.notes = notes.read(program, self.cpu.decode, reporter, comments)
        self.warnings = reporter.conclude()
        self._surveys: dict[Run | None, Survey] = {}

    def of_label(self, label: str | int) -> Bounds:
        location = self.program.location_of(label)
        name = label if isinstance(label, str) else self.program.describe(location)
        survey = self._survey(position := self.program.position_of(label))
        walk, end = self._bound(name, survey.code.find(label), position)
        calls = [Note(source, self._system_name(to)) for source, to in walk.system_calls]
        assumed = Assumptions(walk, partial(self._needs_variables, walk, end)).notes()
        path, unit = path_of(end.trail), self.cpu.clocks_per_m_cycle
        return Bounds(name, end.least, end.most, path, tuple(calls), assumed, unit)

    def check_budgets(self) -> None:
        errors = [error for each in self.notes.cycles for error in self._faults(*each)]
        if errors:
            raise AssemblyError(errors)

    def _faults(self, limit: CycleLimit, position: int) -> list[Diagnostic]:
        location = self.program.location_of_piece(position)
        name = self.program.label_at(location) or self.program.describe(location)
        try:
            most = self._bound(name, limit.location, position)[1].most
        except UnboundedError as error:
            message = f"this @cycles cannot be checked, because '{name}' has no bound"
            return [Diagnostic("error", message, limit.origin), *error.diagnostics]
        if most <= limit.most:
            return []
        message = f"'{name}' can take {most:,} cycles, {most - limit.most:,} over its limit"
        return [Diagnostic("error", f"{message} of {limit.most:,}", limit.origin)]

    def _bound(self, name: str, entry: Location, position: int | None) -> tuple[Walk, State]:
        survey = self._survey(position)
        try:
            return self._walk(survey, self.notes.seen_from(position), entry)
        except UnboundedError as error:
            piece = survey.code.piece_at(entry)
            source = error.source or (piece.origin if piece else None)
            is_data = piece and not piece.opcode and not survey.is_jumped_to(entry)
            reason = f"it is data, and as code: {error.reason}" if is_data else error.reason
            raise UnboundedError(f"cannot bound '{name}': {reason}", source) from None

    def _needs_variables(self, walk: Walk, end: State, variables: Set[int]) -> bool:
        try:
            _, other = self._walk(walk.survey, walk.notes, walk.entry, variables)
        except UnboundedError:
            return True
        return (other.least, other.most) != (end.least, end.most)

    def _survey(self, position: int | None) -> Survey:
        code = self.notes.code_from(position)
        if code.overlay not in self._surveys:
            self._surveys[code.overlay] = Survey(code, self.cpu)
        return self._surveys[code.overlay]

    def _walk(
        self, survey: Survey, view: notes.View, entry: Location, unknown: Set[int] = frozenset()
    ) -> tuple[Walk, State]:
        """Variables are trusted, and loops that share a top are nested, only if need be."""
        if not survey.code.at(entry):
            raise UnboundedError("no instruction of the program's is known to be there", None)
        shared, doubtful = survey.shared_with_interrupts(entry)
        shared |= unknown
        for nests, is_trusting in product((False, True), repeat=2):
            patched = survey.patched.keys()
            memory = Memory(survey.code, survey.variables, shared, doubtful, patched, is_trusting)
            walk = Walk(survey, memory, view, nests=nests)
            try:
                return walk, walk.run(entry)
            except RecursionError:
                raise UnboundedError("its calls and loops nest too deeply", None) from None
            except UnboundedError as error:
                failure = error
                if is_trusting and (isinstance(error, TooLongError) or not walk.could_nest):
                    break
        raise failure

    def _system_name(self, location: Location | None) -> str:
        if location is None:
            return "the operating system"
        address = location.address
        names = [name for name, value in self.program.symbols.items() if value == address]
        return f"the operating system at ${address:04X}" + (f" ({names[0]})" if names else "")
