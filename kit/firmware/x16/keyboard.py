"""Keys and buttons. Like the real ones, they wait until the KERNAL's interrupt handler looks."""

from beamkit_emu.state import Bytes
from kit.firmware.x16 import key_layout
from kit.firmware.x16.screen import Screen
from kit.firmware.x16.workspace import Workspace

BUFFER_SIZE, QUEUE_SIZE = 10, 64
RELEASED = 0x80  # with a key's number
JOYSTICKS, JOYSTICK_SIZE, PRESENT, ABSENT = 5, 3, 0x00, 0xFF

# From the top bit down, in each of the two bytes that joystick_get gives. A held button is 0.
_BUTTONS = {
    name: (index // 8, 0x80 >> index % 8)
    for index, name in enumerate("B Y SELECT START UP DOWN LEFT RIGHT A X L R".split())
}
_KEYS_OF_BUTTONS = {"Z": "B", "A": "Y", "SHIFT": "SELECT", "RETURN": "START", "X": "A", "S": "X"}
_KEYS_OF_BUTTONS |= {"D": "L", "C": "R"} | {name: name for name in ("UP", "DOWN", "LEFT", "RIGHT")}
_BUTTONS_BY_NUMBER = {key_layout.KEYS[key].number: name for key, name in _KEYS_OF_BUTTONS.items()}

NAMES = [*key_layout.KEYS, *(f"JOY{name}" for name in _BUTTONS)]


class Keyboard:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.joysticks = workspace.array("joysticks", JOYSTICKS * JOYSTICK_SIZE).reshape(-1, 3)
        self.controller = workspace.array("controller", 2)

    def reset(self) -> None:
        """Joystick 0 is not there until a key has been pressed."""
        self.joysticks[:] = ABSENT
        self.joysticks[1, 2] = PRESENT

    def set_key(self, name: str, pressed: bool) -> None:
        if name not in key_layout.KEYS:
            _set_button(self.controller, name.removeprefix("JOY"), pressed)
            return
        key = key_layout.KEYS[name]
        events = [key.number | RELEASED * (not pressed)]
        if key.number == key_layout.SHIFT:
            self.workspace["shift_is_down"] = pressed
        elif pressed and key.needs_shift and not self.workspace["shift_is_down"]:
            events = [key_layout.SHIFT, *events, key_layout.SHIFT | RELEASED]
        for event in events:
            self._append("events", "event_count", QUEUE_SIZE, event)

    def scan(self) -> None:
        """All that the interrupt handler would do, if there is no handler on KEYHDL."""
        self.joysticks[1, :2] = self.controller
        while self.workspace["event_count"]:
            self.take(self.next_event())

    def next_event(self) -> int:
        events = self.workspace.array("events", QUEUE_SIZE)
        first, events[:-1] = int(events[0]), events[1:].copy()
        self.workspace["event_count"] = max(0, self.workspace["event_count"] - 1)
        return first

    def take(self, event: int) -> None:
        """A handler on KEYHDL may have changed the event, or made it 0 to be rid of it."""
        workspace, number, pressed = self.workspace, event & ~RELEASED, not event & RELEASED
        if event:
            self.joysticks[0, 2] = PRESENT
        if number in _BUTTONS_BY_NUMBER:
            _set_button(self.joysticks[0], _BUTTONS_BY_NUMBER[number], pressed)
        if number == key_layout.SHIFT:
            workspace["modifiers"] = pressed
        is_shifted, is_iso = bool(workspace["modifiers"] & 1), Screen(workspace).is_iso
        code = key_layout.code_of(number, is_shifted=is_shifted, is_iso=is_iso)
        if pressed and code:
            self._append("keys", "key_count", BUFFER_SIZE, code)

    def _append(self, name: str, count: str, size: int, value: int) -> None:
        if self.workspace[count] < size:
            self.workspace.array(name, size)[self.workspace[count]] = value
            self.workspace[count] += 1


def _set_button(joystick: Bytes, name: str, pressed: bool) -> None:
    place, bit = _BUTTONS[name]
    joystick[place] = (joystick[place] | bit) ^ bit * pressed
