"""Keeps on disk what was made from a function, for as long as its sources stay the same.

Those are the function's own file, and each module of the emulator or the assembler that it imports,
directly or not. A file holds a checksum, the names of those modules, a digest of all the sources,
and then the data. So imports are traced only when something is stored.
"""

import ast
import contextlib
import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from beamkit_asm import location

_PACKAGES = {"beamkit_asm": Path(location.__file__).parent, "beamkit_emu": Path(__file__).parent}
_IMPORTED_AT = time.time()


class Entry:
    """What is kept for one function. Variants, such as those for two CPUs, lie side by side."""

    def __init__(self, function: Callable[..., Any], sources: Iterable[Path], variant: str) -> None:
        self.home = Path(function.__code__.co_filename).absolute()
        self.sources = sorted(sources)
        self.prefix = f"{self.home.stem}.{function.__name__}."
        name = f"{self.prefix}{_hash(variant.encode())[:16].decode()}.cached"
        self.path = _folder_for(self.home.parent) / name

    def load(self) -> bytes | None:
        return self._read(self.path)

    def store(self, data: bytes) -> None:
        modules = _modules_reached(self.home)
        if not (digest := self._digest(modules)):
            return
        for other in self.path.parent.glob(f"{self.prefix}*.cached"):
            if self._read(other) is None:
                other.unlink(missing_ok=True)
        contents = b"\n".join([" ".join(modules).encode(), digest, data])
        partial = self.path.with_suffix(f".{os.getpid()}")
        try:
            partial.write_bytes(_hash(contents) + b"\n" + contents)
            partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)

    def _read(self, path: Path) -> bytes | None:
        """None if it is missing, damaged or stale."""
        with contextlib.suppress(OSError):
            checksum, _, contents = path.read_bytes().partition(b"\n")
            if checksum == _hash(contents):
                modules, digest, data = contents.split(b"\n", 2)
                if digest == self._digest(modules.decode().split()):
                    return data
        return None

    def _digest(self, modules: list[str]) -> bytes | None:
        hashes = list(map(_hash_of_source, [self.home, *map(_file_of, modules), *self.sources]))
        return _hash(b"".join(hashes)) if all(hashes) else None


def remembered(make: Callable[[], bytes], sources: Iterable[Path]) -> bytes:
    """What `make` gave the last time that its modules and `sources` were as they are now."""
    entry = Entry(make, sources, "")
    if (data := entry.load()) is None:
        data = make()
        with contextlib.suppress(OSError):
            entry.store(data)
    return data


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


@cache
def _hash_of_source(path: Path) -> bytes:
    """Empty if it was edited after this process began, since that may not be the code that runs."""
    contents = path.read_bytes()
    return b"" if _IMPORTED_AT < path.stat().st_mtime <= time.time() else _hash(contents)


@cache
def _file_of(module: str) -> Path:
    package, *parts = module.split(".")
    path = _PACKAGES[package].joinpath(*parts)
    return path / "__init__.py" if (path / "__init__.py").is_file() else path.with_suffix(".py")


def _modules_reached(start: Path) -> list[str]:
    reached, unread = set(), [start]
    while unread:
        for module in _modules_imported(unread.pop()):
            if module not in reached:
                reached.add(module)
                unread.append(_file_of(module))
    return sorted(reached)


@cache
def _modules_imported(path: Path) -> list[str]:
    ours = (name for name in _names_imported(path) if name.partition(".")[0] in _PACKAGES)
    return [name for name in ours if _file_of(name).is_file()]


def _names_imported(path: Path) -> Iterator[str]:
    """In full, whether or not they are modules."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            if node.level:
                raise NotImplementedError(f"{path}:{node.lineno}: a relative import is not traced")
            yield str(node.module)
            yield from (f"{node.module}.{each.name}" for each in node.names)


def _folder_for(package: Path) -> Path:
    """The first of numba's places that can be written. Failing those, one may still be read."""
    name, beside = f"{package.name}_{_hash(bytes(package))[:16].decode()}", package / "__pycache__"
    chosen = [Path(folder, name)] if (folder := os.environ.get("NUMBA_CACHE_DIR")) else []
    return next(filter(_can_be_written, [*chosen, beside, _user_folder() / name]), beside)


def _user_folder() -> Path:
    home = os.path.expanduser("~")  # noqa: PTH111 (pathlib's raises for a user who has none)
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home, "numba/Cache")
    if sys.platform == "darwin":
        return Path(home, "Library/Caches/numba")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path(home, ".cache"), "numba")


def _can_be_written(folder: Path) -> bool:
    """Only a trial tells, since `os.access` knows nothing of the permissions on Windows."""
    trial = folder / f"trial.{os.getpid()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
        trial.unlink(missing_ok=True)
    except OSError:
        return False
    return True
