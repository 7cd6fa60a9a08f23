"""Keys and buttons by name, as the PETSCII that each types and the joystick bits that it holds."""

from typing import NamedTuple

BUFFER_SIZE = 10

# From the top bit down, in the two bytes that joystick_get gives.
_BUTTONS = "B Y SELECT START UP DOWN LEFT RIGHT A X L R".split()
_BITS = {name: 0x8000 >> index for index, name in enumerate(_BUTTONS)}
_KEYS_OF_BUTTONS = {"Z": "B", "A": "Y", "SHIFT": "SELECT", "RETURN": "START", "X": "A", "S": "X"}
_KEYS_OF_BUTTONS |= {"D": "L", "C": "R"} | {name: name for name in ("UP", "DOWN", "LEFT", "RIGHT")}

_TYPED = {chr(code): code for code in range(0x21, 0x5E)}
_TYPED |= {"SPACE": 0x20, "RETURN": 0x0D, "ESCAPE": 0x1B, "DELETE": 0x14, "HOME": 0x13, "SHIFT": 0}
_TYPED |= {"UP": 0x91, "DOWN": 0x11, "LEFT": 0x9D, "RIGHT": 0x1D, "TAB": 0x09}
_TYPED |= {f"F{number}": code for code, number in enumerate([1, 3, 5, 7, 2, 4, 6, 8], 0x85)}


class Key(NamedTuple):
    typed: int  # or 0
    joystick: int
    button: int


KEYS = {
    name: Key(code, 0, _BITS.get(_KEYS_OF_BUTTONS.get(name, ""), 0))
    for name, code in _TYPED.items()
} | {f"JOY{name}": Key(0, 1, bit) for name, bit in _BITS.items()}
