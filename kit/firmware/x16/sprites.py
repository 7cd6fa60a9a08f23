"""The KERNAL's own sprites, which are 16 pixels square."""

import numpy as np

from beamkit_emu.chips.vera.registers import DATA0, DISPLAY
from beamkit_emu.chips.vera.sprites import DEPTH
from beamkit_emu.chips.vera.state import SPRITES, SPRITES_ON
from kit.firmware.memory import read_wrapping
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.video import Video
from kit.firmware.x16.workspace import Calls, Workspace

IMAGES, IMAGE_SPACE, SIDE = 0x13000, 0x1000, 16
BLACK, WHITE = 16, 1
ENTRY_SIZE, POSITION, LOOK, SHAPE = 8, 2, 6, 7
EIGHT_BITS, SIXTEEN_SQUARE, POSITION_BITS = 0x8000, 0x50, 0x3FF


def upload(video: Video, number: int, pixels: bytes) -> None:
    image, entry = IMAGES + number * IMAGE_SPACE, SPRITES + number * ENTRY_SIZE
    video.write(image, pixels)
    video.write(entry, (image >> 5 & 0xFFF | EIGHT_BITS).to_bytes(2, "little"))
    video.write(entry + SHAPE, bytes([SIXTEEN_SQUARE]))


def show(video: Video, number: int, x: int, y: int) -> None:
    entry = SPRITES + number * ENTRY_SIZE
    place = x & POSITION_BITS | (y & POSITION_BITS) << 16
    video.write(entry + POSITION, place.to_bytes(4, "little"))
    look = video.read(entry + LOOK, 1)[0]
    video.write(entry + LOOK, bytes([look if look & DEPTH else look | DEPTH]))
    video[DISPLAY] |= SPRITES_ON


def hide(video: Video, number: int) -> None:
    video.seek(SPRITES + number * ENTRY_SIZE + LOOK, step=0)
    video[DATA0] &= ~DEPTH


def set_image(workspace: Workspace) -> int:
    cpu, (pixels, mask, depth) = workspace.cpu, workspace.arguments(3)
    if (cpu.x, cpu.y, depth & 0xFF, cpu.carry) != (SIDE, SIDE, 1, 1):
        raise unsupported("sprite_set_image for other than 16 by 16 pixels of one bit, with a mask")
    ink, solid = (
        np.unpackbits(np.frombuffer(read_wrapping(workspace.model, each & 0xFFFF, 2 * SIDE), "u1"))
        for each in (pixels, mask)
    )
    upload(
        Video(workspace.model), cpu.a, (np.where(ink, WHITE, BLACK) * solid).astype("u1").tobytes()
    )
    cpu.carry = 0
    return 8000


def set_position(workspace: Workspace) -> int:
    video, number, (x, y) = Video(workspace.model), workspace.cpu.a & 31, workspace.arguments(2)
    if x < 0:
        hide(video, number)
    else:
        show(video, number, x, y)
    return 100


CALLS: Calls = {0xFEF0: set_image, 0xFEF3: set_position}
