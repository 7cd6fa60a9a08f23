"""Finds the comments that are meant as annotations, even those that are mistyped."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from beamkit_asm.annotations.syntax import FORMS, VERY_NEAR, nearest
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.source import Origin, SourceFile

_MENTION = re.compile(r"@(?P<gap>[ \t]*)(?P<name>[A-Za-z]+(?:_[A-Za-z]+)*)")
_END = re.compile(
    r"[;\\\n]|\*/|//|,?\s+(?=@(?:loop\s|cycles[\s<]|targets\s|opcodes\s|intended\b))|\Z"
)
_OPENS_COMMENT = re.compile(r"(?:^|[;\\/*])[\s!<>|#=-]*$")
_LABEL = re.compile(r"(?mi)(?:^[ \t]*|\b(?:b\w\w|j\w\w|ld\w|st\w)[ \t]+[#<>(]*)@(?=(\w+))")
_MNEMONICS = {name.lower() for name in (*mos6502.WDC.by_mnemonic, *sm83.MNEMONICS)}


class Comment(NamedTuple):
    name: str  # as it is written
    text: str  # what follows the name
    origin: Origin
    subject: int  # the line of the statement that it is about: its own, or the next
    statement: str  # that line without its comments, or nothing if the file ends first


def in_file(source: SourceFile, syntax: re.Pattern[str]) -> tuple[Comment, ...]:
    """`syntax` matches the dialect's strings and, in a group `comment`, its comments."""
    # Most files need only a glance at the few lines that have an @.
    marked = "\n".join([line for line in source.lines if "@" in line])
    if not any(nearest(name) for _, name in set(_MENTION.findall(marked))):
        return ()
    return tuple(_Scanner(source, syntax).annotations())


class _Scanner:
    def __init__(self, source: SourceFile, syntax: re.Pattern[str]) -> None:
        self.source, self.syntax, self.text = source, syntax, "\n".join(source.lines)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in source.lines)]

    def annotations(self) -> Iterator[Comment]:
        for part in self.syntax.finditer(self.text):
            if part["comment"] and "@" in part[0]:
                for mention in _MENTION.finditer(self.text, *part.span()):
                    yield from self._annotation_at(mention, part)

    def _annotation_at(self, mention: re.Match[str], comment: re.Match[str]) -> Iterator[Comment]:
        text, start = self.text, mention.start()
        line = bisect_right(self._line_starts, start)
        line_start = self._line_starts[line - 1]
        end = _END.search(text, mention.end(), comment.end())
        rest = text[mention.end() : end.start() if end else None]
        opens = _OPENS_COMMENT.search(text[max(line_start, comment.start()) : start])
        if self._is_meant(mention, text[line_start:start], rest, bool(opens)):
            origin = Origin(self.source, line, start - line_start)
            yield Comment(mention[0][1:], rest.rstrip(), origin, *self._statement_from(line))

    def _is_meant(self, mention: re.Match[str], before: str, rest: str, is_first: bool) -> bool:
        """Whether `@name` is an annotation. It may also be a label, a tag or the word "at"."""
        gap, name = mention.groups()
        meant = nearest(name)
        if not meant or re.match(r"\.\w|@", rest):
            return False
        form, is_exact = FORMS[meant], name.lower() == meant
        fits = bool(re.fullmatch(form.pattern, rest))
        if re.match(form.clue, rest) and not re.match(r"\w", rest):
            is_sentence = gap or not is_first
            return fits or not is_sentence or (is_exact and not gap)
        if not nearest(name, VERY_NEAR) or (gap and not (is_exact and meant == "intended")):
            return False
        is_well_formed = fits and name.lower().removesuffix("s") == meant.removesuffix("s")
        if self._is_label(name, before, rest, is_first, is_well_formed):
            return False
        # In the middle of a comment, it has to read as one: `@loop16`, or `@loop COUNT`.
        return is_first or meant == "intended" or (is_exact and (fits or rest.isdigit()))

    def _is_label(
        self, name: str, before: str, rest: str, is_first: bool, is_well_formed: bool
    ) -> bool:
        """Whether `@name` is a label, in commented-out code or in a sentence about the code."""
        suffix, after = re.split(r"(?!\w)", rest, maxsplit=1)
        words_before, words_after = before.lower().split(), after.lower().split()
        if words_before and words_before[-1].lstrip(";/*") in _MNEMONICS - {"and"}:
            return True
        if words_after and words_after[0] in _MNEMONICS:
            return True
        if name == "intended" or (is_well_formed and is_first):
            return False
        if re.match(r":\s*$|:\s+\W|\s*:?=", after) or _is_code_after_colon(after):
            return True
        is_count = is_well_formed and after.strip().isupper()
        return not is_count and (name + suffix).lower() in self._labels

    @cached_property
    def _labels(self) -> set[str]:
        """The names after an @ that the file defines or refers to."""
        return {name.lower() for name in _LABEL.findall(self.text)}

    def _statement_from(self, line: int) -> tuple[int, str]:
        index = bisect_left(self._statements, (line, ""))
        return self._statements[index] if index < len(self._statements) else (line, "")

    @cached_property
    def _statements(self) -> list[tuple[int, str]]:
        code = self.syntax.sub(
            lambda part: "\n" * part[0].count("\n") if part["comment"] else part[0], self.text
        )
        return [(number, line) for number, line in enumerate(code.split("\n"), 1) if line.strip()]


def _is_code_after_colon(text: str) -> bool:
    return text.startswith(":") and text[1:].split()[0].lower() in _MNEMONICS
