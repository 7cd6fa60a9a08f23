"""Which lines the .if family lets through."""

from dataclasses import dataclass

from asm.diagnostics import StatementError
from asm.dialects.mads.lines import Line, indent
from asm.dialects.mads.state import State
from asm.dialects.mads.syntax import parse_definition, parse_expression, parse_statement
from asm.source import Origin

_OPENING = (".if", "ift", ".ifdef", ".ifndef")
_OTHERWISE = (".else", "els")
_CLOSING = (".endif", "eif")
KEYWORDS = frozenset((*_OPENING, ".elseif", ".elif", "eli", *_OTHERWISE, *_CLOSING))


@dataclass
class Condition:
    origin: Origin
    is_decided: bool  # no later branch can be taken
    is_taken: bool = False
    has_else: bool = False


class Conditions:
    def __init__(self, state: State) -> None:
        self.state = state
        self.open: list[Condition] = []

    @property
    def are_skipping(self) -> bool:
        return bool(self.open) and not self.open[-1].is_taken

    def run(self, keyword: str, line: Line) -> None:
        if keyword in _OPENING:
            self.open.append(Condition(line.origin, is_decided=self.are_skipping))
        elif not self.open:
            raise StatementError(f"this {keyword} has no .if", indent(line.text))
        if keyword in _CLOSING:
            self.open.pop()
            if not self.are_skipping:
                self._expect_nothing(line)
            return
        condition = self.open[-1]
        if condition.has_else:
            raise StatementError(f"this {keyword} comes after an .else", indent(line.text))
        condition.has_else, condition.is_taken = keyword in _OTHERWISE, False
        if not condition.is_decided:
            condition.is_taken = condition.is_decided = self._holds(keyword, line)

    def _holds(self, keyword: str, line: Line) -> bool:
        if keyword in _OTHERWISE:
            self._expect_nothing(line)
            return True
        statement = parse_statement(line.text)
        self.state.label(statement.label)
        if keyword in (".ifdef", ".ifndef"):
            name, sign, _ = parse_definition(statement.rest)
            if sign:
                raise StatementError(f"{keyword} takes only a name", indent(statement.rest))
            return bool(self.state.is_defined(name, 0)) == (keyword == ".ifdef")
        return bool(self.state.evaluate(parse_expression(statement.rest)))

    def _expect_nothing(self, line: Line) -> None:
        statement = parse_statement(line.text)
        if statement.label:
            raise StatementError(f"{statement.word} cannot have a label")
