"""The NEC uPD7002 analogue converter, with every input at the middle of its range.

Time is in 2 MHz clocks.
"""

from beamkit_emu.compiler import hot
from beamkit_emu.state import NEVER

STATUS, HIGH, LOW = range(3)

# Bits of the status register. Its low four are those that started the conversion.
TWELVE_BITS, SETTINGS, NOT_BUSY, NOT_COMPLETE = 0x08, 0x0F, 0x40, 0x80
TOP_BITS_SHIFT = 2  # from the high byte to their copy in the status

SLOW_CLOCKS, QUICK_CLOCKS = 20_000, 8_000
MIDDLE = 0x80


class Adc:
    status: int
    due: int


def power_on(adc: Adc) -> None:
    adc.status, adc.due = NOT_COMPLETE | NOT_BUSY, NEVER


@hot
def start(adc: Adc, value: int, now: int) -> None:
    adc.status = NOT_COMPLETE | value & SETTINGS
    adc.due = now + (SLOW_CLOCKS if value & TWELVE_BITS else QUICK_CLOCKS)


@hot
def complete(adc: Adc) -> None:
    adc.status, adc.due = adc.status & SETTINGS | NOT_BUSY | MIDDLE >> TOP_BITS_SHIFT, NEVER


@hot
def read(adc: Adc, register: int) -> int:
    if register == STATUS:
        return adc.status
    return MIDDLE if register == HIGH else 0
