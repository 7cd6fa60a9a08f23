import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

import kit
from kit.project import defines, outputs

SOURCE = 'N =? 1\nORG &1900\n.start LDA #N : RTS\nSAVE "CODE", start, P%\n'


def test_run_prints_the_handlers_and_saves_the_picture(command):
    result = command("run", "elite-split", "--screenshot", "out.png")
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["timer", "System", "VIA", "T1", "1.0", "91"] in [row[:6] for row in rows]
    colours = {colour for _, colour in Image.open("out.png").getcolors()}
    assert colours == {(0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 255, 0), (255, 255, 0)}


def test_json_is_all_that_goes_to_standard_output(command, save):
    command("new", ".")
    Path("split.asm").write_text(Path("split.asm").read_text() + 'PRINT "[red]hello"\n')
    result = command("run", "--json", "--frames", "12", "-D", "T1=&3832")
    report = json.loads(result.stdout)
    timer = report["handlers"][2]
    assert (report["ok"], report["frames"], timer["name"]) == (True, 12, "timer")
    assert (timer["cycles"]["max"], timer["lines"]) == (91, [187])
    assert "[red]hello" in result.stderr


def test_json_reports_a_failure(command, save):
    result = command("run", save("bad.asm", "ORG &900\nNOP\nEQUB 2"), "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"], report["errors"][0]["source"]["line"]) == (1, False, 3)
    assert result.stderr.startswith("bad.asm:3:1: error: a JAM")


def test_build_writes_each_format(command, save):
    source = save("my prøgram.asm", SOURCE)
    assert command("build", source, "-o", "a.bin", "-D", "N=$10").returncode == 0
    command("build", source, "-o", "out/a.ssd", "--listing", "a.txt", "--symbols", "a.labels")
    assert Path("a.bin").read_bytes() == b"\xa9\x10\x60"
    assert "A9 01                2" in Path("a.txt").read_text()
    assert kit.boot("out/a.ssd", labels="a.labels").call("start").a == 1


def test_with_no_output_each_save_is_a_file_inside_the_project(command, save):
    command("build", save("a.asm", SOURCE))
    assert Path("CODE").read_bytes() == b"\xa9\x01\x60"
    result = command("build", save("b.asm", SOURCE.replace("CODE", "../CODE")))
    assert "b.asm:4:1: error: '../CODE' is outside the project's folder" in result.stderr


def test_a_failed_build_leaves_earlier_output_whole(command, save):
    save("a.ssd", b"earlier")
    save("a.txt", b"earlier")
    for broken in SOURCE + "LDA #256", SOURCE.replace("CODE", "TOOLONGX"):
        assert (
            command("build", save("a.asm", broken), "-o", "a.ssd", "--listing", "a.txt").returncode
            == 1
        )
        assert Path("a.ssd").read_bytes() == Path("a.txt").read_bytes() == b"earlier"


def test_no_output_is_replaced_unless_all_can_be(save):
    first = save("first.bin", b"earlier")
    with pytest.raises(kit.KitError, match="cannot write"):
        outputs.write({first: b"new", first / "inside": b"new"})
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [
        (first.name, b"earlier")
    ]


def test_an_input_is_never_overwritten(command, save):
    source = save("a.asm", SOURCE)
    assert "will not be overwritten" in command("build", source, "--listing", source).stderr
    assert command("build", source, "--symbols", save("other.asm", "NOP")).returncode == 2
    assert source.read_text() == SOURCE


def test_new_copies_a_sample_and_overwrites_nothing(command):
    assert "elite-split" in command("samples").stdout
    assert command("new", "demo", "--from", "elite-split").returncode == 0
    Path("demo/split.asm").write_text("mine")
    assert command("new", "demo").returncode == 2
    assert Path("demo/split.asm").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run", "this folder has no kit.toml"),
        ("run elite-splat", "did you mean 'elite-split'?"),
        ("watch missing.asm", "is not a file, a folder or a sample"),
        ("build elite-split --machine c64", "'c64' is not emulated"),
        ("build elite-split --dialect acme", "'acme' is not supported"),
        ("build elite-split -o a.xex", "has no .xex output; try .ssd or .dsd or .bin"),
        ("build elite-split -D T1=12z", "not a number"),
        ("run elite-split --frames 0", "not in the range"),
        ("run elite-split --screenshot a.jpg", "must end in .png"),
    ],
)
def test_wrong_usage(command, arguments, message):
    result = command(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", True),
        ("=10", 10),
        ("=-&1F", -31),
        ("=0x10", 16),
        ("=%11", 3),
        ("=1.5", 1.5),
        ('="1"', "1"),
    ],
)
def test_defines_on_the_command_line(text, value):
    assert defines.parse("N" + text) == ("N", value)


@pytest.mark.parametrize("arguments", [["--help"], ["build", "elite-split"]])
def test_building_does_not_load_the_emulator(save, arguments):
    line = [sys.executable, "-X", "importtime", "-m", "kit", *arguments]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert "numba" not in imports


@pytest.mark.parametrize("compiling", [False, True])
def test_ctrl_c_stops_a_run_or_a_compile(save, monkeypatch, tmp_path, compiling):
    if compiling:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    source = save("a.asm", 'PRINT "built"\nORG &900 : .idle JMP idle')
    line = [sys.executable, "-m", "kit", "run", source, "--frames", "1000000000"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "built\n"
        if compiling:
            assert process.stderr.readline().startswith("Compiling the BBC Micro")
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert "Traceback" not in process.stderr.read()


def test_an_output_may_have_the_longest_name_that_a_file_can(command):
    name = "a" * 251 + ".ssd"
    assert command("build", "elite-split", "-o", name).returncode == 0
    assert [path.name for path in Path().iterdir()] == [name]


def test_the_disc_boots_code_that_is_loaded_elsewhere(save):
    source = """
        ORG &1900 : .table EQUB 1, 2 : SAVE "DATA", table, P%
        ORG &3000 : .code LDA #42 : RTS : SAVE "CODE", code, P%, &5000, &5000
    """
    assert kit.boot(save("main.asm", source)).pc == 0x5000
