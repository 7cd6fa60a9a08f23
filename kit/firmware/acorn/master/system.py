"""The Acorn operating system on the Master 128."""

from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.chips import mc146818
from beamkit_emu.machines.bbc.master import banks
from beamkit_emu.machines.bbc.master.memory_map import ACCESS_CONTROL
from beamkit_emu.machines.bbc.master.model import Master
from beamkit_emu.model import Model
from beamkit_emu.model.memory import Region
from kit.firmware.acorn import rom
from kit.firmware.acorn.master import cmos
from kit.firmware.acorn.master.services import MasterServices
from kit.firmware.acorn.system import AcornSystem, rom_except


def boot_master() -> bytes:
    return rom.boot(Master(), "master")


class MasterSystem(AcornSystem):
    machine = Master
    boot_model = staticmethod(boot_master)
    free_ram = range(0x90), range(0x400, 0x800), range(0x900, 0xD00), range(0xE00, 0x7C00)
    substituted_rom = rom_except()
    services = MasterServices
    has_master_shapes = True
    catalogue_at = None

    def new_model(self) -> Model[Any]:
        """Start with the filing systems' RAM paged in, as a real DFS leaves it."""
        model = super().new_model()
        model.write_block(ACCESS_CONTROL, bytes([banks.INTERNAL_TUBE | banks.FILING_RAM]))
        model.state.rtc.registers[mc146818.RAM :] = cmos.settings()
        return model

    def screen(self, model: Model[Any]) -> Region:
        if model.state.access_control & banks.SHADOW_FOR_DRIVER:
            return model.region_at(Location(banks.SHADOW_START, banks.COVERING_BANK))
        return super().screen(model)
