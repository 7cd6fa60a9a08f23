"""The animation and the page that `kit run` writes."""

import html
import json
import textwrap
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import kit
from kit.project import samples
from kit.project.pipeline import build
from kit.reports import animated_gif, line_margins, reporting


def frames_of(path):
    with Image.open(path) as image:
        assert image.info["loop"] == 0
        return [
            (np.asarray(each.convert("RGB")), each.info["duration"])
            for each in ImageSequence.Iterator(image)
        ]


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
            assert sum(map(len, animated_gif.gif(recording)))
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
    lines = line_margins.by_line(costs, machine.program, 1)["main.asm"]
    assert [lines[line].cycles for line in range(2, 7)] == ["4", "2", "7.5", "4", "4.8"]
    assert lines[8] is line_margins.NEVER_RAN


def text_of_page(target, **options):
    reporting.run(build([target], options), 2, None, reporting.ExtraOutputs(html=Path("out.html")))
    return html.unescape(Path("out.html").read_text())


LIBRARY = """
    MACRO fetch ; unpublished
        ld a, [$C000] ; unpublished
    ENDM
    Helper: ret ; unpublished
    WARN "unpublished"
"""
USER = """
    SECTION "Header", ROM0[$100]
        jp Start
        ds $150 - @, 0
    {include}
    Start: fetch ; published
    Idle: jr Idle
    DEF tmp EQU 2
    db (4) /tmp
"""


@pytest.mark.parametrize(
    ("include", "settings"),
    [
        ('INCLUDE "{root}/my vault/lib.asm"', ""),
        ('DEF AT EQUS "{root}/my vault"\nINCLUDE "{{AT}}/lib.asm"', ""),
        ('INCLUDE "../my vault/lib.asm" ; not {root}/elsewhere/lib.asm', ""),
        ('INCLUDE "lib.asm"', 'include = ["{root}/my vault"]'),
        ('INCLUDE "link.asm"', "rgbasm = \"'-P{root}/my vault/first.asm'\""),
        ('INCLUDE "{{AT}}/lib.asm"\nWARN "{{AT}}"', '[defines]\nAT = "{root}/my vault"'),
        ('INCLUDE "link.asm"\nDEF TO EQUS "{{OUT}}"', '[defines]\nOUT = "/unused/folder/here"'),
        ('INCLUDE "linked/lib.asm"', ""),
    ],
)
def test_the_page_has_no_source_from_outside_and_no_absolute_path(
    save, tmp_path, include, settings
):
    save("my vault/lib.asm", LIBRARY)
    save("my vault/first.asm", 'WARN "unpublished"')
    save(
        "game/kit.toml", f'machine = "gb"\nsources = ["main.asm"]\n{settings}'.format(root=tmp_path)
    )
    save("game/main.asm", textwrap.dedent(USER).format(include=include.format(root=tmp_path)))
    Path("game/link.asm").symlink_to("../my vault/lib.asm")
    Path("game/linked").symlink_to("../my vault")
    page = text_of_page(tmp_path / "game")
    for private in "unpublished", tmp_path.name, str(tmp_path.parent), "/unused/folder":
        assert private not in page
    for public in "; published", "unwritten-read", ".asm:2<", "called at main.asm:", "(4) /tmp":
        assert public in page


def test_a_source_from_outside_is_shown_only_if_the_user_named_it(save, tmp_path, monkeypatch):
    source = save("away/main.asm", "ORG &2000 : .idle JMP idle ; far away").resolve()
    save("game/kit.toml", 'sources = ["../away/main.asm"]')
    assert "far away" not in text_of_page("game")
    monkeypatch.chdir(save("empty/note", "").parent)
    page = text_of_page(source)
    assert ("far away" in page, tmp_path.name in page) == (True, False)


def test_the_page_has_the_settings_that_made_the_build(save):
    page = text_of_page("gb-framebuffer", defines={"M": 6}, rgbfix="-p 0")
    assert '--dialect rgbds -D M=6 -D N=1 -D FAST=0 --rgbfix "-p 0"' in page


def test_an_images_hazard_has_its_instructions_address(save, tmp_path, monkeypatch):
    save("main.asm", textwrap.dedent(USER).format(include=LIBRARY))
    image = save("away/game.gb", build(["main.asm"], {"machine": "gb"}).image()).resolve()
    labels = save("away/game.sym", "00:0151 Start").resolve()
    monkeypatch.chdir(save("empty/note", "").parent)
    page = text_of_page(image, labels=labels)
    assert "<b>unwritten-read</b><span>$0151 (Start)</span>" in page
    assert ("--labels game.sym" in page, tmp_path.name in page) == (True, False)
