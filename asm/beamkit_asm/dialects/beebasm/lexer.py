"""Cuts a file into statements and pairs up its blocks, without parsing.

A block that is skipped may hold anything, so nothing here needs a statement to be valid.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter, itemgetter

from beamkit_asm.core.budget import TOO_MUCH_TEXT
from beamkit_asm.core.caches import TEXTS_KEPT, Caches
from beamkit_asm.dialects.beebasm.syntax import Parsed
from beamkit_asm.errors import KitError
from beamkit_asm.limits import MAX_EXPANSION
from beamkit_asm.source import SourceFile

_NAME = r"[A-Za-z_][A-Za-z0-9_]*[%$]?"
_STATEMENT = re.compile(
    rf"""[ \t:]*+ ( [{{}}] | \.[*^]?{_NAME} | (?: [^:;\\{{}}"']++ | "[^"]*" | '.' | ["'] )+ )""",
    re.VERBOSE,
)
_FIRST_WORD = re.compile(rf"(?>{_NAME})(?![ \t]*=)")  # an assignment has none
ASSIGNED = re.compile(rf"({_NAME})[ \t]*=")
BLOCK_KEYWORDS = "IF", "ELIF", "ELSE", "ENDIF", "MACRO", "ENDMACRO"
_BLOCK_KEYWORD = re.compile("|".join(BLOCK_KEYWORDS), re.IGNORECASE)
STATEMENT_COST = 60  # in characters, which the budget adds to each statement's own length

# The keywords that may come before each keyword that continues or ends a block.
_FOLLOWS = {
    "ELIF": ("IF", "ELIF"),
    "ELSE": ("IF", "ELIF"),
    "ENDIF": ("IF", "ELIF", "ELSE"),
    "ENDMACRO": ("MACRO",),
}


@dataclass(slots=True, eq=False)
class Statement:
    """Lines with the same text share these, so a statement does not know its line number."""

    text: str
    word: str  # the first, which may be a macro's name
    keyword: str  # if it opens, continues or ends an IF or a MACRO
    column: int
    cost: int  # against the budget
    parsed: Parsed | None = None  # once it has been run


@dataclass
class Script:
    """The statements of a file, with the line number of each."""

    source: SourceFile
    statements: Sequence[Statement]
    lines: Sequence[int]
    # By the index of an IF, ELSE or the like: the index of its block's next keyword, and any error.
    partners: dict[int, int] = field(default_factory=dict)
    faults: dict[int, str] = field(default_factory=dict)


class Splitter:
    def __init__(self, caches: Caches) -> None:
        self.split = lru_cache(TEXTS_KEPT)(self._split)
        self._statement = caches.memoised(_statement)

    def _split(self, line: str) -> Sequence[Statement]:
        found: list[Statement] = []
        match = line.lstrip(" ")[:1] not in ";\\" and _STATEMENT.match(line)
        while match:
            found.append(self._statement(match[1].rstrip(" \t"), match.start(1)))
            match = _STATEMENT.match(line, match.end())
        return found


def _statement(text: str, column: int) -> Statement:
    word = _FIRST_WORD.match(text)
    keyword = word and _BLOCK_KEYWORD.match(text)
    upper = keyword[0].upper() if keyword else ""
    return Statement(text, word[0] if word else "", upper, column, STATEMENT_COST + len(text))


def script_of(source: SourceFile, caches: Caches) -> Script:
    statements: list[Statement] = []
    lines: list[int] = []
    most = MAX_EXPANSION // STATEMENT_COST
    by_line = enumerate(map(caches.instance(Splitter).split, source.lines), 1)
    for number, found in filter(itemgetter(1), by_line):
        statements += found
        for _ in found:
            lines.append(number)
        if len(lines) > most:
            raise KitError(f"{source.name}:{number}: {TOO_MUCH_TEXT}")
    return with_blocks_paired(Script(source, statements, lines))


def with_blocks_paired(script: Script) -> Script:
    unclosed: list[tuple[int, str]] = []
    macros = 0
    keywords = map(attrgetter("keyword"), script.statements)
    for index, keyword in filter(itemgetter(1), enumerate(keywords)):
        while keyword == "ENDMACRO" and macros and unclosed[-1][1] != "MACRO":
            _leave_unclosed(script, *unclosed.pop(), index)
        if keyword in _FOLLOWS:
            if not unclosed or unclosed[-1][1] not in _FOLLOWS[keyword]:
                script.faults[index] = f"this {keyword} has no {_FOLLOWS[keyword][0]} to follow"
                continue
            script.partners[unclosed.pop()[0]] = index
        macros += (keyword == "MACRO") - (keyword == "ENDMACRO")
        if not keyword.startswith("END"):
            unclosed.append((index, keyword))
    for opening in unclosed:
        _leave_unclosed(script, *opening, len(script.statements))
    return script


def _leave_unclosed(script: Script, index: int, keyword: str, end: int) -> None:
    script.faults[index] = f"this {keyword} has no {'ENDMACRO' if keyword == 'MACRO' else 'ENDIF'}"
    script.partners[index] = end
