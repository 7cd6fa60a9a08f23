"""The Model B as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

from beamkit_emu.chips import sn76489, via6522
from beamkit_emu.chips.saa5050 import decoder
from beamkit_emu.machines.bbc import interrupts, memory_map, peripherals, wiring
from beamkit_emu.machines.bbc.board import RAM_END, Board, Unemulated
from beamkit_emu.machines.bbc.interrupts import VIAS
from beamkit_emu.machines.bbc.keys import BbcInput
from beamkit_emu.machines.bbc.memory_map import DISC, IO_END, IO_START, SYSTEM_VIA
from beamkit_emu.machines.bbc.screen import BbcVideo
from beamkit_emu.machines.sideways_model import SidewaysModel
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.model.mos6502 import Nmos6502
from beamkit_emu.model.timers import MovableTimer
from beamkit_emu.state import NEVER

_UNEMULATED = {
    Unemulated.SERIAL: "the serial and cassette hardware",
    Unemulated.DISC: "the disc controller",
    Unemulated.ANALOGUE: "the analogue converter",
    Unemulated.ADD_ON: "add-on hardware (1 MHz bus, Econet, Tube)",
    Unemulated.VIA_MODES: "the VIA's shift register and input latching",
    Unemulated.LIGHT_PEN: "the light pen",
}

_CRTC_NAMES = (
    "total across, shown across, hsync, sync widths, total rows, adjust, shown rows, vsync,"
    " interlace, last raster, cursor start, cursor end, start high, start low, cursor high,"
    " cursor low"
).split(", ")

# Each chip's span, and how many registers repeat through it.
_PARTLY_DECODED = (
    (memory_map.CRTC, memory_map.SERIAL, 2),
    (memory_map.VIDEO_ULA, memory_map.ROM_SELECT, 2),
    (memory_map.ROM_SELECT, SYSTEM_VIA, 1),
    (SYSTEM_VIA, memory_map.USER_VIA, 16),
    (memory_map.USER_VIA, DISC, 16),
)


class BbcMicro(SidewaysModel[Board]):
    layout = Board
    cpu_type = Nmos6502
    input_type = BbcInput
    video_type = BbcVideo
    # As the SOUND command numbers them, which is the chip's order backwards.
    audio = Audio(["3", "2", "1", "0"], full_scale=sn76489.CHANNELS * sn76489.LOUDEST)
    clocks_per_second = 2_000_000
    unemulated_names = _UNEMULATED
    # Each chip's first and end addresses, and its count of registers.
    partly_decoded: ClassVar[Sequence[tuple[int, int, int]]] = _PARTLY_DECODED
    registers = {
        "CRTC_ADDRESS": memory_map.CRTC,
        "CRTC_DATA": memory_map.CRTC + 1,
        "ULA_CONTROL": memory_map.VIDEO_ULA,
        "ULA_PALETTE": memory_map.VIDEO_ULA + 1,
        "ROM_SELECT": memory_map.ROM_SELECT,
    } | {
        f"{via.upper()}_VIA_{name}": base + offset
        for via, base in VIAS.items()
        for offset, name in enumerate(via6522.REGISTER_NAMES)
    }
    interrupt_sources = interrupts.SOURCES
    interrupt_facts = interrupts.FACTS

    def power_on(self) -> None:
        super().power_on()
        self.state.latch = 0xFF
        self.state.keyboard_due = NEVER
        self.state.video.cursor_start = -NEVER
        decoder.start_line(self.state.teletext)
        sn76489.power_on(self.state.sound)
        via6522.power_on(self.state.system_via)
        via6522.power_on(self.state.user_via)

    def enabled_sources(self) -> int:
        return self.state.system_via.ier | self.state.user_via.ier << peripherals.USER_VIA_SHIFT

    def movable_timer(self, source: int) -> MovableTimer | None:
        index, bit = divmod(source, peripherals.USER_VIA_SHIFT)
        via = self.state.user_via if index else self.state.system_via
        timer = {via6522.T1: via.t1, via6522.T2: via.t2}.get(1 << bit)
        return MovableTimer(timer, ticks_per_clock=1) if timer else None

    def run(self) -> None:
        wiring.run(self.state)

    def peek(self, address: int) -> int:
        if address < RAM_END:
            return int(self.state.memory[address])
        if SYSTEM_VIA <= address < DISC:
            via = memory_map.via_at(self.state, address)
            return via6522.peek(via, address & 0x0F, self.state.clock)
        if IO_START <= address < IO_END:
            return memory_map.peek_without_via(self.state, address)
        return super().peek(address)

    def mirrors(self, address: int) -> Sequence[int]:
        for start, end, registers in self.partly_decoded:
            if start <= address < end:
                return range(start + address % registers, end, registers)
        return [address]

    def chip_registers(self) -> ChipRegisters:
        crtc, ula = self.state.crtc, self.state.ula
        return {
            "CRTC": {"selected": crtc.selected}
            | {f"R{index} {name}": crtc.registers[index] for index, name in enumerate(_CRTC_NAMES)},
            "Video ULA": {"control": ula.control}
            | {f"palette {index}": entry for index, entry in enumerate(ula.palette)},
            **{
                f"{via} VIA": {
                    name: self.peek(at) for at, name in enumerate(via6522.REGISTER_NAMES, base)
                }
                for via, base in VIAS.items()
            },
            "Latch": {"IC32": self.state.latch},
            "Paging": {"ROM_SELECT": self.state.rom_select},
        }

    def write_io(self, address: int, value: int) -> None:
        memory_map.write_io(self.state, address, value)
