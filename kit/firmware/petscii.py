"""Colours and numbers as Commodore's text, which the X16's KERNAL and its BASIC both need."""

from decimal import ROUND_HALF_UP, Context

COLOUR_CODES = bytes.fromhex("90 05 1C 9F 9C 1E 1F 9E 81 95 96 97 98 99 9A 9B")
DIGITS = 9


def text_of(value: float) -> str:
    """Nine digits, with an exponent below a hundredth and from a thousand million."""
    number = Context(DIGITS, ROUND_HALF_UP).create_decimal(abs(value)).normalize()
    if value and not -2 <= number.adjusted() < DIGITS:
        digits = f"{number.scaleb(-number.adjusted()):f}E{number.adjusted():+03}"
    else:
        digits = f"{number:f}".lstrip("0") or "0"
    return ("-" if value < 0 else " ") + digits
