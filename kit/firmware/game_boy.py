"""The Game Boy has no operating system. This leaves it as its boot ROM would."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np

from beamkit_asm.formats import gb
from beamkit_emu.banking import BANKED_MARKS
from beamkit_emu.chips.apu import state as apu
from beamkit_emu.chips.cartridge import LARGEST_RAM
from beamkit_emu.machines.game_boy.board import ECHO, HIGH_RAM, IE, OAM, OAM_END, WORK_RAM
from beamkit_emu.machines.game_boy.model import GameBoy
from beamkit_emu.model import Model
from beamkit_emu.tracing.marks import LOADED, UNWRITTEN
from kit.errors import errors_about
from kit.firmware.base import Firmware
from kit.project.build import Build

LOGO_TILES = 0x8010
LOGO_ROWS = 0x9904, 0x9924
LOGO_COLUMNS = 12
ZERO_FLAG_ALONE = 0x80


class GameBoySystem(Firmware):
    machine = GameBoy
    # The boot ROM clears VRAM, and nothing else.
    free_ram: Sequence[range] = (
        range(WORK_RAM, ECHO),
        range(OAM, OAM_END),
        range(apu.WAVE_RAM, apu.END),
        range(HIGH_RAM, IE),
    )
    fixed_by_build = *Firmware.fixed_by_build, "rom", "rom_marks", "saved_clock"
    rom = b""
    saved_clock = b""  # what followed the RAM in a .sav file, which is kept as it was
    # from the first model, so that replays need not work them out again
    rom_marks = np.zeros(0, np.uint8)

    def restore(self, model: Model[Any], state: bytes) -> None:
        super().restore(model, state)
        cast(GameBoy, model).insert_rom(self.rom, self.rom_marks)

    def load(self, model: Model[Any], build: Build) -> None:
        image, console = build.image(), cast(GameBoy, model)
        with errors_about(build.project.sources[0]):
            cartridge = gb.read(image)
        self.rom = cartridge.rom
        console.insert_rom(self.rom, np.full(len(self.rom), LOADED, np.uint8))
        self.rom_marks = console.rom_marks[: len(self.rom)]
        if not cartridge.has_battery:  # with a battery, a program has to read what the RAM holds
            console.marks[BANKED_MARKS:][:LARGEST_RAM] = UNWRITTEN
        console.fit_cartridge(
            cartridge.controller,
            len(self.rom),
            cartridge.ram_size,
            multicart=cartridge.is_multicart,
        )
        console.state.cartridge.has_motor = cartridge.has_motor
        if build.saved_ram is not None:
            with errors_about(build.project.settings["sav"]):
                ram, self.saved_clock = gb.split_save(build.saved_ram, cartridge)
            np.asarray(console.state.cartridge.ram)[: len(ram)] = memoryview(ram)
            console.marks[BANKED_MARKS:][: len(ram)] = LOADED
        _draw_logo_tiles(console, self.rom[gb.LOGO_AT : gb.TITLE])
        self.finish_boot(console)

    def finish_boot(self, console: GameBoy) -> None:
        draw_logo_map(console)
        if not self.rom[gb.HEADER_CHECKSUM]:  # the flags are left over from adding it up
            console.cpu.set_register("f", ZERO_FLAG_ALONE)

    def saved_ram(self, model: Model[Any]) -> bytes:
        cartridge = cast(GameBoy, model).state.cartridge
        return bytes(cartridge.ram)[: cartridge.ram_size] + self.saved_clock

    def warnings(self) -> list[str]:
        if not self.rom:
            return []
        guess = "the header names no bank controller for a ROM of over 32 KiB, so it has an MBC3"
        return [guess] * gb.lacks_controller(self.rom) + self.warnings_of_model()

    def warnings_of_model(self) -> list[str]:
        if not gb.needs_color(self.rom):
            return []
        return ["this cartridge's header says that it is only for the Game Boy Color, 'gbc'"]


def _draw_logo_tiles(console: GameBoy, logo: bytes) -> None:
    """Each four bits of the header's logo are a row of a tile, at twice the size."""
    rows = np.packbits(np.unpackbits(np.frombuffer(logo, np.uint8)).repeat(2)).repeat(2)
    console.write_block(LOGO_TILES, rows.astype("<u2").tobytes())


def draw_logo_map(console: GameBoy) -> None:
    for index, row in enumerate(LOGO_ROWS):
        first = 1 + index * LOGO_COLUMNS
        console.write_block(row, bytes(range(first, first + LOGO_COLUMNS)))
