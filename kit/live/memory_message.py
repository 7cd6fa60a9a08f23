"""The bytes for the Memory panel. A name is looked up each time, since a save may move it."""

from beamkit_asm.errors import KitError
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.source import printable
from kit.live.latest_messages import Json
from kit.machine.machine import Machine
from kit.source_map.labels import address_of

SHOWN = 256


def at(target: str | int, machine: Machine) -> Json:
    """A label shows its own bank or overlay. An address shows what the CPU sees."""
    program, model = machine.program, machine.model
    try:
        address = address_of(target, program, model)
    except KitError as error:
        return {"fault": str(error), "bytes": []}
    location = model.locate(address)
    if isinstance(target, str) and program.has_symbol(target):
        if not (found := machine.firmware.code.find(model, target)):
            return _as_assembled(target, address, machine)
        location = found
    name = f"{printable(target)}, at " if isinstance(target, str) else ""
    return _message(address, _read(location, machine), name + _place(location, machine))


def _read(location: Location, machine: Machine) -> bytes:
    """It stops at the end of a bank, since what follows is of no bank or of another."""
    model, length = machine.model, SHOWN
    if location.bank != NO_BANK:
        length = min(length, model.region_at(location).addresses.stop - location.address)
    return model.read_at(location, length)


def _place(location: Location, machine: Machine) -> str:
    address, is_out = Location(location.address), location != machine.model.locate(location.address)
    if location.bank == NO_BANK:
        return f"{address} in ordinary memory, which is switched out" if is_out else str(address)
    return f"{address} in bank {location.bank}, which is switched {'out' if is_out else 'in'}"


def _as_assembled(label: str, address: int, machine: Machine) -> Json:
    run = machine.program.run_of(label)
    assert run
    place = f"{printable(label)} is in an overlay that is not in memory. It was assembled as:"
    return _message(address, run.data[address - run.addresses.start :][:SHOWN], place)


def _message(start: int, data: bytes, place: str) -> Json:
    return {"start": start, "bytes": list(data), "place": place}
