"""PRINT and INPUT, and numbers as text."""

from decimal import ROUND_HALF_UP, Decimal

from kit.firmware.basic import functions
from kit.firmware.basic.bbc import lexer, statements
from kit.firmware.basic.bbc.interpreter import (
    OSWORD,
    RESIDENT_INTEGERS,
    STRING_BUFFER,
    BbcBasic,
    items_in,
    packed,
)
from kit.firmware.basic.state import Place, Value

GENERAL, EXPONENT, FIXED = range(3)
MOST_DIGITS = 10
READ_LINE, LONGEST_INPUT = 0, 238
NEW_LINE = b"\n\r"


def _to_digits(number: float, digits: int) -> Decimal:
    """The number's magnitude, rounded to that many significant digits."""
    size = abs(Decimal(number))
    return size.quantize(Decimal(1).scaleb(size.adjusted() + 1 - digits), ROUND_HALF_UP)


def formatted(number: float, style: int = GENERAL, digits: int = MOST_DIGITS) -> bytes:
    """`style` and `digits` are two bytes of @%."""
    style = style if style <= FIXED else GENERAL
    digits = MOST_DIGITS if digits > MOST_DIGITS or (not digits and style != FIXED) else digits
    size, sign = abs(Decimal(number)), "-" * (number < 0)
    if style == FIXED and size.adjusted() + digits < MOST_DIGITS:
        fixed = size.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP)
        return f"{sign}{fixed:f}{'.' * (not digits)}".encode()
    digits = MOST_DIGITS if style == FIXED else digits
    size = _to_digits(number, digits)
    power = size.adjusted() if size else 0
    if style == EXPONENT:
        mantissa = f"{size.scaleb(-power):.{digits - 1}f}{'.' * (digits == 1)}"
        return f"{sign}{mantissa}E{power:<3}".encode()
    if -1 <= power < digits:
        return f"{sign}{size.normalize():f}".encode()
    return f"{sign}{size.scaleb(-power).normalize():f}E{power}".encode()


def function_str_string(basic: BbcBasic, number: float) -> bytes:
    _, digits, style, applies = basic.read(RESIDENT_INTEGERS, 4)
    return formatted(number, style, digits) if applies else formatted(number)


def hexadecimal(basic: BbcBasic, number: int) -> bytes:
    return b"%X" % (number & 0xFFFFFFFF)


def function_count(basic: BbcBasic) -> int:
    return basic.state.column


def command_width(basic: BbcBasic, width: int) -> None:
    basic.state.width = width & 0xFF


def command_report(basic: BbcBasic) -> None:
    _print(basic, basic.state.error[1].encode("latin-1"), starts_line=True)


def _print(basic: BbcBasic, text: bytes, starts_line: bool = False) -> None:
    """This must be a step's last request, as it changes COUNT."""
    state, output = basic.state, bytearray(NEW_LINE * starts_line)
    column = 0 if starts_line else state.column
    for byte in text:
        if byte != 13 and 0 < state.width <= column:
            output, column = output + NEW_LINE, 0
        output.append(byte)
        column = 0 if byte == 13 else (column + 1) & 0xFF
    basic.vdu(*output)
    state.column = column


def begin_print(basic: BbcBasic) -> None:
    basic.state.pads, basic.state.is_hexadecimal = True, False


def print_value(basic: BbcBasic, value: Value) -> None:
    if not isinstance(value, bytes):
        width, digits, style, _ = basic.read(RESIDENT_INTEGERS, 4)
        if basic.state.is_hexadecimal:
            value = hexadecimal(basic, basic.integer(value))
        else:
            value = formatted(value, style, digits)
        value = value.rjust(width * basic.state.pads)
    _print(basic, value)


def print_comma(basic: BbcBasic) -> None:
    width = basic.read(RESIDENT_INTEGERS, 1)[0]
    _print(basic, b" " * (-basic.state.column % width if width else 0))
    begin_print(basic)


def print_semicolon(basic: BbcBasic) -> bool:
    basic.state.pads = basic.state.is_hexadecimal = False
    return True


def print_tilde(basic: BbcBasic) -> None:
    basic.state.is_hexadecimal = True


def print_line_end(basic: BbcBasic) -> None:
    _print(basic, b"", starts_line=True)


def print_spaces(basic: BbcBasic, count: int) -> None:
    _print(basic, b" " * (count & 0xFF))


def print_tab(basic: BbcBasic, column: int, row: int | None = None) -> None:
    if row is not None:
        basic.vdu(31, column, row)
        return
    is_past = basic.state.column > column & 0xFF
    _print(basic, b" " * ((column & 0xFF) - (0 if is_past else basic.state.column)), is_past)


def end_print(basic: BbcBasic, *are_semicolons: bool | None) -> None:
    if not are_semicolons[-1]:
        print_line_end(basic)


def begin_input(basic: BbcBasic, takes_lines: bool = False) -> None:
    state = basic.state
    state.asks, state.takes_lines, state.unread = True, takes_lines, ()


def begin_line_input(basic: BbcBasic) -> None:
    begin_input(basic, takes_lines=True)


def input_layout(basic: BbcBasic, _layout: None = None) -> None:
    basic.state.asks, basic.state.unread = False, ()


def input_prompt(basic: BbcBasic, text: bytes) -> None:
    _print(basic, text)
    input_layout(basic)


def input_comma(basic: BbcBasic) -> None:
    basic.state.asks = True


def input_value(basic: BbcBasic, place: Place) -> None:
    state = basic.state
    if not (items := state.unread):
        basic.vdu(*b"?" * state.asks)
        line = read_line(basic, STRING_BUFFER)
        items = (line,) if state.takes_lines else tuple(map(statements.unquoted, items_in(line)))
    basic.store(place, items[0] if "$" in place.name else functions.function_val(basic, items[0]))
    state.asks, state.unread = True, items[1:]


def read_line(basic: BbcBasic, address: int) -> bytes:
    block = packed(address, 2) + bytes([LONGEST_INPUT, ord(" "), 0xFF])
    if basic.call_with(OSWORD, READ_LINE, block).carry:
        statements.escape(basic)
    basic.state.column = 0
    return basic.once(basic.text_at, address)


def list_instruction(basic: BbcBasic, address: int, code: bytes, text: bytes) -> None:
    rows = [code[start : start + 3].hex(" ").upper() for start in range(0, len(code) or 1, 3)]
    listed = f"{address:04X} " + " \n\r     ".join([*rows[:-1], rows[-1].ljust(9)])
    basic.vdu(*listed.encode(), *lexer.spelt_out(text), *NEW_LINE)
