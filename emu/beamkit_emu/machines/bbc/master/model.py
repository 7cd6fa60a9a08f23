"""The Master 128 as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.chips import adc7002, mc146818, wd1770
from beamkit_emu.chips.floppy import Floppy
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc import memory_map as model_b
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END, Unemulated
from beamkit_emu.machines.bbc.master import banks, board, memory_map, wiring
from beamkit_emu.machines.bbc.master.board import MasterBoard
from beamkit_emu.machines.bbc.master.keys import MasterInput
from beamkit_emu.machines.bbc.memory_map import IO_END, IO_START
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.bbc.peripherals import NMI_SOURCE
from beamkit_emu.machines.sideways import NOT_BANKED
from beamkit_emu.model.memory import ChipRegisters, Region
from beamkit_emu.model.mos6502 import Cmos65C12
from beamkit_emu.state import NEVER, Bytes

BLOCK = 0x1000  # no less than this is ever paged
NO_INSTRUCTION = 0  # Python sees memory as code outside the VDU driver does

# Each bank's number and addresses, and its place in `Master.banks`.
_BANKS = (
    (banks.COVERING_BANK, range(banks.SHADOW_START, RAM_END), banks.SHADOW_START),
    (banks.COVERING_BANK, range(OS_ROM, banks.DRIVER_END), board.FILING_AT),
    (banks.PRIVATE_RAM, range(RAM_END, banks.PRIVATE_RAM_END), board.PRIVATE_AT),
    *(
        (bank, sideways.ADDRESSES, board.SIDEWAYS_AT + index * sideways.SLOT_SIZE)
        for index, bank in enumerate(sideways.RAM_BANKS)
    ),
)


class Master(BbcMicro):
    layout = MasterBoard
    input_type = MasterInput
    cpu_type = Cmos65C12
    state: MasterBoard
    first_unsaved = "floppy"
    registers = BbcMicro.registers | {
        "ROMSEL": memory_map.ROM_SELECT,
        "ACCCON": memory_map.ACCESS_CONTROL,
    }
    interrupt_sources = BbcMicro.interrupt_sources | {banks.ACCCON_SOURCE: "ACCCON"}
    interrupt_facts = BbcMicro.interrupt_facts._replace(
        picture=(
            *BbcMicro.interrupt_facts.picture,
            range(memory_map.ACCESS_CONTROL, memory_map.ACCESS_CONTROL + 4),
        ),
    )
    unemulated_names = BbcMicro.unemulated_names | {
        Unemulated.DISC: "the 1770 disc controller",
        Unemulated.ADD_ON: "add-on hardware (1 MHz bus, cartridges, Econet, Tube)",
        Unemulated.CLOCK: "the real-time clock's alarm, interrupts and other formats",
    }
    partly_decoded: ClassVar = (
        (model_b.VIDEO_ULA, memory_map.DRIVE_CONTROL, 2),
        (memory_map.DRIVE_CONTROL, memory_map.ROM_SELECT, 12),
        (memory_map.ROM_SELECT, memory_map.ACCESS_CONTROL, 1),
        (memory_map.ACCESS_CONTROL, memory_map.ECONET_NMI, 1),
        (memory_map.ECONET_NMI, model_b.SYSTEM_VIA, 8),
        *BbcMicro.partly_decoded,
    )

    def power_on(self) -> None:
        super().power_on()
        adc7002.power_on(self.state.adc)
        mc146818.power_on(self.state.rtc)
        wd1770.power_on(self.state.wd1770)

    def run(self) -> None:
        wiring.run(self.state)

    def is_main_ram(self, end: int) -> bool:
        is_shadowed = self.state.access_control & banks.SHADOW_FOR_ALL
        return end <= (banks.SHADOW_START if is_shadowed else RAM_END)

    def peek(self, address: int) -> int:
        if self.is_main_ram(address + 1):
            return super().peek(address)
        if not IO_START <= address < IO_END:
            return int(self._paged(address, address + 1)[0][0])
        if memory_map.reads_as_on_model_b(self.state, address):
            return super().peek(address)
        return int(memory_map.peek(self.state, address))

    def read_block(self, start: int, end: int) -> bytes:
        if self.is_main_ram(end) or end > IO_START:
            return super().read_block(start, end)
        return b"".join(part.tobytes() for part in self._paged(start, end))

    def store_block(self, start: int, data: bytes) -> None:
        if self.is_main_ram(start + len(data)) or IO_START <= start <= IO_END - len(data):
            super().store_block(start, data)
            return
        for address in self._block_starts(start, start + len(data)):
            if self.is_rom(address):
                raise ValueError(f"${address:04X} is in ROM")
        done = 0
        for part in self._paged(start, start + len(data)):
            part[:] = memoryview(data)[done : done + len(part)]
            done += len(part)

    def write_io(self, address: int, value: int) -> None:
        memory_map.write_io(self.state, address, value)

    def chip_registers(self) -> ChipRegisters:
        paged = {"ROMSEL": self.state.rom_select, "ACCCON": self.state.access_control}
        return super().chip_registers() | {"Paging": paged}

    def locate(self, address: int) -> Location:
        return Location(address, banks.bank_at(self.state, address))

    def banks_at(self, address: int) -> Sequence[int]:
        found = [bank for bank, addresses, _ in _BANKS if address in addresses]
        return found if address >= RAM_END else [NO_BANK, *found]

    def region_at(self, location: Location) -> Region:
        for bank, addresses, place in _BANKS:
            if bank == location.bank and location.address in addresses:
                return self.bank_of(self.banks, place, addresses)
        return super().region_at(location)

    def is_rom(self, address: int) -> bool:
        return address >= RAM_END and self._in_banks(address) == NOT_BANKED

    def _in_banks(self, address: int) -> int:
        return banks.in_banks(self.state, address, NO_INSTRUCTION)

    @staticmethod
    def _block_starts(start: int, end: int) -> list[int]:
        return [max(start, at) for at in range(start - start % BLOCK, end, BLOCK) if start < end]

    def _paged(self, start: int, end: int) -> list[Bytes]:
        """Views of the memory that is now at these addresses."""
        parts = []
        for address in self._block_starts(start, end):
            length, place = min(end - address, BLOCK - address % BLOCK), self._in_banks(address)
            if place != NOT_BANKED:
                parts.append(self.banks[place:][:length])
            elif address in sideways.ADDRESSES:
                parts.append(self.selected_slot()[address - RAM_END :][:length])
            else:
                parts.append(self.memory[address:][:length])
        return parts


class MasterWithRoms(Master):
    """The same compiled machine, with a disc in its drive and in its snapshots."""

    first_unsaved = "roms"
    interrupt_sources = Master.interrupt_sources | {NMI_SOURCE: "disc NMI"}
    unemulated_names = Master.unemulated_names | {
        Unemulated.DISC: "a second drive, and a disc's whole tracks and deleted data"
    }

    @property
    def floppy(self) -> Floppy:
        return self.state.floppy

    @property
    def is_drive_idle(self) -> bool:
        return self.state.wd1770.due == NEVER

    def chip_registers(self) -> ChipRegisters:
        return super().chip_registers() | {"1770": wd1770.shown(self.state.wd1770)}
