"""Gathers a build's errors and warnings, each at the statement that was being assembled."""

from typing import Literal

from beamkit_asm.diagnostics import AssemblyError, Diagnostic, StatementError
from beamkit_asm.limits import MAX_ERRORS
from beamkit_asm.source import Origin

Severity = Literal["error", "warning"]


class SilentError(StatementError):
    """A value that cannot be known yet, or whose own error has already been reported."""


class Reporter:
    def __init__(self) -> None:
        self.origin: Origin | None = None
        self.has_error = False
        self._diagnostics: dict[object, Diagnostic] = {}

    def report(self, error: StatementError) -> None:
        if not isinstance(error, SilentError):
            self.note("error", error.message, error.column)

    def warn(self, message: str, column: int = 0) -> None:
        self.note("warning", message, column)

    def note(self, severity: Severity, message: str, column: int) -> None:
        self.has_error |= severity == "error"
        origin = self.origin and self.origin._replace(column=self.origin.column + column)
        # A fault in a loop is one fault, but one in a macro is a fault of each call.
        places = origin and (origin[:3], *(link.site[:3] for link in origin.chain()))
        self._diagnostics.setdefault(
            (severity, places or message), Diagnostic(severity, message, origin)
        )
        if self.has_error and len(self._diagnostics) >= MAX_ERRORS:
            last = Diagnostic("error", f"a build stops after {MAX_ERRORS:,} errors", origin)
            raise AssemblyError([*self._diagnostics.values(), last])

    def conclude(self) -> list[Diagnostic]:
        """The warnings, if there is nothing worse."""
        diagnostics = list(self._diagnostics.values())
        if self.has_error:
            raise AssemblyError(diagnostics)
        return diagnostics
