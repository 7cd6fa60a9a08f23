"""Bounds for one program's labels, and the check of its `@cycles` annotations."""

from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import product

from beamkit_asm.annotations import CycleLimit
from beamkit_asm.annotations.comments import Comment, in_file
from beamkit_asm.bounds.annotations import resolve
from beamkit_asm.bounds.assumptions import Assumptions
from beamkit_asm.bounds.code import Code, UnboundedError
from beamkit_asm.bounds.copied_code import with_copies
from beamkit_asm.bounds.cpu import Cpu
from beamkit_asm.bounds.interpreter import Interpreter, PathObserver, Strategy, TooLongError
from beamkit_asm.bounds.mos6502 import Mos6502
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.result import Bounds, Note, path_of
from beamkit_asm.bounds.sm83 import Sm83
from beamkit_asm.bounds.state import State
from beamkit_asm.bounds.unrolling import NoCountError
from beamkit_asm.bounds.unsourced import with_disassembly
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.errors import KitError
from beamkit_asm.location import Location
from beamkit_asm.program import Program


def bounds(program: Program, label: str | int) -> Bounds:
    """The `min` and `max` cycles from a label through its return. Raises KitError if unbounded."""
    return Analysis.of_whole(program.part_with(label)).of_label(label)


def checked(program: Program, comments: Sequence[Comment]) -> Program:
    """Adds the `annotations`. Raises AssemblyError for a bad one, or a `@cycles` that may fail."""
    analysis = Analysis(program, comments)
    has_more_to_follow = analysis.annotations.cycles and (
        program.unsourced or with_copies(program) is not program
    )
    if not program.memory_map.has_two_processors:
        (Analysis.of_whole(program) if has_more_to_follow else analysis).check_budgets()
    warnings = [*program.warnings, *analysis.warnings]
    annotated = replace(program, annotations=analysis.annotations.for_runs(), warnings=warnings)
    vars(annotated)["overlays"] = program.overlays  # of the same pieces, so not indexed again
    return annotated


def _comments_of(program: Program) -> list[Comment]:
    syntax = DIALECTS[program.dialect].strings_and_comments
    return [each for file in program.every_source for each in in_file(file, syntax)]


def _could_nest(error: UnboundedError) -> bool:
    """Whether the loop with no count may really be several loops that start at one address."""
    return isinstance(error, NoCountError) and len(error.loop.back_edges) > 1


