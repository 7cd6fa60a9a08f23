"""Finds the annotations that a source's comments hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from beamkit_asm.lexical import strings_and_comments
from beamkit_asm.source import Origin, SourceFile

_ANNOTATION = re.compile(
    r"@(?P<name>(?i:loops?|cycles?|targets?))(?![\w:])"
    r"(?P<text>(?:(?!\*/|//|\s@(?:loop|cycles|targets)\s)[^;\\(\n])*)"
)
_OPENS_COMMENT = re.compile(r"(?:^|[;\\/*])\s*$")
_ARGUMENT = re.compile(r"\s*[<\d]")


class Comment(NamedTuple):
    name: str
    text: str  # what follows the name
    origin: Origin
    subject: int  # the line of the statement that it is about: its own, or the next


def may_be_annotated(source: SourceFile) -> bool:
    """A quick look, which does not tell comments from strings."""
    return any(any(_candidates(line)) for line in source.lines if "@" in line)


def annotations_in(source: SourceFile, dialect: str) -> Iterator[Comment]:
    pattern = strings_and_comments(dialect)
    text = "\n".join(source.lines)
    code = pattern.sub(lambda it: "\n" * it[0].count("\n") if it["comment"] else it[0], text)
    statements = [number for number, line in enumerate(code.split("\n"), 1) if line.strip()]
    for comment in pattern.finditer(text):
        for found in _candidates(comment["comment"] or ""):
            start = comment.start() + found.start()
            line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start) - 1
            subject = next((each for each in statements if each >= line), line)
            origin = Origin(source, line, column)
            yield Comment(found["name"], found["text"].strip(), origin, subject)


def _candidates(text: str) -> Iterator[re.Match[str]]:
    """`@loop` is also a common label, which code or a sentence may mention."""
    for found in _ANNOTATION.finditer(text):
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        if _OPENS_COMMENT.search(before) or _ARGUMENT.match(found["text"]):
            yield found
