"""The BBC Micro's keyboard: a matrix of ten columns and eight rows, and a scanning counter."""

from typing import Annotated

from beamkit_emu.compiler import hot
from beamkit_emu.state import NEVER

# Row 0 also holds the start-up links, which are all open.
_LAYOUT = r"""
SHIFT  CTRL
Q      3          4  5  F4  8  F7  -  ^       LEFT
F0     W          E  T  7   I  9   0  _       DOWN
1      2          D  R  6   U  O   P  [       UP
CAPSLOCK A        X  F  Y   J  K   @  :       RETURN
SHIFTLOCK S       C  G  H   N  L   ;  ]       DELETE
TAB    Z      SPACE  V  B   M  ,   .  /       COPY
ESCAPE F1         F2 F3 F5  F6 F8  F9 \       RIGHT
"""

# A key's number is what the computer puts on the port to select it.
KEYS = {
    name: row << 4 | column
    for row, names in enumerate(_LAYOUT.strip().splitlines())
    for column, name in enumerate(names.split())
}

COLUMNS = 16  # the counter has four bits
INTERRUPTING_ROWS = 0xFE  # SHIFT and CTRL do not interrupt


class Keyboard:
    columns: Annotated[list[int], COLUMNS]  # a bit for each row that is pressed
    any_interrupting: bool


def set_key(keyboard: Keyboard, key: int, pressed: bool) -> None:
    column, bit = key & 0x0F, 1 << (key >> 4)
    keyboard.columns[column] = keyboard.columns[column] & ~bit | bit * pressed
    keyboard.any_interrupting = any(rows & INTERRUPTING_ROWS for rows in keyboard.columns)


@hot
def is_pressed(keyboard: Keyboard, key: int) -> bool:
    return keyboard.columns[key & 0x0F] >> (key >> 4 & 7) & 1 != 0


@hot
def column_interrupts(keyboard: Keyboard, column: int) -> bool:
    return keyboard.columns[column & 0x0F] & INTERRUPTING_ROWS != 0


@hot
def next_scan_hit(keyboard: Keyboard, tick: int) -> int:
    """The first tick after `tick` on which the free-running counter selects a pressed key."""
    if keyboard.any_interrupting:
        for later in range(tick + 1, tick + 1 + COLUMNS):
            if column_interrupts(keyboard, later):
                return later
    return NEVER // 2
