"""A picture as the machine holds it, compressed. The browser gives it its colours."""

import struct
from collections.abc import Sequence
from typing import Any

import lz4.block
import numpy as np
from numpy.typing import NDArray

from beamkit_emu.state import Bytes
from kit.live.latest_messages import Json

# The build, the frame, the width and height, a pixel's bytes, and its size across and down.
HEADER = struct.Struct("<7I")
PICTURE_START = 8  # the rest of the message depends only on the pixels
DOUBLED_WIDTH = 640


def packed(pixels: NDArray[Any], build: int, frame: int) -> bytes:
    """A pixel of one or two bytes is a place in the `colours`. A longer one starts with its RGB."""
    depth, across, down = pixels[0, 0].nbytes, 1, 1
    # Most X16 programs double theirs, which is quicker to undo than to compress.
    if depth == 2 and pixels.shape[1] == DOUBLED_WIDTH:
        pairs, fours = pixels.view(np.uint32), pixels.view(np.uint64)
        down = 1 + np.array_equal(fours[::2], fours[1::2])
        left = pairs[::down].astype(np.uint16)
        across = 1 + np.array_equal(left, pairs[::down] >> 16)
        pixels = left if across == 2 else pixels[::down]
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape[:2]
    block = lz4.block.compress(pixels, store_size=False)
    return HEADER.pack(build, frame, width, height, depth, across, down) + bytes(block)


def again(message: bytes, build: int, frame: int) -> bytes:
    return struct.pack("<2I", build, frame) + message[PICTURE_START:]


def following(message: bytes, last: bytes) -> bytes:
    """For a tab that has the last picture, the header alone is enough if this is the same."""
    is_same = len(message) == len(last) and message.endswith(last[PICTURE_START:])
    return message[: HEADER.size] if is_same else message


def colours(tables: Sequence[Bytes]) -> Json:
    return {"tables": [each.tobytes().hex() for each in tables]}
