"""`kit watch`, in a process of its own."""

import json
import queue
import signal
import threading
import time

from tests import forking


class Watch:
    """`lines` has its standard output, and `said` all its standard error so far."""

    def __init__(self, *options):
        self.process = forking.start("kit", "watch", *options)
        self.lines, self.said = queue.Queue(), ""
        self._readers = [threading.Thread(target=each) for each in (self._listen, self._collect)]
        for reader in self._readers:
            reader.start()

    def _listen(self):
        for line in self.process.stderr:
            self.said += line

    def _collect(self):
        for line in self.process.stdout:
            self.lines.put(line)

    def line(self):
        return self.lines.get(timeout=forking.PATIENCE)

    def report(self):
        return json.loads(self.line())

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        with self.process:
            assert self.process.wait(forking.PATIENCE) == 130, self.said
            for reader in self._readers:
                reader.join()
        assert "Traceback" not in self.said


def wait_until(condition):
    """Gives the condition's first true value."""
    deadline = time.monotonic() + forking.PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result
