import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

import kit
from kit.project import steps
from kit.project.pipeline import build
from kit.project.watched import Watched

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these steps are for a POSIX shell")

COPY = """
    sources = ["main.asm"]
    output = "main.bin"

    [[step]]
    run = "echo run >> runs.log; cat art/*.txt > made/art.bin"
    inputs = ["art/*.txt"]
    outputs = ["made/art.bin"]
"""
# The second stage takes in the first one's code, which a command has put a byte after.
STAGES = """
    sources = ["disc.asm"]
    output = "game.ssd"

    [[step]]
    sources = ["game.asm"]

    [[step]]
    run = "echo run >> runs.log; (cat GAME; printf x) > SIGNED"
    inputs = ["GAME"]
    outputs = ["SIGNED"]
"""
GAME = """
    COUNT =? 2
    ORG &2000
    .start JSR wait : JMP start
    .wait LDX #COUNT  ; @cycles <= 100
    .loop DEX : BNE loop : RTS
    SAVE "GAME", start, P%
"""


@pytest.fixture(autouse=True)
def own_records(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def copying(save):
    save("kit.toml", COPY)
    save("main.asm", 'ORG &2000 : .start JMP start : INCBIN "made/art.bin"')
    save("art/a.txt", "A")


@pytest.fixture
def staged(save):
    save("kit.toml", STAGES)
    save("game.asm", GAME)
    save("disc.asm", 'ORG &2000 : .file INCBIN "SIGNED" : SAVE "GAME", file, P%')


def runs():
    return Path("runs.log").read_text().count("run")


def art():
    return kit.assemble(".").binary[3:]


def with_step(save, step, source="ORG 0 : RTS"):
    save("main.asm", source)
    save("kit.toml", f'sources = ["main.asm"]\n\n[[step]]\n{step}\n')


def test_a_step_runs_again_only_if_an_input_changes(copying, save):
    assert (art(), art(), runs()) == (b"A", b"A", 1)
    save("art/a.txt", "A")
    assert (art(), runs()) == (b"A", 1)
    save("art/a.txt", "B")
    assert (art(), runs()) == (b"B", 2)
    save("art/b.txt", "C")
    assert (art(), runs()) == (b"BC", 3)
    Path("art/a.txt").unlink()
    assert (art(), runs()) == (b"C", 4)


def test_a_lost_output_or_another_command_runs_it_again(copying, save):
    art()
    Path("made/art.bin").unlink()
    assert art() == b"A"
    save("kit.toml", COPY.replace("cat art/*.txt", "printf Z"))
    assert art() == b"Z"
    save("kit.toml", COPY)
    assert art() == b"A"


def test_a_step_runs_in_the_projects_folder(copying, tmp_path, monkeypatch):
    monkeypatch.chdir("art")
    assert kit.assemble(tmp_path).binary[3:] == b"A"
    assert kit.assemble("../main.asm").binary[3:] == b"A"


def test_a_step_that_fails_shows_its_output_and_leaves_the_old_files(copying, save, command):
    assert command("build").returncode == 0
    failing = "echo half > made/art.bin; echo one; echo two >&2; exit 3;"
    save("kit.toml", COPY.replace("echo run", f"{failing} echo"))
    result = command("build")
    assert result.returncode == 1
    assert "kit.toml:5:1: error: the step `echo half" in result.stderr
    assert "failed with exit status 3: two" in result.stderr
    assert "  | one\n  | two\n" in result.stderr
    assert Path("made/art.bin").read_bytes() == Path("main.bin").read_bytes()[3:] == b"A"


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('run = ["no-such-tool"]', "cannot start: no-such-tool"),
        ('run = "true"\ninputs = ["tilse.png"]', "the input 'tilse.png', which is not there"),
        ('run = "true"\noutputs = ["a.bin"]', "did not make its output 'a.bin'"),
        ('run = "true"\ninput = []', r"kit.toml:5:1: .*did you mean 'inputs'"),
        ("run = 3", "'run' must be a command"),
        ("inputs = []", "either a command to `run`, or `sources`"),
        ('run = "true"\nmachine = "gb"', "go above the first table"),
        ("sources = [{ defines = {} }]", "needs a name"),
        ('sources = ["main.asm"]\n[[step]]\nrun = "true"', "kit.toml:6:1: .* list its `outputs`"),
    ],
)
def test_a_wrong_step_is_named(save, step, message):
    with_step(save, step)
    with pytest.raises(kit.AssemblyError, match=message):
        kit.assemble(".")


