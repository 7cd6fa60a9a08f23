"""What a breakpoint does once it is reached: its condition, its hit count and its message."""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypedDict

from beamkit_asm.errors import KitError
from beamkit_asm.program import Program
from kit.debugger import expressions
from kit.debugger.terms import Moment, Term
from kit.errors import UsageError
from kit.machine.machine import Machine

_HITS = re.compile(r"\s*(==?|>=?|%|)\s*([1-9]\d{0,15})\s*")
_FIELD = re.compile(r"\{([^{}]*)\}")


class TriggerOptions(TypedDict, total=False):
    when: str
    hits: int | str
    log: str


@dataclass(eq=False)
class Trigger:
    when: str = ""
    hits: int | str = ""
    log: str = ""
    _met_at: list[int] = field(default_factory=list, init=False, repr=False)  # clocks
    _program: Program | None = field(
        default=None, init=False, repr=False
    )  # the build of those hits
    _condition: Term | None = field(default=None, init=False, repr=False)
    _fields: dict[str, Term] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        self._is_due = _rule(str(self.hits))

    def __str__(self) -> str:
        parts = ("when", self.when), ("at hit", self.hits), ("logs", self.log)
        return ", ".join(f"{word} {text}" for word, text in parts if text)

    def bind(self, machine: Machine, has_access: bool) -> None:
        if machine.program is not self._program:
            self._program, self._met_at = machine.program, []
        if self.when:
            self._condition = expressions.condition(self.when, machine, has_access)
        self._fields = {
            text: expressions.logged(text, machine, has_access) for text in _FIELD.findall(self.log)
        }

    def is_met(self, now: Moment) -> bool:
        return not self._condition or bool(self._condition.at(now))

    def may_be_met(self, now: Moment) -> bool:
        try:
            return self.is_met(now)
        except KitError:
            return True

    @property
    def count(self) -> int:
        return len(self._met_at)

    def count_hit(self, clock: int) -> bool:
        """Count a hit, and say whether the hit count lets it stop or log."""
        self.forget_after(clock - 1)
        self._met_at.append(clock)
        return self._is_due(self.count)

    def forget_after(self, clock: int) -> None:
        del self._met_at[bisect_right(self._met_at, clock) :]

    def message(self, now: Moment) -> str:
        return _FIELD.sub(lambda found: number_text(self._fields[found[1]].at(now)), self.log)


def number_text(value: int) -> str:
    """Such as "$1F (31)"."""
    return str(value) if value < 10 else f"${value:0{2 if value < 0x100 else 4}X} ({value})"


def _rule(text: str) -> Callable[[int], bool]:
    if not text.strip():
        return lambda count: True
    if not (found := _HITS.fullmatch(text)):
        raise UsageError(f"a hit count is written as 5, >=5, >5 or %5, not '{text}'")
    sign, number = found[1], int(found[2])
    if sign == "%":
        return lambda count: count % number == 0
    if sign.startswith(">"):
        return lambda count: count >= number + (sign == ">")
    return lambda count: count == number
