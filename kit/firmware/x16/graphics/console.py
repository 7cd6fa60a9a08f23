"""The console_ calls: text and images that wrap and scroll in a window of the bitmap."""

from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.graphics import shapes, text
from kit.firmware.x16.graphics.canvas import Box
from kit.firmware.x16.graphics.text import (
    BACKSPACES,
    CHARACTER_CYCLES,
    LINE_FEED,
    RETURNS,
    SPACE,
    Pen,
)
from kit.firmware.x16.workspace import Calls, Workspace

LONGEST_WORD = LONGEST_LINE = 80


class Console(Pen):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, *workspace.words("console_place", 2))

    def keep_place(self) -> None:
        self.workspace.set_words("console_place", [self.x, self.y])

    def print(self, codes: bytes) -> None:
        """Print a word, starting a new line first if it does not fit in this one."""
        self.make_room(sum(self._width_of(code) for code in codes.rstrip(b" ")))
        for code in codes:
            if code != SPACE:
                self.make_room(self._width_of(code))
            if code in (LINE_FEED, *RETURNS):
                self._pass_images()
            self.put(code)
            self.scroll_for(len(self.glyph().shape))
        self.keep_place()

    def rub_out(self, code: int) -> None:
        baseline, shape = self.glyph(code)
        self.x -= shape.shape[1]
        box = Box(self.x, self.y - baseline, shape.shape[1], len(shape))
        self.canvas.paint(box.within(self.canvas.window), self.canvas.background)
        self.keep_place()

    def make_room(self, width: int) -> None:
        window = self.canvas.window
        if window.x < self.x and self.x + width > window.x + window.width and width:
            self._pass_images()
            self.put(LINE_FEED)
            self.scroll_for(len(self.glyph().shape))

    def scroll_for(self, height: int) -> None:
        x, y, width, rows = self.canvas.window
        excess = min(self.y - self.glyph().baseline + height - (y + rows), rows)
        if excess > 0:
            self.canvas.move(Box(x, y + excess, width, rows - excess), x, y)
            self.canvas.paint(Box(x, y + rows - excess, width, excess), self.canvas.background)
            self.y -= excess

    def _pass_images(self) -> None:
        self.y += max(0, self.workspace["image_height"] - len(self.glyph().shape))
        self.workspace["image_height"] = 0

    def _width_of(self, code: int) -> int:
        return 0 if text.is_control(code) else int(self.glyph(code).shape.shape[1])


def initialise(workspace: Workspace) -> int:
    cycles = shapes.set_window(workspace) + shapes.clear(workspace)
    workspace["word_length"] = workspace["image_height"] = 0
    Console(workspace).print(bytes([text.PLAIN, text.HOME]))
    return cycles


def put_character(workspace: Workspace) -> int:
    """With the carry set, a word waits for its end, so that it can be wrapped whole."""
    code, word = workspace.cpu.a, workspace.array("word", LONGEST_WORD)
    length = min(workspace["word_length"] + 1, LONGEST_WORD)
    word[length - 1] = code
    waits = (
        workspace.cpu.carry and code not in (SPACE, LINE_FEED, *RETURNS) and length < LONGEST_WORD
    )
    workspace["word_length"] = length if waits else 0
    if waits:
        return 100
    Console(workspace).print(word[:length].tobytes())
    return length * CHARACTER_CYCLES


def put_image(workspace: Workspace) -> int:
    console, image = Console(workspace), shapes.image_at(workspace, *workspace.arguments(3))
    console.make_room(image.shape[1])
    console.scroll_for(len(image))
    console.canvas.put(console.x, console.y - console.glyph().baseline, image)
    console.x += image.shape[1]
    console.keep_place()
    workspace["image_height"] = max(workspace["image_height"], min(len(image), 0xFF))
    return shapes.COPIED * image.size


def type_key(workspace: Workspace, code: int) -> None:
    """Add a key to the line that console_get_char will return once RETURN has ended it."""
    console, line = Console(workspace), workspace.array("console_line", LONGEST_LINE)
    length = min(workspace["line_length"], LONGEST_LINE - 1)
    if code in BACKSPACES and length:
        console.rub_out(int(line[length - 1]))
        workspace["line_length"] = length - 1
    elif code == RETURNS[0] or not (text.is_control(code) or length == LONGEST_LINE - 1):
        console.print(bytes([code]))
        line[length], workspace["line_length"] = code, length + 1
        workspace["line_is_whole"] = code == RETURNS[0]


def next_of_line(workspace: Workspace) -> int:
    line = workspace.array("console_line", LONGEST_LINE)
    first, line[:-1] = int(line[0]), line[1:].copy()
    workspace["line_length"] = workspace["line_is_whole"] = max(0, workspace["line_length"] - 1)
    return first


def set_paging_message(workspace: Workspace) -> int:
    if workspace.number("r0"):
        raise unsupported("the console's paging ($FED5)")
    return 0


CALLS: Calls = {
    0xFED5: set_paging_message,
    0xFED8: put_image,
    0xFEDB: initialise,
    0xFEDE: put_character,
}
