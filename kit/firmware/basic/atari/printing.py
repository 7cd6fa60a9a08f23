"""PRINT and INPUT, on the screen and on files."""

from beamkit_asm.formats.atari_basic import BUFFER, EOL
from kit.firmware.basic.atari import files, functions, statements
from kit.firmware.basic.atari.interpreter import LOMEM, AtariBasic
from kit.firmware.basic.state import Place, Value

PTABW, LBUFF = 0xC9, 0x580


def choose_channel(basic: AtariBasic, channel: int = 0) -> None:
    basic.state.channel, basic.state.column, basic.state.unread = channel, 0, None


def send(basic: AtariBasic, channel: int, text: bytes) -> None:
    buffer = basic.word(LOMEM)
    for start in range(0, len(text), BUFFER):
        basic.once(basic.write, buffer, part := text[start : start + BUFFER])
        files.checked(files.request(basic, channel, files.PUT_BYTES, buffer, len(part)))


def print_value(basic: AtariBasic, value: Value) -> None:
    text = value if isinstance(value, bytes) else functions.function_str_string(basic, value)
    send(basic, basic.state.channel, text)
    basic.state.column += len(text)


def print_comma(basic: AtariBasic) -> bool:
    """Move to the next tab stop, with at least two spaces."""
    width = basic.read(PTABW, 1)[0] or 256
    print_value(basic, b" " * (2 + -(basic.state.column + 2) % width))
    return True


def print_semicolon(basic: AtariBasic) -> bool:
    return True


def end_print(basic: AtariBasic, *are_separators: bool | None) -> None:
    if not are_separators[-1]:
        print_value(basic, EOL)


def read_line(basic: AtariBasic, channel: int) -> bytes:
    files.checked(files.request(basic, channel, files.GET_LINE, LBUFF, 255))
    return basic.once(basic.read, LBUFF, 255).partition(EOL)[0]


def input_value(basic: AtariBasic, place: Place) -> None:
    """A string takes the rest of the line, commas and all."""
    state = basic.state
    if (text := state.unread) is None:
        send(basic, 0, b"" if state.channel else b"?")
        text = read_line(basic, state.channel)
    item, comma, rest = (text, b"", b"") if basic.is_string(place.name) else text.partition(b",")
    statements.store_text(basic, place, item)
    state.unread = rest if comma else None
