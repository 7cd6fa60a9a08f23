"""The Python half of the KERNAL: starting a program, the screen, files and errors."""

from collections.abc import Mapping
from typing import Any, cast

from beamkit_asm.errors import KitError
from beamkit_asm.formats import prg
from beamkit_asm.source import Files
from beamkit_emu.chips.vera.state import SPRITES, SPRITES_ON, VIDEO
from beamkit_emu.machines.x16 import board
from beamkit_emu.machines.x16.board import BANKED_RAM, RAM_BANK, ROM, VIAS
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from kit.build import Build
from kit.errors import RunError, about
from kit.firmware import Firmware
from kit.firmware.commander import characters, keyboard, rom
from kit.firmware.commander.screen import MODES, Screen

FILE_NOT_FOUND, NO_FILE_NAME = 4, 8
VERIFY, FIRST_VRAM_BANK = 1, 2  # what LOAD is asked to do
USE_HEADER, HAS_NO_HEADER = 1, 2  # its secondary address
END_OF_FILE = 0x40
JUMP_TABLE = 0xFEA8
POINTER, IN_FRONT = 0x13000, 0x0C

_LACKING = {
    0xFFC0: "OPEN",
    0xFFC3: "CLOSE",
    0xFFC6: "CHKIN",
    0xFFC9: "CHKOUT",
    0xFFCF: "CHRIN",
    0xFFD8: "SAVE",
    0xFEBA: "BSAVE",
    0xFF44: "MACPTR",
    0xFF6E: "JSRFAR",
    0xFF7D: "PRIMM",
    0xFF99: "MEMTOP",
    0xFF9C: "MEMBOT",
    0xFF84: "IOINIT",
    0xFF47: "enter_basic",
    0xFF50: "clock_get_date_time",
    0xFF4D: "clock_set_date_time",
    0xFECF: "entropy_get",
    0xFEE4: "memory_fill",
    0xFEE7: "memory_copy",
    0xFEED: "memory_decompress",
    **dict.fromkeys(range(0xFEF6, 0xFF20, 3), "the FB_ framebuffer calls"),
    **dict.fromkeys(range(0xFF20, 0xFF44, 3), "the GRAPH_ drawing calls"),
}


class CommanderSystem(Firmware):
    free_ram = range(0x02, 0x80), range(0x400, 0x9F00)

    def __init__(self) -> None:
        super().__init__()
        self.labels = rom.booted().labels
        self.files: Files | None = None
        self.loaded: dict[str, bytes | None] = {}  # so that a replay finds what the run found
        self.roles[ROM:] = SYSTEM | APPROXIMATE
        self.roles[self.labels["interrupt"] : self.labels["exact_end"]] = SYSTEM

    def blank_model(self) -> CommanderX16:
        return CommanderX16()

    def new_model(self) -> CommanderX16:
        model = CommanderX16()
        model.load(rom.booted().state)
        return model

    def load(self, model: Model[Any], build: Build) -> None:
        self.files = build.files
        with about(build.project.sources[0]):
            address, data = prg.read(build.image())
            _store(model, address, data)
            entry = prg.entry_of(data) if address == prg.BASIC_START else address
            if entry is None:
                raise KitError("it starts with BASIC other than a SYS, and there is no BASIC here")
        is_own = address != prg.BASIC_START and not build.project.is_image
        model.enter_subroutine(build.program.entry if is_own else entry, self.labels["finished"])

    def key_names(self, model: Model[Any]) -> Mapping[str, int]:
        return {name: index for index, name in enumerate(keyboard.KEYS)}

    def set_key(self, model: Model[Any], key: int, pressed: bool) -> None:
        typed, joystick, button = list(keyboard.KEYS.values())[key]
        pad = self.labels["pads"] + 2 * joystick
        held = int.from_bytes(model.read_block(pad, pad + 2)) & ~button | button * pressed
        model.write_block(pad, held.to_bytes(2))
        waiting = model.peek(self.labels["key_count"])
        if pressed and typed and waiting < keyboard.BUFFER_SIZE:
            model.memory[self.labels["keys"] + waiting] = typed
            model.memory[self.labels["key_count"]] = waiting + 1

    def warnings(self) -> list[str]:
        missing = [name for name, data in self.loaded.items() if data is None]
        return [f"LOAD found no file called {name!r} in the project's folder" for name in missing]

    def describe(self, address: int) -> str:
        if 0 <= address - self.labels["finished"] <= 1:
            return "in the operating system, because the program has returned"
        return super().describe(address)

    def serve(self, model: Model[Any]) -> None:
        pc = model.state.cpu.pc
        name = rom.booted().names.get(pc)
        if pc < ROM:
            super().serve(model)
        elif not board.has_rom(model.state, pc):
            raise RunError(f"the program jumped into ROM bank {model.peek(1)}, which is not here")
        elif name:
            getattr(_Service(self, cast(CommanderX16, model)), name)()
            model.state.cpu.pc += 1
        elif pc >= JUMP_TABLE:
            raise _lacks(f"{_LACKING.get(pc, 'the call')} (${pc:04X})")
        else:
            raise RunError(
                f"the program jumped to ${pc:04X}, inside the real KERNAL, which is not here"
            )

    def file_named(self, name: str) -> bytes | None:
        """Names have no case, as on an SD card. Nothing outside the project's folder is found."""
        if name not in self.loaded and self.files:
            root = path = self.files.folders[0].resolve()
            for part in filter(None, name.split("/")):
                entries = sorted(path.iterdir()) if path.is_dir() else []
                path = next((each for each in entries if each.name.upper() == part), root / "\0")
            is_there = path.name != "\0" and path.is_file() and path.resolve().is_relative_to(root)
            self.loaded[name] = self.files.read_bytes(path) if is_there else None
            if not is_there and "/" not in name and len(name) < 100:
                for spelling in name, name.lower():  # so that `kit watch` waits for it
                    self.files.find(spelling)
        return self.loaded.get(name)


