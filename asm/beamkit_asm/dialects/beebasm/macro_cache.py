"""Caches the calls of macros that only make data, since equal arguments give equal bytes.

This is only for speed: a source may spell out all its text and graphics with thousands of calls.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from beamkit_asm.core.expressions import Apply, Expression, Name, Parenthesised, Value
from beamkit_asm.core.syntax import Parse
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm.lexer import STATEMENT_COST, Statement
from beamkit_asm.dialects.beebasm.state import BUILT_IN, State
from beamkit_asm.dialects.beebasm.symbols import Scope
from beamkit_asm.dialects.beebasm.syntax import Assignment, Directive
from beamkit_asm.source import Expansion, Origin, new_tuple

MAX_CALLS, MAX_BYTES = 1 << 11, 64  # calls that are kept for each macro, and bytes for each call

_KEYWORDS = {"IF", "ELIF", "ELSE", "ENDIF", "EQUB", "EQUS", "EQUW", "EQUD"}
_CONTEXT = "P%"  # stands in for RND, EVAL and the like, so that they rule out caching too


@dataclass(frozen=True)
class CallCache:
    """The calls of one macro. It is kept from one build to the next."""

    names: Sequence[str]  # that the body takes from outside
    assigned: frozenset[str]
    # By `key`, each piece that a call made: its line from the body's first, its column and bytes.
    calls: dict[object, Sequence[tuple[int, int, bytes]]] = field(default_factory=dict)

    def key(self, state: State, arguments: Sequence[Value | None]) -> object:
        """All that a call's bytes depend on. None if a name in the body may yet change meaning."""
        symbols = state.root.symbols
        if state.scope is not state.root or state.is_provisional:
            return None
        outer = [symbols[name].final_value if name in symbols else None for name in self.names]
        key = *arguments, *outer, state.settings.character_map
        return key if None not in key and symbols.keys().isdisjoint(self.assigned) else None

    def replay(self, key: object, state: State, first: Origin, name: str) -> bool:
        """Emit the bytes of an earlier call, if there was one. `first` is the MACRO statement."""
        if (pieces := self.calls.get(key)) is None:
            return False
        Scope(name, state.scope)  # Scopes that share a name are numbered, even if they are empty.
        expansion = new_tuple(Expansion, ("macro", name, state.origin))
        state.budget.spend(STATEMENT_COST * len(pieces))
        for line, column, data in pieces:
            state.origin = new_tuple(Origin, (first.source, first.line + line, column, expansion))
            state.emit(data)
        return True

    def keep(self, key: object, state: State, first: Origin, start: int) -> None:
        pieces = state.pieces[start:]
        if len(self.calls) < MAX_CALLS and sum(len(each.data) for each in pieces) <= MAX_BYTES:
            self.calls[key] = [
                (each.origin.line - first.line, each.origin.column, each.data) for each in pieces
            ]


def cache_for(
    parameters: tuple[str, ...], body: tuple[Statement, ...], lines: tuple[int, ...], parse: Parse
) -> CallCache | None:
    """None if the body does more than make data. `lines` count from its first."""
    names: set[str] = set()
    assigned: set[str] = set()
    for statement in body:
        try:
            parsed = parse(statement.text, "statement")
        except StatementError:
            return None
        if isinstance(parsed, Assignment):
            names.update(_names([parsed.value]))
            assigned.add(parsed.name)
        elif isinstance(parsed, Directive) and parsed.keyword in _KEYWORDS:
            names.update(_names(parsed.arguments))
        else:
            return None
    outer = names - assigned - set(parameters)
    return None if names & BUILT_IN.keys() else CallCache(sorted(outer), frozenset(assigned))


def _names(expressions: Sequence[Expression]) -> Iterator[str]:
    for expression in expressions:
        if isinstance(expression, Name):
            yield expression.name
        elif isinstance(expression, Parenthesised):
            yield from _names([expression.inner])
        elif isinstance(expression, Apply):
            yield from [_CONTEXT] if expression.takes_context else _names(expression.operands)
