"""The process in which `kit watch` runs tests.

It answers each `Request` with a `Started` and a `Result` for each test, and then `Finished`.
Anything that is sent to it in the meantime abandons the run.
"""

import os
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from kit import processes

NICENESS = 10


class Request(NamedTuple):
    folder: Path
    options: dict[str, Any]
    done: frozenset[str] = frozenset()  # by a process that was lost in mid-run


class Started(NamedTuple):
    test: str  # empty while pytest is between tests, or collecting them


class Finished(NamedTuple):
    error: str | None


def serve(connection: Connection) -> None:
    with Path(os.devnull).open("wb") as nowhere:  # standard output belongs to the watcher's JSON
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    if hasattr(os, "nice"):
        os.nice(NICENESS)  # a rebuild comes first
    processes.become_worker()
    from kit.testing import embedded
    from kit.testing.relay import Relay

    with suppress(EOFError):
        while True:
            if request := connection.recv():
                os.chdir(request.folder)
                connection.send(Started(""))
                relay = Relay(connection, request)
                connection.send(Finished(embedded.run(["--continue-on-collection-errors"], relay)))
