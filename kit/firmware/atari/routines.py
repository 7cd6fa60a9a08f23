"""Subroutines that are all Python. Each is at an address where the ROM has only its filler."""

from collections.abc import Callable

from kit.firmware.atari.workspace import Workspace
from kit.firmware.memory import STACK

Routine = Callable[[Workspace], int]  # it gives about the cycles that the real one takes

LOOP_CYCLES, LEAST_CYCLES = 5, 45  # of `pause_and_return`
NEGATIVE, ZERO = 0x80, 0x02


def run(routine: Routine, memory: Workspace) -> None:
    """The CPU then spends that time, and returns with the registers that the routine left."""
    turns = min(max(routine(memory) - LEAST_CYCLES, 0) // LOOP_CYCLES, 0xFEFF)
    cpu = memory.cpu
    flags = memory.model.cpu.get_register("p") & ~(NEGATIVE | ZERO)
    flags |= cpu.y & NEGATIVE | ZERO * (not cpu.y)
    for value in flags, cpu.a, cpu.x, cpu.y:
        memory[STACK | cpu.s], cpu.s = value, (cpu.s - 1) & 0xFF
    cpu.x, cpu.y = (turns + 1) & 0xFF, (turns >> 8) + 1
    cpu.pc = memory.address("pause_and_return")
