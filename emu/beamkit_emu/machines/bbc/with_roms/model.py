"""The Model B with ROM sockets and a disc drive, as Python sees it."""

from beamkit_emu.chips import adc7002, wd1770
from beamkit_emu.chips.fdc8271 import registers
from beamkit_emu.chips.fdc8271 import state as fdc8271
from beamkit_emu.chips.floppy import Floppy
from beamkit_emu.machines.bbc.board import Unemulated
from beamkit_emu.machines.bbc.memory_map import ANALOGUE, DISC, ECONET, TUBE
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.bbc.peripherals import NMI_SOURCE
from beamkit_emu.machines.bbc.with_roms import memory_map, wiring
from beamkit_emu.machines.bbc.with_roms.board import BoardWithRoms
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.state import NEVER


class BbcMicroWithRoms(BbcMicro):
    layout = BoardWithRoms
    state: BoardWithRoms
    first_unsaved = "roms"
    interrupt_sources = BbcMicro.interrupt_sources | {NMI_SOURCE: "disc NMI"}
    unemulated_names = BbcMicro.unemulated_names | {
        Unemulated.DISC: "a second drive, and a disc's scans, deleted data and other formats",
    }

    def power_on(self) -> None:
        super().power_on()
        adc7002.power_on(self.state.adc)
        fdc8271.power_on(self.state.fdc)
        wd1770.power_on(self.state.wd1770)

    def run(self) -> None:
        wiring.run(self.state)

    @property
    def floppy(self) -> Floppy:
        return self.state.fdc

    @property
    def is_drive_idle(self) -> bool:
        return memory_map.controller_due(self.state) == NEVER

    def peek(self, address: int) -> int:
        if DISC <= address < ECONET and self.state.has_1770:
            if memory_map.is_at_1770(address):
                return wd1770.peek(self.state.wd1770, address & 3, self.state.clock)
        elif DISC <= address < ECONET:
            return registers.peek(self.state.fdc, address & 7)
        if ANALOGUE <= address < TUBE:
            return adc7002.read(self.state.adc, address & 3)
        return super().peek(address)

    def write_io(self, address: int, value: int) -> None:
        memory_map.write_io(self.state, address, value)

    def chip_registers(self) -> ChipRegisters:
        fdc = self.state.fdc
        if self.state.has_1770:
            return super().chip_registers() | {"1770": wd1770.shown(self.state.wd1770)}
        shown = {name: getattr(fdc, name) for name in ("status", "command", "result", "head")}
        return super().chip_registers() | {"8271": shown}
