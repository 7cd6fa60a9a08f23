"""Builds the KERNAL, and boots it once for every machine to start from."""

from pathlib import Path

from beamkit_emu.chips.vera.state import LINE_CLOCKS, LINES
from beamkit_emu.events import Logging
from beamkit_emu.machines.x16.board import RAM_BANK, ROM, STP
from beamkit_emu.machines.x16.model import CommanderX16
from beamkit_emu.state import NEVER
from kit.firmware import boot_cache
from kit.firmware.memory import patch
from kit.firmware.x16 import characters, editor, modes
from kit.firmware.x16.audio import bank as audio
from kit.firmware.x16.drive.card import Card, Records
from kit.firmware.x16.drive.volume import Reply, Volume
from kit.firmware.x16.graphics import canvas
from kit.firmware.x16.keyboard import Keyboard
from kit.firmware.x16.screen import Screen
from kit.firmware.x16.services import LAYOUT, reset_chips
from kit.firmware.x16.workspace import Workspace

FOLDER = Path(__file__).parent
FIRST_LINE = 360  # a real program starts with the beam anywhere
NUM_LOCK = 0x02
STACK = 0xF8  # as BASIC leaves it for SYS's call


def boot() -> bytes:
    program = boot_cache.assemble(FOLDER / "kernal.asm")
    model = CommanderX16()
    model.memory[ROM:] = STP
    for address, data in program.blocks:
        patch(model, address, data)
    model.state.characters[:] = characters.rom()
    model.power_on()
    workspace = Workspace(model, program.labels)
    modes.reset(Screen(workspace))
    Keyboard(workspace).reset()
    reset_chips(model)
    _fill_workspace(workspace)
    model.memory[RAM_BANK] = 1
    model.state.cpu.s, model.state.cpu.interrupt_disable = STACK, 0
    audio.install(model)
    model.advance((LINES + FIRST_LINE) * LINE_CLOCKS, NEVER, Logging.OFF)  # so there is a picture
    return boot_cache.packed(program, model.save())


def _fill_workspace(workspace: Workspace) -> None:
    size = workspace.labels["vectors_end"] - workspace.labels["CINV"]
    workspace.array("first_vectors", size)[:] = workspace.array("CINV", size)
    workspace.array("layout_name", len(LAYOUT))[:] = list(LAYOUT)
    keys_size = len(editor.FUNCTION_KEYS) * editor.FUNCTION_KEY_SIZE
    workspace.array("function_keys", keys_size)[:] = editor.NO_TEXT
    workspace["iso_cursor"], workspace["keyboard_lights"] = editor.ISO_CURSOR, NUM_LOCK
    workspace.set_words("window", canvas.WHOLE)
    Volume(workspace.model.state, Card(None, Records())).set_reply(Reply.OK)
