"""`Machine`: booting, memory, the screen, keys and snapshots. `Driver` has the ways to run it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.source import Origin
from beamkit_emu.model import Model
from beamkit_emu.model.video import Video
from beamkit_emu.state import Bytes
from kit import platforms
from kit.analysis.trace import Trace
from kit.errors import NotEmulatedWarning, UsageError
from kit.firmware.base import Firmware
from kit.firmware.systems import new_firmware
from kit.machine.driver import Driver
from kit.machine.memory import Memory
from kit.project import outputs
from kit.project.build import Build
from kit.project.settings import FileName


@dataclass(frozen=True)
class Snapshot:
    firmware: Firmware = field(repr=False)
    state: bytes = field(repr=False)
    clock: int


@dataclass(frozen=True)
class NotEmulated:
    feature: str
    source: Origin | None  # of its last use


class Machine(Driver):
    def __init__(self, name: str, *, own_roms: bool = False, host: Self | None = None) -> None:
        """A machine that is switched on, with no program, or the second processor of `host`."""
        self.platform = platforms.by_name(name)
        self.name = self.platform.name
        self._build: Build | None = None
        self._has_own_roms = own_roms
        if host and host.firmware.other and (model := host._model.other()):
            super().__init__(host.firmware.other, model, host)
        else:
            firmware = new_firmware(self.name, own_roms)
            super().__init__(firmware, firmware.new_model())
            self.other = type(self)(name, host=self) if firmware.other else None

    @classmethod
    def of(cls, built: Build) -> "Machine":
        machine = cls(built.project.platform.name, own_roms=bool(built.project.roms))
        for each in machine.processors:
            each._build = built
        machine.firmware.start(machine._model, built)
        return machine.seen_by(built.project.settings.get("processor"))

    def seen_by(self, processor: str | None) -> Self:
        return self.other if self.other and processor == self.other.processor else self

    @property
    def host(self) -> Self:
        return self._pair()[0]

    @property
    def parasite(self) -> Self:
        """The same machine, with the `cpu`, `memory` and `clock` of its second processor."""
        return self._pair()[1]

    def _pair(self) -> list[Self]:
        if not self.other:
            raise UsageError(f"the machine '{self.name}' has one processor; 'bbc-tube' has two")
        return self.processors

    @property
    def title(self) -> str:
        return f"{self.name}'s {self.processor}" if self.processor else self.name

    def __repr__(self) -> str:
        return f"<{self.title} in frame {self.frame}: {self.cpu!r}>"

    def __getattr__(self, name: str) -> int:
        """The CPU's registers are also the machine's own attributes."""
        if "cpu" in vars(self) and name in self._model.cpu.greatest_values:
            return self._model.cpu.get_register(name)
        raise AttributeError(f"'Machine' object has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if "cpu" in vars(self) and name not in vars(self):
            setattr(self.cpu, name, value)  # which refuses a misspelt one
        else:
            super().__setattr__(name, value)

    @property
    def memory(self) -> Memory:
        other = self.other
        others = Memory(other._model, other.firmware.code, self._journal) if other else None
        return Memory(self._model, self.firmware.code, self._journal, others)

    @property
    def vram(self) -> Bytes:
        """A video chip's own memory, where the CPU cannot address it. This is not a copy."""
        if not self._model.video or self._model.video.vram is None:
            raise UsageError(f"the machine '{self.name}' has its video memory in `memory`")
        self._journal.expose(self._model.video.vram)
        return self._model.video.vram

    @property
    def beam(self) -> tuple[int, int]:
        """The line, and the clocks since it began."""
        return self._model.state.line, self.clock - self._model.state.line_start

    @property
    def screen(self) -> Bytes:
        """The last whole frame as a monitor shows it: height x width x RGB."""
        return self._checked_video().screen()

    @property
    def display(self) -> Bytes:
        """The last whole frame without borders, so that row n is line n."""
        return self._checked_video().display()

    @property
    def palette(self) -> Bytes:
        """The RGB that `screen` has for each value of a colour register."""
        if not self._model.video or self._model.video.palette is None:
            raise UsageError(f"the machine '{self.name}' has no fixed palette")
        return self._model.video.palette

    def _checked_video(self) -> Video[Any]:
        if self._model.video is None:
            raise UsageError(f"the machine '{self.name}' has no screen")
        for feature in self._model.video.unemulated:
            if self._model.state.unemulated[feature]:
                lack = self._model.unemulated_names[feature]
                warnings.warn(f"not emulated: {lack}", NotEmulatedWarning, stacklevel=3)
        return self._model.video

    @property
    def not_emulated(self) -> list[NotEmulated]:
        """Hardware that the program has used, but that is not there."""
        return [
            NotEmulated(name, each.program.source_at(at))
            for each in self.processors
            for name, at in each._model.unemulated()
        ]

    def press(self, *keys: str, frames: int = 2) -> Trace:
        """Hold keys down while some frames run, then let them go."""
        __tracebackhide__ = True
        self.hold(*keys)
        try:
            return self.run(frames)
        finally:
            self.release(*keys)

    def hold(self, *keys: str) -> None:
        self._change_keys(keys, True)

    def release(self, *keys: str) -> None:
        self._change_keys(keys, False)

    def _change_keys(self, names: Sequence[str], is_down: bool) -> None:
        for key in [self._key(name) for name in names]:
            _set_key(self._model, self.firmware, key, is_down)
            self._journal.record(self.processor, _set_key, key, is_down)

    def save_disc(self, path: FileName) -> None:
        """Keep what the program has written to its disc. Nothing else ever changes an image."""
        outputs.save_disc(self.firmware.disc_image(self._model), Path(path), self._build)

    def save_ram(self, path: FileName) -> None:
        """Keep a Game Boy cartridge's RAM as a .sav file, which the setting `sav` loads."""
        outputs.save_ram(self.firmware.saved_ram(self._model), Path(path), self._build)

    def spare(self) -> Self:
        """Another machine in the same state, to try things on."""
        first = self.processors[0]
        made = type(self)(self.name, own_roms=first._has_own_roms).seen_by(self.processor)
        made.restore(self.snapshot())
        return made

    def snapshot(self) -> Snapshot:
        return Snapshot(self.processors[0].firmware, self._model.save(), self.clock)

    def restore(self, snapshot: Snapshot) -> None:
        first = self.processors[0]
        if type(getattr(snapshot, "firmware", None)) is not type(first.firmware):
            raise UsageError(f"this is not a snapshot of the machine '{self.name}'")
        first.firmware = snapshot.firmware  # with its program, and its disc or ROM
        if first.other and first.firmware.other:
            first.other.firmware = first.firmware.other
        self.firmware.restore(self._model, snapshot.state)
        for each in self.processors:
            each._tracer.recordings.clear()
        self._journal.begin_with(first.firmware, snapshot.state)

    def _key(self, name: str) -> int:
        keys, plain = self.firmware.key_names(self._model), str(name).upper()
        plain = plain if plain in keys else plain.replace("_", "").replace(" ", "")
        if plain not in keys:
            hint = suggestion(str(name), keys)
            raise UsageError(f"'{self.name}' has no key called '{name}'{hint}")
        return keys[plain]


def _set_key(model: Model[Any], firmware: Firmware, key: int, is_down: bool) -> None:
    firmware.set_key(model, key, is_down)
