from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import kit
from beamkit_pytest.context import running_test

TEST = """
import kit

def test_picture(machine):
    machine.run(frames=10)
    kit.assert_screen(machine, "screens/start.png")
"""


@pytest.fixture
def picture(save):
    outside_pytest = running_test.set(None)
    picture = np.full((4, 6, 3), 200, np.uint8)
    kit.assert_screen(picture, "a.png", update=True)
    yield picture
    running_test.reset(outside_pytest)


def test_a_missing_file_fails_and_says_how_to_make_it(picture):
    with pytest.raises(AssertionError, match=r"b\.png does not exist.*--update-screens"):
        kit.assert_screen(picture, "b.png")
    assert not Path("b.png").exists()


def test_a_difference_is_located_and_drawn_until_it_is_mended(picture):
    expected, changed = Path("a.png").read_bytes(), picture.copy()
    changed[2, 3:5, 1] += 1
    with pytest.raises(AssertionError, match="2 of 24 pixels, in rows 2-2 and columns 3-4"):
        kit.assert_screen(changed, "a.png")
    with Image.open("a.diff.png") as image:
        marked = (np.asarray(image) == (255, 0, 255)).all(axis=2)
    assert np.argwhere(marked).tolist() == [[2, 15], [2, 16]]
    assert Path("a.png").read_bytes() == expected
    kit.assert_screen(picture, "a.png")
    assert not Path("a.diff.png").exists()


def test_sizes_that_differ_are_said(picture):
    with pytest.raises(AssertionError, match=r"6 wide and 3 high, but a\.png is 6 wide and 4 high"):
        kit.assert_screen(picture[:3], "a.png")


def test_updating_leaves_a_right_file_alone_and_replaces_a_damaged_one(picture):
    Image.fromarray(picture).convert("RGBA").save("a.png")
    before = Path("a.png").read_bytes()
    kit.assert_screen(picture, "a.png", update=True)
    assert Path("a.png").read_bytes() == before
    Path("a.png").write_bytes(before[:45])
    with pytest.raises(AssertionError, match="cannot be read as a picture"):
        kit.assert_screen(picture, "a.png")
    kit.assert_screen(picture, "a.png", update=True)


def test_wrong_arguments(picture):
    for arguments in [
        (picture, "a.diff.png"),
        (picture, "main.asm"),
        (picture[0], "a.png"),
        (None, "a.png"),
        (kit.Machine("6502"), "a.png"),
    ]:
        with pytest.raises(kit.UsageError):
            kit.assert_screen(*arguments, update=True)


@pytest.mark.parametrize("workers", [[], ["-n", "2"]], ids=["alone", "xdist"])
def test_under_pytest_paths_start_from_the_test(pytester, workers):
    if workers:
        pytest.importorskip("xdist")
    pytester.makefile(".toml", kit='sources = ["main.asm"]')
    pytester.makefile(
        ".asm", main="ORG &1900 : LDA #22 : JSR &FFEE : LDA #4 : JSR &FFEE : .a JMP a"
    )
    pytester.mkdir("tests").joinpath("test_it.py").write_text(TEST)
    result = pytester.runpytest_subprocess(*workers)
    result.stdout.fnmatch_lines(["*does not exist*", "Screenshot: *"])
    pytester.runpytest_subprocess("--update-screens", *workers).assert_outcomes(passed=1)
    assert (pytester.path / "tests/screens/start.png").exists()
    pytester.runpytest_subprocess(*workers).assert_outcomes(passed=1)
