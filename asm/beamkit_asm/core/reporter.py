"""Gathers errors and warnings, each at the statement that is being worked on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from beamkit_asm.diagnostics import (
    AssemblyError,
    Diagnostic,
    FatalError,
    Severity,
    StatementError,
    suggestion,
)
from beamkit_asm.limits import MAX_ERRORS, MAX_EXPRESSION_DEPTH
from beamkit_asm.source import Origin

MOST_SUGGESTIONS = 20  # Each one searches all the names.
TOO_DEEP = f"an expression, with those of its symbols, may nest at most {MAX_EXPRESSION_DEPTH} deep"


class SilentError(StatementError):
    """A value that cannot be known yet, or whose own error has already been reported."""


class Reporter:
    def __init__(self) -> None:
        self.origin: Origin | None = None
        self.diagnostics: list[Diagnostic] = []
        self.has_error = self.has_stopped = False
        self.faults = 0  # how many reports there have been, repeats included
        self._places: set[object] = set()
        self._suggestions = 0

    def add(self, diagnostic: Diagnostic) -> None:
        """Drops repeats. A fault in a loop is shown once, but one in a macro once for each call."""
        severity, origin = diagnostic.severity, diagnostic.origin
        places = origin and tuple(site[:3] for site in origin.with_sites())
        self.has_error |= severity == "error"
        self.faults += 1
        if (key := (severity, places or diagnostic.message)) not in self._places:
            self._places.add(key)
            self.diagnostics.append(diagnostic)
        if self.has_error and len(self.diagnostics) >= MAX_ERRORS:
            self.origin = origin
            raise FatalError(f"a build stops after {MAX_ERRORS:,} errors")

    def add_diagnostics(self, diagnostics: Sequence[Diagnostic], has_stopped: bool) -> None:
        """Adds the diagnostics of a part of the work. If that part stopped, so does this."""
        for diagnostic in diagnostics[: -1 if has_stopped else None]:
            self.add(diagnostic)
        if has_stopped:
            self.origin = diagnostics[-1].origin
            raise FatalError(diagnostics[-1].message)

    def note(self, severity: Severity, message: str, column: int = 0) -> None:
        self.add(Diagnostic(severity, message, self.at_column(column)))

    def at_column(self, column: int) -> Origin | None:
        return self.origin and self.origin._replace(column=self.origin.column + column)

    def warn(self, message: str, column: int = 0) -> None:
        self.note("warning", message, column)

    def fail(self, origin: Origin | None, message: str) -> None:
        self.origin = origin
        self.note("error", message)

    def report(self, error: StatementError | RecursionError) -> None:
        """Note a fault, unless it is one to stop at."""
        if isinstance(error, RecursionError):
            raise FatalError(TOO_DEEP) from None
        if isinstance(error, FatalError):
            raise error
        if not isinstance(error, SilentError):
            self.note("error", error.message, error.column)
        self.faults += 1

    @contextmanager
    def at(self, origin: Origin | None) -> Iterator[None]:
        """Reports errors at an earlier statement, for work that was put off until later."""
        self.origin = origin
        try:
            yield
        except (StatementError, RecursionError) as error:
            self.report(error)

    @contextmanager
    def until_fatal(self) -> Iterator[None]:
        try:
            yield
        except FatalError as error:
            self.has_error = self.has_stopped = True
            last = Diagnostic("error", error.message, self.at_column(error.column))
            self.diagnostics.append(last)

    def suggest(self, name: str, known: Iterable[str]) -> str:
        self._suggestions += 1
        return suggestion(name, known) if self._suggestions <= MOST_SUGGESTIONS else ""

    def conclude(self) -> list[Diagnostic]:
        """The warnings, if there is nothing worse."""
        if self.has_error:
            raise AssemblyError(self.diagnostics)
        return self.diagnostics
