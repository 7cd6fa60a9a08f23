"""SOUND and ENVELOPE, which pass their numbers to OSWORD."""

from collections.abc import Callable

from kit.firmware.basic.bbc.interpreter import (
    OSWORD,
    BbcBasic,
    packed,
)

SOUND, ENVELOPE = 7, 8


def _osword(number: int, count: int, size: int) -> Callable[..., None]:
    def command(basic: BbcBasic, *values: int) -> None:
        if len(values) != count:
            raise basic.error("syntax", f"it takes {count} numbers")
        basic.call_with(OSWORD, number, b"".join(packed(each, size) for each in values))

    return command


command_sound, command_envelope = _osword(SOUND, 4, 2), _osword(ENVELOPE, 14, 1)
