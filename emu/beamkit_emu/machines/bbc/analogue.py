"""Wires the analogue converter to the board. The end of a conversion reaches the System VIA."""

from beamkit_emu.chips import adc7002, via6522
from beamkit_emu.chips.adc7002 import Adc
from beamkit_emu.compiler import hot
from beamkit_emu.machines.bbc.board import Board


@hot
def write(m: Board, adc: Adc, address: int, value: int) -> None:
    if address & 3 == adc7002.STATUS:
        adc7002.start(adc, value, m.clock)


@hot
def wake(m: Board, adc: Adc) -> None:
    if m.clock >= adc.due:
        adc7002.complete(adc)
        via6522.signal_cb1(m.system_via, False)
