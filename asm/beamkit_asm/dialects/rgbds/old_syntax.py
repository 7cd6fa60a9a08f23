"""The forms of RGBDS 0.4 to 0.9 that 1.0 has dropped. Those with one meaning are accepted.

A file with the oldest forms may also rely on old defaults, such as a nop after halt, so it gets a
warning where those would change its bytes.
"""

import json
import re

from beamkit_asm.dialects.rgbds.state import IS_OLD, State

_DEFINITION = re.compile(r"[ \t]*(?:=|(?:EQUS?|R[BWL]|(SET))(?![\w#$@.]))", re.IGNORECASE)
_MACRO = re.compile(r"[ \t]*([^\s:]+)[ \t]*::?[ \t]*MACRO", re.IGNORECASE)
_RENAMED = {"GLOBAL": "EXPORT", "XDEF": "EXPORT", "PRINTT": "PRINT", "LDIO": "ldh"}
# Source from before RGBDS had these keywords may use them as names of its own.
LATER_KEYWORDS = frozenset(
    """PRINT PRINTLN ASSERT STATIC_ASSERT FOR BREAK REDEF LOAD ENDL UNION NEXTU ENDU ALIGN
    ENDSECTION CHARMAP NEWCHARMAP SETCHARMAP PUSHC POPC""".split()
)


def definition_of(rest: str) -> str | None:
    """Rewrite what follows the name in `name EQU 1` to what would follow `DEF name`."""
    found = _DEFINITION.match(rest)
    return found and ("=".rjust(found.end()) + rest[found.end() :] if found[1] else rest)


def macro_named_first(text: str) -> str | None:
    found = _MACRO.fullmatch(text)
    return found[1] if found else None


def new_spelling(word: str) -> str | None:
    return _RENAMED.get(word.upper())


def note(state: State) -> None:
    """Record that the file has a form that RGBDS 0.8 dropped."""
    if not state.symbols[IS_OLD]:
        state.symbols.increment(IS_OLD)


def warn_once(state: State, subject: str, difference: str, *, has_flag: bool = False) -> None:
    """Warn, in an old file, of a line whose bytes depend on the version of RGBDS."""
    if state.symbols[IS_OLD] and not state.symbols[f"{IS_OLD}:{subject}"]:
        state.symbols.increment(f"{IS_OLD}:{subject}")
        remedy = _how_to_choose(state) if has_flag else ""
        state.warn(f"this file has the syntax of an old RGBDS, and {difference}{remedy}")


def _how_to_choose(state: State) -> str:
    """One setting that keeps the flags already given, and settles both `ld` and `halt`."""
    choices = {"-l": state.options.shortens_ld, "-H": state.options.pads_halt}
    old = " ".join(flag for flag, choice in choices.items() if choice is None)
    flags = json.dumps(f"{state.job.target.flags.get('rgbasm', '')} {old}".strip())
    return (
        f". For the old bytes, put rgbasm = {flags} in kit.toml, or give --rgbasm={flags}."
        f" To keep the code as it is written, use {old.swapcase()} in place of {old}"
    )
