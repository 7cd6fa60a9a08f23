"""The X16's character sets, made from the kit's own font."""

from functools import cache

from beamkit_emu.chips.vera import palette
from kit.firmware.x16 import glyphs

# As screen_set_charset numbers them. Ours are all thin, so the thin ones are the same again.
ISO, UPPER_CASE, MIXED_CASE, THIN_UPPER_CASE, THIN_MIXED_CASE, THIN_ISO, CP437 = range(1, 8)
_ENCODINGS = {ISO: "iso8859_15", THIN_ISO: "iso8859_15", CP437: "cp437"}
_ENCODINGS |= {8: "iso8859_5", 9: "iso8859_5", 10: "iso8859_16", 11: "iso8859_16"}
KATAKANA = 12
_CP437_CONTROLS = " ☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼"
PALETTE_IN_ROM = 0xE800

# PETSCII's graphics, by screen code. A line has arms that go up, down, left and right.
_LINES = {0x40: "lr", 0x43: "lr", 0x42: "ud", 0x5D: "ud", 0x5B: "udlr", 0x6B: "udr", 0x73: "udl"}
_LINES |= {0x6D: "ur", 0x7D: "ul", 0x70: "dr", 0x6E: "dl", 0x71: "ulr", 0x72: "dlr"}
_LINES |= {0x4A: "ur", 0x4B: "ul", 0x55: "dr", 0x49: "dl"}
# Each of a block's upper and lower halves.
_BLOCKS = {0x60: (0, 0), 0x61: (0xF0, 0xF0), 0x62: (0, 0xFF), 0x6C: (0, 0x0F), 0x7B: (0, 0xF0)}
_BLOCKS |= {0x7C: (0x0F, 0), 0x7E: (0xF0, 0), 0x7F: (0xF0, 0x0F)}
# Bars, as the rows and the columns that they fill.
_BARS = {0x44: (0x30, 0xFF), 0x45: (0x60, 0xFF), 0x46: (0x0C, 0xFF), 0x52: (0x06, 0xFF)}
_BARS |= {0x47: (0xFF, 0x30), 0x48: (0xFF, 0x0C), 0x54: (0xFF, 0x60), 0x59: (0xFF, 0x06)}
_BARS |= {0x63: (0x80, 0xFF), 0x77: (0xC0, 0xFF), 0x78: (0xE0, 0xFF)}
_BARS |= {0x64: (0x01, 0xFF), 0x6F: (0x03, 0xFF), 0x79: (0x07, 0xFF)}
_BARS |= {0x65: (0xFF, 0x80), 0x74: (0xFF, 0xC0), 0x75: (0xFF, 0xE0)}
_BARS |= {0x67: (0xFF, 0x01), 0x6A: (0xFF, 0x03), 0x76: (0xFF, 0x07)}
_DRAWN = {
    0x41: "10387cfefe541038",  # spade
    0x53: "44eefefe7c381000",  # heart
    0x58: "3838d6fed6103800",  # club
    0x5A: "10387cfe7c381000",  # diamond
    0x51: "00387c7c7c380000",
    0x57: "0038444444380000",
    0x4D: "8040201008040201",
    0x4E: "0102040810204080",
    0x56: "8142241818244281",
    0x4C: "80808080808080ff",
    0x4F: "ff80808080808080",
    0x50: "ff01010101010101",
    0x7A: "01010101010101ff",
    0x5E: "00007e2424242600",  # pi
    0x5F: "ff7f3f1f0f070301",
    0x69: "fffefcf8f0e0c080",
    0x5C: "c0c03030c0c03030",
    0x66: "cccc3333cccc3333",
    0x68: "00000000cccc3333",
}
# Large checks, two kinds of stripes, and a tick.
_WITH_MIXED_CASE = {0x5E: "3333cccc" * 2, 0x5F: "cc663399" * 2, 0x69: "3366cc99" * 2}
_WITH_MIXED_CASE |= {0x7A: "0102044850604000"}


@cache
def shapes_of(number: int) -> bytes:
    if number in _ENCODINGS:
        return b"".join(_encoded(number, code) for code in range(256))
    letters = (
        bytes([*range(64, 96), *range(32, 64)]).decode().translate(str.maketrans("\\^_", "£↑←"))
    )
    shapes = [*map(glyphs.of, letters), *map(_graphic, range(64, 128))]
    if number in (MIXED_CASE, THIN_MIXED_CASE):
        shapes[65:91], shapes[1:27] = shapes[1:27], map(glyphs.of, letters[1:27].lower())
        shapes = [
            bytes.fromhex(_WITH_MIXED_CASE.get(at, "")) or each for at, each in enumerate(shapes)
        ]
    plain = b"".join(shapes)
    return plain + _reversed(plain)


def _encoded(number: int, code: int) -> bytes:
    """An ISO set has letters in reverse for the control codes, and a block for the cursor."""
    if number == CP437 and code < len(_CP437_CONTROLS):
        return glyphs.of(_CP437_CONTROLS[code])
    if number != CP437 and code & 0x7F < 32:
        return _reversed(glyphs.of(" " if code == 0x9F else chr(code % 32 + 64 + code // 128 * 32)))
    return glyphs.of(bytes([code]).decode(_ENCODINGS[number]))


def _reversed(rows: bytes) -> bytes:
    return bytes(row ^ 0xFF for row in rows)


def _graphic(code: int) -> bytes:
    if code in _BLOCKS:
        return bytes(half for half in _BLOCKS[code] for _ in range(4))
    if arms := _LINES.get(code):
        middle = 0x18 | 0xE0 * ("l" in arms) | 0x07 * ("r" in arms)
        return bytes([0x18 * ("u" in arms)] * 3 + [middle] * 2 + [0x18 * ("d" in arms)] * 3)
    if code in _BARS:
        rows, columns = _BARS[code]
        return bytes(columns * (rows >> 7 - row & 1) for row in range(8))
    return bytes.fromhex(_DRAWN[code]) if code in _DRAWN else glyphs.CHECKED


def rom() -> bytes:
    """The start of the ROM bank of character sets, which leaves out PETSCII's reversed halves."""
    sets = shapes_of(UPPER_CASE)[:1024] + shapes_of(MIXED_CASE)[:1024] + shapes_of(ISO)
    return 2 * sets + shapes_of(CP437) + palette.DEFAULT


def screen_code(code: int) -> int:
    if code == 0xFF:
        return 0x5E
    return code & 0x1F | (0, 0x20, 0x00, 0x40, 0, 0x60, 0x40, 0x60)[code >> 5]


def petscii(shape: int, *, is_control: bool = False) -> int:
    """The code that prints a screen code. A letter may stand for a control code."""
    code = shape & 0x3F | (shape & 0x40) << 1
    code |= 0 if shape & 0x20 or is_control else 0x40
    return 0xFF if code == 0xDE else code
