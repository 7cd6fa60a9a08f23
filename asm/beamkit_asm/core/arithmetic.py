"""Integer arithmetic as the native assemblers do it, where Python's differs."""


def signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def quotient(dividend: int, divisor: int) -> int:
    """Rounded towards zero."""
    size = abs(dividend) // abs(divisor)
    return size if (dividend < 0) == (divisor < 0) else -size


def remainder(dividend: int, divisor: int) -> int:
    """With the dividend's sign."""
    return dividend - divisor * quotient(dividend, divisor)
