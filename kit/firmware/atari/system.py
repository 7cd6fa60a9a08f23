"""The Python half of the Atari's operating system: whose code is where, and what a JAM means."""

from collections.abc import Sequence
from typing import Any, cast

from beamkit_asm.errors import KitError
from beamkit_emu.machines.atari import cartridge_kinds
from beamkit_emu.machines.atari.banks_model import NO_BASIC
from beamkit_emu.machines.atari.board import Unemulated
from beamkit_emu.machines.atari.model import Atari800XL, Atari800XLNtsc
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from beamkit_emu.state import NEVER
from kit.errors import RunError, errors_about
from kit.firmware import run_loop
from kit.firmware.atari import (
    floating_point,
    loaders,
    media,
    rom,
    routines,
    screen_routines,
    serial_frames,
)
from kit.firmware.atari.services import Services
from kit.firmware.atari.workspace import Workspace
from kit.firmware.base import BuiltInSystem, forget_unemulated
from kit.firmware.boot_cache import cached
from kit.firmware.errors import jumped_into_rom, unsupported
from kit.project.build import Build

BASIC = range(0xA000, 0xC000)
JUMP_TABLE_END = 0xE48F
MODEL_NUMBER, REVISION, VECTORS = 0xFFF1, 0xFFF7, 0xFFFA
SELF_TEST = range(0x5000, 0x5800)
PORTB, WITHOUT_BASIC, WITHOUT_SELF_TEST = 0xD301, 0x02, 0x80
BOOTS_DISK = 0x01  # in a cartridge's CARTFG
BYTES_COMPARED = 8  # on each side of a JAM, to tell a copy of the ROM from other code
# JAMs, and the ending of a cartridge that starts at the first of them and lets a disk boot.
BASIC_STAND_IN = NO_BASIC[:-6] + bytes.fromhex("00A0 00 05 C0E4")
LONGEST_BOOT = 60  # seconds
RUN_KEYS = 0x28, 0x0B, 0x23, 0x0C  # with RETURN
READY_FRAMES, KEY_FRAMES = 10, 2
KEY_TABLE = range(0xFB51, 0xFC11)

_ROUTINES = floating_point.ROUTINES | screen_routines.ROUTINES
_UNSUPPORTED = {"printer": "the printer, P:", "cassette": "the cassette, C:"}


