"""MODE, colours, drawing and VDU, which all go through OSWRCH."""

from kit.firmware.basic.bbc.interpreter import (
    HEAP_END,
    HIMEM,
    BbcBasic,
)
from kit.firmware.basic.bbc.statements import set_himem

SCREEN_START_OF_MODE = 0x85


def command_mode(basic: BbcBasic, mode: int) -> None:
    start = basic.word(HIMEM)  # a second processor has no screen to make room for
    if basic.high_address:
        start = basic.osbyte_word(SCREEN_START_OF_MODE, mode & 0xFF)
    if (basic.state.callers and basic.high_address) or start < basic.word(HEAP_END):
        raise basic.error("bad mode")
    basic.vdu(22, mode)
    set_himem(basic, start)
    basic.state.column = 0


def command_cls(basic: BbcBasic) -> None:
    basic.vdu(12)
    basic.state.column = 0


def command_clg(basic: BbcBasic) -> None:
    basic.vdu(16)


def command_colour(basic: BbcBasic, colour: int) -> None:
    basic.vdu(17, colour)


def command_gcol(basic: BbcBasic, action: int, colour: int) -> None:
    basic.vdu(18, action, colour)


def command_plot(basic: BbcBasic, kind: int, x: int, y: int) -> None:
    basic.vdu(25, kind, x, x >> 8, y, y >> 8)


def command_move(basic: BbcBasic, x: int, y: int) -> None:
    command_plot(basic, 4, x, y)


def command_draw(basic: BbcBasic, x: int, y: int) -> None:
    command_plot(basic, 5, x, y)


def vdu_byte(basic: BbcBasic, code: int) -> None:
    basic.vdu(code)


def vdu_word(basic: BbcBasic, number: int) -> None:
    basic.vdu(number, number >> 8)


def vdu_bar(basic: BbcBasic) -> None:
    basic.vdu(*bytes(9))
