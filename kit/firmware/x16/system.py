"""The Python half of the KERNAL: starting a program, keys, finding files, and errors."""

from typing import Any, cast

from beamkit_asm.formats import prg
from beamkit_emu.chips.vera.state import VSYNC
from beamkit_emu.machines.x16 import banks, board
from beamkit_emu.machines.x16.board import ROM
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.model import Model
from beamkit_emu.profiler.state import APPROXIMATE, SYSTEM
from kit.errors import RunError, errors_about
from kit.firmware.base import BuiltInSystem
from kit.firmware.boot_cache import cached
from kit.firmware.errors import jumped_into_rom
from kit.firmware.x16 import i2c_calls, maths, memory_calls, rom, sprites, transfers
from kit.firmware.x16.audio import bank as audio
from kit.firmware.x16.base import X16Firmware
from kit.firmware.x16.drive import bus
from kit.firmware.x16.drive.card import Records
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.graphics import console, shapes, text
from kit.firmware.x16.keyboard import Keyboard
from kit.firmware.x16.services import Services
from kit.firmware.x16.workspace import Workspace
from kit.project.build import Build

JUMP_TABLE = 0xFEA8

_CALLS = memory_calls.CALLS | i2c_calls.CALLS | maths.CALLS | sprites.CALLS
_CALLS |= shapes.CALLS | text.CALLS | console.CALLS
_UNSUPPORTED = {0xFEA8: "extapi16", 0xFECC: "the monitor", 0xFF87: "RAMTAS"}
DELAY_CYCLES, LONGEST_DELAY, BUS_CYCLES = 32, 0xFEFF, 100

_BANK_REGISTER = (
    "If you did not mean to switch banks, look for a write to $01, which chooses the ROM bank. "
    "Programs for release 38 and earlier use it as a variable, and need porting"
)


class X16System(X16Firmware, BuiltInSystem):
    fixed_by_build = *X16Firmware.fixed_by_build, "rom", "labels", "basic_lines"
    basic_dialect = "commodore.interpreter:CommodoreBasic"

    def __init__(self) -> None:
        super().__init__(cached(rom.boot, rom.FOLDER), ROM, "interrupt")
        self.labels, self.records = self.rom.labels, Records()
        self.status_address = self.labels["status"]
        self.roles[self.labels["call_in_rom"] : self.labels["driver"]] = SYSTEM | APPROXIMATE

    def workspace(self, model: Model[Any]) -> Workspace:
        return Workspace(cast(CommanderX16, model), self.labels)

    def load(self, model: Model[Any], build: Build) -> None:
        self.workspace(model)["bank_count"] = model.state.ram_banks
        with errors_about(build.project.sources[0]):
            address, data = prg.read(build.image())
            transfers.write_across_banks(cast(CommanderX16, model), address, data)
            entry = prg.entry_of(data) if address == prg.BASIC_START else address
        if entry is None or build.project.is_basic or prg.has_more_basic(address, data):
            self.interpreter(model).start(address + len(data))
            return
        is_own = address != prg.BASIC_START and not build.project.is_image
        start = build.program.entry if is_own else entry
        model.cpu.enter_subroutine(start, self.labels["finished"])

    def set_key(self, model: Model[Any], key: int, pressed: bool) -> None:
        super().set_key(model, key, pressed)
        workspace = self.workspace(model)
        Keyboard(workspace).show_hardware()
        if _only_kernal_looks_at_keys(workspace):  # then Python need not wait for the next frame
            Keyboard(workspace).scan()

    def describe(self, address: int) -> str:
        is_waiting = address == self.labels["finished"] + 1  # just past its WAI
        return super().describe(self.labels["finished"] if is_waiting else address)

    def serve(self, model: Model[Any]) -> None:
        pc = model.state.cpu.pc
        name = self.rom.names.get(pc, "")
        workspace = self.workspace(model)
        if pc < ROM:
            super().serve(model)
        elif banks.is_in_audio_rom(model.state, pc):
            audio.serve(cast(CommanderX16, model))
        elif not banks.has_rom(model.state, pc):
            error = jumped_into_rom(pc, f"ROM bank {model.peek(board.ROM_BANK)}")
            raise RunError(f"{error.message}. {_BANK_REGISTER}")
        elif name:
            Services(workspace, lambda: self.bus(model)).serve(name)
        elif pc in _CALLS:
            self._leave(workspace, _CALLS[pc](workspace))
        elif pc in bus.CALLS:
            bus.CALLS[pc](self.bus(model))
            self._leave(workspace, BUS_CYCLES)
        elif pc >= JUMP_TABLE:
            raise unsupported(f"{_UNSUPPORTED.get(pc, 'the call')} (${pc:04X})")
        else:
            raise jumped_into_rom(pc, "the real KERNAL")

    def _leave(self, workspace: Workspace, cycles: int) -> None:
        workspace.set_number("delay", min(cycles // DELAY_CYCLES, LONGEST_DELAY))
        workspace.cpu.pc = self.labels["leave"]


def _only_kernal_looks_at_keys(workspace: Workspace) -> bool:
    """Whether its own interrupt handler is going to run, with nothing of the program's in it."""
    state, labels = workspace.model.state, workspace.labels
    return (
        not state.cpu.interrupt_disable
        and state.vera.enabled & VSYNC != 0
        and workspace.number("CINV") == labels["default_handler"]
        and workspace.number("KEYHDL") == labels["do_nothing"]
    )
