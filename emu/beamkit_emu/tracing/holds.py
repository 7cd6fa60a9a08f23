"""Holds the CPU back at one instruction, as NOPs before it would. This is how slack is found."""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.clock import settle
from beamkit_emu.compiler import hot, pin
from beamkit_emu.idling import disturb
from beamkit_emu.system import System
from beamkit_emu.tracing import trail


@pin
def waste_cycle(m: System) -> None:
    """One bus cycle of a NOP."""
    raise NotImplementedError


@hot
def hold_at(m: System, pc: int, stack: int) -> bool:
    """False once the instruction may run. It takes a cycle at a time, so interrupts get in."""
    hold, index = m.limits.hold, stack & 0xFF
    disturb(m)
    if not trail.begin_instruction(m, pc):
        return True
    if m.instruction & hold.location_bits != hold.location:
        return False
    progress = item_at(hold.progress, index)
    if progress >= hold.cycles:
        hold.fewest_clocks = min(hold.fewest_clocks, item_at(hold.clocks, index))
        set_item(hold.progress, index, 0)
        return False
    start = m.clock
    waste_cycle(m)
    settle(m)
    set_item(hold.progress, index, progress + 1)
    set_item(hold.clocks, index, item_at(hold.clocks, index) + m.clock - start if progress else 0)
    return True
