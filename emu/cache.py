"""Keeping numba's cache of compiled code true to the source, and saying when it misses."""

import hashlib
import sys
from pathlib import Path
from typing import Any

from numba.core import config, event

import asm.isa.flow


def _source_stamp() -> str:
    """Numba notices edits to an entry point's own file only, so we hash all that it compiles."""
    folders = Path(__file__).parent, Path(asm.isa.flow.__file__).parent
    paths = sorted(path for folder in folders for path in folder.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:12]


BOUNDS_CHECKED = bool(getattr(config, "BOUNDSCHECK", None))  # by NUMBA_BOUNDSCHECK=1

_MARKER = "__stamp_"
_STAMP = _source_stamp()

# An entry point's name, and so its cache files, end in this.
SUFFIX = _MARKER + _STAMP + ("_checked" if BOUNDS_CHECKED else "")


class _MissListener(event.Listener):
    """Numba reports a compilation only when its cache has missed."""

    def __init__(self) -> None:
        self.subjects: dict[object, str] = {}

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if subject := self.subjects.get(dispatcher):
            print(f"Compiling {subject} to machine code. This happens only once.", file=sys.stderr)
            _prune(Path(dispatcher.stats.cache_path))

    def on_end(self, event: Any) -> None:
        pass


def _prune(folder: Path) -> None:
    for path in folder.glob(f"*{_MARKER}*.nb[ic]"):
        if _STAMP not in path.name:
            path.unlink(missing_ok=True)


_listener = _MissListener()
event.register("numba:compile", _listener)


def announce_misses(dispatcher: object, subject: str) -> None:
    _listener.subjects[dispatcher] = subject
