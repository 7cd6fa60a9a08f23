"""Recording what is played, and returning to it."""

import random
import textwrap
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import kit
from beamkit_asm import checkpoints
from beamkit_asm.errors import Cancelled
from beamkit_emu.model.video import FRAMES_TO_REDRAW
from kit.firmware.recorded_keys import KeyChange, RecordedKeys
from kit.live.play import playback, scene_writer
from kit.live.play.controls import Controls
from kit.live.play.hazard_follower import HazardFollower
from kit.live.play.playback import Playback
from kit.live.play.recorder import Play
from kit.project.pipeline import build

# In each frame, A adds STEP to a counter, B writes to VRAM too late, and SELECT crashes.
GAME = """\
DEF STEP EQU 1
SECTION "VBlank", ROM0[$40]
    reti
SECTION "Header", ROM0[$100]
    jp Start
    ds $150 - @, 0
Start:
    ld a, $10
    ldh [$FF00], a
    ld a, 1
    ldh [$FFFF], a
    xor a
    ldh [$FF0F], a
    ld [Counter], a
    ei
Loop:
    halt
    ldh a, [$FF00]
    ld b, a
    bit 0, b
    call z, Count
    bit 1, b
    call z, Late
    bit 2, b
    jr nz, Loop
    db $D3
Count:
    ld a, [Counter]
    add STEP
    ld [Counter], a
    ret
Late:
    ldh a, [$FF41]
    cpl
    and 3
    jr nz, Late
    ld [$9800], a
    ret
SECTION "RAM", WRAM0
Counter: ds 1
"""
A, B, SELECT = "KeyX", "KeyZ", "ShiftRight"


@pytest.fixture
def edit(save):
    """Gives the game's playback, after one edit."""

    def edit(old="", new="", **options):
        save("main.asm", GAME.replace(old, new))
        return Playback(kit.boot(**options))

    save("kit.toml", 'machine = "gb"\nsources = ["main.asm"]')
    return edit


@pytest.fixture
def controls(edit):
    return Controls(edit())


def play(controls, frames, *held):
    controls.handle({"do": "keys", "held": list(held)})
    controls.handle({"do": "resume"})
    for _ in range(frames):
        controls.run_frame()


def where(controls):
    machine = controls.debugger.machine
    return machine.frame, machine.memory["Counter"], controls.is_paused


def keep(controls, name, **options):
    project = build([], options).project
    return scene_writer.keep(project, name, controls.recorder.play, controls.playback.start)


def state_of(machine):
    machine.model.state.last_break = 0
    return machine.model.save()


def test_a_save_returns_to_the_same_frame_once_a_key_has_been_pressed(controls, edit):
    play(controls, 30)
    assert controls.place_to_return_to is None
    play(controls, 7, A)
    play(controls, 30)
    controls.return_in(edit("EQU 1", "EQU 3"))
    assert where(controls) == (67, 21, False)
    controls.handle({"do": "pause"})
    controls.return_in(edit("Loop:", "    ds 50, 0\nLoop:"))
    assert where(controls) == (67, 7, True)


def test_a_pin_outlasts_other_play_until_it_is_forgotten(controls, edit):
    play(controls, 2)
    play(controls, 5, A)
    controls.handle({"do": "pin"})
    controls.handle({"do": "go", "frame": 3, "clock": None})
    play(controls, 40)
    controls.return_in(edit("EQU 1", "EQU 2"))
    assert where(controls) == (7, 10, False)
    play(controls, 3)
    controls.handle({"do": "forget"})
    controls.return_in(edit())
    assert where(controls) == (10, 5, False)


def test_a_build_that_crashes_on_the_way_does_not_lose_the_place(controls, edit):
    play(controls, 40)
    play(controls, 2, A)
    play(controls, 40)
    controls.return_in(edit("    add STEP", "    db $D3"))
    assert where(controls) == (40, 0, True)
    assert controls.stopped_by.source.text.strip() == "db $D3"
    controls.handle({"do": "back", "unit": "instruction"})
    controls.return_in(edit())
    assert where(controls) == (82, 2, True)


