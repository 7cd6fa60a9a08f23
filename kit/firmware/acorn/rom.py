"""Builds the operating system's ROM, and boots it once for every machine to start from."""

from functools import cache
from pathlib import Path

from emu.machines.bbc.board import RAM_END
from emu.machines.bbc.memory_map import OS_ROM
from emu.machines.bbc.model import BbcMicro
from emu.state import NEVER
from emu.system import Logging
from kit.firmware import booting, font

FOLDER = Path(__file__).parent
JAM = 0x02


@cache
def booted() -> booting.Booted:
    return booting.remember(_boot, FOLDER)


def _boot() -> bytes:
    program = booting.assemble(FOLDER / "os.asm")
    model = BbcMicro()
    # A jump into a real ROM's insides meets a JAM here, and is reported for what it is.
    model.memory[RAM_END:] = JAM
    for address, data in [(OS_ROM, font.glyphs()), *program.blocks]:
        model.memory[address : address + len(data)] = memoryview(data)
    model.power_on()
    model.advance(model.clocks_per_second, NEVER, Logging.OFF)
    assert model.state.cpu.pc == program.labels["trap_next_boot_line"]
    return booting.packed(program, model)
