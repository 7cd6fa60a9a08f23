"""The Python half of the Atari's operating system: whose code is where, and what a JAM means."""

from typing import Any, cast

from beamkit_asm.formats import atr, xex
from beamkit_emu.machines.atari.model import Atari800XL, Atari800XLNtsc
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from kit.errors import RunError, errors_about
from kit.firmware.atari import loaders, rom
from kit.firmware.atari.drive import Drive
from kit.firmware.atari.services import Services
from kit.firmware.atari.workspace import Workspace
from kit.firmware.base import BuiltInSystem, unsupported
from kit.firmware.boot_cache import cached
from kit.project.build import Build

BASIC = range(0xA000, 0xC000)
JUMP_TABLE_END, IDENTITY = 0xE490, 0xFFEE  # the second has the ROM's version, and then its vectors
PORTB, WITHOUT_BASIC = 0xD301, 0x02
BYTES_COMPARED = 8  # on each side of a JAM, to tell a copy of the ROM from other code

_UNSUPPORTED = {
    "printer": "the printer, P:",
    "cassette": "the cassette, C:",
    "DOS": "a DOS, so there is no D: device",
}
_FLOATING_POINT = {
    0xD800: "AFP",
    0xD8E6: "FASC",
    0xD9AA: "IFP",
    0xD9D2: "FPI",
    0xDA44: "ZFR0",
    0xDA46: "ZF1",
    0xDA60: "FSUB",
    0xDA66: "FADD",
    0xDADB: "FMUL",
    0xDB28: "FDIV",
    0xDD40: "PLYEVL",
    0xDD89: "FLD0R",
    0xDD8D: "FLD0P",
    0xDD98: "FLD1R",
    0xDD9C: "FLD1P",
    0xDDA7: "FST0R",
    0xDDAB: "FST0P",
    0xDDB6: "FMOVE",
    0xDDC0: "EXP",
    0xDDCC: "EXP10",
    0xDECD: "LOG",
    0xDED1: "LOG10",
}


class AtariSystem(BuiltInSystem):
    machine: type[Atari800XL] = Atari800XL
    free_ram = range(0x80, 0x100), range(0x580, 0xBC20)
    substituted_rom = (
        range(rom.START, rom.INTERNATIONAL_FONT),
        range(rom.FLOATING_POINT, rom.FONT),
        range(JUMP_TABLE_END, IDENTITY),
    )

    def __init__(self) -> None:
        boot = rom.boot_pal if self.machine.video_type.is_pal else rom.boot_ntsc
        super().__init__(cached(boot, rom.FOLDER), rom.START, "nmi")
        self.drive = Drive()
        self.executable: loaders.Executable | None = None
        self.roles[loaders.RETURN] = SYSTEM | APPROXIMATE
        self.roles[self.rom.labels["XITVBV"]] = SYSTEM

    def load(self, model: Model[Any], build: Build) -> None:
        source, image = build.project.sources[0], build.image()
        with errors_about(source):
            if source.suffix.lower() == ".atr":
                self.drive = Drive(atr.read(image))
            else:
                self.executable = loaders.Executable(xex.read(image))
            self._start(cast(Atari800XL, model))

    def warnings(self) -> list[str]:
        lost = self.executable.lost if self.executable else ()
        return [
            *(
                f"the segment at ${address:04X} reaches the ROM, where its bytes were lost; "
                "switch the ROM out from an INITAD routine first"
                for address in sorted(lost)
            ),
            *sorted(self.drive.failures),
        ]

    def describe(self, address: int) -> str:
        if self.rom.labels["keyboard_get"] <= address < self.rom.labels["trap_translate_key"]:
            return "in the operating system, waiting for a key"
        return super().describe(address)

    def serve(self, model: Model[Any]) -> None:
        atari, pc = cast(Atari800XL, model), model.state.cpu.pc
        memory, name = Workspace(model, self.rom.labels), self.rom.names.get(pc, "")
        if pc == loaders.RETURN and self.executable:
            self.executable.resume(memory, atari.os_is_mapped)
        elif pc in BASIC and not model.peek(PORTB) & WITHOUT_BASIC:
            raise RunError(f"the program jumped to ${pc:04X} in BASIC, which is not here")
        elif not _is_in_rom(atari, pc):
            super().serve(model)
        elif name == "trap_load":
            self._start(atari)
        elif name.startswith("trap_"):
            Services(memory, self.drive).run(name)
        else:
            raise _missing_code(name.removeprefix("unsupported_"), pc)

    def _start(self, model: Atari800XL) -> None:
        memory = Workspace(model, self.rom.labels)
        if self.executable:
            self.executable.begin(memory)
        elif self.drive.disk:
            loaders.boot_disk(memory, self.drive, self.drive.disk)
        else:
            model.cpu.set_register("pc", self.rom.labels["finished"])


class AtariNtscSystem(AtariSystem):
    machine = Atari800XLNtsc


def _is_in_rom(model: Atari800XL, address: int) -> bool:
    """A program may copy the ROM to the RAM under it, so as to patch it, and run the copy."""
    if not rom.holds(address) or model.os_is_mapped:
        return rom.holds(address)
    start, end = max(address - BYTES_COMPARED, rom.START), min(address + BYTES_COMPARED, 0x10000)
    original = model.os_rom[start - rom.START : end - rom.START]
    return model.read_block(start, end) == original.tobytes()


def _missing_code(name: str, address: int) -> RunError:
    if name:
        return unsupported(_UNSUPPORTED.get(name, f"{name} (${address:04X})"))
    if rom.FLOATING_POINT <= address < rom.FONT:
        routine = _FLOATING_POINT.get(address, "the routine")
        return unsupported(f"floating point: {routine} (${address:04X})")
    return RunError(f"the program jumped to ${address:04X}, inside the real ROM, which is not here")
