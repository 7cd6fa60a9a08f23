"""One file's words and blocks, found without running it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from beamkit_asm.annotations import comments
from beamkit_asm.dialects import Dialect
from beamkit_asm.source import SourceFile, Span
from beamkit_asm.surface import SURFACES

FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
_ANNOTATIONS_WITH_NAMES = "loop", "cycles", "targets", "opcodes"


class Word(NamedTuple):
    """A name, where it is written."""

    span: Span
    spelling: str  # with any mark that makes it local, and in capitals if case is ignored
    scopes: tuple[str, ...]  # that are written before it


@dataclass(eq=False)
class Block:
    """A part of a file that has names of its own. Its ends are offsets in the text."""

    start: int
    end: int
    outer: "Block | None" = None
    macro: Span | None = None  # the name of the macro whose body it is
    is_scope: bool = True  # or else only its parameters are its own
    definitions: dict[str, Span] = field(default_factory=dict)  # the first of each spelling
    parameters: set[str] = field(default_factory=set)

    def outwards(self) -> Iterator["Block"]:
        block: Block | None = self
        while block:
            yield block
            block = block.outer


class Text:
    def __init__(self, source: SourceFile, dialect: Dialect) -> None:
        self.source, self.dialect, self.surface = source, dialect, SURFACES[dialect.name]
        self.whole = "\n".join(source.lines)

    def fold(self, name: str) -> str:
        return name.upper() if self.dialect.ignores_case else name

    # The text, with parts of it blanked

    @cached_property
    def without_comments(self) -> str:
        return self.dialect.strings_and_comments.sub(
            lambda part: _blank(part[0]) if part["comment"] else part[0], self.whole
        )

    @cached_property
    def code(self) -> str:
        """The text with both comments and strings blanked."""
        return self.dialect.strings_and_comments.sub(lambda part: _blank(part[0]), self.whole)

    @cached_property
    def _with_names(self) -> str:
        """The code, and the parts of strings and of annotations that may name its symbols."""
        found = re.finditer(self.surface.code_in_strings, self.without_comments, FLAGS)
        kept = [each.span("code") for each in found]
        for comment in comments.in_file(self.source, self.dialect.strings_and_comments):
            if comment.name in _ANNOTATIONS_WITH_NAMES:
                origin = comment.origin
                start = self.offset(origin.line, origin.column) + len(f"@{comment.name}")
                kept.append((start, start + len(comment.text.partition("(")[0])))
        parts, position = [], 0
        for start, end in sorted(kept):
            parts += [self.code[position:start], self.whole[start:end]]
            position = end
        return "".join([*parts, self.code[position:]])

    # Places

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.lines)]

    def offset(self, line: int, column: int = 0) -> int:
        return self._line_starts[min(line - 1, len(self.source.lines))] + column

    def span(self, start: int, end: int) -> Span:
        line = bisect_right(self._line_starts, start)
        column = start - self._line_starts[line - 1]
        return Span(self.source.name, line, column, column + end - start)

    def line_of(self, text: str, line: int) -> str:
        """One line of `whole`, `without_comments` or `code`."""
        return text[self.offset(line) : self.offset(line + 1) - 1]

    # Words

    def words_in(self, line: int) -> list[Word]:
        pattern, ends = re.compile(self.surface.word, FLAGS), map(self.offset, (line, line + 1))
        return list(map(self._word, pattern.finditer(self._with_names, *ends)))

    def words_spelt(self, spelling: str) -> Iterator[Word]:
        pattern = re.compile(self.surface.word, FLAGS)
        for found in re.finditer(re.escape(spelling.removeprefix(".")), self._folded):
            match = pattern.match(self._with_names, found.start())
            if match and (word := self._word(match)).spelling == spelling:
                yield word

    def may_have(self, spelling: str) -> bool:
        return self.fold(spelling) in self._folded

    @cached_property
    def _folded(self) -> str:
        """The text in capitals if case is ignored. `str.upper` could change its length."""
        is_folded = self.dialect.ignores_case
        return self.whole.encode("ascii", "replace").upper().decode() if is_folded else self.whole

    def _word(self, match: re.Match[str]) -> Word:
        span, separator = self.span(*match.span("name")), self.surface.separator
        before, scopes = self.source.lines[span.line - 1][: span.start], []
        is_local = self.surface.local_mark == "." and before.endswith(".")
        if before.endswith((separator, ".")):
            joined = rf"(?:(?<!\w){self.surface.name}(?:{re.escape(separator)}|\.))+$"
            path = re.search(joined, before, FLAGS)
            scopes = re.findall(self.surface.name, self.fold(path[0]), FLAGS) if path else []
        return Word(span, "." * is_local + self.fold(match["name"]), tuple(scopes))

    def starts_statement(self, line: int, column: int) -> bool:
        pattern = re.compile(rf"{self.surface.statement_start}\Z", FLAGS)
        return bool(pattern.search(self.code, self.offset(line), self.offset(line, column)))

    def is_keyword(self, word: Word) -> bool:
        """A symbol may be spelt as an operation or a register is."""
        _, line, start, end = word.span
        code, name = self.line_of(self.code, line), word.spelling.lower()
        if word.scopes or re.match(r"[ \t]*=", code[end:]):
            return False
        if name in self.surface.registers:
            return bool(re.search(r"(?:,|\b(?:asl|lsr|ro[lr]|inc|dec))\s*$", code[:start], FLAGS))
        return name in self.surface.operations and self.starts_statement(line, start)

    def is_local(self, spelling: str) -> bool:
        return bool(self.surface.local_mark) and spelling.startswith(self.surface.local_mark)

    def includes(self, start: int = 0, end: int | None = None) -> list[str]:
        pattern = re.compile(self.surface.include, FLAGS)
        if not pattern.search(self.whole, start, end or len(self.whole)):
            return []
        found = pattern.finditer(self.without_comments, start, end or len(self.whole))
        return [each["name"].replace("\\", "/") for each in found]

    # Blocks

    def block_at(self, line: int, column: int) -> Block:
        return self._innermost(self.offset(line, column))

    def blocks_around(self, span: Span, spelling: str) -> list[Block]:
        """The blocks in which a name at a place is looked up, from the innermost."""
        _ = self.definitions  # which fills them in
        return self._around(span, spelling)

    def _around(self, span: Span, spelling: str) -> list[Block]:
        if self.is_local(spelling):
            return [self.scope_of_locals(span.line, span.start)]
        blocks = self.block_at(span.line, span.start).outwards()
        return [each for each in blocks if each.is_scope or spelling in each.parameters]

    def body_of(self, macro: Span) -> str:
        bodies = (each for each in self._blocks if each.macro and each.macro.line == macro.line)
        return "".join(self.without_comments[each.start : each.end] for each in bodies)

    def scope_of_locals(self, line: int, column: int) -> Block:
        """The block from the label above a place to the next label."""
        starts, blocks = self._local_scopes
        return blocks[bisect_right(starts, self.offset(line, column)) - 1]

    @cached_property
    def _local_scopes(self) -> tuple[list[int], list[Block]]:
        labels = re.finditer(self.surface.outer_label, self.code, FLAGS)
        macros = [at for each in self._blocks if each.macro for at in (each.start, each.end)]
        starts = sorted({0, *(each.start() for each in labels), *macros})
        return starts, list(map(Block, starts, [*starts[1:], len(self.code)]))

    def _innermost(self, offset: int) -> Block:
        last = self._blocks[bisect_right(self._blocks, offset, key=lambda it: it.start) - 1]
        return next(each for each in last.outwards() if offset <= each.end or not each.outer)

    @cached_property
    def _blocks(self) -> list[Block]:
        """The blocks in the order in which they open. The first is the whole file."""
        surface, end = self.surface, len(self.code)
        kinds = surface.closes, surface.opens_macro, surface.opens_scope, surface.opens_nothing
        names = "close", "macro", "scope", "nothing"
        pattern = "|".join(f"(?P<{name}>{each})" for name, each in zip(names, kinds, strict=True))
        blocks = [block := Block(0, end)]
        for found in re.finditer(pattern, self.code, FLAGS):
            if not found["close"]:
                macro = self.span(*found.span("name")) if found["macro"] else None
                is_scope = surface.macros_are_scopes if macro else not found["nothing"]
                blocks.append(block := Block(found.end(), end, block, macro, is_scope))
            elif block.outer:
                block.end, block = found.end(), block.outer
        return blocks

    @cached_property
    def definitions(self) -> list[Word]:
        """Every word that looks like a definition."""
        words, surface = [], self.surface
        for listed in re.finditer(surface.parameters, self.code, FLAGS):
            for match in re.compile(surface.word, FLAGS).finditer(self.code, *listed.span("names")):
                words.append(word := self._word(match))
                self._innermost(match.start()).parameters.add(word.spelling)
        for pattern in surface.definition, surface.opens_macro:
            words += map(self._word, re.finditer(pattern, self.code, FLAGS))
        for word in sorted(words):
            owner, *_ = self._around(word.span, word.spelling)
            owner.definitions.setdefault(word.spelling, word.span)
        return words


def _blank(text: str) -> str:
    return re.sub(r".", " ", text) if "\n" in text else " " * len(text)