def test_with_no_inputs_a_step_follows_the_files_that_it_names(save):
    with_step(save, 'run = "cp a.txt a.bin"\noutputs = "a.bin"', 'ORG 0 : INCBIN "a.bin"')
    for text in b"1", b"2":
        save("a.txt", text)
        assert kit.assemble(".").binary == text


@pytest.mark.parametrize("run", ['"cp {file} {stem}.bin"', '["cp", "{file}", "{stem}.bin"]'])
def test_names_reach_a_command_as_text(save, run):
    names = [
        "a b",
        "$(touch hit)",
        "`touch hit`",
        "x;touch hit",
        "it's",
        '"',
        "-r",
        "[1]",
        "{file}",
    ]
    for name in names:
        save(f"{name}.txt", name)
    with_step(save, f'each = "*.txt"\nrun = {run}\noutputs = ["{{stem}}.bin"]')
    kit.assemble(".")
    assert [Path(f"{name}.bin").read_text() for name in names] == names
    assert not Path("hit").exists()


def test_each_file_has_a_command_of_its_own(save):
    step = 'each = "*.txt"\nrun = "echo run >> runs.log; cp {file} {name}.out.txt"'
    with_step(save, step + '\noutputs = ["{name}.out.txt"]')
    for name, total in [("a", 1), ("b", 2), ("a", 3)]:
        save(f"{name}.txt", str(total))
        kit.assemble(".")
        assert runs() == total


def test_a_file_that_two_steps_write_is_made_from_the_first_ones_version(save):
    first = 'run = "cp a.txt a.bin"\ninputs = ["a.txt"]\noutputs = ["a.bin"]'
    second = 'run = "cat b.txt >> a.bin"\ninputs = ["a.bin", "b.txt"]\noutputs = ["a.bin"]'
    with_step(save, f"{first}\n[[step]]\n{second}", 'ORG 0 : INCBIN "a.bin"')
    for a, b in [(b"1", b"2"), (b"1", b"2"), (b"1", b"3"), (b"4", b"3")]:
        save("a.txt", a)
        save("b.txt", b)
        assert kit.assemble(".").binary == Path("a.bin").read_bytes() == a + b


def test_a_new_file_is_noticed_and_an_output_is_not(save):
    with_step(save, 'run = "date > b.txt"\ninputs = ["*.txt"]\noutputs = ["b.txt"]')
    watched = Watched()
    build(["."], {}, watched)
    assert not watched.has_new_matches()
    save("a.txt", "")
    assert watched.has_new_matches()


def test_processes_that_start_together_run_a_step_once(copying, save):
    save("kit.toml", COPY.replace("echo run", "sleep 0.3; echo run"))
    builds = [subprocess.Popen([sys.executable, "-m", "kit", "build"]) for _ in range(3)]
    assert [each.wait() for each in builds] == [0, 0, 0]
    assert runs() == 1


def test_ctrl_c_stops_a_step_and_puts_back_its_output(save):
    save("a.bin", "old")
    with_step(save, 'run = "echo new > a.bin; echo $$ > pid; sleep 60"\noutputs = ["a.bin"]')
    process = subprocess.Popen([sys.executable, "-m", "kit", "build"])
    while not (Path("pid").exists() and Path("pid").read_text()):
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait(10) == 130
    assert Path("a.bin").read_text() == "old"


def test_each_stage_has_its_lines_and_annotations(staged):
    debugger = kit.debug(".")
    debugger.break_at("loop")
    debugger.run()
    assert str(debugger.source) == "game.asm:5"
    machine = debugger.machine
    assert machine.run(frames=1).routine("wait").cycles.max == 2 + 5 + 4 + 6
    assert [each.most for each in machine.program.annotations.cycles] == [100]
    assert Path("SIGNED").read_bytes() == Path("GAME").read_bytes() + b"x"


