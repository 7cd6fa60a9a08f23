"""IF, ELIF, ELSE and ENDC. `lexer.py` has paired them, so a skipped branch is never read."""

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.frames import Frame
from beamkit_asm.dialects.rgbds.substitution import Substitution


class Conditions:
    def __init__(self, substitution: Substitution) -> None:
        self.substitution = substitution
        self.stack, self.state = substitution.stack, substitution.state

    def choose_branch(self, frame: Frame, index: int) -> None:
        lines = frame.script.lines
        frame.conditions += (index,)
        while index < frame.end and (line := lines[index]).keyword in ("IF", "ELIF"):
            frame.index = frame.script.partner(index)  # where to go on if the condition is faulty
            if line.keyword == "ELIF":
                self.state.origin = frame.origin_of(line)
            arguments = self.substitution.block_arguments(frame, line)
            if len(arguments) != 1:
                raise StatementError(f"{line.keyword} takes 1 argument")
            if self.state.evaluate_constant(arguments[0]):
                break
            self._check_branch(frame, index, is_taken=False)
            index = frame.index
        frame.index = index
        if index < frame.end and lines[index].keyword != "ENDC":
            self._check_branch(frame, index, is_taken=True)
            frame.index += 1

    def _check_branch(self, frame: Frame, index: int, *, is_taken: bool) -> None:
        """Check how the branch starts and ends, and tell the index whether it was taken."""
        lines, following = frame.script.lines, frame.script.partner(index)
        line, last = lines[index], lines[following] if following < frame.end else None
        if line.keyword == "ELSE":
            self.stack.require_alone(frame, line)
            if last and last.keyword != "ENDC":
                self.state.fail(frame.origin_of(last), f"this {last.keyword} follows an ELSE")
        if last and self.state.wants_index:
            self.state.note_branch(frame.script.source, line.number, last.number, is_taken)

    def leave_branch(self, frame: Frame, index: int) -> None:
        while index < frame.end and frame.script.lines[index].keyword != "ENDC":
            self._check_branch(frame, index, is_taken=False)
            index = frame.script.partner(index)
        frame.index = index + 1
        if index < frame.end:
            self.stack.require_alone(frame, frame.script.lines[index])
            frame.conditions = frame.conditions[:-1]