def test_a_save_at_a_breakpoint_returns_to_it(controls, edit):
    play(controls, 20)
    controls.handle({"do": "break", "kind": "code", "text": "Count"})
    play(controls, 1, A)
    controls.return_in(edit("Loop:", "    nop\nLoop:"))
    assert where(controls) == (20, 0, True)
    assert str(controls.stopped_by) == "Count"


def test_a_replay_that_is_cancelled_changes_nothing(controls, edit):
    def cancel():
        raise Cancelled

    play(controls, 40, A)
    before, other = where(controls), edit("EQU 1", "EQU 2")
    with pytest.raises(Cancelled), checkpoints.checking(cancel):
        controls.return_in(other)
    assert where(controls) == before
    assert controls.playback is not other


def test_keys_are_counted_from_the_end_of_the_scene(edit, save):
    def after(frames):
        save("scenes/wait.py", f"def play(machine):\n    machine.run({frames})")
        return edit(scene="wait")

    controls = Controls(after(5))
    play(controls, 4, A)
    controls.return_in(after(25))
    assert where(controls) == (29, 4, False)


def test_steps_go_back_past_the_end_of_a_replay_and_on_with_the_recorded_keys(controls, edit):
    play(controls, 2)
    play(controls, 30, A)
    play(controls, 5)
    controls.return_in(edit())
    for _ in range(36):
        controls.handle({"do": "back", "unit": "frame"})
    assert where(controls) == (1, 0, True)
    for _ in range(11):
        controls.handle({"do": "step", "unit": "frame"})
    assert where(controls) == (12, 10, True)
    assert controls.recorder.play.end == 37
    play(controls, 3)
    assert (*where(controls), controls.recorder.play.end) == (15, 10, False, 15)


@pytest.mark.parametrize("seed", range(4))
def test_the_recording_is_true_whatever_the_debugger_has_done(controls, seed):
    choose, units = random.Random(seed), ["instruction", "source", "line", "frame"]
    for _ in range(60):
        held = choose.sample([A, B], choose.randrange(3))
        play(controls, choose.randrange(4), *held)
        frame = choose.randint(0, controls.recorder.play.end)
        requests = [
            {"do": "keys", "held": choose.sample([A, B], choose.randrange(2))},
            {"do": "go", "frame": max(frame, controls.recorder.play.frame - 2), "clock": None},
            *({"do": way, "unit": unit} for way in ("step", "back") for unit in units),
        ]
        for request in choose.choices(requests, k=choose.randrange(4)):
            with suppress(kit.UsageError):  # a step back from the start
                controls.handle(request)
    play(controls, 2)
    keep(controls, "all")
    assert controls.debugger.machine.memory["Counter"]
    assert state_of(kit.boot(scene="all")) == state_of(controls.debugger.machine)


def test_a_kept_scene_reads_as_if_it_had_been_written(controls):
    for frames, *held in (3,), (4, A), (2,), (2, A), (5, A, B), (1, B):
        play(controls, frames, *held)
    assert keep(controls, " level-1 boss").read_text().splitlines()[3:] == [
        "def play(machine):",
        "    machine.run(frames=3)",
        '    machine.press("A", frames=4)',
        "    machine.run(frames=2)",
        '    machine.hold("A")',
        "    machine.run(frames=2)",
        '    machine.hold("B")',
        "    machine.run(frames=5)",
        '    machine.release("A")',
        "    machine.run(frames=1)",
        '    machine.release("B")',
    ]
    assert kit.boot(scene="level_1_boss").memory["Counter"] == 11


@pytest.mark.parametrize("first", ["title", "title-2", "class"])
def test_a_kept_scene_starts_with_the_one_that_it_was_played_from(edit, save, first):
    save(f"scenes/{first}.py", "def play(machine):\n    machine.run(2)\n    machine.press('A')")
    controls = Controls(edit(scene=first))
    play(controls, 3, A)
    assert keep(controls, "", scene=first) == Path("scenes/played_1.py")
    assert keep(controls, "", scene=first) == Path("scenes/played_2.py")
    assert kit.boot(scene="played_2").memory["Counter"] == 5


