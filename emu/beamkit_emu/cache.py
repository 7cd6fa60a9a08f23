"""The cache of compiled code, kept true to the source. It lives where numba's own would."""

import contextlib
import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numba.core import config
from numba.core.caching import (
    CompileResultCacheImpl,
    FunctionCache,
    IndexDataCacheFile,
    InTreeCacheLocator,
)

import beamkit_asm.isa.flow

BOUNDS_CHECKED = bool(getattr(config, "BOUNDSCHECK", None))  # by NUMBA_BOUNDSCHECK=1


def _digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(paths))).hexdigest()[:12]


# Numba notices edits to an entry point's own file only, so the names of our cache files carry a
# hash of all that is compiled.
_FOLDERS = Path(__file__).parent, Path(beamkit_asm.isa.flow.__file__).parent
_MARKER = "__stamp_"
_STAMP = _MARKER + _digest(path for folder in _FOLDERS for path in folder.rglob("*.py"))
SUFFIX = _STAMP + ("_checked" if BOUNDS_CHECKED else "")


def _store(path: Path, data: bytes) -> None:
    partial = path.with_name(f"{path.name}.{os.getpid()}")
    partial.write_bytes(hashlib.sha256(data).digest() + data)
    partial.replace(path)


def _load(path: Path) -> bytes:
    stored = path.read_bytes()
    if stored[:32] != hashlib.sha256(stored[32:]).digest():
        raise OSError(f"{path} is damaged")
    return stored[32:]


class _CheckedFiles(IndexDataCacheFile):
    """Numba's own have no checksum, and damaged machine code would crash or give wrong results."""

    def _save_data(self, name: str, data: object) -> None:
        _store(Path(self._data_path(name)), self._dump(data))

    def _load_data(self, name: str) -> Any:
        return pickle.loads(_load(Path(self._data_path(name))))


class _ReadOnlyLocator(InTreeCacheLocator):
    """With nowhere to write, numba would refuse to run even code that is cached already."""

    def ensure_cache_path(self) -> None:
        pass


class _Places(CompileResultCacheImpl):
    _locator_classes = [*CompileResultCacheImpl._locator_classes, _ReadOnlyLocator]  # noqa: RUF012


class CodeCache(FunctionCache):
    """One entry point's machine code. `subject` names it to a user who must wait for it."""

    _impl_class = _Places

    def __init__(self, function: Callable[..., Any], subject: str) -> None:
        super().__init__(function)
        self.subject = subject
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first load all its code generators, which takes longer than all else here.
        try:
            found = self._load_overload(sig, target_context)
        except Exception:  # a damaged index can fail to unpickle in any way
            found = None
            with contextlib.suppress(OSError):
                self.flush()
        if found is None:
            print(f"Compiling {self.subject} to machine code. This happens once.", file=sys.stderr)
            _remove_all_but(Path(self.cache_path), _MARKER, _STAMP)
        return found

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            print(
                f"It cannot be kept in {self.cache_path} ({error.strerror}), so will be compiled "
                "again. Set NUMBA_CACHE_DIR to a folder that can be written.",
                file=sys.stderr,
            )


def _remove_all_but(folder: Path, marker: str, wanted: str) -> None:
    for path in folder.glob(f"*{marker}*"):
        if wanted not in path.name:
            with contextlib.suppress(OSError):
                path.unlink()


def remembered(make: Callable[[], bytes], sources: Iterable[Path]) -> bytes:
    """What `make` gave the last time that the emulator and `sources` were as they are now."""
    folder = Path(_Places(make).locator.get_cache_path())
    prefix = f"{make.__module__}.{make.__name__}{_MARKER}"
    path = folder / f"{prefix}{_STAMP.removeprefix(_MARKER)}_{_digest(sources)}"
    with contextlib.suppress(OSError):
        return _load(path)
    data = make()
    _remove_all_but(folder, prefix, path.name)
    with contextlib.suppress(OSError):
        _store(path, data)
    return data
