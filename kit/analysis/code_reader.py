"""Reads instructions one after another from a machine's memory."""

from collections.abc import Iterator
from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.model import Model
from beamkit_emu.tracing.trail import LONGEST_INSTRUCTION


def code_from(location: Location, model: Model[Any]) -> Iterator[tuple[Location, str]]:
    for address, code in instructions_from(location, model):
        yield location.at(address), model.cpu.disassemble(address, code)


def instructions_from(location: Location, model: Model[Any]) -> Iterator[tuple[int, bytes]]:
    """The address of each from a place to the end of its bank, and enough bytes for it."""
    addresses, data, _ = model.region_at(location)
    address, stored = location.address, data.data
    while address < addresses.stop:
        code = bytes(stored[address - addresses.start :][:LONGEST_INSTRUCTION])
        if len(code) < LONGEST_INSTRUCTION:
            code = model.code_at(location.at(address))
        yield address, code
        address += model.cpu.instruction_size(code[0])
