"""A picture as runs of one colour. 8-bit pictures shrink well that way, and in a millisecond."""

import struct

import numpy as np

from beamkit_emu.state import Bytes

LONGEST_RUN = 256


def packed(picture: Bytes, build: int, frame: int) -> bytes:
    """Little-endian words: build, frame, width, height, and then red, green, blue, length - 1."""
    height, width, _ = picture.shape
    overlapping = np.ndarray(height * width, "<u4", picture.tobytes() + b"\0", strides=3)
    colours = overlapping & 0xFFFFFF
    is_start = np.empty(len(colours), np.bool_)
    np.not_equal(colours[1:], colours[:-1], out=is_start[1:])
    is_start[::LONGEST_RUN] = True
    starts = np.flatnonzero(is_start)
    runs = colours[starts] | (np.diff(starts, append=len(colours)) - 1) << 24
    return struct.pack("<4I", build, frame, width, height) + bytes(runs.astype("<u4"))
