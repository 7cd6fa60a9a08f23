"""Delays the CPU at one instruction, as NOPs before it would. This is how slack is measured."""

from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.clock import sync_clock
from beamkit_emu.compiler import hot, pin
from beamkit_emu.loop_skipping import cancel_skip
from beamkit_emu.system import System
from beamkit_emu.tracing import trail


@pin
def waste_cycle(m: System) -> None:
    """One bus cycle of a NOP."""
    raise NotImplementedError


@hot
def hold_at(m: System, pc: int, stack: int) -> bool:
    """Waste one cycle, or give False once the instruction may run.

    It goes a cycle at a time so that interrupts are still taken on time.
    """
    hold, index = m.limits.hold, stack & 0xFF
    cancel_skip(m)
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
    sync_clock(m)
    set_item(hold.progress, index, progress + 1)
    set_item(hold.clocks, index, item_at(hold.clocks, index) + m.clock - start if progress else 0)
    return True