@pytest.mark.parametrize("name", ["../up", "/top", "a/b", "a\\b", ".x", "x\0", 'x"""', "x" * 99])
def test_a_scenes_name_is_only_a_name(controls, name):
    before = sorted(Path().rglob("*"))
    with pytest.raises(kit.UsageError, match="a scene's name is"):
        keep(controls, name)
    assert sorted(Path().rglob("*")) == before


def test_a_scene_replaces_no_file_and_follows_no_link(controls, save):
    save("elsewhere/other.txt", "")
    Path("scenes").symlink_to("elsewhere")
    with pytest.raises(kit.UsageError, match="is a link"):
        keep(controls, "new")
    Path("scenes").unlink()
    mine = save("scenes/mine.py", "# mine")
    Path("scenes/link.py").symlink_to("../elsewhere/made.py")
    for name in "mine", "link":
        with pytest.raises(kit.UsageError, match="is there already"):
            keep(controls, name)
    assert mine.read_text().strip() == "# mine"
    assert [each.name for each in Path("elsewhere").iterdir()] == ["other.txt"]
    with pytest.raises(kit.UsageError, match="kit new"):
        scene_writer.keep(build(["gb-framebuffer"], {}).project, "x", controls.recorder.play, 0)


@pytest.mark.parametrize("key", ["\\", "'", '"', "A"])
def test_any_keys_name_can_be_written(key):
    class Spy:
        def press(self, *keys, frames):
            self.pressed = *keys, frames

    scene, spy = {}, Spy()
    exec(
        scene_writer.source_of(Play(RecordedKeys((KeyChange(0, key, True),)), 2, 2), 0, None), scene
    )
    scene["play"](spy)
    assert spy.pressed == (key, 2)


def test_hazards_and_crashes_are_followed_and_can_be_gone_back_to(controls):
    def found():
        keys, _, end = controls.recorder.play
        follower.follow(keys, end)
        return [
            (each.hazard.kind, each.hazard.count, each.hazard.frame) for each in follower.records()
        ]

    follower = HazardFollower(controls.playback)
    play(controls, 20)
    assert found() == []
    play(controls, 3, B)
    assert found() == [("lost-write", 3, 20)]
    play(controls, 30)
    play(controls, 1, SELECT)
    assert (found(), follower.crash.frame) == ([("lost-write", 3, 20)], 53)
    controls.handle({"do": "go", "frame": 20, "clock": follower.records()[0].clock})
    assert controls.debugger.source.text.strip() == "ld [$9800], a"
    controls.handle({"do": "go", "frame": 53, "clock": follower.crash.clock + 1})
    assert "illegal opcode" in controls.stopped_by.message
    controls.handle({"do": "go", "frame": 21, "clock": None})
    play(controls, 5)
    assert (found(), follower.crash) == ([("lost-write", 1, 20)], None)


def test_keyframes_are_bounded_and_serve_only_their_own_keys(controls, monkeypatch):
    monkeypatch.setattr(playback, "KEYFRAME_INTERVAL", 2)
    for first in 5, 60, 30:
        keys = RecordedKeys((KeyChange(first, "A", True),))
        for frame in 150, 70:
            assert controls.playback.machine_before(keys, frame).memory["Counter"] == frame - first
    assert len(controls.playback._keyframes) == playback.MOST_KEYFRAMES


def test_frames_that_are_not_drawn_leave_the_same_machine(sample):
    drawn, skipped = kit.boot(sample), kit.boot(sample)
    drawn.run(40)
    with skipped.model.video.unseen():
        skipped.run(40 - FRAMES_TO_REDRAW)
    skipped.run(FRAMES_TO_REDRAW)
    assert np.array_equal(skipped.screen, drawn.screen)
    assert skipped.model.save() == drawn.model.save()


def test_a_player_collides_in_frames_that_are_not_drawn(save):
    """It is a solid stripe over the text screen, where a lit pixel counts as playfield 2."""
    source = """
        org $2000
    start
        ldy #2
        mva #$80 (88),y  ; an inverse space
        mva #$FF $D00D
        mva #56 $D000
        sta $D01E
        jmp *
    """
    machine = kit.boot(save("main.asm", textwrap.dedent(source)), machine="atari")
    with machine.model.video.unseen():
        machine.run(3)
    assert machine.memory[0xD004] == 0b0100
