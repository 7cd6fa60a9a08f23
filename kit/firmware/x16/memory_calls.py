"""The calls on memory that Python serves. The others are in `memory.asm`."""

from binascii import crc_hqx

from beamkit_emu.cpu.mos6502.registers import flagged
from beamkit_emu.machines.x16 import memory_map
from kit.firmware.memory import read_wrapping
from kit.firmware.x16 import lzsa, transfers
from kit.firmware.x16.workspace import Calls, Workspace


def checksum(workspace: Workspace) -> int:
    address, count = workspace.addresses(2)
    read = transfers.read_from_port if transfers.is_port(address) else read_wrapping
    workspace.set_words("r2", [crc_hqx(read(workspace.model, address, count), 0xFFFF)])
    return 80 * count


def decompress(workspace: Workspace) -> int:
    """memory_decompress. It leaves r0 and r1 just past the ends of the source and the output."""
    source, target = workspace.addresses(2)
    addresses = iter(range(source, 0x10000))
    data = lzsa.unpack(map(workspace.model.peek, addresses))
    workspace.set_words("r0", [next(addresses, 0), transfers.write(workspace.model, target, data)])
    return 60 * len(data)


def fetch(workspace: Workspace) -> int:
    cpu = workspace.cpu
    with workspace.in_bank(cpu.x):
        cpu.a = flagged(cpu, memory_map.load(workspace.model.state, _indirect(workspace, cpu.a)))
    return 60


def stash(workspace: Workspace) -> int:
    cpu = workspace.cpu
    with workspace.in_bank(cpu.x):
        transfers.write(
            workspace.model, _indirect(workspace, workspace["stash_pointer"]), bytes([cpu.a])
        )
    return 40


def _indirect(workspace: Workspace, pointer: int) -> int:
    low, high = read_wrapping(workspace.model, pointer, 2)
    return ((high << 8 | low) + workspace.cpu.y) & 0xFFFF


CALLS: Calls = {0xFEEA: checksum, 0xFEED: decompress, 0xFF74: fetch, 0xFF77: stash}
