"""Where a name leads on disk."""

import os
from pathlib import Path


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises RuntimeError at a loop of links."""
    return Path(os.path.realpath(path))
