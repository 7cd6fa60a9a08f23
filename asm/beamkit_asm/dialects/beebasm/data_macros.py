"""Macros that only make data. What a call makes follows from its values, so it can be reused.

This is only for speed: a source may spell out all its text and shapes with thousands of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from beamkit_asm.core.expressions import Apply, Expression, Name, Parenthesised, Value
from beamkit_asm.core.syntax import Parse
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm.state import BUILT_IN, State
from beamkit_asm.dialects.beebasm.statements import OVERHEAD, Statement
from beamkit_asm.dialects.beebasm.symbols import Scope
from beamkit_asm.dialects.beebasm.syntax import Assignment, Directive
from beamkit_asm.source import Expansion, Origin, new_tuple

MOST_CALLS, MOST_BYTES = 1 << 11, 64  # that are kept for each macro, and of each call

_KEYWORDS = {"IF", "ELIF", "ELSE", "ENDIF", "EQUB", "EQUS", "EQUW", "EQUD"}
_CONTEXT = "P%"  # stands for whatever else needs to know where and when it is


@dataclass(frozen=True)
class Table:
    """It outlives a build, as a statement's parse does."""

    names: Sequence[str]  # that the body takes from outside
    assigned: frozenset[str]
    # For each piece: its line, counted from the body's first, its column and its bytes.
    made: dict[object, Sequence[tuple[int, int, bytes]]] = field(default_factory=dict)

    def key(self, state: State, arguments: Sequence[Value | None]) -> object:
        """None if a name that the body uses could yet come to mean something else."""
        symbols = state.root.symbols
        if state.scope is not state.root or state.is_unsure:
            return None
        outer = [symbols[name].plain if name in symbols else None for name in self.names]
        key = *arguments, *outer, state.settings.character_map
        return key if None not in key and symbols.keys().isdisjoint(self.assigned) else None

    def repeat(self, key: object, state: State, first: Origin, name: str) -> bool:
        if (made := self.made.get(key)) is None:
            return False
        Scope(name, state.scope)  # Scopes that share a name are numbered, even if they are empty.
        expansion = new_tuple(Expansion, ("macro", name, state.origin))
        state.budget.spend(OVERHEAD * len(made))
        for line, column, data in made:
            state.origin = new_tuple(Origin, (first.source, first.line + line, column, expansion))
            state.emit(data)
        return True

    def keep(self, key: object, state: State, first: Origin, start: int) -> None:
        pieces = state.pieces[start:]
        if len(self.made) < MOST_CALLS and sum(len(each.data) for each in pieces) <= MOST_BYTES:
            self.made[key] = [
                (each.origin.line - first.line, each.origin.column, each.data) for each in pieces
            ]


def table_of(
    parameters: tuple[str, ...], body: tuple[Statement, ...], lines: tuple[int, ...], parse: Parse
) -> Table | None:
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
    return None if names & BUILT_IN.keys() else Table(sorted(outer), frozenset(assigned))


def _names(expressions: Sequence[Expression]) -> Iterator[str]:
    for expression in expressions:
        if isinstance(expression, Name):
            yield expression.name
        elif isinstance(expression, Parenthesised):
            yield from _names([expression.inner])
        elif isinstance(expression, Apply):
            yield from [_CONTEXT] if expression.takes_context else _names(expression.operands)
