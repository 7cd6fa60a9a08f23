"""The lines between .struct, .union or .enum and its end."""

from dataclasses import dataclass

from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.lexer import Tokens, path_length
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.syntax import unexpected
from beamkit_asm.dialects.ca65.values import Operation, Symbol, Value
from beamkit_asm.limits import MAX_OUTPUT
from beamkit_asm.source import Origin

KEYWORDS = (".struct", ".union", ".enum")
_WIDTHS = {".byte": 1, ".res": 1, ".word": 2, ".addr": 2, ".dbyt": 2, ".faraddr": 3, ".dword": 4}


@dataclass
class Struct:
    keyword: str
    is_named: bool
    origin: Origin
    start: int
    length: int = 0
    member: Symbol | None = None  # its name in the enclosing structure, if it is nested
    base: Value = 0  # in an enumeration, the last value that was written

    @property
    def offset(self) -> int:
        return self.start + (self.length if self.keyword == ".struct" else 0)

    def add(self, length: int) -> None:
        self.length = (
            self.length + length if self.keyword == ".struct" else max(self.length, length)
        )


class Structs:
    def __init__(self, state: State) -> None:
        self.state = state
        self.open: list[Struct] = []

    def begin(self, keyword: str, rest: Tokens) -> None:
        is_named = bool(rest) and rest[0].kind == "name"
        start = self.open[-1].offset if self.open and not is_named else 0
        self.open.append(Struct(keyword, is_named, self.state.here(), start))
        if is_named:
            self.state.enter_scope(keyword, rest[0].text)
        if len(rest) > is_named:
            raise unexpected(rest, is_named)

    def line(self, tokens: Tokens) -> None:
        struct = self.open[-1]
        if tokens[0].kind == f".end{struct.keyword[1:]}":
            self._end()
        elif struct.keyword == ".enum":
            self._enumerate(struct, tokens)
        elif tokens[0].kind == "name":
            symbol = self.state.define(tokens[0], struct.offset)
            symbol.length = self._member(struct, tokens[1:]) if tokens[1:] else 0
            if self.open[-1] is not struct:
                self.open[-1].member = symbol
        else:
            self._member(struct, tokens)

    def _end(self) -> None:
        struct = self.open.pop()
        if struct.is_named:
            self.state.leave_scope(struct.keyword).length = struct.length
        if struct.member:
            struct.member.length = struct.length
        if self.open:
            self.open[-1].add(struct.length)

    def _enumerate(self, struct: Struct, tokens: Tokens) -> None:
        if tokens[0].kind != "name":
            raise unexpected(tokens, 0)
        if tokens[1:]:
            if tokens[1].kind != "=":
                raise unexpected(tokens, 1)
            struct.base, struct.length = Evaluator(self.state, tokens[2:]).only_value(), 0
        base, step = struct.base, struct.length
        struct.length += 1
        # ca65 leaves this sum unfolded, which can show in an address size.
        value = Operation("+", (base, step)) if base and step else base or step
        self.state.define(tokens[0], value)

    def _member(self, struct: Struct, tokens: Tokens) -> int:
        keyword, evaluator, length = tokens[0].kind, Evaluator(self.state, tokens[1:]), 0
        if keyword in (".struct", ".union"):
            self.begin(keyword, tokens[1:])
        elif keyword == ".org":
            struct.start += evaluator.only_constant(0, MAX_OUTPUT) - struct.offset
        elif keyword == ".tag":
            end = 1 + path_length(tokens[1:])
            length = tag_length(Evaluator(self.state, tokens[1:end]))
            if tokens[end:]:
                length *= Evaluator(self.state, tokens[end:]).only_constant(1, MAX_OUTPUT)
        elif keyword in _WIDTHS:
            is_counted = tokens[1:] or keyword == ".res"
            times = evaluator.only_constant(0, MAX_OUTPUT) if is_counted else 1
            length = _WIDTHS[keyword] * times
        else:
            raise unexpected(tokens, 0)
        struct.add(length)
        return length


def tag_length(evaluator: Evaluator) -> int:
    evaluator.require_name(message=".tag takes the name of a .struct or a .union")
    return evaluator.name_function(".sizeof", 0)
