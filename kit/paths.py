"""Real paths, and the kit's files in the user's cache folder."""

import hashlib
import os
from pathlib import Path


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises RuntimeError at a loop of links."""
    return Path(os.path.realpath(path))


def cache_file(kind: str, about: Path) -> Path:
    """Where to keep notes on a file or a folder. Raises RuntimeError if the user has no home."""
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache, "beamkit", kind, hashlib.sha256(os.fsencode(real_path(about))).hexdigest())
