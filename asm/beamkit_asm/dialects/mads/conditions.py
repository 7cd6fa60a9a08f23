"""The tests of .if, .ifdef and ift, which decide what is assembled."""

from functools import partial

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads.lexer import Line, indent
from beamkit_asm.dialects.mads.state import State

_OPENING = (".if", "ift", ".ifdef", ".ifndef")
_OTHERWISE = (".else", "els")
_CLOSING = (".endif", ".fi", "eif")
KEYWORDS = frozenset((*_OPENING, ".elseif", ".elif", "eli", *_OTHERWISE, *_CLOSING))


def follow(state: State, keyword: str, line: Line) -> None:
    branches, column = state.conditions, indent(line.text)
    if keyword in _OPENING:
        branches.begin(state.site)
    if keyword not in _CLOSING:
        holds = partial(_holds, state, keyword, line)
        branches.next_branch(keyword, column, holds, is_else=keyword in _OTHERWISE)
        return
    branches.end(keyword, column)
    if not branches.are_skipping:
        _expect_nothing(state, line)


def _holds(state: State, keyword: str, line: Line) -> bool:
    if keyword in _OTHERWISE:
        _expect_nothing(state, line)
        return True
    statement = state.parse.statement(line.text)
    state.label(statement.label)
    text = statement.rest
    if prefix := {".ifdef": ".def", ".ifndef": "!.def"}.get(keyword):
        text = prefix.rjust(indent(text)) + text.lstrip() if text else text
    return state.holds(state.parse.expression(text))


def _expect_nothing(state: State, line: Line) -> None:
    statement = state.parse.statement(line.text)
    if statement.label:
        raise StatementError(f"{statement.word} cannot have a label")
