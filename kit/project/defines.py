"""The defines that a user may give, and how a command line writes them."""

import re
from numbers import Integral
from typing import Any

from beamkit_asm.core.job import Define
from kit.errors import UsageError

_NAME = re.compile(r"[A-Za-z_]\w*[%$]?", re.ASCII)


def is_valid(name: object, value: object) -> bool:
    is_number = isinstance(value, int | float) and abs(value) < 2**63
    is_name = isinstance(name, str) and bool(_NAME.fullmatch(name))
    return is_name and (is_number or isinstance(value, str))


def parse(text: str) -> tuple[str, Define]:
    """NAME alone is true. A value is a number as assemblers write them, or a quoted string."""
    name, equals, value = text.partition("=")
    if not _NAME.fullmatch(name):
        raise UsageError(f"in -D {text}, '{name}' is not a valid name")
    if not equals:
        return name, True
    if len(value) > 1 and value[0] == value[-1] == '"':
        return name, value[1:-1]
    if _NAME.fullmatch(value):
        return name, {"true": True, "false": False}.get(value.lower(), value)
    literal = re.sub("^(-?)%", r"\g<1>0b", re.sub("^(-?)[&$]", r"\g<1>0x", value))
    try:
        if re.match("-?0[xXbB]", literal):
            return name, int(literal, 0)
        return name, int(literal) if re.fullmatch(r"[-+]?\d+", literal) else float(literal)
    except ValueError:
        raise UsageError(f"in -D {text}, the value is not a number or a quoted string") from None


def whole_number(text: str) -> int | None:
    """Reads an integer in any notation that -D allows, or gives None."""
    try:
        _, value = parse(f"number={text}")
    except UsageError:
        return None
    return value if type(value) is int else None


def from_numpy(value: Any) -> Any:
    """A numpy integer, as a sweep over an array gives, is as good as an int."""
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def label_or_address(word: str) -> str | int:
    """Reports name code that has no label by its address, so commands take that too."""
    digits = re.fullmatch(r"(?:[$&]|0x)([0-9a-fA-F]+)", word)
    return int(digits[1], 16) if digits else word
