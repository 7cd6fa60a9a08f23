"""Finds where a step over or out will end, by running a spare machine under the profiler."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.program import Program
from beamkit_asm.source import Expansion, Origin
from beamkit_emu.events import Logging
from beamkit_emu.stack_levels import height_above
from beamkit_emu.state import NEVER
from kit.analysis.profiling import Profile
from kit.debugger import source_lines
from kit.debugger.breakpoints import ArrivalBreakpoint
from kit.debugger.open_calls import instructions_of, is_system
from kit.errors import RunError
from kit.firmware import run_loop
from kit.machine.machine import Machine

RTI = 0x40


class Instructions(NamedTuple):
    """Instructions that will run, leaving out those inside new calls and interrupts."""

    clocks: NDArray[Any]  # as each begins
    locations: NDArray[Any]
    has_returned: NDArray[Any]  # whether the present routine has returned by then
    may_stop: NDArray[Any]  # it is in the program, or in the system after an interrupt's RTI


def over(machine: Machine, by_source: bool, end: int) -> ArrivalBreakpoint | None:
    """Where a step over ends, or None if that is not before the clock `end`."""
    program = machine.program
    is_in_system = machine.firmware.owns(machine.identify(machine.cpu.pc))
    for run in _ahead(machine, end):
        indexes = np.flatnonzero(run.may_stop | is_in_system)
        if found := _first(run, indexes, lambda at: not by_source or _ends_line(at, program)):
            return found
    return None


def out(machine: Machine, end: int) -> ArrivalBreakpoint | None:
    """Where the innermost macro, routine, system call or interrupt ends."""
    here, program = machine.identify(machine.cpu.pc), machine.program
    macro = _macro_of(program.source_at(here))
    needs_return = not (macro or machine.firmware.owns(here))

    def is_outside(location: Location) -> bool:
        source = program.source_at(location)
        return not (macro and source and macro in source.chain())

    for run in _ahead(machine, end):
        indexes = np.flatnonzero(run.may_stop & (run.has_returned | (not needs_return)))
        if found := _first(run, indexes, is_outside):
            return found
    return None


def _macro_of(source: Origin | None) -> Expansion | None:
    return next((each for each in source.chain() if each.is_macro), None) if source else None


def _ends_line(location: Location, program: Program) -> bool:
    """Whether a step by source stops here. In code with no source, each instruction does."""
    piece = source_lines.piece_at(program, location)
    return not piece or any(each is piece for each in program.line_starts.get(piece.address, ()))


def _first(
    run: Instructions, indexes: NDArray[Any], is_end: Callable[[Location], bool]
) -> ArrivalBreakpoint | None:
    _, firsts = np.unique(run.locations[indexes], return_index=True)
    for index in indexes[np.sort(firsts)]:
        if is_end(location := Location.unpack(run.locations[index])):
            return ArrivalBreakpoint(location.address & ADDRESS_BITS, int(run.clocks[index]))
    return None


def _ahead(machine: Machine, end: int) -> Iterator[Instructions]:
    """Yields a log's worth at a time, after the present instruction and up to any crash."""
    firmware, model = machine.firmware, machine.spare().model
    profile, stack = Profile(model, firmware), model.cpu.stack_pointer
    clock, depth, has_returned, has_resumed = machine.clock, 0, False, False
    to_skip = 0 if model.cpu.is_halted else 1
    with suppress(RunError):
        for _ in run_loop.slices(model, firmware, end, NEVER, Logging.INSTRUCTIONS):
            events, depths = instructions_of(profile)
            flows, opcodes = events["value"], events["opcode"]
            clocks, depths = np.append(clock, events["clock"]), np.append(depth, depths)
            is_waiting = (flows == Flow.HALT) & (opcodes == 0)
            is_own = (depths[:-1] == 0) & (flows != Flow.INTERRUPT) & ~is_waiting
            returns = is_own & (flows == Flow.RETURN)
            pointers = events["detail"][returns].tolist()
            returns[returns] = [height_above(stack, each) > 0 for each in pointers]
            returned = np.logical_or.accumulate(np.append(has_returned, returns))
            resumed = np.logical_or.accumulate(
                np.append(has_resumed, returns & (opcodes & 0xFF == RTI))
            )
            may_stop = ~is_system(events["instruction"], firmware) | resumed[:-1]
            own = np.flatnonzero(is_own)
            own, to_skip = own[to_skip:], 0 if len(own) else to_skip
            yield Instructions(
                clocks[own], events["instruction"][own], returned[own], may_stop[own]
            )
            clock, depth = clocks[-1], depths[-1]
            has_returned, has_resumed = returned[-1], resumed[-1]
