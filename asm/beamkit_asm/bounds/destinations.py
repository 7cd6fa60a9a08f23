"""Where an instruction leads, when its own bytes do not say or cannot be believed."""

from beamkit_asm.bounds.annotations import Annotations
from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.state import BANK, State
from beamkit_asm.bounds.survey import Survey
from beamkit_asm.bounds.values import only
from beamkit_asm.isa.flow import Flow

MOST_DESTINATIONS = 64
ADVICE = ". Say where it goes, as in `; @targets one, other` or `; @targets os`"


class Destinations:
    def __init__(self, survey: Survey, notes: Annotations) -> None:
        self.survey, self.code, self.notes = survey, survey.code, notes
        self._checked: dict[int, Instruction] = {}

    def fetch(self, location: int) -> Instruction:
        """An instruction that is known to be the one that will run."""
        if location not in self._checked:
            self._checked[location] = self._unmodified(location)
        return self._checked[location]

    def _unmodified(self, location: int) -> Instruction:
        instruction = self.code.at(location)
        if instruction is None:
            raise UnboundedError(f"no code is at {self.code.program.describe(location)}", None)
        # A patched operand is only a value that is not known, unless it says where to go.
        is_prefixed, is_jump = instruction.opcode.code > 0xFF, instruction.flow is not Flow.NEXT
        matters = is_prefixed or (is_jump and not self.is_redirected(instruction))
        for address in range(location, instruction.following if matters else location + 1):
            if store := self.survey.patched.get(address):
                reason = f"this is self-modified code: {store.origin} writes to it"
                can_be_told = address > location and instruction.flow in (Flow.JUMP, Flow.CALL)
                raise UnboundedError(reason + ADVICE * can_be_told, instruction.origin)
        return instruction

    def is_redirected(self, instruction: Instruction) -> bool:
        """Whether an annotation, or a saved system vector, says where a jump goes."""
        if instruction.location in self.notes.targets:
            return True
        if instruction.location + 1 in self.survey.patched:
            return instruction.flow in (Flow.JUMP, Flow.CALL) and self.survey.holds_old_vector(
                instruction.location + 1
            )
        is_indirect = instruction.flow is Flow.JUMP_INDIRECT
        return is_indirect and self.survey.holds_old_vector(instruction.operand)

    def direct(self, instruction: Instruction) -> int | None:
        """The target of a plain jump or branch within the program."""
        target = self.code.target_of(instruction)
        if target is None or not self.code.at(target) or self.is_redirected(instruction):
            return None
        return target

    def following(self, instruction: Instruction) -> int:
        if self.code.at(instruction.following) is None:
            raise UnboundedError("what follows this is not known to be code", instruction.origin)
        return instruction.following

    def all_of(self, instruction: Instruction, state: State) -> list[int | None]:
        """Each is in the program or the system. None is somewhere in the system."""
        if self.is_redirected(instruction):
            found = self.notes.targets.get(instruction.location, [None])
        else:
            found = list(self._computed(instruction, state))
        program = self.code.program
        for location in found:
            if location is None or self.code.at(location):
                continue
            if program.indexes_at(location):
                reason = f"it is not known what code is at {program.describe(location)}"
                raise UnboundedError(f"{reason}, where this leads", instruction.origin)
            if location not in program.memory_map.system:
                reason = f"this leads to ${location:04X}, which is neither program nor system"
                raise UnboundedError(reason + ADVICE, instruction.origin)
        return found

    def _computed(self, instruction: Instruction, state: State) -> list[int]:
        addresses = state.destination if instruction.target is None else {instruction.target}
        if addresses is None or len(addresses) > MOST_DESTINATIONS:
            is_return = instruction.flow is Flow.RETURN
            kind = "a return to a pushed address" if is_return else "an indirect jump"
            reason = f"this is {kind}, and where it leads is not known"
            raise UnboundedError(reason + ADVICE, instruction.origin)
        located = [self.code.locate(each, only(state[BANK])) for each in sorted(addresses)]
        if None in located:
            raise UnboundedError("it is not known which bank is in" + ADVICE, instruction.origin)
        return [each for each in located if each is not None]
