"""ATASCII, the screen codes that ANTIC shows, and the character set in their order."""

import unicodedata
from pathlib import Path

from kit.firmware import font

GRAPHICS_PATH = Path(__file__).with_name("graphics.txt")
INVERSE = 0x80
EOL = 0x9B
CLEAR = 0x7D

_GRAPHICS = [*range(32), 96, 123, 125, 126, 127]
# The international set has these in place of most of the graphics.
_ACCENTED = {**dict(enumerate("áùÑÉçôòì")), **dict(enumerate("ïüäÖúóöÜâûîéèñêåàÅ", 9)), 123: "Ä"}
_POUND, _OPENING_EXCLAMATION = 8, 96
_ACCENTS = {
    "\N{COMBINING ACUTE ACCENT}": b"\x0c\x18",
    "\N{COMBINING GRAVE ACCENT}": b"\x30\x18",
    "\N{COMBINING CIRCUMFLEX ACCENT}": b"\x18\x66",
    "\N{COMBINING DIAERESIS}": b"\x66\x00",
    "\N{COMBINING TILDE}": b"\x36\x6c",
    "\N{COMBINING RING ABOVE}": b"\x18\x00",
}
_CROWDED = b'"#$%&*0@MNWmw'  # only the outer strokes of these have room to widen
# The first three blocks of 32 characters are in another order on the screen.
_SCREEN_CODES = bytes(code & 0x9F | (0x40, 0x00, 0x20, 0x60)[code >> 5 & 3] for code in range(256))


def screen_code(character: int) -> int:
    return _SCREEN_CODES[character]


def character_of(code: int) -> int:
    return _SCREEN_CODES.index(code)


def character_set(is_international: bool) -> bytes:
    letters = font.glyphs()
    glyphs = {code: _widened(code, letters[8 * (code - 32) :][:8]) for code in range(32, 128)}
    *graphics, pound = font.drawn_in(GRAPHICS_PATH)
    glyphs.update(zip(_GRAPHICS, graphics, strict=True))
    if is_international:
        glyphs |= {code: _accented(letter, glyphs) for code, letter in _ACCENTED.items()}
        glyphs |= {_POUND: pound, _OPENING_EXCLAMATION: glyphs[ord("!")][::-1]}
    return b"".join(glyphs[character_of(code)] for code in range(128))


def _widened(code: int, glyph: bytes) -> bytes:
    """Thicken a glyph, since a television shows a stroke of one pixel as a colour."""
    if code in _CROWDED:
        return bytes(row & 0x40 | (row & 0x7C) >> 1 | (row & 0x04) >> 2 for row in glyph)
    return bytes(row | row >> 1 for row in glyph)


def _accented(letter: str, glyphs: dict[int, bytes]) -> bytes:
    """Add an accent to a letter. A capital loses two rows to make room."""
    base, accent = list(unicodedata.normalize("NFD", letter))
    glyph = glyphs[ord(base)]
    if accent == "\N{COMBINING CEDILLA}":
        return glyph[:7] + b"\x18"
    body = bytes(glyph[row] for row in (0, 1, 3, 5, 6, 7)) if base.isupper() else glyph[2:]
    return _ACCENTS[accent] + body
