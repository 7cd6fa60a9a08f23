"""What a sweep found. The terminal and the JSON are both made from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

from beamkit_asm.core.job import Define

Point = Mapping[str, Define]  # a value for each name that is varied
Verdict = Literal["passed", "hazard", "test-failed", "skipped", "build-error", "run-error"]


@dataclass(frozen=True)
class Outcome:
    defines: Point
    verdict: Verdict
    reason: str = ""
    digest: str = field(default="", repr=False, compare=False)  # of the bytes that were built

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"


@dataclass(frozen=True)
class Range:
    """Neighbouring values of one name with the same verdict, while the others stay `fixed`."""

    name: str
    first: Define
    last: Define
    fixed: Point
    verdict: Verdict
    outcomes: Sequence[Outcome] = field(repr=False)

    def __str__(self) -> str:
        return f"{describe(self.fixed)} {self.name}={between(self.first, self.last)}".lstrip()


@dataclass(frozen=True, repr=False)
class Sweep:
    vary: Mapping[str, Sequence[Define]]
    outcomes: Sequence[Outcome]  # the last name changes fastest
    judge: str

    def __repr__(self) -> str:
        return f"<Sweep: {', '.join(map(str, self.passing)) or 'no value'} passed>"

    @property
    def ok(self) -> bool:
        return any(outcome.passed for outcome in self.outcomes)

    @property
    def along(self) -> str:
        """The name that ranges run along: the one with the most values."""
        return max(self.vary, key=lambda name: len(self.vary[name]))

    @property
    def passing(self) -> list[Range]:
        return [each for each in self.ranges if each.verdict == "passed"]

    @property
    def failing(self) -> list[Range]:
        return [each for each in self.ranges if each.verdict != "passed"]

    @cached_property
    def ranges(self) -> list[Range]:
        name, found = self.along, []
        for line in self.lines_along(name):
            fixed = {other: value for other, value in line[0].defines.items() if other != name}
            for verdict, group in groupby(line, lambda outcome: outcome.verdict):
                outcomes = list(group)
                first, last = outcomes[0].defines[name], outcomes[-1].defines[name]
                found.append(Range(name, first, last, fixed, verdict, outcomes))
        return found

    def lines_along(self, name: str) -> list[list[Outcome]]:
        """The outcomes, in groups that differ only in `name`."""
        lines: dict[tuple[Define, ...], list[Outcome]] = {}
        for outcome in self.outcomes:
            others = tuple(value for other, value in outcome.defines.items() if other != name)
            lines.setdefault(others, []).append(outcome)
        return list(lines.values())

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "errors": [],
            "judge": self.judge,
            "vary": self.vary,
            "passing": list(map(_range_json, self.passing)),
            "failing": list(map(_range_json, self.failing)),
            "outcomes": [
                {key: getattr(each, key) for key in ("defines", "passed", "verdict", "reason")}
                for each in self.outcomes
            ],
        }


def describe(point: Point) -> str:
    return " ".join(f"{name}={value}" for name, value in point.items())


def between(first: Define, last: Define) -> str:
    return str(first) if first == last else f"{first}..{last}"


def _range_json(each: Range) -> dict[str, Any]:
    keys = "name", "first", "last", "fixed", "verdict"
    return {key: getattr(each, key) for key in keys} | {"reason": each.outcomes[0].reason}
