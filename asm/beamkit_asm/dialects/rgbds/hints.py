"""Says what a line that starts with an unknown word was probably meant to be."""

import re

from beamkit_asm.core.syntax import unexpected_at
from beamkit_asm.dialects.rgbds.lexer import BLOCK_KEYWORDS

_MACRO_AFTER_NAME = re.compile(r"(\w+[ \t:]+)?MACRO", re.IGNORECASE)
_NAMELESS_DEFINITION = re.compile(r"=|(EQUS?|R[BW])$", re.IGNORECASE)
# By the first word of a statement, a symbol's name, a type of section or an escape.
_REPLACEMENTS = {
    **dict.fromkeys(["PRINTI", "PRINTV", "PRINTF"], "write PRINT, with a format such as {d:name}"),
    **dict.fromkeys(["IMPORT", "XREF"], "delete it, since any exported symbol can be used"),
    **dict.fromkeys(["__FILE__", "__LINE__"], "WARN and FAIL give the file and line themselves"),
    **dict.fromkeys(["CODE", "DATA"], "write ROMX"),
    "HOME": "write ROM0",
    "BSS": "write WRAM0",
    "LDHL": "write ld hl, sp + n",
    "_PI": "write 3.141592653",
    "\\,": "a comma in a string needs no backslash",
    "*": "a comment starts with ;",
}


def as_old_syntax(written: str, advice: str = "") -> str:
    """Nothing, if there is no advice and the word is not one that RGBDS has dropped."""
    advice = advice or _REPLACEMENTS.get(written.upper(), "")
    return advice and f"'{written}' is old syntax, which RGBDS 1.0 has dropped; {advice}"


def why_unknown(name: str, rest: str, hint: str, *, may_be_label: bool) -> str:
    if _NAMELESS_DEFINITION.match(name or rest):
        return "a constant's name has no colon: write DEF name " + (name + rest).strip()
    if not name:
        return as_old_syntax(rest[0]) or unexpected_at(rest, 0).message
    if _MACRO_AFTER_NAME.fullmatch(name + rest):
        return "a macro's name follows the keyword: write MACRO name"
    if name.upper() in BLOCK_KEYWORDS:
        return f"{name} must start its line"
    if rest.lstrip(" \t").startswith(":"):
        return as_old_syntax(f"{name} :", "write the colon straight after the label")
    if may_be_label:
        hint += " (a label needs a colon; to leave it out is old syntax, from before RGBDS 0.5)"
    return as_old_syntax(name) or f"'{name}' is not an instruction, a directive or a macro{hint}"
