"""The textual layer: macro arguments, `{interpolation}` and string constants."""

import re
from collections.abc import Callable, Mapping, Sequence

from beamkit_asm.core.budget import check_line
from beamkit_asm.core.expressions import Expression, string
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.rgbds.frames import Frame, Stack
from beamkit_asm.dialects.rgbds.lexer import RAW_STRING, STRING, Line
from beamkit_asm.dialects.rgbds.strings import escaped, formatted
from beamkit_asm.dialects.rgbds.syntax import GRAMMAR, after
from beamkit_asm.limits import MAX_CALL_TREE
from beamkit_asm.source import text_of

MAX_DEPTH = 64  # as in rgbasm

_SPECIAL = re.compile(rf'{RAW_STRING}|"""|["\'{{]|\\[\s\S]')
_QUOTED_SPECIAL = re.compile(r'"""|["\'{]|\\[\s\S]')
_WORD = re.compile(
    rf"""{RAW_STRING}|{STRING}|\\["']|[$`0-9][\w.#@]*|#?[A-Za-z_.][\w#$@.]*""", re.ASCII
)
_PLAIN_NAME = re.compile(r"[\w:.#]+")
_NAMES_A_SYMBOL = {"DEF", "REDEF", "FOR", "MACRO"}


class Substitution:
    def __init__(self, stack: Stack) -> None:
        self.stack, self.state, self.symbols = stack, stack.state, stack.state.symbols
        self.parse: Callable[..., Sequence[Expression]] = GRAMMAR.parser(stack.state.job.caches)
        self.spend = stack.budget.spend
        self.expandable_words = stack.state.job.caches.memoised(_expandable_words)
        self.expansions = 0  # how many the latest constant in the source has led to

    def of_line(self, frame: Frame, line: Line) -> str:
        text = line.text
        if not line.is_plain:
            text = ""
            if line.template and (arguments := frame.arguments):
                try:  # noqa: SIM105, for speed
                    text = line.template.format(arguments, *arguments.numbered)
                except IndexError:
                    pass
            if not text or "{" in text:
                text = self.apply(line.text)
            check_line(len(text))
        self.spend(len(text))
        return text

    def block_arguments(self, frame: Frame, line: Line) -> Sequence[Expression]:
        """Expand and parse what follows IF, REPT or another block keyword."""
        text = self.expand_constants(self.of_line(frame, line))

        return self.parse(after(text.strip(" \t"), len(line.keyword)), "arguments")

    def apply(self, text: str, depth: int = 0) -> str:
        """What is pasted into a string stays text. What is pasted outside one is read again."""
        if "\\" not in text and "{" not in text:
            return text
        _check_depth(depth)
        self._count(depth)
        parts, position, length, quote = [], 0, 0, ""
        while match := (_QUOTED_SPECIAL if quote else _SPECIAL).search(text, position):
            parts.append(text[position : match.start()])
            pasted, position = self._paste(text, match.start(), depth)
            if pasted is None:
                mark = match[0]
                if quote and mark.startswith(quote):
                    mark, quote = quote, ""
                elif not quote and mark[0] in "\"'":
                    quote = mark
                parts.append(mark)
                position = match.start() + len(mark)
            elif quote:
                parts.append(escaped(pasted))
            else:
                is_read_now = "{" in pasted and "\n" not in pasted
                parts.append(self.apply(pasted, depth + 1) if is_read_now else pasted)
            length += len(parts[-1])
            check_line(length)
        return "".join([*parts, text[position:]])

    def _paste(self, text: str, start: int, depth: int) -> tuple[str | None, int]:
        """The text that the construct at `start` stands for, if there is one, and where it ends."""
        if text[start] == "{":
            inner, end = self._enclosed(text, start + 1, "}", depth)
            specification, _, name = inner.rpartition(":")
            value = self.state.constant_named(name)
            return formatted(value, specification, self.state.precision), end
        letter = text[start + 1 : start + 2] if text[start] == "\\" else ""
        if letter == "@":
            return self.stack.unique(), start + 2
        if not letter or letter not in "123456789#<":
            return None, start
        arguments = self.stack.frames[-1].arguments
        if arguments is None:
            raise StatementError(f"\\{letter} has no meaning outside a macro")
        if letter == "#":
            return str(arguments), start + 2
        if letter != "<":
            return arguments.get(int(letter)), start + 2
        inner, end = self._enclosed(text, start + 2, ">", depth)
        is_number = re.fullmatch(r"-?\d(_?\d){0,9}", inner)
        number = int(inner) if is_number else self.state.constant_named(inner)
        if not isinstance(number, int):
            raise StatementError(f"'{inner}' is not the number of an argument")
        return arguments.get(number), end

    def _enclosed(self, text: str, position: int, closer: str, depth: int) -> tuple[str, int]:
        _check_depth(depth)
        if (plain := _PLAIN_NAME.match(text, position)) and text.startswith(closer, plain.end()):
            return plain[0], plain.end() + 1
        inner = ""
        while position < len(text) and text[position] not in (closer, '"'):
            pasted, end = self._paste(text, position, depth + 1)
            inner += text[position] if pasted is None else pasted
            position = max(end, position + 1)
            check_line(len(inner))
        if not text.startswith(closer, position):
            raise StatementError(f"expected '{closer}'")
        return inner, position + 1

    def expand_constants(self, text: str, depth: int = 0) -> str:
        """Replace the names of string constants, except where a symbol is being named."""
        strings, words = self.symbols.strings, self.expandable_words(text)
        self.symbols.words.update(words.values())
        if strings.isdisjoint(words.values()):
            return text
        _check_depth(depth)
        parts, position, length = [], 0, 0
        for start, word in words.items():
            if word in strings:
                parts += [text[position:start], self._constant(word, depth + 1)]
                position, length = start + len(word), length + len(parts[-1])
                check_line(length)
        return "".join([*parts, text[position:]])

    def _constant(self, name: str, depth: int) -> str:
        self._count(depth)
        value = text_of(string(self.state.lookup(name, 0)))
        if "\n" in value:  # It is expanded as each line is reached, and so may define a macro.
            self.spend(len(value))
            return value
        value = self.apply(value, depth)
        self.spend(len(value))
        return value if "\n" in value else self.expand_constants(value, depth)

    def _count(self, depth: int) -> None:
        """Limit the expansions, since empty constants can multiply with no line growing longer."""
        self.expansions = self.expansions + 1 if depth > 1 else 0
        if self.expansions > MAX_CALL_TREE:
            raise FatalError(f"a string constant may lead to at most {MAX_CALL_TREE:,} others")


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise FatalError(f"expansions may nest only {MAX_DEPTH} deep")


def _expandable_words(text: str) -> Mapping[int, str]:
    """The words that may be string constants, by their columns."""
    words, previous = {}, ""
    for word in _WORD.finditer(text):
        if previous not in _NAMES_A_SYMBOL:
            words[word.start()] = word[0]
        previous = word[0].upper()
        if previous == "PURGE":
            break
    return words
