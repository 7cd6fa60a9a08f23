"""What each SM83 instruction reads, works out and writes."""

from functools import partial

from beamkit_asm.bounds.effects import Results, bit_changes, effect
from beamkit_asm.bounds.values import Operation

STATUS = {"zero": 7, "subtract": 6, "half": 5, "carry": 4}  # with their bits


def _flagged(value: int, subtract: int = 0, half: int = 0) -> Results:
    return value & 0xFF, int(value & 0xFF == 0), subtract, half, value >> 8 & 1


def _add(a: int, value: int, carry: int = 0) -> Results:
    return _flagged(a + value + carry, 0, int((a & 15) + (value & 15) + carry > 15))


def _subtract(a: int, value: int, carry: int = 0) -> Results:
    return _flagged(a - value - carry, 1, int((a & 15) - (value & 15) - carry < 0))


def _right(value: int, top: int) -> Results:
    return _flagged((value & 1) << 8 | top << 7 | value >> 1)


def _adjust(a: int, subtract: int, half: int, carry: int) -> Results:
    carry |= not subtract and a > 0x99
    change = 0x60 * carry + 6 * (half or (not subtract and a & 15 > 9))
    return _flagged((a - change if subtract else a + change) & 0xFF | carry << 8, subtract)


def _never_zero(operation: Operation, *inputs: int) -> Results:
    value, _, *flags = operation(*inputs)
    return value, 0, *flags


def _test_bit(bit: int, value: int) -> Results:
    return 1 - (value >> bit & 1), 0, 1


def step_up(high: int, low: int) -> Results:
    return divmod(((high << 8 | low) + 1) & 0xFFFF, 256)


def step_down(high: int, low: int) -> Results:
    return divmod(((high << 8 | low) - 1) & 0xFFFF, 256)


def add_low(first: int, second: int) -> Results:
    """The low byte of a sum of pairs, and its carry."""
    return (first + second) & 0xFF, (first + second) >> 8


def add_high(first: int, second: int, carry: int) -> Results:
    value, _, *flags = _add(first, second, carry)
    return value, *flags


_ROTATIONS = {
    "rlc": effect(lambda value: _flagged(value << 1 | value >> 7), "operand", "operand F"),
    "rrc": effect(lambda value: _right(value, value & 1), "operand", "operand F"),
    "rl": effect(lambda value, carry: _flagged(value << 1 | carry), "operand carry", "operand F"),
    "rr": effect(_right, "operand carry", "operand F"),
}

# "operand" is the instruction's last operand in the source, or A if it has none.
EFFECTS = {
    "add": effect(_add, "a operand", "a F"),
    "adc": effect(_add, "a operand carry", "a F"),
    "sub": effect(_subtract, "a operand", "a F"),
    "sbc": effect(_subtract, "a operand carry", "a F"),
    "cp": effect(lambda a, value: _subtract(a, value)[1:], "a operand", "F"),
    "and": effect(lambda a, value: _flagged(a & value, half=1), "a operand", "a F"),
    "or": effect(lambda a, value: _flagged(a | value), "a operand", "a F"),
    "xor": effect(lambda a, value: _flagged(a ^ value), "a operand", "a F"),
    "inc": effect(lambda value: _add(value, 1)[:4], "operand", "operand zero subtract half"),
    "dec": effect(lambda value: _subtract(value, 1)[:4], "operand", "operand zero subtract half"),
    "sla": effect(lambda value: _flagged(value << 1), "operand", "operand F"),
    "sra": effect(lambda value: _right(value, value >> 7), "operand", "operand F"),
    "srl": effect(lambda value: _right(value, 0), "operand", "operand F"),
    "swap": effect(lambda value: _flagged(value * 0x101 >> 4 & 0xFF), "operand", "operand F"),
    "daa": effect(_adjust, "a subtract half carry", "a F"),
    "cpl": effect(lambda a: (a ^ 0xFF, 1, 1), "a", "a subtract half"),
    "scf": effect(lambda: (0, 0, 1), "", "subtract half carry"),
    "ccf": effect(lambda carry: (0, 0, 1 - carry), "carry", "subtract half carry"),
    **_ROTATIONS,
    **{
        f"{name}a": rotation._replace(operation=partial(_never_zero, rotation.operation))
        for name, rotation in _ROTATIONS.items()
    },
    **{
        f"bit {bit}": effect(partial(_test_bit, bit), "operand", "zero subtract half")
        for bit in range(8)
    },
    **bit_changes("res ", "set "),
}
