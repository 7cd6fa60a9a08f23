"""Builds the KERNAL, and boots it once for every machine to start from."""

from pathlib import Path

from beamkit_emu.chips.vera.state import LINE_CLOCKS, LINES, SOUND
from beamkit_emu.events import Logging
from beamkit_emu.machines.x16.board import RAM_BANK, ROM, STP
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.state import NEVER
from kit.firmware import boot_cache
from kit.firmware.x16 import characters, modes
from kit.firmware.x16.keyboard import Keyboard
from kit.firmware.x16.screen import Screen
from kit.firmware.x16.workspace import Workspace

FOLDER = Path(__file__).parent
FIRST_LINE = 360  # a real program starts with the beam anywhere
STACK = 0xF8  # as BASIC leaves it for SYS's call
SILENT_VOICES = bytes.fromhex("00 00 C0 3F") * 16
FREE_RUNNING_TIMER = {"VIA1_ACR": 0x40, "VIA1_T1CL": 0xFF, "VIA1_T1CH": 0xFF}  # for random numbers


def boot() -> bytes:
    program = boot_cache.assemble(FOLDER / "kernal.asm")
    model = CommanderX16()
    model.memory[ROM:] = STP
    for address, data in program.blocks:
        model.memory[address : address + len(data)] = memoryview(data)
    model.state.characters[:] = characters.rom()
    model.power_on()
    workspace = Workspace(model, program.labels)
    modes.reset(Screen(workspace))
    Keyboard(workspace).reset()
    model.video.write_vram(SOUND, SILENT_VOICES)
    for name, value in FREE_RUNNING_TIMER.items():
        model.write_block(model.registers[name], bytes([value]))
    model.memory[RAM_BANK] = 1
    model.state.cpu.s, model.state.cpu.interrupt_disable = STACK, 0
    model.advance((LINES + FIRST_LINE) * LINE_CLOCKS, NEVER, Logging.OFF)  # so there is a picture
    return boot_cache.packed(program, model)
