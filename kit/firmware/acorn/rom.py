"""Builds a model's operating system, and boots it once for every machine to start from."""

from pathlib import Path
from typing import Any

from beamkit_emu.events import Logging
from beamkit_emu.machines.bbc.board import OS_ROM, RAM_END
from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from kit.firmware import boot_cache, font
from kit.firmware.memory import patch

FOLDER = Path(__file__).parent


def boot_model_b() -> bytes:
    return boot(BbcMicro(), "bbc")


def boot(model: Model[Any], folder: str) -> bytes:
    program = boot_cache.assemble(FOLDER / folder / "os.asm", FOLDER)
    # A jump into a real ROM's insides meets a JAM here, and is reported for what it is.
    model.memory[RAM_END:] = int(program.symbols["JAM"])
    for address, data in [(OS_ROM, font.glyphs()), *program.blocks]:
        patch(model, address, data)
    model.power_on()
    model.advance(model.clocks_per_second, NEVER, Logging.OFF)
    assert model.state.cpu.pc == program.labels["trap_next_boot_line"]
    return boot_cache.packed(program, model.save())
