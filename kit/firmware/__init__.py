"""The built-in operating systems: what readies a machine, loads a program and serves its calls."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import SYSTEM
from kit.build import Build
from kit.errors import RunError


class DiscImage(NamedTuple):
    suffix: str
    data: bytes


class Firmware(ABC):
    """All that a service changes is in the machine's state, so a replay can simply redo it."""

    # Where a program can count on nothing until it has written there. A 6502's pushes are not
    # followed, so its stack is left out.
    free_ram: Sequence[range] = ()

    def __init__(self) -> None:
        # For each address, the profiler's SYSTEM and APPROXIMATE bits.
        self.roles = np.zeros(0x10000, np.uint8)

    @abstractmethod
    def new_model(self) -> Model[Any]:
        """A machine that has booted and is ready for a program."""

    @abstractmethod
    def load(self, model: Model[Any], build: Build) -> None:
        """Leave the machine about to run the program's first instruction."""

    def blank_model(self) -> Model[Any]:
        """A machine that is fit only to have a state restored into it."""
        return self.new_model()

    def key_names(self, model: Model[Any]) -> Mapping[str, int]:
        return model.keys

    def set_key(self, model: Model[Any], key: int, pressed: bool) -> None:
        """Firmware stands in for a keyboard whose hardware is not emulated."""
        model.set_key(key, pressed)

    def restore(self, model: Model[Any], state: bytes) -> None:
        """Put a machine in a state that was saved while this firmware ran it."""
        model.load(state)

    def serve(self, model: Model[Any]) -> None:
        """Deal with a CPU that has jammed, which is how an operating system calls on Python."""
        raise RunError(f"{model.jam_name} at ${model.get_register('pc'):04X} stopped the CPU")

    def owns(self, location: int) -> bool:
        return bool(self.roles[location & 0xFFFF] & SYSTEM)

    def is_running(self, model: Model[Any]) -> bool:
        """Whether the CPU is now in the system's memory, whatever else may be paged there."""
        return self.owns(model.get_register("pc"))

    def source_at(self, program: Program, model: Model[Any], location: int) -> Origin | None:
        piece = None if self.owns(location) else program.piece_at(location, model.peek)
        return piece.origin if piece else None

    def disc_image(self, model: Model[Any]) -> DiscImage | None:
        """The disc with what the program has written to it, if it is one that can be saved."""
        return None

    def warnings(self) -> list[str]:
        """Failures that the program was told of, and may have let pass."""
        return []

    def describe(self, address: int) -> str:
        """What it means for the CPU to be at an address of the operating system's."""
        return "in the operating system"
