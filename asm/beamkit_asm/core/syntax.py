"""Parses statements by a dialect's lark grammar, and puts syntax errors into plain words.

Lark is slow, but a program's statements have few shapes: `LDA speed,X` and `LDA size,X` differ only
in a name. So lark parses each shape once. Its tree becomes a plan, which says where the tokens lie
between the names and numbers, and which of the builder's methods to call on them.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from string import ascii_letters, digits
from typing import Any, NamedTuple

import lark

from beamkit_asm.core.caches import TEXTS_KEPT, Caches
from beamkit_asm.diagnostics import StatementError, describe_character

MOST_SHAPES = 1 << 15
# A leaf's first character tells what sort of token it is in.
_SORTS = dict.fromkeys(ascii_letters + "_", "name") | dict.fromkeys(digits + "$&", "number")

Parse = Callable[[str, str], Any]  # of a text and the grammar's rule for it


class GrammarError(StatementError):
    """The text does not fit the grammar."""


class Token(str):
    __slots__ = ("column", "type")
    column: int
    type: str


class Plan(NamedTuple):
    # Each token's type; then its start and its end, each as a part of the text and an offset.
    tokens: Sequence[tuple[str, int, int, int, int]]
    # Each method, with what picks its arguments from None, the tokens and the results so far.
    steps: Sequence[tuple[Callable[..., Any], Callable[[list[Any]], Sequence[Any]]]]

    def run(self, text: str, starts: Sequence[int]) -> Any:
        values: list[Any] = [None]
        for kind, first, start, last, end in self.tokens:
            column = starts[first] + start
            token = Token(text[column : starts[last] + end])
            token.column, token.type = column, kind
            values.append(token)
        for method, pick in self.steps:
            values.append(method(*pick(values)))
        return values[-1]


@dataclass(eq=False)
class Grammar:
    """`builder` has a method for each rule, which is given the rule's children.

    `leaves` has one group, which matches the names and numbers that could be any other without
    changing how the text is read. They must lie in tokens of the types `leaf_types`.
    """

    path: Path
    starts: Sequence[str]
    builder: object
    leaves: str = "((?!))"
    leaf_types: Sequence[str] = ()

    def parser(self, caches: Caches) -> Parse:
        return caches.instance(self._new_parser)

    def parse(self, text: str, start: str) -> Any:
        """Parses without using or filling any cache."""
        return self._plan(*self._nodes(text, start), [0]).run(text, [0])

    def _new_parser(self, caches: Caches) -> Parse:
        plans: dict[object, Plan] = {}
        split = re.compile(self.leaves, re.ASCII).split

        @lru_cache(TEXTS_KEPT)
        def parse(text: str, start: str) -> Any:
            parts = split(text)
            starts = [0, *accumulate(map(len, parts))]
            parts[1::2] = [_SORTS.get(leaf[0], leaf[0]) for leaf in parts[1::2]]
            plan = plans.get(shape := (start, *parts))
            if plan is None:
                tokens, trees = self._nodes(text, start)
                if not self._hold_leaves(tokens, starts):
                    return self._plan(tokens, trees, [0]).run(text, [0])
                if len(plans) == MOST_SHAPES:
                    plans.clear()
                plan = plans[shape] = self._plan(tokens, trees, starts[:-1])
            return plan.run(text, starts)

        return parse

    @cached_property
    def _lark(self) -> lark.Lark:
        """Lark keeps its tables beside Python's compiled files, if it can write there."""
        text = self.path.read_text(encoding="utf-8")
        tables = self.path.parent / "__pycache__" / f"{self.path.name}.tables"
        with suppress(OSError):
            tables.parent.mkdir(exist_ok=True)
        return lark.Lark(text, parser="lalr", start=list(self.starts), cache=str(tables))

    def _nodes(self, text: str, start: str) -> tuple[list[lark.Token], list[lark.Tree[Any]]]:
        """A text's tokens and subtrees, from left to right, with children before their parent."""
        try:
            waiting: list[Any] = [self._lark.parse(text, start)]
        except lark.UnexpectedCharacters as error:
            raise unexpected_at(text, error.pos_in_stream or 0) from None
        except lark.UnexpectedToken as error:
            if error.token.type != "$END":
                raise unexpected_at(text, error.token.start_pos or 0) from None
            raise GrammarError(_what_is_missing(text, error.expected), len(text)) from None
        tokens: list[lark.Token] = []
        trees: list[lark.Tree[Any]] = []
        while waiting:
            if isinstance(node := waiting.pop(), lark.Tree):
                trees.append(node)
                waiting += node.children
            elif node is not None:
                tokens.append(node)
        return tokens[::-1], trees[::-1]

    def _hold_leaves(self, tokens: Sequence[lark.Token], starts: Sequence[int]) -> bool:
        """Whether each leaf lies within one token of a type that may hold it."""
        holders = [token for token in tokens if token.type in self.leaf_types]
        columns = [token.start_pos or 0 for token in holders]
        for start, end in zip(starts[1:-1:2], starts[2::2], strict=True):
            index = bisect_right(columns, start) - 1
            if index < 0 or columns[index] + len(holders[index]) < end:
                return False
        return True

    def _plan(
        self, tokens: Sequence[lark.Token], trees: Sequence[lark.Tree[Any]], starts: Sequence[int]
    ) -> Plan:
        def place(column: int) -> tuple[int, int]:
            part = bisect_right(starts, column) - 1
            return part, column - starts[part]

        slots = {id(node): slot for slot, node in enumerate([None, *tokens, *trees])}
        return Plan(
            [
                (each.type, *place(each.start_pos or 0), *place(each.end_pos or 0))
                for each in tokens
            ],
            [
                (getattr(self.builder, tree.data), _picker([slots[id(c)] for c in tree.children]))
                for tree in trees
            ],
        )


def _picker(slots: Sequence[int]) -> Callable[[list[Any]], Sequence[Any]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))


def unexpected_at(text: str, column: int) -> GrammarError:
    rest = text[column:]
    if rest[0] == '"' and rest.count('"') == 1:
        return GrammarError("this string has no closing quote", column)
    if not (rest[0].isascii() and rest[0].isprintable()):
        return GrammarError(f"unexpected {describe_character(rest[0])}", column)
    return GrammarError(f"unexpected '{rest.split()[0]}'", column)


def _what_is_missing(text: str, expected: set[str]) -> str:
    if "NAME" in expected:
        return "expected a value" if "STRING" in expected else "expected a name"
    for opening, closing in ("()", "[]"):
        if text.count(opening) > text.count(closing):
            return f"expected '{closing}'"
    return "the statement is incomplete"
