"""Finds the line of source that led a machine to where it has stopped."""

from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.model import Model
from beamkit_emu.tracing.trail import note_departure
from kit.errors import RunError
from kit.source_map.code_map import CodeMap


def with_source_line(error: RunError, model: Model[Any], code: CodeMap) -> RunError:
    """Blame the instruction that the CPU is at or, if it is not at one, the last that ran."""
    program, trail = code.program, model.state.trail
    here = code.identify(model, model.cpu.get_register("pc"))
    if code.is_instruction(model, here):
        return RunError(error.message, program.source_at(here))
    note_departure(model.state)
    if not trail.instruction:
        return error
    last = Location.unpack(trail.instruction)
    source, message = program.source_at(last), error.message
    if trail.is_interrupted:
        place = "this line" if source else program.describe(last)
        message += f"; an interrupt led there, as {place} was about to run"
    elif not source and last.address != here.address:
        message += f"; the program's last instruction was at {program.describe(last)}"
        message += f": {model.cpu.disassemble(last.address, model.code_at(last))}"
    if not source and trail.with_source:
        source = program.source_at(Location.unpack(trail.with_source))
        message += "; this is the last line of source that ran"
    return RunError(message, source)
