import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import kit
from beamkit_asm import checkpoints
from beamkit_asm.errors import Cancelled
from kit.project import scene_files
from kit.project.pipeline import build
from kit.project.watched import Watched
from kit.scenes import playing
from kit.watch.session import Rebuilt, Session

GAME = """
    ORG &1900
    SPEED =? 1
    .start LDA #0 : STA level : STA score
    .title LDA #&81 : LDX #&9D : LDY #&FF : JSR &FFF4 : TXA : BEQ title
    INC level
    .game LDA #19 : JSR &FFF4
    LDA score : CLC : ADC #SPEED : STA score
    LDA score : CMP #20 : BCC game
      LDA &3000
    JMP game
    .never RTS
    .level SKIP 1
    .score SKIP 1
    SAVE "GAME", start, P%
"""
LEVEL = """
    def play(machine):
        machine.run(frames=5)
        machine.press("SPACE")
        machine.run(frames=23)
"""


@pytest.fixture(autouse=True)
def project(save):
    save("kit.toml", 'sources = ["main.asm"]\nframes = 4')
    save("main.asm", GAME)
    save("scenes/level.py", LEVEL)


def failure(save, text):
    save("scenes/bad.py", text)
    with pytest.raises(kit.SceneError) as caught:
        kit.boot(scene="bad")
    if caught.value.screenshot:
        caught.value.screenshot.unlink()
    return caught.value


def test_a_scene_is_played_if_it_is_named_or_set(save):
    assert (kit.boot().frame, kit.boot(scene="level").memory["level"]) == (0, 1)
    save("kit.toml", 'sources = ["main.asm"]\nscene = "level"')
    assert (kit.boot().frame, kit.debug().machine.frame, kit.boot(scene="").frame) == (30, 30, 0)


def test_what_happened_in_the_scene_is_not_measured(save):
    save("scenes/past.py", LEVEL + '        machine.cpu.pc = machine.program.labels["title"]')
    assert kit.boot(scene="past").run(frames=3).hazards == []


@pytest.mark.parametrize(
    ("sample", "key"),
    [
        ("elite-split", "SPACE"),
        ("electron-split", "SPACE"),
        ("atari-dli", "START"),
        ("x16-parallax", "A"),
        ("gb-framebuffer", "START"),
    ],
)
def test_a_run_in_single_frames_is_the_same_as_one_in_longer_pieces(sample, key):
    """So a scene replays what was recorded a frame at a time. A long run pauses each second."""
    single, whole = kit.boot(sample), kit.boot(sample)
    for frame in range(80):
        {3: single.hold, 8: single.release}.get(frame, str)(key)
        single.run(frames=1)
    whole.run(frames=3)
    whole.press(key, frames=5)
    whole.run(frames=72)
    assert whole.snapshot().state == single.snapshot().state


def test_a_scene_may_import_others_and_all_are_watched(save):
    save("tools/keys.py", 'FIRE = "SPACE"')
    save("scenes/common.py", "from tools.keys import FIRE\nimport json")
    save(
        "scenes/later.py",
        """
        from __future__ import annotations
        import dataclasses, common
        from scenes import level
        from .level import play as enter

        @dataclasses.dataclass
        class Move:
            key: str

        def play(machine):
            assert enter is level.play
            enter(machine)
            machine.press(Move(common.FIRE).key)
        """,
    )
    built = build([], {"scene": "later"}, watched := Watched())
    assert playing.start(built).frame == 32
    read = {path.name for path, data in watched.files.items() if data}
    assert read == {"kit.toml", "main.asm", "later.py", "level.py", "common.py", "keys.py"}
    assert scene_files.names(built.project) == ["later", "level"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("def play(m):\n m.run(frames=2)\n m.press('SPAEC')", 3, "frame 2: .*you mean 'SPACE'"),
        ("def play(m):\n m.run(until='never', limit=9)", 2, "'never' was not reached"),
        ("def play(m):\n m.run(until='gmae')", 2, "did you mean 'game'"),
        ("def go():\n 1 / 0\ndef play(m):\n go()", 2, "ZeroDivisionError: division by zero"),
        ("def play(m):\n assert m.memory['level']", 2, "this assertion failed"),
        ("def play(m):\n raise SystemExit", 2, "it tried to exit"),
        ("#\ndef play(m)\n pass", 2, "SyntaxError: expected ':'"),
        ("import no_such_thing", 1, "No module named 'no_such_thing'"),
        ("def play(): pass", 1, "takes 0 positional arguments"),
        ("def play(m): yield", 1, "plain function"),
        ("def play(m): play(m)", 1, "RecursionError"),
        ("", 1, "no function play"),
        ("def play(m): pass".encode("utf-16"), 1, "UTF-16; save it as UTF-8"),
        (b"'\xe9'", 1, "'utf-8' codec can't decode|Non-UTF-8 code"),
    ],
)
def test_a_failure_names_the_line_of_the_scene(save, text, line, cause):
    error = failure(save, text)
    assert str(error.source) == f"{Path('scenes/bad.py')}:{line}"
    assert re.search(cause, error.message)


