"""Moving blocks of bytes between Python and the machine, as the KERNAL's calls do."""

from beamkit_emu.chips.vera.registers import DATA0, DATA1
from beamkit_emu.machines.x16 import memory_map
from beamkit_emu.machines.x16.board import BANKED_RAM, RAM_BANK, ROM, VERA, VIAS
from beamkit_emu.machines.x16.model import CommanderX16
from kit.errors import RunError
from kit.firmware.memory import read_wrapping
from kit.firmware.x16.video import Video


def is_port(address: int) -> bool:
    return VIAS <= address < BANKED_RAM


def write_across_banks(model: CommanderX16, address: int, data: bytes) -> int:
    """Write, going on in the next bank at the end of banked RAM. Return the next address."""
    if address >= ROM:
        raise RunError(f"{len(data):,} bytes cannot be put at ${address:04X}, which is in ROM")
    if address < BANKED_RAM and address + len(data) > VIAS:
        raise RunError(f"{len(data):,} bytes at ${address:04X} run past the end of low RAM")
    while address + len(data) >= ROM:
        model.write_block(address, data[: ROM - address])
        address, data = BANKED_RAM, data[ROM - address :]
        _next_bank(model)
    model.write_block(address, data)
    return address + len(data)


def read_across_banks(model: CommanderX16, address: int, count: int) -> bytes:
    data = b""
    while BANKED_RAM <= address < ROM <= address + count:
        data += model.read_block(address, ROM)
        address, count = BANKED_RAM, count - (ROM - address)
        _next_bank(model)
    return data + read_wrapping(model, address, count)


def write(model: CommanderX16, address: int, data: bytes) -> int:
    """Write to a port, or to the memory that is switched in. Return the next address."""
    if is_port(address):
        write_to_port(model, address, data)
        return address
    if address < ROM:
        model.write_block(address, data[: ROM - address])
    return (address + len(data)) & 0xFFFF


def write_to_port(model: CommanderX16, address: int, data: bytes) -> None:
    if address - VERA in (DATA0, DATA1):
        Video(model).send(data, address - VERA)
    else:
        for value in data:
            memory_map.store(model.state, address, value)


def read_from_port(model: CommanderX16, address: int, count: int) -> bytes:
    return bytes(memory_map.load(model.state, address) for _ in range(count))


def _next_bank(model: CommanderX16) -> None:
    model.memory[RAM_BANK] = (model.peek(RAM_BANK) + 1) & 0xFF
