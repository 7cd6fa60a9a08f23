"""A picture as the bytes of a PNG file."""

import io

from beamkit_emu.state import Bytes


def encode(picture: Bytes) -> bytes:
    from PIL import Image  # most runs save no picture, and need not wait for this

    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
