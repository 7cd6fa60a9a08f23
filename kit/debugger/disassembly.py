"""Memory as instructions, with labels for the addresses in them."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from kit.debugger import source_lines
from kit.machine.machine import Machine

LONGEST = 3  # bytes in an instruction
SYNC_BYTES = 16  # disassembly from a wrong start is usually in step again after this many


class Instruction(NamedTuple):
    location: Location
    data: bytes
    text: str
    label: str | None
    source: Origin | None

    def __str__(self) -> str:
        return f"{self.location}  {self.data.hex(' ').upper():8}  {self.label or '':12} {self.text}"


def around(machine: Machine, start: Location, before: int, count: int) -> list[Instruction]:
    """Up to `before` instructions that lead to `start`, and then `count` from there on."""
    earliest = max(0, start.address - LONGEST * before - SYNC_BYTES) if before else start.address
    for address in range(earliest, start.address + 1):
        places = _places(machine, start, address)
        lead = list(takewhile(lambda each: each[0].address < start.address, places))
        if not lead or lead[-1][0].address + lead[-1][1] == start.address:
            break
    chosen = [*lead[-before:], *islice(_places(machine, start, start.address), count)]
    return [_instruction(machine, *each) for each in chosen]


def text_at(machine: Machine, location: Location) -> str:
    """A built-in system calls Python with JAM or STP, which would look like a crash."""
    cpu = machine.model.cpu
    code = machine.model.code_at(location)
    text = cpu.disassemble(location.address, code)
    is_trap = machine.firmware.owns(location) and text in ("JAM", "STP")
    return "(system call)" if is_trap else text


def _places(machine: Machine, start: Location, address: int) -> Iterator[tuple[Location, int]]:
    """The location and size of each instruction from `address`, in the bank of `start`."""
    model, program = machine.model, machine.program
    is_out = start.bank != model.locate(start.address).bank
    own = model.region_at(start).addresses if is_out else range(0)
    while address < 0x10000:
        location = start.at(address) if address in own else machine.identify(address)
        piece = source_lines.piece_at(program, location)
        size = model.cpu.instruction_size(model.code_at(location)[0])
        if piece:
            size = min(piece.address + len(piece.data) - address, LONGEST)
        yield location, size
        address += size


def _instruction(machine: Machine, location: Location, size: int) -> Instruction:
    program, model = machine.program, machine.model
    data, source = model.code_at(location)[:size], program.source_at(location)
    piece = source_lines.piece_at(program, location)
    if piece and not source_lines.is_instruction_at(piece, location):
        text = "(data)"
    else:
        text = re.sub(
            model.cpu.address_pattern,
            lambda found: _name_of(machine, int(found[1], 16), location) or found[0],
            text_at(machine, location),
        )
    return Instruction(location, data, text, _name_of(machine, location.address, location), source)


def _name_of(machine: Machine, address: int, near: Location) -> str | None:
    program, model = machine.program, machine.model
    is_switched_out = near.bank != model.locate(near.address).bank
    is_same_bank = is_switched_out and address in model.region_at(near).addresses
    location = Location(address, near.bank) if is_same_bank else model.locate(address)
    if machine.firmware.owns(location) and address in program.memory_map.calls:
        return program.memory_map.calls[address]
    return program.label_at(location) or model.register_name(address)
