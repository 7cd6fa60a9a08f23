"""The error for a scene that fails, with its line, the cause and the picture where it stopped."""

import tempfile
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.errors import KitError
from beamkit_asm.source import Origin, SourceFile
from beamkit_emu.state import Bytes
from kit import png
from kit.errors import RunError, diagnostics_of
from kit.machine.machine import Machine

MOST_CALLERS = 4


class SceneError(RunError):
    """`source` is a line of the scene. `picture` is the last whole frame, if there was one."""

    picture: Bytes | None = None
    screenshot: Path | None = None

    def __str__(self) -> str:
        return "\n".join(map(str, diagnostics_of(self)))

    def save_picture(self) -> None:
        """Save it in the temporary folder. A failure to do so must not hide this error."""
        if self.picture is None:
            return
        with (
            suppress(OSError),
            tempfile.NamedTemporaryFile(prefix="beamkit-", suffix=".png", delete=False) as file,
        ):
            file.write(png.encode(self.picture))
            self.screenshot = Path(file.name)
            self.notes.append(Diagnostic("note", f"the picture there is in {file.name}", None))


def of(
    error: BaseException, name: str, machine: Machine, sources: Mapping[str, SourceFile]
) -> SceneError:
    """`sources` are the scene's own file, and then those that it has imported."""
    lines = _own_lines(error, sources) or [Origin(each, 1, 0) for each in sources.values()][:1]
    message = f"the scene '{name}' stopped in frame {machine.frame:,}: {_cause(error)}"
    failure = SceneError(message, lines[-1] if lines else None)
    callers = list(dict.fromkeys(reversed(lines)))[1:]
    failure.notes += [Diagnostic("note", "called from here", at) for at in callers[:MOST_CALLERS]]
    if isinstance(error, RunError) and error.source:
        failure.notes.append(Diagnostic("note", "the program was here", error.source))
    failure.picture = machine.model.screen() if machine.frame else None
    return failure


def _own_lines(error: BaseException, sources: Mapping[str, SourceFile]) -> list[Origin]:
    """The lines of the traceback that are in the scene's files, the outermost first."""
    places = [
        (frame.filename, frame.lineno, frame.colno or 0)
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno, max((error.offset or 1) - 1, 0)))
    return [
        Origin(sources[file], min(line, len(sources[file].lines)), column)
        for file, line, column in places
        if file in sources and line
    ]


def _cause(error: BaseException) -> str:
    if isinstance(error, KitError):
        return diagnostics_of(error)[0].message
    if isinstance(error, AssertionError):
        return str(error) or "this assertion failed"
    if isinstance(error, SystemExit):
        return "it tried to exit; use `return` to end a scene early"
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return ": ".join(filter(None, [type(error).__name__, text]))
