"""How each annotation is written, and what tells a slip in one from an ordinary comment."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from beamkit_asm.annotations import HAZARD_KINDS
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.isa import mos6502, sm83


class Form(NamedTuple):
    pattern: str  # of what follows the name
    example: str
    telling: str  # the start of an argument that an ordinary comment would not have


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
    "intended": Form(r"(?![\w-])(.*)", "`@intended` or `@intended mid-line-write`", "(?!)"),
}
_MNEMONICS = {name.lower() for name in (*mos6502.WDC.by_mnemonic, *sm83.MNEMONICS)}
_STARTS_REMARK = re.compile(r"[:(=.!?\u2013\u2014]|(?:^|\s)-")
_NEAR, _VERY_NEAR = 0.65, 0.75  # as difflib measures it


class Context(NamedTuple):
    before: str  # the line, up to the @
    opens_comment: bool
    whole_file: str


@lru_cache(maxsize=4096)
def nearest(name: str, cutoff: float = _NEAR) -> str | None:
    if name.lower().startswith("intent"):
        return "intended"
    return next(iter(get_close_matches(name.lower(), FORMS, n=1, cutoff=cutoff)), None)


def is_meant(gap: str, name: str, rest: str, context: Context) -> bool:
    """Whether `@name` is meant as an annotation. It may also be a label, a tag or the word "at"."""
    meant = nearest(name)
    if not meant or re.match(r"\.\w|@", rest):
        return False
    form, is_exact = FORMS[meant], name.lower() == meant
    fits = bool(re.fullmatch(form.pattern, rest))
    if re.match(form.telling, rest) and not re.match(r"\w", rest):
        is_sentence = gap or not context.opens_comment
        return fits or not is_sentence or (is_exact and not gap)
    if not nearest(name, _VERY_NEAR) or (gap and not (is_exact and meant == "intended")):
        return False
    is_well_formed = fits and name.lower().removesuffix("s") == meant.removesuffix("s")
    if _is_label(name, rest, context, is_well_formed):
        return False
    if context.opens_comment or meant == "intended":
        return True
    # In the middle of a comment, it has to read as one: `@loop16`, or `@loop COUNT`.
    return is_exact and (fits or rest.isdigit())


def _is_label(name: str, rest: str, context: Context, is_well_formed: bool) -> bool:
    """As in code that has been commented out, or in a sentence about the code."""
    suffix, after = re.split(r"(?!\w)", rest, maxsplit=1)
    words_before, words_after = context.before.lower().split(), after.lower().split()
    if words_before and words_before[-1].lstrip(";/*") in _MNEMONICS - {"and"}:
        return True
    if words_after and words_after[0] in _MNEMONICS:
        return True
    if name == "intended" or (is_well_formed and context.opens_comment):
        return False
    if re.match(r":\s*$|:\s+\W|\s*:?=", after) or _is_code_after_colon(after):
        return True
    label = re.escape(f"@{name}{suffix}")
    used = rf"(?mi)^[ \t]*{label}(?!\w)|\b(?:b\w\w|j\w\w|ld\w|st\w)[ \t]+[#<>(]*{label}(?!\w)"
    is_count = is_well_formed and after.strip().isupper()
    return not is_count and bool(re.search(used, context.whole_file))


def _is_code_after_colon(text: str) -> bool:
    return text.startswith(":") and text[1:].split()[0].lower() in _MNEMONICS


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
    """Those that an `@intended` names, or all if it names none."""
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
    """`@intended: overrun` is surely meant to accept only that."""
    words = re.findall(r"\w[\w-]*", remark)
    are_kinds = all(get_close_matches(word, HAZARD_KINDS, cutoff=0.8) for word in words)
    return words if are_kinds else []
