"""BBC BASIC's prompt, and the statements that load, change and start a program."""

import re

from beamkit_asm.formats import bbc_basic
from kit.firmware.basic.bbc import printing, statements
from kit.firmware.basic.bbc.interpreter import (
    HIMEM,
    LINE_BUFFER,
    OSFILE,
    PAGE,
    RESIDENT_INTEGERS,
    RETURN,
    STRING_BUFFER,
    TOP,
    BbcBasic,
    packed,
)
from kit.firmware.basic.state import AT_PROMPT, Position

LOWEST_FREE_ADDRESS, SCREEN_START = 0x83, 0x84
SAVE, LOAD = 0x00, 0xFF
GENERAL_FORMAT = 0x90A
BASIC_FILE = 0x8023  # the execution address that marks a BASIC file

_NUMBERED = re.compile(rb"(?s) *([0-9]{1,5})(.*)")


def start(basic: BbcBasic, line: bytes) -> None:
    """Memory is left as it is, since machine code may have run and left a program there."""
    page, himem = basic.osbyte(LOWEST_FREE_ADDRESS).y, basic.osbyte_word(SCREEN_START)
    basic.write(PAGE, bytes([page]))
    statements.set_himem(basic, himem)
    basic.write(RESIDENT_INTEGERS, packed(GENERAL_FORMAT, 4))
    command_new(basic)
    if line:
        _execute(basic, bytes(each for each in line if each >= ord(" ")))


def prompt(basic: BbcBasic, _text: bytes) -> None:
    basic.state.position, basic.state.handler = AT_PROMPT, None
    basic.once(basic.forget_calls)
    basic.vdu(ord(">"))
    _execute(basic, printing.read_line(basic, LINE_BUFFER))


def _execute(basic: BbcBasic, line: bytes) -> None:
    numbered = _NUMBERED.match(line)
    if numbered and int(numbered[1]) <= bbc_basic.MAX_LINE_NUMBER:
        _insert(basic, int(numbered[1]), bbc_basic.typed(numbered[2].rstrip(b" ")))
        command_end(basic)
    else:
        basic.write(LINE_BUFFER, bbc_basic.typed(line)[:255] + RETURN)
        basic.state.task, basic.state.position = None, Position(LINE_BUFFER, None)


def _insert(basic: BbcBasic, number: int, text: bytes) -> None:
    lines = {line.number: basic.read(at, line.end - at) for at, line in basic.lines()}
    lines[number] = bbc_basic.numbered(number, text[: bbc_basic.LONGEST_LINE - bbc_basic.HEADER])
    program = b"".join(lines[each] for each in sorted(lines)) + bbc_basic.END
    if basic.first_line + len(program) > basic.word(HIMEM):
        raise basic.error("no room")
    basic.write(basic.first_line, program)
    _find_top(basic)


def _find_top(basic: BbcBasic) -> None:
    """Find TOP, which is where the variables start again."""
    end = basic.first_line
    for address, line in basic.lines():
        if basic.read(address, 1) != RETURN:
            break
        end = line.end
    if basic.read(end, 1) != RETURN or basic.line_at(end):
        raise basic.error("bad program", f"what is at PAGE, &{basic.first_line:X}, is not BASIC")
    basic.set_word(TOP, end + len(bbc_basic.END))
    basic.forget_variables()


def command_end(basic: BbcBasic) -> None:
    """END also sets TOP, which a loader that has moved itself relies on."""
    ends = [line.end for _, line in basic.lines()] or [basic.first_line]
    basic.set_word(TOP, ends[-1] + len(bbc_basic.END))
    basic.continue_with("prompt")


def command_new(basic: BbcBasic) -> None:
    basic.write(basic.first_line, bbc_basic.END)
    _find_top(basic)
    command_end(basic)


def command_old(basic: BbcBasic) -> None:
    basic.write(basic.first_line + 1, b"\0")
    _find_top(basic)
    command_end(basic)


def command_clear(basic: BbcBasic) -> None:
    basic.forget_variables()


def command_run(basic: BbcBasic) -> None:
    basic.forget_variables()
    basic.forget_calls()
    basic.state.handler, basic.state.position = None, Position(basic.first_line, 0)


def command_load(basic: BbcBasic, name: bytes) -> None:
    _file(basic, LOAD, name, basic.first_line | basic.high_address, 0)
    basic.state.programs += 1
    _find_top(basic)
    command_end(basic)


def command_chain(basic: BbcBasic, name: bytes) -> None:
    command_load(basic, name)
    command_run(basic)
    basic.abandon_statement()


def command_save(basic: BbcBasic, name: bytes) -> None:
    addresses = basic.first_line, BASIC_FILE, basic.first_line, basic.word(TOP)
    _file(basic, SAVE, name, *(each | basic.high_address for each in addresses))


def _file(basic: BbcBasic, action: int, name: bytes, *addresses: int) -> None:
    basic.once(basic.write, STRING_BUFFER, name + RETURN)
    block = packed(STRING_BUFFER, 2) + b"".join(packed(each, 4) for each in addresses)
    basic.call_with(OSFILE, action, block)
