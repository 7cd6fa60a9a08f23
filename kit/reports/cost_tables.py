"""Cycles by cause, for a person to read."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from beamkit_asm.diagnostics import count, first_few
from beamkit_asm.source import Origin
from kit.analysis.costs import CAUSES, Causes, Costs, LineCosts
from kit.console import echo, show_table

MOST_LINES, MOST_ROUTINES, MOST_RANGES, WIDEST_SOURCE = 20, 12, 12, 40
HEADINGS = {"dma": "DMA", "wsync": "WSYNC", "halt": "halted", "os": "in OS"}


def show_routine(name: str, activations: int, costs: Costs) -> None:
    echo(f"\n{name}: clocks by cause, the mean of {count(activations, 'activation')}", "bold")
    _show_lines(costs, costs.lines, activations)


def show_run(costs: Costs, frames: int) -> None:
    length = count(frames, "frame")
    echo(f"\nClocks per frame in each routine, without its callees, over {length}", "bold")
    shares = costs.routines[:MOST_ROUTINES]
    rows = ([each.name, _mean(each.elapsed, frames), f"{each.fraction:.1%}"] for each in shares)
    show_table("<>>", ["routine", "clocks", "share"], *rows)
    echo("\nThe costliest lines: clocks per frame, by cause", "bold")
    _show_lines(costs, sorted(costs.lines, key=lambda line: -line.elapsed)[:MOST_LINES], frames)
    if ranges := list(_never_ran(costs)):
        echo(f"\nNever ran: {first_few(ranges, MOST_RANGES)}")


def _show_lines(costs: Costs, lines: Sequence[LineCosts], divisor: int) -> None:
    causes = [cause for cause in CAUSES if getattr(costs, cause)]

    def figures(row: Causes) -> list[str]:
        return [_mean(getattr(row, name), divisor) for name in [*causes, "elapsed"]]

    headings = [HEADINGS.get(each, each) for each in ("runs", *causes, "elapsed")]
    rows = [["line", "source", *headings]]
    for line in lines:
        text = " ".join(line.text.split())[:WIDEST_SOURCE]
        rows.append([line.place, text, _mean(line.count, divisor), *figures(line)])
    rows.append(["all lines", "", "", *figures(costs)])
    show_table("<<" + ">" * len(headings), *rows, has_total=True)
    if costs.approximate:
        echo("Time in the built-in operating system is approximate.", "dim")


def _mean(total: int, divisor: int) -> str:
    mean = total / max(divisor, 1)
    return "-" if not total else "<0.1" if mean < 0.05 else f"{mean:,.1f}".removesuffix(".0")


def _never_ran(costs: Costs) -> Iterator[str]:
    """Lines that did not run are one range if none between them did."""
    ran = [line.source for line in costs.lines if line.source]
    marked = sorted(
        [*((each, True) for each in ran), *((each, False) for each in costs.never_ran)],
        key=lambda pair: (pair[0].file, pair[0].line),
    )
    for (_, has_run), group in groupby(marked, lambda pair: (pair[0].file, pair[1])):
        origins: list[Origin] = [origin for origin, _ in group]
        if not has_run:
            yield str(origins[0]) + (f"-{origins[-1].line}" if len(origins) > 1 else "")
