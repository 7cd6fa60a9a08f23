"""The page's requests and messages, with no server or browser between."""

import gc
import weakref

import pytest

import kit
from kit import platforms
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.emulator_thread import PageOptions
from kit.live.latest_messages import LatestMessages
from kit.live.messages.machine import state_message
from kit.live.messages.reports import findings_message
from kit.live.messages.sources import SourceSender
from kit.live.page import LivePage
from kit.live.play.controls import Controls
from kit.live.play.hazard_follower import HazardFollower
from kit.live.play.keyboard import layout_of
from kit.live.play.playback import Playback
from kit.project.pipeline import build
from kit.reports import reporting
from kit.watch.session import Assembled, Rebuilt

PAD = "ld a, $10\nldh [$FF00], a\nLoop: ldh a, [$FF00]\nld b, a\njr Loop"


def test_a_save_sends_only_its_own_file_unless_there_are_other_files(save):
    def edited(name, text):
        save(name, text)
        found = sender.edited_in(build(["main.asm"], {"machine": "bbc"}))
        return {each["title"]: each["lines"] for each in found}

    messages = LatestMessages()
    sender = SourceSender(messages)
    save("one.asm", "NOP")
    assert edited("main.asm", 'ORG &2000\n.start\nINCLUDE "one.asm"\nSAVE "A", start, *') == {}
    first = dict(messages.unread({}))
    assert edited("one.asm", "RTS") == {"one.asm": ["RTS"]}
    assert not messages.unread(first)
    save("two.asm", "INX")
    assert edited("one.asm", 'RTS\nINCLUDE "two.asm"') == {}
    assert '["INX"]' in dict(messages.unread(first))["sources"]


@pytest.mark.parametrize("name", [each.name for each in platforms.PLATFORMS if each.image_suffix])
def test_every_machine_has_its_hooks(name):
    machine = kit.Machine(name)
    layout = layout_of(machine)
    assert {"ArrowLeft", "PadUp", "PadA", "Enter", *machine.model.input.host_keys} <= layout.keys()
    machine.hold(*layout.values())
    assert all(machine.model.chip_registers().values())


def held_in_frames(controls, frames):
    return [controls.run_frame() or not controls.debugger.machine.b & 1 for _ in range(frames)]


def test_a_tap_between_frames_is_not_lost(boot_gb):
    controls = Controls(Playback(boot_gb(PAD)))
    for held in ["KeyX", "NoSuchKey"], [], ["KeyX"], []:
        controls.handle({"do": "keys", "held": held})
    assert held_in_frames(controls, 6) == [True, True, False, True, True, False]


def test_a_key_does_not_stick_after_a_step_back_to_when_it_was_down(boot_gb):
    controls = Controls(Playback(boot_gb(PAD)))
    for held in ["KeyX"], []:
        controls.handle({"do": "keys", "held": held})
    assert held_in_frames(controls, 3) == [True, True, False]
    for _ in range(2):
        controls.handle({"do": "back", "unit": "frame"})
    controls.handle({"do": "resume"})
    assert held_in_frames(controls, 1) == [False]


def test_the_page_lets_go_of_old_builds(boot_gb):
    page, programs = LivePage(0, PageOptions()), []
    for number in range(1, 9):
        boot_gb(f"Idle: jr Idle\ndb {number}")
        built = build(["main.asm"], {"machine": "gb"})
        page.show(Assembled(built))
        page.show(Rebuilt(number, reporting.run(built, 2, None), (), None, 0))
        programs.append(weakref.ref(built.program))
    gc.collect()
    assert sum(each() is not None for each in programs) == 2  # the last, and the one before it


def test_alt_is_no_machines_key():
    for name in [each.name for each in platforms.PLATFORMS]:
        assert not [code for code in layout_of(kit.Machine(name)) if code.startswith("Alt")]


def test_memory_follows_a_name_through_saves(boot_gb):
    def shown_after(source):
        controls.restart(Playback(boot_gb(f"Idle: jr Idle\n{source}")))
        return state_message(1, controls)["memory"]

    controls = Controls(Playback(boot_gb("Table: nop")))
    controls.handle({"do": "memory", "text": "Table"})
    shown = shown_after("db 1\nTable: db 2, 3")
    assert (shown["start"], shown["bytes"][:2]) == (0x153, [2, 3])
    assert "did you mean 'Tables'" in shown_after("Tables: db 2")["fault"]
    assert shown_after("Table: db 2")["start"] == 0x152


def test_breakpoints_in_files_of_one_name_are_apart(boot_gb, save):
    for folder in "ab":
        save(f"{folder}/code.asm", "nop")
    controls = Controls(Playback(boot_gb('INCLUDE "a/code.asm"\nINCLUDE "b/code.asm"')))
    for folder in "abb":
        controls.handle({"do": "break", "kind": "code", "text": f"{folder}/code.asm:1"})
    controls.handle({"do": "remove", "index": 0})
    assert [each.source.name for each in controls.debugger.breakpoints] == ["b/code.asm"]


def test_what_the_live_machine_meets_later_is_named(boot_gb):
    def found_in(frames):
        follower.follow(RecordedKeys(), frames)
        return findings_message(follower, 0)["findings"]

    follower = HazardFollower(Playback(boot_gb("stop")))
    assert found_in(0) == []
    hazard, remark = found_in(1)
    assert hazard["kind"] == "stopped"
    assert (remark["kind"], remark["message"][:4]) == ("not emulated", "STOP")
