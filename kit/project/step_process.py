"""Runs one command of a build, and puts back the files that it should not have changed."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from beamkit_asm.errors import Cancelled
from kit.project.exit_signals import tidied_by
from kit.project.steps import Command

WAIT_SECONDS = 0.02  # between looks at whether the build is still wanted
BYTES_SHOWN = 1 << 14  # from the end of what a command prints


def run(command: Command, folder: Path, is_cancelled: Callable[[], bool]) -> str:
    """Gives what it printed. Raises AssemblyError if it fails."""
    with TemporaryFile() as printed:
        try:
            process = subprocess.Popen(
                _arguments_of(command, folder / command.folder),
                shell=isinstance(command.run, str),
                cwd=folder / command.folder,
                env={**os.environ, "PATH": search_path(), **command.variables},
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                start_new_session=True,  # so that all that it starts can be stopped with it
            )
        except OSError as error:
            name = error.filename or command.run[0]  # Windows gives none
            raise command.error(f"cannot start: {name}: {error.strerror}") from None
        with tidied_by(lambda: stop(process)):
            while (status := _status_of(process)) is None:
                if is_cancelled():
                    raise Cancelled
        printed.seek(max(0, printed.seek(0, os.SEEK_END) - BYTES_SHOWN))
        text = printed.read().decode(errors="replace").replace("\r\n", "\n")
    if status:
        how = f"with exit status {status}" if status > 0 else f"on signal {-status}"
        last = text.strip().rpartition("\n")[2].strip()
        raise command.error(f"failed {how}{': ' * bool(last)}{last}", text)
    return text


def _arguments_of(command: Command, folder: Path) -> str | Sequence[str]:
    """Windows would look for a program beside Python and from our folder, not as the step does."""
    if sys.platform != "win32" or isinstance(command.run, str):
        return command.run
    name, *others = command.run
    program = name if Path(name).name == name else str(folder / name)
    return [shutil.which(program, path=search_path()) or name, *others]


def search_path() -> str:
    """`kit` and `python` are found even if their environment has not been activated."""
    return os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])


def _status_of(process: subprocess.Popen[bytes]) -> int | None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(WAIT_SECONDS)
    return process.returncode


def stop(process: subprocess.Popen[bytes]) -> None:
    """End a command, with every process that it has started."""
    if process.returncode is None:
        with suppress(OSError):  # it has just ended, which macOS reports as a PermissionError
            if sys.platform == "win32":
                taskkill = "taskkill", "/f", "/t", "/pid", str(process.pid)
                subprocess.run(taskkill, capture_output=True, check=False)
                process.kill()  # even if that failed
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.poll()  # to wait could be to wait for ourselves, in a signal's handler


class Originals:
    """A backup of some files with their times, so that even `make` sees no change afterwards."""

    def __init__(self, find: Callable[[], Iterable[Path]]) -> None:
        self._find = find
        self._files = {path: (path.read_bytes(), path.stat()) for path in find() if path.is_file()}
        self._kept: set[Path] = set()

    def keep(self, paths: Iterable[Path]) -> None:
        self._kept.update(paths)

    def changed(self, paths: Iterable[Path]) -> list[Path]:
        """Those of some files that were there before, with other contents."""
        return [p for p in paths if p in self._files and p.read_bytes() != self._files[p][0]]

    def restore(self) -> None:
        for path in {*self._files, *self._find()} - self._kept:
            with suppress(OSError):
                if path in self._files:
                    put_back(path, *self._files[path])
                else:
                    path.unlink()


def put_back(path: Path, data: bytes, status: os.stat_result) -> None:
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(status.st_mode)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
