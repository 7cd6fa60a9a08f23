"""The process in which `kit watch` runs tests."""

import os
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from kit import processes
from kit.testing.messages import Finished, Started

NICENESS = 10


def serve(connection: Connection) -> None:
    with Path(os.devnull).open("wb") as nowhere:  # standard output belongs to the watcher's JSON
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)
    processes.lower_priority(NICENESS)  # a rebuild comes first
    processes.init_worker()
    from kit.testing import in_process_pytest
    from kit.testing.result_sender import ResultSender

    with suppress(EOFError):
        while True:
            if request := connection.recv():
                os.chdir(request.folder)
                connection.send(Started(""))
                sender = ResultSender(connection, request)
                error = in_process_pytest.run(["--continue-on-collection-errors"], sender)
                connection.send(Finished(error))
