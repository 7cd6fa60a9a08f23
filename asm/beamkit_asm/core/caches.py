"""What outlives a build. A workspace has one of these, and nothing else remembers anything."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from beamkit_asm.errors import KitError
from beamkit_asm.files import Files
from beamkit_asm.limits import MAX_LINE
from beamkit_asm.source import SourceFile

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# With a cache smaller than the source, each pass would parse all of it again.
TEXTS_KEPT = 1 << 19


class Caches:
    def __init__(self) -> None:
        self._functions: dict[Callable[..., Any], Any] = {}
        self._objects: dict[Callable[..., Any], Any] = {}
        self._sources: dict[Path, tuple[bytes, SourceFile]] = {}
        self._derived: dict[SourceFile, dict[object, Any]] = {}

    def memoised(self, function: F) -> F:
        """A cached version of a pure function of a statement's text."""
        if function not in self._functions:
            self._functions[function] = lru_cache(TEXTS_KEPT)(function)
        return cast(F, self._functions[function])

    def instance(self, make: Callable[["Caches"], T]) -> T:
        """This workspace's own instance of something that keeps results, such as a parser."""
        if make not in self._objects:
            self._objects[make] = make(self)
        return cast(T, self._objects[make])

    def source(self, files: Files, path: Path) -> SourceFile:
        """The same object for as long as the file has the same bytes."""
        data = files.read_bytes(path)
        earlier, source = self._sources.get(path, (None, None))
        if source is None or earlier != data:
            replacement = _checked(files.read_text(path))
            if source:
                del self._derived[source]
            source, self._derived[replacement] = replacement, {}
            self._sources[path] = data, source
        return source

    def are_latest(self, sources: Iterable[SourceFile]) -> bool:
        """Whether each is still the cached object.

        A file that is edited and restored gets a new one.
        """
        return all(map(self._derived.__contains__, sources))

    def per_file(self, source: SourceFile, function: Callable[..., T], *others: Any) -> T:
        """`function(source, *others)`, which is kept until the file is edited."""
        derived, key = self._derived.get(source, {}), (function, *others)
        if key not in derived:
            derived[key] = function(source, *others)
        return cast(T, derived[key])


def _checked(source: SourceFile) -> SourceFile:
    if max(map(len, source.lines)) > MAX_LINE:
        line = next(n for n, text in enumerate(source.lines, 1) if len(text) > MAX_LINE)
        raise KitError(f"{source.name}:{line}: a line may have at most {MAX_LINE:,} characters")
    return source
