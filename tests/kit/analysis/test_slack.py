"""Slack, against cycles that are really added or removed, and timers that are really moved."""

import itertools
import json
from dataclasses import replace

import pytest

import kit
from beamkit_asm import checkpoints
from kit.analysis.slack.search import Budget, Search
from kit.project import samples


def settled(target, frames=12, **options):
    machine = kit.boot(target, **options)
    machine.run(until="idle")
    machine.run(frames=4)
    return machine.run(frames=frames)


@pytest.mark.parametrize("t1", [14602, 14622, 14644])
def test_the_probe_has_what_jsbeeb_finds(data, t1):
    """It is clean from 14602 to 14644, in steps of two clocks."""
    trace = settled(data / "probes/bbc/split.6502", 50, defines={"FAST": 1, "GUARD": 1, "T1": t1})
    slack = trace.slack("timer")
    assert slack.early == pytest.approx(2 * (t1 - 14602), abs=2)
    assert slack.late == pytest.approx(2 * (14644 - t1), abs=2)
    sooner, later = slack.sooner.fault, slack.later.fault
    assert (sooner.line, "STA ULA" in sooner.source.text) == (190, True)
    assert (later.line, "STA PAL" in later.source.text) == (192, True)
    assert (later.picture != later.expected).any(axis=2).sum() == later.pixels > 0


# The main program waits for line 40, and then for the blank after it.
MID_ROUTINE = """
Frame:
    ldh a, [$FF44]
    cp 150
    jr nz, Frame
    ld a, $FC
    ldh [$FF47], a
    xor a
    ldh [$FF0F], a
    ld a, 40
    ldh [$FF45], a
    ld a, $40
    ldh [$FF41], a
    ld a, 2
    ldh [$FFFF], a
    xor a
    ldh [$FF0F], a
    halt
    REPT BEFORE
    nop
    ENDR
Change:
    ld a, $FF
    ldh [$FF47], a
    jp Frame
"""


def test_code_in_the_middle_of_a_routine(boot_gb):
    def shown(nops):
        machine = boot_gb(MID_ROUTINE.replace("BEFORE", str(nops)))
        machine.run(frames=3)
        trace = machine.run(frames=4)
        return trace, machine.screen.tobytes()

    trace, picture = shown(80)
    slack = trace.slack("Change")
    first, last = 80 - slack.early // 4, 80 + slack.late // 4
    same = [shown(nops)[1] == picture for nops in (first - 1, first, last, last + 1)]
    assert same == [False, True, True, False]


def test_a_wait_is_as_far_as_code_can_come_forward():
    slack = settled("atari-dli", frames=3).slack("dli")
    assert slack.sooner.fault is None
    assert "no more cycles can be removed" in slack.sooner.limit
    assert "at least" in str(slack)


def test_a_label_that_nothing_visible_depends_on(boot):
    machine = boot("\n.start SEI\n.loop DEX : BNE loop : DEY : BMI loop\n.here LDY #&9F : JMP loop")
    slack = machine.run(frames=3).slack("here")
    assert not slack.is_visible
    assert slack.late >= 39_936
    assert "nothing visible depends on it" in str(slack)


def test_the_main_programs_drawing_is_told_from_the_handlers_deadline(save):
    """The program draws all the time. A sweep ends at 10443, which is 22 clocks on."""
    source = (samples.FOLDER / "rare-tear/horizon.asm").read_text()
    drawing = save("main.6502", source.replace("\n.ponder\n", "\n.ponder\nSTX &7000\n"))
    slack = kit.boot(drawing, defines={"MASK": 0}).run(frames=14).slack("horizon")
    assert slack.later.fault.kind == "picture"
    unlimited = replace(slack.later, fault=None)
    assert "nothing visible" not in replace(slack, sooner=unlimited, alone=unlimited).summary
    assert slack.late < 20
    assert slack.alone.clocks == pytest.approx(22, abs=2)


def test_a_run_that_ends_within_a_frame():
    """The sweep's 44 clocks. Only the picture shows them, and that is not yet whole."""
    machine = kit.boot("elite-split")
    machine.run(frames=50)
    slack = machine.run(clocks=39_000).slack("timer")
    assert slack.late == pytest.approx(44, abs=2)
    assert slack.verdict.kind == "unknown"


def test_a_failure_among_successes_is_found():
    search = Search(lambda shift, _: shift in (37, 38) or shift > 500 or None, 40_000)
    search.run(Budget(100, 4))
    assert search.edge == 36


def test_a_failure_that_only_a_later_frame_shows_is_found():
    search = Search(lambda shift, is_whole: shift > (20 if is_whole else 90) or None, 40_000)
    search.run(Budget(0, 0))
    assert (search.edge, search.passed[20]) == (20, True)


def test_it_can_be_cancelled_and_leaves_the_trace_as_it_was():
    trace, checks = settled("elite-split", frames=4), itertools.count()

    def check():
        if next(checks) > 40:
            raise TimeoutError

    with pytest.raises(TimeoutError), checkpoints.checking(check):
        trace.slack("timer")
    assert trace.routine("timer").cycles.max == 91


def test_a_label_that_is_not_reached():
    with pytest.raises(kit.KitError, match="'start' was not reached"):
        settled("elite-split", frames=1).slack("start")


def test_the_command(command, tmp_path):
    result = command("slack", "rare-tear", "horizon", "--frames=10", "--json", "--picture=a.png")
    (found,) = json.loads(result.stdout)["slack"]
    lines = (samples.FOLDER / "rare-tear/horizon.asm").read_text().split("\n")
    assert found["verdict"]["kind"] == "late"
    assert lines[found["verdict"]["source"]["line"] - 1].strip() == "SEI"
    assert found["early"] + found["late"] < 48  # the horizontal blank
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_measures_after_a_scene(command, save):
    for name, data in samples.contents_of(samples.FOLDER / "rare-tear").items():
        save(name, data)
    save("scenes/later.py", "def play(machine):\n    machine.run(frames=120)\n")
    result = command("slack", "horizon", "--scene=later", "--frames=4", "--json", "--picture=a.png")
    report = json.loads(result.stdout)
    assert report["scene"] == "later"
    assert 120 <= report["slack"][0]["later"]["fault"]["frame"] <= 124
    rows = [each.split(":")[0] for each in report["picture_rows"]]
    assert rows == ["horizon, if any sooner", "horizon, if any later"]
