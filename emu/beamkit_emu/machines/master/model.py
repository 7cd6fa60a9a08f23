"""The Master 128 as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from beamkit_asm.isa import mos6502
from beamkit_asm.location import ADDRESS_BITS, BANK_BITS, NO_BANK, Location
from beamkit_emu import banking
from beamkit_emu.compiler import entry_point
from beamkit_emu.cpu.mos6502 import bus, core
from beamkit_emu.cpu.mos6502.control import jam
from beamkit_emu.machines.bbc import memory_map as model_b
from beamkit_emu.machines.bbc import model, pins
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END, Unemulated
from beamkit_emu.machines.bbc.memory_map import IO_END, IO_START
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.master import memory_map, paging
from beamkit_emu.machines.master.paging import NOT_BANKED, MasterBoard
from beamkit_emu.model import ChipRegisters, Region
from beamkit_emu.state import Bytes

# No opcode stops a 65C12. This one, the NMOS part's JAM and here a NOP, does so in ROM, which only
# the built-in operating system can fill.
TRAP = 0x02

BLOCK = 0x1000  # no less than this is ever paged
NO_INSTRUCTION = 0  # Python sees memory as code outside the VDU driver does

# Each bank's number and addresses, and its place in `MasterBoard.banks`.
_SIDEWAYS = range(RAM_END, OS_ROM)
_BANKS = (
    (paging.COVERING_BANK, range(paging.SHADOW_START, RAM_END), paging.SHADOW_START),
    (paging.COVERING_BANK, range(OS_ROM, paging.DRIVER_END), paging.FILING_AT),
    (paging.PRIVATE_RAM, range(RAM_END, paging.PRIVATE_RAM_END), paging.PRIVATE_AT),
    *(
        (paging.FIRST_RAM_SLOT + index, _SIDEWAYS, paging.SIDEWAYS_AT + index * len(_SIDEWAYS))
        for index in range(paging.RAM_SLOTS)
    ),
)

# Rows 1 to 7 of three more columns of the matrix.
_KEYPAD = "6 7", "8 9", "+ - RETURN", "/ DELETE .", "# * ,", "0 1 3", "4 5 2"
_FIRST_KEYPAD_COLUMN = 10


def execute(m: MasterBoard, opcode: int) -> None:
    is_trap = opcode & 0xFF == TRAP and m.instruction & ADDRESS_BITS >= RAM_END
    if is_trap and not m.instruction & BANK_BITS:
        jam(m)
    else:
        core.decode_and_perform(m, opcode)


WIRING = model.WIRING | {
    bus.is_cmos: bus.always,
    bus.is_65c12: bus.always,
    core.execute: execute,
    banking.bank_at: paging.bank_at,
    banking.cell_of: paging.cell_of,
    banking.peek: paging.load,
    banking.code_mark: paging.code_mark,
    banking.mark_code: paging.mark_code,
    pins.load: paging.load,
    pins.store_low: paging.store_low,
    pins.store_high: paging.store_paged,
    pins.screen_byte: paging.screen_byte,
    pins.teletext_page: paging.teletext_page,
    model_b.is_stretched: memory_map.is_stretched,
    model_b.read_io: memory_map.read_io,
    model_b.write_io: memory_map.write_io,
}


@entry_point("the BBC Master", WIRING)
def run(m: MasterBoard) -> None:
    model.run_board(m)


class Master(BbcMicro):
    layout = MasterBoard
    state: MasterBoard
    instructions = mos6502.C12_WHOLE
    keys = BbcMicro.keys | {
        f"KEYPAD{name}": row << 4 | column
        for row, names in enumerate(_KEYPAD, 1)
        for column, name in enumerate(names.split(), _FIRST_KEYPAD_COLUMN)
    }
    registers = BbcMicro.registers | {
        "ROMSEL": memory_map.ROM_SELECT,
        "ACCCON": memory_map.ACCESS_CONTROL,
    }
    interrupt_sources = BbcMicro.interrupt_sources | {paging.ACCCON_SOURCE: "ACCCON"}
    unemulated_names = BbcMicro.unemulated_names | {
        Unemulated.DISC: "the 1770 disc controller",
        Unemulated.ADD_ON: "add-on hardware (1 MHz bus, cartridges, Econet, Tube)",
        Unemulated.CLOCK: "the real-time clock and its CMOS RAM",
    }
    partly_decoded: ClassVar = (
        (model_b.VIDEO_ULA, memory_map.DRIVE_CONTROL, 2),
        (memory_map.DRIVE_CONTROL, memory_map.ROM_SELECT, 12),
        (memory_map.ROM_SELECT, memory_map.ACCESS_CONTROL, 1),
        (memory_map.ACCESS_CONTROL, memory_map.ECONET_NMI, 1),
        (memory_map.ECONET_NMI, model_b.SYSTEM_VIA, 8),
        *BbcMicro.partly_decoded,
    )

    def run(self) -> None:
        run(self.state)

    def peek(self, address: int) -> int:
        if not IO_START <= address < IO_END:
            return int(self._paged(address, address + 1)[0][0])
        if memory_map.reads_as_on_model_b(self.state, address):
            return super().peek(address)
        return int(memory_map.peek(self.state, address))

    def read_block(self, start: int, end: int) -> bytes:
        if end > IO_START:
            return super().read_block(start, end)
        return b"".join(part.tobytes() for part in self._paged(start, end))

    def store_block(self, start: int, data: bytes) -> None:
        if IO_START <= start <= IO_END - len(data):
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
        return Location(address, paging.bank_at(self.state, address))

    def banks_at(self, address: int) -> Sequence[int]:
        banks = [bank for bank, addresses, _ in _BANKS if address in addresses]
        return banks if address >= RAM_END else [NO_BANK, *banks]

    def region_at(self, location: Location) -> Region:
        for bank, addresses, place in _BANKS:
            if bank == location.bank and location.address in addresses:
                return self.bank_of(self.state.banks, place, addresses)
        return super().region_at(location)

    def is_rom(self, address: int) -> bool:
        return address >= RAM_END and self._in_banks(address) == NOT_BANKED

    def _in_banks(self, address: int) -> int:
        return paging.in_banks(self.state, address, NO_INSTRUCTION)

    @staticmethod
    def _block_starts(start: int, end: int) -> list[int]:
        return [max(start, at) for at in range(start - start % BLOCK, end, BLOCK) if start < end]

    def _paged(self, start: int, end: int) -> list[Bytes]:
        """Views of the memory that is now at these addresses."""
        parts = []
        for address in self._block_starts(start, end):
            length, place = min(end - address, BLOCK - address % BLOCK), self._in_banks(address)
            banked = np.asarray(self.state.banks)[place:]
            parts.append((self.memory[address:] if place == NOT_BANKED else banked)[:length])
        return parts
