import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import kit
from kit.machine.machine import Machine
from kit.project.pipeline import build
from kit.project.watched import Watched
from kit.watch import file_watcher
from kit.watch.file_watcher import Watcher
from tests import watching

MAIN = """
    ORG &1900
    SEI : LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205 : LDA #&7D : STA &FE4E : CLI
    .idle JMP idle
    .irq INCLUDE "lib/body.asm"
    INCBIN "extra.bin"
    LDA #2 : STA &FE4D : RTI
"""
BASE = 12  # the handler's cycles without the two files


class Watch(watching.Watch):
    def __init__(self, *options):
        super().__init__("--frames", "5", "--no-browser", *options)

    def cycles(self):
        report = self.report()
        assert report["ok"], report["errors"]
        return report["handlers"][0]["cycles"]["max"] - BASE


@pytest.fixture
def start(save):
    save("kit.toml", 'sources = ["main.asm"]')
    save("main.asm", MAIN)
    save("lib/body.asm", "NOP")
    save("extra.bin", b"\xea")
    started = []
    yield lambda *options: started.append(Watch(*options)) or started[-1]
    for watch in started:
        watch.stop()


def in_place(path, text):
    path.write_text(text)


def by_rename(path, text):
    path.with_name(".swap").write_text(text)
    path.with_name(".swap").replace(path)


def after_a_backup(path, text):
    path.rename(path.with_name("body.asm~"))
    time.sleep(0.02)
    path.write_text(text)


def after_truncating(path, text):
    with path.open("w") as file:
        time.sleep(0.02)
        file.write(text)


def in_a_new_folder(path, text):
    shutil.rmtree(path.parent)
    path.parent.mkdir()
    path.write_text(text)


def through_a_link(path, text):
    Path("elsewhere").mkdir()
    Path("elsewhere/real.asm").write_text(text)
    path.unlink()
    path.symlink_to("../elsewhere/real.asm")


def test_every_way_of_saving_gives_one_rebuild(start):
    watch = start("--json")
    assert watch.cycles() == 4
    ways = in_place, by_rename, after_a_backup, after_truncating, in_a_new_folder, through_a_link
    for count, way in enumerate([*ways, in_place], 2):
        way(Path("lib/body.asm"), "NOP\n" * count)
        assert watch.cycles() == 2 * count + 2, way
    Path("main.asm").touch()
    Path("extra.bin").write_bytes(b"\xea\xea")
    assert watch.cycles() == 20


def test_slack_follows_the_result(start):
    watch, lines = start("--no-tests"), [""]
    while not lines[-1].startswith("slack:"):
        lines.append(watch.line())
    assert any("built and run" in line for line in lines)
    assert lines[-1].startswith("slack: irq could come")
    while not lines[-1].startswith("proof: irq: "):
        lines.append(watch.line())


def test_an_error_keeps_the_last_good_result(start, save):
    watch = start("--json", "--screenshot", "out.png")
    good = watch.report()
    picture = Path("out.png").read_bytes()
    for broken, message in [
        ("LDA #256", "0 to 255"),
        ("EQUB 2", "JAM"),
        ('INCLUDE "new/a.asm"', "cannot read"),
    ]:
        save("lib/body.asm", broken)
        report = watch.report()
        assert not report["ok"]
        assert message in report["errors"][0]["message"]
        assert report["handlers"] == good["handlers"]
    assert Path("out.png").read_bytes() == picture
    save("new/a.asm", "NOP : NOP")
    assert watch.report()["changes"] == ["irq 16 -> 18 cycles"]


def test_kit_toml_is_watched_even_when_broken(start, save):
    save("kit.toml", "sources = [")
    save("lib/body.asm", "FOR i, 1, N : NOP : NEXT")
    watch = start("--json")
    assert not watch.report()["ok"]
    save("kit.toml", 'sources = ["main.asm"]\n[defines]\nN = 5')
    assert watch.cycles() == 12


def test_a_file_that_the_running_program_missed_is_waited_for(save):
    load = "LDA #1 : LDX #LO(name) : LDY #HI(name) : JSR &FFBD"
    load += " : LDX #8 : JSR &FFBA : LDA #0 : JSR &FFD5"
    source, inputs = save("main.asm", f'ORG &1000 : {load} : .idle JMP idle : .name EQUS "D"'), {}
    Machine.of(build([source], {"machine": "x16", "dialect": "beebasm"}, Watched(inputs))).run(1)
    assert not Watcher().has_changed(inputs)
    save("d", b"data")
    assert Watcher().has_changed(inputs)


