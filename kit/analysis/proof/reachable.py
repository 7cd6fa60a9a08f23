"""The code that the main program and the handlers can still reach after the run."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.values import Values
from beamkit_asm.bounds.worst_paths import WorstPaths
from beamkit_asm.location import Location
from kit.analysis.proof.handler_lengths import HandlerLengths
from kit.analysis.proof.interrupt_log import InterruptLog
from kit.analysis.proof.verdict import Remark

STACK_BYTES = 64  # that are searched for the calls which are still open
LATE_INTERRUPT = "late-interrupt"  # what an `@intended` accepts


class ReachableCode:
    def __init__(self, log: InterruptLog, paths: WorstPaths, lengths: HandlerLengths) -> None:
        self.log, self.paths, self.lengths = log, paths, lengths
        self.model, self.firmware = log.model, log.recording.firmware
        self.program = log.recording.program

    @cached_property
    def main(self) -> tuple[list[Instruction], list[Instruction]]:
        """The main program's code: what it can certainly reach, and what an unknown jump may.

        The search starts from what ran in the second half of the run, and from the calls that are
        still open.
        """
        model, code = self.model, self.firmware.code
        top = model.cpu.stack_top
        stack = model.read_block(top, min(top + STACK_BYTES, 0x10000))
        words = {int.from_bytes(stack[at : at + 2], "little") for at in range(len(stack) - 1)}
        places = [
            code.identify(model, word + offset & 0xFFFF) for word in words for offset in (0, 1)
        ]
        starts = map(Location.unpack, self.log.main_code)
        return self.paths.reachable([*starts, *filter(self.paths.is_after_call, places)])

    @cached_property
    def handlers(self) -> list[Instruction]:
        """The handlers' code, with the targets that their bounds found for computed jumps."""
        followed = (
            each.location
            for paths in self.lengths.every_path
            if paths
            for each in paths.instructions
        )
        return self.paths.reachable([*self.log.handler_code, *followed])[0]

    def unused_handlers(self) -> list[Instruction]:
        """The handlers that the system's vectors lead to, and that no interrupt of the run did."""
        vectors, code = self.program.memory_map.vectors[::2], self.firmware.code
        words = (int.from_bytes(self.model.read_block(at, at + 2), "little") for at in vectors)
        starts = {code.identify(self.model, each) for each in words} - self.log.handler_code
        return self.paths.reachable(filter(self.paths.summary.code.is_instruction, starts))[0]

    def values_of(self, store: Instruction) -> Values:
        """What a store may write.

        A handler's paths say more than the straight code before it does.
        """
        found = [each.stored.get(store) for each in self.lengths.every_path if each]
        if all(self.lengths.every_path) and any(found) and store not in self._main_stores:
            return frozenset().union(*filter(None, found))
        return self.paths.summary.every_store.value_of(store)

    @cached_property
    def _main_stores(self) -> set[Instruction]:
        return {each for each in chain(*self.main) if each in self.paths.summary.every_store}

    def not_intended(self, instructions: Sequence[Instruction]) -> Iterator[Instruction]:
        """Leave out the instructions that `@intended late-interrupt` excuses."""
        is_intended = self.program.annotations.is_intended
        return (each for each in instructions if not is_intended(each.origin, LATE_INTERRUPT))

    def assumptions(
        self, main: Sequence[Instruction], handlers: Sequence[Instruction]
    ) -> Iterator[Remark]:
        counted, (certain, possible) = {*main, *handlers}, self.main
        text = "this line does not delay an interrupt, as its `@intended` says"
        reached = certain + possible + self.handlers
        yield from (Remark(each.origin, text) for each in reached if each not in counted)
        if possible:
            yield Remark(None, "a jump whose target is not known goes to the start of some routine")
