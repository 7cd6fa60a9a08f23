"""The screen, sprites and drawing."""

from collections.abc import Callable

from kit.firmware.basic.commodore import printing
from kit.firmware.basic.commodore.interpreter import CommodoreBasic
from kit.firmware.basic.commodore.statements import R0
from kit.firmware.basic.state import Call
from kit.firmware.petscii import COLOUR_CODES

SCREEN_MODE, MOUSE_CONFIG, SCREEN_SIZE = 0xFF5F, 0xFF68, 0xFFED
SET_COLORS, DRAW_LINE, DRAW_RECT, DRAW_OVAL, PUT_CHAR = 0xFF29, 0xFF2C, 0xFF2F, 0xFF35, 0xFF41
CURSOR_POSITION, SET_PIXEL = 0xFEFF, 0xFF0B
VERA, VERA_SPACING = 0x9F20, 0x20
DATA, CONTROL, DC_VIDEO, L1_CONFIG = 0x03, 0x05, 0x09, 0x14
SPRITES_ON, PLAIN_TEXT = 0x40, 0x92
SPRITES, SPRITE_SIZE = 0x1FC00, 8
CLEAR_SCREEN, SWAP_COLOURS = b"\x93", b"\x01"


def _seek(basic: CommodoreBasic, bank: int, address: int) -> int:
    """Point VERA at an address, and return its data port. Banks from 2 up are further VERAs."""
    vera = VERA + (VERA_SPACING * (1 + bank % 8 // 2) if bank % 8 > 1 else 0)
    basic.poke(vera + CONTROL, b"\0")
    basic.poke(vera, basic.address(address).to_bytes(2, "little") + bytes([bank & 1]))
    return vera + DATA


def command_vpoke(basic: CommodoreBasic, bank: int, address: int, byte: int) -> None:
    basic.poke(_seek(basic, basic.byte(bank), address), bytes([basic.byte(byte)]))


def function_vpeek(basic: CommodoreBasic, bank: int, address: int) -> int:
    return basic.peek(_seek(basic, basic.byte(bank), address))[0]


def _change(basic: CommodoreBasic, address: int, *fields: tuple[int | None, int, int]) -> None:
    """Each field is a value or None, its lowest bit, and how many bits it has."""
    port = _seek(basic, *divmod(address & 0x1FFFF, 0x10000))
    byte = basic.peek(port)[0]
    for value, shift, bits in fields:
        if value is not None:
            mask = (1 << bits) - 1
            byte = byte & ~(mask << shift) | basic.within(value, 0, mask) << shift
    basic.poke(port, bytes([byte]))


def command_cls(basic: CommodoreBasic) -> None:
    basic.send(CLEAR_SCREEN)


def command_color(basic: CommodoreBasic, foreground: int, background: int | None = None) -> None:
    codes = bytes([COLOUR_CODES[basic.within(foreground, 0, 15)]])
    if background is not None:
        codes = bytes([COLOUR_CODES[basic.within(background, 0, 15)]]) + SWAP_COLOURS + codes
    basic.send(codes)


def command_locate(basic: CommodoreBasic, line: int, column: int | None = None) -> None:
    _, columns, lines, _ = basic.kernal(SCREEN_SIZE)
    x = printing.function_pos(basic, 0) if column is None else basic.within(column, 1, columns) - 1
    basic.kernal(printing.PLOT, 0, basic.within(line, 1, lines) - 1, x)


def command_screen(basic: CommodoreBasic, mode: int) -> None:
    if mode in (-1, 0xFF):
        mode = 0 if basic.kernal(SCREEN_MODE, carry=True).a else 3
    if basic.kernal(SCREEN_MODE, basic.byte(mode)).carry:
        raise basic.error("argument", f"there is no screen mode {mode}")


def command_mouse(basic: CommodoreBasic, mode: int) -> None:
    _, columns, lines, _ = basic.kernal(SCREEN_MODE, carry=True)
    basic.kernal(MOUSE_CONFIG, mode, columns, lines)


def _tile(basic: CommodoreBasic, x: int, y: int) -> int:
    """A tile's address in layer 1's map."""
    config, base = basic.peek(VERA + L1_CONFIG, 2)
    return (base << 9) + 2 * ((basic.byte(y) << 5 + (config >> 4 & 3)) + basic.byte(x))


def command_tile(
    basic: CommodoreBasic, x: int, y: int, code: int, attribute: int | None = None
) -> None:
    address = _tile(basic, x, y)
    _change(basic, address, (code, 0, 8))
    _change(basic, address + 1, (attribute, 0, 8))


def function_tdata(basic: CommodoreBasic, x: int, y: int) -> int:
    return function_vpeek(basic, *divmod(_tile(basic, x, y), 0x10000))


def function_tattr(basic: CommodoreBasic, x: int, y: int) -> int:
    return function_vpeek(basic, *divmod(_tile(basic, x, y) + 1, 0x10000))


def _sprite(basic: CommodoreBasic, number: int) -> int:
    return SPRITES + SPRITE_SIZE * basic.within(number, 0, 127)


def command_sprite(basic: CommodoreBasic, number: int, depth: int, *others: int) -> None:
    palette, flips, width, height, is_deep = [*others, *[None] * 5][:5]
    sprite = _sprite(basic, number)
    _change(basic, sprite + 1, (is_deep, 7, 1))
    _change(basic, sprite + 6, (depth, 2, 2), (flips, 0, 2))
    _change(basic, sprite + 7, (palette, 0, 4), (width, 4, 2), (height, 6, 2))
    basic.poke(VERA + DC_VIDEO, bytes([basic.peek(VERA + DC_VIDEO)[0] | SPRITES_ON]))


def command_sprmem(
    basic: CommodoreBasic, number: int, bank: int, address: int, is_deep: int | None = None
) -> None:
    high, low = divmod((basic.within(bank, 0, 1) << 16 | basic.address(address)) >> 5, 256)
    _change(basic, _sprite(basic, number), (low, 0, 8))
    _change(basic, _sprite(basic, number) + 1, (high, 0, 4), (is_deep, 7, 1))


def command_movspr(basic: CommodoreBasic, number: int, x: int, y: int) -> None:
    place = b"".join((basic.signed(each) & 0x3FF).to_bytes(2, "little") for each in (x, y))
    for address, byte in enumerate(place, _sprite(basic, number) + 2):
        command_vpoke(basic, *divmod(address, 0x10000), byte)


def _set_arguments(basic: CommodoreBasic, *numbers: int) -> None:
    """Put numbers in the KERNAL's registers, from r0 up."""
    words = b"".join(basic.address(each).to_bytes(2, "little") for each in numbers)
    basic.once(basic.write, R0, words)


def _choose_colour(basic: CommodoreBasic, colour: int) -> None:
    basic.kernal(SET_COLORS, basic.byte(colour), colour, 1)


def command_pset(basic: CommodoreBasic, x: int, y: int, colour: int = 0) -> None:
    _set_arguments(basic, x, y)
    basic.kernal(CURSOR_POSITION)
    basic.kernal(SET_PIXEL, basic.byte(colour))


def command_line(
    basic: CommodoreBasic, x1: int, y1: int, x2: int, y2: int, colour: int = 0
) -> None:
    _choose_colour(basic, colour)
    _set_arguments(basic, x1, y1, x2, y2)
    basic.kernal(DRAW_LINE)


def _shape(entry: int, is_filled: bool) -> Callable[..., None]:
    def command(basic: CommodoreBasic, x1: int, y1: int, x2: int, y2: int, colour: int = 0) -> None:
        _choose_colour(basic, colour)
        _set_arguments(basic, min(x1, x2), min(y1, y2), abs(x2 - x1) + 1, abs(y2 - y1) + 1, 0)
        basic.kernal(entry, carry=is_filled)

    return command


command_rect, command_frame = _shape(DRAW_RECT, True), _shape(DRAW_RECT, False)
command_oval, command_ring = _shape(DRAW_OVAL, True), _shape(DRAW_OVAL, False)


def command_char(basic: CommodoreBasic, x: int, y: int, colour: int, text: bytes) -> None:
    _choose_colour(basic, colour)
    _set_arguments(basic, x, y)
    basic.call(Call(PUT_CHAR, PLAIN_TEXT), text)
