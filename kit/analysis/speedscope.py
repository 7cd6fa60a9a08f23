"""Every call of a run, in speedscope's format of opening and closing events."""

import json
from collections.abc import Iterator
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.events import Logging
from beamkit_emu.profiler.state import NONE
from kit.analysis.call_stacks import INTERRUPTS, CallStacks, Path
from kit.analysis.costs import MAIN_NAME
from kit.analysis.recording import Recording
from kit.analysis.tally import Numbers

SCHEMA = "https://www.speedscope.app/file-format-schema.json"
BETWEEN_EVENTS = b",\n"


def profile(recording: Recording, title: str) -> bytes:
    """The unit of time is a clock, for which the format has no name."""
    writer = _Writer(recording)
    *events, last = writer.events()
    length = recording.end - recording.start
    header = {"type": "evented", "name": title, "unit": "none", "startValue": 0, "endValue": length}
    document = {
        "$schema": SCHEMA,
        "exporter": "beamkit",
        "name": title,
        "shared": {"frames": [_frame(name, recording) for name in writer.frames]},
        "profiles": [header | {"events": []}],
    }
    start = json.dumps(document).removesuffix("]}]}").encode()
    return b"".join([start, *events, last.removesuffix(BETWEEN_EVENTS), b"]}]}\n"])


class _Writer:
    """There may be millions of events, so they go straight to text, by way of arrays."""

    def __init__(self, recording: Recording) -> None:
        self.frames: dict[str, int] = {}
        self._recording, self._number = recording, NONE
        self._stacks = CallStacks(recording.profile(), recording.firmware)
        self._templates: dict[tuple[int, int], bytes] = {}

    def events(self) -> Iterator[bytes]:
        """The events as text, in batches. The last batch closes every call."""
        stacks, recording = self._stacks, self._recording
        for _ in recording.play(stacks.profile.model, Logging.INSTRUCTIONS):
            if stacks.read_log():
                yield self._text(stacks.take_changes())
        changes = stacks.take_changes()
        yield self._text(np.append(changes, np.array((recording.end, NONE), changes.dtype)))

    def _text(self, changes: NDArray[Any]) -> bytes:
        numbers = np.append(self._number, changes["path"])
        self._number = int(numbers[-1])
        _, firsts, kinds = np.unique(
            (numbers[:-1] << 32) + numbers[1:], return_index=True, return_inverse=True
        )
        templates = np.empty(len(firsts), object)
        for first in np.sort(firsts).tolist():
            templates[kinds[first]] = self._template(*numbers[first : first + 2].tolist())
        counts: Numbers = np.array([each.count(b"%") for each in templates])
        clocks = (changes["clock"] - self._recording.start).repeat(counts[kinds])
        return b"".join(templates[kinds].tolist()) % tuple(clocks.tolist())

    def _template(self, old: int, new: int) -> bytes:
        """The events that lead from one path to another, each with a blank for its clock."""
        if (old, new) not in self._templates:
            before, after = self._path(old), self._path(new)
            shared = sum(takewhile(bool, map(eq, before, after)))
            self._templates[old, new] = b"".join(
                b'{"type":"%s","frame":%d,"at":%%d}%s'
                % (kind, self.frames.setdefault(name, len(self.frames)), BETWEEN_EVENTS)
                for kind, names in ((b"C", before[shared:][::-1]), (b"O", after[shared:]))
                for name in names
            )
        return self._templates[old, new]

    def _path(self, number: int) -> Path:
        if number == NONE:
            return ()
        path = self._stacks.paths[number]
        return path if path[:1] == (INTERRUPTS,) else (MAIN_NAME, *path)


def _frame(name: str, recording: Recording) -> dict[str, object]:
    source = recording.program.source_of(name)
    return {"name": name, **({"file": source.file, "line": source.line} if source else {})}
