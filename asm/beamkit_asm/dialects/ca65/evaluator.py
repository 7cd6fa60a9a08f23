"""Evaluates the expressions of one statement, whose trees refer to its tokens by index."""

from itertools import chain
from typing import Any

from beamkit_asm.core.budget import check_nesting
from beamkit_asm.core.expressions import Expression
from beamkit_asm.core.reporter import SilentError
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.ca65.lexer import Token, Tokens
from beamkit_asm.dialects.ca65.state import State, Use, shown
from beamkit_asm.dialects.ca65.symbols import Scope, definition_of
from beamkit_asm.dialects.ca65.values import (
    CharacterString,
    Faulty,
    Symbol,
    Term,
    Value,
    constant_of,
    first_unknown,
)

VERSION = 0x320  # .version in cc65 2.19, which is also the line number of its BASIC stub
LATER_VERSION = 0x213
_LOOSE = frozenset(("loose_char_term", "loose_string_term"))


class Evaluator:
    __slots__ = ("ahead", "state", "tokens")

    def __init__(self, state: State, tokens: Tokens) -> None:
        self.state = state
        self.tokens = tokens
        self.ahead = 0  # bytes that the statement has made, which `*` counts

    def parse(self, start: str) -> Any:
        return self.state.parse(self.tokens, start, self.state.column)

    def only(self) -> Expression:
        """The statement's one argument."""
        arguments: tuple[Expression, ...] = self.parse("arguments")
        if len(arguments) != 1:
            column = self.column(arguments[1]) if arguments else self.state.column
            raise StatementError("expected one value", column)
        return arguments[0]

    def column(self, expression: Expression) -> int:
        return self.tokens[expression.column].column

    def term(self, expression: Expression) -> Term:
        """A number or a string."""
        try:
            return expression.evaluate(self)
        except StatementError as error:
            index = error.column if error.column < len(self.tokens) else expression.column
            error.column = self.tokens[index].column
            raise

    def value(self, expression: Expression) -> Value:
        term = self.term(expression)
        if not isinstance(term, str):
            return term
        if isinstance(term, CharacterString):
            return term.code
        raise StatementError("expected a number, not a string", self.column(expression))

    def string(self, expression: Expression) -> str:
        term = self.term(expression)
        if not isinstance(term, str):
            raise StatementError("expected a string", self.column(expression))
        return term

    def constant(self, expression: Expression, least: int | None = None, most: int = 0) -> int:
        value, column = self.value(expression), self.column(expression)
        while (number := constant_of(value)) is None and self._is_cpu_mask(first_unknown(value)):
            pass
        if number is None:
            raise StatementError(self._why_not_constant(first_unknown(value)), column)
        if least is not None and not least <= number <= most:
            raise StatementError(f"this must be from {least} to {most:,}, not {number}", column)
        return number

    def _is_cpu_mask(self, symbol: Symbol | None) -> bool:
        return (
            symbol is not None
            and not definition_of(symbol)
            and self.state.predefine_cpu_mask(symbol)
        )

    def only_value(self) -> Value:
        return self.value(self.only())

    def only_constant(self, least: int | None = None, most: int = 0) -> int:
        return self.constant(self.only(), least, most)

    def only_string(self) -> str:
        return self.string(self.only())

    def require_name(self, *kinds: str, message: str = "expected a name") -> None:
        """The tokens must be one symbol's name, with any scopes before it."""
        column = self.column(self.only())
        if any(token.kind not in ("name", "::", *kinds) for token in self.tokens):
            raise StatementError(message, column)

    def _why_not_constant(self, symbol: Symbol | None) -> str:
        message = "this must be a constant"
        if symbol is None:
            return f"{message}, and only the linker will know it"
        if symbol.origin:
            return f"{message}, and the value of '{shown(symbol.name)}' is not known yet"
        if definition_of(symbol):
            name = symbol.name
            return f"{message}, and this scope may yet define '{name}': write ::{name}"
        hint = self.state.suggest(symbol.name, self.state.scope.visible())
        return f"{message}, and '{shown(symbol.name)}' is not defined above{hint}"

    def lookup(self, name: str, column: int) -> Term:
        if name == "number":
            return self.tokens[column].value
        try:
            return self._use(*self.path(column)) if name == "symbol" else self._leaf(name, column)
        except StatementError as error:
            error.column = column
            raise

    def _leaf(self, kind: str, index: int) -> Term:
        token, state = self.tokens[index], self.state
        match kind:
            case "character":
                return state.charmap[token.value]
            case "string" if len(token.text) == 1 and not _LOOSE.isdisjoint(state.features):
                letter = CharacterString(token.text)
                letter.code = state.encoded(letter)[0]
                return letter
            case "string":
                return token.text
            case "unnamed":
                return self._unnamed(token)
            case "*":
                return state.address(self.ahead)
            case ".cpu":
                return state.processor.mask
            case ".version":
                return LATER_VERSION if state.is_later_version else VERSION
            case ".time":
                return int(state.job.now())
            case ".asize" | ".isize":
                return (
                    16 if state.processor.name == "65816" and kind[1] in state.wide_registers else 8
                )
            case ".paramcount":
                raise StatementError(".paramcount is only for use in a macro")
        return self.name_function(kind, index + 2)

    def path(self, index: int) -> tuple[Scope | None, Token]:
        """The scope that is written before a name, if one is, and the name."""
        tokens, scope = self.tokens, None
        if tokens[index].kind == "::":
            scope, index = self.state.root, index + 1
        while index + 2 < len(tokens) and tokens[index + 1].kind == "::":
            name, outer = tokens[index].text, scope or self.state.scope
            found = scope.children.get(name) if scope else outer.nearest_scope(name)
            scope = found or self._forward_scope(outer, tokens[index])
            self.state.note_use(scope, tokens[index])
            if scope.parent and name in scope.parent.symbols:  # as that of a .proc is
                self.state.note_use(scope.parent.symbols[name], tokens[index])
            index += 2
        return scope, tokens[index]

    def _forward_scope(self, outer: Scope, name: Token) -> Scope:
        self.state.need_later_version()
        check_nesting(outer.depth, name.column)
        return outer.children.setdefault(name.text, Scope(name.text, outer))

    def _use(self, written: Scope | None, token: Token) -> Value:
        state, scope = self.state, written or self.state.scope
        symbol = state.symbol_for(token, scope)
        symbol.is_referenced = symbol.is_read = True
        if state.wants_index:
            state.note_use(symbol, token)
        if type(symbol.value) is Faulty:
            raise SilentError(token.text)
        if symbol.value is not None:
            return symbol.value if symbol.kind == "variable" else symbol
        searched = state.cheap if token.kind == "cheap" else scope
        state.uses.append(Use(symbol, state.site, token.column, searched))
        return symbol

    def _unnamed(self, token: Token) -> Value:
        state, steps = self.state, len(token.text) - 1
        index = state.unnamed_count + (steps - 1 if token.text[1] in "+>" else -steps)
        if index < 0:
            raise StatementError("there is no unnamed label that far back")
        symbol = state.unnamed_label(index)
        state.uses.append(Use(symbol, state.site, token.column, {}))
        return symbol

    def name_function(self, function: str, index: int) -> int:
        """.defined, .sizeof or the like, of the name that starts at token `index`."""
        scope, token = self.path(index)
        if symbol := self._existing(scope, token):
            symbol.is_read = True
            self.state.note_use(symbol, token)
        match function:
            case ".definedmacro":
                return int(token.text in self.state.macros)
            case ".ismnemonic":
                is_known = self.state.processor.mnemonic(token.text) is not None
                return int(is_known and token.text not in self.state.macros)
            case ".defined":
                return int(symbol is not None and symbol.value is not None)
            case ".referenced":
                return int(symbol is not None and symbol.is_referenced)
            case ".addrsize" if symbol:
                return int(symbol.size)
        return self._length(scope, token, symbol and definition_of(symbol))

    def _existing(self, scope: Scope | None, token: Token) -> Symbol | None:
        if token.kind == "cheap":
            return self.state.cheap.get(token.text)
        return scope.symbols.get(token.text) if scope else self.state.scope.find(token.text)

    def _length(self, scope: Scope | None, token: Token, symbol: Symbol | None) -> int:
        name = token.text
        found = scope.children.get(name) if scope else self.state.scope.nearest_scope(name)
        sized = found or symbol
        if found:
            self.state.note_use(found, token)
        if sized is None or sized.length is None:
            known = scope or self.state.scope
            hint = "" if sized else self.state.suggest(name, chain(known.visible(), known.children))
            raise StatementError(f"the size of '{name}' is not known here{hint}", token.column)
        return sized.length
