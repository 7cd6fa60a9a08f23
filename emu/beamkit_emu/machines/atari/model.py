"""The 800XL as Python sees it."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from itertools import filterfalse
from typing import Any, ClassVar

import numpy as np

from beamkit_asm.location import NO_BANK, Location
from beamkit_emu.chips import pia6520
from beamkit_emu.chips.antic import dma
from beamkit_emu.chips.antic import registers as antic
from beamkit_emu.chips.antic.state import FIRST_LINE, LINE_CYCLES
from beamkit_emu.chips.gtia import registers as gtia
from beamkit_emu.chips.gtia.palette import palette
from beamkit_emu.chips.gtia.state import HEIGHT, LEFT, WIDTH
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.events import Logging, StallCause
from beamkit_emu.machines.atari import (
    banking,
    bus,
    cartridge,
    cartridge_kinds,
    display_memory,
    extended_ram,
    held_values,
    keys,
    memory_map,
    sound,
    video,
    wiring,
)
from beamkit_emu.machines.atari.board import (
    ANTIC,
    BASIC,
    BASIC_OFFSET,
    BLOCK_BITS,
    COVERED_BITS,
    COVERED_MARKS,
    GTIA,
    MOST_BANKS,
    OS_BIT,
    OS_ROM,
    PAGE_BITS,
    PIA,
    POKEY,
    WINDOW,
    WINDOW_SIZE,
    Board,
    Unemulated,
)
from beamkit_emu.model import Model
from beamkit_emu.model.audio import Audio
from beamkit_emu.model.input import Input
from beamkit_emu.model.interrupts import DisplayMemory, InterruptFacts
from beamkit_emu.model.memory import ChipRegisters, Region
from beamkit_emu.model.mos6502 import Nmos6502
from beamkit_emu.model.video import Raster, Video
from beamkit_emu.state import NEVER, Bytes
from beamkit_emu.tracing.marks import LOADED, UNWRITTEN

SHOWN = slice(2 * (0x2C - LEFT), 2 * (0xD4 - LEFT))  # what a television shows of a line
NO_BASIC = b"\x02" * (OS_ROM - BASIC)  # JAMs, so that a call to it stops the run
_LOADED = bytes([LOADED])
_EXTENDED, _CARTRIDGE = range(WINDOW, WINDOW + WINDOW_SIZE), range(cartridge_kinds.START, OS_ROM)

_CHIPS = {GTIA: gtia.NAMES, POKEY: pokey.NAMES, PIA: pia6520.NAMES, ANTIC: antic.NAMES}

_COLLISIONS = [f"{kind}{index}{hit}" for hit in ("PF", "PL") for kind in "MP" for index in range(4)]


class PalVideo(Video[Board]):
    raster = Raster(312, LINE_CYCLES, FIRST_LINE, 0x2C / 2, pixels_per_clock=4)
    pixel_aspect = 7.375 / 7.094  # the rate of square pixels over GTIA's, in MHz
    unemulated = (Unemulated.ABNORMAL_DMA,)
    is_pal = True

    def __init__(self, state: Board) -> None:
        super().__init__(state)
        self.palette: Bytes = palette(self.is_pal)

    def colours(self) -> Bytes:
        """The last whole frame as GTIA's colour values, from one horizontal blank to the next."""
        rows = np.asarray(self.state.gtia.pixels).reshape(-1, WIDTH)
        return rows[(self.state.gtia.drawing ^ 1) * (HEIGHT + 1) :][:HEIGHT]

    def _painter(self) -> Any:
        return self.state.gtia

    def pixels(self) -> Bytes:
        return self.colours()[:, SHOWN]

    def screen(self) -> Bytes:
        return self.palette.take(self.pixels(), axis=0)


class NtscVideo(PalVideo):
    raster = PalVideo.raster._replace(lines=262)
    pixel_aspect = 6.136 / 7.159
    is_pal = False


class AtariInput(Input[Board]):
    keys: ClassVar = keys.KEYS
    host_keys: ClassVar = {
        "F2": "OPTION",
        "F3": "SELECT",
        "F4": "START",
        "F6": "HELP",
        "F7": "BREAK",
        "Backquote": "INVERSE",
        "F1": "FIRE",
        "Numpad0": "FIRE",
        "ControlRight": "FIRE",
        "PadA": "FIRE",
        "PadB": "FIRE",
    }

    def set_key(self, key: int, pressed: bool) -> None:
        keys.set_key(self.state, key, pressed)


