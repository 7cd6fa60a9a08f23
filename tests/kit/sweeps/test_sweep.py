import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest

import kit

SOURCE = """
    N =? 1 : M =? 1 : SAME =? 0
    ORG &1900
    LDA #N * M : STA &70
    IF N = 7 : EQUB 2 + 0 * SAME : ENDIF
    .idle JMP idle
"""
TESTS = """
    import os, pathlib, time
    import kit, pytest

    @pytest.mark.kit("elsewhere.asm", defines={"N": 99, "M": 1})
    def test_product(machine):
        print("noise")
        assert 3 <= machine.memory[0x70] <= 5, "out of range"

    def test_skipped(machine):
        pytest.skip("not today")

    def test_without_a_machine():
        pass

    def test_exits(machine):
        os._exit(3)

    def test_picture(machine):
        kit.assert_screen(machine, "a.png")

    def test_hangs(machine):
        pathlib.Path(f"{os.getpid()}.pid").touch()
        time.sleep(100)

    class TestOwn:
        @pytest.fixture
        def machine(self):
            return 1

        def test_it(self, machine):
            pass
"""
CLEAN_SPLIT = """
    def test_clean(machine):
        for _ in range(6):
            machine.run(frames=1)
            rows = machine.display
            assert (rows[:190] == rows[0]).all() and (rows[192:] == rows[-1]).all()
            assert not rows[190:192].any()
"""
PRODUCT = "check_it.py::test_product"
EXECUTORS = {
    "default": nullcontext,
    "threads": lambda: ThreadPoolExecutor(2),
    "spawned": lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
}


@pytest.fixture(autouse=True)
def project(save):
    save("main.asm", SOURCE)
    save("check_it.py", TESTS)


def spans(ranges):
    return [(each.first, each.last, each.verdict) for each in ranges]


@pytest.mark.parametrize("kind", EXECUTORS)
def test_any_executor_gives_the_same_ranges(kind, save):
    told = []
    settings = {"vary": {"N": range(-1, 9)}, "start": "idle"}
    with EXECUTORS[kind]() as executor:
        settings["executor"] = executor
        tested = kit.sweep("main.asm", test=PRODUCT, progress=lambda *n: told.append(n), **settings)
        plain = kit.sweep("main.asm", frames=1, **settings)
        save("check_it.py", TESTS.replace("3 <=", "4 <="))
        edited = kit.sweep("main.asm", test=PRODUCT, **settings)
    assert spans(tested.ranges) == [
        (-1, -1, "build-error"),
        (0, 2, "test-failed"),
        (3, 5, "passed"),
        (6, 6, "test-failed"),
        (7, 7, "run-error"),
        (8, 8, "test-failed"),
    ]
    assert tested.outcomes[1].reason == "test_product: out of range"
    assert "main.asm:4: a JAM" in tested.outcomes[8].reason
    assert (told[0], told[-1]) == ((0, 10), (10, 10))
    assert list(map(str, plain.passing)) == ["N=0..6", "N=8"]
    assert spans(edited.passing) == [(4, 5, "passed")]


def test_two_names_make_a_grid(command):
    varied = "--vary", "M=1..2", "--vary", "N=$0..6"
    result = command("sweep", "main.asm", *varied, "--from", "idle", "--test", PRODUCT)
    assert result.returncode == 0
    assert "N \\ M  1 2\n 0..1  . .\n    2  . #\n 3..5  # .\n    6  . .\n" in result.stdout
    assert "pass  M=1 N=3..5\npass  M=2 N=2\n" in result.stdout
    assert "14/14" in result.stderr


def test_json_and_the_status_when_nothing_passes(command):
    options = "--vary", "N=1..5:2", "-D", "M=9", "--from", "idle", "--test", PRODUCT, "--json"
    result = command("sweep", "main.asm", *options)
    found = json.loads(result.stdout)
    assert (result.returncode, found["ok"], found["vary"]) == (1, False, {"N": [1, 3, 5]})
    assert found["failing"][0]["reason"] == "test_product: out of range"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"vary": {"SAMEE": [1]}}, "never uses 'SAMEE'.*SAME"),
        ({"vary": {"N": [1, 2], "SAME": [1, 2]}}, "every value of 'SAME' builds the same"),
        ({"vary": {"N": []}}, "no values"),
        ({"vary": {"N": range(10**12)}}, "at most"),
        ({"start": "idel"}, "no label is called 'idel'"),
        ({"defines": {"M": "text"}}, r"main\.asm:3:\d+: error"),
        ({"test": "missing.py"}, "not found"),
        ({"test": "check_it.py::test_missing"}, "not found"),
        ({"test": "broken.py"}, "SyntaxError"),
        ({"test": "check_it.py::test_skipped"}, "skipped for every value: not today"),
        ({"test": "check_it.py::test_without_a_machine"}, "does not use"),
        ({"test": "check_it.py::TestOwn"}, "does not use"),
        ({"test": "check_it.py::test_exits"}, "worker process ended"),
    ],
)
def test_a_sweep_that_would_mean_nothing_is_refused(settings, message, save):
    save("broken.py", "def (")
    with pytest.raises(kit.KitError, match=message):
        kit.sweep("main.asm", **{"vary": {"N": [1, 2]}, "frames": 1} | settings)


@pytest.mark.parametrize("text", ["N", "N=1", "N=2..1", "N=1..x", "N=1..2.5", "N=1..4:0", "=1..2"])
def test_a_bad_range_is_wrong_usage(command, text):
    assert command("sweep", "main.asm", "--vary", text).returncode == 2


def test_a_projects_pytest_options_neither_start_workers_nor_write_pictures(save):
    pytest.importorskip("xdist")
    save("pytest.ini", "[pytest]\naddopts = -n 2 -x --lf --update-screens\nfilterwarnings = error")
    result = kit.sweep("main.asm", vary={"N": [1, 2]}, test="check_it.py::test_picture")
    assert spans(result.ranges) == [(1, 2, "test-failed")]
    assert not list(Path().glob("*.png"))


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_no_worker_is_left_behind(name, status):
    options = "--vary", "N=1..6", "--test", "check_it.py::test_hangs"
    line = [sys.executable, "-m", "kit", "sweep", "main.asm", *options]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        while not list(Path().glob("*.pid")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
        _, errors = process.communicate(timeout=50)  # which ends when no worker holds the pipe
    assert process.returncode == status
    assert "Traceback" not in errors


def test_the_game_boy_probes_last_safe_value(data):
    result = kit.sweep(data / "probes/gb/fb.asm", machine="gb", vary={"M": range(21)})
    assert spans(result.ranges) == [(0, 11, "passed"), (12, 20, "hazard")]


def test_the_bbc_probes_clean_range(data, save):
    result = kit.sweep(
        data / "probes/bbc/split.6502",
        defines={"GUARD": 2},
        vary={"T1": range(14530, 14590)},
        start="idle",
        settle=4,
        test=save("check_split.py", CLEAN_SPLIT),
    )
    assert spans(result.passing) == [(14539, 14580, "passed")]
