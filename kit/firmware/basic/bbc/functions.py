"""BBC BASIC's own operators and functions."""

import math

from beamkit_asm.formats import bbc_basic
from kit.firmware.basic import functions
from kit.firmware.basic.bbc import statements
from kit.firmware.basic.bbc.interpreter import (
    CONTROL_BLOCK,
    HIMEM,
    LOMEM,
    OSRDCH,
    OSWORD,
    TOP,
    BbcBasic,
    packed,
)
from kit.firmware.basic.bbc.lexer import signed
from kit.firmware.basic.state import Call, Value

READ_CLOCK, READ_POINT = 1, 9
READ_CHANNEL, READ_KEY, READ_CURSOR = 0x80, 0x81, 0x86

function_ln, function_log = functions.natural_logarithm, functions.common_logarithm


def operator_add(basic: BbcBasic, left: Value, right: Value) -> Value:
    if isinstance(left, int) and isinstance(right, int):
        return signed(left + right)
    return functions.operator_add(basic, left, right)


def operator_subtract(basic: BbcBasic, left: float, right: float) -> Value:
    return operator_add(basic, left, -right)


def operator_multiply(basic: BbcBasic, left: float, right: float) -> float:
    product = left * right
    is_integer = isinstance(product, int) and abs(product) < 1 << 31
    return product if is_integer else basic.rounded(product)


def operator_div(basic: BbcBasic, left: int, right: int) -> int:
    return signed(math.trunc(left / right))


def operator_mod(basic: BbcBasic, left: int, right: int) -> int:
    return signed(left - right * operator_div(basic, left, right))


def operator_eor(basic: BbcBasic, left: int, right: int) -> int:
    return left ^ right


def function_int(basic: BbcBasic, number: float) -> int:
    return basic.integer(math.floor(number))


def function_true(basic: BbcBasic) -> int:
    return basic.true


def function_false(basic: BbcBasic) -> int:
    return 0


def function_asc(basic: BbcBasic, text: bytes) -> int:
    return text[0] if text else -1


def function_instr(basic: BbcBasic, text: bytes, wanted: bytes, first: int = 1) -> int:
    return text.find(wanted, max(first & 0xFF, 1) - 1) + 1


def function_string_string(basic: BbcBasic, count: int, text: bytes) -> bytes:
    return functions.string(basic, text * (count & 0xFF))


def function_eval(basic: BbcBasic, text: bytes) -> Value:
    value: Value = basic.evaluate(bbc_basic.typed(text, starts_statement=False))
    return value


def function_rnd(basic: BbcBasic, limit: int | None = None) -> float:
    if limit is None:
        return signed(functions.random_bits(basic))
    if limit < 0:
        basic.state.seed = limit & 0xFFFFFFFF
        return limit
    bits = functions.random_bits(basic) if limit else basic.state.seed
    fraction = int.from_bytes(packed(bits, 4)) / (1 << 32)  # with its bytes the other way round
    return fraction if limit < 2 else int(fraction * limit) + 1


def function_usr(basic: BbcBasic, address: int) -> int:
    a, x, y, flags = statements.call_machine_code(basic, address)
    return int.from_bytes(bytes([a, x, y, flags | 0x30]), "little", signed=True)


def function_page(basic: BbcBasic) -> int:
    return basic.first_line


def function_top(basic: BbcBasic) -> int:
    return basic.word(TOP)


def function_lomem(basic: BbcBasic) -> int:
    return basic.word(LOMEM)


def function_himem(basic: BbcBasic) -> int:
    return basic.word(HIMEM)


def function_err(basic: BbcBasic) -> int:
    return basic.state.error[0]


def function_erl(basic: BbcBasic) -> int:
    return basic.state.error[2]


def function_time(basic: BbcBasic) -> int:
    basic.call(Call(OSWORD, READ_CLOCK, CONTROL_BLOCK))
    return int.from_bytes(basic.read(CONTROL_BLOCK, 4), "little", signed=True)


def function_get(basic: BbcBasic) -> int:
    return basic.call(Call(OSRDCH)).a


def function_get_string(basic: BbcBasic) -> bytes:
    return bytes([function_get(basic)])


def function_inkey(basic: BbcBasic, time: int) -> int:
    _, x, y, _ = basic.osbyte(READ_KEY, time)
    return -1 if y else x


def function_inkey_string(basic: BbcBasic, time: int) -> bytes:
    key = function_inkey(basic, time)
    return b"" if key < 0 else bytes([key])


def function_adval(basic: BbcBasic, channel: int) -> int:
    return basic.osbyte_word(READ_CHANNEL, channel)


def function_pos(basic: BbcBasic) -> int:
    return basic.osbyte(READ_CURSOR).x


def function_vpos(basic: BbcBasic) -> int:
    return basic.osbyte(READ_CURSOR).y


def function_point(basic: BbcBasic, x: int, y: int) -> int:
    basic.call_with(OSWORD, READ_POINT, packed(x, 2) + packed(y, 2))
    return int.from_bytes(basic.read(CONTROL_BLOCK + 4, 1), signed=True)
