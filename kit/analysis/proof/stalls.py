"""The cycles that slow chips and WSYNC may add to an instruction, for a static path."""

from functools import cache
from typing import Any

from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.isa.flow import Flow
from beamkit_emu.model import Model
from kit.analysis.proof.accesses import Accesses

MOST_STEPS = 100_000  # instructions that one proof follows, which take a few seconds


class Stalls:
    def __init__(self, accesses: Accesses, model: Model[Any]) -> None:
        self.accesses, self.facts, self.cpu = accesses, model.interrupt_facts, accesses.summary.cpu
        self.line_clocks = model.video.raster.line_clocks if model.video else 0
        self._line_waits = frozenset(self.facts.line_waits)
        self._steps, self._stretch = 0, cache(self._stretch_of)

    def stretch(self, instruction: Instruction) -> int:
        """The most cycles that a slow chip adds.

        Every step of a path asks, so steps are counted here.
        """
        self._steps += 1
        if self._steps > MOST_STEPS:
            reason = f"the proof gave up here, after following {MOST_STEPS:,} instructions"
            raise UnboundedError(reason, instruction.origin)
        return self._stretch(instruction)

    def _stretch_of(self, instruction: Instruction) -> int:
        """A read-modify-write has three accesses, and any pointer may lead to a slow chip."""
        is_slow = any(instruction.operand in each for each in self.facts.slow)
        is_slow &= instruction.opcode.size == 3
        is_slow |= len(self.cpu.variables_of(instruction)) == 2
        is_slow &= instruction.flow is Flow.NEXT
        return is_slow * self.facts.most_stretch * (3 if instruction.opcode.cycles > 5 else 1)

    def least_stretch(self, instruction: Instruction) -> int:
        is_exact = self.cpu.variables_of(instruction) == (instruction.operand,)
        return int(is_exact and self._stretch(instruction) > 0)

    def stretch_or_wait(self, instruction: Instruction) -> int:
        return self.stretch(instruction) + self.line_clocks * self.waits_for_line(instruction)

    def waits_for_line(self, instruction: Instruction) -> bool:
        return self.accesses.writes(instruction, self._line_waits)
