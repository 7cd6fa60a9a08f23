"""Takes each line apart, into its label and its statements, and runs those that steer."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.rgbds import statements
from beamkit_asm.dialects.rgbds.blocks import Blocks
from beamkit_asm.dialects.rgbds.frames import Body, Frames
from beamkit_asm.dialects.rgbds.hints import why_unknown
from beamkit_asm.dialects.rgbds.lines import BLOCK_KEYWORDS, RAW_STRING, STRING, Line, Script
from beamkit_asm.dialects.rgbds.strings import text_of
from beamkit_asm.dialects.rgbds.substitution import split_arguments
from beamkit_asm.dialects.rgbds.syntax import parse_arguments
from beamkit_asm.dialects.rgbds.unit import Unit
from beamkit_asm.dialects.rgbds.values import symbol_name
from beamkit_asm.errors import KitError
from beamkit_asm.expressions import Expression
from beamkit_asm.parser import TEXTS_KEPT, check_arguments
from beamkit_asm.source import Expansion, Library

_HEAD = re.compile(r"[ \t]*(?:(#?[A-Za-z_.][A-Za-z0-9_#$@.]*)(::?|\?)?|(:))?")
_SEPARATOR = re.compile(rf"{RAW_STRING}|{STRING}|\\.|(::)")


class Head(NamedTuple):
    """The first word of some text."""

    word: str
    keyword: str  # the same in capitals
    mark: str  # the colons after it
    end: int
    may_be_label: bool


@lru_cache(maxsize=TEXTS_KEPT)
def _head(text: str) -> Head:
    match = _HEAD.match(text)
    assert match
    word, mark = match[1] or "", match[2] or match[3] or ""
    may_be_label = ("." in word or mark.startswith(":")) and word.upper() not in _ALL_KEYWORDS
    return Head(word, word.upper(), mark, match.end(), may_be_label)


class Expander:
    def __init__(self, unit: Unit, library: Library[Script], scripts: Sequence[Script]) -> None:
        self.unit, self.linker, self.library = unit, unit.linker, library
        self.frames = Frames(unit, scripts)
        self.blocks = Blocks(self.frames)

    def run(self) -> None:
        while line := self.frames.next_line():
            try:
                if line.keyword:
                    self.blocks.run(line)
                else:
                    self._execute(line)
            except (StatementError, RecursionError) as error:
                self.linker.survive(error)

    def _execute(self, line: Line) -> None:
        if line.closed_up and self.unit.macros.keys() & line.text.replace(":", " ").split()[:2]:
            line = line._replace(text=line.closed_up)  # a macro can tell how long its argument is
        text = self.frames.expanded(line)
        if "\n" in text and text.count("\n") > line.text.count("\n"):
            self.frames.enter_text(text, line)
            return
        head = _head(text)
        if head.may_be_label and head.word not in self.unit.strings:
            self._label(head)
            text = text[head.end :].rjust(len(text))
            head = _head(text)
        if head.word.removeprefix("#") not in self.unit.macros:
            before, text = text, self.frames.substitution.expand_constants(text)
            # String constants may have made labels, blocks or more lines of this one.
            if text != before and ("\n" in text or ";" in text or head.word in self.unit.strings):
                self.frames.enter_text(text, line)
                return
        self._statements(text, line, exact=line.text.endswith(text.lstrip()))

    def _label(self, head: Head) -> None:
        try:
            name = self.unit.define_label(symbol_name(head.word))
        except StatementError as error:
            self.linker.survive(error)
        else:
            if head.word and (head.mark == "::" or self.unit.exports_labels):
                self.unit.exported.append((name, self.linker.origin))

    def _statements(self, text: str, line: Line, exact: bool) -> None:
        """Columns are worth showing only while the text is `exact`ly as it was written."""
        start = 0
        while statement := text[start:].strip(" \t"):
            start = text.index(statement, start)
            if exact and (column := start + len(line.text) - len(text)) != line.margin:
                self.frames.point_at(line, column)
            try:
                start += self._statement(statement)
            except StatementError as error:
                error.column *= exact
                raise

    def _statement(self, text: str) -> int:
        """Run the first statement of `text`, and give the length of it and its separator."""
        word, keyword, *_ = _head(text)
        if keyword in statements.KEYWORDS:
            end = _end_of_statement(text) if "::" in text else len(text)
            statements.run(self.unit, keyword, text[:end].rstrip(" \t"), len(word))
            return end + 2
        if keyword in _STEERING:
            arguments = parse_arguments(text, len(word))
            check_arguments(keyword, _STEERING[keyword], len(arguments))
            _STEERING[keyword](self, *arguments)
        else:
            self._call(word.removeprefix("#"), text[len(word) :])
        return len(text)

    def _call(self, name: str, rest: str) -> None:
        body = self.unit.macros.get(name)
        if not isinstance(body, Body):
            known = chain(map(str.lower, _ALL_KEYWORDS), self.unit.macros)
            raise StatementError(why_unknown(name, rest, self.linker.suggest(name, known)))
        self.frames.enter_macro(name, body, split_arguments(rest.removeprefix("?")))

    def _shift(self, places: Expression | None = None) -> None:
        arguments = self.frames.arguments()
        if arguments is None:
            raise StatementError("SHIFT has no meaning outside a macro")
        first = arguments.first + (self.unit.evaluate_constant(places) if places else 1)
        arguments.first = min(max(first, 0), len(arguments.values))

    def _include(self, file: Expression) -> None:
        assert self.linker.origin
        name = text_of(self.unit.evaluate_string(file))
        try:
            script = self.library.load(self.linker.find(name))
        except (ValueError, KitError) as error:
            # Every name that the file defines would be reported as unknown.
            raise LimitError(str(error), file.column) from None
        self.frames.enter_script(script, Expansion("included from here", self.linker.origin))


def _end_of_statement(text: str) -> int:
    return next((match.start() for match in _SEPARATOR.finditer(text) if match[1]), len(text))


_STEERING: dict[str, Callable[..., None]] = {
    "INCLUDE": Expander._include,
    "SHIFT": Expander._shift,
    "BREAK": lambda expander: expander.frames.leave_loop(),
}
_ALL_KEYWORDS = statements.KEYWORDS | _STEERING.keys() | BLOCK_KEYWORDS