class Atari800XL(Model[Board]):
    layout = Board
    cpu_type = Nmos6502
    video_type: ClassVar[type[PalVideo]] = PalVideo
    input_type = AtariInput
    video: PalVideo
    audio = Audio(sound.CHANNELS, sound.FULL_SCALE)
    plain_end = GTIA
    first_unsaved = "rom"
    kept_banks = "PORTB", "the cartridge"
    clocks_per_second = 1_773_447
    registers: ClassVar = {
        name: address
        for base, names in _CHIPS.items()
        for address, both in enumerate(names.split(), base)
        for name in both.split("/")
        if name != "-"
    }
    interrupt_sources: ClassVar = {
        0: "timer 1",
        1: "timer 2",
        2: "timer 4",
        3: "serial done",
        4: "serial ready",
        5: "serial input",
        6: "key",
        7: "BREAK key",
        bus.PIA_SOURCE: "PIA",
        bus.VBI_SOURCE: "VBI",
        bus.DLI_SOURCE: "DLI",
    }
    interrupt_facts = InterruptFacts(
        picture=(range(GTIA, GTIA + 0x1E), range(ANTIC, ANTIC + 0x0F)),
        harmless=[
            *range(GTIA, GTIA + 0x20),
            *(
                POKEY + each for each in (1, 3, 5, 7, 0x0A, 0x0B, 0x0D)
            ),  # AUDCn, SKRES, POTGO, SEROUT
            PIA,  # the joysticks
            *(ANTIC + each for each in (1, 7, 9)),  # CHACTL, PMBASE and CHBASE
        ],
        beam_sources=[bus.VBI_SOURCE, bus.DLI_SOURCE],
        unmaskable=[bus.VBI_SOURCE, bus.DLI_SOURCE],
        timer_starts={source: [POKEY + pokey.STIMER] for source in range(3)},
        timer_counts=[POKEY + each for each in (0, 2, 4, 6, 8)],  # AUDFn and AUDCTL
        controls=[POKEY + pokey.STIMER, POKEY + 0x0F],  # and SKCTL
        # An IRQ that is enabled may lead anywhere. Then NMIEN, NMIRES, and CRITIC, which cuts
        # the system's vertical blank short.
        unmaskable_controls=[POKEY + pokey.IRQEN, ANTIC + 0x0E, ANTIC + 0x0F, 0x42],
        strobes=[POKEY + pokey.STIMER, ANTIC + 0x0F],
        timing=[ANTIC, *range(ANTIC + 2, ANTIC + 6)],  # DMACTL, the list, HSCROL and VSCROL
        line_waits=range(ANTIC + 0x0A, ANTIC + 0x100, 0x10),
        slowdown=4,
    )
    unemulated_names: ClassVar = {
        Unemulated.FLASH: "commands to a cartridge's flash memory",
        Unemulated.BASIC: "the BASIC ROM",
        Unemulated.EXPANSION: "expansions at $D100 and $D500-$D7FF, such as VBXE",
        Unemulated.ABNORMAL_DMA: "the picture of a playfield whose DMA has failed to stop",
        Unemulated.EXTENDED_RAM: "extended RAM, which 64 KiB lacks; try --ram 128 or --ram 320",
        Unemulated.FURTHER_BANKS: "more banks of RAM than --ram fits, so those that it does repeat",
        Unemulated.LINE_RESIZING: "E:'s removal of an emptied row, and its scrolling for an insert",
    }

    def __init__(self) -> None:
        super().__init__()
        self.os_rom: Bytes = np.asarray(self.state.os_rom)
        self._bytes, self._marks = self.memory.data, self.marks.data
        self._roms: tuple[cartridge_kinds.Cartridge | None, bytes] | None = None
        self.insert_roms(None, NO_BASIC)

    def saved_length(self) -> int:
        count = self.state.extended.count
        unfitted = MOST_BANKS - count if count else MOST_BANKS + 1
        return super().saved_length() - unfitted * 2 * WINDOW_SIZE

    def fit_ram(self, kib: int) -> None:
        self.state.extended.count = (kib * 1024 - len(self.memory)) // WINDOW_SIZE
        for bank in range(self.state.extended.count):
            self.region_at(Location(WINDOW, bank)).marks[:] = UNWRITTEN

    def insert_roms(self, inserted: cartridge_kinds.Cartridge | None, basic: bytes) -> None:
        """These are in no snapshot, so each model is given them."""
        if self._roms == (inserted, basic):
            return
        m, self._roms = self.state, (inserted, basic)
        for offset, data in (0, inserted.rom if inserted else b""), (BASIC_OFFSET, basic):
            np.asarray(m.rom)[offset:][: len(data)] = memoryview(data)
            np.asarray(m.rom_marks)[offset:][: len(data)] = LOADED
        if inserted:
            selected = list(map(inserted.layout, range(len(m.selections))))
            layouts = list(dict.fromkeys(filter(None, [inserted.first_layout, *selected])))
            m.selections[:] = [
                layouts.index(each) if each else cartridge_kinds.KEEPS for each in selected
            ]
            m.layouts[: len(layouts) * cartridge_kinds.PAGES] = [
                at for each in layouts for at in each
            ]

    def fit_cartridge(self, kind: cartridge_kinds.Kind) -> None:
        fitted = self.state.cartridge
        fitted.bank_size, fitted.register_count = kind.bank_size, kind.register_count
        fitted.is_switched_by_address = kind.is_switched_by_address
        fitted.is_flash, fitted.is_readable = kind.is_flash, kind.is_readable
        cartridge.follow_layout(self.state)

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
        banking.follow_port_b(m)
        super().power_on()

    def enabled_sources(self) -> int:
        return self.state.pokey.irqen

    def run(self) -> None:
        wiring.run(self.state)

    @property
    def os_is_mapped(self) -> bool:
        return bool(self.state.roms & OS_BIT)

    def peek(self, address: int) -> int:
        if address < GTIA:
            return self._bytes[address]
        state = self._drawn_to_beam() if memory_map.is_collision(address) else self.state
        return int(memory_map.peek(state, address))

    def _drawn_to_beam(self) -> Board:
        """Collisions are found in drawing, which lags. A copy catches up, so no trace is left."""
        self._spare.copy_hardware(self)
        with self._spare.unseen():
            video.catch_up(self._spare.state, 0)
        return self._spare.state

    @cached_property
    def _spare(self) -> "Atari800XL":
        return type(self)()

    def write_block(self, start: int, data: bytes) -> None:
        """The built-in system writes a byte or two of plain RAM many times for each pixel."""
        end = start + len(data)
        if end > OS_ROM or self._has_fixed(start, end) or self._trace.logging >= Logging.BUS:
            super().write_block(start, data)
        else:
            self._bytes[start:end], self._marks[start:end] = data, _LOADED * len(data)

    def _has_fixed(self, start: int, end: int) -> bool:
        """Whether any of these addresses is ROM or hardware."""
        below_end = self.state.read_only & (2 << (end - 1 >> BLOCK_BITS)) - 1 if end > start else 0
        return below_end >> (start >> BLOCK_BITS) != 0

    def store_block(self, start: int, data: bytes) -> None:
        addresses = range(start, min(start + len(data), len(self.memory)))
        if self._has_fixed(start, addresses.stop):
            for at in filterfalse(memory_map.is_hardware, addresses):
                if memory_map.is_among(self.state.read_only, at):
                    raise ValueError(f"${at:04X} is in ROM")
            if len(addresses) == len(data):
                for address, value in enumerate(data, start):
                    memory_map.store(self.state, address, value)
                return
        super().store_block(start, data)

    def locate(self, address: int) -> Location:
        if banking.is_under_rom(self.state, address):
            return Location(address, banking.UNDER_ROM)
        return Location(address, self.state.page_banks[address >> PAGE_BITS])

    def banks_at(self, address: int) -> Sequence[int]:
        if address in _EXTENDED:
            return [NO_BANK, *range(self.state.extended.count)]
        is_covered = address >= OS_ROM and not memory_map.is_hardware(address)
        return [banking.UNDER_ROM if is_covered else NO_BANK]

    def region_at(self, location: Location) -> Region:
        is_in = location.bank == self.locate(location.address).bank
        if location.bank == NO_BANK and (is_in or location.address >= OS_ROM):
            return super().region_at(location)
        if location.address in _EXTENDED:
            home = extended_ram.home_of(self.state, location.bank)
            return self._showing(_EXTENDED) if is_in else _region(_EXTENDED, home.data, home.marks)
        if location.address in _CARTRIDGE:
            return self._cartridge_region(location, is_in)
        ram = self._covered(OS_ROM) if self.os_is_mapped else self.memory[OS_ROM:]
        return self.bank_of(ram, 0, range(OS_ROM, len(self.memory)))

    def _cartridge_region(self, location: Location, is_in: bool) -> Region:
        m, is_own = self.state, location.bank not in (NO_BANK, cartridge.BASIC_BANK)
        size = m.cartridge.bank_size if is_own else cartridge_kinds.HALF
        start = location.address - location.address % size
        addresses = range(start, start + size)
        if is_in:
            return self._showing(addresses)
        if location.bank == NO_BANK:
            marks = self.marks[COVERED_MARKS + start - cartridge_kinds.START :]
            return _region(addresses, self._covered(start), marks)
        offset = location.bank * size if is_own else BASIC_OFFSET
        return _region(addresses, np.asarray(m.rom)[offset:], np.asarray(m.rom_marks)[offset:])

    def _covered(self, start: int) -> Bytes:
        return np.asarray(self.state.covered)[start & COVERED_BITS :]

    def _showing(self, addresses: range) -> Region:
        return _region(addresses, self.memory[addresses.start :], self.marks[addresses.start :])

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
            "ANTIC": held_values.antic(m.antic) | read("VCOUNT", "NMIST"),
            "GTIA": held_values.gtia(m.gtia) | read("CONSOL", "TRIG0", "TRIG1") | hits,
            "POKEY": held_values.pokey(m.pokey) | read("KBCODE", "RANDOM", "IRQST", "SKSTAT"),
            "PIA": read(*pia6520.NAMES.split()),
        }


class Atari800XLNtsc(Atari800XL):
    video_type = NtscVideo
    clocks_per_second = 1_789_773


def _region(addresses: range, data: Bytes, marks: Bytes) -> Region:
    size = len(addresses)
    return Region(addresses, np.asarray(data)[:size], np.asarray(marks)[:size])
