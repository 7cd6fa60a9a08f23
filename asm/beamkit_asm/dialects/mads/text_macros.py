""".define, which gives a name to some text, for use as a value or as a statement."""

import re
from functools import partial
from typing import NamedTuple

from beamkit_asm.core.budget import check_line
from beamkit_asm.diagnostics import FatalError, StatementError, count
from beamkit_asm.dialects.mads.lexer import MAX_FIELDS, NAME, STRING, field_end, fields
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import Statement, name_of

_HAS_ANY = " definitions"  # a hidden symbol, which exists if the source has any .define
_PARAMETER = re.compile(r"(?::|%%)(\d)")
_WORD = re.compile(
    rf"""{STRING}|\.def\W*[\w?@.]+|[$.\d]\w*|,\s*[xy][+-]?$|(?P<name>{NAME.pattern[3:]})""",
    re.IGNORECASE,
)


class TextMacro(NamedTuple):
    name: str
    text: str

    def expand(self, rest: str) -> str:
        """The text with the arguments at the start of `rest` put in, and then the remainder."""
        wanted = max(map(int, _PARAMETER.findall(self.text)), default=0)
        if not wanted:
            return self.text + rest
        rest = rest.lstrip()
        end = field_end(rest, 0, "") if rest.startswith(("(", "[")) else 0
        arguments = [each.strip() for each in fields(rest[1 : end - 1] if end else "")]
        if len(arguments) != wanted:
            raise StatementError(f"'{self.name}' takes {count(wanted, 'argument')}, in ( )")
        values = [str(wanted), *arguments]
        return _PARAMETER.sub(lambda found: values[int(found[1])], self.text) + rest[end:]


def define(state: State, statement: Statement) -> None:
    name, rest = name_of(statement)
    symbol = state.symbols.find_meaning(name, TextMacro)
    path = symbol.name if symbol else state.symbols.path(name)
    macro = TextMacro(name, rest.strip())
    state.add_symbol(
        path, Symbol("macro", 0, state.origin, name=path, is_variable=True, meaning=macro)
    )
    if _HAS_ANY not in state.symbols.current:
        state.symbols.current[_HAS_ANY] = Symbol("constant", 1, state.origin)
        prepare(state)


def undefine(state: State, statement: Statement) -> None:
    """In MADS the name keeps its text in expressions, and .ifdef still finds it."""
    name, _ = name_of(statement)
    if not state.meaning(name, TextMacro):
        raise StatementError(f"no .define gives '{name}' a text", statement.column)


def prepare(state: State) -> None:
    """Have the parser expand these, but only in a source that has any, since it is slow."""
    if state.symbols.get(_HAS_ANY):
        state.parse.rewrite = partial(_expanded, state)


def _expanded(state: State, text: str) -> str:
    position = replacements = 0
    while found := _WORD.search(text, position):
        position = found.end()
        if found["name"] and (definition := state.meaning(found["name"], TextMacro)):
            if (replacements := replacements + 1) > MAX_FIELDS:
                raise FatalError(f"a statement may use at most {MAX_FIELDS:,} definitions")
            text = text[: found.start()] + definition.expand(text[position:])
            position = found.start()
            check_line(len(text))
            state.budget.spend(len(text))
    return text
