"""The keywords that open and close blocks: conditions, loops and the definitions of macros."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cache, partial

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds.directives import name_of, set_variable
from beamkit_asm.dialects.rgbds.frames import Body, Frame, Frames
from beamkit_asm.dialects.rgbds.lines import Line
from beamkit_asm.dialects.rgbds.syntax import parse_arguments
from beamkit_asm.dialects.rgbds.values import signed
from beamkit_asm.expressions import Expression
from beamkit_asm.parser import check_arguments
from beamkit_asm.source import Expansion, Origin


class Blocks:
    def __init__(self, frames: Frames) -> None:
        self.frames, self.unit, self.linker = frames, frames.unit, frames.linker

    def run(self, line: Line) -> None:
        frame = self.frames.stack[-1]
        origin, index = self.frames.point_at(line, line.margin), frame.index - 1
        if line.keyword == "IF":
            frame.conditions.append(origin)
            self._choose_branch(frame, index)
        elif line.keyword in ("ELIF", "ELSE", "ENDC") and frame.conditions:
            self._leave_condition(frame, index)
        elif line.keyword in _OPENERS:
            self._open(frame, index)
        else:
            raise StatementError(f"this {line.keyword} has no block to belong to")

    def _arguments(self, line: Line) -> Sequence[Expression]:
        text = self.frames.substitution.expand_constants(self.frames.expanded(line))
        return parse_arguments(text.strip(" \t"), len(line.keyword))

    def _require_alone(self, line: Line) -> None:
        """What follows such a keyword would be lost without a word."""
        if len(line.text) > line.margin + len(line.keyword):
            hint = "; ELSE IF is written ELIF" if line.keyword == "ELSE" else ""
            message = f"{line.keyword} must be alone on its line{hint}"
            self.linker.fail(self.frames.point_at(line, line.margin), message)

    # Conditions

    def _choose_branch(self, frame: Frame, index: int) -> None:
        lines = frame.script.lines
        while index < frame.end and lines[index].keyword in ("IF", "ELIF"):
            frame.index = frame.script.partner(index)  # where to go on if the condition is faulty
            arguments = self._arguments(lines[index])
            if len(arguments) != 1:
                raise StatementError(f"{lines[index].keyword} takes 1 argument")
            if self.unit.evaluate_constant(arguments[0]):
                break
            index = frame.index
        if index < frame.end:
            self._check_branch(frame, index)
        frame.index = index + (index < frame.end and lines[index].keyword != "ENDC")

    def _check_branch(self, frame: Frame, index: int) -> None:
        lines = frame.script.lines
        if lines[index].keyword == "ELSE":
            self._require_alone(lines[index])
            after = frame.script.partner(index)
            if after < frame.end and lines[after].keyword != "ENDC":
                origin = self.frames.point_at(lines[after], lines[after].margin)
                self.linker.fail(origin, f"this {lines[after].keyword} follows an ELSE")

    def _leave_condition(self, frame: Frame, index: int) -> None:
        while index < frame.end and frame.script.lines[index].keyword != "ENDC":
            self._check_branch(frame, index)
            index = frame.script.partner(index)
        frame.index = index + 1
        if index < frame.end:
            self._require_alone(frame.script.lines[index])
            frame.conditions.pop()

    # Macros and loops

    def _open(self, frame: Frame, index: int) -> None:
        line, end = frame.script.lines[index], frame.script.partner(index)
        frame.index = end + 1
        if end >= frame.end:
            closer = "ENDM" if line.keyword == "MACRO" else "ENDR"
            raise StatementError(f"this {line.keyword} has no {closer}")
        self._require_alone(frame.script.lines[end])
        arguments, handler = self._arguments(line), _OPENERS[line.keyword]
        check_arguments(line.keyword, _without_body(handler), len(arguments))
        handler(self, Body(frame.script, index + 1, end), *arguments)

    def _define_macro(self, body: Body, name: Expression) -> None:
        if any(each.keyword == "MACRO" for each in body.script.lines[body.start : body.end]):
            self.linker.warn("this MACRO has no ENDM before the next MACRO")
        self.unit.require_free(name_of(name))
        self.unit.macros[name_of(name)] = body

    def _repeat(self, body: Body, times: Expression) -> None:
        self._start_loop(body, None, range(self.unit.evaluate_constant(times, 0)))

    def _count_through(
        self,
        body: Body,
        variable: Expression,
        first: Expression,
        second: Expression | None = None,
        step: Expression | None = None,
    ) -> None:
        bounds = [self.unit.evaluate_constant(each) for each in (first, second, step) if each]
        if step and bounds[2] == 0:
            raise StatementError("the step cannot be zero", step.column)
        set_variable(self.unit, name_of(variable), 0)
        self._start_loop(body, name_of(variable), range(*bounds))

    def _start_loop(self, body: Body, variable: str | None, values: range) -> None:
        assert self.linker.origin
        may_break = body.script.may_break(body.start, body.end)
        numbers = self.linker.budget.passes(len(values), may_end_early=may_break)
        self.frames.enter_loop(body, self._passes(numbers, variable, values, self.linker.origin))

    def _passes(
        self, numbers: Generator[int, None, None], variable: str | None, values: range, site: Origin
    ) -> Generator[Expansion, None, None]:
        """A FOR's variable ends one step past its last value."""
        with closing(numbers):
            for number in numbers:
                self._set(variable, values[number])
                if variable:
                    yield Expansion(f"in FOR with {variable} = {values[number]}", site)
                else:
                    yield Expansion(f"in REPT, pass {number + 1}", site)
                self.linker.origin = site
        self._set(variable, signed(values.start + len(values) * values.step))

    def _set(self, variable: str | None, value: int) -> None:
        try:
            if variable:
                set_variable(self.unit, variable, value)
        except StatementError as error:
            self.linker.survive(error)


@cache
def _without_body(handler: Callable[..., None]) -> Callable[..., None]:
    """For counting the arguments that the source gives."""
    return partial(handler, None)


_OPENERS: dict[str, Callable[..., None]] = {
    "MACRO": Blocks._define_macro,
    "REPT": Blocks._repeat,
    "FOR": Blocks._count_through,
}
