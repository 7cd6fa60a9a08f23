"""Builds the KERNAL, and boots it once for every machine to start from."""

from functools import cache
from pathlib import Path

from beamkit_emu.chips.vera.state import LINE_CLOCKS, LINES
from beamkit_emu.machines.x16.board import RAM_BANK, ROM, STP
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.state import NEVER
from beamkit_emu.system import Logging
from kit.firmware import booting
from kit.firmware.commander import characters
from kit.firmware.commander.screen import Screen

FOLDER = Path(__file__).parent
FIRST_LINE = 360  # a real program starts with the beam anywhere


@cache
def booted() -> booting.Booted:
    return booting.remember(_boot, FOLDER)


def _boot() -> bytes:
    program = booting.assemble(FOLDER / "kernal.asm")
    model = CommanderX16()
    model.memory[ROM:] = STP
    for address, data in program.blocks:
        model.memory[address : address + len(data)] = memoryview(data)
    model.state.characters[:] = characters.rom()
    model.power_on()
    Screen(model, program.labels).reset()
    model.memory[RAM_BANK] = model.state.vera.enabled = 1
    model.state.cpu.interrupt_disable = 0
    model.advance((LINES + FIRST_LINE) * LINE_CLOCKS, NEVER, Logging.OFF)  # so there is a picture
    return booting.packed(program, model)
