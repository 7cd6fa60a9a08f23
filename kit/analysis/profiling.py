"""Feeds a machine's log to the compiled profiler, and hands back the activations that it finds."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.annotations import Annotations
from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_emu.compiler import native
from beamkit_emu.events import Event, Logging
from beamkit_emu.model import Model
from beamkit_emu.profiler import queries, reader
from beamkit_emu.profiler.queries import Query, Topic
from beamkit_emu.profiler.state import ANNOTATED, LABELLED, WATCHED, Activation, Call, Profiler
from beamkit_emu.state import Block, Bytes, rows
from kit.analysis.annotation_rules import Rules
from kit.firmware.base import Firmware

Activations = NDArray[Any]  # of `beamkit_emu.profiler.state.Activation`

# What is timed: one place; handlers, and the labels in them; or nothing.
ProfileTarget = Location | Literal["handlers"] | None

_TRACE_FIELDS = (
    "skipping",
    "handler_stack",
    "routine_stack",
    "logged_stack",
    "is_stack_saved",
    "possible_tear_count",
)


class ProfileState(NamedTuple):
    """All that is needed to go on from the end of one run's log into the next's."""

    totals: Bytes
    calls: NDArray[Any]
    activations: Activations
    rules: NDArray[Any]
    trace: tuple[int, ...]
    possible_tears: NDArray[Any]


class Profile:
    def __init__(self, model: Model[Any], firmware: Firmware, target: ProfileTarget = None) -> None:
        self.model = model
        self.block = Block(Profiler)
        self.state, self._trace = self.block.state, model.state.trace
        self.start(firmware, target)

    def start(self, firmware: Firmware, target: ProfileTarget) -> None:
        """Begin to follow the machine from its present state."""
        program, state = firmware.code.program, self.state
        roles = np.asarray(state.roles)
        roles[:] = firmware.roles
        state.find_handlers = target == "handlers"
        self.logging = Logging.HANDLERS if state.find_handlers else Logging.INSTRUCTIONS
        self.rules = Rules(program.annotations if state.find_handlers else Annotations())
        if state.find_handlers:
            roles[np.array(list(program.labels.values()), np.int64) & ADDRESS_BITS] |= LABELLED
            targets = map(self.model.cpu.jump_target, map(Location, self.model.cpu.vector_names))
            roles[[each for each in targets if each is not None]] |= LABELLED  # even in an image
            roles[self.rules.addresses] |= ANNOTATED
            np.asarray(state.first_rule)[self.rules.addresses] = self.rules.firsts
        elif isinstance(target, Location):
            roles[target.address] |= WATCHED
            state.watched, state.watched_bits = target.packed, target.stated_bits
        self._query: Query | None = None
        state.hazard_totals.are_wanted = False
        self._table: Any = native.as_list(self.rules.table)
        self.restart()

    def restart(self) -> None:
        """Begin again from the machine's present state, with the same target."""
        self.model.begin_log()
        reader.start(self.state, self.model.state, self.model.cpu.stack_pointer)

    def ask(self, topic: Topic) -> Query:
        """Also gather a topic's figures from each later log."""
        self._query = Block(Query).state
        self._query.topic = topic
        return self._query

    def read_log(self) -> bool:
        """Take in the machine's log. True if `take_finished` must be called before the next."""
        reader.read_log(self.state, self._trace, self._table)
        if self._query:
            queries.read_log(self._query, self.state, self._trace)
        return reader.is_nearly_full(self.state)

    def findings(self) -> NDArray[Any]:
        """The hazards that the profiler has found in the last log, as events."""
        return rows(self.state.findings, Event, self.state.finding_count)

    def take_finished(self) -> Activations:
        finished = rows(self.state.finished, Activation, self.state.finished_count)
        self.state.finished_count = 0
        return finished.view(np.uint8).copy().view(finished.dtype)  # as bytes, which is faster

    def cut_short(self) -> None:
        """Call this after the last log. `take_finished` then gives the open activations too."""
        reader.cut_short(self.state)

    def save(self) -> ProfileState:
        state, trace = self.state, self.model.state.trace
        return ProfileState(
            self._totals.copy(),
            rows(state.calls, Call, state.depth + 1).copy(),
            rows(state.open, Activation, state.open_count).copy(),
            self.rules.table.copy(),
            tuple(getattr(trace, name) for name in _TRACE_FIELDS),
            rows(trace.possible_tears, Event, trace.possible_tear_count).copy(),
        )

    def resume(self, saved: ProfileState) -> None:
        """Go on from a saved state. The profile must have just been started."""
        state, trace = self.state, self.model.state.trace
        self._totals[:] = saved.totals
        state.finished_count = 0
        rows(state.calls, Call, len(saved.calls))[:] = saved.calls
        rows(state.open, Activation, len(saved.activations))[:] = saved.activations
        open_in_call = np.asarray(state.open_in_call)
        open_in_call[:] = 0
        open_in_call[saved.activations["address"] & ADDRESS_BITS] = saved.activations["call"]
        self.rules.resume(saved.rules)
        for name, value in zip(_TRACE_FIELDS, saved.trace, strict=True):
            setattr(trace, name, value)
        rows(trace.possible_tears, Event, len(saved.possible_tears))[:] = saved.possible_tears
        reader.read_requests(state, self.model.state)

    @property
    def _totals(self) -> Bytes:
        return self.block.between(None, "calls")
