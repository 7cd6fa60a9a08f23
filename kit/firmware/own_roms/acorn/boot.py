"""Switches a machine on with the user's ROMs, and waits for them to start a disc's program."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, cast

from beamkit_asm.errors import KitError
from beamkit_asm.formats import ssd
from beamkit_emu.clock import Stop
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END
from beamkit_emu.machines.sideways_model import SidewaysModel
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import SYSTEM
from kit.errors import RunError
from kit.firmware import run_loop
from kit.firmware.acorn.drive import Drive
from kit.firmware.acorn.system import boot_line, disc_and_command
from kit.firmware.base import Firmware, forget_unemulated
from kit.firmware.own_roms.acorn import rom_set
from kit.firmware.own_roms.acorn.rom_set import RomSet
from kit.project.build import Build

EMPTY_SOCKET = 0xFF
NMI_PAGE = slice(0x0D00, 0x0E00)  # a filing system copies its handler here
TELETEXT_SCREEN, ROW = range(0x7C00, 0x7FE8), 40
KEY_BUFFER, FIRST_KEY_INDEX = 0x300, 0xE0  # the keyboard buffer is the last 32 bytes of its page

# The boot is watched in steps of 20 ms.
STEP = 40_000
RESET_STEPS = 100  # by then the MOS has looked at SHIFT, and has cleared its buffers
SETTLING_STEPS, LONGEST_PAUSE_STEPS = 25, 750  # with the drive idle
LONGEST_BOOT_STEPS = 6000
MATCH_LENGTH = 12  # this many varied bytes do not match a ROM by chance


class AcornRoms(Firmware):
    key_indices = 0x2D8, 0x2E1  # the addresses of the keyboard buffer's read and write indices

    def __init__(self) -> None:
        super().__init__()
        self.slots: Mapping[int, bytes] = {}
        self.drive = Drive()
        self.roles[RAM_END:] = self.roles[NMI_PAGE] = SYSTEM

    @abstractmethod
    def fit(self, model: Any, roms: RomSet) -> Mapping[int, bytes]:
        """Set the machine up for these ROMs and `self.drive`'s disc. Return each slot's image."""

    @abstractmethod
    def is_drive_idle(self, model: Any) -> bool: ...

    def restore(self, model: Model[Any], state: bytes) -> None:
        super().restore(model, state)
        cast(SidewaysModel[Any], model).fit_paged_roms(self.slots)

    def load(self, model: Model[Any], build: Build) -> None:
        roms = rom_set.identify(build.roms, build.project.platform.name)
        self.drive = Drive.of(build)
        model.memory[RAM_END:OS_ROM], model.memory[OS_ROM:] = EMPTY_SOCKET, memoryview(roms.mos)
        self.slots = self.fit(model, roms)
        cast(SidewaysModel[Any], model).fit_paged_roms(self.slots)
        disc, command = disc_and_command(self.drive, build)
        _check_disc_boots(disc, command, roms)
        model.cpu.power_on()
        if not self._boot(model, command) and not _may_be_all_basic(build):
            raise RunError(f"the ROMs ran no program; the screen says: {self.screen_text(model)}")
        forget_unemulated(model)

    def _boot(self, model: Model[Any], command: str | None) -> bool:
        """Hold SHIFT, or type the command. True if that leads to machine code in RAM."""
        try:
            model.input.set_key(model.input.keys["SHIFT"], command is None)
            is_found = self._run_for(model, RESET_STEPS)
            model.input.set_key(model.input.keys["SHIFT"], False)
            keys = f"{command}\r".encode("latin-1", "replace") if command else b""
            return is_found or self._await_code(model, list(keys))
        finally:
            model.breakpoints[:] = 0

    def _await_code(self, model: Model[Any], keys: list[int]) -> bool:
        """Run until code starts in RAM. If none does, go back to just after the disc's last use."""
        idle_steps, settled = 0, model.save()
        for _ in range(LONGEST_BOOT_STEPS):
            self._type(model, keys)
            if self._run_for(model, 1):
                return True
            idle_steps = idle_steps + 1 if self.is_drive_idle(model) else 0
            if idle_steps == SETTLING_STEPS:
                settled = model.save()
            elif idle_steps == LONGEST_PAUSE_STEPS:
                break
        model.load(settled)
        return False

    def _run_for(self, model: Model[Any], steps: int) -> bool:
        for _ in range(steps):
            model.breakpoints[:RAM_END], model.breakpoints[NMI_PAGE] = 1, 0
            end = model.state.clock + STEP
            while run_loop.run(model, self, end) is Stop.BREAKPOINT:
                if not self._is_copied_from_rom(model):
                    return True
                model.breakpoints[model.cpu.get_register("pc")] = 0  # since it may be in a loop
        return False

    def _is_copied_from_rom(self, model: Model[Any]) -> bool:
        """A ROM that pages itself out has to run a piece of itself from RAM."""
        pc = model.cpu.get_register("pc")
        near = model.read_block(max(pc - MATCH_LENGTH + 1, 0), pc + MATCH_LENGTH)
        pieces = (near[at : at + MATCH_LENGTH] for at in range(MATCH_LENGTH))
        varied = [piece for piece in pieces if len(set(piece)) > MATCH_LENGTH // 2]
        return any(piece in image for image in self.slots.values() for piece in varied)

    def _type(self, model: Model[Any], keys: list[int]) -> None:
        """Move as many of `keys` as fit into the keyboard buffer."""
        memory, (read_index, write_index) = model.memory, self.key_indices
        while keys:
            index = int(memory[write_index])
            following = (index + 1) & 0xFF or FIRST_KEY_INDEX
            if following == memory[read_index]:
                return
            memory[KEY_BUFFER + index], memory[write_index] = keys.pop(0), following

    def screen_text(self, model: Model[Any]) -> str:
        rows = (model.read_block(start, start + ROW) for start in TELETEXT_SCREEN[::ROW])
        return joined_rows(bytes(byte for byte in row if 32 <= byte < 127) for row in rows)

    def describe(self, address: int) -> str:
        return "in a paged ROM" if RAM_END <= address < OS_ROM else super().describe(address)


def joined_rows(rows: Iterable[bytes]) -> str:
    return " / ".join(filter(None, (row.decode().strip() for row in rows))) or "nothing"


def _check_disc_boots(disc: ssd.Disc, command: str | None, roms: RomSet) -> None:
    if command is None:
        boot_line(disc)  # raises an error if the disc does not boot
    if (command is not None or disc.boot is not ssd.Boot.RUN) and not roms.has_language:
        raise KitError(
            "none of the ROMs is a language, which has to read the boot commands; "
            "add BASIC with another --rom"
        )


def _may_be_all_basic(build: Build) -> bool:
    """Any disc may hold only BASIC, unless the kit built it to run machine code."""
    has_code = any(piece.opcode for piece in build.program.pieces)
    has_own_boot = ssd.Disc(build.program.files).find("!BOOT") is not None
    return not has_code or build.project.boot is not None or has_own_boot
