"""What the live page shows of a failed test: lines of source, and its machine's picture."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin
from kit import png
from kit.errors import diagnostics_of
from kit.machine.machine import Machine
from kit.scenes.failure import SceneError
from kit.testing import failure_report
from kit.testing.in_process_pytest import is_users_file
from kit.testing.results import SourceLine

MOST_LINES = 24


def lines(test: pytest.Item, failure: pytest.ExceptionInfo[BaseException]) -> list[SourceLine]:
    """The traceback's lines, and then the program's: errors, hazards and timed routines."""
    found = [*_of_traceback(failure), *_of_program(_machine(test), _kit_error(failure))]
    return list(dict.fromkeys(found))[:MOST_LINES]


def screenshot(test: pytest.Item, failure: pytest.ExceptionInfo[BaseException]) -> bytes | None:
    machine, error = _machine(test), _kit_error(failure)
    picture = machine.model.screen() if machine else None
    if isinstance(error, SceneError):
        picture = error.picture
    return None if picture is None else png.encode(picture)


def _machine(test: pytest.Item) -> Machine | None:
    arguments = (getattr(test, "funcargs", None) or {}).values()
    return next((each for each in arguments if isinstance(each, Machine)), None)


def _kit_error(failure: pytest.ExceptionInfo[BaseException]) -> KitError | None:
    """The fixture puts pytest's own failure in its place, to leave out the traceback."""
    errors = failure.value, failure.value.__context__
    return next((each for each in errors if isinstance(each, KitError)), None)


def _of_traceback(failure: pytest.ExceptionInfo[BaseException]) -> Iterator[SourceLine]:
    for entry in reversed(failure.traceback):
        if is_users_file(str(entry.path), entry.frame.f_globals.get("__name__", "")):
            path, folder = Path(entry.path), Path.cwd()
            name = path.relative_to(folder) if path.is_relative_to(folder) else path
            text = str(entry.statement).strip().partition("\n")[0]
            yield SourceLine(str(name), entry.lineno + 1, text, "test")


def _of_program(machine: Machine | None, error: KitError | None) -> Iterator[SourceLine]:
    origins: list[tuple[Origin | None, str]] = []
    if error:
        origins += [(each.origin, each.message) for each in diagnostics_of(error)]
    if machine and machine.last_trace:
        hazards = machine.last_trace.hazards
        origins += [(each.source, f"{each.kind}: {each.summary}") for each in hazards]
    for name, worst, trace, _ in machine.measurements if machine else ():
        origins.append((trace.program.source_of(name), failure_report.heading(name, worst)))
    return (SourceLine(at.file, at.line, at.text.strip(), why) for at, why in origins if at)
