"""Instructions that can delay or redirect an interrupt in ways whose cost is not worked out."""

from collections.abc import Iterable, Iterator, Sequence

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.graph import explore
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.worst_paths import MASKS, PUSHES, UNMASKS
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from kit.analysis.proof.accesses import LOCKS_BUS, Accesses
from kit.analysis.proof.interrupt_log import InterruptLog
from kit.analysis.proof.verdict import Remark

STACK_TOP = range(0x100, 0x110)  # what a 6502 indexes to reach the bytes that it has just pushed
PULLS = "PLA", "PLX", "PLY", "PLP", "pop"
STOPS = "JAM", "STP", "stop"
MOST_PUSHES = 8  # that are followed back to find what is pulled
CUTS_SHORT = "while interrupts are masked, the system's handler may leave out some of its work"
MAY_MASK = "this may mask interrupts for a time that is not known"


class Interference:
    """The checks differ for a maskable source and an unmaskable one."""

    def __init__(self, log: InterruptLog, accesses: Accesses, *, is_maskable: bool) -> None:
        self.log, self.accesses, self.summary = log, accesses, accesses.summary
        self.is_maskable = is_maskable

    def doubts_about(
        self, main: Sequence[Instruction], handlers: Sequence[Instruction]
    ) -> Iterator[Remark]:
        """`main` and `handlers` are the instructions that each can reach."""
        for code in main, handlers:
            for each in code:
                if text := self._about_flow(each, code is main):
                    yield Remark(each.origin, text)
        if self.is_maskable:
            text = "this may return from an interrupt with others still masked"
            masking = self._masked_returns(handlers)
            yield from (Remark(each.origin, text) for each in masking)
        locks = self.accesses.mirrored(self.log.model.interrupt_facts.bus_locks)
        unmasks = (each.location for each in handlers if each.mnemonic in UNMASKS)
        unmasked = self.summary.code.reach(unmasks, calls=True)
        for each in handlers:
            if each.location in unmasked and self.accesses.writes(each, locks):
                yield Remark(each.origin, LOCKS_BUS)

    def _about_flow(self, instruction: Instruction, is_main: bool) -> str | None:
        if instruction.mnemonic in STOPS:
            return "this stops the CPU"
        if not is_main:
            is_new = instruction.location not in self.log.handler_code
            is_new &= instruction.mnemonic in UNMASKS
            return "this enables interrupts in a handler, but never ran" if is_new else None
        if instruction.location in self.summary.patched:
            return "the program changes this instruction, so it is not known what it does"
        if instruction.flow is Flow.SET_STACK and not self.summary.cpu.has_stack_page:
            return "this moves the stack, so it is not known where a push writes"
        if _rewrites_stack(instruction, self.summary):
            return "this may change the flags or the return address that were pushed"
        if _is_hidden_jump(instruction, self.summary):
            return "this may go to an address that was pushed. Say where, with `; @targets`"
        if self.is_maskable:
            return MAY_MASK if _may_mask(instruction, self.summary) else None
        masks = instruction.mnemonic in MASKS or _may_mask(instruction, self.summary)
        return CUTS_SHORT if masks and self.log.shadows else None

    def _masked_returns(self, handlers: Sequence[Instruction]) -> list[Instruction]:
        """A 6502's handler can change the flags that it will pull, and an SM83's can `ret`."""
        code = self.summary.code
        if self.summary.cpu.has_stack_page:
            return [each for each in handlers if _rewrites_stack(each, self.summary)]

        def while_masked(location: Location) -> Sequence[Location]:
            each = code.at(location)
            return code.successors(location) if each and each.mnemonic not in UNMASKS else []

        masked = explore(filter(None, {each.entry for each in self.log.interrupts}), while_masked)
        returns = (each for each in handlers if each.flow is Flow.RETURN)
        return [each for each in returns if each.location in masked and not each.ends_interrupt]


def _rewrites_stack(instruction: Instruction, summary: ProgramSummary) -> bool:
    is_indexed = summary.cpu.has_stack_page and not summary.cpu.variables_of(instruction)
    return is_indexed and instruction in summary.every_store and instruction.operand in STACK_TOP


def _may_mask(instruction: Instruction, summary: ProgramSummary) -> bool:
    name = instruction.mnemonic
    if name == "BRK":
        return summary.code.is_instruction(instruction.location)
    if name == "di":  # `ei` acts only after the next instruction, so the mask is never lifted
        return any(each.mnemonic == "ei" for each in summary.predecessors(instruction.location))
    return name in ("PLP", "RTI") and not _pulls_pushed_flags(instruction, summary)


def _is_hidden_jump(instruction: Instruction, summary: ProgramSummary) -> bool:
    """Whether it returns to a pushed address. One straight after a push is a known idiom."""
    location = instruction.location
    if instruction.flow is not Flow.RETURN or location in summary.code.declared:
        return False
    is_evident = any(each.mnemonic in PUSHES for each in summary.predecessors(location))
    return not is_evident and _pulls_a_register(instruction, summary)


def _pulls_a_register(pull: Instruction, summary: ProgramSummary) -> bool:
    """Whether the byte on top of the stack may have been pushed by other than a PHP or a call."""
    return any(not depth and each.mnemonic in PUSHES for each, depth in _back(pull, summary))


def _pulls_pushed_flags(pull: Instruction, summary: ProgramSummary) -> bool:
    """Whether every way to it has a PHP, in the same routine, for the byte that it pulls."""
    return all(
        each.mnemonic == "PHP" if not depth else _is_followed_back(each, depth, summary)
        for each, depth in _back(pull, summary)
    )


def _is_followed_back(instruction: Instruction, depth: int, summary: ProgramSummary) -> bool:
    earlier = summary.predecessors(instruction.location)
    is_called = any(summary.code.calls(each, instruction.location) for each in earlier)
    is_lost = depth > MOST_PUSHES or instruction.flow is Flow.SET_STACK
    return bool(earlier) and not is_called and not is_lost


def _back(pull: Instruction, summary: ProgramSummary) -> Iterable[tuple[Instruction, int]]:
    """Walk back from a pull in its routine, with its byte's depth in the stack (0 at the push)."""

    def earlier(step: tuple[Instruction, int]) -> list[tuple[Instruction, int]]:
        instruction, depth = step
        found = summary.predecessors(instruction.location) if 0 < depth <= MOST_PUSHES else []
        within = (each for each in found if not summary.code.calls(each, instruction.location))
        return [(each, depth + _pulled_by(each)) for each in within]

    return explore([(pull, 1)], earlier)


def _pulled_by(instruction: Instruction) -> int:
    name = instruction.mnemonic
    return (name in PULLS) - (name in (*PUSHES, "PHP"))
