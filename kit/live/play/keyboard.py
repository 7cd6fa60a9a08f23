"""From the keys and gamepad buttons that a browser reports to a machine's own."""

import string
from collections import deque
from collections.abc import Iterable

from kit.machine.machine import Machine

SHORTEST_PRESS = 2  # frames. A program that looks once a frame must not miss a tap.
MOST_WAITING = 32

# By `KeyboardEvent.code`, which is a place on the keyboard. The first that a machine has is taken.
_USUAL = {
    **{f"Key{letter}": letter for letter in string.ascii_uppercase},
    **{f"Digit{digit}": digit for digit in string.digits},
    **{f"F{number}": f"F{number}" for number in range(1, 10)},
    **{
        kind + way: way.upper()
        for kind in ("Arrow", "Pad")
        for way in ("Up", "Down", "Left", "Right")
    },
    **{name: name.upper() for name in ("Space", "Tab", "Escape", "Home", "Delete")},
    **dict.fromkeys(["ShiftLeft", "ShiftRight"], "SHIFT"),
    **dict.fromkeys(["ControlLeft", "ControlRight"], "CTRL CONTROL"),
    "F10": "F0",
    "Enter": "RETURN",
    "Backspace": "DELETE",
    "CapsLock": "CAPSLOCK CAPS",
    "End": "COPY",
    "PageUp": "_",
    "Backquote": "@",
    "Minus": "-",
    "Equal": "= ^",
    "BracketLeft": "[ <",
    "BracketRight": "] >",
    "Backslash": "\\ *",
    "Semicolon": ";",
    "Quote": "' : +",
    "Comma": ",",
    "Period": ".",
    "Slash": "/",
    "PadA": "FIRE SPACE",
    "PadB": "RETURN",
    "PadStart": "START RETURN",
    "PadSelect": "SELECT ESCAPE",
}


def layout_of(machine: Machine) -> dict[str, str]:
    known = machine.firmware.key_names(machine.model)
    usual = {
        code: name
        for code, names in _USUAL.items()
        for name in reversed(names.split())
        if name in known
    }
    own = machine.model.input.host_keys
    return usual | {code: name for code, name in own.items() if name in known}


class Keyboard:
    """The machine's keys that the user is holding. Changes queue, so that no tap is lost."""

    def __init__(self, machine: Machine) -> None:
        self._layout = layout_of(machine)
        self._waiting: deque[set[str]] = deque(maxlen=MOST_WAITING)
        self._frames_held = SHORTEST_PRESS
        self.held: set[str] = set()

    def hold(self, codes: Iterable[str]) -> None:
        """Hold these browser keys and no others, once earlier changes have had their frames."""
        self._waiting.append({self._layout[code] for code in codes if code in self._layout})

    def start_frame(self) -> None:
        self._frames_held += 1
        if self._waiting and self._frames_held >= SHORTEST_PRESS:
            self._change_to(self._waiting.popleft())

    def skip_to_last(self) -> None:
        """While the machine is paused, only the keys that are down at a step count."""
        if self._waiting:
            self._change_to(self._waiting.pop())
            self._waiting.clear()

    def _change_to(self, keys: set[str]) -> None:
        self.held, self._frames_held = keys, 0 if keys - self.held else SHORTEST_PRESS
