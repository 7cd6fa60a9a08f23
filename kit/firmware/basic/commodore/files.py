"""Files on the SD card."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kit.firmware.basic.commodore import statements, tables
from kit.firmware.basic.commodore.interpreter import RAM_BANK, CommodoreBasic
from kit.firmware.basic.errors import BasicError, missing
from kit.firmware.basic.state import Place, Registers, Value

SETLFS, SETNAM, OPEN, CLOSE, CHKIN, CHKOUT, CLRCHN, CHRIN = range(0xFFBA, 0xFFD2, 3)
LOAD = 0xFFD5
STRING_BUFFER = 0x9E00  # where the real one has its strings
TO_RAM, TO_VRAM = 0, 2
WITH_HEADER, WITHOUT_HEADER, COMMAND_CHANNEL = 0, 2, 15
SPARE_FILE = 127


def _checked(reply: Registers, name: bytes = b"") -> Registers:
    if reply.carry:
        text = tables.KERNAL_ERRORS.get(reply.a, "BREAK")
        raise BasicError(reply.a, text, repr(name.decode("latin-1")) if name else "")
    return reply


@contextmanager
def in_ram(basic: CommodoreBasic, text: bytes) -> Iterator[int]:
    """Put a string in RAM for a call. Then restore the old bytes, unless the call changed them."""
    saved = basic.once(basic.read, STRING_BUFFER, len(text))
    basic.once(basic.write, STRING_BUFFER, text)
    yield STRING_BUFFER
    if basic.once(basic.read, STRING_BUFFER, len(text)) == text:
        basic.once(basic.write, STRING_BUFFER, saved)


def _call_with_name(
    basic: CommodoreBasic, name: bytes, entry: int, a: int = 0, xy: int = 0
) -> Registers:
    with in_ram(basic, name) as address:
        basic.kernal(SETNAM, len(name), address, address >> 8)
        return _checked(basic.kernal(entry, a, xy, xy >> 8), name)


def load(
    basic: CommodoreBasic, name: bytes, device: int, kind: int, target: int, address: int
) -> int:
    """Returns the address after the last byte."""
    basic.kernal(SETLFS, 1, basic.byte(device), basic.byte(kind))
    _, x, y, _ = _call_with_name(basic, name, LOAD, target, basic.address(address))
    return x | y << 8


def load_data(
    basic: CommodoreBasic, name: bytes, device: int, kind: int, bank: int, address: int
) -> None:
    statements.choose_bank(basic, bank)
    basic.set_word(statements.SAVED_REGISTERS + 1, load(basic, name, device, kind, TO_RAM, address))
    basic.state.ram_bank = basic.model.peek(RAM_BANK)


def command_bload(basic: CommodoreBasic, name: bytes, device: int, bank: int, address: int) -> None:
    load_data(basic, name, device, WITHOUT_HEADER, bank, address)


def command_vload(basic: CommodoreBasic, name: bytes, device: int, bank: int, address: int) -> None:
    load(basic, name, device, WITH_HEADER, TO_VRAM + basic.byte(bank), address)


def command_bvload(
    basic: CommodoreBasic, name: bytes, device: int, bank: int, address: int
) -> None:
    load(basic, name, device, WITHOUT_HEADER, TO_VRAM + basic.byte(bank), address)


def command_open(
    basic: CommodoreBasic, file: int, device: int = 1, channel: int = 0, name: bytes = b""
) -> None:
    basic.kernal(SETLFS, basic.byte(file), basic.byte(device), basic.byte(channel))
    _call_with_name(basic, name, OPEN)


def command_close(basic: CommodoreBasic, file: int) -> None:
    basic.kernal(CLOSE, basic.byte(file))


def command_dos(basic: CommodoreBasic, command: Value = b"") -> None:
    """With no command it prints the drive's status."""
    if not isinstance(command, bytes) or command in (b"8", b"9"):
        basic.state.device = basic.byte(int(command))
        return
    if command.startswith(b"$"):
        raise missing('DOS "$"')
    command_open(basic, SPARE_FILE, basic.state.device, COMMAND_CHANNEL, command)
    if not command:
        _checked(basic.kernal(CHKIN, x=SPARE_FILE))
        status = take(basic, 255, ord("\r"))
        basic.kernal(CLRCHN)
        basic.send(status + b"\r")
    command_close(basic, SPARE_FILE)


def to_file(basic: CommodoreBasic, file: int) -> None:
    _checked(basic.kernal(CHKOUT, x=basic.byte(file)))
    basic.state.file = file


def from_file(basic: CommodoreBasic, file: int) -> None:
    _checked(basic.kernal(CHKIN, x=basic.byte(file)))
    basic.state.file, basic.state.unread = file, None


def end_input_from_file(basic: CommodoreBasic, *_parts: Any) -> None:
    basic.kernal(CLRCHN)
    basic.state.file = 0


def take(basic: CommodoreBasic, most: int, delimiter: int | None = None) -> bytes:
    """Read from the current input, up to `most` bytes, a delimiter or the end of a file."""
    text = bytearray()
    while len(text) < most and (byte := basic.kernal(CHRIN).a) != delimiter:
        text.append(byte)
        if basic.state.file and basic.kernal(statements.READST).a:
            break
    return bytes(text)


def line_from_file(basic: CommodoreBasic, place: Place, delimiter: int = ord("\r")) -> None:
    basic.store(place, take(basic, 255, basic.byte(delimiter)))


def bytes_from_file(basic: CommodoreBasic, place: Place, count: int) -> None:
    basic.store(place, take(basic, basic.byte(count)))
