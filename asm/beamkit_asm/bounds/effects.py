"""Describes an instruction as a function from the places that it reads to those that it writes."""

from functools import partial
from typing import NamedTuple

from beamkit_asm.bounds.state import Operand, Place, State
from beamkit_asm.bounds.values import Operation

OPERAND = "operand"  # stands for the register or memory that an instruction names

Results = tuple[int, ...]


class Effect(NamedTuple):
    operation: Operation  # from a value of each source, to one for each target
    sources: list[str]
    targets: list[str]

    def apply(self, state: State, source: Operand, target: Place) -> None:
        """`source` stands for the operand where it is read, and `target` where it is written."""
        sources = [source if each == OPERAND else each for each in self.sources]
        targets = [target if each == OPERAND else each for each in self.targets]
        state.apply(self.operation, sources, targets)


def effect(operation: Operation, sources: str, targets: str) -> Effect:
    """Names are separated by spaces. NZ is those flags of a 6502, and F is all of an SM83's."""
    targets = targets.replace("NZ", "negative zero").replace("F", "zero subtract half carry")
    return Effect(operation, sources.split(), targets.split())


def bit_changes(clear: str, set_: str) -> dict[str, Effect]:
    """The instructions that clear or set one bit, by a name that ends with its number."""
    return {
        f"{name}{bit}": Effect(partial(_with_bit, bit, state), [OPERAND], [OPERAND])
        for state, name in enumerate([clear, set_])
        for bit in range(8)
    }


def _with_bit(bit: int, state: int, value: int) -> Results:
    return (value & ~(1 << bit) | state << bit,)
