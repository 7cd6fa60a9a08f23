"""The shape of any character that the X16's sets have, made from the kit's own font."""

import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

from kit.firmware import font

PATH = Path(__file__).with_name("glyphs.txt")
CHECKED = b"\xaa\x55" * 4  # for a character that has no shape

# The top two rows for each accent, and the last row for those that hang.
_ACCENTS = {0x300: "2010", 0x301: "0810", 0x302: "1028", 0x303: "3458", 0x306: "4438"}
_ACCENTS |= {0x307: "1000", 0x308: "2800", 0x30A: "3828", 0x30B: "2448", 0x30C: "2810"}
_HANGING = {0x326: 0x10, 0x327: 0x30, 0x328: 0x0C}
_ALIKE = dict(
    zip("АВЕКМНОРСТХІЈЅаеорсухіјѕΓĐ„”\xa0\xad∙№", 'ABEKMHOPCTXIJSaeopcyxijsГÐ,"  ·N', strict=True)
)
_BLOCKS = {"█": "ff" * 8, "▄": "00" * 4 + "ff" * 4, "▀": "ff" * 4 + "00" * 4, "▌": "f0" * 8}
_BLOCKS |= {"▐": "0f" * 8, "░": "8822" * 4, "▒": "aa55" * 4, "▓": "77dd" * 4}
_WAYS = {"UP": "u", "DOWN": "d", "LEFT": "l", "RIGHT": "r", "VERTICAL": "ud", "HORIZONTAL": "lr"}


@cache
def _drawn() -> dict[str, bytes]:
    """The heading of `glyphs.txt` lists its characters' numbers."""
    plain, numbers = font.glyphs(), PATH.read_text().partition("\n\n")[0].partition("\n")[2].split()
    shapes = [bytes(row << 2 for row in glyph) for glyph in font.drawn_in(PATH)]
    return (
        {chr(32 + index): plain[8 * index :][:8] for index in range(96)}
        | {chr(int(number, 16)): shape for number, shape in zip(numbers, shapes, strict=True)}
        | {sign: bytes.fromhex(rows) for sign, rows in _BLOCKS.items()}
    )


def of(character: str) -> bytes:
    character = _ALIKE.get(character, character)
    base, *marks = list(unicodedata.normalize("NFD", character))
    if character in _drawn():
        return _drawn()[character]
    if marks:
        return _accented(base, ord(marks[0]))
    name = unicodedata.name(character, "")
    if name.startswith("BOX DRAWINGS "):
        return _box(name.removeprefix("BOX DRAWINGS "))
    if character.islower() and len(character.upper()) == 1 and character.upper() != character:
        return bytes(2) + _squeezed(of(character.upper()))
    return CHECKED


def _squeezed(capital: bytes) -> bytes:
    return bytes(capital[row] for row in (0, 2, 3, 4, 6, 7))


def _accented(base: str, mark: int) -> bytes:
    shape = of(base)
    if mark in _HANGING:
        return shape[:7] + bytes([_HANGING[mark]])
    return bytes.fromhex(_ACCENTS.get(mark, "3800")) + (
        _squeezed(shape) if base.isupper() else shape[2:]
    )


def _box(name: str) -> bytes:
    """Draw a box character from its Unicode name, such as UP SINGLE AND LEFT DOUBLE."""
    wide, narrow, gaps = np.zeros((3, 8, 8), bool)
    for part in map(str.split, name.split(" AND ")):
        is_double = "DOUBLE" in part or name.startswith("DOUBLE")
        for way in "".join(_WAYS.get(word, "") for word in part):
            _arm(gaps if is_double else narrow, way, 0)[:] = True
            _arm(wide, way, 1)[:] |= is_double
    return np.packbits(wide & ~gaps | narrow).tobytes()


def _arm(pixels: np.ndarray, way: str, margin: int) -> np.ndarray:
    along = slice(4 + margin) if way in "ul" else slice(3 - margin, None)
    return (pixels if way in "ud" else pixels.T)[along, 3 - margin : 4 + margin]
