"""The Master's keys by name, for Python to press."""

from beamkit_emu.machines.bbc.keys import BbcInput

# Rows 1 to 7 of three more columns of the matrix.
_KEYPAD = "6 7", "8 9", "+ - RETURN", "/ DELETE .", "# * ,", "0 1 3", "4 5 2"
_FIRST_KEYPAD_COLUMN = 10


class MasterInput(BbcInput):
    keys = BbcInput.keys | {
        f"KEYPAD{name}": row << 4 | column
        for row, names in enumerate(_KEYPAD, 1)
        for column, name in enumerate(names.split(), _FIRST_KEYPAD_COLUMN)
    }
