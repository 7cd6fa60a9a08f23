"""The routines, spans and main loops that `--routine` and `--loop` ask about."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from beamkit_asm.diagnostics import count
from beamkit_asm.errors import KitError
from kit.analysis import call_tables
from kit.analysis.call_tables import Table
from kit.analysis.call_tree import Comparison
from kit.analysis.costs import Costs
from kit.analysis.loops.loop import Loop
from kit.analysis.timed import Routine, Span
from kit.analysis.trace import Trace
from kit.project.defines import label_or_address
from kit.reports.clock_rate import clock_rate
from kit.reports.ranges import number_ranges

FRAMES_OF_A_LOOP = 3  # an activation as long as this may be a main loop that has returned


class Subject(NamedTuple):
    timed: Routine | Span | Loop
    comparison: Comparison
    costs: Costs | None  # of a routine

    @property
    def title(self) -> str:
        timed, name = self.timed, self.timed.name
        if timed.processor:
            name += f", on the {timed.processor}{clock_rate(timed.recording)}"
        if isinstance(timed, Loop):
            passes = f"{timed.count:,} pass{'es' * (timed.count != 1)}"
            return f"{name}: a loop, with {passes} starting in frame {timed.rows['frame'][0]:,}"
        title = f"{name}: {count(timed.count, 'activation')}"
        if isinstance(timed, Routine) and timed.abandoned:
            title += f" that returned, and {timed.abandoned:,} whose return address was dropped"
        return title

    @property
    def summary(self) -> list[str]:
        timed = self.timed
        return list(_of_loop(timed) if isinstance(timed, Loop) else _of_activations(timed))

    @property
    def tables(self) -> list[Table]:
        return list(call_tables.of_comparison(self.comparison))


def named(trace: Trace, routines: Sequence[str], loops: Sequence[str]) -> list[Subject]:
    found = [each for text in routines for each in _timed_for(trace, text)]
    return [
        Subject(each, each.compare(), each.costs() if isinstance(each, Routine) else None)
        for each in [*found, *(trace.loop(label_or_address(text)) for text in loops)]
    ]


def _timed_for(trace: Trace, text: str) -> list[Routine | Span | Loop]:
    """Time a name as a span, a routine or a loop, whichever the run shows it to be."""
    first, _, last = text.partition("..")
    trace = trace.owner_of(text)
    if first and last and text not in trace.program.symbols:
        return [trace.span(label_or_address(first), label_or_address(last))]
    label = label_or_address(text)
    try:
        routine = trace.routine(label)
    except KitError:
        with suppress(KitError):
            return [trace.loop(label)]
        raise
    if routine.elapsed.max * max(trace.frames, 1) > FRAMES_OF_A_LOOP * trace.clocks:
        with suppress(KitError):
            loop = trace.loop(label)
            if loop.count > 2 * routine.count:
                return [loop, routine]
    return [routine]


def _of_loop(loop: Loop) -> Iterator[str]:
    period, busy = loop.period, loop.busy
    yield f"Period: {period} clocks from one pass to the next, mean {period.mean:,.0f}"
    share = f"{busy.mean / period.mean:.0%} of the period"
    yield f"Busy: {busy} clocks of each pass, mean {busy.mean:,.0f}, which is {share}"
    usual = f"Most passes take {loop.pace:.3g} frame{'s' * (loop.pace != 1)}"
    if dropped := loop.dropped:
        yield f"{usual}. Dropped: {len(dropped):,} took longer, starting in {dropped.where}."
    elif busy.mean == period.mean:
        yield "The loop never waits for the beam or a timer, so judge it by its period."
    else:
        yield f"{usual}, and no pass dropped a frame."
    yield f"{call_tables.of_worst_pass(loop)}."


def _of_activations(timed: Routine | Span) -> Iterator[str]:
    worst = timed.worst
    yield f"{timed.cycles} cycles, {timed.elapsed} elapsed"
    ends = f", and ends on line {number_ranges(timed.end_lines)}" if timed.end_lines else ""
    yield f"It starts with the beam on line {number_ranges(timed.lines)}{ends}."
    if timed.cycles.min != timed.cycles.max:
        yield f"The worst activation began in frame {worst.frame}, line {worst.line}."
