import json
import subprocess
import sys

import pytest

import kit

SOURCE = "ORG &2000\n.f BEQ g\nNOP\n.g RTS\n.poll BIT &FE4D : BPL poll\nRTS\n"
ATARI = {"machine": "atari", "dialect": "ca65"}


def test_terminal(save, command):
    result = command("cycles", save("main.asm", SOURCE), "f", "poll", "g")
    assert result.returncode == 1
    assert "f: best 9, worst 10 cycles" in result.stdout
    assert "main.asm:3 1 2 NOP" in " ".join(result.stdout.split())
    assert "g: best 6, worst 6 cycles" in result.stdout
    assert result.stderr.startswith("main.asm:5:19: error: cannot bound 'poll'")


def test_json_with_m_cycles(save, command):
    path = save("main.asm", 'SECTION "code", ROM0\nf: ret z\n ret\n')
    result = command("cycles", path, "f", "--machine", "gb", "--json")
    (bounds,) = json.loads(result.stdout)["bounds"]
    assert (bounds["min"], bounds["max"], bounds["m_cycles"]) == (20, 24, {"min": 5, "max": 6})
    assert [line["source"]["line"] for line in bounds["path"]] == [2, 3]


def test_an_assumption_is_shown(save, command):
    path = save("main.asm", SOURCE + ".poke LDA #HI(f) : STA 1\nSTA (0),Y : RTS\n")
    shown = "Assumed, at main.asm:8: this store does not change the code at $2000 (f)"
    assert shown in " ".join(command("cycles", path, "f").stdout.split())


def test_wrong_usage(save, command):
    assert command("cycles", save("main.asm", SOURCE)).returncode == 2
    assert command("cycles", save("game.ssd", b"\0" * 512), "f").returncode == 2


def test_numba_is_not_imported(save):
    save("main.asm", SOURCE.replace("BEQ g", "BEQ g ; @cycles <= 10"))
    line = [sys.executable, "-X", "importtime", "-m", "kit", "cycles", "main.asm", "f"]
    assert "numba" not in subprocess.run(line, capture_output=True, text=True, check=True).stderr


def test_the_probes_figures(data):
    folder = data / "probes"
    atari = kit.assemble(folder / "atari/dli.s", link_config=folder / "atari/xex.cfg", **ATARI)
    dli = kit.bounds(atari, "dli")
    timer = kit.bounds(kit.assemble(folder / "bbc/split.6502"), "timer")
    assert (dli.min, dli.max, timer.min, timer.max) == (49, 54, 239, 239)


@pytest.mark.parametrize(
    ("sample", "labels"),
    [
        ("elite-split", "IRQ1 timer vsync resize_screen show_stars"),
        ("atari-dli", "dli vbi mark_rows open_screen"),
        ("x16-parallax", "irq LINE_handler"),
    ],
)
def test_samples_run_within_their_bounds(sample, labels):
    machine = kit.boot(sample)
    trace = machine.run(frames=40)
    for label in labels.split():
        bounds, measured = kit.bounds(machine.program, label), trace.routine(label).cycles
        assert bounds.min <= measured.min <= measured.max <= bounds.max
