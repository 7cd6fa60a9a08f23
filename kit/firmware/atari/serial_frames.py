"""The drive as a program meets it through POKEY: frames of bytes, each with a checksum."""

from beamkit_emu.machines.atari import serial_bus
from kit.firmware.atari.drive import PUT, WRITE, Drive
from kit.firmware.atari.errors import DeviceError
from kit.firmware.atari.workspace import Workspace

ACKNOWLEDGE, REFUSE, COMPLETE = b"A", b"N", b"C"


def checksum(data: bytes) -> bytes:
    """A sum in which each carry is added back."""
    return bytes([(sum(data) - 1) % 0xFF + 1 if any(data) else 0])


def serve(memory: Workspace, drive: Drive) -> None:
    state = memory.model.state
    frame, bus = serial_bus.frame(state), state.serial_bus
    is_whole = frame[-1:] == checksum(frame[:-1])
    if not bus.awaited:
        bus.command[:] = list(frame)
    device, command, low, high, _ = bus.command
    sector = high << 8 | low
    try:
        if bus.awaited and is_whole:
            drive.write(memory, sector, frame[:-1])
            serial_bus.answer(state, ACKNOWLEDGE + COMPLETE)
        elif bus.awaited:
            serial_bus.answer(state, REFUSE)
        elif not is_whole or not drive.answers_to(device):
            serial_bus.answer(state, b"")
        elif command in (WRITE, PUT):
            serial_bus.answer(state, ACKNOWLEDGE, len(drive.read(memory, sector)) + 1)
        else:
            data = drive.answer(memory, command, sector)
            serial_bus.answer(state, ACKNOWLEDGE + COMPLETE + data + checksum(data))
    except DeviceError:
        serial_bus.answer(state, REFUSE)
