"""Keeps the state that each run begins in, without a copy of the machine for each."""

from collections.abc import Callable
from functools import partial
from typing import Any

from beamkit_emu.model import Model
from beamkit_emu.state import Bytes
from kit.firmware.base import Firmware

MOST_ENTRIES, PAGES_A_SECOND = 1000, 4  # so that to make them all again takes a moment
BYTES_TO_AN_ENTRY = 256

Change = Callable[..., object]  # of a model, its firmware, and its own arguments


class Page:
    """A snapshot, and what has been done to the machine since."""

    def __init__(self, firmware: Firmware, state: bytes, clock: int) -> None:
        self.firmware, self.state = firmware, state
        self.last_clock = clock + firmware.machine.clocks_per_second // PAGES_A_SECOND
        self.entries: list[tuple[str | None, Change, tuple[Any, ...]]] = []
        self.room = MOST_ENTRIES
        self._latest = 0, state  # that was asked for, since the next is likely to be too

    def state_after(self, count: int) -> bytes:
        made, state = self._latest if self._latest[0] <= count else (0, self.state)
        if made < count:
            self.room = 0  # whoever wants this one may want them all
            self.firmware.restore(own := self.firmware.machine(), state)
            sides = {own.processor: (own, self.firmware)}
            if (other := own.other()) and self.firmware.other:
                sides[other.processor] = other, self.firmware.other
            for processor, change, arguments in self.entries[made:count]:
                change(*sides[processor], *arguments)
            self._latest = count, (state := own.save())
        return state


class Diary:
    """All that changes a machine must `note` it here, or else `turn_page`."""

    def __init__(self, model: Model[Any]) -> None:
        self.is_complete = True  # until someone has the model, and may do anything to it
        self._model = model
        self._page: Page | None = None
        self._lent: tuple[Bytes, bytearray] | None = None

    def note(self, processor: str | None, change: Change, *arguments: Any, size: int = 0) -> None:
        if page := self._page:
            page.entries.append((processor, change, arguments))
            page.room -= 1 + size // BYTES_TO_AN_ENTRY
            if page.room <= 0:
                self._page = None

    def turn_page(self) -> None:
        self._page = None

    def begin_with(self, firmware: Firmware, state: bytes) -> Page:
        """When the machine is in that state."""
        self._page = Page(firmware, state, self._model.state.clock)
        if self._lent:
            self._lent[1][:] = self._lent[0].data
        return self._page

    def lend(self, memory: Bytes) -> None:
        """This may be written at any time from now on."""
        if not self._lent:
            self._lent, self._page = (memory, bytearray(memory)), None

    def bookmark(self, firmware: Firmware) -> Callable[[], bytes]:
        """It gives the state that the machine has now. The firmware is the first processor's."""
        page, lent = self._page, self._lent
        is_in_step = self.is_complete and (not lent or lent[1] == lent[0].data)
        if not (
            page and is_in_step and page.room > 0 and self._model.state.clock < page.last_clock
        ):
            page = self.begin_with(firmware, self._model.save())
        return partial(page.state_after, len(page.entries))
