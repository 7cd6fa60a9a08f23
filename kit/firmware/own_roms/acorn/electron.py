"""The Electron. It has no disc drive, so the built-in filing system is fitted as a paged ROM."""

import re
from collections.abc import Mapping
from typing import Any

from beamkit_asm.errors import KitError
from beamkit_asm.formats import ssd
from beamkit_emu.machines.electron.model import Electron
from beamkit_emu.machines.sideways import ADDRESSES
from beamkit_emu.model import Model
from kit.firmware import boot_cache
from kit.firmware.acorn import rom
from kit.firmware.acorn.errors import CallError
from kit.firmware.acorn.filing_calls import FilingCalls
from kit.firmware.acorn.filing_system import FilingSystem
from kit.firmware.acorn.system import boot_line
from kit.firmware.acorn.workspace import Workspace
from kit.firmware.memory import patch, rom_image
from kit.firmware.own_roms.acorn import rom_set
from kit.firmware.own_roms.acorn.boot import EMPTY_SOCKET, AcornRoms, joined_rows
from kit.firmware.own_roms.acorn.rom_set import IS_LANGUAGE, TYPE, RomSet
from kit.project.outputs import DiscImage

FILING_SLOT = 15  # this slot maps the machine's own memory, so snapshots hold the ROM's variables
LANGUAGE_SLOTS = 11, 10  # one socket answers to both
OTHER_SLOTS = 14, 13, 12, 3, 2, 1, 0
PLUS_3_DATA = 0xFCC7

ERROR_BLOCK = 0x0100  # in RAM, since the language is paged in before it reads the message
COMMAND_LINE = 0xF2
_SELECT_DISC = re.compile(r" *DIS[CK]\b", re.IGNORECASE)

TEXT_SCREEN, ROW, GLYPH = range(0x6000, 0x7F40), 320, 8  # of mode 6
FONT = range(0xC000, 0xC2F8)


def assemble_filing_rom() -> bytes:
    program = boot_cache.assemble(rom.FOLDER / "electron/filing_rom.asm", rom.FOLDER)
    return boot_cache.packed(program, rom_image(program.blocks, ADDRESSES))


class ElectronRoms(AcornRoms):
    machine = Electron
    key_indices = 0x2CC, 0x2D5
    fixed_by_build = *AcornRoms.fixed_by_build, "rom"

    def __init__(self) -> None:
        super().__init__()
        self.rom = boot_cache.cached(assemble_filing_rom, rom.FOLDER)

    def fit(self, model: Electron, roms: RomSet) -> Mapping[int, bytes]:
        for path, image in roms.paged.items():
            if rom_set.writes_to(image, PLUS_3_DATA):
                raise KitError(
                    f"{path} is for the Plus 3's disc controller, which is not emulated; "
                    "leave it out, and the built-in filing system reads the disc"
                )
        others = roms.images
        language = next((image for image in others if image[TYPE] & IS_LANGUAGE), None)
        slots = dict.fromkeys((*LANGUAGE_SLOTS, *OTHER_SLOTS), bytes([EMPTY_SOCKET]))
        if language:
            others.remove(language)
            slots |= dict.fromkeys(LANGUAGE_SLOTS, language)
        patch(model, ADDRESSES.start, self.rom.state)
        return slots | rom_set.in_slots(others, OTHER_SLOTS)

    def is_drive_idle(self, model: Electron) -> bool:
        return model.state.clock >= Workspace(model, self.rom.labels)["motor_stops"]

    def serve(self, model: Model[Any]) -> None:
        name = self.rom.names.get(model.state.cpu.pc)
        if name and model.state.rom_select == FILING_SLOT:
            files = FilingSystem(Workspace(model, self.rom.labels), self.drive, None)
            _PagedRomCalls(files, self.failures).serve(name)
        else:
            super().serve(model)

    def disc_image(self, model: Model[Any]) -> DiscImage:
        return DiscImage(self.drive.suffix, self.drive.image(Workspace(model, self.rom.labels)))

    def screen_text(self, model: Model[Any]) -> str:
        codes = {model.read_block(at, at + GLYPH): n for n, at in enumerate(FONT[::GLYPH], 32)}
        rows = (range(start, start + ROW, GLYPH) for start in TEXT_SCREEN[::ROW])
        return joined_rows(
            bytes(codes.get(model.read_block(at, at + GLYPH), 32) for at in row) for row in rows
        )


class _PagedRomCalls(FilingCalls):
    def _raise(self, error: CallError) -> None:
        self.workspace.store(ERROR_BLOCK, self._error_block(error), "the error's message")
        self.cpu.pc = ERROR_BLOCK

    def trap_offered_command(self) -> None:
        workspace = self.workspace
        if _SELECT_DISC.match(workspace.text_at(workspace.number_at(COMMAND_LINE) + self.cpu.y)):
            workspace.go_to("select")

    def trap_boot_line(self) -> None:
        disc = ssd.read(self.files.drive.original[0])
        self.workspace.write_hidden("output", f"{boot_line(disc)}\r".encode())
        self.cpu.y, self.cpu.x = divmod(self.workspace.labels["output"], 256)
