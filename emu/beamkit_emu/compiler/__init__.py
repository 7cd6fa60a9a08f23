"""How plain functions over state records become machine code.

Mark a function `@hot` to have it inlined into its callers, `@cold` to keep it out of line, or
`@entry_point` to call it from Python. The first two stay ordinary functions to Python.

The decorators compile nothing. Numba is imported when an entry point is first called, and only if
the cache lacks its object code.
"""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from beamkit_emu import cache
from beamkit_emu.compiler import native

Function = Callable[..., Any]
T = TypeVar("T")
F = TypeVar("F", bound=Function)

_is_inlined: dict[Function, bool] = {}
_jump_tables: dict[Function, tuple[Function, Sequence[tuple[int, ...]]]] = {}
_wiring: ContextVar[Mapping[Any, Any]] = ContextVar("wiring")
_loading = threading.Lock()


def hot(function: F) -> F:
    """Compile this into each of its callers."""
    _is_inlined[function] = True
    return function


def cold(function: F) -> F:
    """Compile this once, out of line. Its result has the type that its annotation gives."""
    _is_inlined[function] = False
    return function


def pin(default: F) -> F:
    """A function that each machine may replace with its own, such as a CPU's `read`.

    An entry point's wiring names the replacement, which is inlined unless it is marked `@cold`.
    A call from Python runs the default, except inside `with wired(...)`.
    """

    @wraps(default)
    def call(*arguments: Any) -> Any:
        return _wiring.get({}).get(call, default)(*arguments)

    return hot(cast(F, call))


@contextmanager
def wired(wiring: Mapping[Any, Any]) -> Iterator[None]:
    """Wire the pins for Python too, so that it can call a machine's functions as they are."""
    token = _wiring.set(wiring)
    try:
        yield
    finally:
        _wiring.reset(token)


def jump_table(body: Callable[..., T], cases: Sequence[tuple[int, ...]]) -> Callable[..., T]:
    """A function of (state, index, *more) that gives `body(state, *more, *cases[index])`.

    Each case gets a copy of the body with its numbers as constants, and the optimiser removes the
    branches that depend only on those. So a table-driven decoder costs a single jump.
    """

    def dispatch(state: Any, index: int, *more: int) -> T:
        return body(state, *more, *cases[index])

    _jump_tables[dispatch] = body, cases
    return dispatch


def entry_point(subject: str, wiring: Mapping[Any, Any] | None = None) -> Callable[[F], F]:
    """Compile and cache a function for Python to call. `subject` is for "Compiling ...".

    The function returns nothing, and each parameter is annotated with a state class or a list of
    one. `wiring` maps pins to their replacements. For a machine with two CPUs, it also maps the
    second CPU's state class to a wiring for the functions that take that class.
    """
    pins = wiring or {}

    def decorate(function: F) -> F:
        loaded: Callable[..., int] | None = None

        def call(*arguments: object) -> None:
            nonlocal loaded
            if loaded is None:
                with _loading:
                    loaded = loaded or native.load(_object_code(function, subject, pins), function)
            if loaded(*arguments):
                raise IndexError(f"an index is out of bounds in {subject}")

        return cast(F, call)

    return decorate


def _object_code(function: Function, subject: str, wiring: Mapping[Any, Any]) -> bytes:
    entry = cache.Entry(function, native.tool_files(), native.target())
    if code := entry.load():
        return code
    print(f"Compiling {subject} to machine code. This happens once.", file=sys.stderr)
    from beamkit_emu.compiler import translation

    code = translation.translate(function, wiring, _is_inlined, _jump_tables)
    try:
        entry.store(code)
    except OSError as error:
        print(
            f"The code cannot be saved in {entry.path.parent} ({error.strerror}), so each run will "
            "compile it again. Set NUMBA_CACHE_DIR to a folder that can be written.",
            file=sys.stderr,
        )
    return code
