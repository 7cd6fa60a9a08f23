"""The blocks whose lines are run later or many times: REPT, FOR and MACRO."""

from collections.abc import Callable
from functools import partial

from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.expressions import Expression
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.rgbds import old_syntax
from beamkit_asm.dialects.rgbds.directives import name_of, set_variable
from beamkit_asm.dialects.rgbds.frames import Body, Frame, Stack
from beamkit_asm.dialects.rgbds.lexer import BLOCK_KEYWORDS, Line
from beamkit_asm.dialects.rgbds.state import HIDES_KEYWORD, State
from beamkit_asm.dialects.rgbds.statements import ALL_KEYWORDS
from beamkit_asm.dialects.rgbds.substitution import Substitution
from beamkit_asm.dialects.rgbds.values import signed
from beamkit_asm.source import Expansion


def open_block(substitution: Substitution, frame: Frame, index: int) -> None:
    stack = substitution.stack
    line, end = frame.script.lines[index], frame.script.partner(index)
    frame.index = end + 1
    if end >= frame.end:
        closer = "ENDM" if line.keyword == "MACRO" else "ENDR"
        raise StatementError(f"this {line.keyword} has no {closer}")
    stack.require_alone(frame, frame.script.lines[end])
    if name := old_syntax.macro_named_first(line.text):
        old_syntax.note(stack.state)
        line = Line.of(f"MACRO {substitution.expand_constants(name)}", line.number)
    arguments, handler = substitution.block_arguments(frame, line), OPENERS[line.keyword]
    check_arguments(line.keyword, handler, len(arguments), skipped=2)
    handler(stack, Body(frame.script, index + 1, end), *arguments)
    if line.keyword == "MACRO" and "#" not in substitution.of_line(frame, line):
        _hide_keyword(stack.state, name_of(arguments[0]))


def _hide_keyword(state: State, name: str) -> None:
    """Without a `#` before its name, a macro takes the place of any keyword so called."""
    if name.upper() in old_syntax.LATER_KEYWORDS - BLOCK_KEYWORDS:
        state.symbols.increment(HIDES_KEYWORD + name)
    elif name.upper() in ALL_KEYWORDS:
        raise StatementError(f"a call of '{name}' would be read as a keyword; rename the macro")


def _define_macro(stack: Stack, body: Body, name: Expression) -> None:
    if any(each.keyword == "MACRO" for each in body.script.lines[body.start : body.end]):
        stack.state.warn("this MACRO has no ENDM before the next MACRO")
    stack.state.require_free(name_of(name))
    stack.state.define(name_of(name), Symbol("macro", body, stack.state.origin))


def _repeat(stack: Stack, body: Body, times: Expression) -> None:
    _start_loop(stack, body, None, range(stack.state.evaluate_constant(times, 0)))


def _for_loop(
    stack: Stack,
    body: Body,
    variable: Expression,
    first: Expression,
    second: Expression | None = None,
    step: Expression | None = None,
) -> None:
    bounds = [stack.state.evaluate_constant(each) for each in (first, second, step) if each]
    if step and bounds[2] == 0:
        raise StatementError("the step cannot be zero", step.column)
    set_variable(stack.state, name_of(variable), 0)
    _start_loop(stack, body, name_of(variable), range(*bounds))


def _start_loop(stack: Stack, body: Body, variable: str | None, values: range) -> None:
    site, frame = stack.state.site, Frame(body, stack.frames[-1].arguments, [])

    def begin_pass(number: int) -> Expansion:
        frame.unique = []
        if not variable:
            return Expansion("loop", f"REPT, pass {number + 1}", site)
        _set(stack.state, variable, values[number])
        return Expansion("loop", f"FOR with {variable} = {values[number]}", site)

    if variable:  # It ends one step past its last value.
        last = signed(values.start + len(values) * values.step)
        frame.after_loop = partial(_set, stack.state, variable, last)
    may_break = body.script.may_break(body.start, body.end)
    stack.repeat(frame, len(values), begin_pass, may_end_early=may_break)


def _set(state: State, variable: str, value: int) -> None:
    with state.at(state.origin):
        set_variable(state, variable, value)


OPENERS: dict[str, Callable[..., None]] = {
    "MACRO": _define_macro,
    "REPT": _repeat,
    "FOR": _for_loop,
}
