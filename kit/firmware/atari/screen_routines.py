"""Places inside the XL's screen handler that small programs call, to save the bytes of an IOCB."""

from kit.firmware.atari import characters
from kit.firmware.atari.errors import SUCCESS, DeviceError
from kit.firmware.atari.routines import Routine
from kit.firmware.atari.screen import Screen
from kit.firmware.atari.workspace import Workspace

ADDRESS_CYCLES, PIXEL_CYCLES, LINE_STEP_CYCLES, CLEAR_CYCLES = 200, 290, 550, 11


def _point_at_cursor(memory: Workspace) -> Screen:
    """Point ADRESS and OLDADR at the cursor's byte, wherever that is, and give its mask in A."""
    surface, cpu = Screen(memory), memory.cpu
    shift, mask = surface.field(surface.position[0])
    surface.point_at_cursor()
    cpu.a, cpu.x, cpu.y = mask << shift, (8 // surface.mode.bits).bit_length() - 1, 0
    memory["DMASK"], cpu.carry, cpu.overflow = cpu.a, 1, False
    return surface


def _find(memory: Workspace) -> int:
    _point_at_cursor(memory)
    return ADDRESS_CYCLES


def _locate(memory: Workspace) -> int:
    surface = _point_at_cursor(memory)
    memory.cpu.a = memory["CHAR"] = surface.code_at(surface.position)
    return PIXEL_CYCLES


def _plot_code(memory: Workspace, code: int) -> int:
    surface = _point_at_cursor(memory)
    surface.set_code(surface.position, code)
    memory["CHAR"], memory.cpu.a = code, memory[memory.word("ADRESS")]
    return PIXEL_CYCLES


def _plot(memory: Workspace, character: int) -> int:
    return _plot_code(memory, characters.screen_code(character))


def _plot_and_remember(memory: Workspace) -> int:
    memory.write("OLDROW", memory.read("ROWCRS", 3))
    return _plot(memory, memory["ATACHR"])


def _draw(memory: Workspace, row: int) -> int:
    memory["ROWCRS"], cpu = row, memory.cpu
    surface = Screen(memory)
    steps = surface.steps_to_cursor()
    try:
        surface.draw(fills=bool(memory["FILFLG"]))
        _point_at_cursor(memory)
        cpu.y = SUCCESS
    except DeviceError as error:
        cpu.y = error.status
    cpu.a = memory["ATACHR"]
    return min(steps, surface.mode.columns) * LINE_STEP_CYCLES + ADDRESS_CYCLES


def _point_at_screen(memory: Workspace) -> int:
    memory.set_word("ADRESS", memory.word("SAVMSC"))
    memory.cpu.a = memory.word("SAVMSC") >> 8
    return 0


def _step_back(memory: Workspace) -> int:
    cpu = memory.cpu
    memory.set_word("ADRESS", memory.word("ADRESS") - cpu.a)
    cpu.a = 0
    return 0


def _clear(memory: Workspace) -> int:
    """Clear all the memory from SAVMSC to RAMTOP."""
    start, top, cpu = memory.word("SAVMSC"), memory["RAMTOP"] << 8, memory.cpu
    memory.write(start, bytes(max(top - start, 0)))
    memory.write("LOGMAP", b"\xff" * 4)
    memory.set_word("ADRESS", top)
    Screen(memory).position = (0 if memory["DINDEX"] else memory["LMARGN"]), 0
    cpu.a, cpu.x, cpu.y = 0, memory["DINDEX"], 4
    return (top - start) * CLEAR_CYCLES


ROUTINES: dict[int, Routine] = {
    0xF18F: _locate,
    0xF1CA: _plot_and_remember,
    0xF1D8: lambda memory: _plot(memory, memory["ATACHR"]),
    0xF1DB: lambda memory: _plot(memory, memory.cpu.a),
    0xF1E9: lambda memory: _plot_code(memory, memory.cpu.a),
    0xF420: _clear,
    0xF57A: _step_back,
    0xF5AC: _find,
    0xF9A6: _point_at_screen,
    0xF9C2: lambda memory: _draw(memory, memory["ROWCRS"]),
    0xF9C4: lambda memory: _draw(memory, memory.cpu.a),
}
