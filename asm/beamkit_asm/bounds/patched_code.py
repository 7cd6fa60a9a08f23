"""The variants of an instruction whose opcode or branch distance the program writes to."""

from dataclasses import replace
from functools import cache

from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.state import State
from beamkit_asm.bounds.values import Values, exactly
from beamkit_asm.isa import mos6502
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

MOST_DISTANCES, MOST_OPCODES = 64, 8
ADVICE = ". Say what its opcode may be, as in `; @opcodes $E8, $CA`"


class PatchedCode:
    def __init__(self, summary: ProgramSummary, memory: Memory, *, may_infer: bool) -> None:
        self.summary, self.code, self.memory, self._may_infer = (
            summary,
            summary.code,
            memory,
            may_infer,
        )
        self.has_variants, self._stored_in = (
            cache(self._has_variants),
            cache(summary.values_patched_into),
        )
        self._with_distance, self._opcode_form = (
            cache(self._branch_with_distance),
            cache(self._with_opcode),
        )

    def _has_variants(self, instruction: Instruction) -> bool:
        return self.has_opcodes(instruction) or self._has_distances(instruction)

    def has_opcodes(self, instruction: Instruction) -> bool:
        location = instruction.location
        return location in self.code.opcodes or (
            self._may_infer and location in self.summary.patched
        )

    def _has_distances(self, instruction: Instruction) -> bool:
        is_short = getattr(instruction.opcode, "mode", None) is mos6502.Mode.RELATIVE
        operand = instruction.location.at(instruction.addresses[-1])
        is_inferred = self._may_infer and instruction.location not in self.code.declared
        return is_short and is_inferred and operand in self.summary.patched

    def variants_of(self, instruction: Instruction, state: State) -> list[Instruction]:
        if self.has_opcodes(instruction):
            return self._with_each_opcode(instruction, state)
        return self._with_each_distance(instruction, state)

    def _current_values(self, location: Location, possible: Values, state: State) -> list[int]:
        """Narrows the possible values of a byte, if this routine has just patched it."""
        known = state[self.memory.read(state, exactly(location.address))]
        return sorted(possible & known or possible)

    def _with_each_opcode(self, instruction: Instruction, state: State) -> list[Instruction]:
        location = instruction.location
        if not (opcodes := self.code.opcodes.get(location)):
            opcodes = self._stored_in(location)
            if len(opcodes) > MOST_OPCODES:
                raise self.refusal(instruction, location, ADVICE)
            listed = ", ".join(f"${each:02X}" for each in sorted(opcodes))
            self.memory.assume(instruction, f"this self-modified opcode is one of {listed}")
        return [
            self._opcode_form(instruction, each)
            for each in self._current_values(location, opcodes, state)
        ]

    def _with_opcode(self, instruction: Instruction, opcode: int) -> Instruction:
        location = instruction.location
        if not (form := self.code.with_opcode(location, opcode)):
            reason = f"with the opcode ${opcode:02X}, this is not a valid instruction"
            raise UnboundedError(reason, instruction.origin)
        for operand in map(location.at, form.addresses[1:]):
            if operand in self.summary.patched and not has_plain_operand(form):
                raise self.refusal(instruction, operand)
        return form

    def _with_each_distance(self, branch: Instruction, state: State) -> list[Instruction]:
        operand = branch.location.at(branch.addresses[-1])
        stored = self._stored_in(operand)
        forms = [
            self._with_distance(branch, each)
            for each in self._current_values(operand, stored, state)
        ]
        targets = frozenset(filter(None, map(self._instruction_led_to, forms)))
        is_known = len(targets) == len(forms) <= MOST_DISTANCES
        # A target may lie between a load and the store that patches the branch with it.
        if not is_known or self._stored_in(operand, targets) != stored:
            raise self.refusal(branch, operand, ", and where it then leads is not known")
        self.memory.assume_targets(branch, targets)
        return forms

    def _instruction_led_to(self, branch: Instruction) -> Location | None:
        target = self.code.target_of(branch)
        piece = self.code.piece_at(target) if target else None
        return target if piece and piece.opcode and piece.address == branch.target else None

    def _branch_with_distance(self, branch: Instruction, distance: int) -> Instruction:
        offset = int.from_bytes([distance], signed=True)
        return replace(branch, operand=distance, target=(branch.addresses.stop + offset) & 0xFFFF)

    def refusal(self, instruction: Instruction, byte: Location, more: str = "") -> UnboundedError:
        reason = f"this is self-modified code: {self.summary.patched[byte].origin} writes to it"
        return UnboundedError(reason + more, instruction.origin)


def has_plain_operand(instruction: Instruction) -> bool:
    """Whether patching its operand changes only a value, not the operation or the next address."""
    return instruction.flow is Flow.NEXT and instruction.opcode.code <= 0xFF
