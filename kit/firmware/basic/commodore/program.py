"""The X16's prompt, and the statements that load and start a program."""

from beamkit_asm.formats import commodore_basic
from beamkit_asm.formats.prg import BASIC_START
from kit.firmware.basic import control
from kit.firmware.basic.commodore import files, printing
from kit.firmware.basic.commodore.interpreter import LINE_BUFFER, CommodoreBasic
from kit.firmware.basic.errors import missing
from kit.firmware.basic.state import AT_PROMPT, Position

CLALL = 0xFFE7
LONGEST_LINE = 88


def start(basic: CommodoreBasic, _text: bytes = b"") -> None:
    basic.forget_variables()
    basic.state.position = Position(BASIC_START - 1, 0)
    basic.write(BASIC_START - 1, b"\0")


def command_clr(basic: CommodoreBasic) -> None:
    basic.kernal(CLALL)
    basic.forget_variables()


def command_run(basic: CommodoreBasic, line: int | None = None) -> None:
    command_clr(basic)
    if line is None:
        start(basic)
    else:
        control.command_goto(basic, line)


def command_load(
    basic: CommodoreBasic,
    name: bytes,
    device: int | None = None,
    kind: int = 0,
    address: int | None = None,
) -> None:
    """With no address it is a program, and one that is running starts again."""
    device = basic.state.device if device is None else device
    if address is not None:
        files.load_data(basic, name, device, files.WITH_HEADER, kind, address)
        return
    state = basic.state
    state.program_end = files.load(basic, name, device, kind, files.TO_RAM, BASIC_START)
    state.programs += 1
    if state.position.line is None:
        basic.forget_variables()
        command_end(basic)
    else:
        start(basic)


def command_new(basic: CommodoreBasic) -> None:
    command_clr(basic)
    basic.set_word(BASIC_START, 0)
    basic.state.program_end = BASIC_START + 2
    command_end(basic)


def command_stop(basic: CommodoreBasic) -> None:
    line = basic.state.position.line
    basic.send(b"\rBREAK" + (b"" if line is None else b" IN %d" % line))
    command_end(basic)


def command_end(basic: CommodoreBasic) -> None:
    basic.continue_with("prompt")


def prompt(basic: CommodoreBasic, _text: bytes) -> None:
    basic.state.position, basic.state.file = AT_PROMPT, 0
    basic.send(b"\rREADY.\r")
    basic.continue_with("take_line")


def take_line(basic: CommodoreBasic, _text: bytes) -> None:
    line = printing.read_line(basic).strip(b" ")[:LONGEST_LINE]
    if line[:1].isdigit():
        raise missing("a way to type numbered lines")
    if line:
        basic.write(LINE_BUFFER, commodore_basic.typed(line.decode("latin-1")) + b"\0")
        basic.state.position = Position(LINE_BUFFER, None)
    else:
        basic.continue_with("take_line")
