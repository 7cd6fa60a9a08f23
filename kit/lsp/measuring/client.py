"""The server's end of the process that measures."""

import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from kit.lsp.measuring.results import Measurement, MeasureRequest

# Without -P, Python would import from the current folder, which is the project's.
_COMMAND = sys.executable, "-P", "-m", "kit.lsp.measuring.worker"


class MeasuringClient:
    """The worker starts with the first request, and ends when the server does."""

    def __init__(self, on_measurement: Callable[[Measurement], object]) -> None:
        """`on_measurement` is called on another thread."""
        self._on_measurement = on_measurement
        self._process: subprocess.Popen[bytes] | None = None
        self._sender = ThreadPoolExecutor(1)  # a pipe holds less than a request may

    def request(self, request: MeasureRequest) -> None:
        self._sender.submit(self._send, request)

    def cancel(self) -> None:
        self._sender.submit(self._send, None)

    def _send(self, request: MeasureRequest | None) -> None:
        if request and (self._process is None or self._process.poll() is not None):
            self._process = subprocess.Popen(
                _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            threading.Thread(target=self._receive, args=[self._process], daemon=True).start()
        if self._process and self._process.stdin:
            with suppress(OSError):
                pickle.dump(request, self._process.stdin)
                self._process.stdin.flush()

    def _receive(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._on_measurement(pickle.load(process.stdout))
