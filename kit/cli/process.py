"""How a command's process starts and ends as quickly as it can."""

import gc
import os
from typing import NoReturn


def collect_garbage_from_now() -> None:
    """Turns on the collector, which `main` turned off for the imports and the first build.

    What those made is here to stay, so it is frozen. Collections that skip it are very short.
    """
    gc.freeze()
    gc.enable()


def leave(status: int) -> NoReturn:
    """Exits without freeing every object, which takes time and does no good."""
    os._exit(status)
