"""Lets the CPU run freely in RAM, where each cycle takes two clocks."""

from beamkit_emu.cpu.mos6502 import free_running
from beamkit_emu.cpu.mos6502.free_running import NOWHERE
from beamkit_emu.machines.electron import bus, video
from beamkit_emu.machines.electron.board import RAM_END, Board


def place_to_read(m: Board, address: int) -> int:
    return address if address < RAM_END else NOWHERE


def place_to_write(m: Board, address: int) -> int:
    return address if address < RAM_END and not video.is_ahead_of_beam(m, address) else NOWHERE


def free_cycles(m: Board) -> int:
    return (min(m.ram_event, m.limits.deadline) - m.clock) >> 1


def spend(m: Board, cycles: int) -> None:
    """Only the first may have to wait for a 1 MHz cycle to start."""
    bus.take_slow_cycle(m)
    m.clock += 2 * (cycles - 1)
    m.trace.stalled += cycles - 1


WIRING = free_running.NMOS | {
    free_running.place_to_read: place_to_read,
    free_running.place_to_write: place_to_write,
    free_running.free_cycles: free_cycles,
    free_running.spend: spend,
}
