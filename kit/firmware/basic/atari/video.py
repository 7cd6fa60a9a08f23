"""GRAPHICS, colours and drawing, through the screen handler S:."""

from kit.firmware.basic.atari import files
from kit.firmware.basic.atari.interpreter import AtariBasic
from kit.firmware.basic.state import Place

SCREEN = 6  # the channel
DRAW, WITH_TEXT_WINDOW = 17, 0x10
ROWCRS, COLOR, COLOR0, ATACHR = 0x54, 0xC8, 0x2C4, 0x2FB
COLOURS = 5


def command_graphics(basic: AtariBasic, mode: int) -> None:
    files.request(basic, SCREEN, files.CLOSE)
    files.command_open(
        basic, SCREEN, mode & 0xF0 ^ (files.FOR_BOTH | WITH_TEXT_WINDOW), mode, b"S:"
    )


def command_color(basic: AtariBasic, colour: int) -> None:
    basic.write(COLOR, bytes([colour & 0xFF]))


def command_position(basic: AtariBasic, x: int, y: int) -> None:
    row = basic.byte(y)
    basic.once(basic.write, ROWCRS, bytes([row]) + x.to_bytes(2, "little"))


def command_plot(basic: AtariBasic, x: int, y: int) -> None:
    command_position(basic, x, y)
    files.command_put(basic, SCREEN, basic.read(COLOR, 1)[0])


def command_drawto(basic: AtariBasic, x: int, y: int) -> None:
    command_position(basic, x, y)
    basic.once(basic.write, ATACHR, basic.read(COLOR, 1))
    files.command_xio(basic, DRAW, SCREEN, files.FOR_BOTH, 0, b"S:")


def locate(basic: AtariBasic, x: int, y: int, place: Place) -> None:
    command_position(basic, x, y)
    files.get(basic, SCREEN, place)


def command_setcolor(basic: AtariBasic, register: int, hue: int, luminance: int) -> None:
    basic.poke(
        COLOR0 + basic.within(register, 0, COLOURS - 1), bytes([(16 * hue + luminance) & 0xFF])
    )
