"""The bytes for the Memory panel. A name is looked up each time, since a save may move it."""

from beamkit_asm.errors import KitError
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.source import printable
from kit.debugger import expressions
from kit.live.latest_messages import Json
from kit.machine.machine import Machine

SHOWN, MOST_SHOWN = 256, 2048


def memory_message(target: str, machine: Machine) -> Json:
    """A label shows its own bank or overlay. An address shows what the CPU sees."""
    try:
        place = expressions.place(target, machine)
    except KitError as error:
        return {"fault": str(error), "bytes": []}
    address, machine = place.addresses.start, place.owner(machine)
    length = min(len(place.addresses), MOST_SHOWN) if len(place.addresses) > 1 else SHOWN
    if not (location := place.locate(machine)):
        return _as_assembled(str(place.label), range(address, address + length), machine)
    name = f"{printable(target)}, at " if place.label else ""
    return _message(address, _read(location, length, machine), name + _place(location, machine))


def _read(location: Location, length: int, machine: Machine) -> bytes:
    """Stops at the end of a bank, since what follows is not in that bank."""
    model = machine.model
    if location.bank != NO_BANK:
        length = min(length, model.region_at(location).addresses.stop - location.address)
    return model.read_at(location, length)


def _place(location: Location, machine: Machine) -> str:
    address, is_out = Location(location.address), location != machine.model.locate(location.address)
    if location.bank == NO_BANK:
        return f"{address} in ordinary memory, which is switched out" if is_out else str(address)
    return f"{address} in bank {location.bank}, which is switched {'out' if is_out else 'in'}"


def _as_assembled(label: str, addresses: range, machine: Machine) -> Json:
    run = machine.program.run_of(label)
    assert run
    place = f"{printable(label)} is in an overlay that is not in memory. It was assembled as:"
    offset = max(addresses.start - run.addresses.start, 0)
    return _message(run.addresses.start + offset, run.data[offset:][: len(addresses)], place)


def _message(start: int, data: bytes, place: str) -> Json:
    return {"start": start, "bytes": list(data), "place": place}
