"""The bytes for the Memory panel. A name is looked up each time, since a save may move it."""

from beamkit_asm.errors import KitError
from kit.live.board import Json
from kit.machine import Machine
from kit.views import address_of

SHOWN = 256


def at(target: str | int, machine: Machine) -> Json:
    try:
        start = address_of(target, machine.program, machine.model)
    except KitError as error:
        return {"fault": str(error), "bytes": []}
    data = machine.model.read_block(start, min(start + SHOWN, len(machine.memory)))
    return {"start": start, "bytes": list(data)}
