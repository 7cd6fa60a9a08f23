"""The settings that MADS's own flags give."""

from collections.abc import Mapping
from typing import NamedTuple

from beamkit_asm.core.flags import Flags, flags_of


class Settings(NamedTuple):
    origin: int | None  # -b
    is_case_sensitive: bool  # -c
    allows_first_column: bool  # -f
    fill: int  # -fv
    macro_file: str | None  # -m
    drops_unused: bool  # -x


def settings_of(texts: Mapping[str, str]) -> Settings:
    flags = flags_of("mads", texts)
    fill = _number(flags, "-fv")
    return Settings(
        origin=_number(flags, "-b"),
        is_case_sensitive=flags.has("-c"),
        allows_first_column=flags.has("-f"),
        fill=0xFF if fill is None else fill & 0xFF,
        macro_file=flags.last("-m"),
        drops_unused=flags.has("-x"),
    )


def _number(flags: Flags, name: str) -> int | None:
    if (text := flags.last(name)) is None:
        return None
    digits = text.replace("$", "0x").replace("%", "0b")
    try:
        value = int(digits, 10 if digits.isdigit() else 0)
    except ValueError:
        value = -1
    if not 0 <= value <= 0xFFFF:
        raise flags.error(name, f"takes a number from 0 to $FFFF, not '{text}'")
    return value
