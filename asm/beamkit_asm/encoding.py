"""Encoding that every CPU shares."""

from beamkit_asm.diagnostics import StatementError, count


def branch_offset(distance: int, column: int) -> int:
    if -128 <= distance <= 127:
        return distance & 0xFF
    limit, direction = (127, "ahead") if distance > 0 else (128, "back")
    raise StatementError(
        f"branch out of range by {count(abs(distance) - limit, 'byte')}: "
        f"the target is {abs(distance)} {direction}, and the limit is {limit}",
        column,
    )
