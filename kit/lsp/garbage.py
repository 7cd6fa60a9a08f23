"""When the server looks for garbage. Python's own choice would be in the middle of a key."""

import gc
import sys

# How many blocks of memory may be taken before the next look.
WHILE_TYPING, IN_A_PAUSE = 6_000_000, 1_500_000


class Collector:
    def __init__(self) -> None:
        self._kept = self._frozen = sys.getallocatedblocks()

    def collect(self, allowance: int) -> None:
        if sys.getallocatedblocks() - self._kept > allowance:
            gc.collect()
            self._kept = sys.getallocatedblocks()
            # A large project's caches would take seconds to look through each time.
            if self._kept > 2 * self._frozen:
                gc.freeze()
                self._frozen = self._kept
