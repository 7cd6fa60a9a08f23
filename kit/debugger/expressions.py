"""Expressions such as `[score+1] > $10 && x == 3`, in the notation of the program's source."""

from functools import cache
from pathlib import Path
from typing import Any

import lark

from kit.debugger import operators, terms
from kit.debugger.terms import Moment, Place, Term
from kit.errors import UsageError
from kit.machine.machine import Machine

LONGEST = 200  # characters in an expression, which also limits its nesting
_BASES = {"$": 16, "&": 16, "0x": 16, "%": 2, "0b": 2}


def term(text: str | int, machine: Machine) -> Term:
    return _single(text, _Binder(machine))


def condition(text: str, machine: Machine, has_access: bool) -> Term:
    binder = _Binder(machine, has_access, is_condition=True)
    found = _single(text, binder)
    binder.refuse_if_fixed(found)
    return found


def logged(text: str, machine: Machine, has_access: bool) -> Term:
    return _single(text, _Binder(machine, has_access))


def ends(text: str | int, machine: Machine) -> tuple[Term, Term | None]:
    """The two ends of a range such as `table..table+7`. For one value, the second is None."""
    return _bound(text, _Binder(machine))


def place(text: str | int, machine: Machine) -> Place:
    """An address or a range, with the values that any registers in it have now."""
    if isinstance(text, str) and machine.program.has_symbol(text):  # even one called `x`
        return Place.of(machine.program.address_of(text), 1, text)
    first, last = ends(text, machine)
    start, end = (each.at(Moment(machine)) for each in (first, last or first))
    if end < start:
        raise UsageError(f"'{text}' ends at ${end:04X}, before its start at ${start:04X}")
    return Place.of(start, end - start + 1, first.label)


def _single(text: str | int, binder: "_Binder") -> Term:
    found, last = _bound(text, binder)
    if last:
        raise UsageError(f"'{text}' is a range, where one value is needed")
    return found


def _bound(text: str | int, binder: "_Binder") -> tuple[Term, Term | None]:
    if not isinstance(text, str):
        return terms.fixed(binder.machine.program.address_of(text)), None
    if text in binder.machine.program.symbols:  # however odd its spelling
        return terms.symbol(text, binder.machine), None
    try:
        return binder.transform(_parse(text))
    except lark.exceptions.VisitError as error:
        raise error.orig_exc from None


def _parse(text: str) -> lark.Tree[lark.Token]:
    if not text.strip():
        raise UsageError("give a name, or a number such as $FE20")
    if len(text) > LONGEST:
        raise UsageError(f"an expression may have at most {LONGEST} characters")
    try:
        return _parser().parse(text)
    except lark.UnexpectedInput as error:
        if isinstance(error, lark.UnexpectedToken) and error.token.type == "$END":
            raise UsageError(f"'{text}' is not finished") from None
        raise UsageError(f"'{text}' cannot be read from '{text[error.pos_in_stream :]}'") from None


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open(str(Path(__file__).with_suffix(".lark")), start="span", parser="lalr")


@lark.v_args(inline=True)
class _Binder(lark.visitors.Transformer_NonRecursive[lark.Token, tuple[Term, Term | None]]):
    """Turns a parse tree into a `Term`. Each public method is a rule of the grammar."""

    def __init__(
        self, machine: Machine, has_access: bool = False, is_condition: bool = False
    ) -> None:
        super().__init__()
        self.machine, self._has_access, self._is_condition = machine, has_access, is_condition

    def span(self, first: Term, last: Term | None) -> tuple[Term, Term | None]:
        return first, last

    def number(self, text: str) -> Term:
        prefix = next((each for each in _BASES if text.lower().startswith(each)), "")
        return terms.fixed(int(text[len(prefix) :], _BASES.get(prefix, 10)))

    def character(self, text: str) -> Term:
        return terms.fixed(ord(text[1]))

    def name(self, text: str) -> Term:
        return terms.named(str(text), self.machine, self._has_access)

    def byte(self, address: Term) -> Term:
        return terms.memory(address, 1)

    def call(self, opening: str, argument: Term) -> Term:
        name = opening.lower().strip(".( \t")
        if name == "not" and opening.startswith("."):
            return self.prefix("!", argument)
        return terms.memory(argument, 2) if name == "word" else self.prefix(name, argument)

    def prefix(self, name: str, operand: Term) -> Term:
        function = operators.UNARY[name]
        return Term(lambda now: int(function(operand.at(now))), operand.is_fixed)

    def chain(self, *parts: Any) -> Term:
        operands, names = list(parts[::2]), list(map(operators.plain, parts[1::2]))
        for level in operators.levels(self.machine.program.dialect):
            while found := [index for index, name in enumerate(names) if name in level]:
                pair = slice(found[0], found[0] + 2)
                operands[pair] = [self._joined(names.pop(found[0]), *operands[pair])]
        return Term(*operands[0])

    def _joined(self, name: str, left: Term, right: Term) -> Term:
        function = operators.binary(name, self.machine.program.dialect)
        joined = Term(
            lambda now: int(function(left.at(now), right.at(now))),
            left.is_fixed and right.is_fixed,
            left.label or right.label,
        )
        if self._is_condition and name in operators.COMPARISONS:
            self.refuse_if_fixed(joined)
        if self._is_condition and name in ("&&", "||"):
            self.refuse_if_fixed(left if left.is_fixed else right)
        return joined

    def refuse_if_fixed(self, part: Term) -> None:
        """`lives == 0` compares an address, and would quietly never stop."""
        if not part.is_fixed:
            return
        message = "this condition tests something that never changes"
        if name := part.label:
            message += f": '{name}' is an address, and the byte there is [{name}]"
            if name.lower() in dir(self.machine.cpu):
                message += f"; the register is cpu.{name.lower()}"
        raise UsageError(message)
