"""The parts of an expression that stand for something in a machine: names, and memory."""

from collections.abc import Callable
from typing import NamedTuple

from beamkit_asm.location import Location
from kit.errors import UsageError
from kit.machine.machine import Machine
from kit.machine.registers import checked_value
from kit.source_map.labels import address_of, may_share_its_address


class Moment(NamedTuple):
    """What an expression is evaluated against."""

    machine: Machine
    address: int = 0  # of the access that a breakpoint has met
    value: int = 0


class Term(NamedTuple):
    """An expression, with its names looked up in one build."""

    at: Callable[[Moment], int]
    is_fixed: bool = False  # it reads no register and no memory
    label: str | None = None  # its first label, which gives an address its bank and processor
    store: Callable[[Machine, int], None] | None = None  # if it can be assigned to


_STATE: dict[str, Callable[[Moment], int]] = {
    "beam.frame": lambda now: now.machine.frame,
    "beam.line": lambda now: now.machine.beam[0],
    "beam.clock": lambda now: now.machine.beam[1],
}
_ACCESS: dict[str, Callable[[Moment], int]] = {
    "hit.address": lambda now: now.address,
    "hit.value": lambda now: now.value,
}


def fixed(value: int, label: str | None = None) -> Term:
    return Term(lambda now: value, True, label)


def named(written: str, machine: Machine, has_access: bool = False) -> Term:
    """Look a name up in the program and then in the machine. `cpu.x` means only the register."""
    name = written.replace("::", ".")
    program, is_register = machine.program, name.lower() in dir(machine.cpu)
    if not (name in program.symbols if is_register else program.has_symbol(name)):
        own = _of_machine(machine, has_access)
        for full in name, *(f"{group}.{name}" for group in ("cpu", "beam", "hit")):
            if full.lower() in own:
                return own[full.lower()]
    return symbol(name, machine)


def symbol(name: str, machine: Machine) -> Term:
    owner = machine.owner_of(name)
    program = owner.program
    value = program.symbols.get(name)
    if name not in program.labels and isinstance(value, int | float):
        return fixed(int(value), name if 0 <= value <= 0xFFFF else None)
    return fixed(address_of(name, program, owner.model), name)


def _of_machine(machine: Machine, has_access: bool) -> dict[str, Term]:
    reads = _STATE | _ACCESS if has_access else _STATE
    flags = machine.model.cpu.flags
    return {
        **{name: Term(read) for name, read in reads.items()},
        **{f"cpu.{name}": _register(name) for name in dir(machine.cpu)},
        **{f"cpu.{name}": _flag(*bit) for name, bit in flags.items()},
    }


def _register(name: str) -> Term:
    return Term(
        lambda now: now.machine.model.cpu.get_register(name),
        store=lambda machine, value: setattr(machine.cpu, name, value),
    )


def _flag(register: str, mask: int) -> Term:
    def store(machine: Machine, value: int) -> None:
        others = machine.model.cpu.get_register(register) & ~mask
        machine.model.cpu.set_register(register, others | mask * checked_value(value, 1, "a flag"))

    return Term(
        lambda now: int(bool(now.machine.model.cpu.get_register(register) & mask)), store=store
    )


def memory(address: Term, length: int) -> Term:
    """The number in `length` bytes at an address, with the low byte first."""

    def place(now: Moment) -> Place:
        return Place.of(address.at(now), length, address.label)

    def store(machine: Machine, value: int) -> None:
        what = "a byte" if length == 1 else "a word"
        data = checked_value(value, 256**length - 1, what).to_bytes(length, "little")
        place(Moment(machine)).write(machine, data)

    return Term(lambda now: int.from_bytes(place(now).read(now.machine), "little"), store=store)


class Place(NamedTuple):
    """A range of addresses. With a label it is in that label's bank, even if switched out."""

    addresses: range
    label: str | None = None

    @classmethod
    def of(cls, start: int, length: int, label: str | None) -> "Place":
        for address in start, start + length - 1:
            if address not in range(0x10000):
                raise UsageError(f"{address} is not an address")
        return cls(range(start, start + length), label)

    def owner(self, machine: Machine) -> Machine:
        return machine.owner_of(self.label)

    def locate(self, machine: Machine) -> Location | None:
        """Where its first byte is, or None if that is in an overlay that is not in memory."""
        owner, start = self.owner(machine), self.addresses.start
        model, code = owner.model, owner.firmware.code
        if not (self.label and may_share_its_address(self.label, code, model)):
            return model.locate(start)
        found = code.find(model, self.label)
        if found and start not in model.region_at(found).addresses:
            return model.locate(start)
        return found and found.at(start)

    def is_switched_in(self, machine: Machine) -> bool:
        return self.locate(machine) == self.owner(machine).model.locate(self.addresses.start)

    def read(self, machine: Machine) -> bytes:
        return self.owner(machine).model.read_at(self._in_memory(machine), len(self.addresses))

    def write(self, machine: Machine, data: bytes) -> None:
        try:
            self.owner(machine).model.write_at(self._in_memory(machine), data)
        except ValueError as error:
            raise UsageError(str(error)) from None

    def _in_memory(self, machine: Machine) -> Location:
        if (location := self.locate(machine)) is None:
            raise UsageError(f"{self.label!r} is in an overlay that is not in memory")
        return location
