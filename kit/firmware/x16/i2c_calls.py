"""The calls for I2C and for the clock that is on it. They pass whole bytes to the devices."""

from beamkit_emu.chips import mcp7940
from beamkit_emu.cpu.mos6502.registers import flagged
from beamkit_emu.machines.x16 import port_a
from beamkit_emu.machines.x16.board import CLOCKS_PER_SECOND
from kit.firmware.memory import read_wrapping
from kit.firmware.x16 import transfers
from kit.firmware.x16.errors import unsupported
from kit.firmware.x16.keyboard import Keyboard
from kit.firmware.x16.workspace import Calls, Workspace

BYTE_CYCLES, NO_ANSWER, CENTURY = 400, 0xEE, 100
# For each of the clock's registers: its place from r0L on, and the bits that hold its digits.
_FIELDS = (5, 0x7F), (4, 0x7F), (3, 0x3F), (7, 0x07), (2, 0x3F), (1, 0x1F), (0, 0xFF)


def read_byte(workspace: Workspace) -> int:
    cpu = workspace.cpu
    _send(workspace, cpu.x, bytes([cpu.y]))
    cpu.a = flagged(cpu, (_receive(workspace, cpu.x, 1) or [NO_ANSWER])[0])
    return 4 * BYTE_CYCLES


def write_byte(workspace: Workspace) -> int:
    cpu = workspace.cpu
    _send(workspace, cpu.x, bytes([cpu.y, cpu.a]))
    return 3 * BYTE_CYCLES


def read_batch(workspace: Workspace) -> int:
    address, count = workspace.addresses(2)
    write = transfers.write_to_port if workspace.cpu.carry else transfers.write
    write(workspace.model, address, _receive(workspace, workspace.cpu.x, count))
    return count * BYTE_CYCLES


def write_batch(workspace: Workspace) -> int:
    address, count = workspace.addresses(2)
    read = transfers.read_from_port if workspace.cpu.carry else read_wrapping
    _send(workspace, workspace.cpu.x, read(workspace.model, address, count))
    workspace.set_words("r2", [0 if workspace.cpu.carry else count])
    return count * BYTE_CYCLES


def get_date_and_time(workspace: Workspace) -> int:
    _send(workspace, mcp7940.ADDRESS, bytes([mcp7940.SECONDS]))
    fields = workspace.array("r0", 8)
    fields[:] = 0
    for (place, mask), value in zip(_FIELDS, _receive(workspace, mcp7940.ADDRESS, 7), strict=True):
        fields[place] = (
            10 * ((value & mask) >> 4) + (value & mask & 15) + CENTURY * (not place)
        ) & 0xFF
    return 30 * BYTE_CYCLES


def set_date_and_time(workspace: Workspace) -> int:
    fields = workspace.array("r0", 8).tolist()
    values = [int(str(fields[place] % CENTURY), 16) & mask for place, mask in _FIELDS]
    values[mcp7940.SECONDS] |= mcp7940.STARTED
    _send(workspace, mcp7940.ADDRESS, bytes([mcp7940.SECONDS, *values]))
    return 30 * BYTE_CYCLES


def _select(workspace: Workspace, device: int, is_read: bool) -> bool:
    """The carry is set if nothing answers."""
    state = workspace.model.state
    answers = port_a.select(
        state.peripherals, device << 1 | is_read, state.clock // CLOCKS_PER_SECOND
    )
    workspace.cpu.carry = int(not answers)
    return answers


def _send(workspace: Workspace, device: int, data: bytes) -> None:
    port = workspace.model.state.peripherals
    for value in data if _select(workspace, device, False) else b"":
        port_a.send(port, value)
    if port.was_refused:
        raise unsupported("the SMC's power, reset and NMI, or the clock's alarms and 12 hours")


def _receive(workspace: Workspace, device: int, count: int) -> bytes:
    port = workspace.model.state.peripherals
    data = bytes(port_a.receive(port) for _ in range(count * _select(workspace, device, True)))
    Keyboard(workspace).show_hardware()
    return data


CALLS: Calls = {
    0xFEB4: read_batch,
    0xFEB7: write_batch,
    0xFEC6: read_byte,
    0xFEC9: write_byte,
    0xFF4D: set_date_and_time,
    0xFF50: get_date_and_time,
}
