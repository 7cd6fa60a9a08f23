"""VERA, against its reference and its Verilog. Pictures are checked against a numpy model."""

import numpy as np
import pytest

import kit

ADDRESS, DATA0, DATA1, CTRL, IEN, ISR, IRQ_LINE, DISPLAY = 0x9F20, *range(0x9F23, 0x9F2A)
AUDIO_CTRL, AUDIO_RATE, AUDIO_DATA = range(0x9F3B, 0x9F3E)
LAYER_0, LAYER_1, SPRITES = 0x9F2D, 0x9F34, 0x1FC00
IDLE = 0xCB, 0x80, 0xFD  # WAI, and back to it


@pytest.fixture
def x16():
    """Colour n is the 12-bit number n, so that a picture reads back as indexes."""
    machine = kit.Machine("x16")
    machine.run(frames=1)
    machine.memory[0x1000:], machine.cpu.pc = IDLE, 0x1000
    machine.memory[ADDRESS:] = 0x00, 0xFA, 0x11
    for index in range(256):
        machine.memory[DATA0], machine.memory[DATA0] = index, 0
    machine.vram[:0x1F000] = np.random.default_rng(1).integers(0, 256, 0x1F000)
    return machine


def picture(machine):
    machine.run(frames=2)
    screen = machine.screen.astype(int) // 17
    return screen[:, :, 1] << 4 | screen[:, :, 2]


