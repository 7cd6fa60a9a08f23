"""The readers of a log that only questions need. They are compiled apart from the profiler."""

from enum import IntEnum

from beamkit_emu.compiler import entry_point
from beamkit_emu.events import TraceState
from beamkit_emu.profiler import arrivals, call_paths, ledger
from beamkit_emu.profiler.state import Profiler


class Topic(IntEnum):
    ARRIVALS, COSTS, CALLS = range(3)


class Question:
    """Only the part for its topic is used, and so only that takes memory."""

    topic: int
    arrivals: arrivals.Arrivals
    ledger: ledger.Ledger
    paths: call_paths.CallPaths


@entry_point("the profiler of loops, costs and calls")
def read_log(question: Question, profiler: Profiler, trace: TraceState) -> None:
    """After the profiler has."""
    if question.topic == Topic.ARRIVALS:
        arrivals.read_log(question.arrivals, profiler, trace)
    elif question.topic == Topic.COSTS:
        ledger.read_log(question.ledger, profiler, trace)
    else:
        call_paths.read_log(question.paths, profiler, trace)
