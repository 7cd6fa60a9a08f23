"""Cleans up after a block, even if a signal ends the process without unwinding the stack."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_EXIT_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def tidied_by(tidy: Callable[[], object]) -> Iterator[None]:
    """`tidy` is called however the block ends, and perhaps twice."""
    handlers: dict[int, Any] = {}

    def finish() -> None:
        tidy()
        while handlers:
            signal.signal(*handlers.popitem())

    def on_signal(number: int, frame: FrameType | None) -> None:
        finish()
        signal.raise_signal(number)

    if threading.current_thread() is threading.main_thread():  # no other may set a handler
        for number in _EXIT_SIGNALS:
            if (handler := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                handlers[number] = handler
                signal.signal(number, on_signal)
    try:
        yield
    finally:
        finish()
