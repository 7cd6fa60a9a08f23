"""Feeds a machine's log to the compiled profiler, and hands back the activations that it finds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_emu.model import Model
from beamkit_emu.profiler import stack
from beamkit_emu.profiler.state import LABELLED, WATCHED, Activation, Profiler
from beamkit_emu.state import Block, rows
from beamkit_emu.system import Event, Kind

Activations = NDArray[Any]  # of `beamkit_emu.profiler.state.Activation`


class Profile:
    def __init__(self, model: Model[Any], roles: NDArray[np.uint8]) -> None:
        self.model = model
        self.system_roles = roles
        self.block = Block(Profiler)
        self.state = self.block.state

    def start(self, labels: Iterable[int] | None = None) -> None:
        """Follow the machine from here. Given `labels`, time handlers and the labels in them."""
        roles = np.asarray(self.state.roles)
        roles[:] = self.system_roles
        roles[[address for address in labels or () if address <= 0xFFFF]] |= LABELLED
        self.state.find_handlers = labels is not None
        stack.start(self.state, self.model.state, self.model.stack_pointer)

    def watch(self, location: int) -> None:
        """Time a location wherever it is reached."""
        self.state.roles[location & 0xFFFF] |= WATCHED
        self.state.watched_bank = location >> 16

    def digest(self) -> bool:
        """Take in the machine's log. True if `drain` must be called before the next."""
        stack.digest(self.block.box, self.model.probe_box)
        return stack.needs_draining(self.state)

    def findings(self) -> NDArray[Any]:
        """The hazards of handlers in the last log, as events."""
        return rows(self.state.findings, Event, self.state.finding_count)

    def drain(self) -> Activations:
        finished = rows(self.state.finished, Activation, self.state.finished_count)
        self.state.finished_count = 0
        return finished.view(np.uint8).copy().view(finished.dtype)  # else it goes field by field

    def last_instructions(self) -> tuple[NDArray[Any], NDArray[np.int32], NDArray[np.int32]]:
        """The last log's instructions, with their cycles and how many interrupts deep each was."""
        events = self.model.events()
        chosen = np.flatnonzero(events["kind"] == Kind.INSTRUCTION)
        cycles, nesting = np.asarray(self.state.cycles_of), np.asarray(self.state.nesting_of)
        return events[chosen], cycles[chosen], nesting[chosen]
