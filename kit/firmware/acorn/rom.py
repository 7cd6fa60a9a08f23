"""Builds the operating system's ROM, and boots it once for every machine to start from."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from asm import dialects
from asm.source import Files
from emu.machines.bbc.board import RAM_END
from emu.machines.bbc.memory_map import OS_ROM
from emu.machines.bbc.model import BbcMicro
from emu.state import NEVER
from emu.system import Logging
from kit.firmware import font

JAM = 0x02


@dataclass(frozen=True)
class Booted:
    labels: dict[str, int]
    names: dict[int, str]  # of the labels at which a JAM calls on Python
    state: bytes


@cache
def booted() -> Booted:
    folder = Path(__file__).parent
    program = dialects.load("beebasm").assemble([folder / "os.asm"], Files(folder), {})
    model = BbcMicro()
    # A jump into a real ROM's insides meets a JAM here, and is reported for what it is.
    model.memory[RAM_END:] = JAM
    for address, data in [(OS_ROM, font.glyphs()), *program.blocks]:
        model.memory[address : address + len(data)] = memoryview(data)
    model.power_on()
    model.advance(model.clocks_per_second, NEVER, Logging.OFF)
    assert model.state.cpu.pc == program.labels["trap_next_boot_line"]
    names = {at: name for name, at in program.labels.items() if name.startswith(("trap_", "lacks_"))}
    return Booted(dict(program.labels), names, model.save())
