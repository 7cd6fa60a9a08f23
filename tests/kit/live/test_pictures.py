"""How the machine's pictures are packed and sent to the page."""

import math
from functools import cache

import lz4.block
import numpy as np
import pytest

import kit
from kit.live.frame_runner import FrameRunner
from kit.live.latest_messages import LatestMessages
from kit.live.pictures import Picture, pixels_of
from kit.live.play.controls import Controls
from kit.live.play.playback import Playback
from kit.live.sound_stream import SCOPE_POINTS
from kit.live.web.picture_sender import HEADER, PictureSender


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


def test_the_page_is_sent_the_screen_and_where_the_display_is_in_it(sample):
    machine = kit.boot(sample)
    machine.run(50)
    video, display = machine.model.video, machine.display
    message, (x, y, rows) = packed(video, 1, 50), video.placement()
    assert np.array_equal(unpacked(message, video.rgb_tables()), machine.screen)
    assert np.array_equal(machine.screen[y::rows, x:][: len(display), : display.shape[1]], display)
