"""The Commander X16 as Python sees it."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from beamkit_asm.location import Location
from beamkit_emu.chips import via6522
from beamkit_emu.chips.vera import registers
from beamkit_emu.chips.ym2151 import registers as fm
from beamkit_emu.chips.ym2151 import timers as fm_timers
from beamkit_emu.machines.x16 import banks, board, interrupts, memory_map, port_a, sound, wiring
from beamkit_emu.machines.x16.board import BANKED_RAM, ROM, VERA, VIAS, Board, Unemulated
from beamkit_emu.machines.x16.bus import FM_SHIFT, TIMER_BITS, VIA_SHIFT, timer_sources
from beamkit_emu.machines.x16.keys import X16Input
from beamkit_emu.machines.x16.screen import VeraVideo
from beamkit_emu.model import Model
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.memory import ChipRegisters, Region
from beamkit_emu.model.mos6502 import Wdc65C02
from beamkit_emu.model.timers import MovableTimer

_LAYER = "CONFIG MAPBASE TILEBASE HSCROLL_L HSCROLL_H VSCROLL_L VSCROLL_H".split()
_DISPLAY = "VIDEO HSCALE VSCALE BORDER HSTART HSTOP VSTART VSTOP".split()
_VERA_NAMES = [
    *"ADDR_L ADDR_M ADDR_H DATA0 DATA1 CTRL IEN ISR IRQ_LINE_L".split(),
    *"DC_VIDEO DC_HSCALE DC_VSCALE DC_BORDER".split(),
    *(f"L{layer}_{name}" for layer in range(2) for name in _LAYER),
]


class CommanderX16(Model[Board]):
    layout = Board
    cpu_type = Wdc65C02
    video_type = VeraVideo
    input_type = X16Input
    video: VeraVideo
    audio = Audio(sound.CHANNEL_NAMES, sound.FULL_SCALE)
    plain_end = VIAS
    clocks_per_second = board.CLOCKS_PER_SECOND
    first_unsaved = "own_rom"
    registers: ClassVar = {
        "RAM_BANK": board.RAM_BANK,
        "ROM_BANK": board.ROM_BANK,
        "YM_ADDRESS": board.FM_SOUND + fm.ADDRESS,
        "YM_DATA": board.FM_SOUND + fm.DATA,
        **{
            f"{prefix}{name}": at
            for at, name in enumerate(_VERA_NAMES, VERA)
            for prefix in ("", "VERA_")
        },
        **{
            f"VIA{via + 1}_{name}": at
            for via in range(2)
            for at, name in enumerate(via6522.REGISTER_NAMES, VIAS + 16 * via)
        },
    }
    interrupt_sources = interrupts.SOURCES
    interrupt_facts = interrupts.FACTS
    unemulated_names: ClassVar = {
        Unemulated.I2C: "the SMC's power, reset and NMI, or the clock's alarms and 12 hours",
        Unemulated.PRESETS: "the timbres of the ROM's FM instruments and drums; ours stand in",
        Unemulated.FM_TEST: "the YM2151's test modes",
        Unemulated.SPI: "the SD card's SPI port",
        Unemulated.INTERLACE: "NTSC and RGB output, which are timed as VGA",
        Unemulated.SERIAL: "the serial bus",
        Unemulated.VIA_MODES: "the VIA's shift register and input latching",
        Unemulated.ROM_BANKS: "ROM other than the KERNAL and the character sets",
        Unemulated.RAM_BANKS: "RAM banks that are not fitted; the setting `ram` adds more",
        Unemulated.EXPANSION: "expansion cards, or release 38's bank registers at $9F60",
        Unemulated.CROWDED_SPRITES: "exactly where a line that is crowded with sprites drops them",
        Unemulated.TORN_LAYER: "the tear in the next line, when a layer changes as VERA draws it",
        Unemulated.VERA_RESET: "the time after a reset in which VERA ignores writes",
        Unemulated.ROM_CONTENTS: "the real KERNAL's bytes, when they are read as data",
        Unemulated.KERNAL_RAM: "most of what the KERNAL keeps in RAM bank 0",
    }

    def power_on(self) -> None:
        super().power_on()
        self.state.ram_banks = self.state.ram_banks or board.USUAL_RAM_BANKS
        registers.reset(self.state.vera)
        port_a.power_on(self.state.peripherals)
        fm.power_on(self.state.fm)
        for via in self.state.vias:
            via6522.power_on(via)

    def fit_ram(self, kibibytes: int) -> None:
        self.state.ram_banks = kibibytes * 1024 // board.BANK_SIZE

    def fit_rom(self, image: bytes) -> None:
        """Flash memory that has not been written is all ones."""
        self.state.has_own_rom = True
        rom = np.asarray(self.state.own_rom)
        rom[: len(image)], rom[len(image) :] = memoryview(image), 0xFF

    def save_hardware(self) -> bytes:
        return b"".join(self._fitted_parts(self._unfitted()))

    def load_hardware(self, saved: bytes) -> None:
        first, second = self._fitted_parts((len(self._saved) - len(saved)) // 2)
        first[:], second[:] = memoryview(saved)[: len(first)], memoryview(saved)[len(first) :]
        self.begin_log()

    def copy_hardware(self, other: Model[Board]) -> None:
        start, end = self._frame_buffer_span
        unfitted, marks_end = cast(CommanderX16, other)._unfitted(), self._marks_end
        for part in (
            slice(marks_end - unfitted),
            slice(marks_end, start),
            slice(end, -unfitted or None),
        ):
            self._saved[part] = other._saved[part]
        self.begin_log()

    def _unfitted(self) -> int:
        """The size of the RAM banks that are not fitted, which snapshots leave out."""
        return (board.MOST_RAM_BANKS - self.state.ram_banks) * board.BANK_SIZE

    def _fitted_parts(self, unfitted: int) -> tuple[memoryview, memoryview]:
        """The state without the banks that are not fitted, and without their marks."""
        whole, marks_end = self._saved.data, self._marks_end
        return whole[: marks_end - unfitted], whole[marks_end : len(whole) - unfitted]

    @cached_property
    def _marks_end(self) -> int:
        return len(self.block.between("clock", "cpu"))

    def enabled_sources(self) -> int:
        timers = timer_sources(*(via.ier for via in self.state.vias))
        return self.state.vera.enabled | timers | fm_timers.enabled(self.state.fm) << FM_SHIFT

    def movable_timer(self, source: int) -> MovableTimer | None:
        index, is_first = divmod(source - VIA_SHIFT, TIMER_BITS)
        if index not in range(len(self.state.vias)):
            return None
        via = self.state.vias[index]
        return MovableTimer(via.t1 if is_first else via.t2, ticks_per_clock=2)

    def run(self) -> None:
        wiring.run(self.state)

    def peek(self, address: int) -> int:
        return int(memory_map.peek(self.state, address))

    def locate(self, address: int) -> Location:
        return Location(address, banks.bank_at(self.state, address))

    def banks_at(self, address: int) -> Sequence[int]:
        return (
            range(self.state.ram_banks)
            if BANKED_RAM <= address < ROM
            else super().banks_at(address)
        )

    def region_at(self, location: Location) -> Region:
        if location.bank not in range(self.state.ram_banks):
            return super().region_at(location)
        offset = location.bank * board.BANK_SIZE
        return self.bank_of(self.state.banked, offset, range(BANKED_RAM, ROM))

    def chip_registers(self) -> ChipRegisters:
        def read(names: Sequence[str], first: int) -> dict[str, int]:
            return {name: self.peek(at) for at, name in enumerate(names, first)}

        vera = self.state.vera
        return {
            "VERA": read(_VERA_NAMES[: registers.IRQ_LINE], VERA)
            | {
                "IRQ_LINE_L": vera.irq_line & 0xFF,
                "SCANLINE_L": self.peek(VERA + registers.IRQ_LINE),
            }
            | {f"DC_{name}": value for name, value in zip(_DISPLAY, vera.display, strict=True)}
            | read(_VERA_NAMES[registers.LAYERS :], VERA + registers.LAYERS),
            "Banks": read(["RAM_BANK", "ROM_BANK"], board.RAM_BANK),
            **{f"VIA {via + 1}": read(via6522.REGISTER_NAMES, VIAS + 16 * via) for via in range(2)},
        }

    def store_block(self, start: int, data: bytes) -> None:
        if start + len(data) <= VIAS:
            super().store_block(start, data)
        elif start + len(data) > ROM:
            raise ValueError(f"${max(start, ROM):04X} is in ROM")
        elif start >= BANKED_RAM and banks.is_bank_fitted(self.state):
            offset = banks.banked_offset(self.state, start)
            np.asarray(self.state.banked)[offset : offset + len(data)] = memoryview(data)
        else:
            for address, value in enumerate(data, start):
                memory_map.store(self.state, address, value)

    def note_unemulated(self, feature: Unemulated) -> None:
        """For the built-in KERNAL. The program's last instruction, which is its call, is named."""
        self.state.unemulated[feature] = self.state.trail.instruction + 1
