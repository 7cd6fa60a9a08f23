"""What the built-in KERNAL and a real one both need: the RAM, the keys and the project's files."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from beamkit_asm.location import Location
from beamkit_emu.machines.x16.board import BANKED_RAM
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.model import Model
from kit.firmware.base import Firmware
from kit.firmware.project_files import ProjectFiles
from kit.firmware.x16 import key_names
from kit.firmware.x16.drive.bus import Bus
from kit.firmware.x16.drive.card import Card, Records
from kit.firmware.x16.drive.dos import Dos
from kit.firmware.x16.drive.volume import Volume
from kit.project.build import Build


class X16Firmware(Firmware):
    machine = CommanderX16
    free_ram = range(0x02, 0x80), range(0x400, 0x9F00)
    fixed_by_build: Sequence[str] = *Firmware.fixed_by_build, "files", "free_banks"
    files: ProjectFiles | None = None
    records: Records
    status_address: int  # of the KERNAL's variable

    def start(self, model: Model[Any], build: Build) -> None:
        cast(CommanderX16, model).fit_ram(build.project.ram)
        self.free_banks = [Location(BANKED_RAM, bank) for bank in model.banks_at(BANKED_RAM)[1:]]
        self.files = ProjectFiles(build)
        super().start(model, build)

    def bus(self, model: Model[Any]) -> Bus:
        volume = Volume(model.state, Card(self.files, self.records))
        return Bus(cast(CommanderX16, model), Dos(volume), self.status_address)

    def key_names(self, model: Model[Any]) -> Mapping[str, int]:
        return {name: index for index, name in enumerate(key_names.NAMES)}

    def set_key(self, model: Model[Any], key: int, pressed: bool) -> None:
        key_names.set_key(model.state.peripherals, key_names.NAMES[key], pressed)

    def warnings(self) -> list[str]:
        return sorted(self.records.failures)
