"""The US keyboard: each key's number, and the code that it types."""

from string import ascii_lowercase
from typing import NamedTuple

SHIFT, CONTROL, ALT = 44, 58, 60
RELEASED = 0x80  # with a key's number
MODIFIERS = {SHIFT: 0x01, ALT: 0x02, CONTROL: 0x04}  # as kbdbuf_get_modifiers gives them
SHIFTED = 0x80


class Key(NamedTuple):
    number: int  # IBM's, which KEYHDL is given
    needs_shift: bool = False


# For each row, by the number of its first key: its signs without SHIFT, and with it.
_ROWS = {
    1: ("`1234567890-=", "~!@#$%^&*()_+"),
    17: ("qwertyuiop[]\\", "QWERTYUIOP{}|"),
    31: ("asdfghjkl;'", 'ASDFGHJKL:"'),
    46: ("zxcvbnm,./", "ZXCVBNM<>?"),
}
_SIGNS = {
    number: signs
    for first, rows in _ROWS.items()
    for number, signs in enumerate(zip(*rows, strict=True), first)
}
# The other keys: each one's number, and its codes without SHIFT and with it.
_NAMED = {
    "DELETE": (15, 0x14, 0x94),
    "TAB": (16, 0x09, 0x18),
    "RETURN": (43, 0x0D, 0x8D),
    "SPACE": (61, 0x20, 0xA0),
    "INSERT": (75, 0x94, 0x94),
    "END": (81, 0x04, 0x84),
    "PAGEUP": (85, 0x82, 0x82),
    "PAGEDOWN": (86, 0x02, 0x02),
    "STOP": (126, 0x03, 0x83),
    "LEFT": (79, 0x9D, 0x9D),
    "HOME": (80, 0x13, 0x93),
    "UP": (83, 0x91, 0x91),
    "DOWN": (84, 0x11, 0x11),
    "RIGHT": (89, 0x1D, 0x1D),
    "ESCAPE": (110, 0x1B, 0x1B),
    **{f"F{n}": (111 + n, code, code) for code, n in enumerate([1, 3, 5, 7, 2, 4, 6, 8], 0x85)},
    **{f"F{n}": (111 + n, code, code) for n, code in enumerate([0x10, 0x15, 0x16, 0x17], 9)},
}
_CODES = {number: codes for number, *codes in _NAMED.values()}
_NOT_IN_PETSCII = {"`": 0x5F, "~": 0xDE, "_": 0xDD, "{": 0xBA, "}": 0xC0, "|": 0xA9}
_WITH_CONTROL = dict(zip("1234567890", bytes.fromhex("90051C9F9C1E1F9E1292"), strict=True))
_GRAPHICS = "B0BFBCACB1BBA5B4A2B5A1B6A7AAB9AFABB2AEA3B8BEB3BDB7AD 8195969798999A9B DBDCA6A4DFA8"
_WITH_ALT = dict(zip(f"{ascii_lowercase}12345678`-=[]\\", bytes.fromhex(_GRAPHICS), strict=True))

KEYS = (
    {shifted: Key(number, True) for number, (_, shifted) in _SIGNS.items()}
    | {plain.upper(): Key(number) for number, (plain, _) in _SIGNS.items()}
    | {name: Key(number) for name, (number, _, _) in _NAMED.items()}
    | {"SHIFT": Key(SHIFT), "CTRL": Key(CONTROL), "ALT": Key(ALT)}
)


def code_of(number: int, modifiers: int, *, is_iso: bool) -> int:
    """The code that a key types, or 0 if it types nothing."""
    is_shifted = bool(modifiers & MODIFIERS[SHIFT])
    if number not in _SIGNS:
        return _CODES.get(number, [0, 0])[is_shifted]
    sign: str = _SIGNS[number][is_shifted]
    if modifiers & MODIFIERS[CONTROL]:
        return ord(sign) & 0x1F if sign.isalpha() or sign in "[]\\" else _WITH_CONTROL.get(sign, 0)
    if modifiers & MODIFIERS[ALT]:
        return 0 if is_iso else _WITH_ALT.get(sign, 0)
    if is_iso:
        return ord(sign)
    return _NOT_IN_PETSCII.get(sign, ord(sign.upper()) | SHIFTED * sign.isupper())
