"""Wires both CPUs. All of the machine's compiled code is reached from here."""

from collections.abc import Mapping
from inspect import unwrap
from typing import Any

from beamkit_emu import banking
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.cpu.mos6502 import bus as cpu_pins
from beamkit_emu.cpu.mos6502 import core
from beamkit_emu.machines.bbc import memory_map
from beamkit_emu.machines.bbc import wiring as model_b
from beamkit_emu.machines.bbc.tube import host, parasite
from beamkit_emu.machines.bbc.tube.host import HostBoard
from beamkit_emu.machines.bbc.tube.parasite import Parasite
from beamkit_emu.tracing.mos6502 import TRACING

PARASITE = TRACING | {
    cpu_pins.is_cmos: cpu_pins.always,
    cpu_pins.read: parasite.read,
    cpu_pins.write: parasite.write,
    banking.peek: parasite.peek,
    core.execute: parasite.execute,
}


def with_parasite(own: Mapping[Any, Any]) -> dict[Any, Any]:
    """Add the second processor to `own`, the wiring of a board that has none."""
    return {
        **own,
        Parasite: PARASITE,
        model_b.run_cpu: host.run_both,
        memory_map.read_io: host.read_io,
        memory_map.write_io: host.write_io,
        host.read_own_io: own.get(memory_map.read_io, unwrap(memory_map.read_io)),
        host.write_own_io: own.get(memory_map.write_io, unwrap(memory_map.write_io)),
    }


@entry_point("the BBC Micro with a second processor", with_parasite(model_b.WIRING))
def run(m: HostBoard) -> None:
    run_boards(m)


@hot
def run_boards(m: HostBoard) -> None:
    model_b.run_board(m)
    host.share_beam(m)
