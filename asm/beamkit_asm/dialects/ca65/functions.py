"""The functions that take values. Those that take tokens are in `substitution.py`."""

from collections.abc import Callable, Mapping
from typing import Any

from beamkit_asm.core.values import Query
from beamkit_asm.dialects.ca65.lexer import RAW
from beamkit_asm.dialects.ca65.values import Term, as_value, constant_of, operate


def _unary(sign: str) -> Callable[..., Term]:
    return lambda _, value: operate(sign, value)


def _binary(sign: str) -> Callable[..., Term]:
    return lambda _, left, right: operate(sign, left, right)


def _string(term: Term) -> str:
    if not isinstance(term, str):
        raise ValueError("expected a string")
    return term


def _character_at(evaluator: Any, string: Term, position: Term) -> Term:
    text, index = _string(string), constant_of(as_value(position))
    if index is None or not 0 <= index < len(text):
        raise ValueError(f"the index must be a constant below the string's length, {len(text)}")
    return int(evaluator.state.charmap[ord(text[index]) % RAW])


FUNCTIONS: Mapping[str, Callable[..., Term]] = {
    ".lobyte": _unary("unary <"),
    ".hibyte": _unary("unary >"),
    ".bankbyte": _unary("unary ^"),
    ".loword": _unary(".loword"),
    ".hiword": _unary(".hiword"),
    ".min": _binary(".min"),
    ".max": _binary(".max"),
    ".strlen": lambda _, string: len(_string(string)),
    ".strat": _character_at,
    ".const": lambda _, value: int(constant_of(as_value(value)) is not None),
    ".bank": lambda _, value: Query("bank_of", (as_value(value),)),
}

# Every keyword that may stand in an expression.
NAMES = (
    *FUNCTIONS,
    *""".defined .referenced .sizeof .definedmacro .ismnemonic .addrsize .cpu .version .paramcount
    .mod .xor .blank .tcount .match .xmatch .left .mid .right .concat .ident .sprintf .string
    .time .asize .isize .cap
    """.split(),
)
