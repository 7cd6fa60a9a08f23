"""Finds a project's build command, and runs it under a `Recorder`."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from beamkit_asm.diagnostics import AssemblyError, Diagnostic, first_few
from kit.errors import UsageError, reading
from kit.learning import batch_files, build_command, causes, shell_text, tool_calls, tracer
from kit.learning.recorder import OnCommand, Recorder
from kit.learning.scratch import InPlace, Scratch
from kit.paths import real_path
from kit.project import atomic_write
from kit.project.exit_signals import tidied_by

LINES_SHOWN = 20  # of a build that fails
MOST_MISSING_NAMED = 3
_NOT_INSTALLED = re.compile(
    r"(?m)([^\s:]+): command not found$|: line \d+: ([^\s:]+): No such file or directory$"
    r"|^ModuleNotFoundError: No module named '(.+)'"
)


class TracedBuild(NamedTuple):
    line: str  # the command, for a shell
    recorder: Recorder
    status: int
    printed: str

    @property
    def not_installed(self) -> list[str]:
        """The programs and Python modules that it looked for in vain."""
        found = _NOT_INSTALLED.findall(self.printed)
        names = (tool or path or f"the Python module {name}" for tool, path, name in found)
        return [name for name in dict.fromkeys(names) if name not in batch_files.CONSOLE_COMMANDS]

    def explained(self, errors: Sequence[Diagnostic], what: str = "") -> list[Diagnostic]:
        """Some errors, after the commands that caused them, and before how the build ended.

        `what` says how, if its exit status does not.
        """
        found = [*causes.commands_at_fault(self.recorder, errors), *errors]
        if what := f"failed with exit status {self.status}" if self.status else what:
            if missing := self.not_installed:
                what += f". It could not find {first_few(missing, MOST_MISSING_NAMED)}"
            shown = {line for each in found for line in each.details.splitlines()}
            lines = [line for line in self.printed.strip().splitlines() if line not in shown]
            log = "\n".join(lines[-LINES_SHOWN:])
            found.append(Diagnostic("error", f"`{self.line}` {what}", None, log))
        return [*found, *causes.empty_submodules()]


@contextmanager
def traced(
    command: Sequence[str], place: type[Scratch] = Scratch, on_command: OnCommand = str
) -> Iterator[TracedBuild]:
    """Builds the current folder. What the build made is there until the block ends."""
    with _traced_once(command, place, on_command, {}) as build:
        rules = {} if build.status or place is InPlace else _new_rules(build.recorder)
        if not rules:
            yield build
            return
    with _traced_once(command, place, on_command, rules) as build:
        yield build


def _new_rules(recorder: Recorder) -> dict[str, bytes]:
    """The dependency files that the build wrote, and that the project did not have.

    `make` starts again after it writes these, and then no longer forces the rules that they lead
    to. An asset that is up to date shows its rule only in a build that has them from the start.
    """
    scratch = recorder.scratch
    return {
        name: os.fsencode(scratch.for_user(os.fsdecode((scratch.folder / name).read_bytes())))
        for name in recorder.assemblies.dependency_files
        if (scratch.folder / name).is_file() and not (scratch.project / name).exists()
    }


@contextmanager
def _traced_once(
    command: Sequence[str], place: type[Scratch], on_command: OnCommand, added: Mapping[str, bytes]
) -> Iterator[TracedBuild]:
    line = _line_of(command)
    temporary = real_path(Path(tempfile.mkdtemp(prefix="kit-init-")))
    with reading(), tidied_by(lambda: shutil.rmtree(temporary, ignore_errors=True)):
        recorder = Recorder(place(real_path(Path.cwd()), temporary), temporary, on_command)
        atomic_write.replace({recorder.scratch.folder / name: added[name] for name in added})
        recorder.scratch.changes()
        if command[1:] and tool_calls.tool_named(command[0]):
            status = recorder.call_alone(command)
        else:
            status = tracer.run(
                _for_bash(line), recorder.scratch.folder, temporary, recorder.answer
            )
        recorder.collect_printing()
        printed = (temporary / "build.log").read_text("utf-8", errors="replace")
        yield TracedBuild(line, recorder, status, recorder.scratch.for_user(printed))


def stand_in(command: Sequence[str]) -> str:
    """Runs a build in place, with the kit for any missing assembler. Gives what it printed."""
    with traced(command, InPlace) as build:
        assemblies = build.recorder.assemblies
        for name in assemblies.object_names if assemblies.stood_in_for else ():
            Path(name).unlink(missing_ok=True)  # no native linker could read it
        if build.status or assemblies.errors:
            raise AssemblyError(build.explained(assemblies.errors))
        return build.printed


def _line_of(command: Sequence[str]) -> str:
    """One word that is not a file may be a whole line for the shell."""
    command = command or build_command.usual()
    first = Path(command[0])
    if not os.path.isfile(first):  # noqa: PTH113, which no long line makes raise
        return command[0] if len(command) == 1 else shlex.join(command)
    if first.suffix == ".sh":
        if first.read_bytes().partition(b"\n")[0].endswith(b"\r"):
            raise UsageError(f"{first} has Windows line endings, which a shell cannot run")
        is_plain = shutil.which(f"./{first}") and first.read_bytes().startswith(b"#!")
        return shlex.join([f"./{first}", *command[1:]] if is_plain else ["bash", *command])
    return shlex.join(command)


def _for_bash(line: str) -> str:
    first, *others = shell_text.words_of(line) or [""]
    is_batch = first.lower().endswith(batch_files.SUFFIXES)
    return batch_files.as_shell(Path(first), others) if is_batch else line
