"""The animation and the page that `kit run` writes."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import kit
from kit import samples
from kit.reports import animation, margins


def frames_of(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        return [
            (np.asarray(each.convert("RGB")), each.info["duration"])
            for each in ImageSequence.Iterator(image)
        ]


@pytest.mark.parametrize("sample", list(samples.folders()))
def test_an_animation_shows_exact_frames_at_the_true_speed(command, sample):
    assert command("run", sample, "--frames", 40, "--screenshot", "run.gif").returncode == 0
    machine, frames = kit.boot(sample), frames_of("run.gif")
    start, seen = machine.clock, set()
    for _ in range(40):
        machine.run(1)
        seen.add(machine.model.screen().tobytes())
    delays = [delay for _, delay in frames]
    assert all(picture.tobytes() in seen for picture, _ in frames)
    assert np.array_equal(frames[-1][0], machine.screen)
    assert min(delays) >= 20
    milliseconds = 1000 * (machine.clock - start) / machine.model.clocks_per_second
    assert sum(delays) == pytest.approx(milliseconds, abs=15)


def test_a_longer_animation_takes_no_more_memory():
    def peak(frames):
        recording = kit.boot("x16-parallax").run(frames).recording
        tracemalloc.start()
        try:
            assert sum(map(len, animation.gif(recording)))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(10) + 500_000 > peak(80)


def test_the_page_has_the_whole_report_and_no_folders_name(command):
    result = command("run", "gb-framebuffer", "-D", "M=6", "--html", "out.html", "--json")
    page = Path("out.html").read_text()
    assert json.loads(result.stdout)["html"] == "out.html"
    for text in "LowerTiles", "lost-write", "<h2>Timeline</h2>", "<h2>article.asm</h2>":
        assert text in page
    assert str(samples.FOLDER) not in page
    assert page.count("data:image/png") == 2


def test_a_page_needs_no_screen_and_takes_any_bytes(command, save):
    save("<b>.s", b"loop: jmp loop ; </style><script> \xa3 \x1b")
    assert command("run", "<b>.s", "--machine", "6502", "--html", "out.html").returncode == 0
    page = Path("out.html").read_text()
    assert "<script>" not in page
    assert "<b>" not in page
    assert "&lt;/style&gt;&lt;script&gt;" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["elite-split", "--html", "split.asm"], "must end in .html"),
        (["elite-split", "--screenshot", "a.jpg"], "must end in .png or .gif"),
        (["main.s", "--machine", "6502", "--screenshot", "a.gif"], "has no screen"),
    ],
)
def test_wrong_outputs_are_refused(command, save, options, message):
    save("main.s", "loop: jmp loop")
    result = command("run", *options)
    assert (result.returncode, message in result.stderr) == (2, True)


def test_a_margin_has_the_cycles_of_one_pass_of_its_line(boot):
    source = """
        MACRO TWO : NOP : NOP : ENDMACRO
        .start LDX #4
        .loop TXA : LSR A : BCC even : NOP
        .even TWO
        DEX : BNE loop
        .stop RTS
        BRK
    """
    machine = boot(source, machine="6502")
    costs = machine.call("start").trace.costs()
    lines = margins.by_line(costs, machine.program, 1)["main.asm"]
    assert [lines[line].cycles for line in range(2, 7)] == ["4", "2", "7.5", "4", "4.8"]
    assert lines[8] is margins.NEVER_RAN
