"""How long a loop can last that does nothing but poll the beam, or a chip that is busy."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.loops import Loop
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.state import Operand, State, Worklist
from beamkit_asm.bounds.values import ANY_BYTE, Addresses, Values, only
from beamkit_asm.isa.flow import Flow

LONGEST_LOOP = 6  # instructions. A longer one could miss what it waits for.


@dataclass
class _PollingMemory(Memory):
    """Gives chosen values for the beam's registers, and notes what else is read."""

    beam: Values = ANY_BYTE
    addresses: set[int | None] = field(default_factory=set)

    def read(self, state: State, addresses: Addresses) -> Operand:
        self.addresses.add(only(addresses))
        return self.beam if only(addresses) in self.map.polled else ANY_BYTE


def longest(
    loop: Loop, instructions: Sequence[Instruction], inside: Worklist, summary: ProgramSummary
) -> int | None:
    """The most cycles that the states `inside` a loop can wait, or None if it does not poll."""
    *straight, last = instructions
    if len(instructions) > LONGEST_LOOP or loop.exits != {last.location}:
        return None
    if last.flow is not Flow.BRANCH or any(each.flow is not Flow.NEXT for each in straight):
        return None

    def loops_again(probe: _PollingMemory) -> bool:
        states = [each.copy() for each in inside.states()]
        for state in states:
            for instruction in straight:
                summary.cpu.execute(instruction, state, probe)
        return any(taken for each in states for taken, _ in summary.cpu.execute(last, each, probe))

    loops_again(probe := _PollingMemory(summary.code))
    polled = [each for each in probe.addresses if each in probe.map.polled]
    if len(polled) != 1 or polled[0] is None or None in probe.addresses or probe.written:
        return None
    *shorter, (_, any_wait) = probe.map.polled[polled[0]]
    ending = (
        wait
        for values, wait in shorter
        if not loops_again(_PollingMemory(summary.code, beam=values))
    )
    return next(ending, any_wait)
