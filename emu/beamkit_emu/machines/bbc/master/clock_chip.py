"""Wires the clock chip to the System VIA.

Port A is its bus, and port B and the latch control it.
"""

from beamkit_emu.chips import mc146818, via6522
from beamkit_emu.compiler import cold, hot
from beamkit_emu.machines.bbc.board import Unemulated
from beamkit_emu.machines.bbc.master.board import MasterBoard
from beamkit_emu.system import note_unemulated

ENABLED, ADDRESS_STROBE = 0x40, 0x80  # on port B
READING, DATA_STROBE = 0x02, 0x04  # outputs of the latch


@hot
def is_driving_bus(m: MasterBoard) -> bool:
    is_read = m.latch & READING != 0 and m.latch & DATA_STROBE != 0
    return is_read and m.system_via.ddrb & via6522.port_b(m.system_via) & ENABLED != 0


@cold
def follow_port(m: MasterBoard, earlier_latch: int) -> None:
    """The chip acts as each strobe ends."""
    rtc, port = m.rtc, via6522.port_b(m.system_via) & m.system_via.ddrb
    if port & ENABLED:
        mc146818.catch_up(rtc, m.clock)
        if rtc.is_taking_address and not port & ADDRESS_STROBE:
            rtc.address = via6522.port_a(m.system_via) % mc146818.SIZE
        if earlier_latch & ~m.latch & DATA_STROBE:
            end_access(m)
    rtc.is_taking_address = port & ADDRESS_STROBE != 0


@hot
def end_access(m: MasterBoard) -> None:
    if m.latch & READING:
        mc146818.end_read(m.rtc)
        return
    mc146818.write(m.rtc, via6522.port_a(m.system_via))
    if not mc146818.is_emulated(m.rtc):
        note_unemulated(m, Unemulated.CLOCK.value)
