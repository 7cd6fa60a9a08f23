"""The kit's exceptions, apart from the assembler's, and ways to report any of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin


class UsageError(KitError, ValueError):
    """The kit was asked for something that makes no sense, or that it does not have."""


class SettingsError(AssemblyError, UsageError):
    """A fault at a place in `kit.toml`."""


class RunError(KitError):
    """The program could not go on. `source` is its last line to run, if that is known."""

    def __init__(self, message: str, source: Origin | None = None) -> None:
        super().__init__(message, source)
        self.message = message
        self.source = source
        self.notes: list[Diagnostic] = []

    def __str__(self) -> str:
        return str(Diagnostic("error", self.message, self.source)) if self.source else self.message


class NotEmulatedWarning(UserWarning):
    """The picture that was read lacks a feature which the program used, and we do not emulate."""


def diagnostics_of(error: KitError) -> tuple[Diagnostic, ...]:
    if isinstance(error, AssemblyError):
        return error.diagnostics
    if isinstance(error, RunError):
        return (Diagnostic("error", error.message, error.source), *error.notes)
    return (Diagnostic("error", str(error), None),)


@contextmanager
def reading() -> Iterator[None]:
    """Turn a failure to read a file into an error for the user."""
    try:
        yield
    except OSError as error:
        raise KitError(f"cannot read {error.filename}: {error.strerror}") from None


@contextmanager
def errors_about(file: Path) -> Iterator[None]:
    """Put the file's name before any error, for readers of images that see only its bytes."""
    try:
        yield
    except KitError as error:
        raise KitError(f"{file}: {error}") from None
