"""The tests of .if, .ifdef, .ifblank and the rest."""

from collections.abc import Callable

from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.lexer import Token, path_length
from beamkit_asm.dialects.ca65.processors import SUFFIXES
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.values import constant_of


def _name_test(function: str) -> Callable[[Evaluator], bool]:
    def test(evaluator: Evaluator) -> bool:
        evaluator.require_name("cheap")
        return bool(evaluator.name_function(function, 0))

    return test


def _is_defined(evaluator: Evaluator) -> bool:
    """If the first name is not defined, ca65 ignores whatever follows it."""
    name = evaluator.tokens[: path_length(evaluator.tokens)]
    if (
        name
        and len(name) < len(evaluator.tokens)
        and not _IS_DEFINED(Evaluator(evaluator.state, name))
    ):
        evaluator.state.warn(".ifdef tests only its first name", evaluator.tokens[len(name)].column)
        return False
    return _IS_DEFINED(evaluator)


def _is_processor(name: str) -> Callable[[Evaluator], bool]:
    return lambda evaluator: evaluator.state.processor.name == name


def _opposite(test: Callable[[Evaluator], bool]) -> Callable[[Evaluator], bool]:
    return lambda evaluator: not test(evaluator)


_IS_DEFINED = _name_test(".defined")
_PAIRED: dict[str, Callable[[Evaluator], bool]] = {
    "def": _IS_DEFINED,
    "ref": _name_test(".referenced"),
    "blank": lambda evaluator: not evaluator.tokens,
    "const": lambda evaluator: constant_of(evaluator.only_value()) is not None,
}
_TESTS: dict[str, Callable[[Evaluator], bool]] = {
    ".if": lambda evaluator: evaluator.only_constant() != 0,
    **{f".if{name}": test for name, test in _PAIRED.items()},
    **{f".ifn{name}": _opposite(test) for name, test in _PAIRED.items()},
    ".ifdef": _is_defined,
    **{f".ifp{suffix}": _is_processor(name) for suffix, name in SUFFIXES.items()},
}
KEYWORDS = frozenset((*_TESTS, ".elseif", ".else", ".endif"))


def follow(state: State, keyword: Token, rest: Callable[[], Evaluator]) -> None:
    """Act on a conditional directive. `rest` expands its operand, only if that is needed."""
    kind, column, is_else = keyword.kind, keyword.column, keyword.kind == ".else"
    if kind in _TESTS:
        state.conditions.begin(state.here(column))
    if kind == ".endif":
        state.conditions.end(kind, column)
    else:
        test = _TESTS.get(kind, _TESTS[".if"])
        state.conditions.next_branch(kind, column, lambda: is_else or test(rest()), is_else=is_else)
