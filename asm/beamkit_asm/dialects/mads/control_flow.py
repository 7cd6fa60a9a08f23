"""The directives that decide what is read next: icl, .rept, `:count` and end."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from beamkit_asm.core.expressions import Expression
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.mads import macros
from beamkit_asm.dialects.mads.frames import Frame, Stack
from beamkit_asm.dialects.mads.lexer import Line, fields, indent
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.substitution import Argument, Substitution, literal
from beamkit_asm.dialects.mads.syntax import Statement
from beamkit_asm.source import Expansion

_REPEAT_ENDS = (".endr", ".rend", ".end")
_EXITS = (".exit", ".exitm", "end", ".en")


def include(stack: Stack, statement: Statement) -> None:
    """MADS ignores any words after the file's name."""
    state, part = stack.state, stack.state.parse.file((*fields(statement.rest, " \t"), " ")[0])
    if part.position or part.limits or part.is_inverse:
        raise StatementError("icl takes only a file's name", part.column)
    name = _with_extension(state, part.name)
    try:
        source = state.read_include(name, part.column, state.folders())
    except FatalError:
        state.lacks_include = True
        raise
    frame = stack.frame_of(source)
    frame.is_in_count = stack.frames[-1].is_in_count
    stack.include(frame, state.site._replace(column=statement.column))


def _with_extension(state: State, written: str) -> str:
    """For `icl 'game'`, `game.asm` is a better match than `GAME`."""
    names = [state.path_of(each) for each in (written, f"{written}.asm")]
    with suppress(OSError):  # Reading it will say what is wrong with the name.
        for name in names:
            if state.job.files.find_exactly(name, state.folders()):
                return name
    return next((each for each in names if state.has_file(each, 0)), names[0])


def repeat_block(stack: Stack, statement: Statement) -> None:
    body, site = stack.take_body(statement, _REPEAT_ENDS), stack.site_of(statement)
    if not (parts := fields(statement.rest)):
        raise StatementError(".rept needs a count", statement.column)
    if sign := next((part for part in parts if re.fullmatch(r"\s*[-+*/%&|<>]+", part)), None):
        stack.state.warn("as in MADS, a space ends this value; put it in ( )", indent(sign))
    count, frame = stack.state.parse.expression(parts[0]), Frame("rept", body, stack.state)
    _repeat(
        stack, frame, count, parts[1:], lambda n: Expansion("loop", f".rept, with # = {n}", site)
    )


def repeat_line(stack: Stack, statement: Statement) -> None:
    """`:count statement`. It is all on one line, so messages need no note of an expansion."""
    state, site = stack.state, stack.state.site
    count = state.parse.expression(" " * (statement.column + 1) + statement.word[1:])
    if not statement.rest:
        raise StatementError(f"'{statement.word}' has nothing to repeat", statement.column)
    frame = Frame("count", [Line.at(site, statement.rest)], state)
    _repeat(stack, frame, count, ["#"], lambda _: site.expansion)


def _repeat(
    stack: Stack,
    frame: Frame,
    count: Expression,
    values: Sequence[str],
    expansion_of: Callable[[int], Expansion | None],
) -> None:
    state, body, times = stack.state, frame.lines, stack.state.evaluate(count)
    if times < 0:
        raise StatementError(
            f"a repeat count cannot be negative, and this is {times}", count.column
        )
    site = state.site

    def argument_at(index: int) -> Argument:
        """Each is worked out afresh wherever it is used."""
        state.origin = site
        return literal(state.value_in(values[index]))

    def begin_pass(number: int) -> Expansion | None:
        state.counters[-1] = number
        return expansion_of(number)

    frame.substitution = Substitution(len(values), argument_at)
    frame.is_in_count |= stack.frames[-1].is_in_count
    may_exit = any(line.keyword in _EXITS for line in body)
    stack.repeat(frame, times, begin_pass, may_end_early=may_exit)
    state.counters.append(0)
    frame.on_close.callback(state.counters.pop)


def end(stack: Stack, statement: Statement) -> None:
    """`end` stops only the file that it is in."""
    stack.leave_innermost("file")
    stack.state.end_file()


def stray_end(stack: Stack, statement: Statement) -> None:
    opening = ".macro" if statement.keyword in macros.ENDS else ".rept"
    raise StatementError(f"this {statement.word} has no {opening}", statement.column)


HANDLERS: dict[str, Callable[[Stack, Statement], None]] = {
    **dict.fromkeys((".exit", ".exitm"), macros.leave),
    **dict.fromkeys(("end", ".en"), end),
    **dict.fromkeys((*macros.ENDS, *_REPEAT_ENDS[:-1]), stray_end),
    "icl": include,
    ".rept": repeat_block,
}
