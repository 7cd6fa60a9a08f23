"""What the characters of a string become, before any .charmap."""

UNCHANGED = bytes(range(256))


def _petscii() -> bytes:
    table = bytearray(UNCHANGED)
    table[0x41:0x5B] = range(0xC1, 0xDB)  # capitals
    table[0x61:0x7B] = range(0x41, 0x5B)
    table[0xC0:0xE0] = range(0x60, 0x80)
    controls = {"\b": 0x14, "\n": 0x0D, "\v": 0x11, "\f": 0x93, "\r": 0x0A}
    displaced = {"\x11": 0x0B, "\x14": 0x08, "\x93": 0x0C}
    graphics = dict(zip("\\_`{|}~\x7f", b"\xbf\xa4\xad\xb3\xdd\xab\xb1\xdf", strict=True))
    for character, code in (controls | displaced | graphics).items():
        table[ord(character)] = code
    return bytes(table)


PETSCII = _petscii()
ATASCII = bytes.maketrans(b"\a\t\n\f", b"\xfd\x7f\x9b\x7d")
