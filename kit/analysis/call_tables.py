"""A comparison as plain tables, which the terminal, a page and a failing test all show."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from beamkit_asm.diagnostics import count
from beamkit_asm.source import Origin, printable
from kit import tables
from kit.analysis.call_stacks import Path
from kit.analysis.call_tree import Callee, Comparison
from kit.analysis.loops.loop import Loop

MOST_CALLEES, WIDEST_SOURCE = 20, 40
MOST_ADDING, MOST_SAVING = 8, 2  # lines

Tree = Mapping[Path, Callee]


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int  # those after them are figures
    sources: Sequence[Origin | None] = ()  # for each row, if its first cell is a place

    def as_lines(self) -> list[str]:
        aligns = ("<" * self.text_columns).ljust(len(self.headings), ">")
        return tables.lines(
            aligns, [list(map(printable, row)) for row in (self.headings, *self.rows)]
        )


class Row(NamedTuple):
    """A callee's row. With `listed` callees, it is the remainder once they are taken away."""

    path: Path
    listed: Sequence[Path] = ()
    unlisted: int = 0

    def name(self, root: str) -> str:
        if self.listed:
            others = f" and {count(self.unlisted, 'other')}" if self.unlisted else ""
            return f"{'  ' * len(self.path)}  (itself{others})"
        return "  " * len(self.path) + (root, *self.path)[-1]

    def total(self, tree: Tree, figure: str) -> int:
        whole, *parts = (getattr(tree.get(at), figure, 0) for at in (self.path, *self.listed))
        return int(whole - sum(parts))


def of_worst_pass(loop: Loop) -> str:
    worst = loop.worst
    length = f"{count(worst.frames, 'frame')} where most take {loop.pace:.3g}"
    return (
        f"The worst pass of {loop.name} began in frame {worst.frame}, line {worst.line}, "
        f"and was busy for {worst.busy:,} of its {worst.period:,} clocks"
        + f". It took {length}" * worst.dropped
        + ", and had not ended when the run did" * worst.unfinished
    )


def of_comparison(comparison: Comparison) -> Iterator[Table]:
    """The tables that have any rows."""
    if comparison.worst.root.callees or comparison.usual.root.callees:
        yield _callees(comparison)
    if comparison.lines:
        yield _lines(comparison)


def _callees(comparison: Comparison) -> Table:
    figure, is_alone = comparison.figure, comparison.usual is comparison.worst
    worst, usual = (dict(each.root.walk()) for each in (comparison.worst, comparison.usual))
    other = "waiting" if figure == "busy" else "elapsed"
    rows = []
    for row in _outline(worst, usual, figure):
        own, theirs = row.total(worst, figure), row.total(usual, figure)
        calls = "" if row.listed else _calls(row.total(worst, "calls"), row.total(usual, "calls"))
        cells = [
            row.name(comparison.worst.root.name),
            calls,
            _number(own),
            _number(row.total(worst, other)),
        ]
        rows.append(cells + ([] if is_alone else [_number(theirs), _signed(own - theirs)]))
    headings = ["callee", "calls", figure, other, *([] if is_alone else ["usual", "extra"])]
    beside = f" in the worst {_noun(comparison)}, and in {_usual(comparison)}"
    return Table(f"Totals for each callee{'' if is_alone else beside}", headings, rows, 1)


def _outline(worst: Tree, usual: Tree, figure: str) -> Iterator[Row]:
    """The callees that cost or differ most, as a tree. Each parent ends with a row for the rest."""

    def weight(path: Path) -> tuple[int, Path]:
        own, theirs = (Row(path).total(tree, figure) for tree in (worst, usual))
        return -max(own, 2 * abs(own - theirs), Row(path).total(worst, "waiting")), path

    ranked = sorted({**worst, **usual}, key=weight)
    shown = {path[:length] for path in ranked[:MOST_CALLEES] for length in range(len(path) + 1)}

    def below(path: Path) -> Iterator[Row]:
        yield Row(path)
        inner = [each for each in ranked if each and each[:-1] == path]
        listed = [each for each in inner if each in shown]
        for each in listed:
            yield from below(each)
        if listed:
            yield Row(path, listed, len(inner) - len(listed))

    return below(())


def _lines(comparison: Comparison) -> Table:
    lines = comparison.lines
    added = [each for each in lines if each.worst > each.usual][:MOST_ADDING]
    chosen = added + [each for each in lines if each.worst < each.usual][-MOST_SAVING:]
    rows = [
        [
            each.place,
            " ".join(each.source.text.split())[:WIDEST_SOURCE] if each.source else "",
            _calls(each.worst_runs, each.usual_runs),
            *map(_number, (each.worst, each.usual)),
            _signed(each.worst - each.usual),
        ]
        for each in chosen
    ]
    title = f"The lines that differ most from {_usual(comparison)}"
    headings = "line", "source", "runs", comparison.figure, "usual", "extra"
    return Table(title, headings, rows, 2, [each.source for each in chosen])


def _noun(comparison: Comparison) -> str:
    return "pass" if comparison.figure == "busy" else "activation"


def _usual(comparison: Comparison) -> str:
    return f"a usual {_noun(comparison)} (frame {comparison.usual.frame})"


def _calls(worst: int, usual: int) -> str:
    return _number(worst) if worst == usual else f"{worst:,} ({_signed(worst - usual)})"


def _number(value: int) -> str:
    return f"{value:,}" if value else "-"


def _signed(value: int) -> str:
    return f"{value:+,}" if value else "-"
