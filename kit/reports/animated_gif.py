"""A run as an animated GIF, made a frame at a time so that its length costs no memory."""

from collections.abc import Iterable, Iterator

import numpy as np
from PIL import GifImagePlugin, Image

from beamkit_emu.state import Bytes
from kit.analysis.recording import Recording
from kit.firmware import run_loop

# In hundredths of a second. Browsers slow anything shorter to a tenth.
SHORTEST_DELAY, LONGEST_DELAY = 2, 0xFFFF
TRAILER = b";"

Timed = tuple[Bytes, int]


def gif(recording: Recording) -> Iterator[bytes]:
    before = None
    for picture, delay in _with_delays(_frames(recording)):
        left, top, right, bottom = _changed_box(before, picture)
        part = Image.fromarray(picture[top:bottom, left:right]).quantize()
        if before is None:
            yield from GifImagePlugin.getheader(part.copy(), info={"loop": 0})[0]
        chunks = GifImagePlugin.getdata(
            part, (left, top), duration=10 * delay, include_color_table=True
        )
        yield b"".join(chunks)
        chunks.clear()  # Pillow keeps the list in a class, which only a full collection would free
        before = picture
    yield TRAILER


def _frames(recording: Recording) -> Iterator[Timed]:
    """Each picture, with the time at which it is complete."""
    model, pixels = recording.rewind(), None
    assert model.video
    while model.state.clock < recording.end:
        run_loop.run(model, recording.firmware, recording.end, model.state.frame + 1)
        if pixels is None or not np.array_equal(pixels, model.video.pixels()):
            pixels, picture = model.video.pixels().copy(), model.video.screen()
        yield picture, round(100 * (model.state.clock - recording.start) / model.clocks_per_second)


def _with_delays(frames: Iterable[Timed]) -> Iterator[Timed]:
    """Delays come from rounded times, so errors do not add up. A frame that is too brief goes."""
    held, since, until = None, 0, 0
    for picture, end in frames:
        is_due = until - since >= SHORTEST_DELAY
        is_full = end - since > LONGEST_DELAY
        if held is not None and is_due and (is_full or _differ(held, picture)):
            yield held, until - since
            since = until
        held, until = picture, end
    if held is not None:
        yield held, max(until - since, SHORTEST_DELAY)


def _differ(first: Bytes, second: Bytes) -> bool:
    return first is not second and not np.array_equal(first, second)


def _changed_box(before: Bytes | None, after: Bytes) -> tuple[int, int, int, int]:
    height, width, depth = after.shape
    if before is None or not (changed := (before != after).reshape(height, -1)).any():
        return 0, 0, width, height
    rows, columns = np.flatnonzero(changed.any(1)), np.flatnonzero(changed.any(0)) // depth
    return int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1
