import time
from pathlib import Path

import pytest

from kit.testing import suite_runner as testing

PASSING = "def test_fine(): pass\n"
WAITING = "import os, pathlib, time\ndef test_waits(machine):\n pathlib.Path('begun').touch()\n "


@pytest.fixture
def tester(save):
    save("kit.toml", 'sources = ["main.asm"]')
    save("main.asm", "ORG &1900 : .idle JMP idle")
    tester = testing.SuiteRunner()
    yield tester
    tester.close()


def finish(tester):
    tester.start(1, Path.cwd(), {})
    while not (tested := tester.poll()):
        time.sleep(0.01)
    return tested


def reasons(tested):
    return {each.name.rpartition("::")[2]: each.reason for each in tested.results}


def test_tests_that_exit_crash_or_hang_fail_and_the_rest_run(tester, save):
    save("test_it.py", PASSING)
    finish(tester)
    tester.timeout = 3
    save(
        "test_it.py",
        """
        import os, sys, time
        def test_exits(): sys.exit(1)
        def test_crashes(): os._exit(7)
        def test_hangs(): time.sleep(100)
        def test_fine(): pass
        """,
    )
    assert reasons(finish(tester)) == {
        "test_exits": "SystemExit: 1",
        "test_crashes": "it ended its process, with status 7",
        "test_hangs": "it did not finish in 3 s",
        "test_fine": "",
    }


def test_files_that_cannot_be_imported(tester, save):
    save("test_it.py", PASSING)
    save("test_broken.py", "def (")
    assert reasons(finish(tester)) == {
        "test_broken.py": "SyntaxError: invalid syntax",
        "test_fine": "",
    }
    for conftest, error in [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(4)", "status 4")]:
        save("conftest.py", conftest)
        assert error in finish(tester).error
    save("conftest.py", "")
    assert finish(tester).newly_failing == []


@pytest.mark.parametrize("wait", ["machine.run(frames=10**9)", "time.sleep(100)"])
def test_a_new_run_abandons_the_old(tester, save, wait):
    save("test_it.py", WAITING + wait)
    tester.start(1, Path.cwd(), {})
    while not Path("begun").exists():
        assert not tester.poll()
        time.sleep(0.01)
    save("test_it.py", PASSING)
    assert reasons(finish(tester)) == {"test_fine": ""}


def test_the_process_is_kept_warm_but_not_for_ever(tester, save, monkeypatch):
    monkeypatch.setattr(testing, "RUNS_PER_PROCESS", 2)
    save("test_it.py", "import os\ndef test_it(): raise Exception(os.getpid())")
    first, second, third = (reasons(finish(tester)) for _ in range(3))
    assert first == second != third