def pixel_at(vram, start, index, bits):
    return (
        vram[(start + index * bits // 8) % len(vram)] >> 8 - bits - index * bits % 8 & 2**bits - 1
    )


def with_offset(colour, offset):
    return np.where((colour > 0) & (colour < 16), colour + 16 * offset, colour)


@pytest.mark.parametrize("depth", range(4))
@pytest.mark.parametrize(("width", "height"), [(8, 8), (16, 8), (8, 16), (16, 16)])
def test_tiles_and_text(x16, depth, width, height):
    shape = (width == 16) | (height == 16) << 1
    x16.memory[DISPLAY], x16.memory[LAYER_0:] = 0x11, [0x10 | depth, 2, 8 | shape, 0x2B, 1, 0x47, 2]
    vram, bits = x16.vram.astype(int), 1 << depth
    y, x = np.mgrid[0x247 : 0x247 + 480, 0x12B : 0x12B + 640]
    entry = 0x400 + 2 * (y // height % 32 * 64 + x // width % 64)
    tile, look, x, y = vram[entry], vram[entry + 1], x % width, y % height
    if depth:
        tile += (look & 3) << 8
        x, y = np.where(look & 4, width - 1 - x, x), np.where(look & 8, height - 1 - y, y)
    colour = pixel_at(vram, 0x1000, (tile * height + y) * width + x, bits)
    expected = with_offset(colour, look >> 4) if depth else np.where(colour, look & 15, look >> 4)
    assert (picture(x16) == expected).all()


@pytest.mark.parametrize("depth", range(4))
def test_a_bitmap_at_twice_the_size_inside_a_border(x16, depth):
    x16.memory[DISPLAY:], x16.memory[LAYER_1:] = [0x21, 64, 64, 7], [4 | depth, 0, 4, 0, 3]
    x16.memory[CTRL], x16.memory[DISPLAY:] = 2, [2, 150, 5, 200]
    y, x = np.mgrid[:390, :592] // 2
    expected = np.full((480, 640), 7)
    colours = pixel_at(x16.vram.astype(int), 0x800, 320 * y + x, 1 << depth)
    expected[10:400, 8:600] = with_offset(colours, 3) if depth else colours
    assert (picture(x16) == expected).all()


def place(machine, number, x, y, look, image=0, shape=0):
    attributes = [image, 0x80, x & 255, x >> 8, y & 255, y >> 8, look, shape]
    machine.vram[SPRITES + 8 * number :][:8] = attributes


def test_sprites_flip_wrap_and_stack(x16):
    x16.memory[DISPLAY] = 0x41
    x16.vram[:128] = [*range(16, 80), *[200] * 64]
    place(x16, 0, 1020, 1022, 0x0C)
    place(x16, 1, 100, 50, 0x07)
    place(x16, 2, 104, 50, 0x04, image=2)  # behind an earlier one of the same depth
    place(x16, 3, 96, 54, 0x08, image=2)
    image, expected = np.arange(16, 80).reshape(8, 8), np.zeros((480, 640))
    expected[:6, :4] = image[2:, 4:]
    expected[50:58, 104:112], expected[50:58, 100:108] = 200, image[::-1, ::-1]
    expected[54:62, 96:104] = 200
    assert (picture(x16) == expected).all()


@pytest.mark.parametrize(("depth", "shown"), [(1, [0x22, 0x33]), (2, [9, 0x33]), (3, [9, 9])])
def test_a_sprites_depth_among_the_layers(x16, depth, shown):
    x16.memory[DISPLAY], x16.memory[LAYER_0:] = 0x71, [7, 0, 4, 0, 0, 0, 0, 7, 0, 8]
    x16.vram[:64], x16.vram[0x800:0x802], x16.vram[0x1000:0x1002] = 9, 0x22, [0, 0x33]
    place(x16, 0, 0, 0, depth << 2)
    assert list(picture(x16)[0, :2]) == shown


@pytest.mark.parametrize(("x", "mask", "flags"), [(7, 0x30, 0x24), (8, 0x30, 0), (7, 0x10, 0)])
@pytest.mark.parametrize("video", [0x41, 0x01])
def test_collisions_with_sprites_shown_or_not(x16, video, x, mask, flags):
    x16.memory[DISPLAY], x16.vram[:64] = video, 1
    place(x16, 0, 0, 0, 0x6C)
    place(x16, 1, x, 0, mask | 0x04)
    x16.run(frames=2)
    assert x16.memory[ISR] & 0xF4 == flags


@pytest.mark.parametrize(
    ("video", "count", "is_named"), [(0x41, 8, False), (0x51, 8, True), (0x41, 9, True)]
)
@pytest.mark.filterwarnings("ignore::kit.NotEmulatedWarning")
def test_a_line_has_time_for_so_many_sprite_pixels(x16, video, count, is_named):
    """Each takes 64 clocks, 2 for each of its 16 fetches, and 3. So 8 take 792 of the 798."""
    x16.memory[DISPLAY], x16.vram[:0x1000] = video, 200
    for number in range(count):
        place(x16, number, 64 * number, 0, 0x0C, shape=0x30)
    x16.run(frames=2)
    assert ["crowded" in each.feature for each in x16.not_emulated] == [True] * is_named
    if video == 0x41:
        assert (picture(x16)[0] == 200).sum() == 8 * 64 + (count > 8)


def test_the_field_bit_changes_by_the_frame_and_not_by_the_line(x16):
    fields = []
    for _ in range(2):
        for clocks in 100 * 256, 256:
            x16.run(clocks=clocks)
            fields.append(x16.memory[DISPLAY] >> 7)
        x16.run(frames=1)
    assert fields in ([0, 0, 1, 1], [1, 1, 0, 0])


def test_a_reset(x16):
    place(x16, 127, 1, 1, 0x0C)
    x16.memory[AUDIO_CTRL:] = 0x3F, 1, 0
    x16.memory[CTRL] = 0x80
    assert x16.memory[DISPLAY] & 0x7F == 0x08
    assert x16.memory[DISPLAY + 1 : AUDIO_DATA] == bytes([128, 128, *[0] * 15, 0x40, 0])
    assert not x16.vram[SPRITES:].any()
    assert "after a reset" in x16.not_emulated[-1].feature


def fill_fifo(machine):
    """Gives how many bytes it took, counting in X and Y."""
    machine.memory[0x2000:] = bytes.fromhex("9C 3D 9F  E8  D0 01  C8  2C 3B 9F  10 F4  60")
    result = machine.call(0x2000, x=0, y=0)
    return result.y << 8 | result.x


@pytest.mark.parametrize(
    ("control", "rate", "ticks"), [(0x0F, 128, 3072), (0x1F, 64, 3072), (0x3F, 128, 768)]
)
def test_the_fifo_drains_at_its_rate_and_interrupts_when_low(x16, control, rate, ticks):
    x16.memory[AUDIO_CTRL], x16.memory[IEN], x16.cpu.p = control, 0, 0x04
    assert (x16.memory[AUDIO_CTRL], x16.memory[ISR] & 8) == (0x40 | control, 8)
    assert fill_fifo(x16) == 4095
    assert (x16.memory[AUDIO_CTRL], x16.memory[ISR] & 8) == (0x80 | control, 0)
    x16.memory[AUDIO_RATE], x16.memory[IEN], x16.cpu.pc = rate, 8, 0x1000
    start = x16.clock
    x16.run(clocks=20)
    x16.run(until=0x1001)
    tick = 512 * 8 / 25
    assert (ticks - 1) * tick <= x16.clock - start <= ticks * tick + 3
    x16.memory[AUDIO_CTRL] = 0x80
    assert x16.memory[AUDIO_CTRL:AUDIO_DATA] == bytes([0x40, rate])


def test_two_ports_step_apart_and_read_ahead(x16):
    x16.vram[:400] = np.arange(400) % 251
    x16.memory[ADDRESS:] = 0, 0, 0xB0  # up by 40
    x16.memory[CTRL], x16.memory[ADDRESS:] = 1, [40, 0, 0x28]  # down by 2
    code = "AD 23 9F  8D 24 9F  AE 23 9F  AC 24 9F  60"  # the write is to what port 0 has fetched
    x16.memory[0x2000:] = bytes.fromhex(code)
    result = x16.call(0x2000)
    assert (result.a, result.x, result.y, x16.vram[40]) == (0, 40, 38, 0)
    assert x16.memory[ADDRESS : ADDRESS + 3] == bytes([36, 0, 0x28])


def test_the_palette_acts_at_the_beam_and_a_scroll_two_lines_on(x16):
    x16.memory[DISPLAY], x16.memory[LAYER_0:] = 0x11, [7, 0, 0]
    x16.vram[: 320 * 300] = 1
    x16.run(frames=1)
    x16.run(clocks=(45 + 100) * 256 + 64)
    line, clock = x16.beam
    x16.memory[ADDRESS:] = 2, 0xFA, 1, 0x55
    x16.memory[LAYER_0 + 4] = 2  # the bitmap's palette offset
    x16.run(frames=1)
    blue = x16.screen[:, :, 2] // 17
    assert (line, int(np.argmax(blue[100] == 5))) == (100, clock * 25 // 8)
    assert list(blue[99:103, 639]) == [1, 5, 5, 1]
    assert x16.screen[102, 0, 1] == 2 * 17


@pytest.mark.parametrize("line", [0, 255, 256, 479])
def test_the_line_interrupt_has_nine_bits_and_wakes_a_masked_wai(x16, line):
    x16.memory[IRQ_LINE], x16.memory[IEN], x16.cpu.p = line & 255, line >> 8 << 7 | 2, 0x04
    x16.run(frames=1)
    x16.memory[ISR], x16.cpu.pc = 7, 0x1000
    x16.run(clocks=20)
    x16.run(until=0x1001)
    assert x16.beam[0] == line
    assert x16.beam[1] <= 2
    assert x16.memory[IRQ_LINE] | x16.memory[IEN] >> 6 << 8 & 0x100 == line + 1


def test_a_frame_is_134400_clocks(x16):
    x16.memory[IEN] = 0
    x16.run(frames=1)
    assert x16.run(frames=5).clocks == 5 * 134_400
