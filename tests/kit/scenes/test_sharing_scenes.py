from pathlib import Path

import pytest

import kit
from kit.project import samples

COUNTED = """
import os, numbers_of_ours
def play(machine):
    with open("plays", "a") as file:
        file.write("x")
    machine.run(frames=numbers_of_ours.FRAMES)
"""


@pytest.fixture(autouse=True)
def project(save):
    save("kit.toml", 'sources = ["main.asm"]\nscene = "counted"')
    save("main.asm", "N =? 1\nORG &1900\n.start LDA #N : STA &70\n.idle JMP idle")
    save("scenes/counted.py", COUNTED)
    save("numbers_of_ours.py", "FRAMES = 3")


def plays():
    return len(Path("plays").read_text())


def test_a_scene_is_played_again_only_after_a_change(save):
    first = kit.boot()
    state, first.memory[0x70] = first.snapshot().state, 9
    assert (kit.boot().snapshot().state == state, plays()) == (True, 1)
    assert (kit.boot(defines={"N": 2}).memory[0x70], plays()) == (2, 2)
    save("numbers_of_ours.py", "FRAMES = 4")
    assert (kit.boot().frame, kit.boot().frame, plays()) == (4, 4, 3)
    save("scenes/counted.py", COUNTED + "    machine.memory['idle'] = 7")
    assert (kit.boot().memory["idle"], plays()) == (7, 4)
    save("main.asm", "ORG &1900\n.start LDA #1\n.idle STA &70\n.moved JMP moved")
    assert (kit.boot().memory[0x1902], plays()) == (7, 5)


def test_a_disc_is_as_the_scene_left_it(save):
    save(
        "main.asm",
        """
        ORG &1900
        .start LDX #LO(text) : LDY #HI(text) : JSR &FFF7
        .idle JMP idle
        .text EQUS "SAVE SCORES 1900+10", 13
        SAVE "GAME", start, P%
        """,
    )
    kit.boot()
    kit.boot().save_disc("second.ssd")
    assert (b"SCORES" in Path("second.ssd").read_bytes(), plays()) == (True, 1)


@pytest.mark.parametrize("sample", ["atari-dli", "x16-parallax", "gb-framebuffer"])
def test_a_shared_machine_goes_on_as_the_first_does(sample):
    samples.copy(sample, Path("game"))
    Path("game/scenes").mkdir(exist_ok=True)
    Path("game/scenes/counted.py").write_text(
        COUNTED.replace("os, numbers_of_ours", "os").replace("numbers_of_ours.FRAMES", "3")
    )
    machines = [kit.boot("game", scene="counted") for _ in range(2)]
    first, second = (machine.run(frames=3) for machine in machines)
    assert (first.handlers, first.hazards, plays()) == (second.handlers, second.hazards, 1)
    assert (machines[0].screen == machines[1].screen).all()


def test_workers_share_a_scene(pytester):
    pytest.importorskip("xdist")
    pytester.makefile(".toml", kit='sources = ["main.asm"]')
    pytester.makefile(".asm", main="ORG &1900\n.idle JMP idle")
    (pytester.mkdir("scenes") / "counted.py").write_text(COUNTED)
    pytester.makepyfile(
        numbers_of_ours="FRAMES = 3",
        test_it="""
        import pytest

        @pytest.mark.kit(scene="counted")
        @pytest.mark.parametrize("n", range(6))
        def test_it(machine, n):
            assert machine.frame == 3
        """,
    )
    pytester.runpytest_subprocess("-n", "2").assert_outcomes(passed=6)
    assert (pytester.path / "plays").read_text() == "x"
