import gc
import math
import weakref
from functools import cache

import lz4.block
import numpy as np
import pytest

import kit
from kit import platforms
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.emulator_thread import PageOptions
from kit.live.frame_runner import FrameRunner
from kit.live.latest_messages import LatestMessages
from kit.live.messages.machine import state_message
from kit.live.messages.reports import findings_message
from kit.live.messages.sources import SourceSender
from kit.live.page import LivePage
from kit.live.pictures import Picture, pixels_of
from kit.live.play.controls import Controls
from kit.live.play.hazard_follower import HazardFollower
from kit.live.play.keyboard import layout_of
from kit.live.play.playback import Playback
from kit.live.sound_stream import SCOPE_POINTS
from kit.live.web.picture_sender import HEADER, PictureSender
from kit.project import samples
from kit.project.pipeline import build
from kit.reports import reporting
from kit.watch.session import Assembled, Rebuilt

PAD = "ld a, $10\nldh [$FF00], a\nLoop: ldh a, [$FF00]\nld b, a\njr Loop"


def packed(video, build, frame):
    pixels = pixels_of(video.pixels(), None, *video.pixel_size())
    return PictureSender().message(Picture(build, frame, pixels))


def unpacked(message, tables):
    _, _, width, height, depth, across, down = HEADER.unpack_from(message)
    data, length = message[HEADER.size :], width * height * depth
    data = lz4.block.decompress(data, length) if len(data) < length else data
    if depth > 2:
        rgb = np.frombuffer(data, np.uint8).reshape(height, width, depth)[..., :3]
    else:
        values = np.frombuffer(data, f"<u{depth}").reshape(height, width)
        rgb = np.stack([table[values] for table in tables], axis=1).reshape(-1, width, 3)
    return rgb.repeat(down, axis=0).repeat(across, axis=1)


@pytest.mark.parametrize("is_spotted", [False, True])
@pytest.mark.parametrize(("across", "down"), [(2, 2), (2, 1), (1, 2), (1, 1)])
def test_a_picture_is_halved_each_way_that_it_is_doubled(boot_x16, across, down, is_spotted):
    """A bitmap of one bit to a pixel, with noise or with only its last pixel set."""
    machine = boot_x16("SEI\n.wait BRA wait")
    machine.vram[:38400] = 0 if is_spotted else np.random.default_rng(1).integers(0, 256, 38400)
    machine.vram[80 * (480 // down - 1) + 80 // across - 1] = 1
    machine.memory[0x9F29:] = 0x11, 128 // across, 128 // down
    machine.memory[0x9F2D:] = 4, 0, 1
    machine.run(3)
    message = packed(machine.model.video, 7, 9)
    assert HEADER.unpack_from(message) == (7, 9, 640 // across, 480 // down, 2, across, down)
    assert np.array_equal(unpacked(message, machine.model.video.rgb_tables()), machine.screen)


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


def test_each_frame_gives_its_picture_and_its_sound_and_scopes_if_they_are_wanted():
    messages, controls = LatestMessages(), Controls(Playback(kit.boot("gb-framebuffer")))
    runner, machine, bodies = FrameRunner(messages), controls.debugger.machine, set()
    with runner.sound.listening() as listener:
        for frame in range(1, 31):
            listener.wants_scopes = frame > 20
            runner.due = math.inf
            runner.run(3, controls)
            picture, sound = dict(messages.unread({}))["picture"], listener.queue.popleft()
            bodies.add(picture.pixels)
            picture = PictureSender().message(picture)
            assert HEADER.unpack_from(picture)[:2] == (3, frame)
            assert np.array_equal(
                unpacked(picture, machine.model.video.rgb_tables()), machine.screen
            )
            scopes = len(sound) - 4 - 4 * int.from_bytes(sound[:4], "little")
            assert scopes == (frame > 20) * 4 * 4 * SCOPE_POINTS
    assert 1 < len(bodies) < 30


def test_a_picture_that_a_tab_has_is_not_sent_again():
    black, sender, pixels = np.zeros((8, 8), np.uint16), PictureSender(), None
    spotted = black.copy()
    spotted[-1, -1] = 1
    arrays, sent = [black, black, spotted, spotted, black, black.reshape(2, -1)], []
    for array in arrays:
        pixels = pixels_of(array, pixels)
        sent.append(len(sender.message(Picture(1, 2, pixels))) > HEADER.size)
    assert sent == [True, False, True, False, True, True]


def test_pictures_are_packed_unless_they_are_small_and_the_tab_has_long_kept_up():
    @cache
    def total_of(message):
        return unpacked(message, [np.arange(6).reshape(2, 3)]).sum()

    def are_packed(count, height=480, is_drawn=True):
        found = []
        for _ in range(count):
            message = sender.message(
                Picture(1, 2, pixels_of(np.ones((height, 320), np.uint16), None))
            )
            assert total_of(message) == 12 * 320 * height
            found.append(len(message) < 320 * height)
            if is_drawn:
                sender.note_drawn()
        return found

    sender = PictureSender()
    assert are_packed(31) == [True] * 29 + [False] * 2
    assert are_packed(1, height=481) == [True]
    assert are_packed(4, is_drawn=False) == [False, False, True, True]
    assert sender.is_full
    assert all(are_packed(150))  # as far behind as ever
    for _ in range(4):
        sender.note_drawn()
    assert are_packed(150) == [True] * 119 + [False] * 31
    assert are_packed(3, is_drawn=False) == [False, False, True]
    for _ in range(3):
        sender.note_drawn()
    assert are_packed(30) == [True] * 29 + [False]


@pytest.mark.parametrize("name", [each.name for each in platforms.PLATFORMS if each.image_suffix])
def test_every_machine_has_its_hooks(name):
    machine = kit.Machine(name)
    layout = layout_of(machine)
    assert {"ArrowLeft", "PadUp", "PadA", "Enter", *machine.model.input.host_keys} <= layout.keys()
    machine.hold(*layout.values())
    assert all(machine.model.chip_registers().values())


@pytest.mark.parametrize("sample", list(samples.folders()))
def test_the_page_is_sent_the_screen_and_where_the_display_is_in_it(sample):
    machine = kit.boot(sample)
    machine.run(50)
    video, display = machine.model.video, machine.display
    message, (x, y, rows) = packed(video, 1, 50), video.placement()
    assert np.array_equal(unpacked(message, video.rgb_tables()), machine.screen)
    assert np.array_equal(machine.screen[y::rows, x:][: len(display), : display.shape[1]], display)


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
