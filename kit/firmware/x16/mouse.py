"""The mouse's pointer, which is sprite 0."""

from beamkit_emu.chips.vera.registers import DATA0, DISPLAY
from beamkit_emu.chips.vera.sprites import DEPTH
from beamkit_emu.chips.vera.state import SPRITES, SPRITES_ON
from kit.firmware.x16.video import Video
from kit.firmware.x16.workspace import Workspace

KEEP_SHAPE = 0xFF
IMAGE, BLACK = 0x13000, 16
POSITION, LOOK, SHAPE = SPRITES + 2, SPRITES + 6, SPRITES + 7
EIGHT_BITS, SIXTEEN_SQUARE = 0x8000, 0x50
ARROW = bytes(BLACK * (x <= y and x + y < 14) for y in range(16) for x in range(16))


def configure(workspace: Workspace, shape: int, columns: int, rows: int) -> None:
    """A shape of 0 hides the pointer. The size of a screen, if one is given, centres it."""
    video = Video(workspace.model)
    if columns:
        workspace.set_number("mouse", (4 * rows - 1) << 16 | 4 * columns - 1, 4)
    if shape == 0:
        video.seek(LOOK, step=0)
        video[DATA0] &= ~DEPTH
        return
    if shape != KEEP_SHAPE:
        video.write(IMAGE, ARROW)
        video.write(SPRITES, (IMAGE >> 5 | EIGHT_BITS).to_bytes(2, "little"))
        video.write(SHAPE, bytes([SIXTEEN_SQUARE]))
    with video.borrowed():
        video.write(POSITION, workspace.array("mouse", 4).tobytes())
        look = video.read(LOOK, 1)[0]
        video.write(LOOK, bytes([look if look & DEPTH else look | DEPTH]))
        video[DISPLAY] |= SPRITES_ON
