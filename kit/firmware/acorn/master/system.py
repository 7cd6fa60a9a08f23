"""The Acorn operating system on the Master 128."""

from typing import Any

from emu.machines.master import paging
from emu.machines.master.memory_map import ACCESS_CONTROL
from emu.machines.master.model import Master
from emu.model import Model
from kit.firmware.acorn import rom
from kit.firmware.acorn.system import AcornSystem


def boot_master() -> bytes:
    return rom.boot(Master(), "master")


class MasterSystem(AcornSystem):
    machine = Master
    boot_model = staticmethod(boot_master)
    free_ram = range(0x90), range(0x400, 0x800), range(0x900, 0xD00), range(0xE00, 0x7C00)
    catalogue_at = None

    def new_model(self) -> Model[Any]:
        """A filing system leaves its RAM paged in."""
        model = super().new_model()
        model.write_block(ACCESS_CONTROL, bytes([paging.INTERNAL_TUBE | paging.FILING_RAM]))
        return model
