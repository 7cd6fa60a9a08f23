"""The cache of compiled code, kept true to the source. It lives where numba's own would."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numba.core import config
from numba.core.caching import FunctionCache

import asm.isa.flow

BOUNDS_CHECKED = bool(getattr(config, "BOUNDSCHECK", None))  # by NUMBA_BOUNDSCHECK=1


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:12]


# Numba notices edits to an entry point's own file only, so the names of our cache files carry a
# hash of all that is compiled.
_FOLDERS = Path(__file__).parent, Path(asm.isa.flow.__file__).parent
_MARKER = "__stamp_"
_STAMP = _MARKER + _digest(path for folder in _FOLDERS for path in folder.rglob("*.py"))
SUFFIX = _STAMP + ("_checked" if BOUNDS_CHECKED else "")


class CodeCache(FunctionCache):
    """One entry point's machine code. `subject` names it to a user who must wait for it."""

    def __init__(self, function: Callable[..., Any], subject: str) -> None:
        super().__init__(function)
        self.subject = subject

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first load all its code generators, which takes longer than all else here.
        try:
            found = self._load_overload(sig, target_context)
        except Exception:  # a damaged file can fail to unpickle in any way
            found = None
            self.flush()
        if found is None:
            print(f"Compiling {self.subject} to machine code. This happens once.", file=sys.stderr)
            _remove_all_but(Path(self.cache_path), _MARKER, _STAMP)
        return found


def _remove_all_but(folder: Path, marker: str, wanted: str) -> None:
    for path in folder.glob(f"*{marker}*"):
        if wanted not in path.name:
            with contextlib.suppress(OSError):
                path.unlink()


def remembered(make: Callable[[], bytes], sources: Iterable[Path]) -> bytes:
    """What `make` gave the last time that the emulator and `sources` were as they are now."""
    folder = Path(FunctionCache(make).cache_path)
    prefix = f"{make.__module__}.{make.__name__}{_MARKER}"
    path = folder / f"{prefix}{_STAMP.removeprefix(_MARKER)}_{_digest(sources)}"
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if stored[:32] == hashlib.sha256(stored[32:]).digest():
            return stored[32:]
    data = make()
    _remove_all_but(folder, prefix, path.name)
    with contextlib.suppress(OSError):
        partial = path.with_name(f"{path.name}.{os.getpid()}")
        partial.write_bytes(hashlib.sha256(data).digest() + data)
        partial.replace(path)
    return data
