"""Pictures as the bytes of a PNG file, and pictures that compare two others."""

import base64
import io

import numpy as np

from beamkit_emu.state import Bytes

HIGHLIGHT = 255, 0, 255


def encode(picture: Bytes) -> bytes:
    from PIL import Image  # most runs save no picture, and need not wait for this

    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def data_url(file: bytes) -> str:
    """A PNG file as an address that a web page can show."""
    return f"data:image/png;base64,{base64.b64encode(file).decode()}"


def comparison(expected: Bytes, actual: Bytes) -> Bytes:
    """The two side by side, and then the second dimmed, with the differences marked."""
    panels = _of_one_size(expected, actual)
    marked = panels[1] // 4
    marked[(panels[0] != panels[1]).any(axis=2)] = HIGHLIGHT
    return np.hstack([*panels, marked])


def stacked(upper: Bytes, lower: Bytes) -> Bytes:
    """One above the other, with a line between them."""
    upper, lower = _of_one_size(upper, lower)
    return np.vstack([upper, np.full_like(upper[:2], HIGHLIGHT), lower])


def _of_one_size(first: Bytes, second: Bytes) -> list[Bytes]:
    height, width = np.maximum(first.shape[:2], second.shape[:2])
    return [
        np.pad(each, [(0, height - each.shape[0]), (0, width - each.shape[1]), (0, 0)])
        for each in (first, second)
    ]
