"""The statements for files and devices, which all go through CIO."""

from beamkit_asm.formats.atari_basic import BUFFER, EOL
from kit.firmware.basic.atari import tables
from kit.firmware.basic.atari.interpreter import LOMEM, AtariBasic
from kit.firmware.basic.errors import BasicError
from kit.firmware.basic.state import Call, Place, Registers

CIOV, IOCB, IOCB_SIZE, CHANNELS = 0xE456, 0x340, 16, 8
COMMAND, BUFFER_ADDRESS, BUFFER_LENGTH, AUX1, AUX3 = 2, 4, 8, 10, 12
OPEN, GET_LINE, GET_BYTES, PUT_BYTES, CLOSE = 3, 5, 7, 11, 12
STATUS, POINT, NOTE = 13, 37, 38
FOR_READING, FOR_BOTH = 0x04, 0x0C
FIRST_ERROR = 128


def block_of(basic: AtariBasic, channel: int) -> int:
    if channel % IOCB_SIZE >= CHANNELS:
        raise basic.error("channel")
    return IOCB + IOCB_SIZE * (channel % IOCB_SIZE)


def request(
    basic: AtariBasic, channel: int, command: int, address: int = 0, length: int = 0, a: int = 0
) -> Registers:
    """Call CIO. With a length of 0, one byte passes in A."""
    block = block_of(basic, channel)
    basic.once(basic.write, block + COMMAND, bytes([command & 0xFF]))
    basic.once(basic.set_word, block + BUFFER_ADDRESS, address)
    basic.once(basic.set_word, block + BUFFER_LENGTH, length)
    return basic.call(Call(CIOV, a, block - IOCB))


def checked(reply: Registers, name: bytes = b"") -> Registers:
    if reply.y >= FIRST_ERROR:
        text = tables.DEVICE_ERRORS.get(reply.y, "Device error")
        raise BasicError(reply.y, text, repr(name.decode("latin-1")) if name else "")
    return reply


def command_xio(
    basic: AtariBasic, command: int, channel: int, aux1: int, aux2: int, name: bytes
) -> None:
    block, buffer = block_of(basic, channel), basic.word(LOMEM)
    basic.once(basic.write, block + AUX1, bytes([aux1 & 0xFF, aux2 & 0xFF]))
    basic.once(basic.write, buffer, name[: BUFFER - 1] + EOL)
    checked(request(basic, channel, command, buffer, BUFFER - 1), name)


def command_open(basic: AtariBasic, channel: int, aux1: int, aux2: int, name: bytes) -> None:
    command_xio(basic, OPEN, channel, aux1, aux2, name)


def command_close(basic: AtariBasic, channel: int) -> None:
    checked(request(basic, channel, CLOSE))


def command_put(basic: AtariBasic, channel: int, byte: int) -> None:
    checked(request(basic, channel, PUT_BYTES, a=byte))


def get(basic: AtariBasic, channel: int, place: Place) -> None:
    basic.store(place, checked(request(basic, channel, GET_BYTES)).a)


def status(basic: AtariBasic, channel: int, place: Place) -> None:
    basic.store(place, request(basic, channel, STATUS).y)


def note(basic: AtariBasic, channel: int, sector: Place, byte: Place) -> None:
    checked(request(basic, channel, NOTE))
    basic.store(sector, basic.word(block_of(basic, channel) + AUX3))
    basic.store(byte, basic.read(block_of(basic, channel) + AUX3 + 2, 1)[0])


def command_point(basic: AtariBasic, channel: int, sector: int, byte: int) -> None:
    place = sector.to_bytes(2, "little") + bytes([byte & 0xFF])
    basic.once(basic.write, block_of(basic, channel) + AUX3, place)
    checked(request(basic, channel, POINT))
