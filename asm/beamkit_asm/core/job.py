"""One build: what it is asked for, and what it has to work with."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from beamkit_asm.core.caches import Caches
from beamkit_asm.errors import Cancelled, KitError
from beamkit_asm.files import Files
from beamkit_asm.hardware import MemoryMap
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.source import SourceFile

Define = bool | int | float | str


class Target(NamedTuple):
    """The machine, and the flags that the native tools would be given for it."""

    machine: str = ""
    instructions: InstructionSet | None = None  # which 6502, if it is one
    link_config: Path | None = None
    flags: Mapping[str, str] = MappingProxyType({})  # for each native tool that is given any
    memory_map: MemoryMap = MemoryMap()
    library: frozenset[Path] = frozenset()  # the sources that are linked only if they are needed


class SourceSettings(NamedTuple):
    """What one source is assembled with, in place of what the build has."""

    folders: Sequence[Path]
    defines: Mapping[str, Define]
    flags: Mapping[str, str]


class FlagError(KitError):
    """A native tool's flags are wrong, or ask for what is not supported."""


def _build_time() -> float:
    """A reproducible build fixes the time with this variable, which rgbasm reads too."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    return int(fixed) if fixed.isdecimal() and len(fixed) <= 10 else time.time()


@dataclass
class Job:
    files: Files
    defines: Mapping[str, Define]
    target: Target
    caches: Caches
    wants_index: bool
    is_cancelled: Callable[[], bool]
    code: list[SourceFile] = field(default_factory=list)  # that has been read, in order
    clock_reads: list[float] = field(default_factory=list)
    _started: float = field(default_factory=_build_time)

    def with_settings(self, own: SourceSettings) -> "Job":
        files, target = self.files.looking_in(own.folders), self.target._replace(flags=own.flags)
        return replace(self, files=files, defines=own.defines, target=target)

    def read_code(self, path: Path) -> SourceFile:
        self.code.append(self.caches.source(self.files, path))
        return self.code[-1]

    def now(self) -> float:
        """The time for source that asks. Such a result is never reused by a later build."""
        self.clock_reads.append(self._started)
        return self._started

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled():
            raise Cancelled
