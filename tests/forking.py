"""Runs `python -m MODULE` without the half second that Python takes to import the kit.

Each process is forked from a server that has imported `preloading.py`. A new Python is started
instead where nothing can be forked, or when a test has changed a variable that is read on start-up.
"""

import multiprocessing
import os
import runpy
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import cache
from multiprocessing import forkserver
from pathlib import Path

PATIENCE = 120  # seconds, in which a machine can be compiled


def _start_up_variables():
    names = {name for name in os.environ if name.startswith(("PYTHON", "NUMBA"))}
    return {name: os.environ[name] for name in names - {"PYTHONDONTWRITEBYTECODE"}}


_AS_AT_FIRST = _start_up_variables()


def start(module, *arguments):
    """Gives a `Popen`, or its like, with text pipes as its `stdout` and `stderr`."""
    words = [module, *map(str, arguments)]
    if sys.platform != "win32" and _start_up_variables() == _AS_AT_FIRST:
        return _Forked(words)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-m", *words], text=True, **pipes)


def run(module, *arguments):
    with start(module, *arguments) as process, ThreadPoolExecutor() as threads:
        outputs = threads.submit(process.stdout.read), threads.submit(process.stderr.read)
        try:
            status = process.wait(PATIENCE)
        finally:
            process.kill()
    return subprocess.CompletedProcess(process.args, status, *(each.result() for each in outputs))


@cache
def _context():
    forkserver.set_forkserver_preload(["tests.preloading"])
    with chdir(Path(__file__).parents[1]):  # where the server can find that module
        forkserver.ensure_running()
    return multiprocessing.get_context("forkserver")


class _Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, words):
        (out, child_out), (errors, child_errors) = (multiprocessing.Pipe(False) for _ in range(2))
        with out, child_out, errors, child_errors:
            arguments = words, dict(os.environ), child_out, child_errors
            self._process = _context().Process(target=_become, args=arguments)
            self._process.start()
            self.stdout, self.stderr = (os.fdopen(os.dup(each.fileno())) for each in (out, errors))
        self.args, self.pid = words, self._process.pid

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self.stdout, self.stderr:
            self.wait()

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _become(words, environment, *pipes):
    """This runs in the new process, which multiprocessing has moved to the test's folder."""
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, pipe in enumerate(pipes, 1):
        with pipe:
            os.dup2(pipe.fileno(), descriptor)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w")
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", buffering=1, errors="backslashreplace")
    sys.argv = words
    sys.path.insert(0, str(Path.cwd()))
    del sys.modules["tests"]  # the project may have a folder of that name
    runpy.run_module(words[0], run_name="__main__", alter_sys=True)
