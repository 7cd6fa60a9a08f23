"""Decides when to collect garbage. Python's own choice could delay the answer to a keystroke."""

import gc
import sys

# How many blocks of memory may be taken before the next look.
WHILE_TYPING, IN_A_PAUSE = 6_000_000, 1_500_000


class Collector:
    def __init__(self) -> None:
        self._kept = self._last = sys.getallocatedblocks()

    def collect(self, allowance: int) -> None:
        """To be called after each build."""
        blocks = sys.getallocatedblocks()
        if blocks - self._last > max(self._last, IN_A_PAUSE):
            # A large project's first build. It is nearly all caches, which take seconds to search.
            gc.freeze()
            self._kept = blocks
        elif blocks - self._kept > allowance:
            gc.collect()
            self._kept = blocks = sys.getallocatedblocks()
        self._last = blocks
