"""Wires the Model B with ROM sockets to its CPU. All of its compiled code is reached from here."""

from beamkit_emu.compiler import entry_point
from beamkit_emu.machines import sideways
from beamkit_emu.machines.bbc import idle_loops, pins
from beamkit_emu.machines.bbc import memory_map as model_b
from beamkit_emu.machines.bbc import wiring as model_b_wiring
from beamkit_emu.machines.bbc.with_roms import memory_map
from beamkit_emu.machines.bbc.with_roms.board import BoardWithRoms

WIRING = (
    model_b_wiring.WIRING
    | sideways.SOCKETS
    | {
        pins.wake_other_chips: memory_map.wake_other_chips,
        pins.other_chips_due: memory_map.other_chips_due,
        model_b.read_io: memory_map.read_io,
        model_b.write_io: memory_map.write_io,
    }
)


@entry_point("the BBC Micro with ROMs", WIRING | idle_loops.WIRING)
def run(m: BoardWithRoms) -> None:
    model_b_wiring.run_board(m)
