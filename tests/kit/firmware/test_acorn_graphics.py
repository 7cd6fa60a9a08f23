"""PLOT and VDU 5. The pictures are those that MOS 1.20 and 3.20 draw."""

import numpy as np
import pytest

import kit
from tests.kit.firmware.acorn_calls import (
    OSWORD,
    OSWRCH,
    vdu,
)


def plot(machine, code, x, y):
    vdu(machine, 25, code, x, x >> 8, y, y >> 8)


def in_mode(mode, name="bbc"):
    machine = kit.Machine(name)
    vdu(machine, 22, mode)
    return machine


def corner(machine, width, height):
    """The bottom left of mode 4's screen, top row first."""
    cells = np.frombuffer(machine.memory[0x5800:0x8000], np.uint8).reshape(32, 40, 8)
    pixels = np.unpackbits(cells.transpose(0, 2, 1).reshape(256, 40), axis=1)
    return " ".join("".join(".#"[bit] for bit in row[:width]) for row in pixels[-height:])


def point(machine, x, y):
    machine.memory[0x2000:] = x.to_bytes(2, "little") + y.to_bytes(2, "little")
    machine.call(OSWORD, a=9, x=0, y=0x20)
    return machine.memory[0x2004]


@pytest.mark.parametrize(
    ("name", "steps", "picture"),
    [
        ("bbc", [(4, 4, 2), (5, 0, 0)], "....# ..##. ##..."),
        ("electron", [(4, 0, 2), (5, 4, 0)], "##... ..##. ....#"),
        ("bbc", [(4, 0, 0), (21, 4, 0)], "#.#.#"),
        ("bbc", [(4, 0, 0), (14, 4, 0)], "####."),
        ("bbc", [(4, 0, 0), (4, 4, 2), (85, 0, 4)], "#.... ###.. ##### ###.. #...."),
        ("master", [(4, 0, 0), (4, 4, 2), (85, 0, 4)], "##... ####. ##### ####. ##..."),
        ("bbc", [(69, 0, 0), (69, 3, 0), (78, 1, 0)], "####."),
        ("bbc", [(4, 1, 0), (101, 3, 1)], "..... ....."),
        ("master", [(4, 1, 0), (101, 3, 1)], ".###. .###."),
        ("master", [(4, 2, 2), (149, 4, 2)], ".###. #...# #...# #...# .###."),
    ],
)
def test_shapes(name, steps, picture):
    machine = in_mode(4, name)
    for code, x, y in steps:
        plot(machine, code, 4 * x, 4 * y)
    assert corner(machine, 5, len(picture.split())) == picture


def test_gcol_combines_colours_inside_the_window_and_from_the_origin():
    machine = in_mode(2)
    vdu(machine, 18, 0, 128 + 5, 16, 24, 80, 0, 0, 0, 160, 0, 40, 0, 29, 80, 0, 0, 0, 18, 3, 6)
    plot(machine, 4, -80, 0)
    plot(machine, 5, 40, 0)
    assert [point(machine, x, 0) for x in (0, 40, 48, 88)] == [5 ^ 6, 5 ^ 6, 5, 255]
    vdu(machine, 26)
    assert point(machine, 72, 0) == 5


def test_text_at_the_graphics_cursor_leaves_its_background_and_moves_on():
    machine = in_mode(4)
    plot(machine, 69, 16, 4)
    plot(machine, 4, 4, 4)
    vdu(machine, 23, 224, 0xC0, 0x40, *[0] * 6, 5, 224, 224, 4)
    assert corner(machine, 11, 2) == ".##.#....## ..#.......#"


def test_a_shadow_mode_is_drawn_in_shadow_ram():
    machine = in_mode(132, "master")
    plot(machine, 69, 0, 0)
    assert (point(machine, 0, 0), corner(machine, 1, 1)) == (1, ".")


def test_drawing_takes_about_the_real_time():
    """MOS 1.20 takes 39,000 cycles over this line."""
    machine = in_mode(4)
    vdu(machine, 25, 5, 0xFF, 4, 0)
    assert 30_000 < machine.call(OSWRCH, a=0).os < 50_000


def test_a_shape_that_is_lacking_is_named():
    with pytest.raises(kit.RunError, match=r"PLOT 200 to 207 \(an ellipse\)"):
        plot(in_mode(4, "master"), 205, 100, 100)
