"""Runs ROM routines that are wholly in Python. Each is at an address where the ROM has a JAM."""

from collections.abc import Callable

from kit.firmware.atari.workspace import Workspace
from kit.firmware.memory import STACK

Routine = Callable[[Workspace], int]  # returns about how many cycles the real routine takes

LOOP_CYCLES, LEAST_CYCLES = 5, 45  # of `pause_and_return`
NEGATIVE, ZERO = 0x80, 0x02


def run(routine: Routine, memory: Workspace) -> None:
    """Run a routine. The CPU then spends its time, and returns with the registers that it left."""
    turns = min(max(routine(memory) - LEAST_CYCLES, 0) // LOOP_CYCLES, 0xFEFF)
    cpu = memory.cpu
    flags = memory.model.cpu.get_register("p") & ~(NEGATIVE | ZERO)
    flags |= cpu.y & NEGATIVE | ZERO * (not cpu.y)
    for value in flags, cpu.a, cpu.x, cpu.y:
        memory[STACK | cpu.s], cpu.s = value, (cpu.s - 1) & 0xFF
    cpu.x, cpu.y = (turns + 1) & 0xFF, (turns >> 8) + 1
    cpu.pc = memory.address("pause_and_return")
