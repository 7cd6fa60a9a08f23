"""A sweep for a person to read."""

from collections.abc import Iterator
from itertools import groupby

from beamkit_asm.diagnostics import count
from kit import console
from kit.sweeps.results import Outcome, Range, Sweep, Verdict, between, describe

MOST_EXPLAINED = 8  # failing ranges
MARKS: dict[Verdict, str] = {
    "passed": "#",
    "hazard": ".",
    "test-failed": ".",
    "skipped": "s",
    "build-error": "b",
    "run-error": "r",
}


def show(sweep: Sweep) -> None:
    passed = sum(outcome.passed for outcome in sweep.outcomes)
    console.echo(f"{passed:,} of {count(len(sweep.outcomes), 'value')} passed: {sweep.judge}")
    if len(sweep.vary) == 2:
        console.echo("\n".join(["", *_grid(sweep), ""]))
    for each in sweep.passing:
        console.echo(f"pass  {each}", "bold green")
    explained = _explained(sweep.failing)
    for each in explained:
        console.echo(f"fail  {each}  {_words(each.verdict)}", "red")
        for outcome in _ends(each):
            console.echo(f"      {describe(outcome.defines)}: {outcome.reason}")
    if rest := len(sweep.failing) - len(explained):
        console.echo(f"and {count(rest, 'more failing range')}, which --json lists", "red")


def _words(verdict: Verdict) -> str:
    return verdict.replace("-", " ")


def _explained(failing: list[Range]) -> list[Range]:
    """The first few failing ranges, and the first of each other verdict."""
    first_of = {each.verdict: each for each in reversed(failing)}
    rest = [each for each in failing[MOST_EXPLAINED:] if each is first_of[each.verdict]]
    return failing[:MOST_EXPLAINED] + rest


def _ends(failing: Range) -> list[Outcome]:
    first, last = failing.outcomes[0], failing.outcomes[-1]
    return [first] if first.reason == last.reason else [first, last]


def _grid(sweep: Sweep) -> Iterator[str]:
    """The name with more values runs down the page, where rows that are alike can be joined."""
    down = sweep.along
    (across,) = sweep.vary.keys() - {down}
    rows = [(f"{down} \\ {across}", [str(value) for value in sweep.vary[across]])]
    for marks, group in groupby(
        sweep.lines_along(across), lambda line: [MARKS[each.verdict] for each in line]
    ):
        values = [line[0].defines[down] for line in group]
        rows.append((between(values[0], values[-1]), marks))
    margin, width = max(len(label) for label, _ in rows), max(map(len, rows[0][1]))
    for label, cells in rows:
        yield f"{label:>{margin}}  {' '.join(cell.rjust(width) for cell in cells)}"
    seen = {outcome.verdict for outcome in sweep.outcomes}
    yield "  ".join(f"{mark} {_words(each)}" for each, mark in MARKS.items() if each in seen)
