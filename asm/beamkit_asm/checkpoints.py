"""Lets long work on a thread be paused or ended, at points where that is harmless."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


@contextmanager
def checking(function: Callable[[], None]) -> Iterator[None]:
    """Call `function` at each `check()` on this thread. It may wait, or raise."""
    token = _check.set(function)
    try:
        yield
    finally:
        _check.reset(token)


def check() -> None:
    _check.get()()