def test_a_file_is_followed_whatever_the_case_of_its_name(save):
    source, inputs = save("main.asm", 'ORG &2000 : INCLUDE "BODY.asm"'), {}
    with pytest.raises(kit.AssemblyError):
        build([source], {"machine": "6502", "dialect": "beebasm"}, Watched(inputs))
    for text in "NOP", "RTS":
        assert not Watcher().has_changed(inputs)
        save("Body.asm", text)
        assert Watcher().has_changed(inputs)
        build([source], {"machine": "6502", "dialect": "beebasm"}, Watched(inputs := {}))


def test_the_last_of_a_burst_of_saves_wins(start):
    watch = start("--json")
    watch.report()
    for count in range(2, 41):
        by_rename(Path("lib/body.asm"), "NOP\n" * count)
        time.sleep(0.003)
    while watch.cycles() != 82:
        pass
    time.sleep(0.7)
    assert watch.lines.empty()


def test_the_terminal_shows_what_changed(start, save):
    watch = start()
    while not watch.line().startswith("irq"):
        pass
    save("lib/body.asm", "BIT 0")
    shown = iter(watch.line, None)
    assert next(line for line in shown if "->" in line) == "irq 16 -> 17 cycles\n"


BUDGET = """
    from limits import MOST

    def test_budget(machine, spare):
        assert machine.run(frames=5).routine("irq").cycles.max <= MOST + spare
"""
SPARE = "import pytest\n@pytest.fixture\ndef spare(): return {}"


@pytest.fixture
def with_tests(start, save):
    save("tests/test_it.py", BUDGET)
    save("tests/limits.py", "MOST = 16")
    save("conftest.py", SPARE.format(0))


# Python runs this as each process starts, be it a command or one of its workers.
IMPORT_LOG = """
    import sys

    def log(event, arguments):
        if event == "import" and arguments[0] in ("llvmlite", "numba"):
            with open(__file__ + ".log", "a") as file:
                print(arguments[0], file=file)

    sys.addaudithook(log)
"""


def test_no_command_imports_numba_once_compiled(start, save, with_tests, command, monkeypatch):
    save("lib/body.asm", "FOR i, 1, N : NOP : NEXT")
    save("kit.toml", 'sources = ["main.asm"]\n[defines]\nN = 1')
    assert command("run", "--frames", "2").returncode == 0
    hook = save("hook/sitecustomize.py", IMPORT_LOG).resolve()
    monkeypatch.setenv("PYTHONPATH", str(hook.parent), prepend=os.pathsep)
    assert command("run", "--frames", "2").returncode == 0
    assert command("sweep", "--vary", "N=1..2", "--test", "tests/test_it.py").returncode == 0
    subprocess.run([sys.executable, "-m", "pytest", "-q"], check=True)
    watch = start("--json-tests")
    assert watch.cycles() == 4
    assert not watch.report()["tests"]["failed"]
    assert set(Path(f"{hook}.log").read_text().split()) == {"llvmlite"}


def test_tests_follow_each_save_with_the_new_code(start, save, with_tests):
    def news():
        tests = watch.report()["tests"]
        return len(tests["newly_failing"]), len(tests["failed"]), len(tests["newly_passing"])

    watch = start("--json-tests")
    assert watch.cycles() == 4
    assert news() == (0, 0, 0)
    save("lib/body.asm", "NOP : NOP")
    assert watch.cycles() == 6
    assert news() == (1, 1, 0)
    save("tests/limits.py", "MOST = 17")
    assert news() == (0, 1, 0)
    save("conftest.py", SPARE.format(1))
    assert news() == (0, 0, 1)
    save("tests/new/test_more.py", "def test_more(): assert False")
    assert news() == (1, 1, 0)


