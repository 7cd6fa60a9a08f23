"""The keyboard, the console keys and the joysticks, by name."""

from typing import ClassVar

from beamkit_emu.chips.gtia.registers import latch_triggers
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.machines.atari.board import Board
from beamkit_emu.model.input import Input

# A key's number is what it is wired to, and then its code or its bit.
MATRIX, MODIFIER, BREAK, CONSOLE, STICK, TRIGGER = range(0, 0x600, 0x100)
SHIFT, CONTROL = 0x40, 0x80

_MATRIX = """
    L     J     ;  --  --      K  +  *
    O     --    P  U   RETURN  I  -  =
    V     HELP  C  --  --      B  X  Z
    4     --    3  6   ESCAPE  5  2  1
    ,     SPACE .  N   --      M  /  INVERSE
    R     --    E  Y   TAB     T  W  Q
    9     --    0  7   DELETE  8  <  >
    F     H     D  --  CAPS    G  S  A
"""
_DIRECTIONS = ["UP", "DOWN", "LEFT", "RIGHT"]

KEYS = {
    **{name: MATRIX | code for code, name in enumerate(_MATRIX.split()) if name != "--"},
    "SHIFT": MODIFIER | SHIFT,
    "CONTROL": MODIFIER | CONTROL,
    "BREAK": BREAK,
    **{name: CONSOLE | 1 << bit for bit, name in enumerate(["START", "SELECT", "OPTION"])},
    **{name: STICK | 0x01 << bit for bit, name in enumerate(_DIRECTIONS)},
    **{f"{name}2": STICK | 0x10 << bit for bit, name in enumerate(_DIRECTIONS)},
    "FIRE": TRIGGER | 1,
    "FIRE2": TRIGGER | 2,
}


def set_key(m: Board, key: int, pressed: bool) -> None:
    wiring, value = key & 0xF00, key & 0xFF

    def changed(bits: int) -> int:
        return bits | value if pressed else bits & ~value

    if wiring == MATRIX and pressed:
        pokey.press_key(m.pokey, value | m.modifiers)
    elif wiring == MATRIX:
        m.pokey.key_is_down &= m.pokey.kbcode & ~(SHIFT | CONTROL) != value
    elif wiring == MODIFIER:
        m.modifiers = changed(m.modifiers)
        m.pokey.shift_is_down = m.modifiers & SHIFT != 0
    elif wiring == BREAK and pressed:
        pokey.press_break(m.pokey)
    elif wiring == CONSOLE:
        m.gtia.console_pressed = changed(m.gtia.console_pressed)
    elif wiring == STICK:
        m.pia[0].pulled_low = changed(m.pia[0].pulled_low)
    elif wiring == TRIGGER:
        m.gtia.triggers_pressed = changed(m.gtia.triggers_pressed)
        latch_triggers(m.gtia)


class AtariInput(Input[Board]):
    keys: ClassVar = KEYS
    host_keys: ClassVar = {
        "F2": "OPTION",
        "F3": "SELECT",
        "F4": "START",
        "F6": "HELP",
        "F7": "BREAK",
        "Backquote": "INVERSE",
        "F1": "FIRE",
        "Numpad0": "FIRE",
        "ControlRight": "FIRE",
        "PadA": "FIRE",
        "PadB": "FIRE",
    }

    def set_key(self, key: int, pressed: bool) -> None:
        set_key(self.state, key, pressed)
