"""What each operating system does: it readies a machine, loads a program and serves its calls."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from beamkit_emu.tracing.marks import IS_STAND_IN, IS_SYSTEM, UNWRITTEN, WRITTEN
from kit.errors import RunError
from kit.firmware.boot_cache import BootState
from kit.firmware.recorded_keys import KeyChange, RecordedKeys
from kit.project.accepted import Acceptance
from kit.project.build import Build
from kit.project.outputs import DiscImage
from kit.source_map.code_map import CodeMap

if TYPE_CHECKING:
    from kit.firmware.basic.interpreter import Interpreter

_import_by_name = cache(resolve_name)


class Firmware(ABC):
    """Boots a machine, loads a program into it, and serves the calls that reach Python.

    A service keeps all that it changes in the machine's state, so a replay can simply redo it.
    """

    machine: type[Model[Any]]
    # Where a program can count on nothing until it has written there. A 6502's pushes are not
    # followed, so its stack is left out.
    free_ram: Sequence[range] = ()
    free_banks: Sequence[Location] = ()  # the same for whole banks, each by its start
    cleared_ram: Sequence[range] = ()  # the part of those that a cold start leaves as zeros
    substituted_rom: Sequence[range] = ()  # where a real ROM has other bytes
    # attributes that no run changes
    fixed_by_build: Sequence[str] = "roles", "code", "accepted", "other"
    other: "Firmware | None" = None  # the other processor's, in a machine with two
    accepted: Sequence[Acceptance] = ()  # the hazards that the project's settings accept
    recorded_keys = RecordedKeys()  # every run and replay is given these, frame by frame

    def __init__(self) -> None:
        # For each address, the profiler's SYSTEM and APPROXIMATE bits.
        self.roles = np.zeros(0x10000, np.uint8)
        self.code = CodeMap(None, np.zeros(0x10000, np.uint8))
        self.failures: set[str] = set()  # for `warnings`

    @property
    def memory(self) -> dict[str, Any]:
        """The attributes that runs change, such as a disc's versions, for a shared scene."""
        return {name: each for name, each in vars(self).items() if name not in self.fixed_by_build}

    def new_model(self) -> Model[Any]:
        """A machine that has booted and is ready for a program."""
        model = self.machine()
        model.power_on()
        return model

    def start(self, model: Model[Any], build: Build) -> None:
        """Load a program into a new model, and follow its code from here on."""
        self.accepted = build.project.accepted
        self.follow(model, build.program)
        self.load(model, build)
        model.state.frame = model.state.last_break = 0

    def follow(self, model: Model[Any], program: Program) -> None:
        """Tell the model whose code is where, and which RAM has not been written."""
        claims = (self.roles & SYSTEM) * IS_SYSTEM
        for addresses in self.substituted_rom:
            claims[addresses.start : addresses.stop] |= IS_STAND_IN
        self.code = CodeMap(program, claims)
        self.code.install(model)
        model.marks[:] = WRITTEN
        for addresses in self.free_ram:
            model.marks[addresses.start : addresses.stop] = UNWRITTEN
        for bank in self.free_banks:
            model.region_at(bank).marks[:] = UNWRITTEN

    @abstractmethod
    def load(self, model: Model[Any], build: Build) -> None:
        """Leave the machine about to run the program's first instruction."""

    def key_names(self, model: Model[Any]) -> Mapping[str, int]:
        return model.input.keys

    def set_key(self, model: Model[Any], key: int, pressed: bool) -> None:
        """A firmware overrides this where the keyboard's hardware is not emulated."""
        model.input.set_key(key, pressed)

    def change_keys(self, model: Model[Any], changes: Iterable[KeyChange]) -> None:
        for each in changes:
            self.set_key(model, self.key_names(model)[each.key], each.is_down)

    def restore(self, model: Model[Any], state: bytes) -> None:
        """Put a machine in a state that was saved while this firmware ran it."""
        model.load(state)
        self.code.install(model)

    def respond(self, model: Model[Any]) -> None:
        """Deal with a jammed CPU. A jam is how BASIC and the built-in systems call Python."""
        self.serve(model)

    def serve(self, model: Model[Any]) -> None:
        """Carry out the system call at the PC, or stop the run with the reason for the jam."""
        pc = model.cpu.get_register("pc")
        raise RunError(f"{model.cpu.jam_name} at ${pc:04X} stopped the CPU")

    def owns(self, location: Location) -> bool:
        """Whether the code at a location is the operating system's."""
        return location.bank == NO_BANK and bool(self.roles[location.address] & SYSTEM)

    def disc_image(self, model: Model[Any]) -> DiscImage | None:
        """The disc with what the program has written to it, if it is one that can be saved."""
        return None

    def saved_ram(self, model: Model[Any]) -> bytes:
        """A cartridge's RAM, if there is any."""
        return b""

    def warnings(self) -> list[str]:
        """Failures that the program was told of, and may have ignored."""
        return sorted(self.failures)

    def likely_cause(self, model: Model[Any]) -> str | None:
        """A hint to add to a crash, if the program had asked for something that is not there."""
        return None

    def describe(self, address: int) -> str:
        """Say where the CPU is, for an address in the operating system."""
        return "in the operating system"


class BuiltInSystem(Firmware):
    """An operating system of our own, which starts from the state that its boot left."""

    fixed_by_build: Sequence[str] = *Firmware.fixed_by_build, "rom", "basic_lines"
    basic_dialect: str  # by name, so that only a run that needs BASIC loads it

    def __init__(self, rom: BootState, rom_start: int, first_exact_label: str) -> None:
        super().__init__()
        self.rom = rom
        self.basic_lines: Mapping[int, Origin] = {}  # the source of each line of a listing
        self.roles[rom_start:] = SYSTEM | APPROXIMATE
        self.roles[rom.labels[first_exact_label] : rom.labels["exact_end"]] = SYSTEM

    def new_model(self) -> Model[Any]:
        model = self.machine()
        model.load(self.rom.state)
        return model

    def start(self, model: Model[Any], build: Build) -> None:
        self.basic_lines = build.basic_lines
        super().start(model, build)

    def interpreter(self, model: Model[Any]) -> "Interpreter[Any]":
        dialect = _import_by_name(f"kit.firmware.basic.{self.basic_dialect}")
        return cast("Interpreter[Any]", dialect(model, self.rom.labels, self.basic_lines))

    def respond(self, model: Model[Any]) -> None:
        try:
            if model.language and model.state.cpu.pc == self.rom.labels["trap_basic"]:
                self.interpreter(model).resume()
            else:
                self.serve(model)
        except RunError as error:
            raise (self.interpreter(model).with_line(error) if model.language else error) from None

    def describe(self, address: int) -> str:
        if self.rom.labels["basic_pause"] <= address <= self.rom.labels["basic_return"]:
            return "in BASIC"
        if address == self.rom.labels["finished"]:
            return "in the operating system, because the program has returned"
        return super().describe(address)


def forget_unemulated(model: Model[Any]) -> None:
    """Call this after a boot, so that the program is not blamed for hardware that a ROM probed."""
    model.state.unemulated[:] = [0] * len(model.state.unemulated)
