"""Replays the end of a run with every bus cycle logged, and sorts that into a timeline."""

from functools import cache
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location
from beamkit_emu.events import Kind, Logging, StallCause
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import NONE
from beamkit_emu.state import NEVER
from kit.analysis.handlers import name_of, past_vector
from kit.analysis.profiling import Activations, Profile
from kit.analysis.recording import Recording
from kit.analysis.timeline.data import RegisterWrite, Span
from kit.analysis.timeline.timeline import Timeline
from kit.analysis.timing import ENDINGS
from kit.errors import UsageError
from kit.firmware import run_loop
from kit.firmware.base import Firmware

_IS_ON_BUS = np.isin(np.arange(len(Kind)), [Kind.READ, Kind.WRITE, Kind.IDLE])
_OF_A_WRITE = "frame line line_clock address value detail instruction".split()


def gather(recording: Recording, wanted: int, frames_run: int) -> Timeline:
    firmware = recording.firmware
    if firmware.machine.video_type is None:
        raise UsageError("a machine with no screen has no timeline")
    if not frames_run or wanted < 1:
        raise UsageError("a timeline needs a run in which a frame ends")
    end = recording.rewind().state.frame + frames_run
    frames = range(end - min(wanted, frames_run), end)
    # The frame before tells which handlers are running as the first begins.
    model = recording.at_frame(frames.start - 1)
    assert model.video
    collector = _TimelineCollector(firmware, model, frames)
    for _ in run_loop.slices(model, firmware, NEVER, frames.stop, Logging.BUS):
        collector.read_log()
    picture = model.video.display()
    # A handler that is running as the last frame ends belongs to it.
    for _ in run_loop.slices(model, firmware, recording.end, NEVER, Logging.BUS):
        collector.read_log()
    collector.cut_short()
    names = ", ".join(PurePath(source.name).name for source in collector.program.sources[:1])
    return Timeline(
        names,
        model.video.raster,
        frames,
        picture,
        collector.handlers(),
        np.vstack(collector.stalls),
        collector.writes,
    )


class _TimelineCollector:
    def __init__(self, firmware: Firmware, model: Model[Any], frames: range) -> None:
        self.firmware, self.model, self.frames = firmware, model, frames
        self.program = firmware.code.program
        self.profile = Profile(model, self.firmware, "handlers")
        self.registers = {
            mirror: name
            for name, address in reversed(list(model.registers.items()))
            for mirror in model.mirrors(address)
        }
        self.is_register = np.isin(np.arange(0x10000), list(self.registers))
        self.source_at = cache(lambda packed: self.program.source_at(Location.unpack(packed)))
        self.is_the_systems = cache(lambda packed: firmware.owns(Location.unpack(packed)))
        self.last_cycle = model.events()[:0].copy()
        self.activations: list[Activations] = []
        self.stalls = [np.zeros((0, 5), np.int64)]
        self.writes: list[RegisterWrite] = []

    def read_log(self) -> None:
        if self.profile.read_log():
            self.take_activations()
        events = self.model.events()
        self._find_writes(events.compress(events["kind"] == Kind.WRITE))
        self._find_stalls(events)

    def cut_short(self) -> None:
        """End the handlers that are still running, and a halt that nothing has ended."""
        self.profile.cut_short()
        self.take_activations()
        if self.model.cpu.is_halted:
            end = self.last_cycle[:1].copy()
            end["clock"] = self.model.state.clock
            self._find_stalls(end)

    def take_activations(self) -> None:
        rows = self.profile.take_finished()
        is_shown = np.isin(rows["frame"], self.frames) & (rows["handler"] != NONE)
        self.activations.append(rows[is_shown])

    def handlers(self) -> list[Span]:
        """Each starts where its row in the table of handlers does."""
        rows = np.concatenate(self.activations)
        is_wanted = np.zeros(len(rows), np.bool_)
        for entry in np.unique(rows["handler"]):
            is_within = rows["handler"] == entry
            reached = map(Location.unpack, np.unique(rows["address"][is_within]))
            own = past_vector(Location.unpack(entry), reached, self.program, self.model)
            is_wanted |= is_within & (rows["address"] == own.packed)
        return list(map(self._handler, rows[is_wanted]))

    def _handler(self, row: Any) -> Span:
        location = Location.unpack(row["address"])
        name = name_of(location, self.program, self.model)
        if row["source"] != NONE:
            name += f" ({self.model.interrupt_sources[int(row['source'])]})"
        return Span(
            *_place(row),
            name,
            int(row["end"] - row["start"]),
            max(int(row["latency"]), 0),
            self.program.source_at(location),
            next((each for each in ENDINGS if row[each]), None),
        )

    def _find_writes(self, writes: NDArray[Any]) -> None:
        writes = writes.compress(self.is_register[writes["address"]])
        for frame, line, clock, address, value, in_blank, at in writes[_OF_A_WRITE].tolist():
            if frame in self.frames and not self.is_the_systems(at):
                register, source = self.registers[address], self.source_at(at)
                self.writes.append(
                    RegisterWrite(frame, line, clock, register, value, bool(in_blank), source)
                )

    def _find_stalls(self, events: NDArray[Any]) -> None:
        """A stall is a gap between bus cycles. One with no event of its own is the usual kind.

        Where every cycle is stretched, to draw each would hide all else.
        """
        events = np.concatenate([self.last_cycle.view(np.uint8), events.view(np.uint8)]).view(
            events.dtype
        )
        kinds = events["kind"].copy()
        is_held = (kinds == Kind.STALL) & (events["detail"] == 0)
        cycles = np.flatnonzero(_IS_ON_BUS[kinds] | is_held)
        on_bus = np.flatnonzero(~is_held[cycles])
        self.last_cycle = events.take(cycles[on_bus[-1] :] if len(on_bus) else cycles)
        steps = self.model.cpu.cycles_per_bus_cycle >> events["speed"][cycles[on_bus[:-1]]]
        gaps = np.diff(events["clock"][cycles[on_bus]]) - steps
        held = on_bus[:-1][gaps > 0]
        before, after = events.take(cycles[held]), events.take(cycles[held + 1])
        is_usual = after["kind"] != Kind.STALL
        causes = np.where(is_usual, self.model.state.usual_stall, after["address"])
        is_constant = is_usual & (causes == StallCause.STRETCH)
        places = before["frame"], before["line"], before["line_clock"] + steps[gaps > 0]
        table = np.column_stack([*places, causes, gaps[gaps > 0]])
        is_shown = (self.frames.start <= before["frame"]) & (before["frame"] < self.frames.stop)
        self.stalls.append(table[is_shown & ~is_constant])


def _place(record: Any) -> tuple[int, int, int]:
    return int(record["frame"]), int(record["line"]), int(record["line_clock"])
