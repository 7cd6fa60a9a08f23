"""The 800XL as Python sees it."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import ClassVar

from beamkit_asm.location import NO_BANK
from beamkit_emu.chips import pia6520
from beamkit_emu.chips.antic import dma
from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.gtia import registers as gtia
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.events import StallCause
from beamkit_emu.machines.atari import (
    banks,
    cartridge,
    cartridge_kinds,
    display_memory,
    interrupts,
    memory_map,
    register_values,
    sound,
    video,
    wiring,
)
from beamkit_emu.machines.atari.banks_model import BankedModel
from beamkit_emu.machines.atari.board import ANTIC, GTIA, PIA, POKEY, Board, Unemulated
from beamkit_emu.machines.atari.keys import AtariInput
from beamkit_emu.machines.atari.screen import NtscVideo, PalVideo
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.interrupts import DisplayMemory
from beamkit_emu.model.memory import ChipRegisters
from beamkit_emu.model.mos6502 import Nmos6502
from beamkit_emu.state import NEVER

_CHIPS = {GTIA: gtia.NAMES, POKEY: pokey.NAMES, PIA: pia6520.NAMES, ANTIC: antic.NAMES}

_COLLISIONS = [f"{kind}{index}{hit}" for hit in ("PF", "PL") for kind in "MP" for index in range(4)]


class Atari800XL(BankedModel):
    layout = Board
    cpu_type = Nmos6502
    video_type: ClassVar[type[PalVideo]] = PalVideo
    input_type = AtariInput
    video: PalVideo
    audio = Audio(sound.CHANNELS, sound.FULL_SCALE)
    kept_banks = "PORTB", "the cartridge"
    clocks_per_second = 1_773_447
    registers: ClassVar = {
        name: address
        for base, names in _CHIPS.items()
        for address, both in enumerate(names.split(), base)
        for name in both.split("/")
        if name != "-"
    }
    interrupt_sources = interrupts.SOURCES
    interrupt_facts = interrupts.FACTS
    unemulated_names: ClassVar = {
        Unemulated.FLASH: "commands to a cartridge's flash memory",
        Unemulated.BASIC: "the BASIC ROM",
        Unemulated.SELF_TEST: "the self-test ROM",
        Unemulated.EXPANSION: "expansions at $D100 and $D500-$D7FF, such as VBXE",
        Unemulated.ABNORMAL_DMA: "the picture of a playfield whose DMA has failed to stop",
        Unemulated.EXTENDED_RAM: "extended RAM, which 64 KiB lacks; try --ram 128 or --ram 320",
        Unemulated.FURTHER_BANKS: "more banks of RAM than --ram gives, so the fitted banks repeat",
        Unemulated.LINE_RESIZING: "how E: removes an emptied row, or scrolls to insert one",
    }

    def power_on(self) -> None:
        m = self.state
        m.antic.lines, m.gtia.is_pal = self.video.raster.lines, self.video.is_pal
        m.antic.nmi_at = m.irq_changed_at = m.serial_bus.due = NEVER
        m.antic.is_last_row, m.usual_stall = True, StallCause.DMA
        m.gtia.triggers_pressed = cartridge.SENSE
        m.extended.for_cpu = m.extended.for_antic = NO_BANK
        m.page_banks[:] = [NO_BANK] * len(m.page_banks)
        m.cartridge.offsets[:] = [cartridge_kinds.RAM] * cartridge_kinds.PAGES
        dma.plan_from(m.antic, 0)
        pokey.power_on(m.pokey)
        banks.follow_port_b(m)
        super().power_on()

    def enabled_sources(self) -> int:
        return self.state.pokey.irqen

    def run(self) -> None:
        wiring.run(self.state)

    def peek(self, address: int) -> int:
        if address < GTIA:
            return self._bytes[address]
        state = self._drawn_to_beam() if memory_map.is_collision(address) else self.state
        return int(memory_map.peek(state, address))

    def _drawn_to_beam(self) -> Board:
        """A copy of the state in which the collisions have caught up with the beam.

        It is a copy so that looking cannot change the machine.
        """
        self._spare.copy_hardware(self)
        with self._spare.unseen():
            video.catch_up(self._spare.state, 0)
        return self._spare.state

    @cached_property
    def _spare(self) -> "Atari800XL":
        return type(self)()

    def display_memory(self, written: Mapping[int, Set[int]]) -> DisplayMemory:
        start = self.state.antic.display_list
        lows, highs = written.get(ANTIC + 2, ()), written.get(ANTIC + 3, ())
        starts = {start} | {high << 8 | low for high in highs or [start >> 8] for low in lows}
        return display_memory.of_lists(self.state.antic, self.peek, starts)

    def mirrors(self, address: int) -> Sequence[int]:
        page = address & memory_map.PAGE
        if page not in _CHIPS:
            return [address]
        count = len(_CHIPS[page].split())
        return range(page + address % count, page + 0x100, count)

    def chip_registers(self) -> ChipRegisters:
        def read(*names: str) -> dict[str, int]:
            return {name: self.peek(self.registers[name]) for name in names}

        m, drawn = self.state, self._drawn_to_beam().gtia
        hits = {name: int(gtia.read(drawn, index)) for index, name in enumerate(_COLLISIONS)}
        return {
            "ANTIC": register_values.antic(m.antic) | read("VCOUNT", "NMIST"),
            "GTIA": register_values.gtia(m.gtia) | read("CONSOL", "TRIG0", "TRIG1") | hits,
            "POKEY": register_values.pokey(m.pokey) | read("KBCODE", "RANDOM", "IRQST", "SKSTAT"),
            "PIA": read(*pia6520.NAMES.split()),
        }


class Atari800XLNtsc(Atari800XL):
    video_type = NtscVideo
    clocks_per_second = 1_789_773
