"""Double speed, and the switch to it and back."""

from beamkit_emu.chips import dmg_timer
from beamkit_emu.compiler import cold, hot
from beamkit_emu.cpu.sm83.bus import M_CYCLE
from beamkit_emu.machines.game_boy import bus, memory_map
from beamkit_emu.machines.game_boy.color.board import ColorBoard

# These fit AGE's measurements and Daid's.
SWITCH_CLOCKS, RETURN_CLOCKS = 4, 1
PAUSE = 0x20004  # cycles of the new speed, unless an interrupt is requested


@hot
def m_cycle(m: ColorBoard) -> int:
    return m.m_cycle


@hot
def cycle_at(m: ColorBoard, clock: int) -> int:
    return (clock << m.speed) + m.cycles_at_zero


def clock_at(m: ColorBoard, cycle: int) -> int:
    return cycle - m.cycles_at_zero + m.speed >> m.speed


def begin_switch(m: ColorBoard) -> bool:
    """The speed changes once STOP is over, so that its own cycles are all of one length."""
    m.is_switching, m.is_switch_armed = m.is_switch_armed, False
    return m.is_switching


def sleep(m: ColorBoard, until: int) -> bool:
    if m.is_switching:
        switch(m)
    if not m.pause_ends:
        return bus.sleep(m, until)
    is_over = m.clock >= m.pause_ends or bus.sleep(m, min(until, m.pause_ends))
    m.pause_ends = 0 if is_over else m.pause_ends
    return is_over


@cold
def switch(m: ColorBoard) -> None:
    """Change the speed. That clears the divider, and shifts the CPU's cycles against the dots."""
    m.clock += RETURN_CLOCKS if m.speed else SWITCH_CLOCKS
    memory_map.store_timer(m, dmg_timer.DIV, 0)
    cycle = cycle_at(m, m.clock)
    m.speed, m.is_switching = m.speed ^ 1, False
    m.m_cycle = M_CYCLE >> m.speed
    m.cycles_at_zero = cycle - (m.clock << m.speed)
    m.ppu.is_double_speed = m.speed != 0
    m.pause_ends = m.clock + (PAUSE >> m.speed)
    bus.wake(m)
