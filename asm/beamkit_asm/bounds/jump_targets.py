"""Where a jump leads when its operand does not say: it is indirect, patched or banked."""

from functools import cache
from itertools import islice

from beamkit_asm.bounds import patched_code
from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.likely_targets import JUMPS, LOOK_BACK, UNKNOWN, LikelyTargets, Targets
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.state import BANK, State, backwards
from beamkit_asm.bounds.values import only
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

MOST_DESTINATIONS = 64
ADVICE = ". Say where it goes, as in `; @targets one, other` or `; @targets os`"


class TargetResolver:
    def __init__(self, summary: ProgramSummary, memory: Memory, *, may_infer: bool) -> None:
        self.summary, self.code, self.memory = summary, summary.code, memory
        self.likely = LikelyTargets(summary) if may_infer else None
        self.patches = patched_code.PatchedCode(summary, memory, may_infer=may_infer)
        self._patched_with = cache(self._likely_operands)
        self.fetched: list[Instruction] = []
        self.fetch, self.direct = cache(self._fetch), cache(self._direct)
        self.is_redirected, self.following = cache(self._is_redirected), cache(self._following)

    def _fetch(self, location: Location) -> Instruction:
        """The instruction at a location. Raises UnboundedError if another may be patched in."""
        instruction = self.code.at(location)
        if instruction is None:
            raise UnboundedError(f"no code is at {self.code.program.describe(location)}", None)
        if not self.patches.has_variants(instruction):
            self._refuse_patches(instruction)
        self.fetched.append(instruction)
        return instruction

    def _refuse_patches(self, instruction: Instruction) -> None:
        location = instruction.location
        if location in self.summary.patched:
            raise self.patches.refusal(instruction, location, patched_code.ADVICE)
        if patched_code.has_plain_operand(instruction) or self.is_redirected(instruction):
            return
        for operand in map(location.at, instruction.addresses[1:]):
            if operand in self.summary.patched:
                can_be_told = instruction.flow in JUMPS
                raise self.patches.refusal(instruction, operand, ADVICE * can_be_told)

    def _is_redirected(self, instruction: Instruction) -> bool:
        """Whether an annotation, or a saved system vector, says where a jump goes."""
        if instruction.location in self.code.declared:
            return True
        operand = instruction.location.at(instruction.location.address + 1)
        if operand in self.summary.patched:
            is_direct = instruction.flow in (Flow.JUMP, Flow.CALL)
            is_old = is_direct and self.summary.holds_old_vector(operand.address)
            return is_old or bool(self._patched_with(instruction))
        is_indirect = instruction.flow is Flow.JUMP_INDIRECT
        return is_indirect and self.summary.holds_old_vector(instruction.operand)

    def _likely_operands(self, instruction: Instruction) -> Targets:
        operand = instruction.location.address + 1
        is_patched = instruction.location.at(operand) in self.summary.patched
        if not self.likely or not is_patched or self.summary.holds_old_vector(operand):
            return UNKNOWN
        if instruction.location in self.code.declared or instruction.opcode.size < 3:
            return UNKNOWN
        return self.likely.of_patched(instruction) if instruction.flow in JUMPS else UNKNOWN

    def _direct(self, instruction: Instruction) -> Location | None:
        """The target of a plain jump or branch within the program."""
        target = self.code.target_of(instruction)
        if target is None or not self.code.at(target) or self.is_redirected(instruction):
            return None
        return target

    def _following(self, instruction: Instruction) -> Location:
        if self.code.at(location := self.code.after(instruction)) is None:
            raise UnboundedError("what follows this is not known to be code", instruction.origin)
        return location

    def all_of(self, instruction: Instruction, state: State) -> list[Location | None]:
        """Every destination, in the program or the system.

        None is an unknown place in the system.
        """
        if targets := self._patched_with(instruction) or self._guessed(instruction, state):
            found = self.memory.assume_targets(instruction, targets)
        elif self.is_redirected(instruction):
            found = list(self.code.declared.get(instruction.location, [None]))
        else:
            found = list(self._computed(instruction, state))
        program = self.code.program
        for location in found:
            if location is None or self.code.at(location):
                continue
            if program.indexes_at(location):
                reason = f"it is not known what code is at {program.describe(location)}"
                raise UnboundedError(f"{reason}, where this leads", instruction.origin)
            if location.address not in program.memory_map.system:
                reason = f"this leads to {location}, which is neither program nor system"
                raise UnboundedError(reason + ADVICE, instruction.origin)
        return found

    def in_table_after(self, call: Instruction) -> list[Location]:
        targets = self.likely.after(call) if self.likely else UNKNOWN
        if not targets or not all(each and self.code.at(each) for each in targets):
            return []
        return list(filter(None, self.memory.assume_targets(call, targets)))

    def _guessed(self, instruction: Instruction, state: State) -> Targets:
        """What the program's tables and vectors suggest, if the state does not tell the target."""
        if not self.likely or self.is_redirected(instruction):
            return UNKNOWN
        addresses, user, bank = state.destination, instruction.location, only(state[BANK])
        if instruction.target is not None:
            is_in_doubt = self.code.locate(instruction.target, user, bank) is None
            return self.likely.named_by(instruction) if is_in_doubt and bank is None else UNKNOWN
        if addresses and len(addresses) <= MOST_DESTINATIONS:
            # High and low bytes are tracked apart, so a table also gives false combinations.
            places = [self.code.locate(each, user, bank) for each in addresses]
            if len(places) == 1 or all(at and self.code.program.label_at(at) for at in places):
                return UNKNOWN
        recent = [each for each, _ in islice(backwards(state.worst_path), LOOK_BACK)]
        return self.likely.of(instruction, recent)

    def _computed(self, instruction: Instruction, state: State) -> list[Location]:
        addresses = state.destination if instruction.target is None else {instruction.target}
        if addresses is None or len(addresses) > MOST_DESTINATIONS:
            is_return = instruction.flow is Flow.RETURN
            kind = "a return to a pushed address" if is_return else "an indirect jump"
            reason = f"this is {kind}, and where it leads is not known"
            raise UnboundedError(reason + ADVICE, instruction.origin)
        bank = only(state[BANK])
        located = [self.code.locate(each, instruction.location, bank) for each in sorted(addresses)]
        if None in located:
            reason = "it is not known which bank or overlay is in memory where this leads"
            raise UnboundedError(reason + ADVICE, instruction.origin)
        return [each for each in located if each is not None]
