"""Files that take the place of others only when they are whole."""

import os
import shutil
import signal
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import FrameType
from typing import Any, Self

_EXIT_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class AtomicWriter:
    """Leaves no temporary file, even after a signal whose handler exits without unwinding."""

    def __init__(self) -> None:
        self._temporaries: dict[Path, Path] = {}
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():  # no other may set a handler
            for number in _EXIT_SIGNALS:
                if (handler := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                    self._handlers[number] = handler
                    signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *exception: object) -> None:
        for temporary in self._temporaries.values():
            with suppress(OSError):
                temporary.unlink()
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        self.__exit__()
        signal.raise_signal(number)

    def add(self, target: Path, parts: Iterable[bytes]) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".kit-{os.urandom(8).hex()}.tmp")
        self._temporaries[target] = temporary
        with temporary.open("xb") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            file.writelines(parts)

    def commit(self, target: Path) -> None:
        self._temporaries[target].replace(target)
