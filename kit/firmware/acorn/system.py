"""The Python half of the operating system: booting a disc, star commands, files and errors."""

import re
from collections.abc import Callable
from typing import Any, cast

from asm.diagnostics import suggestion
from asm.errors import KitError
from asm.formats import ssd
from asm.program import SavedFile
from emu.machines.bbc.board import RAM_END
from emu.machines.bbc.memory_map import OS_ROM
from emu.machines.bbc.model import BbcMicro
from emu.model import Model
from emu.profiler.state import APPROXIMATE, SYSTEM
from emu.system import Stop
from kit import runner
from kit.build import Build
from kit.errors import RunError
from kit.firmware import Firmware
from kit.firmware.acorn import rom

COMMAND_BUFFER = 0x0700  # where BASIC would have read the line
ERROR_POINTER = 0xFD
VDU_23_PARAMETER = 0x031B
RETURN = 13
OSFILE_LOAD = 0xFF
OSBYTE_TV = 144

# In the order in which an abbreviation is tried. Those without a `command_` method are refused.
COMMANDS = """CAT FX BASIC CODE EXEC HELP KEY LOAD LINE MOTOR OPT RUN ROM SAVE SPOOL TAPE TV ACCESS
    BACKUP BUILD COMPACT COPY DELETE DESTROY DIR DISC DISK DRIVE DUMP ENABLE INFO LIB LIST RENAME
    TITLE TYPE WIPE""".split()

_LACKING = {
    "VDU 2": "VDU 2 (the printer)",
    "VDU 5": "VDU 5 (text at the graphics cursor)",
    "VDU 16": "VDU 16 (clear graphics)",
    "VDU 25": "VDU 25 (PLOT)",
}


class AcornSystem(Firmware):
    machine: type[Model[Any]] = BbcMicro
    boot_model = staticmethod(rom.boot_model_b)
    free_ram = range(0x90), range(0x400, 0x800), range(0x900, 0xD00), range(0x1100, 0x7C00)

    def __init__(self) -> None:
        super().__init__()
        self.rom = rom.booted(self.boot_model)
        self.disc = ssd.Disc([])
        self.boot_lines: list[str] = []
        self.roles[RAM_END:] = SYSTEM | APPROXIMATE
        self.roles[self.rom.labels["interrupt"] : self.rom.labels["exact_end"]] = SYSTEM

    def new_model(self) -> Model[Any]:
        model = self.machine()
        model.load(self.rom.state)
        return model

    def load(self, model: Model[Any], build: Build) -> None:
        image, settings = build.image(), build.project
        try:
            self.disc = ssd.read(image)
        except KitError as error:
            raise KitError(f"{settings.sources[0]}: {error}") from None
        use_disc = settings.boot is None or not settings.is_image
        self.boot_lines = self._disc_boot_lines() if use_disc else [settings.boot or ""]
        model.breakpoints[:RAM_END] = 1
        stop = runner.run(model, self, model.state.clock + model.clocks_per_second)
        model.breakpoints[:] = 0
        if stop is not Stop.BREAKPOINT:
            raise RunError('the boot commands ran no program; name one with --boot "*RUN NAME"')

    def _disc_boot_lines(self) -> list[str]:
        file = self.disc.find("!BOOT")
        if file is None or self.disc.boot is ssd.Boot.NOTHING:
            names = ", ".join(file.name for file in self.disc.files) or "none"
            raise RunError(f'the disc does not boot; use --boot "*RUN NAME". Its files: {names}')
        if self.disc.boot is not ssd.Boot.EXEC:
            return [f"*{self.disc.boot.name} !BOOT"]
        lines = (line.strip() for line in file.data.decode("latin-1").splitlines())
        return [line for line in lines if not re.match(r"$|REM|\*\s*B(ASIC|\.)$", line, re.I)]

    def describe(self, address: int) -> str:
        if address == self.rom.labels["finished"]:
            return "in the operating system, because the program has returned"
        return super().describe(address)

    def serve(self, model: Model[Any]) -> None:
        pc = model.state.cpu.pc
        if name := self.rom.names.get(pc):
            _Service(self, cast(BbcMicro, model)).perform(name)
        elif pc >= RAM_END:
            owner = "the real operating system" if pc >= OS_ROM else "a paged ROM such as BASIC"
            raise RunError(f"the program jumped to ${pc:04X}, inside {owner}, which is not here")
        else:
            super().serve(model)


def _lacks(call: str) -> RunError:
    return RunError(f"the built-in operating system does not have {call}")


