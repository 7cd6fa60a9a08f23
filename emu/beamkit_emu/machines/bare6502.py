"""A 6502 or a 65C02 with 64 KiB of RAM and nothing else."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.clock import sleep_until
from beamkit_emu.compiler import cold, entry_point
from beamkit_emu.cpu.mos6502 import bus, core, fast_path
from beamkit_emu.cpu.mos6502.registers import Computer
from beamkit_emu.events import Kind, Logging
from beamkit_emu.machines.bare import run_cpu, run_frames
from beamkit_emu.model import Model
from beamkit_emu.model.mos6502 import Nmos6502, Wdc65C02
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.log import log_at, log_read
from beamkit_emu.tracing.mos6502 import TRACING

CLOCKS_PER_SECOND = 1_000_000
CLOCKS_PER_FRAME = CLOCKS_PER_SECOND // 50


@cold
def read(m: Computer, address: int) -> int:
    m.clock += 1
    value = byte_at(m.memory, address)
    log_read(m, address, value)
    return value


@cold
def write(m: Computer, address: int, value: int) -> None:
    m.clock += 1
    set_byte(m.memory, address, value)
    log_at(Logging.BUS, m, Kind.WRITE, address, value, 1)


def run_core(m: Computer) -> None:
    sleep_until(m, NEVER)
    core.run(m)


WIRING = TRACING | {run_cpu: run_core, bus.read: read, bus.write: write}


@entry_point("the 6502", WIRING | fast_path.NMOS)
def run(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


@entry_point("the 65C02", WIRING | fast_path.CMOS | {bus.is_cmos: bus.always})
def run_cmos(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


class Bare6502(Model[Computer]):
    layout = Computer
    cpu_type = Nmos6502
    clocks_per_second = CLOCKS_PER_SECOND

    def run(self) -> None:
        run(self.state)


class Bare65C02(Model[Computer]):
    layout = Computer
    cpu_type = Wdc65C02
    clocks_per_second = CLOCKS_PER_SECOND

    def run(self) -> None:
        run_cmos(self.state)
