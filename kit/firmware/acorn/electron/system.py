"""The Acorn operating system, on an Electron."""

from beamkit_emu.machines.electron.model import Electron
from kit.firmware.acorn import rom
from kit.firmware.acorn.system import AcornSystem, rom_except


def boot_electron() -> bytes:
    return rom.boot(Electron(), "electron")


class ElectronSystem(AcornSystem):
    machine = Electron
    boot_model = staticmethod(boot_electron)
    substituted_rom = rom_except(range(0xD845, 0xD8D5))
    free_ram = (*AcornSystem.free_ram[:-1], range(0xE00, 0x6000))
    catalogue_at = None
