"""A cache on disk for what is slow to make: a function's object code, or the bytes that it returns.

An entry is valid while its sources have the same contents, whatever their times and wherever they
are installed. The sources are the function's own file, any files that the caller names, and each
module of the emulator or the assembler that the function's file imports, directly or not.

A cached file holds a checksum, the names of those modules, a digest of all the sources, and then
the data. So loading an entry does not have to trace the imports again.
"""

import ast
import contextlib
import hashlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from beamkit_asm import location

_PACKAGES = {"beamkit_asm": Path(location.__file__).parent, "beamkit_emu": Path(__file__).parent}
_IMPORTED_AT = time.time()


class Entry:
    """One function's cached file. Each variant, such as the code for one host CPU, has its own."""

    def __init__(self, function: Callable[..., Any], sources: Iterable[Path], variant: str) -> None:
        self.home = Path(function.__code__.co_filename).absolute()
        self.sources = sorted(sources)
        self.prefix = f"{self.home.stem}.{function.__name__}."
        name = f"{self.prefix}{_hash(variant.encode())[:16].decode()}.cached"
        self.path = _folder_for(function.__module__, self.home.parent) / name

    def load(self) -> bytes | None:
        return self._read(self.path)

    def store(self, data: bytes) -> None:
        """Also removes the function's other variants, if they are out of date."""
        modules = _modules_reached(self.home)
        if not (digest := self._digest(modules)):
            return
        for other in self.path.parent.glob(f"{self.prefix}*.cached"):
            if self._read(other) is None:
                other.unlink(missing_ok=True)
        contents = b"\n".join([" ".join(modules).encode(), digest, data])
        temporary = self.path.with_suffix(f".{os.getpid()}")
        try:
            temporary.write_bytes(_hash(contents) + b"\n" + contents)
            temporary.replace(self.path)
        finally:
            temporary.unlink(missing_ok=True)

    def _read(self, path: Path) -> bytes | None:
        """The data, or None if the file is missing, damaged or out of date."""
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
    """The result of `make()`, from the cache unless its modules or `sources` have changed."""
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
    """Empty if the file was edited after this process began, and so may not be what is running."""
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
    """`from a import b` gives both `a` and `a.b`, since `b` may be a module."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            if node.level:
                raise NotImplementedError(f"{path}:{node.lineno}: a relative import is not traced")
            yield str(node.module)
            yield from (f"{node.module}.{each.name}" for each in node.names)


def _folder_for(module: str, package: Path) -> Path:
    """The first of three folders that can be written, or else `__pycache__`, to be read only.

    NUMBA_CACHE_DIR may be restored into another installation, as in CI, so no name in it depends on
    a path. The user's folder serves all installations at once, so it keeps them apart.
    """
    chosen = [Path(folder, module)] if (folder := os.environ.get("NUMBA_CACHE_DIR")) else []
    beside = package / "__pycache__"
    # Path.home() raises for a user who has no home.
    root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    users = Path(root, "beamkit", "compiled", _hash(bytes(package))[:16].decode())
    return next(filter(_can_be_written, [*chosen, beside, users]), beside)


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
