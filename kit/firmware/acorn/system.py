"""The Python half of the operating system: it boots a disc, and serves the ROM's calls."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from beamkit_asm.formats import ssd
from beamkit_asm.location import Location
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END
from beamkit_emu.machines.bbc.memory_map import IO_START
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.sideways import RAM_BANKS
from beamkit_emu.model import Model
from beamkit_emu.model.memory import Region
from kit.errors import RunError, errors_about
from kit.firmware import run_loop
from kit.firmware.acorn import rom
from kit.firmware.acorn.drive import Drive
from kit.firmware.acorn.filing_system import FilingSystem
from kit.firmware.acorn.graphics.calls import GraphicsCalls
from kit.firmware.acorn.services import Services
from kit.firmware.acorn.workspace import Workspace
from kit.firmware.base import BuiltInSystem
from kit.firmware.boot_cache import cached
from kit.firmware.errors import jumped_into_rom
from kit.project.build import Build
from kit.project.outputs import DiscImage

FONT_END = 0xC300
LOADER_SECONDS = 5


def rom_except(*tables: range) -> list[range]:
    """The ROM that differs from the real one: all but the font and the given tables."""
    ends = [RAM_END, OS_ROM, FONT_END, *(at for each in tables for at in (each.start, each.stop))]
    return list(map(range, ends[::2], [*ends[1::2], IO_START]))


class AcornSystem(BuiltInSystem):
    machine: type[Model[Any]] = BbcMicro
    boot_model = staticmethod(rom.boot_model_b)
    free_ram: Sequence[range] = (
        range(0x90),
        range(0x400, 0x800),
        range(0x900, 0xD00),
        range(0x1100, 0x7C00),
    )
    free_banks = tuple(Location(RAM_END, bank) for bank in RAM_BANKS)
    substituted_rom = rom_except(
        range(0xC31F, 0xC333), range(0xC375, 0xC3E7), range(0xD940, 0xD9D0)
    )
    basic_dialect = "bbc.interpreter:BbcBasic"
    workspace_type = Workspace
    services = Services
    has_master_shapes = False
    catalogue_at: int | None = 0x0E00  # None where a program cannot reach it

    def __init__(self) -> None:
        super().__init__(cached(self.boot_model, rom.FOLDER), RAM_END, "interrupt")
        self.drive, self.boot_line = Drive(), ""

    def load(self, model: Model[Any], build: Build) -> None:
        self.drive = Drive.of(build)
        disc, command = disc_and_command(self.drive, build)
        self.boot_line = boot_line(disc) if command is None else command.strip()
        if not self._run_to_code(model, 1, or_basic=True):
            raise RunError('the boot commands ran no program; name one with --boot "*RUN NAME"')
        if model.language and not build.project.is_basic:
            in_basic = model.save()
            if not self._run_to_code(model, LOADER_SECONDS):
                model.load(in_basic)

    def _run_to_code(self, model: Model[Any], seconds: int, or_basic: bool = False) -> bool:
        """Run the boot until the CPU reaches RAM, or with `or_basic` the start of BASIC."""
        basic = [self.rom.labels["trap_basic"]] if or_basic else []
        return run_loop.reaches(model, self, seconds, slice(RAM_END), *basic)

    def disc_image(self, model: Model[Any]) -> DiscImage | None:
        image = self.drive.image(Workspace(model, self.rom.labels))
        return DiscImage(self.drive.suffix, image) if image else None

    def screen(self, model: Model[Any]) -> Region:
        """The memory that the VDU driver draws in."""
        return model.region_at(Location(RAM_END - 1))

    def serve(self, model: Model[Any]) -> None:
        pc = model.state.cpu.pc
        name, workspace = self.rom.names.get(pc, ""), self.workspace_type(model, self.rom.labels)
        if name.startswith("trap_graphics_"):
            GraphicsCalls(workspace, self.screen(model), self.has_master_shapes).serve(name)
        elif name:
            files = FilingSystem(workspace, self.drive, self.catalogue_at)
            basic = partial(self.interpreter, model)
            self.services(files, self.boot_line, self.failures, basic).serve(name)
        elif pc >= RAM_END:
            owner = "the real operating system" if pc >= OS_ROM else "a paged ROM such as BASIC"
            raise jumped_into_rom(pc, owner)
        else:
            super().serve(model)


def disc_and_command(drive: Drive, build: Build) -> tuple[ssd.Disc, str | None]:
    """The disc to boot, and any --boot command. A build has put its own into !BOOT."""
    settings = build.project
    with errors_about(settings.sources[0]):
        return ssd.read(drive.original[0]), settings.boot if settings.is_image else None


def boot_line(disc: ssd.Disc) -> str:
    """The command that SHIFT+BREAK runs."""
    if disc.find("!BOOT") is None or disc.boot is ssd.Boot.NOTHING:
        names = ", ".join(file.name for file in disc.files) or "none"
        raise RunError(f'the disc does not boot; use --boot "*RUN NAME". Its files: {names}')
    return f"*{disc.boot.name} !BOOT"
