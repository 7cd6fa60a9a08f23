"""VERA, against its programmer's reference. Pictures are checked against a plain numpy model."""

import numpy as np
import pytest

import kit

ADDRESS, DATA0, DATA1, CTRL, IEN, ISR, IRQ_LINE, DISPLAY = 0x9F20, *range(0x9F23, 0x9F2A)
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
    expected[10:400, 8:600] = with_offset(
        pixel_at(x16.vram.astype(int), 0x800, 320 * y + x, 1 << depth), 3
    )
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
def test_collisions(x16, x, mask, flags):
    x16.memory[DISPLAY], x16.vram[:64] = 0x41, 1
    place(x16, 0, 0, 0, 0x6C)
    place(x16, 1, x, 0, mask | 0x04)
    x16.run(frames=2)
    assert x16.memory[ISR] & 0xF4 == flags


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
