"""Where `sne` skips to, and where `rne` goes back to.

MADS measures both by boundaries: the addresses at which statements start. It notes none before a
directive such as #if, or within a macro in a chain, so a skip passes over those as well.
"""

from collections.abc import Callable


class Skips:
    def __init__(self, place: Callable[[str], None]) -> None:
        self.boundary: int | None = None  # the latest boundary
        self.previous: int | None = None  # the one before that
        self.waiting: dict[str, int] = {}  # for each mark, how many boundaries are still to come
        self.is_in_chain = False
        self._place = place

    def cross(self, address: int) -> None:
        if address == self.boundary:
            return
        self.previous, self.boundary = self.boundary, address
        if self.waiting:
            for mark in self.waiting:
                self._place(mark)
            self.waiting = {mark: left - 1 for mark, left in self.waiting.items() if left > 1}
