"""Runs pytest again and again in one process, silently, and each time on the code as it is now."""

import importlib
import io
import linecache
import re
import shutil
import site
import sys
import sysconfig
import tempfile
import threading
import uuid
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

OWN_PACKAGES = "beamkit_asm", "beamkit_emu", "beamkit_pytest", "kit"

# A project's `addopts` may ask for workers, a debugger or an early stop, which suit only a person.
_OPTIONS = {
    "numprocesses": 0,
    "dist": "no",
    "usepdb": False,
    "maxfail": 0,
    "update_screens": False,
    "update_audio": False,
}
# pytest warns that the kit was imported before it, and a project may turn warnings into errors.
_ARGUMENTS = "-qq", "--color=no", "--tb=short", "-W", "ignore::pytest.PytestAssertRewriteWarning"
_lock = threading.Lock()  # pytest changes the streams and modules of the whole process


class _OverrideOptions:
    @pytest.hookimpl(wrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        vars(config.option).update(_OPTIONS)
        return (yield)


def run(arguments: Sequence[str], plugin: object) -> str | None:
    """Returns pytest's error if it could not run the tests. `plugin` receives their results."""
    output, errors = io.StringIO(), io.StringIO()
    with (
        _lock,
        _fresh_imports(),
        _temporary_cache() as cache,
        redirect_stdout(output),
        redirect_stderr(errors),
    ):
        line = [*_ARGUMENTS, "-o", f"cache_dir={cache}", *arguments]
        status = pytest.main(line, [_OverrideOptions(), plugin])
    codes = pytest.ExitCode
    if status in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED):
        return None
    return (
        _error_summary(errors.getvalue(), output.getvalue()) or f"pytest's status was {int(status)}"
    )


def _error_summary(errors: str, output: str) -> str:
    """pytest's complaint, and the exception behind it if there is one, in one line."""
    complaints = errors.strip().splitlines()[:2] or re.findall(r"(?m)^!+ (.*) !+$", output)
    exceptions = re.findall(r"(?m)^(?:E  |INTERNALERROR>) +(\S.*)", errors + output)
    lines = dict.fromkeys(line.strip() for line in [*complaints, *exceptions[-1:]])
    return "; ".join(lines).removeprefix("ERROR: ")


def reason_of(report: pytest.TestReport | pytest.CollectReport) -> str:
    """Why a test failed or was skipped, in one line."""
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2].removeprefix("Skipped: ")
    crash = getattr(report.longrepr, "reprcrash", None)
    marked = re.findall(r"(?m)^E +(\S.*)", report.longreprtext)
    text = crash.message if crash else marked[-1] if marked else report.longreprtext
    return re.sub(r"^(AssertionError|Failed|kit\.errors\.\w+): ", "", text.strip().split("\n")[0])


@contextmanager
def _temporary_cache() -> Iterator[Path]:
    """pytest makes the folder only as it finishes, so a process that is killed leaves none."""
    path = Path(tempfile.gettempdir(), f"beamkit-{uuid.uuid4().hex}")
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


@contextmanager
def _fresh_imports() -> Iterator[None]:
    """Forget the user's modules afterwards, so that the next run imports them again."""
    modules, path, wrote_none = set(sys.modules), sys.path[:], sys.dont_write_bytecode
    # Cached bytecode is trusted if a file's size and its time in whole seconds are the same.
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    linecache.clearcache()
    try:
        yield
    finally:
        for name in [name for name in set(sys.modules) - modules if _is_users(name)]:
            del sys.modules[name]
        sys.path[:], sys.dont_write_bytecode = path, wrote_none


def _is_users(name: str) -> bool:
    """Libraries stay loaded: that is what makes the process warm, and many cannot load twice."""
    return is_users_file(getattr(sys.modules[name], "__file__", None) or "", name)


def is_users_file(file: str, module: str) -> bool:
    if not file.endswith(".py") or module.partition(".")[0] in OWN_PACKAGES:
        return False
    libraries = sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()
    return not any(map(Path(file).is_relative_to, libraries))
