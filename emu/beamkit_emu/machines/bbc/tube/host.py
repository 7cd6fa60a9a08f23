"""The Tube on the Model B's bus, and the loop that runs the two processors in step."""

from beamkit_emu.chips import tube_ula
from beamkit_emu.compiler import hot, pin
from beamkit_emu.cpu import trace_pins
from beamkit_emu.cpu.mos6502 import core
from beamkit_emu.machines.bbc import video
from beamkit_emu.machines.bbc.board import Board
from beamkit_emu.machines.bbc.memory_map import TUBE
from beamkit_emu.machines.bbc.tube import parasite
from beamkit_emu.machines.bbc.tube.parasite import Parasite

HOST_MHZ, PARASITE_MHZ = 2, 3
TUBE_SOURCE = 7  # a bit of `System.requests` that the VIAs leave free


class HostBoard(Board):
    parasite: Parasite


@pin
def read_own_io(m: Board, address: int) -> int:
    """Read as the board does when it has no second processor."""
    raise NotImplementedError


@pin
def write_own_io(m: Board, address: int, value: int) -> None:
    raise NotImplementedError


def read_io(m: HostBoard, address: int) -> int:
    if address < TUBE:
        return read_own_io(m, address)
    value = tube_ula.host_read(m.parasite.ula, address & 7)
    if address & 1:
        follow_ula(m)
    return value


def write_io(m: HostBoard, address: int, value: int) -> None:
    if address < TUBE:
        write_own_io(m, address, value)
    else:
        tube_ula.host_write(m.parasite.ula, address & 7, value)
        follow_ula(m)


@hot
def follow_ula(m: HostBoard) -> None:
    parasite.follow_ula(m.parasite)
    follow_interrupt(m)


@hot
def follow_interrupt(m: HostBoard) -> None:
    request = tube_ula.interrupts_host(m.parasite.ula) * (1 << TUBE_SOURCE)
    if request != m.other_requests & 1 << TUBE_SOURCE:
        m.other_requests ^= 1 << TUBE_SOURCE
        m.next_event = 0


@hot
def share_beam(m: HostBoard) -> None:
    """Copy the frame and line to the parasite, for its events. It may be a few clocks behind."""
    other = m.parasite
    if m.clock >= m.video.line_due:
        video.catch_up(m)
    other.frame, other.line = m.frame, m.line
    other.line_start = min(other.clock, m.line_start * PARASITE_MHZ // HOST_MHZ)


def run_both(m: HostBoard) -> None:
    """Run one instruction on whichever is behind.

    So the order never depends on where a run pauses.
    """
    other = m.parasite
    while not m.limits.stop | other.limits.stop:
        if m.clock * PARASITE_MHZ <= other.clock * HOST_MHZ:
            if m.clock >= m.limits.deadline:
                break
            core.step(m)
            if other.trace.logging:
                share_beam(m)
        elif other.clock >= other.limits.deadline:
            break
        elif other.ula.flags & tube_ula.RESETS_PARASITE:
            parasite.reset(other)
            other.clock += 1
        else:
            core.step(other)
            follow_interrupt(m)
    trace_pins.end_run(m, m.cpu.pc, m.cpu.s)
    trace_pins.end_run(other, other.cpu.pc, other.cpu.s)
