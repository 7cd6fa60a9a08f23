"""K: turns POKEY's key codes into ATASCII."""

from kit.firmware.atari.characters import INVERSE
from kit.firmware.atari.errors import END_OF_FILE, DeviceError
from kit.firmware.atari.workspace import Workspace

SHIFT, CONTROL = 0x40, 0x80  # bits of a key code, and values of SHFLOK
NO_KEY = 0xFF

# What the key table holds for keys that give no character.
IGNORED, TOGGLE_INVERSE, TOGGLE_CAPITALS, LOCK_SHIFT, LOCK_CONTROL, END_INPUT = range(0x80, 0x86)

# In the order of the key codes, with ~ for a code that means nothing.
_PLAIN = b"lj;~~k+*o~pu\x9bi-=v~c~~bxz4~36\x1b521, .n~m/\x81r~ey\x7ftwq9~07\x008<>fhd~\x82gsa"
_SHIFTED = (
    b"LJ:~~K\\^O~PU\x9bI_|V~C~~BXZ$~#&\x1b%\"![ ]N~M?\x81R~EY\x9fTWQ(~)'\x9c@\x7d\x9dFHD~\x83GSA"
)
_BACKSPACE_KEY, _BACKSPACE = 0x34, 0x7E
_WITH_CONTROL = {
    **{code: code & 0x1F for code in range(ord("a"), ord("z") + 1)},
    **dict(zip(b";+*-=,.<>23", b"\x7b\x1e\x1f\x1c\x1d\x00\x60\x7d\xff\xfd\x85", strict=True)),
    **dict(zip(b" \x1b\x9b\x81\x82\x7f", b" \x1b\x9b\x81\x84\x9e", strict=True)),
}
_DELETE_CHARACTER = 0xFE
_EDITING = b"\x1b\x1c\x1d\x1e\x1f\x7d\x7e\x7f"  # the inverse key does not change these


def table() -> bytes:
    """What KEYDEF points to: 64 keys alone, then with SHIFT, then with CONTROL."""
    controlled = bytes(_WITH_CONTROL.get(character, IGNORED) for character in _PLAIN)
    keys = bytearray((_PLAIN + _SHIFTED).replace(b"~", bytes([IGNORED])) + controlled)
    keys[_BACKSPACE_KEY], keys[CONTROL | _BACKSPACE_KEY] = _BACKSPACE, _DELETE_CHARACTER
    return bytes(keys)


def take(memory: Workspace) -> int | None:
    """Use up the key in CH, and give its character if it has one."""
    key, memory["CH"] = memory["CH"], NO_KEY
    character = _look_up(memory, key)
    if key < SHIFT and ord("a") <= character <= ord("z"):
        character = _look_up(memory, key | memory["SHFLOK"])
    if IGNORED <= character <= END_INPUT:
        _apply(memory, character)
        return None
    if character < INVERSE and character not in _EDITING:
        character ^= memory["INVFLG"]
    memory["ATACHR"] = character
    return character


def _look_up(memory: Workspace, key: int) -> int:
    return memory[memory.word("KEYDEF") + key] if key < SHIFT | CONTROL else IGNORED


def _apply(memory: Workspace, function: int) -> None:
    if function == END_INPUT:
        raise DeviceError(END_OF_FILE)
    if function == TOGGLE_INVERSE:
        memory["INVFLG"] ^= INVERSE
    elif function == TOGGLE_CAPITALS:
        memory["SHFLOK"] = 0 if memory["SHFLOK"] else SHIFT
    elif function != IGNORED:
        memory["SHFLOK"] = SHIFT if function == LOCK_SHIFT else CONTROL
