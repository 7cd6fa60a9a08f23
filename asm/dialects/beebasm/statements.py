"""Cuts a file into statements and pairs up its blocks, without parsing.

A block that is skipped may hold anything, so nothing here needs a statement to be valid.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from asm.source import SourceFile

_NAME = r"[A-Za-z_][A-Za-z0-9_]*[%$]?"
_STATEMENT = re.compile(
    rf"""[ \t:]*+ ( [{{}}] | \.[*^]?{_NAME} | (?: "[^"]*" | '.' | [^:;\\{{}}] )+ )""", re.VERBOSE
)
_FIRST_WORD = re.compile(rf"(?>{_NAME})(?![ \t]*=)")  # an assignment has none
_BLOCK_KEYWORD = re.compile("IF|ELIF|ELSE|ENDIF|MACRO|ENDMACRO", re.IGNORECASE)

# The keywords that may come before each keyword that continues or ends a block.
_FOLLOWS = {
    "ELIF": ("IF", "ELIF"),
    "ELSE": ("IF", "ELIF"),
    "ENDIF": ("IF", "ELIF", "ELSE"),
    "ENDMACRO": ("MACRO",),
}


@dataclass(slots=True)
class Statement:
    text: str
    word: str  # the first, which may be a macro's name
    keyword: str  # if it opens, continues or ends an IF or a MACRO
    line: int
    column: int
    partner: int = 0  # the index of the block's next keyword
    fault: str = ""


@dataclass
class Script:
    source: SourceFile
    statements: Sequence[Statement]


@lru_cache(maxsize=1 << 17)
def split(line: str) -> Sequence[tuple[str, str, str, int]]:
    """Each statement's text, first word, block keyword and column."""
    found = []
    match = _STATEMENT.match(line)
    while match:
        text = match[1].rstrip(" \t")
        word = _FIRST_WORD.match(text)
        keyword = word and _BLOCK_KEYWORD.match(text)
        found.append(
            (text, word[0] if word else "", keyword[0].upper() if keyword else "", match.start(1))
        )
        match = _STATEMENT.match(line, match.end())
    return found


def statements_of(lines: Iterable[tuple[int, str]]) -> list[Statement]:
    statements = [
        Statement(text, word, keyword, number, column)
        for number, line in lines
        for text, word, keyword, column in split(line)
    ]
    _pair_blocks(statements)
    return statements


def _pair_blocks(statements: list[Statement]) -> None:
    unclosed: list[Statement] = []
    for index, statement in enumerate(statements):
        keyword = statement.keyword
        if keyword == "ENDMACRO" and any(block.keyword == "MACRO" for block in unclosed):
            while unclosed[-1].keyword != "MACRO":
                _leave_unclosed(unclosed.pop(), index)
        if keyword in _FOLLOWS:
            if not unclosed or unclosed[-1].keyword not in _FOLLOWS[keyword]:
                statement.fault = f"this {keyword} has no {_FOLLOWS[keyword][0]} to follow"
                continue
            unclosed.pop().partner = index
        if keyword and not keyword.startswith("END"):
            unclosed.append(statement)
    for statement in unclosed:
        _leave_unclosed(statement, len(statements))


def _leave_unclosed(statement: Statement, end: int) -> None:
    closer = "ENDMACRO" if statement.keyword == "MACRO" else "ENDIF"
    statement.fault = f"this {statement.keyword} has no {closer}"
    statement.partner = end


def script_of(source: SourceFile) -> Script:
    return Script(source, statements_of(enumerate(source.lines, 1)))
