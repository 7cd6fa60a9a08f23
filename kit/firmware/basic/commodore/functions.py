"""The X16's own operators and functions."""

import math
import struct

from kit.firmware import petscii
from kit.firmware.basic import functions
from kit.firmware.basic.commodore import statements
from kit.firmware.basic.commodore.interpreter import CommodoreBasic
from kit.firmware.basic.state import Value

JOYSTICK_GET, MOUSE_GET = 0xFF56, 0xFF6B

function_log = functions.natural_logarithm


def operator_and(basic: CommodoreBasic, left: int, right: int) -> int:
    return basic.signed(left) & basic.signed(right)


def operator_or(basic: CommodoreBasic, left: int, right: int) -> int:
    return basic.signed(left) | basic.signed(right)


def function_not(basic: CommodoreBasic, number: int) -> int:
    return ~basic.signed(number)


def function_mod(basic: CommodoreBasic, left: int, right: int) -> float:
    return basic.signed(left) - right * math.trunc(left / basic.signed(right))


def function_rnd(basic: CommodoreBasic, seed: float) -> float:
    """A negative number starts a sequence, though not the one that the real BASIC gives."""
    if seed < 0:
        basic.state.seed = int.from_bytes(struct.pack(">f", seed))
    return functions.random_bits(basic) / (1 << 32)


def function_fre(basic: CommodoreBasic, _ignored: Value) -> int:
    """The free memory, less what the real BASIC would use for variables but not for strings."""
    state = basic.state
    arrays = sum(5 * len(each.elements) for each in state.arrays.values())
    return basic.ram_end - state.program_end - 7 * len(state.variables) - arrays


def function_chr_string(basic: CommodoreBasic, code: int) -> bytes:
    return bytes([basic.byte(code)])


def function_mid_string(basic: CommodoreBasic, text: bytes, first: int, count: int = 255) -> bytes:
    return text[basic.within(first, 1, 255) - 1 :][: basic.byte(count)]


def function_left_string(basic: CommodoreBasic, text: bytes, count: int) -> bytes:
    return text[: basic.byte(count)]


def function_right_string(basic: CommodoreBasic, text: bytes, count: int) -> bytes:
    return functions.function_right_string(basic, text, basic.byte(count))


def function_rpt_string(basic: CommodoreBasic, code: int, count: int) -> bytes:
    return bytes([basic.byte(code)]) * basic.within(count, 1, 255)


def function_hex_string(basic: CommodoreBasic, number: int) -> bytes:
    return b"%0*X" % (2 if basic.address(number) < 256 else 4, number)


def function_bin_string(basic: CommodoreBasic, number: int) -> bytes:
    return f"{number:0{8 if basic.address(number) < 256 else 16}b}".encode()


def function_val(basic: CommodoreBasic, text: bytes) -> float:
    return basic.rounded(statements.number_and_rest(text)[0])


def function_str_string(basic: CommodoreBasic, number: float) -> bytes:
    return petscii.text_of(number).encode()


def function_joy(basic: CommodoreBasic, number: int) -> int:
    a, x, is_absent, _ = basic.kernal(JOYSTICK_GET, basic.within(number, 0, 4))
    return -1 if is_absent else (x >> 4 << 8 | a) ^ 0xFFF


def function_mb(basic: CommodoreBasic) -> int:
    return basic.kernal(MOUSE_GET, x=statements.R0).a


def function_mwheel(basic: CommodoreBasic) -> int:
    return (basic.kernal(MOUSE_GET, x=statements.R0).x ^ 0x80) - 0x80


def function_mx(basic: CommodoreBasic) -> int:
    function_mb(basic)
    return basic.word(statements.R0)


def function_my(basic: CommodoreBasic) -> int:
    function_mb(basic)
    return basic.word(statements.R0 + 2)
