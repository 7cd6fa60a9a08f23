"""Worker processes that never outlive the process that needs them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait


def cores() -> int:
    """Only Linux can say which of its cores a process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


def lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)


def init_worker(*stop_signals: Connection) -> None:
    """Leave Ctrl-C to the parent, and exit when that ends or sends on one of `stop_signals`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def exit_when_unwanted() -> None:
        wait([parent.sentinel, *stop_signals])
        os._exit(0)

    threading.Thread(target=exit_when_unwanted, daemon=True).start()
    # pytest collects garbage after each run. Importing the kit and freezing it keeps that short.
    import kit.machine.machine  # noqa: F401

    gc.freeze()


@contextmanager
def pool(workers: int) -> Iterator[Executor]:
    """Leaving it ends the workers at once, where a plain pool would wait for their work."""
    stop_signal, sender = multiprocessing.Pipe(duplex=False)
    workers = min(workers, 61)  # the most that Windows allows
    executor = ProcessPoolExecutor(workers, initializer=init_worker, initargs=(stop_signal,))
    with stop_signal, sender, executor:
        try:
            yield executor
        except BaseException:
            sender.send(None)
            raise
