"""How far one step goes. Where a step ends does not depend on where in its unit it began."""

from typing import Any, Literal, NamedTuple, get_args

from beamkit_emu.clock import Stop
from beamkit_emu.model import Model
from beamkit_emu.model.video import Video
from beamkit_emu.state import NEVER
from kit.debugger import source_lines
from kit.debugger.history import Checkpoint, History
from kit.errors import RunError, UsageError
from kit.firmware import run_loop
from kit.machine.driver import DEFAULT_LIMIT_SECONDS
from kit.machine.machine import Machine

Unit = Literal["instruction", "source", "line", "frame"]

FIRST_LOOK_BACK = 64  # clocks


class StepTarget(NamedTuple):
    clock: int = NEVER
    frame: int = NEVER


def checked_unit(unit: object) -> Unit:
    units: tuple[Unit, ...] = get_args(Unit)
    if unit not in units:
        raise UsageError(f"a step is one of {', '.join(map(repr, units))}, not {unit!r}")
    return units[units.index(unit)]


def video_of(model: Model[Any]) -> Video[Any]:
    if model.video is None:
        raise UsageError("a machine with no screen has no beam")
    return model.video


def end_of(unit: Unit, machine: Machine) -> StepTarget:
    """The end of the present scan line or frame."""
    if unit == "frame":
        return StepTarget(frame=machine.frame + 1)
    length = video_of(machine.model).raster.line_clocks
    return StepTarget(clock=machine.clock + length - machine.beam[1] % length)


def limit_of(machine: Machine) -> int:
    """The clock at which a move with no end of its own gives up."""
    return machine.clock + DEFAULT_LIMIT_SECONDS * machine.model.clocks_per_second


def ignore_breakpoint_here(machine: Machine) -> None:
    """Let the machine pass any breakpoint on the instruction that it has stopped at."""
    machine.model.state.last_break = machine.clock + 1


def next_instruction(machine: Machine, end: int) -> bool:
    """Run until another instruction is about to start, past any halt or interrupt entry."""
    model = machine.model
    ignore_breakpoint_here(machine)
    model.breakpoints[:] = 1
    try:
        return run_loop.run(model, machine.firmware, end) is Stop.BREAKPOINT
    finally:
        model.breakpoints[:] = 0


def next_source_line(machine: Machine, end: int) -> bool:
    """Run until a line of source is about to start. False if `end` comes first."""
    model, starts = machine.model, source_lines.starts(machine.program)
    model.breakpoints[list(starts)] = 1
    try:
        ignore_breakpoint_here(machine)
        while run_loop.run(model, machine.firmware, end) is Stop.BREAKPOINT:
            # Another overlay may be at the address.
            there = source_lines.piece_at(machine.program, machine.identify(machine.cpu.pc))
            if any(piece is there for piece in starts[machine.cpu.pc]):
                return True
            ignore_breakpoint_here(machine)
        return False
    finally:
        model.breakpoints[:] = 0


def go_back(unit: Unit, history: History) -> bool:
    """Go to the last place where a step ends, or else to the start. False if already there."""
    machine, now = history.machine, history.machine.clock
    if unit == "line":
        video_of(machine.model)
    for checkpoint in history.backwards():
        if _go_back_in(checkpoint, unit, history, min(checkpoint.end, now - 1)):
            return True
    history.seek(history.unbroken()[0].start)
    return machine.clock < now


def _go_back_in(checkpoint: Checkpoint, unit: Unit, history: History, latest: int) -> bool:
    """Looks ever further back, since a CPU may have been halted for a long time."""
    machine = history.machine
    reach = latest if unit == "frame" else FIRST_LOOK_BACK
    while latest > checkpoint.start:
        earliest = max(checkpoint.start, latest - reach)
        history.replay(checkpoint, earliest - 1)
        places = [machine.clock]
        while _step_once(unit, machine, latest):
            places.append(machine.clock)
        if len(places) > 1:
            history.replay(checkpoint, places[-2])
            _step_once(unit, machine, latest)
            if any(each.start == machine.clock for each in history.checkpoints):
                history.seek(machine.clock)  # for the keys or pokes that came at this moment
            return True
        latest, reach = min(latest, places[0]) if earliest > checkpoint.start else 0, 4 * reach
    return False


def _step_once(unit: Unit, machine: Machine, latest: int) -> bool:
    """Take one step, and say whether it ended by the clock `latest`."""
    try:
        if unit == "instruction":
            return next_instruction(machine, latest + 1)
        if unit == "source":
            return next_source_line(machine, latest + 1)
        target = end_of(unit, machine)
        run_loop.run(machine.model, machine.firmware, min(target.clock, latest + 1), target.frame)
    except RunError:  # the crash from which the user is stepping back
        return False
    return machine.clock <= latest
