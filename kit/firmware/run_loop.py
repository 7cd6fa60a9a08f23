"""Drives compiled code in short slices, serving the operating system's calls between them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from beamkit_asm import checkpoints
from beamkit_emu.clock import Stop
from beamkit_emu.events import Logging
from beamkit_emu.model import Model
from beamkit_emu.state import NEVER
from kit.errors import RunError
from kit.firmware.base import Firmware
from kit.source_map import crash_line

# Signals wait for compiled code to return. This many clocks take a few milliseconds.
SLICE = 1_000_000
_FOR_PYTHON = Stop.JAMMED, Stop.UNKNOWN_CODE  # the Atari also stops as JAMMED to call its drive


class Observer(NamedTuple):
    logging: Logging
    read_log: Callable[[], None]


UNOBSERVED = Observer(Logging.OFF, lambda: None)


def slices(
    model: Model[Any],
    firmware: Firmware,
    end: int,
    last_frame: int,
    logging: Logging,
    ends_when_served: bool = False,
) -> Iterator[Stop]:
    """Run to the clock `end`, a frame or a breakpoint, pausing whenever there is a log to read."""
    state = model.state
    while state.clock < end and state.frame < last_frame:
        checkpoints.check()
        keys_due = firmware.recorded_keys.next_frame(state.frame)
        stop = model.advance(min(end, state.clock + SLICE), min(last_frame, keys_due), logging)
        if stop not in _FOR_PYTHON:
            _change_keys(model, firmware, keys_due)  # first, since the caller may not come back
        yield stop
        if stop is Stop.BREAKPOINT:
            return
        if stop in _FOR_PYTHON:
            _serve(model, firmware, stop)
            _change_keys(model, firmware, keys_due)
            if ends_when_served:
                return


def _serve(model: Model[Any], firmware: Firmware, stop: Stop) -> None:
    if firmware.other and model.state.limits.stop != stop:
        model, firmware = model.other() or model, firmware.other
    try:
        if stop is Stop.JAMMED:
            firmware.respond(model)
        else:
            firmware.code.stamp_at_pc(model)
    except RunError as error:
        if model.processor:
            error.message = f"on the {model.processor}, {error.message}"
        placed = crash_line.with_source_line(error, model, firmware.code)
        cause = firmware.likely_cause(model)
        raise RunError(f"{placed.message}; {cause}", placed.source) if cause else placed from None


def _change_keys(model: Model[Any], firmware: Firmware, due: int) -> None:
    if model.state.frame >= due:
        firmware.change_keys(model, firmware.recorded_keys.at(due))


def reaches(model: Model[Any], firmware: Firmware, seconds: int, *places: int | slice) -> bool:
    """Run a boot until the CPU is at one of `places`. Return False if the time runs out first."""
    for place in places:
        model.breakpoints[place] = 1
    stop = run(model, firmware, model.state.clock + seconds * model.clocks_per_second)
    model.breakpoints[:] = 0
    return stop is Stop.BREAKPOINT


def run(
    model: Model[Any],
    firmware: Firmware,
    end: int,
    last_frame: int = NEVER,
    observer: Observer = UNOBSERVED,
) -> Stop:
    stop = Stop.DEADLINE
    for stop in slices(model, firmware, end, last_frame, observer.logging):  # noqa: B007
        observer.read_log()
    return stop
