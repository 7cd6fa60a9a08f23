"""Decides whether each picture goes to a tab compressed, as it is, or not at all.

On one computer it is quicker to send most pictures than to compress them. A tab at the far end of
an SSH tunnel also has a loopback address, so it is known only by how soon it answers.
"""

import struct

import lz4.block

from kit.live.pictures import Picture, Pixels

HEADER = struct.Struct("<7I")  # the build, the frame, and `Pixels.size`
MOST_IN_FLIGHT = 4  # more would only wait in buffers, and be late when they were shown
BEHIND = 2  # pictures in flight
LARGEST_UNPACKED = 300 << 10  # bytes
FIRST_TRIAL = 30  # pictures that a tab must take at once, before it is sent any unpacked
TRIAL_GROWTH = 4  # each time that it then falls behind within as many


class PictureSender:
    def __init__(self) -> None:
        self._last: Pixels | None = None
        self._in_flight = self._taken_at_once = self._unpacked = 0
        self._trial = FIRST_TRIAL

    @property
    def is_full(self) -> bool:
        return self._in_flight >= MOST_IN_FLIGHT

    def note_drawn(self) -> None:
        self._in_flight = max(0, self._in_flight - 1)

    def message(self, picture: Picture) -> bytes:
        """The header alone is enough if the tab has the pixels."""
        self._note_sent()
        pixels, last, self._last = picture.pixels, self._last, picture.pixels
        header = HEADER.pack(picture.build, picture.frame, *pixels.size)
        return header if pixels is last else header + self._body(pixels.data)

    def _body(self, data: bytes) -> bytes:
        """The tab knows that a body is compressed if it is shorter than the pixels."""
        if self._is_near and len(data) <= LARGEST_UNPACKED:
            self._unpacked += 1
            return data
        return min(data, lz4.block.compress(data, store_size=False), key=len)

    @property
    def _is_near(self) -> bool:
        return self._taken_at_once >= self._trial

    def _note_sent(self) -> None:
        if self._in_flight >= BEHIND:
            if self._unpacked >= FIRST_TRIAL:  # the link carries them, so the tab was only busy
                self._trial = FIRST_TRIAL
            elif self._unpacked:
                self._trial *= TRIAL_GROWTH
            self._taken_at_once = self._unpacked = 0
        self._taken_at_once += not self._in_flight
        self._in_flight += 1