class Analysis:
    def __init__(self, program: Program, comments: Sequence[Comment] | None = None) -> None:
        """Raises AssemblyError if an annotation is malformed."""
        if not program.pieces:
            raise KitError("bounds are worked out from source code, and there is none")
        self.program = program
        self.cpu: Cpu = Mos6502(program.instructions, program) if program.instructions else Sm83()
        comments = _comments_of(program) if comments is None else comments
        reporter = Reporter()
        with reporter.until_fatal():
            self.annotations = resolve(program, self.cpu.decode, reporter, comments)
        self.warnings = reporter.conclude()
        self.summary_of = cache(self._summary)

    @classmethod
    def of_whole(cls, program: Program) -> "Analysis":
        """Also takes in the parts of an image with no source, and code copied to high RAM."""
        if not program.pieces:
            return cls(program)
        return cls(with_copies(with_disassembly(program)), _comments_of(program))

    def _summary(self, code: Code) -> ProgramSummary:
        return ProgramSummary(code, self.cpu, self.summary_of(code.whole) if code.overlay else None)

    def of_label(self, label: str | int) -> Bounds:
        location = self.program.location_of(label)
        name = label if isinstance(label, str) else self._name_at(location)
        code = self.annotations.code_from(self.program.position_of(label))
        try:
            routine, end = self._interpret_or_suppose(code, code.find(label))
        except UnboundedError as error:
            raise self._explained(error, name, code, code.find(label)) from None
        calls = [Note(source, self._system_name(to)) for source, to in routine.system_calls]
        assumed = self.assumed_by(routine, end)
        supposed = tuple(dict.fromkeys(routine.context.supposed.values()))
        path, unit = path_of(end.worst_path), self.cpu.cycles_per_m_cycle
        return Bounds(
            name, end.least, end.most, path, tuple(calls), supposed + assumed, supposed, unit
        )

    def assumed_by(self, routine: Interpreter, end: State) -> tuple[Note, ...]:
        return Assumptions(routine, partial(self._needs_variables, routine, end)).notes()

    def check_budgets(self) -> None:
        errors = [error for each in self.annotations.cycles for error in self._budget_errors(*each)]
        if errors:
            raise AssemblyError(errors)

    def _budget_errors(self, limit: CycleLimit, position: int) -> list[Diagnostic]:
        code = self.annotations.code_from(position)
        try:
            most = self.interpret(code, limit.location)[1].most
        except UnboundedError as error:
            name = self._name_of(position)
            message = f"this @cycles cannot be checked, because '{name}' has no bound"
            cause = self._explained(error, name, code, limit.location)
            return [Diagnostic("error", message, limit.origin), *cause.diagnostics]
        if most <= limit.most:
            return []
        name, excess = self._name_of(position), most - limit.most
        message = f"'{name}' can take {most:,} cycles, {excess:,} over its limit of {limit.most:,}"
        return [Diagnostic("error", message, limit.origin)]

    def _name_of(self, position: int) -> str:
        return self._name_at(self.program.location_of_piece(position))

    def _name_at(self, location: Location) -> str:
        program = self.program
        return (
            program.label_at(location) or program.vector_at(location) or program.describe(location)
        )

    def _explained(
        self, error: UnboundedError, name: str, code: Code, entry: Location
    ) -> UnboundedError:
        piece = code.piece_at(entry)
        source = error.source or (piece.origin if piece else None)
        is_data = piece and not piece.opcode and not self.summary_of(code).is_jumped_to(entry)
        reason = f"it is data. If it is run as code, {error.reason}" if is_data else error.reason
        return UnboundedError(f"cannot bound '{name}': {reason}", source)

    def _needs_variables(self, routine: Interpreter, end: State, variables: Set[int]) -> bool:
        """Whether the bound would change if the values of some variables were not known."""
        # An observer may rely on them along the way, and supposed loops are slow to follow again.
        if routine.observer or routine.context.may_suppose:
            return True
        try:
            _, other = self.interpret(routine.code, routine.entry, unknown=variables)
        except UnboundedError:
            return True
        return (other.least, other.most) != (end.least, end.most)

    def interpret(
        self,
        code: Code,
        entry: Location,
        observer: PathObserver | None = None,
        unknown: Set[int] = frozenset(),
    ) -> tuple[Interpreter, State]:
        """Tries the strategies in order, from the fewest assumptions to the most.

        If the first fails, variables are trusted to survive unknown stores. If that fails too,
        jumps back to one address are treated as nested loops.
        """
        if not code.at(entry):
            raise UnboundedError("the program has no known instruction at that address", None)
        for nested, is_optimistic in product((frozenset[Location](), None), (False, True)):
            try:
                return self._attempt(
                    code, entry, Strategy(nested), is_optimistic, observer, unknown
                )
            except UnboundedError as error:
                failure = error
                if is_optimistic and not _could_nest(error):
                    break
        raise failure

    def _interpret_or_suppose(self, code: Code, entry: Location) -> tuple[Interpreter, State]:
        """As `interpret`, but as a last resort supposes counts for a handler's loops."""
        try:
            return self.interpret(code, entry)
        except (NoCountError, TooLongError):
            if not self.summary_of(code).is_in_handler(entry):
                raise
            with suppress(TooLongError):  # the first error says more
                return self._suppose(code, entry)
            raise

    def _suppose(self, code: Code, entry: Location) -> tuple[Interpreter, State]:
        """Each time that a loop defeats it, tries again with that loop treated as nested loops."""
        nested: set[Location] = set()
        while True:
            try:
                return self._attempt(code, entry, Strategy(nested, may_suppose=True), True)
            except NoCountError as error:
                if not _could_nest(error) or min(error.loop.members) in nested:
                    raise
                nested.add(min(error.loop.members))

    def _attempt(
        self,
        code: Code,
        entry: Location,
        strategy: Strategy,
        is_optimistic: bool,
        observer: PathObserver | None = None,
        unknown: Set[int] = frozenset(),
    ) -> tuple[Interpreter, State]:
        summary, counts = self.summary_of(code), self.annotations.loop_counts_in(code)
        memory = summary.memory_for(entry, unknown, is_optimistic)
        routine = Interpreter(summary, memory, entry, counts, observer, strategy)
        try:
            return routine, routine.run()
        except RecursionError:
            raise UnboundedError("its calls and loops nest too deeply", None) from None

    def _system_name(self, location: Location | None) -> str:
        if location is None:
            return "the operating system"
        address = location.address
        names = [name for name, value in self.program.symbols.items() if value == address]
        return f"the operating system at ${address:04X}" + (f" ({names[0]})" if names else "")
