"""Speeds up a rebuild, by replaying the parts of a file that an edit cannot have changed.

A file is cut into *chunks* at the lines that read another file or move to another place in memory.
As a chunk runs, what it reads and what it makes are recorded. The next build replays the recording
if the file is the same, and so is all that was read. A chunk's bytes are a fragment that refers to
labels by name, so the recording is valid even if the code before it has grown.
"""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from beamkit_asm.core.symbols import Symbol
from beamkit_asm.dialects.rgbds.frames import Frame
from beamkit_asm.dialects.rgbds.recording import Recording
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.limits import MAX_EXPANSION, MAX_ITERATIONS
from beamkit_asm.source import SourceFile

VERSIONS_KEPT = 4  # of a chunk, which units may include with different symbols defined
MAX_CHARMAP_ENTRIES = 1 << 18  # of character maps, since each chunk that changes one holds a copy


class _Start(NamedTuple):
    frame: Frame
    line: int
    settings: tuple[Any, ...]
    log_lengths: Sequence[int]
    faults: int
    iterations: int
    characters: int


def _recordings_of(source: SourceFile) -> dict[int, deque[Recording]]:
    """By the index of the chunk's first line."""
    return {}


class Recorder:
    def __init__(self, state: State) -> None:
        self.state, self.symbols, self.budget = state, state.symbols, state.budget
        self.with_origins: list[list[Any]] = [state.exported, state.assertions, state.define_uses]
        self.logs = [*self.with_origins, state.printed, state.mentions, state.branches]
        self.start: _Start | None = None
        self.charmaps, self.entries_held = state.charmaps, 0

    def at_pause(self, frame: Frame) -> None:
        """End or begin a chunk where the frame has paused, and set where it pauses next."""
        if self.start and self.start.frame is frame:
            self._keep(self.start)
            self.start = None
        script = frame.script
        if self.start or not frame.is_in_files or self.entries_held > MAX_CHARMAP_ENTRIES:
            frame.pause = frame.end
        elif frame.index < frame.end:
            frame.pause = script.end_of_chunk(frame.index)
            if frame.pause == frame.index:
                frame.pause += 1
            else:
                self._replay_or_record(frame)

    def _replay_or_record(self, frame: Frame) -> None:
        state = self.state
        state.start_fragment()
        settings = self._settings(frame)
        versions = self._versions(frame, frame.index)
        for recording in sorted(versions, key=lambda each: not each.is_under(frame.expansion)):
            if recording.settings == settings and self._is_valid(recording, frame):
                if not recording.is_under(frame.expansion):
                    versions.appendleft(recording := recording.moved(frame.expansion))
                self._replay(recording, frame)
                return
        self.symbols.begin_chunk()
        state.is_replayable, state.has_used_here = True, False
        lengths = [*map(len, self.logs)]
        spent = self.budget.iterations, self.budget.characters
        self.start = _Start(frame, frame.index, settings, lengths, state.faults, *spent)

    def _versions(self, frame: Frame, line: int) -> deque[Recording]:
        recordings = self.state.job.caches.per_file(frame.script.source, _recordings_of)
        return recordings.setdefault(line, deque(maxlen=VERSIONS_KEPT))

    def _settings(self, frame: Frame) -> tuple[Any, ...]:
        """All that a chunk may depend on beside symbols. It can change the first six."""
        state, destination = self.state, self.state.destination
        if state.charmaps is not self.charmaps:
            self.charmaps = state.charmaps
            self.entries_held += len(state.charmaps) + len(state.charmap.entries)
        state.own_charmaps.clear()
        return (
            frame.conditions,
            destination.scope,
            destination.local_scope,
            state.options,
            state.charmap_name,
            state.charmaps,
            *(state.purges, state.exports_labels, state.wants_index, state.is_in_rom),
            *(not state.fragment, not destination.load, not destination.unions),
        )

    def _restore(self, frame: Frame, settings: tuple[Any, ...]) -> None:
        state, destination = self.state, self.state.destination
        frame.conditions, destination.scope, destination.local_scope = settings[:3]
        state.options, state.charmap_name, state.charmaps = settings[3:6]

    def _keep(self, start: _Start) -> None:
        state, symbols, frame = self.state, self.symbols, start.frame
        if not state.is_replayable or state.faults != start.faults:
            return
        logs = [log[length:] for log, length in zip(self.logs, start.log_lengths, strict=True)]
        has_origins = any(logs[: len(self.with_origins)]) or (
            state.fragment and state.fragment.pieces
        )
        recording = Recording(
            start.settings,
            symbols.reads,
            symbols.words.difference(symbols, symbols.strings),
            [frame.expansion] if has_origins else [],
            state.has_used_here,
            frame.index,
            self._settings(frame),
            symbols.writes,
            symbols.strings.intersection(symbols.writes),
            state.fragment if has_origins else None,
            logs,
            self.budget.iterations - start.iterations,
            self.budget.characters - start.characters,
        )
        self._versions(frame, start.line).appendleft(recording)
        symbols.begin_chunk()
        state.start_fragment()

    def _is_valid(self, recording: Recording, frame: Frame) -> bool:
        """A chunk that would pass a limit is run instead, so that the error has its line."""
        state, fragment, reads = self.state, recording.fragment, recording.reads
        now, then = [*map(self.symbols.all.get, reads)], [*reads.values()]
        return (
            (recording.is_under(frame.expansion) or not recording.has_used_here)
            and not (fragment and (fragment in state.runs_at or fragment.size > state.room))
            and self.budget.iterations + recording.iterations <= MAX_ITERATIONS
            and self.budget.characters + recording.characters <= MAX_EXPANSION
            and self.symbols.strings.isdisjoint(recording.plain_words)
            and (now == then or all(map(_mean_the_same, now, then)))
        )

    def _replay(self, recording: Recording, frame: Frame) -> None:
        symbols = self.symbols
        frame.index = frame.pause = recording.end
        self._restore(frame, recording.settings_after)
        symbols.all.update(recording.writes)
        symbols.strings -= recording.writes.keys() & symbols.strings
        symbols.strings |= recording.strings
        symbols.begin_chunk()
        for log, added in zip(self.logs, recording.logs, strict=True):
            log += added
        self.budget.iterations += recording.iterations
        self.budget.spend(recording.characters)
        if recording.fragment:
            self.state.adopt(recording.fragment)
            self.state.start_fragment()


def _mean_the_same(one: Symbol | None, other: Symbol | None) -> bool:
    if one is other or one is None or other is None:
        return one is other
    is_alike = one.kind == other.kind and (one.origin is None) == (other.origin is None)
    return is_alike and (one.kind == "label" or one.value == other.value)
