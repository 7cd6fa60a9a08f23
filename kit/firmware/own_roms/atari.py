"""Starts an Atari with the user's own system, BASIC or cartridge, or any of them together."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from beamkit_asm.errors import KitError
from beamkit_asm.formats import atr
from beamkit_emu.machines.atari import cartridge_kinds
from beamkit_emu.machines.atari.model import Atari800XL, Atari800XLNtsc
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import SYSTEM
from kit.errors import errors_about
from kit.firmware.atari import cartridge_file, loaders, rom
from kit.firmware.atari.drive import Drive
from kit.firmware.atari.system import AtariSystem
from kit.firmware.atari.workspace import JAM, Workspace
from kit.firmware.base import Firmware
from kit.project.build import Build

XL_SYSTEM, OLD_SYSTEM = 0x4000, 0x2800  # their lengths
OLD_SYSTEM_GAP = b"\xff" * (XL_SYSTEM - OLD_SYSTEM)
JUMP_TABLE, JMP = range(0xE450, 0xE480, 3), 0x4C
BASIC_WORDS = b"RE\xcd", b"DAT\xc1"  # the first in its table, each with its last letter marked
RTS = 0x60

# A .xex is loaded when the system has booted this disk, whose code is a JAM.
STARTER_ADDRESS = 0x0480
_STARTER = bytes([0, 1, *STARTER_ADDRESS.to_bytes(2, "little"), 0xC0, 0xE4, JAM])
STARTER = atr.Disk(atr.SINGLE_DENSITY, [_STARTER.ljust(atr.SINGLE_DENSITY, b"\0")])
# D:'s table and its two entries go in the printer's buffer, since there is no printer.
FILE_TABLE, FILE_COMMAND, FILE_PUT = 0x03D0, 0x03DC, 0x03DE


class RomSet(NamedTuple):
    system: bytes | None = None
    basic: bytes | None = None
    cartridge: cartridge_kinds.Cartridge | None = None


def identify(images: Mapping[Path, bytes]) -> RomSet:
    found: dict[str, Any] = {}
    for path, image in images.items():
        with errors_about(path):
            kind, contents = _kind_of(image)
            if kind in found:
                raise KitError(f"there is room for only one {kind} ROM, and this is the second")
        found[kind] = contents
    return RomSet(**found)


def _kind_of(image: bytes) -> tuple[str, bytes | cartridge_kinds.Cartridge]:
    is_sized = len(image) in (XL_SYSTEM, OLD_SYSTEM)
    if is_sized and all(image[address - 0x10000] == JMP for address in JUMP_TABLE):
        return "system", (OLD_SYSTEM_GAP + image)[-XL_SYSTEM:]
    if not image.startswith(cartridge_file.SIGNATURE):
        try:
            cartridge_file.read(image)
        except KitError:
            raise KitError(
                "this is not an Atari's system ROM of 16 or 10 KiB, its BASIC, or a cartridge"
            ) from None
    is_basic = len(image) == cartridge_kinds.HALF and all(word in image for word in BASIC_WORDS)
    return ("basic", image) if is_basic else ("cartridge", cartridge_file.read(image))


class AtariRoms(AtariSystem):
    """If none of the ROMs is an operating system, the built-in one is used."""

    roms = RomSet()

    def start(self, model: Model[Any], build: Build) -> None:
        self.roms = identify(build.roms)
        self.basic = self.roms.basic
        if self.roms.system:
            self.roles[rom.START :], self.substituted_rom = SYSTEM, ()
            self.roles[[FILE_COMMAND, FILE_COMMAND + 1, FILE_PUT, FILE_PUT + 1]] = SYSTEM
        super().start(model, build)

    def load(self, model: Model[Any], build: Build) -> None:
        if self.roms.system:
            model.load(bytes(len(model.save())))
            cast(Atari800XL, model).os_rom[:] = memoryview(self.roms.system)
            model.power_on()
        super().load(model, build)

    def insert(self, model: Atari800XL, build: Build) -> None:
        if self.roms.cartridge and self.media.cartridge:
            raise KitError("there is room for only one cartridge, and --rom gives a second")
        self.media.cartridge = self.media.cartridge or self.roms.cartridge
        self.media.wants_basic &= bool(self.basic or not self.roms.system)
        super().insert(model, build)

    def boot(self, model: Atari800XL) -> None:
        if not self.roms.system:
            super().boot(model)
            return
        if self.media.basic_program and not self.basic:
            raise KitError(
                "your own system ROM needs your own BASIC too; add it with another --rom"
            )
        if self.media.wants_basic and self.roms.system.startswith(OLD_SYSTEM_GAP):
            raise KitError("the 400/800's system cannot switch in BASIC; give an XL's instead")
        option = model.input.keys["OPTION"]
        if self.media.executable:  # any disk that it came from keeps its other sectors
            disk = self.media.drive.disk or STARTER
            self.media.drive = Drive(disk._replace(sectors=[*STARTER.sectors, *disk.sectors[1:]]))
        # OPTION keeps BASIC out. The system looks at it before it uses the drive.
        model.input.set_key(option, not (self.basic and self.media.wants_basic))
        self.run_to_start(model)
        model.input.set_key(option, False)
        if self.media.executable:
            self._begin_executable(self.workspace(model))
        elif self.media.basic_program:
            self._add_file_handler(self.workspace(model))
        self.media.drive.failures.clear()  # the system polls for devices

    def serve(self, model: Model[Any]) -> None:
        memory, pc = self.workspace(model), model.state.cpu.pc
        if not self.roms.system or model.state.serial_bus.frame_length or pc == loaders.RETURN:
            super().serve(model)
        elif self.media.executable and memory.read(STARTER_ADDRESS, len(_STARTER)) == _STARTER:
            self._begin_executable(memory)
        elif pc in (FILE_COMMAND, FILE_PUT) and memory[pc + 1] == RTS:
            self.services(model).serve("trap_file_put" if pc == FILE_PUT else "trap_file_command")
        else:
            self.refuse_missing_basic(model)
            Firmware.serve(self, model)

    def _begin_executable(self, memory: Workspace) -> None:
        """Leave things as a DOS would, with a D: to call and somewhere to return to."""
        assert self.media.executable
        memory.write(STARTER_ADDRESS, bytes(len(_STARTER)))
        memory["COLDST"], memory["BOOTQ"] = 0, 1
        memory.set_word("DOSVEC", loaders.RETURN)
        self._add_file_handler(memory)
        self.media.executable.begin(memory)

    def _add_file_handler(self, memory: Workspace) -> None:
        for index, entry in enumerate([*[FILE_COMMAND] * 3, FILE_PUT, *[FILE_COMMAND] * 2]):
            memory.set_word(FILE_TABLE + 2 * index, entry - 1)
        memory.write(FILE_COMMAND, bytes([JAM, RTS] * 2))
        free = memory.read("HATABS", 36)[::3].find(0)
        memory.write(memory.address("HATABS") + 3 * free, b"D" + FILE_TABLE.to_bytes(2, "little"))

    def describe(self, address: int) -> str:
        return Firmware.describe(self, address) if self.roms.system else super().describe(address)


class AtariNtscRoms(AtariRoms):
    machine = Atari800XLNtsc
