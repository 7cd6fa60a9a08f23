"""The tables that `sin`, `cos` and `rnd` make."""

import math
from collections.abc import Iterator
from fractions import Fraction

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Wave

_COST_OF_VALUE = 64  # in characters
# The x87's constant, and the longer one by which it reduces an angle.
_PI = Fraction(0xC90FDAA22168C235, 2**62)
_INNER_PI = Fraction(0xC90FDAA22168C234C, 2**66)


def values_of(state: State, wave: Wave) -> Iterator[int]:
    arguments = [state.evaluate(each) for each in wave.arguments]
    if wave.function == "rnd":
        return _random(state, wave, arguments)
    if len(arguments) not in (3, 5):
        message = f"{wave.function} takes a centre, an amplitude and a period, then any range"
        raise StatementError(message, wave.column)
    centre, amplitude, period, *limits = arguments
    first, last = limits or (0, period - 1)
    _check_length(state, wave, last - first + 1 if period > 0 else -1)
    turns = (Fraction(index, period) for index in range(first, last + 1))
    return (centre + _rounded(wave.function, amplitude, each, period) for each in turns)


def _check_length(state: State, wave: Wave, length: int) -> None:
    if not 0 <= length <= SIZE:
        raise StatementError(f"this {wave.function} has no values, or too many", wave.column)
    state.budget.spend(length * _COST_OF_VALUE)


def _random(state: State, wave: Wave, arguments: list[int]) -> Iterator[int]:
    if len(arguments) != 3 or arguments[0] > arguments[1]:
        raise StatementError("rnd takes the least value, the greatest and a count", wave.column)
    least, most, length = arguments
    _check_length(state, wave, length)
    return (state.random.randint(least, most) for _ in range(length))


def _rounded(function: str, amplitude: int, turns: Fraction, period: int) -> int:
    """As in MADS, which way a half goes depends on the last bits of the x87's arithmetic."""
    sine, cosine = math.sin(math.tau * turns), math.cos(math.tau * turns)
    value, slope = (sine, cosine) if function == "sin" else (cosine, -sine)
    if abs(abs(value) - 0.5) > 1e-12:
        return round(amplitude * value)
    angle = _extended(_extended(2 * _PI * turns * period) / period)
    error = angle - 2 * _INNER_PI * turns
    result = _extended(Fraction(round(2 * value), 2) + Fraction(slope) * error)
    return round(_extended(amplitude * result))


def _extended(value: Fraction) -> Fraction:
    """Rounded to 64 significant bits."""
    scale = Fraction(2) ** (64 - math.frexp(value)[1])
    scale *= 2 if abs(value) * scale < 2**63 else 1
    return round(value * scale) / scale
