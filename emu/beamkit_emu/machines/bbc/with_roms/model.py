"""The Model B with ROM sockets and a disc drive, as Python sees it."""

from collections.abc import Sequence

import numpy as np

from beamkit_emu.chips import adc7002
from beamkit_emu.chips.fdc8271 import registers
from beamkit_emu.chips.fdc8271 import state as fdc8271
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END, Unemulated
from beamkit_emu.machines.bbc.memory_map import ANALOGUE, DISC, ECONET, TUBE
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.bbc.peripherals import NMI_SOURCE
from beamkit_emu.machines.bbc.with_roms import memory_map, wiring
from beamkit_emu.machines.bbc.with_roms.memory_map import SLOT_SIZE, SLOTS, BoardWithRoms
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.state import Bytes

EMPTY_SOCKET = 0xFF


class BbcMicroWithRoms(BbcMicro):
    layout = BoardWithRoms
    state: BoardWithRoms
    plain_end = RAM_END
    first_unsaved = "roms"
    interrupt_sources = BbcMicro.interrupt_sources | {NMI_SOURCE: "disc NMI"}
    unemulated_names = BbcMicro.unemulated_names | {
        Unemulated.DISC: "a second drive, and the 8271's scans, deleted data and other formats",
        Unemulated.PAGED_ROM: "sideways RAM",
    }

    def power_on(self) -> None:
        super().power_on()
        adc7002.power_on(self.state.adc)
        fdc8271.power_on(self.state.fdc)

    def run(self) -> None:
        wiring.run(self.state)

    def fit_paged_roms(self, images: Sequence[bytes]) -> None:
        """From the highest slot down. A small ROM repeats through its slot."""
        slots = np.asarray(self.state.roms).reshape(SLOTS, SLOT_SIZE)[::-1]
        slots[len(images) :] = EMPTY_SOCKET
        for slot, image in zip(slots, images, strict=False):
            slot.reshape(-1, len(image))[:] = np.frombuffer(image, np.uint8)

    @property
    def disc(self) -> Bytes:
        """A row for each side. This is not a copy."""
        return np.asarray(self.state.fdc.disc).reshape(-1, fdc8271.SIDE)

    def insert_disc(self, sides: Sequence[bytes]) -> None:
        self.state.fdc.sides = len(sides)
        for surface, side in zip(self.disc, sides, strict=False):
            surface[: len(side)] = memoryview(side)

    def peek(self, address: int) -> int:
        if RAM_END <= address < OS_ROM:
            return int(memory_map.load(self.state, address))
        if DISC <= address < ECONET:
            return registers.peek(self.state.fdc, address & 7)
        if ANALOGUE <= address < TUBE:
            return adc7002.read(self.state.adc, address & 3)
        return super().peek(address)

    def write_io(self, address: int, value: int) -> None:
        memory_map.write_io(self.state, address, value)

    def chip_registers(self) -> ChipRegisters:
        fdc = self.state.fdc
        return super().chip_registers() | {
            "Paging": {"ROM_SELECT": self.state.slot},
            "8271": {name: getattr(fdc, name) for name in ("status", "command", "result", "head")},
        }
