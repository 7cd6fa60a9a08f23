"""Compares a stack pointer with a *level*: its value before a call or an interrupt.

Once the pointer is back at that level, the call has returned.
"""

from beamkit_emu.compiler import hot

PAGE_SIZE = 0x100  # of the 6502's stack, which wraps round within it
MOST_WRAPPED = 32  # a wrap is recognised while the pointer is within this many bytes of the level
DEEPEST_STACK = 256  # a pointer that is set further above a level has been borrowed to read data


@hot
def level_of(stack: int) -> int:
    """A level that is never 0, so that 0 can stand for none."""
    return stack if stack else PAGE_SIZE


@hot
def height_above(level: int, stack: int) -> int:
    """Negative while the call is open. A 6502 whose stack starts at 0 pushes from there to $FF."""
    height = stack - level
    if max(stack, level) <= PAGE_SIZE and abs(height) > PAGE_SIZE - MOST_WRAPPED:
        return height - PAGE_SIZE if height > 0 else height + PAGE_SIZE
    return height


@hot
def is_inside(level: int, stack: int) -> bool:
    """Whether a call is open. A level of 0 means that there is none."""
    return level != 0 and height_above(level, stack) < 0


@hot
def is_discarded(level: int, stack: int) -> bool:
    """Whether setting the pointer to `stack` throws away a call's return address."""
    return 0 <= stack - level <= DEEPEST_STACK or 0 <= height_above(level, stack) < MOST_WRAPPED
