"""A machine's sound, as Python sees it."""

from collections.abc import Sequence
from typing import NamedTuple


class Audio(NamedTuple):
    channels: Sequence[str]  # their usual names, in the order of their numbers in the sound log
    full_scale: int  # the sum of levels that becomes a sample of 1
