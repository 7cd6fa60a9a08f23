"""What CHROUT does with each code, and how CHRIN reads a line back from the screen."""

from collections.abc import Callable

from beamkit_emu.chips.vera.state import SOUND
from kit.firmware.petscii import COLOUR_CODES
from kit.firmware.x16 import characters, modes
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.keyboard import Keyboard
from kit.firmware.x16.screen import ISO_MODE, REVERSE, SPACE, Screen

CHARACTER_SETS = {0x0E: characters.MIXED_CASE, 0x8E: characters.UPPER_CASE}
BELL, RETURN, DELETE, QUOTE, SHIFTED = 0x07, 0x0D, 0x14, 0x22, 0x80
SWAP_COLOURS, REVERSE_ON, REVERSE_OFF, ISO_ON, ISO_OFF = 0x01, 0x12, 0x92, 0x0F, 0x8F
VERBATIM, INSERT, ISO_CURSOR = 0x80, 0x94, 0x9F
FUNCTION_KEYS, FUNCTION_KEY_SIZE = bytes.fromhex("85 89 86 8A 87 8B 88 8C"), 11
NO_TEXT = 0xFF  # of a function key that the program has not set
SILENCED_BELL = bytes.fromhex("9D 04 C0")  # what the bell leaves in the first voice

_ACTIONS: dict[int, Callable[[Screen], None]] = {
    0x11: Screen.move_down,
    0x91: Screen.move_up,
    0x1D: Screen.move_right,
    0x9D: Screen.move_left,
    0x13: lambda screen: screen.place(0, 0),
    0x93: Screen.clear,
    DELETE: Screen.delete,
    0x19: Screen.delete_forwards,
    INSERT: Screen.insert,
    0x04: Screen.move_to_end,
    0x84: lambda screen: screen.place(screen.rows - 1, 0),
}


class Editor:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.workspace = screen.workspace

    def print(self, code: int, *, is_typed: bool = False) -> None:
        workspace = self.workspace
        workspace["has_input"] = 0
        is_verbatim, workspace["is_verbatim"] = workspace["is_verbatim"], 0
        if code & ~SHIFTED == RETURN and not is_verbatim:
            workspace["reversed"] = workspace["in_quotes"] = workspace["inserts"] = 0
            self.screen.next_line()
        elif code & ~SHIFTED >= SPACE:
            workspace["in_quotes"] ^= code == QUOTE
            shape = code if self.screen.is_iso else characters.screen_code(code)
            self._put(shape | REVERSE * bool(workspace["reversed"]), is_typed)
        elif is_verbatim or self._is_quoted(code):
            # Between quotes, a control code is shown as the letter that types it, in reverse.
            letter = characters.screen_code(code + 0x40) | REVERSE
            self._put(code if self.screen.is_iso else letter, is_typed)
        else:
            self._control(code)

    def print_text(self, text: str) -> None:
        for code in text.encode("latin-1"):
            self.print(code)

    def start_input(self) -> None:
        self.workspace["input_row"] = self.workspace["row"]
        self.workspace["input_column"] = self.workspace["column"]

    def type(self, code: int) -> None:
        self.screen.hide_cursor()
        if code == RETURN:
            self._accept_line()
        elif code in FUNCTION_KEYS:
            self._type_text_of(FUNCTION_KEYS.index(code))
        else:
            self.print(code, is_typed=True)

    def next_input(self) -> int:
        workspace, column = self.workspace, self.workspace["column"]
        if column >= workspace["input_end"]:
            workspace["has_input"] = 0
            return RETURN
        shape = self.screen.cell(column)[0]
        workspace["column"] += 1
        is_control = bool(workspace["in_quotes"] and shape & REVERSE)
        code = shape if self.screen.is_iso else characters.petscii(shape, is_control=is_control)
        workspace["in_quotes"] ^= code == QUOTE
        return code

    def _is_quoted(self, code: int) -> bool:
        """Whether a control code is shown and not obeyed: in quotes, or in a gap made by INSERT."""
        in_quotes, in_gap = self.workspace["in_quotes"], self.workspace["inserts"]
        return code != VERBATIM and bool(
            (in_quotes and code != DELETE) or (in_gap and code != INSERT)
        )

    def _put(self, shape: int, is_typed: bool) -> None:
        self.workspace["inserts"] = max(0, self.workspace["inserts"] - 1)
        self.screen.put(shape, is_typed=is_typed)

    def _type_text_of(self, key: int) -> None:
        text = self.workspace.array("function_keys", FUNCTION_KEY_SIZE * (key + 1))[
            -FUNCTION_KEY_SIZE:
        ]
        if text[0] == NO_TEXT:
            raise unsupported("the function keys' usual text in CHRIN")
        for code in text.tobytes().partition(b"\0")[0]:
            Keyboard(self.workspace).put(code)

    def _accept_line(self) -> None:
        """Input is the cursor's logical line, less its trailing spaces and any prompt."""
        workspace = self.workspace
        end = max(1, self.screen.text_end())
        has_prompt = workspace["input_row"] in (workspace["row"], workspace["line_row"])
        workspace["column"] = workspace["input_column"] if has_prompt else 0
        workspace["input_end"], workspace["has_input"], workspace["in_quotes"] = end, 1, 0

    def _control(self, code: int) -> None:
        """The codes that are named nowhere here do nothing."""
        workspace, is_iso = self.workspace, self.screen.is_iso
        if code in _ACTIONS:
            _ACTIONS[code](self.screen)
        elif code in COLOUR_CODES:
            workspace["colour"] = workspace["colour"] & 0xF0 | COLOUR_CODES.index(code)
        elif code == SWAP_COLOURS:
            workspace["colour"] = workspace["colour"] >> 4 | workspace["colour"] << 4
        elif code == REVERSE_OFF or (code == REVERSE_ON and not is_iso):
            workspace["reversed"] = code * (code == REVERSE_ON)
        elif code in CHARACTER_SETS and not is_iso:
            modes.choose_characters(self.screen, CHARACTER_SETS[code])
        elif code in (ISO_ON, ISO_OFF):
            self._set_iso(code == ISO_ON)
        elif code == BELL:
            self.screen.video.write(SOUND, SILENCED_BELL)
        elif code == VERBATIM:
            workspace["is_verbatim"] = 1

    def _set_iso(self, is_on: bool) -> None:
        self.workspace["characters"] = ISO_MODE * is_on
        self.workspace["iso_cursor"] = ISO_CURSOR
        modes.choose_characters(self.screen, characters.ISO if is_on else characters.UPPER_CASE)
        self.screen.clear()
