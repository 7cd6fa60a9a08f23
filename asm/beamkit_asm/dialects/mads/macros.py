"""Macros: their definitions and their calls."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import directives, macro_commands
from beamkit_asm.dialects.mads.frames import Frame, Stack
from beamkit_asm.dialects.mads.lexer import (
    STRING,
    Line,
    fields,
    indent,
    padded,
)
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.substitution import (
    Argument,
    Substitution,
    arguments_of,
    literal,
    split_mode,
)
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import Statement, name_of

ENDS = (".endm", ".mend")


class Macro(NamedTuple):
    name: str
    parameters: Sequence[str]
    separator: str  # of arguments, besides a space
    splits_modes: bool  # each argument is two: '#' or ' ', and then the value
    body: Sequence[Line]


def _macro_of(name: str, text: str, body: Sequence[Line]) -> Macro:
    """A quoted parameter is the separator of arguments. Double quotes also set `splits_modes`."""
    if text.lstrip().startswith(("(", "[")) and text.endswith((")", "]")):
        text = padded(text, indent(text) + 1, -1)
    parameters, separator, splits_modes = list[str](), ",", False
    for part in fields(text):
        word = part.strip()
        if re.fullmatch(STRING, word):
            separator, splits_modes = word[1:-1][:1] or separator, word[0] == '"'
        elif word[0] in ":." and parameters:
            break
        elif re.match(r"[\w?@]", word):
            parameters.append(word)
        else:
            raise StatementError(f"'{word}' cannot name a parameter", indent(part))
    return Macro(name, parameters, separator, splits_modes, body)


def define(stack: Stack, statement: Statement) -> None:
    body = stack.take_body(statement, ENDS)
    name, rest = name_of(statement)
    is_directive = name.lower() in (*directives.HANDLERS, *directives.LABEL_HANDLERS, "icl", "end")
    if is_directive or macro_commands.is_command(name):
        raise StatementError(f"'{name}' is an instruction, and cannot name a macro")
    macro = _macro_of(name, rest, body)
    path = stack.state.symbols.path(name, outside_macros=True)
    stack.state.add_symbol(path, Symbol("macro", 0, stack.state.origin, name=path, meaning=macro))


def call(stack: Stack, macro: Macro, statement: Statement) -> None:
    state, symbols = stack.state, stack.state.symbols
    frame, arguments = Frame("call", macro.body, state), _arguments(state, macro, statement.rest)
    frame.substitution = Substitution(
        len(arguments), arguments.__getitem__, macro.parameters, state.settings.is_case_sensitive
    )
    frame.on_close.callback(symbols.enter, macro=symbols.scope.macro)
    symbols.enter_call(macro.name)
    stack.hide_counter(frame)
    stack.call(frame, macro.name, stack.site_of(statement))


def _arguments(state: State, macro: Macro, text: str) -> Sequence[Argument]:
    split = state.job.caches.memoised(arguments_of)
    arguments = split(text, macro.separator, state.settings.is_case_sensitive)
    if state.counters:
        arguments = [
            literal(state.lookup("#", 0)) if each.text.lower() in ("#", ".r") else each
            for each in arguments
        ]
    if macro.splits_modes:
        return [part for each in arguments for part in split_mode(each, state.value_in)]
    return arguments


def leave(stack: Stack, statement: Statement) -> None:
    if not stack.leave_innermost("call"):
        raise StatementError(f"this {statement.word} is not in a macro", statement.column)
