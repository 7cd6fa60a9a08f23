"""Gives the trees of one statement their values."""

from itertools import chain
from typing import Any

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.ca65.symbols import Scope, definition_of
from beamkit_asm.dialects.ca65.syntax import parse
from beamkit_asm.dialects.ca65.tokens import Token, Tokens
from beamkit_asm.dialects.ca65.unit import Unit, Use, shown
from beamkit_asm.dialects.ca65.values import Symbol, Term, Value, constant_of, first_unknown
from beamkit_asm.expressions import Expression

VERSION = 0x320  # what cc65 2.19 gives, which also numbers the line of its BASIC stub


class Evaluator:
    def __init__(self, unit: Unit, tokens: Tokens) -> None:
        self.unit = unit
        self.tokens = tokens
        self.ahead = 0  # the statement's bytes that `*` has moved past

    def parse(self, start: str) -> Any:
        return parse(self.tokens, start, self.unit.column)

    def only(self) -> Expression:
        arguments: tuple[Expression, ...] = self.parse("arguments")
        if len(arguments) != 1:
            column = self.column(arguments[1]) if arguments else self.unit.column
            raise StatementError("expected one value", column)
        return arguments[0]

    def column(self, expression: Expression) -> int:
        return self.tokens[expression.column].column

    def term(self, expression: Expression) -> Term:
        try:
            return expression.evaluate(self)
        except LimitError as error:
            raise LimitError(error.message, self.unit.column) from None
        except StatementError as error:
            index = error.column if error.column < len(self.tokens) else expression.column
            raise StatementError(error.message, self.tokens[index].column) from None

    def value(self, expression: Expression) -> Value:
        term = self.term(expression)
        if not isinstance(term, str):
            return term
        if len(term) == 1 and "loose_string_term" in self.unit.features:
            return self.unit.charmap[ord(term)]
        raise StatementError("expected a number, not a string", self.column(expression))

    def string(self, expression: Expression) -> str:
        term = self.term(expression)
        if not isinstance(term, str):
            raise StatementError("expected a string", self.column(expression))
        return term

    def constant(self, expression: Expression, least: int | None = None, most: int = 0) -> int:
        value, column = self.value(expression), self.column(expression)
        number = constant_of(value)
        if number is None:
            raise StatementError(self._why_not_constant(first_unknown(value)), column)
        if least is not None and not least <= number <= most:
            raise StatementError(f"this must be from {least} to {most:,}, not {number}", column)
        return number

    def _why_not_constant(self, symbol: Symbol | None) -> str:
        message = "this must be a constant"
        if symbol is None or symbol.origin:
            return (
                f"{message}, and only the linker will know it"
                if not symbol
                else (f"{message}, and the value of '{shown(symbol.name)}' is not known yet")
            )
        if definition_of(symbol):
            return (
                f"{message}, and this scope may yet define '{symbol.name}': write ::{symbol.name}"
            )
        hint = self.unit.build.suggest(symbol.name, self.unit.scope.visible())
        return f"{message}, and '{shown(symbol.name)}' is not defined above{hint}"

    def lookup(self, name: str, column: int) -> Term:
        try:
            return self._leaf(name, column)
        except StatementError as error:
            raise StatementError(error.message, column) from None

    def _leaf(self, kind: str, index: int) -> Term:
        token, unit = self.tokens[index], self.unit
        match kind:
            case "symbol":
                return self._use(*self.path(index))
            case "number":
                return token.value
            case "character":
                return unit.charmap[token.value]
            case "string":
                return token.text
            case "unnamed":
                return self._unnamed(token)
            case "*":
                return unit.address(self.ahead)
            case ".cpu":
                return unit.processor.mask
            case ".version":
                return VERSION
            case ".asize" | ".isize":
                return 8
            case ".paramcount":
                raise StatementError(".paramcount is only for use in a macro")
        return self.answer(kind, index + 2)

    def path(self, index: int) -> tuple[Scope | None, Token]:
        """The scope that is written before a name, if one is, and the name."""
        tokens, scope = self.tokens, None
        if tokens[index].kind == "::":
            scope, index = self.unit.root, index + 1
        while index + 2 < len(tokens) and tokens[index + 1].kind == "::":
            name, outer = tokens[index].text, scope or self.unit.scope
            scope = scope.children.get(name) if scope else outer.nearest_scope(name)
            if scope is None:
                hint = self.unit.build.suggest(
                    name, (known for each in outer.outwards() for known in each.children)
                )
                message = f"no scope called '{name}' is defined above{hint}"
                raise StatementError(message, tokens[index].column)
            index += 2
        return scope, tokens[index]

    def _use(self, written: Scope | None, token: Token) -> Value:
        unit, scope = self.unit, written or self.unit.scope
        symbol = unit.own(token, scope)
        symbol.is_referenced = symbol.is_read = True
        if symbol.value is not None:
            return symbol.value if symbol.is_variable else symbol
        alternatives = scope.visible
        if token.kind == "cheap":
            cheap = unit.cheap_symbols(token)
            alternatives = lambda: (name for name in cheap if cheap[name].origin)  # noqa: E731
        unit.uses.append(Use(symbol, unit.here(token.column), alternatives))
        return symbol

    def _unnamed(self, token: Token) -> Value:
        unit, steps = self.unit, len(token.text) - 1
        index = unit.unnamed_count + (steps - 1 if "+" in token.text else -steps)
        if index < 0:
            raise StatementError("there is no unnamed label that far back")
        symbol = unit.unnamed_label(index)
        unit.uses.append(Use(symbol, unit.here(token.column), tuple))
        return symbol

    def answer(self, question: str, index: int) -> int:
        """A function of the name that starts at `index`."""
        scope, token = self.path(index)
        if symbol := self._existing(scope, token):
            symbol.is_read = True
        match question:
            case ".definedmacro":
                return int(token.text in self.unit.macros)
            case ".ismnemonic":
                return int(self.unit.processor.mnemonic(token.text) is not None)
            case ".defined":
                return int(symbol is not None and symbol.value is not None)
            case ".referenced":
                return int(symbol is not None and symbol.is_referenced)
            case ".addrsize" if symbol:
                return int(symbol.size)
        return self._length(scope, token, symbol and definition_of(symbol))

    def _existing(self, scope: Scope | None, token: Token) -> Symbol | None:
        if token.kind == "cheap":
            return self.unit.cheap_symbols(token).get(token.text)
        return scope.symbols.get(token.text) if scope else self.unit.scope.nearest(token.text)

    def _length(self, scope: Scope | None, token: Token, symbol: Symbol | None) -> int:
        name = token.text
        found = scope.children.get(name) if scope else self.unit.scope.nearest_scope(name)
        sized = found or symbol
        if sized is None or sized.length is None:
            known = scope or self.unit.scope
            hint = (
                ""
                if sized
                else self.unit.build.suggest(name, chain(known.visible(), known.children))
            )
            raise StatementError(f"the size of '{name}' is not known here{hint}", token.column)
        return sized.length
