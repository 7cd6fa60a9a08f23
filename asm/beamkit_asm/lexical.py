"""Tells a dialect's code from its strings and comments, without assembling it."""

import re

_BLOCK = r"/\*[\s\S]*?\*/"
_STAR = r"^(?:[\w?@][\w?@.]*:?[ \t])?[ \t]*\*.*"  # where a mnemonic is due, after any label
# For each dialect: its strings and characters, and its comments.
_SYNTAX = {
    "beebasm": (r""""[^"\n]*"|'.'""", r"[;\\].*"),
    "ca65": (r""""[^"\n]*"|'.'""", rf";.*|{_BLOCK}"),
    "mads": (r""""[^"\n]*"|'[^'\n]*'""", rf";.*|//.*|{_STAR}|{_BLOCK}"),
    "rgbds": (r'"""[\s\S]*?"""|#"[^"\n]*"|"(?:\\.|[^"\\\n])*"' r"|'\\?.'", rf";.*|{_BLOCK}"),
}


def strings_and_comments(dialect: str) -> re.Pattern[str]:
    """Matches either, and has a group `comment`."""
    strings, comments = _SYNTAX[dialect]
    return re.compile(f"{strings}|(?P<comment>{comments})", re.MULTILINE)
