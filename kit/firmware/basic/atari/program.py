"""Atari BASIC's prompt, and the statements that load, change and start a program."""

import re
from itertools import accumulate

from beamkit_asm.formats import atari_basic
from beamkit_asm.formats.atari_basic import BUFFER, EOL, HEADER, TYPED_LINE, Program
from kit.firmware.basic.atari import files, printing, sound
from kit.firmware.basic.atari.interpreter import (
    LINE_HEADER,
    LOMEM,
    RUNSTK,
    STARP,
    STMCUR,
    STMTAB,
    VNTD,
    VNTP,
    VVTP,
    AtariBasic,
)
from kit.firmware.basic.errors import BasicError
from kit.firmware.basic.state import AT_PROMPT, Position, Value

FILE = 7  # the channel for programs
END_OF_FILE = 136
COLUMN_WIDTH = 10

_NUMBERED = re.compile(r"(?s) *([0-9]*)(.*)")


def start(basic: AtariBasic, saved: bytes) -> None:
    basic.once(basic.install, saved or Program().saved())
    basic.write(printing.PTABW, bytes([COLUMN_WIDTH]))
    if saved:
        command_run(basic)
    else:
        prompt(basic)


def command_new(basic: AtariBasic) -> None:
    basic.once(basic.install, Program().saved())
    command_end(basic)


def _load(basic: AtariBasic, name: bytes) -> None:
    buffer = basic.word(LOMEM)
    _open(basic, name)
    files.checked(files.request(basic, FILE, files.GET_BYTES, buffer, HEADER), name)
    start = basic.once(basic.place_tables, basic.read(buffer, HEADER))
    files.checked(files.request(basic, FILE, files.GET_BYTES, start, basic.word(STARP) - start))
    files.command_close(basic, FILE)
    basic.once(basic.forget_variables)


def _open(basic: AtariBasic, name: bytes) -> None:
    files.request(basic, FILE, files.CLOSE)
    files.command_open(basic, FILE, files.FOR_READING, 0, name)


def command_load(basic: AtariBasic, name: bytes) -> None:
    _load(basic, name)
    command_end(basic)


def command_run(basic: AtariBasic, name: Value | None = None) -> None:
    if name is not None:
        _load(basic, basic.converted(name, bytes))
    _close_all(basic)
    basic.forget_variables()
    state, line = basic.state, basic.line_at(basic.first_line)
    state.handler, state.in_degrees, state.found_lines = None, False, {}
    if line:
        state.position = Position(line.start, line.number)
    else:
        basic.continue_with("prompt")


def _close_all(basic: AtariBasic) -> None:
    basic.poke(sound.AUDF1, bytes(2 * sound.VOICES))
    for channel in range(1, files.CHANNELS):
        files.request(basic, channel, files.CLOSE)


def command_end(basic: AtariBasic) -> None:
    _close_all(basic)
    basic.state.stopped_at = basic.state.position
    basic.continue_with("prompt")


def command_stop(basic: AtariBasic) -> None:
    line = basic.state.position.line
    printing.send(
        basic, 0, EOL + b"STOPPED " + (b"" if line is None else b" AT LINE %d" % line) + EOL
    )
    basic.state.stopped_at = basic.state.position
    basic.continue_with("take_line")


def finish(basic: AtariBasic, _text: bytes) -> None:
    command_end(basic)


def command_cont(basic: AtariBasic) -> None:
    """Carry on from the line after the one that stopped."""
    number = basic.state.stopped_at.line
    later = (line for _, line in basic.lines() if number is not None and line.number > number)
    if line := next(later, None):
        basic.state.position = Position(line.start, line.number)


def command_enter(basic: AtariBasic, name: bytes) -> None:
    _open(basic, name)
    basic.state.input = FILE
    basic.continue_with("take_line")


def prompt(basic: AtariBasic, _text: bytes = b"") -> None:
    basic.state.position = AT_PROMPT
    if not basic.state.input:
        printing.send(basic, 0, EOL + b"READY" + EOL)
    basic.continue_with("take_line")


def take_line(basic: AtariBasic, _text: bytes) -> None:
    state = basic.state
    state.position = AT_PROMPT
    try:
        text = printing.read_line(basic, state.input).decode("latin-1")
    except BasicError as error:
        if error.number != END_OF_FILE or not state.input:
            raise
        files.command_close(basic, FILE)
        state.input = 0
        basic.continue_with("prompt")
        return
    digits, text = _NUMBERED.findall(text)[0]
    number = min(int(digits[:6]), TYPED_LINE) if digits else TYPED_LINE
    _insert(basic, number, text)
    if number == TYPED_LINE and text.strip(" "):
        state.position = Position(basic.word(STMCUR) + LINE_HEADER, None)
    else:
        basic.continue_with("take_line")


def _insert(basic: AtariBasic, number: int, text: str) -> None:
    """Add or replace a line. The variables keep their values, and the strings move up or down."""

    def table(first: int, last: int) -> bytes:
        return basic.read(basic.word(first), basic.word(last) - basic.word(first))

    old_names, old_values, strings = table(VNTP, VNTD), table(VVTP, STMTAB), table(STARP, RUNSTK)
    lines = {line.number: basic.read(at, line.end - at) for at, line in basic.lines()}
    count = len(old_values) // atari_basic.VALUE_SIZE
    program = Program([*atari_basic.names_in(old_names), *["?"] * count][:count], lines)
    program.lines.pop(number, None)
    try:
        program.add(TYPED_LINE, "END")
        if text.strip(" "):
            program.add(number, text)
    except ValueError as error:
        raise basic.error("syntax", f"{error}, in {text!r}") from None
    typed = program.lines.pop(TYPED_LINE)
    names, values, numbered = program.tables()
    parts = names, old_values + values[len(old_values) :], numbered, typed, strings
    first, *ends = accumulate(map(len, parts), initial=basic.word(LOMEM) + BUFFER)
    basic.set_end(ends[-1])
    basic.write(first, b"".join(parts))
    for pointer, address in zip(range(VNTP, RUNSTK, 2), [first, ends[0] - 1, *ends], strict=False):
        basic.set_word(pointer, address)
    basic.state.found_lines, basic.state.loops, basic.state.subroutines = {}, [], []
