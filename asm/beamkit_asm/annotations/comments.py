"""Finds the comments that are meant as annotations, even if they are not written correctly."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from beamkit_asm.annotations import forms
from beamkit_asm.lexical import strings_and_comments
from beamkit_asm.source import Origin, SourceFile

_MENTION = re.compile(r"@(?P<gap>[ \t]*)(?P<name>[A-Za-z]+(?:_[A-Za-z]+)*)")
_END = re.compile(r"[;\\\n]|\*/|//|,?\s+(?=@(?:loop\s|cycles[\s<]|targets\s|intended\b))|\Z")
_OPENS_COMMENT = re.compile(r"(?:^|[;\\/*])[\s!<>|#=-]*$")


class Comment(NamedTuple):
    name: str  # as it is written
    text: str  # what follows the name
    origin: Origin
    subject: int  # the line of the statement that it is about: its own, or the next
    statement: str  # that line without its comments, or nothing if the file ends first


def annotations_in(source: SourceFile, dialect: str) -> Iterator[Comment]:
    """Most files need only a glance at the few lines that have an @."""
    marked = "\n".join([line for line in source.lines if "@" in line])
    if any(forms.nearest(name) for _, name in set(_MENTION.findall(marked))):
        yield from _Text(source, dialect).annotations()


class _Text:
    def __init__(self, source: SourceFile, dialect: str) -> None:
        self.source, self.text = source, "\n".join(source.lines)
        self._parts = strings_and_comments(dialect)

    def annotations(self) -> Iterator[Comment]:
        for part in self._parts.finditer(self.text):
            if part["comment"] and "@" in part[0]:
                for mention in _MENTION.finditer(self.text, *part.span()):
                    yield from self._annotation_at(mention, part)

    def _annotation_at(self, mention: re.Match[str], comment: re.Match[str]) -> Iterator[Comment]:
        text, start = self.text, mention.start()
        line_start = text.rfind("\n", 0, start) + 1
        end = _END.search(text, mention.end(), comment.end())
        rest = text[mention.end() : end.start() if end else None]
        opens = _OPENS_COMMENT.search(text[max(line_start, comment.start()) : start])
        context = forms.Context(text[line_start:start], bool(opens), text)
        if forms.is_meant(mention["gap"], mention["name"], rest, context):
            line = text.count("\n", 0, start) + 1
            numbers = list(self._statements)
            subject = next(iter(numbers[bisect_left(numbers, line) :]), line)
            origin = Origin(self.source, line, start - line_start)
            name = mention[0].removeprefix("@")
            yield Comment(name, rest.rstrip(), origin, subject, self._statements.get(subject, ""))

    @cached_property
    def _statements(self) -> dict[int, str]:
        code = self._parts.sub(
            lambda part: "\n" * part[0].count("\n") if part["comment"] else part[0], self.text
        )
        return {number: line for number, line in enumerate(code.split("\n"), 1) if line.strip()}
