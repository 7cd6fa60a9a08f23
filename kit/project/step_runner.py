"""Runs a project's commands, each only if what it reads has changed.

Most commands turn an asset into a file that stays on the disk. But what a stage makes depends on
the defines, which differ from one test or sweep to the next, and a file that two steps write has
two versions. Such a file is *held* in memory. For a command that reads it, it is put on the disk
under a lock and then taken away, and what that command makes is held too.
"""

import hashlib
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from beamkit_asm.diagnostics import first_few
from beamkit_asm.files import Files
from beamkit_asm.source import printable
from kit.paths import real_path
from kit.project import outputs, step_process, step_records, steps
from kit.project.build import Build
from kit.project.exit_signals import tidied_by
from kit.project.overwrite_protection import remember
from kit.project.project import Project
from kit.project.step_records import Record, Records
from kit.project.steps import Command
from kit.project.watched import Watched

MOST_KEPT = 64
MOST_NAMED = 4  # of the files that a step changed
LONGEST_SHOWN = 200  # characters of a command

K = TypeVar("K")
V = TypeVar("V")


class _FirstCommands(NamedTuple):
    """The result of the commands before any stage. There may be hundreds, which seldom change."""

    definition: object
    watched: Watched
    made: Mapping[Path, object]  # with their versions
    names: Counter[str]
    pending_outputs: Counter[str]

    def is_current(self, definition: object) -> bool:
        return (
            definition == self.definition
            and Files().are_unchanged(self.watched.files)
            and _versions_of(self.made) == self.made
            and not self.watched.has_new_matches()
        )


_first_commands: dict[Path, _FirstCommands] = {}
_trial_records: dict[
    tuple[Path, str], Record
] = {}  # so that tests with the same defines share one run


