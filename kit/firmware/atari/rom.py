"""Builds the operating system's ROM, and boots it once for every machine to start from."""

from pathlib import Path

from beamkit_emu.events import Logging
from beamkit_emu.machines.atari.model import Atari800XL, Atari800XLNtsc
from beamkit_emu.state import NEVER
from kit.firmware import boot_cache
from kit.firmware.atari import characters, floating_point, keyboard
from kit.firmware.atari.media import Media
from kit.firmware.atari.services import Services
from kit.firmware.atari.workspace import JAM, Workspace
from kit.firmware.memory import rom_image

FOLDER = Path(__file__).parent
START, HARDWARE, FLOATING_POINT, FONT = 0xC000, 0xD000, 0xD800, 0xE000
INTERNATIONAL_FONT = 0xCC00


def holds(address: int) -> bool:
    return address >= START and not HARDWARE <= address < FLOATING_POINT


def boot_pal() -> bytes:
    return _boot(Atari800XL())


def boot_ntsc() -> bytes:
    return _boot(Atari800XLNtsc())


def _boot(model: Atari800XL) -> bytes:
    program = boot_cache.assemble(FOLDER / "os.asm")
    labels, cpu = program.labels, model.state.cpu
    blocks = [
        *(block for block in program.blocks if holds(block[0])),
        (labels["key_table"], keyboard.table()),
        *floating_point.constants().items(),
        (FONT, characters.character_set(is_international=False)),
        (INTERNATIONAL_FONT, characters.character_set(is_international=True)),
    ]
    # A jump into a real ROM's insides meets a JAM here, and is reported for what it is.
    model.os_rom[:] = memoryview(rom_image(blocks, range(START, 0x10000), JAM))
    model.power_on()
    memory = Workspace(model, labels)
    for trap in ("trap_reset", "trap_open_editor", "trap_load"):
        model.advance(model.clocks_per_second, NEVER, Logging.OFF)
        assert cpu.pc == labels[trap]
        if trap != "trap_load":
            Services(memory, Media()).serve(trap)
    return boot_cache.packed(program, model.save())
