"""Reads the built-in font, which is drawn in `font.txt`."""

from pathlib import Path

PATH = Path(__file__).with_name("font.txt")
_BITS = str.maketrans(".#", "01")


def glyphs() -> bytes:
    """Eight bytes for each of the characters 32 to 127, top row first."""
    return bytes(row << 2 for glyph in drawn_in(PATH) for row in glyph)


def drawn_in(path: Path) -> list[bytes]:
    """Read a file of glyphs: a heading, and then bands of glyphs drawn side by side."""
    _, *bands = path.read_text(encoding="ascii").split("\n\n")
    return [
        bytes(int(row, 2) for row in glyph)
        for band in bands
        for glyph in zip(*map(str.split, band.translate(_BITS).splitlines()), strict=True)
    ]
