"""A 6502 or a 65C02 with 64 KiB of RAM and nothing else.

With no chip to wake, a bus cycle needs no test at all. So the code that logs bus cycles is compiled
apart, and only when it is first wanted.
"""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.cpu.mos6502 import bus, core
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.events import Kind, Logging
from beamkit_emu.machines.bare import run_cpu, run_frames
from beamkit_emu.model import Model
from beamkit_emu.model.mos6502 import Nmos6502, Wdc65C02
from beamkit_emu.tracing.log import log_at
from beamkit_emu.tracing.mos6502 import TRACING

CLOCKS_PER_SECOND = 1_000_000
CLOCKS_PER_FRAME = CLOCKS_PER_SECOND // 50


@hot
def read(m: Computer, address: int) -> int:
    m.clock += 1
    return byte_at(m.memory, address)


@hot
def write(m: Computer, address: int, value: int) -> None:
    m.clock += 1
    set_byte(m.memory, address, value)


def logged_read(m: Computer, address: int) -> int:
    value = read(m, address)
    log_at(Logging.BUS, m, Kind.READ, address, value, 0)
    return value


def logged_write(m: Computer, address: int, value: int) -> None:
    write(m, address, value)
    log_at(Logging.BUS, m, Kind.WRITE, address, value, 1)


TRACED = TRACING | {run_cpu: core.run}
FAST = TRACED | {bus.read: read, bus.write: write, core.execute: core.execute_unrolled}
LOGGED = TRACED | {bus.read: logged_read, bus.write: logged_write}


@entry_point("the 6502", FAST)
def run(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


@entry_point("the 6502's bus log", LOGGED)
def run_logged(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


@entry_point(
    "the 65C02", FAST | {bus.is_cmos: bus.always, core.execute: core.execute_unrolled_cmos}
)
def run_cmos(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


@entry_point("the 65C02's bus log", LOGGED | {bus.is_cmos: bus.always})
def run_cmos_logged(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


class Bare6502(Model[Computer]):
    layout = Computer
    cpu_type = Nmos6502
    clocks_per_second = CLOCKS_PER_SECOND

    def run(self) -> None:
        (run_logged if self.state.trace.logging >= Logging.BUS else run)(self.state)


class Bare65C02(Model[Computer]):
    layout = Computer
    cpu_type = Wdc65C02
    clocks_per_second = CLOCKS_PER_SECOND

    def run(self) -> None:
        (run_cmos_logged if self.state.trace.logging >= Logging.BUS else run_cmos)(self.state)
