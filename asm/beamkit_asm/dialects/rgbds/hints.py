"""Says what a line that starts with an unknown word was probably meant to be."""

import re

from beamkit_asm.core.syntax import unexpected_at
from beamkit_asm.dialects.rgbds.lines import BLOCK_KEYWORDS

_OLD_MACRO = re.compile(r"(\w+[ \t:]+)?MACRO", re.IGNORECASE)
_OLD_DEFINITION = re.compile(r"[ \t]*(=|(EQUS?|R[BWL]|SET)\b)", re.IGNORECASE)


def why_unknown(name: str, rest: str, hint: str) -> str:
    if not name:
        return unexpected_at(rest, 0).message
    if _OLD_MACRO.fullmatch(name + rest):
        return "in RGBDS 1.0 a macro's name follows the keyword: write MACRO name"
    if name.upper() in BLOCK_KEYWORDS:
        return f"{name} must start its line"
    if _OLD_DEFINITION.match(name):
        name, rest = "name", name + rest
    if _OLD_DEFINITION.match(rest):
        rest = re.sub(r"(?i)^SET\b", "=", rest.strip())
        return f"in RGBDS 1.0 a definition starts with DEF: write DEF {name} {rest}"
    hint += "" if rest else " (a label needs a colon)"
    return f"'{name}' is not an instruction, a directive or a macro{hint}"
