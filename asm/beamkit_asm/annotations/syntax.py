"""How each annotation is written."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from beamkit_asm.annotations import HAZARD_KINDS
from beamkit_asm.diagnostics import StatementError, suggestion


class Form(NamedTuple):
    pattern: str  # of what follows the name
    example: str
    clue: str  # the start of an argument that an ordinary comment would not have


_NUMBER = r"[$&]?\w+(?:\.\w+)*"
_REMARK = r"\s*(?:\(.*)?"
_NAMES = r"[^\s,(]+(?:\s*,\s*[^\s,(]+)"
_COUNT = r"[\s:=(]*(?:[<>≤]|(?:max\w*|up to|x)?\s*[$&]?\d|[$&][\dA-Fa-f]+\b)"
FORMS = {
    "loop": Form(
        rf"\s+(?:({_NUMBER})\s*\.\.\s*)?({_NUMBER}){_REMARK}", "`@loop 16` or `@loop 4..16`", _COUNT
    ),
    "cycles": Form(rf"\s*(<=?)\s*({_NUMBER}){_REMARK}", "`@cycles <= 60`", _COUNT),
    "targets": Form(
        rf"\s+({_NAMES}*){_REMARK}",
        "`@targets one, other` or `@targets os`",
        rf"[\s:=(]+(?:os|{_NAMES}+)\)?\s*$",
    ),
    "opcodes": Form(
        rf"\s+({_NUMBER}(?:\s*,\s*{_NUMBER})*){_REMARK}",
        "`@opcodes $E8, $CA`",
        r"[\s:=(]+[$&][\dA-Fa-f]{2}\s*,",
    ),
    "intended": Form(r"(?![\w-])(.*)", "`@intended` or `@intended mid-line-write`", "(?!)"),
}
_STARTS_REMARK = re.compile(r"[:(=.!?\u2013\u2014]|(?:^|\s)-")
NEAR, VERY_NEAR = 0.65, 0.75  # as difflib measures it


@lru_cache(maxsize=4096)
def nearest(name: str, cutoff: float = NEAR) -> str | None:
    """The annotation whose name is most like `name`, if any is close enough."""
    if name.lower().startswith("intent"):
        return "intended"
    return next(iter(get_close_matches(name.lower(), FORMS, n=1, cutoff=cutoff)), None)


def parse(name: str, text: str) -> re.Match[str]:
    """Raises StatementError, with the nearest form, unless it is written correctly."""
    if name in FORMS and (match := re.fullmatch(FORMS[name].pattern, text)):
        return match
    meant = nearest(name.strip()) or name
    if name == meant:
        raise StatementError(f"@{name} is written as in {FORMS[name].example}")
    raise StatementError(
        f"there is no @{name}; did you mean '{meant}'? It is written as in {FORMS[meant].example}"
    )


def intended_kinds(text: str) -> frozenset[str]:
    """The kinds of hazard that an `@intended` names, or all kinds if it names none."""
    listed, *remark = _STARTS_REMARK.split(text, maxsplit=1)
    words = re.findall(r"[^\s,]+", listed) or _kinds_written_as_remark("".join(remark))
    for word in words:
        if word not in HAZARD_KINDS:
            hint = suggestion(word, HAZARD_KINDS) or (
                f". The kinds are {', '.join(HAZARD_KINDS)}. A remark goes after a `;`"
            )
            raise StatementError(f"there is no kind of hazard called '{word}'{hint}")
    return frozenset(words or HAZARD_KINDS)


def _kinds_written_as_remark(remark: str) -> list[str]:
    """`@intended: overrun` is meant to accept only that kind, in spite of the colon."""
    words = re.findall(r"\w[\w-]*", remark)
    are_kinds = all(get_close_matches(word, HAZARD_KINDS, cutoff=0.8) for word in words)
    return words if are_kinds else []
