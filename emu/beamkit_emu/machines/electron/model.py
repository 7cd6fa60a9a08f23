"""The Electron as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

from beamkit_emu.chips.electron_ula import registers, tone
from beamkit_emu.machines.electron import interrupts, memory_map, wiring
from beamkit_emu.machines.electron.board import IO_END, IO_START, ULA, Board, Unemulated
from beamkit_emu.machines.electron.keys import ElectronInput
from beamkit_emu.machines.monitor_video import MonitorVideo
from beamkit_emu.machines.sideways_model import SidewaysModel
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.model.mos6502 import Nmos6502

_NAMES = [*registers.NAMES, *(f"PALETTE_{index}" for index in range(8))]


class Electron(SidewaysModel[Board]):
    layout = Board
    cpu_type = Nmos6502
    input_type = ElectronInput
    video_type = MonitorVideo
    audio = Audio(["1"], full_scale=2 * tone.LEVEL)
    first_unsaved = "roms"
    clocks_per_second = 2_000_000
    registers: ClassVar = {f"ULA_{name}": at for at, name in enumerate(_NAMES, ULA) if name != "-"}
    interrupt_sources = interrupts.SOURCES
    interrupt_facts = interrupts.FACTS
    unemulated_names: ClassVar = {
        Unemulated.CASSETTE: "the cassette interface",
        Unemulated.ADD_ON: "add-on hardware, such as the Plus 1",
    }

    def power_on(self) -> None:
        super().power_on()
        registers.power_on(self.state.ula)

    def enabled_sources(self) -> int:
        return self.state.ula.enabled

    def run(self) -> None:
        wiring.run(self.state)

    def peek(self, address: int) -> int:
        if IO_START <= address < IO_END or memory_map.is_keyboard(self.state, address):
            return int(memory_map.peek(self.state, address))
        return super().peek(address)

    def mirrors(self, address: int) -> Sequence[int]:
        return range(ULA + address % 16, IO_END, 16) if ULA <= address < IO_END else [address]

    def write_io(self, address: int, value: int) -> None:
        memory_map.store(self.state, address, value)

    def chip_registers(self) -> ChipRegisters:
        ula = self.state.ula
        own = {"status": registers.status(ula), "enabled": ula.enabled, "page": ula.page}
        own |= {"screen start": ula.screen_start, "control": ula.control}
        return {"ULA": own | {f"palette {index}": each for index, each in enumerate(ula.palette)}}
