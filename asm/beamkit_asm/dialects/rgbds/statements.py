"""Splits an expanded line into its label and statements, and finds the handler of each.

These functions depend only on the text, so their results are cached.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.syntax import GrammarError, Parse
from beamkit_asm.dialects.rgbds import (
    data,
    directives,
    fragment_literals,
    instructions,
    section_directives,
)
from beamkit_asm.dialects.rgbds.lexer import BLOCK_KEYWORDS, RAW_STRING, STRING
from beamkit_asm.dialects.rgbds.macros import split_arguments
from beamkit_asm.dialects.rgbds.old_syntax import LATER_KEYWORDS
from beamkit_asm.dialects.rgbds.syntax import after

Action = tuple[Callable[..., None], Sequence[Any]]  # a handler, and its arguments but the first

_HANDLERS = data.HANDLERS | section_directives.HANDLERS | directives.HANDLERS
_KEYWORDS = frozenset(
    {*_HANDLERS, *section_directives.SECTION_HANDLERS, *map(str.upper, instructions.MNEMONICS)}
    | {"DEF", "REDEF", "OPT", "PUSHO"}
)
_CONTROL_KEYWORDS = frozenset(("INCLUDE", "SHIFT", "BREAK"))
ALL_KEYWORDS = _KEYWORDS | _CONTROL_KEYWORDS | BLOCK_KEYWORDS

_HEAD = re.compile(r"([ \t]*)(#?[A-Za-z_.][A-Za-z0-9_#$@.]*|)(::?|)")
_SPACED_COLONS = re.compile(r"[ \t]*::?")  # which only a local label may have
_NAMES = re.compile(r"#?[A-Za-z_.][\w#$@.]*", re.ASCII)
_SEPARATOR = re.compile(rf"{RAW_STRING}|{STRING}|\\.|(::)")
_DEFINING = re.compile(r"[ \t]+(DEF|REDEF)\b", re.IGNORECASE)


@dataclass(slots=True)
class Statement:
    text: str
    column: int
    word: str  # its first
    is_control: bool  # it decides which line comes next, as a macro call does
    action: Action | None = None  # once it has been run
    is_later_keyword: bool = field(init=False)  # so old source may mean a name of its own

    def __post_init__(self) -> None:
        self.is_later_keyword = self.word.upper() in LATER_KEYWORDS


@dataclass(slots=True)
class ParsedLine:
    word: str  # the first
    words: Sequence[str]  # among which is any string constant that it names
    after_label: str | None  # if the first may be a label, the rest in its columns
    is_exported: bool
    statements: Sequence[Statement]  # if it has no label


def _head_of(text: str) -> Sequence[str]:
    """Its indent, its first word and the colons after that."""
    head = _HEAD.match(text)
    assert head
    return head.groups()


def parse_line(text: str) -> ParsedLine:
    indent, word, colons = _head_of(text)
    after_label, keyword = None, word.upper()
    is_control = keyword not in _KEYWORDS
    if (colons or "." in word) and (keyword not in ALL_KEYWORDS or keyword in LATER_KEYWORDS):
        if spaced := "." in word and _SPACED_COLONS.match(text, len(indent) + len(word)):
            colons = spaced[0]
        colons = colons if word else ":"
        rest = text[len(indent) + len(word) + len(colons) :]
        after_label = rest.rjust(len(text)) if rest.strip(" \t") else ""
    if not (is_control and word) and fragment_literals.has_brackets(text):
        statements = [Statement(text.strip(" \t"), len(indent), fragment_literals.OPEN, True)]
    elif "::" in text and not is_control:
        statements = list(_statements(text))
    else:
        code = text.strip(" \t")
        statements = [Statement(code, len(indent), word, is_control)] if code else []
    return ParsedLine(word, _NAMES.findall(text), after_label, colons.endswith("::"), statements)


def _statements(text: str) -> Iterator[Statement]:
    """A macro call, or any other control, takes the rest of the line."""
    start = 0
    while code := text[start:].strip(" \t"):
        start, word = text.index(code, start), _head_of(code)[1]
        is_control = word.upper() not in _KEYWORDS
        separators = (found.start() for found in _SEPARATOR.finditer(code) if found[1])
        end = len(code) if is_control else next(separators, len(code))
        yield Statement(code[:end].rstrip(" \t"), start, word, is_control)
        start += end + 2


def action_of(
    statement: Statement, parse: Parse, controls: Mapping[str, Callable[..., None]]
) -> Action:
    """`controls` has the handlers that take the expander. That of a macro call is under ""."""
    text, keyword, start = statement.text, statement.word.upper(), len(statement.word)
    if keyword in _CONTROL_KEYWORDS:
        return _with_arguments(keyword, controls[keyword], parse(after(text, start), "arguments"))
    if keyword == fragment_literals.OPEN:
        return controls[keyword], (text,)
    if statement.is_control:
        name, rest = statement.word.removeprefix("#"), text[start:]
        return controls[""], (name, rest, split_arguments(rest.removeprefix("?")))
    rest = text[start:].rjust(len(text))
    if (mnemonic := keyword.lower()) in instructions.MNEMONICS:
        return instructions.action_of(mnemonic, parse(rest, "operands"))
    if keyword in ("DEF", "REDEF"):
        return _definition(rest, parse, keyword == "REDEF")
    if keyword == "EXPORT" and (defining := _DEFINING.match(text, start)):
        definition = parse(after(text, defining.end()), "definition")
        return directives.define_and_export, (definition, defining[1].upper() == "REDEF")
    if keyword in section_directives.SECTION_HANDLERS:
        return section_directives.SECTION_HANDLERS[keyword], (rest,)
    if keyword in ("OPT", "PUSHO"):
        handler = directives.set_options if keyword == "OPT" else directives.push_options
        return handler, (split_arguments(rest),)
    return _with_arguments(keyword, _HANDLERS[keyword], parse(rest, "arguments"))


def _definition(text: str, parse: Parse, again: bool) -> Action:
    try:
        return directives.define, (parse(text, "definition"), again)
    except GrammarError as error:
        return directives.define_as_faulty, (_NAMES.findall(text)[:1], error.message, error.column)


def _with_arguments(keyword: str, handler: Callable[..., None], arguments: Sequence[Any]) -> Action:
    check_arguments(keyword, handler, len(arguments))
    return handler, arguments