class StepRunner:
    def __init__(
        self, settings: Project, watched: Watched, is_trial: bool, is_cancelled: Callable[[], bool]
    ) -> None:
        self.folder, self.watched = steps.normal(settings.folder), watched
        self.is_trial, self.is_cancelled = is_trial, is_cancelled
        self.held: dict[Path, bytes] = {}
        self.printed: list[str] = []
        self._made: set[Path] = set()  # by commands
        commands = [step for step in settings.steps if isinstance(step, Command)]
        self._commands_left = len(commands)
        self._pending_outputs = Counter(pattern for each in commands for pattern in each.outputs)
        self._name_counts: Counter[str] = Counter()
        self._unannounced: Command | None = None  # the step in hand, until it first runs
        self._changed: list[Path] = []  # the files that the step in hand has rewritten

    def hold(self, products: Mapping[Path, bytes]) -> None:
        self.held |= {steps.normal(path): data for path, data in products.items()}
        self.watched.outputs.update(self.held)

    def run(self, commands: Sequence[Command]) -> None:
        """Runs the commands between one stage and the next."""
        if not commands:
            return
        is_first = not self.held and not self._name_counts
        self._commands_left -= len(commands)
        with step_records.locked(self.folder, self.is_cancelled) as records:
            definition = [replace(each, origin=None) for each in commands], +self._pending_outputs
            earlier = _first_commands.pop(self.folder, None) if is_first else None
            if earlier and earlier.is_current(definition):
                self._resume(earlier)
            else:
                self._run_each(commands, records)
            if is_first and not self.held:
                _keep(_first_commands, self.folder, self._first_commands_now(definition))
            if not self._commands_left:
                records.keep_only(
                    {
                        f"{name} {n}"
                        for name in self._name_counts
                        for n in range(self._name_counts[name])
                    }
                )

    def _run_each(self, commands: Sequence[Command], records: Records) -> None:
        for written in commands:
            self._pending_outputs.subtract(written.outputs)
            self._unannounced, self._changed = written, []
            for command in self._expanded(written):
                self._bring_up_to_date(command, records)
            if names := [steps.relative(path, self.folder) for path in self._changed]:
                _say(f"The step changed {first_few(names, MOST_NAMED)}.")

    def _announce(self) -> None:
        """Once for a step, however many files it runs for."""
        if step := self._unannounced:
            _say(f"Running the step `{textwrap.shorten(str(step), LONGEST_SHOWN)}`")
        self._unannounced = None

    def _first_commands_now(self, definition: object) -> _FirstCommands:
        made, watched = _versions_of(self._made), Watched().add(self.watched)
        return _FirstCommands(
            definition, watched, made, self._name_counts.copy(), self._pending_outputs.copy()
        )

    def _resume(self, earlier: _FirstCommands) -> None:
        self.watched.add(earlier.watched)
        self._made, self._name_counts = set(earlier.made), earlier.names
        self._pending_outputs = earlier.pending_outputs

    def write_held(self, built: Build) -> None:
        if self.held:
            with step_records.locked(self.folder, self.is_cancelled):
                outputs.write(outputs.differing(self.held), built, trusted=self._made)
            for path, data in self.held.items():
                remember(real_path(path), data)

    def _expanded(self, command: Command) -> Iterator[Command]:
        if command.each is None:
            yield command
            return
        files = self._matching(command, command.each)
        found = {path: command.for_file(steps.relative(path, self.folder)) for path in files}
        made = {path for each in found.values() for path in self._plain_outputs(each)}
        for path, each in found.items():  # `*.png` must not take in the PNGs that it made last time
            if path not in made or path in self._plain_outputs(each):
                yield each

    def _matching(self, command: Command, patterns: Iterable[str]) -> list[Path]:
        """A wildcard leaves out what this build has yet to make."""
        found: dict[Path, None] = {}
        for pattern in patterns:
            on_disk = steps.on_disk(pattern, self.folder)
            paths = {*on_disk, *steps.among(self.held, pattern, self.folder)}
            if not paths or paths != {steps.normal(self.folder / pattern)}:
                self.watched.matches[pattern, self.folder] = on_disk
                unmade = paths - self._made - self.held.keys()
                for output in +self._pending_outputs:
                    paths.difference_update(steps.among(unmade, output, self.folder))
                paths -= unmade & self.watched.outputs
            if not paths and not on_disk and steps.is_plain(pattern):
                raise command.error(f"has the input '{pattern}', which is not there")
            found |= dict.fromkeys(sorted(paths))
        return list(found)

    def _bring_up_to_date(self, command: Command, records: Records) -> None:
        inputs = self._inputs_of(command)
        is_held = any(path in self.held for path in inputs) or any(
            self._pending_outputs[pattern] > 0 or steps.among(self.held, pattern, self.folder)
            for pattern in command.outputs
        )
        if again := self._made.intersection(self._plain_outputs(command)) - self.held.keys():
            name = steps.relative(min(again), self.folder)
            raise command.error(f"makes '{name}', as an earlier one does; join the two with &&")
        name, digest = self._name_of(command), _digest(command, is_held, inputs)
        record = _trial_records.get((self.folder, digest)) if self.is_trial else None
        record = record or records.get(name)
        if record is None or record.digest != digest or _has_lost_outputs(record):
            is_private = is_held and self.is_trial
            if not is_private:
                records.forget(name)
                self._announce()
            record = Record(digest, self._execute(command, is_held))
            if is_private:
                _keep(_trial_records, (self.folder, digest), record)
            else:
                records.put(name, record)
        for path, data in record.outputs.items():
            self._made.add(Path(path))
            self.watched.outputs.add(Path(path))
            if data is not None:
                self.held[Path(path)] = data

    def _inputs_of(self, command: Command) -> dict[Path, bytes]:
        """A file that the command changes in place is an input only if an earlier step made it."""
        if command.inputs is None:
            named = steps.files_named_in(command.run, self.folder / command.folder)
            paths = [*map(steps.normal, named), *self.held]
        else:
            paths = self._matching(command, command.inputs)
        own = {path for each in command.outputs for path in steps.among(paths, each, self.folder)}
        files = Files(inputs=self.watched.files)
        return {
            path: self.held[path] if path in self.held else files.read_bytes(path)
            for path in paths
            if path in self.held or path not in own
        }

    def _name_of(self, command: Command) -> str:
        name = repr((str(command), command.folder, command.outputs))
        self._name_counts[name] += 1
        return f"{name} {self._name_counts[name] - 1}"

    def _execute(self, command: Command, is_held: bool) -> dict[str, bytes | None]:
        lent = outputs.differing(self.held)
        originals = step_process.Originals(lambda: [*self._outputs_on_disk(command), *lent])
        with tidied_by(originals.restore):
            outputs.write(lent, trusted=self._made)
            for path in self._plain_outputs(command):
                with suppress(OSError):  # the command will say so, if it matters
                    path.parent.mkdir(parents=True, exist_ok=True)
            printed = step_process.run(command, self.folder, self.is_cancelled)
            for pattern in filter(steps.is_plain, command.outputs):
                if not steps.on_disk(pattern, self.folder):
                    raise command.error(f"did not make its output '{pattern}'", printed)
            self.printed.append(printed)
            made = self._outputs_on_disk(command)
            if not is_held:
                originals.keep(made)
                self._changed += originals.changed(made)
            return {str(path): Files().read_bytes(path) if is_held else None for path in made}

    def _outputs_on_disk(self, command: Command) -> list[Path]:
        return [path for each in command.outputs for path in steps.on_disk(each, self.folder)]

    def _plain_outputs(self, command: Command) -> list[Path]:
        names = map(steps.unescaped, filter(steps.is_plain, command.outputs))
        return list(map(steps.normal, map(partial(Path, self.folder), names)))


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def _digest(command: Command, is_held: bool, inputs: Mapping[Path, bytes]) -> str:
    contents = [(str(path), hashlib.sha1(data).digest()) for path, data in inputs.items()]
    definition = command.run, command.variables, command.folder, command.outputs, is_held, contents
    return hashlib.sha1(ascii(definition).encode()).hexdigest()


def _has_lost_outputs(record: Record) -> bool:
    return any(data is None and not Path(path).is_file() for path, data in record.outputs.items())


def _versions_of(paths: Iterable[Path]) -> dict[Path, object]:
    versions: dict[Path, object] = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()  # on Windows, ctime is when the file was made
            versions[path] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return versions


def _keep(kept: dict[K, V], key: K, value: V) -> None:
    kept[key] = value
    if len(kept) > MOST_KEPT:
        del kept[next(iter(kept))]
