"""Finds the annotations that a source's comments hold."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from asm.source import Origin, SourceFile

_BLOCK = r"/\*[\s\S]*?\*/"
# For each dialect: its strings and characters, and its comments.
_SYNTAX = {
    "beebasm": (r""""[^"\n]*"|'.'""", r"[;\\].*"),
    "ca65": (r""""[^"\n]*"|'.'""", rf";.*|{_BLOCK}"),
    "mads": (r""""[^"\n]*"|'[^'\n]*'""", rf";.*|//.*|^[ \t]*\*.*|{_BLOCK}"),
    "rgbds": (r'"""[\s\S]*?"""|#"[^"\n]*"|"(?:\\.|[^"\\\n])*"' r"|'\\?.'", rf";.*|{_BLOCK}"),
}
_NAME = r"@(?P<name>(?i:loops?|cycles?|targets?))(?![\w:])"
_MENTION = re.compile(_NAME)
_ANNOTATION = re.compile(rf"{_NAME}(?P<text>(?:(?!\*/|//|\s@(?:loop|cycles|targets)\s)[^;\\(\n])*)")
_OPENS_COMMENT = re.compile(r"(?:^|[;\\/*])\s*$")
_ARGUMENT = re.compile(r"\s*[<\d]")


class Comment(NamedTuple):
    name: str
    text: str  # what follows the name
    origin: Origin
    subject: int  # the line of the statement that it is about: its own, or the next


def may_be_annotated(source: SourceFile) -> bool:
    return _MENTION.search("\n".join(source.lines)) is not None


def annotations_in(source: SourceFile, dialect: str) -> Iterator[Comment]:
    strings, comments = _SYNTAX[dialect]
    pattern = re.compile(f"{strings}|(?P<comment>{comments})", re.MULTILINE)
    text = "\n".join(source.lines)
    code = pattern.sub(lambda it: "\n" * it[0].count("\n") if it["comment"] else it[0], text)
    statements = [number for number, line in enumerate(code.split("\n"), 1) if line.strip()]
    for comment in pattern.finditer(text):
        for found in _ANNOTATION.finditer(comment["comment"] or ""):
            # `@loop` is also a common label, which a sentence may mention.
            if _OPENS_COMMENT.search(comment[0], 0, found.start()) or _ARGUMENT.match(
                found["text"]
            ):
                start = comment.start() + found.start()
                line, column = (
                    text.count("\n", 0, start) + 1,
                    start - text.rfind("\n", 0, start) - 1,
                )
                subject = next((each for each in statements if each >= line), line)
                origin = Origin(source, line, column)
                yield Comment(found["name"], found["text"].strip(), origin, subject)