def _lacks(call: str) -> RunError:
    return RunError(f"the built-in KERNAL does not have {call}")


def _store(model: Model[Any], address: int, data: bytes) -> int:
    """Gives the address after the end. In banked RAM, a long file goes on into the next bank."""
    if not BANKED_RAM <= address < ROM:
        if address + len(data) > VIAS:
            raise RunError(f"{len(data):,} bytes at ${address:04X} run past the end of low RAM")
        model.write_block(address, data)
        return address + len(data)
    while address + len(data) >= ROM:
        model.write_block(address, data[: ROM - address])
        address, data = BANKED_RAM, data[ROM - address :]
        model.memory[RAM_BANK] = (model.peek(RAM_BANK) + 1) & 0xFF
    model.write_block(address, data)
    return address + len(data)


class _Service:
    """One call from the ROM, which goes on after its STP."""

    def __init__(self, system: CommanderSystem, model: CommanderX16) -> None:
        self.system = system
        self.model = model
        self.cpu = model.state.cpu
        self.screen = Screen(model, system.labels)

    def trap_break(self) -> None:
        low, high = (self.model.peek(0x100 | (self.cpu.s + at) & 0xFF) for at in (10, 11))
        raise RunError(f"BRK at ${((high << 8 | low) - 2) & 0xFFFF:04X} with no handler on CBINV")

    def trap_print(self) -> None:
        if not self.screen.print(self.cpu.a):
            raise _lacks(f"the control code ${self.cpu.a:02X} in CHROUT")

    def trap_reset_screen(self) -> None:
        self.screen.reset()

    def trap_screen_mode(self) -> None:
        cpu, screen = self.cpu, self.screen
        if cpu.carry:
            cpu.a, cpu.x, cpu.y, cpu.carry = screen["mode"], screen["columns"], screen["rows"], 0
        elif cpu.a in MODES:
            screen.set_mode(cpu.a)
        else:
            cpu.carry = 1

    def trap_character_set(self) -> None:
        if not characters.ISO <= self.cpu.a <= characters.MIXED_CASE:
            raise _lacks(f"character set {self.cpu.a}")
        self.screen.choose_characters(self.cpu.a)

    def trap_mouse(self) -> None:
        """The pointer is sprite 0. A is 0 to hide it, 1 for an arrow, or $FF to keep its shape."""
        cpu, model = self.cpu, self.model
        model.vram[SPRITES + 6] = IN_FRONT if cpu.a else 0
        if cpu.a == 0:
            return
        model.lack_mouse()
        if cpu.x:
            middle = (4 * cpu.x).to_bytes(2, "little") + (4 * cpu.y).to_bytes(2, "little")
            model.write_block(self.system.labels["mouse"], middle)
            model.write_vram(SPRITES + 2, middle)
        if cpu.a == 1:
            model.write_vram(
                POINTER, bytes(16 * (x <= y and x + y < 14) for y in range(16) for x in range(16))
            )
            model.write_vram(SPRITES, (POINTER >> 5 | 0x8000).to_bytes(2, "little"))
            model.vram[SPRITES + 7] = 0x50  # 16 by 16
        model.state.vera.display[VIDEO] |= SPRITES_ON

    def trap_load(self) -> None:
        cpu, secondary = self.cpu, self.screen["secondary"]
        if cpu.a == VERIFY or cpu.a > FIRST_VRAM_BANK + 1:
            raise _lacks(f"LOAD with A={cpu.a}")
        name = self._file_name()
        data = self.system.file_named(name)
        if data is None:
            cpu.a, cpu.carry = FILE_NOT_FOUND if name else NO_FILE_NAME, 1
            return
        address = (
            int.from_bytes(data[:2], "little") if secondary == USE_HEADER else cpu.y << 8 | cpu.x
        )
        data = data if secondary == HAS_NO_HEADER else data[2:]
        if cpu.a:
            self.model.write_vram((cpu.a - FIRST_VRAM_BANK) << 16 | address, data)
        end = address + len(data) if cpu.a else _store(self.model, address, data)
        cpu.y, cpu.x = divmod(end & 0xFFFF, 256)
        cpu.carry, self.screen["status"] = 0, END_OF_FILE

    def _file_name(self) -> str:
        """PETSCII has its capitals both where ASCII does and 128 higher."""
        at = self.system.labels["name_address"]
        start = int.from_bytes(self.model.read_block(at, at + 2), "little")
        codes = (
            self.model.peek((start + offset) & 0xFFFF)
            for offset in range(self.screen["name_length"])
        )
        return bytes(code & 0x7F for code in codes).decode().upper().rpartition(":")[2]
