"""Atari BASIC's own operators and functions."""

import math
from collections.abc import Callable

from beamkit_asm.formats import atari_numbers
from kit.firmware.basic import functions
from kit.firmware.basic.atari.interpreter import LOMEM, MEMTOP, PROGRAM_END, AtariBasic, decimal
from kit.firmware.basic.state import Call, Place

FR0 = 0xD4
PADDL0, STICK0, PTRIG0, STRIG0 = 0x270, 0x278, 0x27C, 0x284

function_log, function_clog = functions.natural_logarithm, functions.common_logarithm


def operator_and(basic: AtariBasic, left: float, right: float) -> int:
    return int(bool(left and right))


def operator_or(basic: AtariBasic, left: float, right: float) -> int:
    return int(bool(left or right))


def function_not(basic: AtariBasic, number: float) -> int:
    return int(not number)


def _to_nine_digits(basic: AtariBasic, number: float) -> float:
    """The real series give nine digits, and SIN(30) in degrees must not be just under 0.5."""
    return basic.rounded(float(f"{number:.9e}"))


def function_sin(basic: AtariBasic, angle: float) -> float:
    radians = math.radians(angle) if basic.state.in_degrees else angle
    return _to_nine_digits(basic, round(math.sin(radians), 14))


def function_cos(basic: AtariBasic, angle: float) -> float:
    return function_sin(basic, angle + (90 if basic.state.in_degrees else math.pi / 2))


def function_atn(basic: AtariBasic, number: float) -> float:
    angle = math.atan(number)
    return _to_nine_digits(basic, math.degrees(angle) if basic.state.in_degrees else angle)


def function_rnd(basic: AtariBasic, _ignored: float) -> float:
    return basic.rounded((functions.random_bits(basic) & 0xFFFF) / 0x10000)


def function_val(basic: AtariBasic, text: bytes) -> float:
    if not (found := atari_numbers.parse(text)):
        raise basic.error("not a number")
    return basic.rounded(float(found[0]))


def function_str_string(basic: AtariBasic, number: float) -> bytes:
    return atari_numbers.text_of(decimal(number)).encode()


def function_fre(basic: AtariBasic, _ignored: float) -> int:
    return basic.word(MEMTOP) - basic.word(PROGRAM_END)


def function_peek(basic: AtariBasic, address: int) -> int:
    return basic.peek(address)[0]


def _controller(shadow: int) -> Callable[..., int]:
    def function(basic: AtariBasic, number: int) -> int:
        return basic.read(shadow + (number & 0xFF), 1)[0]

    return function


function_paddle, function_stick = _controller(PADDL0), _controller(STICK0)
function_ptrig, function_strig = _controller(PTRIG0), _controller(STRIG0)


def address_of(basic: AtariBasic, place: Place) -> int:
    if not basic.is_string(place.name):
        raise basic.error("type mismatch")
    return basic.string(place.name)[0] + (place.offset or 0)


def address_of_literal(basic: AtariBasic, offset: int) -> int:
    return basic.task.address + offset


def function_usr(basic: AtariBasic, address: int, *arguments: int) -> int:
    """The code pulls a count, and then each argument with its high byte first."""
    pulled = bytes([len(arguments)]) + b"".join(each.to_bytes(2) for each in arguments)
    basic.once(basic.write, basic.word(LOMEM), pulled)
    basic.once(basic.set_word, FR0, address)
    basic.call(Call(basic.labels["basic_user_call"], y=len(pulled) - 1))
    return basic.word(FR0)
