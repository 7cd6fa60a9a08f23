"""Builds the operating system's ROM, and boots it once for every machine to start from."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from asm import dialects
from asm.isa.mos6502 import NMOS
from asm.source import Files
from emu.cache import remembered
from emu.machines.bbc.board import RAM_END
from emu.machines.bbc.memory_map import OS_ROM
from emu.machines.bbc.model import BbcMicro
from emu.state import NEVER
from emu.system import Logging
from kit.firmware import font

FOLDER = Path(__file__).parent
JAM = 0x02


@dataclass(frozen=True)
class Booted:
    labels: dict[str, int]
    names: dict[int, str]  # of the labels at which a JAM calls on Python
    state: bytes


@cache
def booted() -> Booted:
    sources = [*FOLDER.glob("*.asm"), font.PATH, Path(font.__file__), Path(__file__)]
    text, _, state = remembered(_boot, sources).partition(b"\n")
    labels = json.loads(text)
    names = {at: name for name, at in labels.items() if name.startswith(("trap_", "lacks_"))}
    return Booted(labels, names, state)


def _boot() -> bytes:
    """The labels as a line of JSON, and then the machine's state."""
    target = dialects.Target("bbc", NMOS, None)
    program = dialects.load("beebasm").assemble([FOLDER / "os.asm"], Files(FOLDER), {}, target)
    model = BbcMicro()
    # A jump into a real ROM's insides meets a JAM here, and is reported for what it is.
    model.memory[RAM_END:] = JAM
    for address, data in [(OS_ROM, font.glyphs()), *program.blocks]:
        model.memory[address : address + len(data)] = memoryview(data)
    model.power_on()
    model.advance(model.clocks_per_second, NEVER, Logging.OFF)
    assert model.state.cpu.pc == program.labels["trap_next_boot_line"]
    return json.dumps(program.labels).encode() + b"\n" + model.save()