class _Service:
    """One call from the ROM. It ends by saying where the CPU goes on."""

    def __init__(self, system: AcornSystem, model: BbcMicro) -> None:
        self.system = system
        self.labels = system.rom.labels
        self.model = model
        self.cpu = model.state.cpu
        self.block = self.cpu.x | self.cpu.y << 8

    def perform(self, name: str) -> None:
        if name.startswith("trap_"):
            getattr(self, name)()
            return
        call = name.removeprefix("lacks_").replace("_", " ")
        if call in ("OSBYTE", "OSWORD"):
            number, x = self.model.peek(0xEF), self.model.peek(0xF0)
            call += f" &{number:02X} ({number})" + (f" with X={x}" if call == "OSBYTE" else "")
        elif call == "VDU 23":
            call += f",{self.model.peek(VDU_23_PARAMETER)}"
        raise _lacks(_LACKING.get(call, call))

    def word_at(self, address: int) -> int:
        return self.model.peek(address & 0xFFFF) | self.model.peek((address + 1) & 0xFFFF) << 8

    def text_at(self, address: int, end: int) -> str:
        data = self.model.read_block(address, min(address + 256, 0x10000))
        return data.partition(bytes([end]))[0].decode("latin-1")

    def trap_error(self) -> None:
        error = self.word_at(ERROR_POINTER)
        text = self.text_at((error + 1) & 0xFFFF, 0)
        said = f": error {self.model.peek(error)}, {text!r}" if text and text.isprintable() else ""
        raise RunError(f"BRK at ${(error - 1) & 0xFFFF:04X} with no handler on BRKV{said}")

    def trap_next_boot_line(self) -> None:
        index = int(self.model.memory[self.labels["boot_line"]])
        if index >= min(len(self.system.boot_lines), 255):
            self.cpu.pc = self.labels["finished"]
            return
        line = self.system.boot_lines[index]
        if not line.startswith("*"):
            raise RunError(
                f"the boot line {line[:40]!r} needs BASIC, which the built-in operating system "
                'does not have; start the machine code with --boot "*RUN NAME"'
            )
        self.model.memory[self.labels["boot_line"]] = index + 1
        self.model.write_block(COMMAND_BUFFER, line[:255].encode("latin-1", "replace") + b"\r")
        self.cpu.y, self.cpu.x = divmod(COMMAND_BUFFER, 256)
        self.cpu.pc += 1

    def trap_file(self) -> None:
        if self.cpu.a != OSFILE_LOAD:
            raise _lacks(f"OSFILE &{self.cpu.a:02X} ({self.cpu.a})")
        file = self.find(self.text_at(self.word_at(self.block), RETURN))
        use_own_address = self.model.peek((self.block + 6) & 0xFFFF) != 0
        self.load(file, file.load if use_own_address else self.word_at(self.block + 2))
        for index, number in enumerate((file.load, file.execute, len(file.data), 0)):
            wide = number | 0xFFFF0000 if number >> 16 == 3 else number
            self.store(self.block + 2 + 4 * index, wide.to_bytes(4, "little"), "OSFILE's block")
        self.cpu.a = 1  # a file was found
        self.cpu.pc = self.labels["do_nothing"]

    def trap_command(self) -> None:
        line = self.text_at(self.block, RETURN).lstrip("* ")
        self.cpu.pc = self.labels["do_nothing"]
        if not line or line.startswith("|"):
            return
        word, dot, rest = re.findall(r"([A-Za-z]*)(\.?)(.*)", line, re.DOTALL)[0]
        matches = (each for each in COMMANDS if each.startswith(word.upper()))
        command = next((each for each in matches if dot or each == word.upper()), None)
        if command is None:
            self.command_run(line.removeprefix("/"))
            return
        method: Callable[[str], None] | None = getattr(self, f"command_{command.lower()}", None)
        if method is None:
            raise _lacks(f"*{command}")
        method(rest.strip())

    def command_run(self, arguments: str) -> None:
        file = self.find(arguments)
        self.load(file, file.load)
        self.cpu.a, self.cpu.pc = 1, file.execute & 0xFFFF

    def command_load(self, arguments: str) -> None:
        file = self.find(arguments)
        address = re.fullmatch(r"\S+(?:\s+([0-9A-Fa-f]{1,8}))?", arguments)
        if address is None:
            raise RunError(f"*LOAD {arguments} has a bad address")
        self.load(file, int(address[1], 16) if address[1] else file.load)

    def command_fx(self, arguments: str) -> None:
        numbers = re.split(r"[\s,]+", arguments)
        if len(numbers) > 3 or not all(each.isdecimal() and int(each) < 256 for each in numbers):
            raise RunError(f"*FX and *TV take up to three numbers below 256, not {arguments!r}")
        self.cpu.a, self.cpu.x, self.cpu.y = [*map(int, numbers), 0, 0][:3]
        self.cpu.pc = self.labels["OSBYTE"]

    def command_tv(self, arguments: str) -> None:
        self.command_fx(f"{OSBYTE_TV},{arguments or 0}")

    def command_dir(self, arguments: str) -> None:
        self.model.memory[self.labels["directory"]] = ord(arguments[-1:] or "$")

    def command_drive(self, arguments: str) -> None:
        if arguments != "0":
            raise _lacks(f"a drive {arguments}")

    def command_disc(self, arguments: str) -> None:
        """The disc is always the filing system in use."""

    command_disk = command_tape = command_disc

    def find(self, arguments: str) -> SavedFile:
        name = (arguments.split() or [""])[0].strip('"').removeprefix(":0.")
        directory = chr(self.model.memory[self.labels["directory"]])
        file = self.system.disc.find(name, directory)
        if file is None:
            hint = suggestion(name, [each.name for each in self.system.disc.files])
            raise RunError(f"the disc has no file called {name!r}{hint}")
        return file

    def load(self, file: SavedFile, address: int) -> None:
        self.store(address & 0xFFFF, file.data, f"the file {file.name!r}")

    def store(self, address: int, data: bytes, what: str) -> None:
        if address + len(data) > RAM_END:
            span = f"${address:04X} to ${address + len(data) - 1:04X}"
            raise RunError(f"{what} would fill {span}, but RAM ends at ${RAM_END - 1:04X}")
        self.model.write_block(address, data)
