"""The costs that a page shows in the margin beside each line of source."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from beamkit_asm.diagnostics import count
from beamkit_asm.program import Program
from beamkit_asm.source import Expansion
from kit.analysis.costs import CAUSES, FIGURES, Causes, Costs
from kit.analysis.trace import Trace

Line = tuple[str, int]  # a file's name, and a number in it

_CAUSE_NAMES = {
    "instruction": "instructions",
    "branch": "taken branches",
    "page": "page crossings",
    "stretch": "slow chips",
    "dma": "DMA",
    "wsync": "WSYNC",
    "halt": "halted",
    "os": "the system",
}


@dataclass(frozen=True)
class Margin:
    cycles: str  # each time that the line runs
    per_frame: str  # its elapsed clocks
    share: float  # of the whole run
    details: str


NEVER_RAN = Margin("\u00b7", "", 0, "This line did not run.")


def of_run(trace: Trace, costs: Costs) -> dict[str, dict[int, Margin]]:
    """`costs` are the trace's. With two processors, each line has the figures of its own."""
    found = by_line(costs, trace.program, trace.frames)
    if other := trace.other:
        for name, lines in by_line(other.costs(), other.program, other.frames).items():
            found[name] = lines | found[name]
    return found


def by_line(costs: Costs, program: Program, frames: int) -> dict[str, dict[int, Margin]]:
    """By file, and then by line. A macro's call has the cost of all that it made."""
    passes, spent = _passes_and_calls(costs, program)
    for own in costs.lines:
        if own.source:
            spent[own.source.file, own.source.line].append(own)
    found: dict[str, dict[int, Margin]] = defaultdict(dict)
    for file, line in passes:
        found[file][line] = NEVER_RAN
    for (file, line), causes in spent.items():
        clocks = Causes(*(sum(getattr(each, name) for each in causes) for name in FIGURES))
        found[file][line] = _margin(clocks, passes[file, line], frames, costs.elapsed)
    return found


def _passes_and_calls(
    costs: Costs, program: Program
) -> tuple[Counter[Line], defaultdict[Line, list[Causes]]]:
    """How often each line ran, and the costs of each macro call.

    A line may hold several instructions, and be assembled in many places.
    """
    runs: dict[tuple[Line, Expansion | None], int] = {}
    calls: defaultdict[Line, list[Causes]] = defaultdict(list)
    for index, piece in enumerate(program.pieces):
        if not piece.opcode:
            continue
        times, causes = costs.pieces.get(index, (0, None))
        origin = piece.origin
        place = (origin.file, origin.line), origin.expansion
        runs[place] = max(times, runs.get(place, 0))
        for site in (link.site for link in origin.chain() if link.is_macro):
            # A loop in the macro does not make more calls, so only its first instruction counts.
            runs.setdefault(((site.file, site.line), site.expansion), times)
            if causes:
                calls[site.file, site.line].append(causes)
    passes: Counter[Line] = Counter()
    for (line, _), times in runs.items():
        passes[line] += times
    return passes, calls


def _margin(clocks: Causes, passes: int, frames: int, whole: int) -> Margin:
    if not clocks.elapsed:
        return NEVER_RAN
    per_frame, share = clocks.elapsed / max(frames, 1), clocks.elapsed / whole
    causes = ", ".join(
        f"{_CAUSE_NAMES.get(cause, cause)} {spent:,}"
        for cause in CAUSES
        if (spent := getattr(clocks, cause))
    )
    cycles = clocks.cycles / max(passes, 1)
    return Margin(
        f"{cycles:.{int(cycles < 100)}f}".removesuffix(".0"),
        f"{per_frame:,.0f}" if per_frame >= 1 else "<1",
        round(share, 2),
        f"Ran {count(passes, 'time')}, for {share:.1%} of the run. Clocks: {causes}.",
    )
