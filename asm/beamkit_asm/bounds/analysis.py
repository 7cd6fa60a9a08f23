"""Bounds for one program's labels, and the check of its `@cycles` annotations."""

from itertools import product

from beamkit_asm.bounds import annotations
from beamkit_asm.bounds.annotations import Annotations
from beamkit_asm.bounds.code import Code, UnboundedError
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
from beamkit_asm.program import Program
from beamkit_asm.reporter import Reporter


class Analysis:
    def __init__(self, program: Program) -> None:
        """Raises AssemblyError if an annotation is malformed."""
        if not program.pieces:
            raise KitError("bounds are worked out from source code, and there is none")
        self.program = program
        self.cpu: Cpu = Mos6502(program.instructions, program) if program.instructions else Sm83()
        reporter = Reporter()
        self.notes = annotations.read(program, self.cpu.decode, reporter)
        self.warnings = reporter.conclude()
        self._surveys: dict[int | None, Survey] = {}

    def of_label(self, label: str | int) -> Bounds:
        location = self.program.location_of(label)
        name = label if isinstance(label, str) else self.program.describe(location)
        return self._bound(name, location, self.program.position_of(label))

    def check_budgets(self) -> None:
        errors = [error for budget in self.notes.budgets for error in self._faults(budget)]
        if errors:
            raise AssemblyError(errors)

    def _faults(self, budget: annotations.Budget) -> list[Diagnostic]:
        piece = self.program.pieces[budget.position]
        location = piece.bank << 16 | piece.address
        place = self.program.overlays.qualify(location, budget.position)
        name = self.program.label_at(place) or self.program.describe(place)
        try:
            most = self._bound(name, location, budget.position).max
        except UnboundedError as error:
            message = f"this @cycles cannot be checked, because '{name}' has no bound"
            return [Diagnostic("error", message, budget.origin), *error.diagnostics]
        if most <= budget.most:
            return []
        message = f"'{name}' can take {most:,} cycles, {most - budget.most:,} over its limit"
        return [Diagnostic("error", f"{message} of {budget.most:,}", budget.origin)]

    def _bound(self, name: str, location: int, position: int | None) -> Bounds:
        try:
            notes = self.notes.seen_from(self.program, self.cpu.decode, position)
            walk, end = self._walk(self._survey(position, notes), notes, location)
        except UnboundedError as error:
            piece = self.program.piece_at(location)
            source = error.source or (piece.origin if piece else None)
            raise UnboundedError(f"cannot bound '{name}': {error.reason}", source) from None
        calls = [Note(source, self._system_name(to)) for source, to in walk.system_calls]
        assumed = [Note(*each) for each in walk.memory.trusted.items()]
        path, unit = path_of(end.trail), self.cpu.clocks_per_m_cycle
        return Bounds(name, end.least, end.most, path, tuple(calls), tuple(assumed), unit)

    def _survey(self, position: int | None, notes: Annotations) -> Survey:
        code = Code(self.program, self.cpu.decode, position, notes.targets)
        if code.overlay not in self._surveys:
            self._surveys[code.overlay] = Survey(code, self.cpu)
        return self._surveys[code.overlay]

    def _walk(self, survey: Survey, notes: Annotations, entry: int) -> tuple[Walk, State]:
        """Variables are trusted, and loops that share a top are nested, only if need be."""
        if not survey.instructions or not survey.code.at(entry):
            raise UnboundedError("no instruction of the program's is known to be there", None)
        if not survey.code.is_instruction(entry) and not survey.is_jumped_to(entry):
            raise UnboundedError("it is data, and not code", None)
        shared, doubtful = survey.shared_with_interrupts(entry)
        for nests, is_trusting in product((False, True), repeat=2):
            patched = survey.patched.keys()
            memory = Memory(survey.code, survey.variables, shared, doubtful, patched, is_trusting)
            walk = Walk(survey, memory, notes, nests=nests)
            try:
                return walk, walk.run(entry)
            except RecursionError:
                raise UnboundedError("its calls and loops nest too deeply", None) from None
            except UnboundedError as error:
                failure = error
                if is_trusting and (isinstance(error, TooLongError) or not walk.could_nest):
                    break
        raise failure

    def _system_name(self, address: int | None) -> str:
        if address is None:
            return "the operating system"
        names = [name for name, value in self.program.symbols.items() if value == address]
        return f"the operating system at ${address:04X}" + (f" ({names[0]})" if names else "")
