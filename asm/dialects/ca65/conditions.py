"""The .if family."""

from collections.abc import Callable
from dataclasses import dataclass

from asm.diagnostics import StatementError
from asm.dialects.ca65.evaluator import Evaluator
from asm.dialects.ca65.tokens import Token
from asm.dialects.ca65.unit import Unit
from asm.dialects.ca65.values import constant_of
from asm.source import Origin


def _asks(question: str) -> Callable[[Evaluator], bool]:
    def test(evaluator: Evaluator) -> bool:
        column = evaluator.column(evaluator.only())
        if any(token.kind not in ("name", "cheap", "::") for token in evaluator.tokens):
            raise StatementError("expected a name", column)
        return bool(evaluator.answer(question, 0))

    return test


def _is_processor(name: str) -> Callable[[Evaluator], bool]:
    return lambda evaluator: evaluator.unit.processor.name == name


def _opposite(test: Callable[[Evaluator], bool]) -> Callable[[Evaluator], bool]:
    return lambda evaluator: not test(evaluator)


_PAIRED: dict[str, Callable[[Evaluator], bool]] = {
    "def": _asks(".defined"),
    "ref": _asks(".referenced"),
    "blank": lambda evaluator: not evaluator.tokens,
    "const": lambda evaluator: constant_of(evaluator.value(evaluator.only())) is not None,
}
_TESTS: dict[str, Callable[[Evaluator], bool]] = {
    ".if": lambda evaluator: evaluator.constant(evaluator.only()) != 0,
    **{f".if{name}": test for name, test in _PAIRED.items()},
    **{f".ifn{name}": _opposite(test) for name, test in _PAIRED.items()},
    ".ifp02": _is_processor("6502"),
    ".ifpsc02": _is_processor("65SC02"),
    ".ifpc02": _is_processor("65C02"),
    ".ifp816": _is_processor("65816"),
    ".ifp4510": _is_processor("4510"),
}
KEYWORDS = frozenset((*_TESTS, ".elseif", ".else", ".endif"))


@dataclass
class Condition:
    origin: Origin
    is_settled: bool  # no later branch can be taken
    is_active: bool = False
    has_else: bool = False


class Conditions:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.open: list[Condition] = []

    @property
    def skipping(self) -> bool:
        return bool(self.open) and not self.open[-1].is_active

    def follow(self, keyword: Token, rest: Callable[[], Evaluator]) -> None:
        """`rest` is only expanded if the test is needed."""
        if keyword.kind in _TESTS:
            self.open.append(Condition(self.unit.here(keyword.column), self.skipping))
        elif not self.open:
            raise StatementError(f"this {keyword.kind} has no .if", keyword.column)
        condition = self.open[-1]
        if keyword.kind == ".endif":
            self.open.pop()
            return
        if condition.has_else:
            raise StatementError(f"this {keyword.kind} comes after an .else", keyword.column)
        condition.has_else, condition.is_active = keyword.kind == ".else", False
        if not condition.is_settled:
            condition.is_settled = True  # A faulty test takes no branch, which spares more errors.
            test = _TESTS.get(keyword.kind, _TESTS[".if"])
            condition.is_settled = condition.is_active = condition.has_else or test(rest())
