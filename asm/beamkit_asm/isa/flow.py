"""What an instruction does to the flow of control, in terms that hold for every CPU."""

from enum import IntEnum


class Flow(IntEnum):
    NEXT = 0
    BRANCH = 1
    JUMP = 2
    JUMP_INDIRECT = 3
    CALL = 4
    RETURN = 5
    SET_STACK = 6
    INTERRUPT = 7  # not an opcode: the sequence that a CPU runs to enter a handler
    HALT = 8