def test_a_failure_does_not_outlive_its_test_or_its_picture(start, save):
    watch = start("--json-tests")
    watch.report()
    save("test_it.py", "import os\ndef test_it(): assert os.path.exists('screen.png')")
    assert watch.report()["tests"]["failed"]
    save("screen.png", "")
    assert watch.report()["tests"]["newly_passing"]
    Path("screen.png").unlink()
    assert watch.report()["tests"]["failed"]
    save("lib/body.asm", "LDA #256")
    assert not watch.report()["ok"]
    Path("test_it.py").unlink()
    save("lib/body.asm", "NOP")
    assert watch.report()["ok"]
    tests = watch.report()["tests"]
    assert (tests["failed"], tests["gone"]) == ([], ["test_it.py::test_it"])


def test_json_has_one_line_for_each_rebuild_whatever_tests_do(start, save):
    save(
        "test_it.py",
        """
        import os, pathlib
        def test_it(capfd):
            with capfd.disabled():
                os.write(1, b"x")
            pathlib.Path("ran").touch()
        """,
    )
    watch = start("--json")
    report = watch.report()
    watching.wait_until(Path("ran").exists)
    while not report["last_tests"]:
        time.sleep(report["build"] ** 2 / 5)  # ever longer, since each save abandons the tests
        save("lib/body.asm", f"NOP ; {report['build']}")
        earlier, report = report, watch.report()
        assert (report["ok"], report["build"]) == (True, earlier["build"] + 1)
    assert report["last_tests"]["passed"] == 1


def test_tests_see_the_watchers_defines(start, save, with_tests):
    save("lib/body.asm", "N =? 1 : FOR i, 1, N : NOP : NEXT")
    watch = start("-D", "N=2")
    shown = iter(watch.line, None)
    failure = next(line for line in shown if line.startswith(("newly", "tests:")))
    assert failure == "newly fails: tests/test_it.py::test_budget: assert 18 <= (16 + 0)\n"


def test_a_save_abandons_a_long_run(start, save):
    watch = start("--json", "--frames", "100000000")
    time.sleep(1)
    save("lib/body.asm", "LDA #256")
    assert not watch.report()["ok"]
    save("lib/body.asm", "NOP")
    time.sleep(0.3)
    save("lib/body.asm", "EQUB 2")
    assert "JAM" in watch.report()["errors"][0]["message"]


def test_a_save_abandons_a_long_build(start, save):
    watch = start("--json")
    watch.report()
    save("lib/body.asm", "FOR i, 1, 400000 : j = i * i : k = j + i : NEXT : LDA #256")
    time.sleep(0.3)
    save("lib/body.asm", "NOP : NOP")
    report = watch.report()
    assert (report["build"], report["changes"]) == (2, ["irq 16 -> 18 cycles"])


def test_an_edit_that_keeps_the_size_and_time_of_an_old_file_is_seen(save, monkeypatch):
    monkeypatch.setattr(file_watcher, "COARSEST_FILE_TIME", 0)
    path, watcher = save("main.asm", "NOP"), Watcher()
    before = path.stat()
    time.sleep(0.05)
    assert not watcher.has_changed({path: b"NOP"})
    save("main.asm", "RTS")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert watcher.has_changed({path: b"NOP"})


@pytest.mark.skipif(os.name != "posix", reason="the step is for a POSIX shell")
def test_an_asset_is_converted_on_save_and_the_output_is_written(start, save):
    step = (
        'run = "cat art/*.txt > lib/body.asm"\ninputs = ["art/*.txt"]\noutputs = ["lib/body.asm"]'
    )
    save("kit.toml", f'sources = ["main.asm"]\noutput = "game.ssd"\n[[step]]\n{step}')
    save("art/a.txt", "NOP\n")
    watch = start("--json", "--no-tests")
    assert watch.cycles() == 4
    first = Path("game.ssd").read_bytes()
    save("art/b.txt", "NOP\n")
    assert watch.cycles() == 6
    second = Path("game.ssd").read_bytes()
    assert second != first
    Path("art/c.txt").symlink_to("a.txt")
    assert watch.cycles() == 8
    third = Path("game.ssd").read_bytes()
    save("kit.toml", Path("kit.toml").read_text().replace('.asm"\ninputs', '.asm; exit 1"\ninputs'))
    report = watch.report()
    assert (report["ok"], report["build"], bool(report["handlers"])) == (False, 4, True)
    assert Path("game.ssd").read_bytes() == third