def test_the_command_shows_a_failure_with_its_picture(command, save):
    save("scenes/bad.py", LEVEL + "        print('hello')\n        machine.run(until='never')")
    result = command("run", "--scene", "bad", "--json")
    error, program, picture = json.loads(result.stdout)["errors"]
    assert (result.returncode, error["source"]["line"]) == (1, 6)
    assert program["source"]["file"] == "main.asm"
    saved = Path(picture["message"].partition(" is in ")[2])
    assert saved.read_bytes().startswith(b"\x89PNG")
    saved.unlink()


def test_an_unknown_scene_suggests_the_nearest(save):
    for name in "levl", "level.py", "scenes/level.py":
        with pytest.raises(kit.UsageError, match="did you mean 'level'"):
            kit.boot(scene=name)
    with pytest.raises(kit.UsageError, match="/main'; there is level"):
        kit.sweep(vary={"SPEED": [1, 2]}, scene="../main")
    save("kit.toml", 'sources = ["main.asm"]\nscene = "levl"')
    with pytest.raises(kit.UsageError, match=r"kit\.toml:2:1: error: .*did you mean 'level'"):
        kit.boot()


@pytest.mark.parametrize("loop", ["while True: pass", "m.run(frames=10**9)"])
def test_a_scene_can_be_cancelled(save, loop):
    save("scenes/endless.py", f"def play(m):\n {loop}")
    built = build([], {})
    machine, checks = kit.Machine.of(built), iter(range(3))

    def check():
        if next(checks) == 2:
            raise Cancelled

    with checkpoints.checking(check), pytest.raises(Cancelled):
        playing.play(machine, built, "endless")


def test_a_sweep_judges_from_the_end_of_the_scene(save):
    with ThreadPoolExecutor(1) as executor:
        result = kit.sweep(vary={"SPEED": [0, 1]}, scene="level", executor=executor)
    assert [each.verdict for each in result.outcomes] == ["passed", "hazard"]


def test_editing_a_scene_reruns_the_watcher(save):
    events = Session([], {"scene": "level"}, with_tests=False).events()
    results = (event for event in events if isinstance(event, Rebuilt))
    assert next(results).report.first_frame == 30
    save("scenes/level.py", LEVEL + "        oops")
    failed = next(results)
    assert (failed.errors[0].origin.line, failed.stopped_at.ndim) == (5, 3)
    save("scenes/level.py", LEVEL.replace("23", "33"))
    assert next(results).report.first_frame == 40
    events.close()


# The pattern of VS Code's `$gcc` problem matcher.
GCC = r"(?m)^(.*?):(\d+):(\d*):?\s+(?:fatal\s+)?(warning|error):\s+(.*)$"


def test_a_report_names_its_scene_and_strict_fails_on_a_hazard(command):
    assert command("run", "--strict").returncode == 0
    for flags, status, severity in ([], 0, "warning"), (["--strict"], 1, "error"):
        result = command("run", "--scene", "level", *flags)
        assert "from frame 30 to 33, after the scene 'level'" in result.stdout
        ((*place, message),) = re.findall(GCC, result.stdout)
        assert (result.returncode, place) == (status, ["main.asm", "9", "3", severity])
        assert message.startswith("unwritten-read: 4 times")
    result = command("run", "--scene", "level", "--strict", "--json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"], len(report["hazards"])) == (1, False, 1)
    assert (report["scene"], report["first_frame"]) == ("level", 30)
