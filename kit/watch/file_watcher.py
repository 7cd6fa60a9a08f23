"""Waits for a build's inputs to change, however an editor saves them.

Editors write in place, or truncate first, or rename a new file over the old, or move the old one
away. So events are taken from whole folders and only as a cue: the files' contents decide.
"""

import os
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Self

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from beamkit_asm import letter_case
from beamkit_asm.files import Files, Inputs
from kit.paths import real_path

QUIET_SECONDS = 0.005  # a save is over once the files stay the same for this long
LONGEST_SAVE_SECONDS = 0.3  # how long a file may be missing or empty in mid-save
POLL = 0.5  # seconds, for file systems that send no events
COARSEST_FILE_TIME = 2  # seconds, as on FAT. Two saves as close as this may have the same time.

# Opening a file is left out: a build opens every input, and those events would slow it.
_SAVING: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self) -> None:
        self._observer = Observer()
        self._watches: dict[tuple[Path, int], ObservedWatch] = {}
        self._names: set[str] = set()
        self._wake_up = threading.Event()
        self._tests: list[Path] = []
        self._next_poll = 0.0
        self._is_declared_changed = False
        self._contents: dict[Path, tuple[object, bytes]] = {}  # each with its version

    def __enter__(self) -> Self:
        self._observer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = event.src_path, event.dest_path
        if self._names & {Path(str(path)).name.lower() for path in paths}:
            self._wake_up.set()

    def follow(self, inputs: Inputs, tests: Inputs | None = None) -> None:
        """Without `tests`, the last ones stay watched, since each new watch starts a thread."""
        self._tests = self._tests if tests is None else list(tests)
        paths = [path for path in [*inputs, *self._tests] if "\0" not in str(path)]
        links = filter(os.path.islink, paths)
        self._watch({*paths, *map(real_path, links)})

    def declare_changed(self) -> None:
        """Make `has_changed` true once, though no file has changed. Any thread may call it."""
        self._is_declared_changed = True
        self._wake_up.set()

    def is_due(self) -> bool:
        """Whether there is reason to look at the files again."""
        return self._wake_up.is_set() or time.monotonic() > self._next_poll

    def wait(self, seconds: float) -> bool:
        """Wait up to this long for an event, and return `is_due`."""
        self._wake_up.wait(seconds)
        return self.is_due()

    def has_changed(self, inputs: Inputs) -> bool:
        self._wake_up.clear()
        if self._is_declared_changed:
            self._is_declared_changed = False
            return True
        known = inputs.copy()  # the live machine's thread adds the files that its program loads
        changed = any(data != inputs[path] for path, data in self.settled(known, known).items())
        self._next_poll = time.monotonic() + POLL
        return changed

    def settled(self, known: Inputs, paths: Collection[Path]) -> Inputs:
        """The contents of `paths`, once any save that makes them differ from `known` is over."""
        contents = self._read(paths)
        deadline = time.monotonic() + LONGEST_SAVE_SECONDS
        while contents != known and time.monotonic() < deadline:
            time.sleep(QUIET_SECONDS)
            earlier, contents = contents, self._read(paths)
            if contents == earlier and all(contents[path] for path in paths if known.get(path)):
                break
        return contents

    def _watch(self, paths: set[Path]) -> None:
        self._names = {path.name.lower() for path in paths}  # some file systems ignore case
        wanted = set()
        for folder in map(real_path, {path.parent for path in paths}):
            # Polling covers a folder that is missing, or that the system has no watch left for.
            with suppress(OSError):
                key = folder, folder.stat().st_ino  # a folder that was replaced needs a new watch
                wanted.add(key)
        for key in self._watches.keys() - wanted:
            with suppress(KeyError):
                self._observer.unschedule(self._watches.pop(key))
        for key in wanted - self._watches.keys():
            with suppress(OSError):
                self._watches[key] = self._observer.schedule(
                    self, str(key[0]), event_filter=_SAVING
                )

    def _read(self, paths: Collection[Path]) -> Inputs:
        return {path: self._contents_of(path) for path in paths}

    def _contents_of(self, path: Path) -> bytes | None:
        """A file is read again only if its status has changed, or might hide a change."""
        if letter_case.is_search(path):
            return letter_case.result_of(path)
        try:
            status = path.stat()
            version = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            known_version, data = self._contents.get(path, (None, None))
            if version != known_version:
                is_old = time.time() - max(status.st_mtime, status.st_ctime) > COARSEST_FILE_TIME
                data = Files().read_bytes(path)  # which refuses a pipe, as that may never end
                self._contents[path] = version if is_old else None, data
        except (OSError, ValueError):
            return None
        return data