class AtariSystem(BuiltInSystem):
    machine: type[Atari800XL] = Atari800XL
    free_ram = range(0x80, 0x100), range(0x580, 0xBC20)
    cleared_ram = range(0x80, 0xD4), range(0x3306, 0xBC20)  # where DOS 2 and its menu do not reach
    substituted_rom: Sequence[range] = (
        range(rom.START, rom.INTERNATIONAL_FONT),
        range(rom.FLOATING_POINT, rom.FONT),
        range(JUMP_TABLE_END, KEY_TABLE.start),
        range(KEY_TABLE.stop, MODEL_NUMBER),
        range(MODEL_NUMBER + 1, REVISION),
        range(REVISION + 1, VECTORS),
    )
    basic: bytes | None = None  # the user's own ROM
    basic_dialect = "atari.interpreter:AtariBasic"

    def __init__(self) -> None:
        boot = rom.boot_pal if self.machine.video_type.is_pal else rom.boot_ntsc
        super().__init__(cached(boot, rom.FOLDER), rom.START, "nmi")
        self.media = media.Media()
        self.roles[loaders.RETURN] = SYSTEM | APPROXIMATE
        labels = self.rom.labels
        self.roles[[labels[name] for name in ("XITVBV", "leave_irq", "leave_interrupt")]] = SYSTEM
        self.roles[labels["leave_vertical_blank"] : labels["leave_vertical_blank_end"]] = SYSTEM

    @property
    def basic_rom(self) -> bytes:
        return self.basic or (BASIC_STAND_IN if self.media.wants_basic else NO_BASIC)

    def workspace(self, model: Model[Any]) -> Workspace:
        return Workspace(model, self.rom.labels)

    def services(self, model: Model[Any]) -> Services:
        return Services(self.workspace(model), self.media)

    def restore(self, model: Model[Any], state: bytes) -> None:
        super().restore(model, state)
        cast(Atari800XL, model).insert_roms(self.media.cartridge, self.basic_rom)

    def start(self, model: Model[Any], build: Build) -> None:
        self.media = media.of_build(build)
        if self.basic_rom is BASIC_STAND_IN:  # whose last six bytes are a true cartridge's header
            self.substituted_rom = (*self.substituted_rom, BASIC[:-6])
        super().start(model, build)

    def load(self, model: Model[Any], build: Build) -> None:
        with errors_about(build.project.sources[0]):
            self.insert(cast(Atari800XL, model), build)
            if self.media.drive.disk and not (self.media.executable or self.media.cartridge):
                loaders.check_boots(self.media.drive.disk)
            self.boot(cast(Atari800XL, model))
            if self.basic and self.media.basic_program:
                self._hand_to_own_basic(model)
            elif self.media.basic_program:
                self.serve(model)

    def _hand_to_own_basic(self, model: Model[Any]) -> None:
        """Once it is READY, put the program in its memory and type RUN."""
        run_loop.run(model, self, NEVER, model.state.frame + READY_FRAMES)
        cast(Any, self.interpreter(model)).install(self.media.basic_program)
        for key in RUN_KEYS:
            run_loop.run(model, self, NEVER, model.state.frame + KEY_FRAMES)
            self.workspace(model)["CH"] = key

    def insert(self, model: Atari800XL, build: Build) -> None:
        model.fit_ram(build.project.ram)
        model.insert_roms(self.media.cartridge, self.basic_rom)
        model.state.has_basic = self.basic is not None or self.media.wants_basic
        if self.media.cartridge:
            model.fit_cartridge(self.media.cartridge.kind)

    def boot(self, model: Atari800XL) -> None:
        """The cached boot had no cartridge or BASIC, so a machine with either must start cold."""
        if self.media.executable and self.media.cartridge:
            raise KitError("a .xex is loaded beside a cartridge only by your own system ROM")
        if self.media.cartridge or self.media.wants_basic:
            model.cpu.set_register("pc", self.rom.labels["cold_start"])
            self.run_to_start(model)
        else:
            self._start(model)

    def run_to_start(self, model: Atari800XL) -> None:
        """From a cold start to the first instruction of the cartridge, or else of the disk."""
        disk, inserted = self.media.drive.disk, self.media.cartridge
        if inserted and inserted.starts and not self.media.executable:
            start = self.workspace(model).word(cartridge_kinds.INITIALISE)
        elif self.media.basic_program:
            start = int.from_bytes(self.basic_rom[-6:-4], "little")
        elif disk:
            start = loaders.boot_entry(disk)
        else:
            raise RunError("the cartridge does not start: it needs a zero at $BFFC, and an address")
        if not run_loop.reaches(model, self, LONGEST_BOOT, start):
            raise RunError(f"the boot did not reach the program's start, at ${start:04X}")
        forget_unemulated(model)

    def warnings(self) -> list[str]:
        return self.media.warnings()

    def likely_cause(self, model: Model[Any]) -> str | None:
        if model.state.unemulated[Unemulated.EXTENDED_RAM]:
            return "it had switched in extended RAM, which 64 KiB lacks: try --ram 128 or --ram 320"
        if model.state.unemulated[Unemulated.FURTHER_BANKS]:
            return "it had asked for more banks of RAM than --ram fits, perhaps only to count them"
        return None

    def describe(self, address: int) -> str:
        if self.rom.labels["keyboard_get"] <= address < self.rom.labels["trap_translate_key"]:
            return "in the operating system, waiting for a key"
        return super().describe(address)

    def serve(self, model: Model[Any]) -> None:
        atari, pc = cast(Atari800XL, model), model.state.cpu.pc
        memory, name = self.workspace(model), self.rom.names.get(pc, "")
        if model.state.serial_bus.frame_length:
            serial_frames.serve(memory, self.media.drive)
        elif pc == loaders.RETURN and self.media.executable:
            self.media.executable.resume(memory, atari.os_is_mapped)
        elif pc == BASIC.start and self.basic_rom is BASIC_STAND_IN:
            self.interpreter(model).start(self.media.basic_program)
        elif pc in SELF_TEST and atari.os_is_mapped and not model.peek(PORTB) & WITHOUT_SELF_TEST:
            raise jumped_into_rom(pc, "the self-test ROM")
        elif not _is_in_rom(atari, pc):
            self.refuse_missing_basic(model)
            super().serve(model)
        elif name == "trap_load":
            self._start(atari)
        elif name.startswith("trap_"):
            self.services(model).serve(name)
        elif pc in _ROUTINES:
            routines.run(_ROUTINES[pc], memory)
        else:
            raise _missing_code(name.removeprefix("unsupported_"), pc)

    def refuse_missing_basic(self, model: Model[Any]) -> None:
        pc = model.state.cpu.pc
        if pc in BASIC and not model.peek(PORTB) & WITHOUT_BASIC and not self.basic:
            raise jumped_into_rom(pc, "BASIC's ROM")

    def _start(self, model: Atari800XL) -> None:
        memory = self.workspace(model)
        may_boot = not memory["TRAMSZ"] or memory[cartridge_kinds.FLAGS] & BOOTS_DISK
        if self.media.executable:
            self.media.executable.begin(memory)
        elif self.media.drive.disk and loaders.can_boot(self.media.drive.disk) and may_boot:
            loaders.boot_disk(memory, self.media.drive)
        else:
            model.cpu.set_register("pc", self.rom.labels["start_program"])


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
    return jumped_into_rom(address, "the real ROM")
