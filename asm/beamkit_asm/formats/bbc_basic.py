"""BBC BASIC programs, from text to the tokens that BeebAsm's PUTBASIC gives.

The keywords are oaknut-basic's. Its own tokeniser follows a line typed at the prompt, which is not
quite the same: BeebAsm follows one typed under AUTO, and counts ` as a letter.
"""

import re

from oaknut.basic import tokens
from oaknut.basic.linenumber import MAX_LINE_NUMBER, encode_line_number

HEADER = 4
LONGEST_LINE = 255

_NAME = re.compile(r"[0-9A-Z_-z]+")
_NEUTRAL = re.compile(r'[ ,]|&[0-9A-F]*|"[^"]*"?')  # after these, what is expected stays the same
_LINE_NUMBER = re.compile(r"[0-9]+")
_OTHER = re.compile(r"[0-9.]+|[0-9A-Z_-z]+|.", re.DOTALL)


class BasicError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def tokenise(source: bytes) -> bytes:
    """A line with no number takes the next, even if it is empty and so left out."""
    program, last = bytearray(), None
    lines = re.split("\r\n|\r|\n", source.decode("latin-1"))
    for index, line in enumerate(lines if lines[-1] else lines[:-1], 1):
        digits, text = re.findall(" *([0-9]*)(.*)", line, re.DOTALL)[0]
        number = _number(digits) if digits else (last or 0) + 1
        if last is not None and number <= last:
            raise BasicError(index, f"line {number} comes after line {last}")
        if number > MAX_LINE_NUMBER:
            raise BasicError(index, f"a line's number is at most {MAX_LINE_NUMBER}")
        last, body = number, _Line(index, text).tokens()
        if HEADER + len(body) > LONGEST_LINE:
            raise BasicError(index, f"a line holds {LONGEST_LINE - HEADER} bytes, not {len(body)}")
        if body:
            program += b"\r" + number.to_bytes(2) + bytes([HEADER + len(body)]) + body
    return bytes(program + b"\r\xff")


def _number(digits: str) -> int:
    """Exact as far as the highest line number, and above it for any that is higher."""
    return int(digits.lstrip("0")[:6] or 0)


class _Line:
    def __init__(self, index: int, text: str) -> None:
        self.index, self.rest, self.body = index, text, bytearray()
        self.starts_statement, self.wants_line_number = True, False

    def tokens(self) -> bytes:
        while self.rest:
            if self._copy(_NEUTRAL) or self._line_number() or self._keyword():
                continue
            first = self.rest[0]
            if first == "*" and self.starts_statement:
                self._copy_rest()
            self._copy(_OTHER)
            self.starts_statement, self.wants_line_number = first == ":", False
        return bytes(self.body)

    def _copy(self, pattern: re.Pattern[str]) -> bool:
        if match := pattern.match(self.rest):
            self._replace(match.end(), match[0].encode("latin-1"))
        return match is not None

    def _copy_rest(self) -> None:
        self._replace(len(self.rest), self.rest.encode("latin-1"))

    def _replace(self, length: int, data: bytes) -> None:
        self.rest = self.rest[length:]
        self.body += data

    def _line_number(self) -> bool:
        match = _LINE_NUMBER.match(self.rest) if self.wants_line_number else None
        if match and (number := _number(match[0])) <= MAX_LINE_NUMBER:
            self._replace(
                match.end(), bytes([tokens.LINE_NUMBER_TOKEN, *encode_line_number(number)])
            )
            return True
        return match is not None and self._copy(_LINE_NUMBER)

    def _keyword(self) -> bool:
        """The first in the table's order that is spelt out, or cut short with a dot."""
        start, dot, _ = self.rest.partition(".")
        for name, token, flags in tokens.KEYWORDS:
            is_whole = self.rest.startswith(name)
            if not is_whole and not (start and dot and name.startswith(start)):
                continue
            length = len(name) if is_whole else len(start) + 1
            if flags & tokens.FLAG_CONDITIONAL and _NAME.match(self.rest, length):
                if is_whole:
                    return False
                raise BasicError(
                    self.index, f"BeebAsm loses {name} here: put a space after {start}."
                )
            self._take_keyword(length, token, flags)
            return True
        return False

    def _take_keyword(self, length: int, token: int, flags: int) -> None:
        if flags & tokens.FLAG_PSEUDO_VAR and self.starts_statement:
            token += tokens.PSEUDO_VAR_ASSIGN_OFFSET
        self._replace(length, bytes([token]))
        if flags & (tokens.FLAG_MIDDLE | tokens.FLAG_START):
            self.starts_statement, self.wants_line_number = bool(flags & tokens.FLAG_START), False
        self.wants_line_number |= bool(flags & tokens.FLAG_LINE_NUMBER)
        if flags & tokens.FLAG_FN_PROC:
            self._copy(_NAME)
        if flags & tokens.FLAG_STOP_LINE:
            self._copy_rest()
