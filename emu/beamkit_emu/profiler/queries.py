"""The readers of a log that only some analyses need. They are compiled apart from the profiler."""

from enum import IntEnum

from beamkit_emu.compiler import entry_point
from beamkit_emu.events import TraceState
from beamkit_emu.profiler import arrivals, call_paths, cost_totals
from beamkit_emu.profiler.state import Profiler


class Topic(IntEnum):
    ARRIVALS, COSTS, CALLS = range(3)


class Query:
    """Only the part for its topic is used, and so only that takes memory."""

    topic: int
    arrivals: arrivals.Arrivals
    costs: cost_totals.CostTotals
    paths: call_paths.CallPaths


@entry_point("the profiler of loops, costs and calls")
def read_log(query: Query, profiler: Profiler, trace: TraceState) -> None:
    """Call this after the profiler has read the same log."""
    if query.topic == Topic.ARRIVALS:
        arrivals.read_log(query.arrivals, profiler, trace)
    elif query.topic == Topic.COSTS:
        cost_totals.read_log(query.costs, profiler, trace)
    else:
        call_paths.read_log(query.paths, profiler, trace)