def test_a_define_reaches_every_stage_and_leaves_the_files_alone(staged):
    kit.boot(".")
    signed = Path("SIGNED").read_bytes()
    for _ in range(2):
        machine = kit.boot(".", defines={"COUNT": 3})
        assert machine.run(frames=1).routine("wait").cycles.max == 2 + 5 + 5 + 4 + 6
    kit.boot(".")
    assert (Path("SIGNED").read_bytes(), runs()) == (signed, 2)
    with pytest.raises(kit.UsageError, match="never uses 'CUONT'"):
        kit.boot(".", defines={"CUONT": 3})


def test_an_error_in_the_last_stage_leaves_the_earlier_ones_files(staged, save):
    kit.assemble(".")
    before = Path("GAME").read_bytes(), Path("SIGNED").read_bytes()
    save("game.asm", GAME.replace("=? 2", "=? 5"))
    save("disc.asm", "LDA nowhere")
    with pytest.raises(kit.AssemblyError):
        kit.assemble(".")
    assert (Path("GAME").read_bytes(), Path("SIGNED").read_bytes()) == before


def test_a_name_that_two_stages_use_needs_its_stage(staged, save):
    save("other.asm", 'ORG &3000 : .wait RTS : SAVE "OTHER", wait, P%')
    save("kit.toml", STAGES + '\n    [[step]]\n    sources = ["other.asm"]\n')
    program = kit.assemble(".")
    assert (program.address_of("game.wait"), program.address_of("other.wait")) == (0x2006, 0x3000)
    with pytest.raises(kit.KitError, match="could be any of"):
        program.address_of("wait")


def test_with_no_sources_the_steps_make_the_output(staged, save, command):
    last = '[[step]]\nsources = ["disc.asm"]\noutput = "game.ssd"\n'
    patch = '[[step]]\nrun = "printf x >> game.ssd"\ninputs = ["game.ssd"]\noutputs = ["game.ssd"]'
    stages = STAGES.replace('sources = ["disc.asm"]', "").replace("    ", "")
    save("kit.toml", f"{stages}{last}{patch}")
    for _ in range(2):
        assert "Wrote game.ssd" in command("build").stdout
        assert len(Path("game.ssd").read_bytes()) % 256 == 1
    assert json.loads(command("cycles", ".", "wait", "--json").stdout)["ok"]


def test_a_source_may_have_settings_of_its_own(save):
    save("part.s", '.include "value.inc"\n.byte BASE + OWN + VALUE')
    save("one/value.inc", "VALUE = 1")
    save("two/value.inc", "VALUE = 2")
    sources = """[
        { file = "part.s", defines = { OWN = 16 }, include = ["one"] },
        { file = "part.s", defines = { OWN = 32 }, folder = "two" },
    ]"""
    save("kit.toml", f'machine = "6502"\nsources = {sources}\n[defines]\nBASE = 64')
    assert kit.assemble(".").binary == bytes([64 + 16 + 1, 64 + 32 + 2])
    assert kit.assemble(".", defines={"OWN": 0}).binary == bytes([65, 66])


def test_on_windows_a_line_names_its_inputs_with_backslashes(tmp_path, monkeypatch):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/tiles.py").touch()
    monkeypatch.setattr(steps, "os", SimpleNamespace(sep="\\", path=os.path))
    named = steps.files_named_in(r"python tools\tiles.py", tmp_path)
    assert list(named) == [tmp_path / "tools/tiles.py"]


def test_a_step_says_that_it_runs_and_which_files_it_changed(copying, save, capsys):
    running = "Running the step `echo run >> runs.log; cat art/*.txt > made/art.bin`\n"
    for text, said in (
        ("A", running),
        ("A", ""),
        ("B", f"{running}The step changed made/art.bin.\n"),
    ):
        save("art/a.txt", text)
        kit.assemble(".")
        assert capsys.readouterr() == ("", said)
