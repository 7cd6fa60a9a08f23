"""The calls that share the entry `extapi`, by the number in A."""

from collections.abc import Callable

from beamkit_emu.chips.vera import palette
from beamkit_emu.chips.vera.state import PALETTE
from beamkit_emu.cpu.mos6502.registers import flagged
from beamkit_emu.machines.x16.board import CHARACTER_BANK
from kit.firmware.memory import read_wrapping
from kit.firmware.x16 import characters, mouse
from kit.firmware.x16.editor import FUNCTION_KEY_SIZE, FUNCTION_KEYS
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.keyboard import JOYSTICK_KEYS, Keyboard
from kit.firmware.x16.screen import Screen
from kit.firmware.x16.workspace import Workspace

DECOMPRESS_FROM_FUNCTION = 0x0F
COLUMNS, ROWS = range(20, 81), range(4, 61)


def dispatch(workspace: Workspace) -> None:
    cpu = workspace.cpu
    if cpu.a == DECOMPRESS_FROM_FUNCTION:
        raise unsupported("memory_decompress_from_func")
    if cpu.a in _CALLS:
        _CALLS[cpu.a](workspace)
    else:
        cpu.carry = 1


def _clear(variable: str) -> Callable[[Workspace], None]:
    def call(workspace: Workspace) -> None:
        workspace[variable] = workspace.cpu.carry = 0

    return call


def _byte_setting(variable: str) -> Callable[[Workspace], None]:
    """A call that reads the variable into X if the carry is set, or else sets it from X."""

    def call(workspace: Workspace) -> None:
        cpu = workspace.cpu
        cpu.x = workspace[variable] = workspace[variable] if cpu.carry else cpu.x
        cpu.carry = 0

    return call


def _long_setting(variable: str, size: int) -> Callable[[Workspace], None]:
    """Like `_byte_setting`, with the value in the registers from r0 on."""

    def call(workspace: Workspace) -> None:
        registers, kept = workspace.array("r0", size), workspace.array(variable, size)
        registers[:] = kept[:] = kept if workspace.cpu.carry else registers
        workspace.cpu.carry = 0

    return call


def _get_file(workspace: Workspace) -> None:
    cpu = workspace.cpu
    cpu.a, cpu.x, cpu.y = (workspace[name] for name in ("logical_file", "device", "secondary"))


def _answer_no(workspace: Workspace) -> None:
    """For the calls about other models' features, key repeat and the LED, which are all absent."""
    workspace.cpu.carry = 0


def _set_function_key(workspace: Workspace) -> None:
    cpu, count = workspace.cpu, len(FUNCTION_KEYS) + 1  # with RUN
    cpu.carry = int(not (1 <= cpu.x <= count and cpu.y < FUNCTION_KEY_SIZE))
    if not cpu.carry:
        text = read_wrapping(workspace.model, workspace.number("r0"), cpu.y)
        texts = workspace.array("function_keys", count * FUNCTION_KEY_SIZE).reshape(count, -1)
        texts[cpu.x - 1] = list(text.ljust(FUNCTION_KEY_SIZE, b"\0"))


def _fetch_input(workspace: Workspace) -> None:
    workspace["fetched_key"] = Keyboard(workspace).next_event()
    mouse.fetch(workspace)


def _raw_input(workspace: Workspace) -> None:
    cpu, packet = workspace.cpu, workspace.array("packet", 4)
    cpu.a, cpu.x, cpu.y = workspace["fetched_key"], len(packet) if packet[0] else 0, 0
    workspace.array("r0", cpu.x)[:] = packet[: cpu.x]
    flagged(cpu, cpu.a | cpu.x)


def _blink(workspace: Workspace) -> None:
    if not workspace["cursor_is_off"]:
        workspace["blink_count"] -= 1
        if not workspace["blink_count"]:
            Screen(workspace).blink()


def _place_mouse(workspace: Workspace) -> None:
    mouse.place(workspace, workspace.model.memory[workspace.cpu.x :][:4].view("<i2").tolist())


def _resize_screen(workspace: Workspace) -> None:
    cpu = workspace.cpu
    cpu.carry = int(cpu.x not in COLUMNS or cpu.y not in ROWS)
    if not cpu.carry:
        Screen(workspace).resize(cpu.x, cpu.y)


def _default_palette(workspace: Workspace) -> None:
    cpu = workspace.cpu
    if cpu.carry:
        cpu.a, (cpu.y, cpu.x) = CHARACTER_BANK, divmod(characters.PALETTE_IN_ROM, 256)
    else:
        Screen(workspace).video.write(PALETTE, palette.DEFAULT)
    cpu.carry = 0


def _enable_cursor(workspace: Workspace) -> None:
    workspace["cursor_is_off"] = workspace.cpu.x
    if workspace.cpu.x:
        Screen(workspace).hide_cursor()


_CALLS: dict[int, Callable[[Workspace], None]] = {
    0x01: _clear("status"),
    0x02: _get_file,
    0x03: _long_setting("pointer_offset", 4),
    0x04: _long_setting("joystick_keys", JOYSTICK_KEYS),
    0x05: _byte_setting("iso_cursor"),
    0x06: _answer_no,
    0x07: _set_function_key,
    0x08: _fetch_input,
    0x09: _raw_input,
    0x0A: _blink,
    0x0B: _answer_no,
    0x0C: _place_mouse,
    0x0D: _resize_screen,
    0x0E: _byte_setting("keyboard_lights"),
    0x10: _default_palette,
    0x11: _answer_no,
    0x13: _clear("key_count"),
    0x14: _enable_cursor,
}
