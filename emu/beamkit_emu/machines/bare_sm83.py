"""An SM83 with 64 KiB of RAM and nothing else, so with no interrupts."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.cpu.sm83 import bus, core
from beamkit_emu.cpu.sm83.registers import Computer
from beamkit_emu.events import Kind, Logging
from beamkit_emu.machines.bare import run_cpu, run_frames
from beamkit_emu.model import Model
from beamkit_emu.model.sm83 import CLOCKS_PER_SECOND, Sm83
from beamkit_emu.tracing.log import log_at
from beamkit_emu.tracing.marks import note_write
from beamkit_emu.tracing.sm83 import TRACING

CLOCKS_PER_FRAME = 70_224  # as on a Game Boy


@hot
def cycle(m: Computer, kind: Kind, address: int, value: int) -> None:
    if m.trace.logging >= Logging.BUS:
        log_at(Logging.BUS, m, kind, address, value, 1)
    m.clock += bus.M_CYCLE


def read(m: Computer, address: int) -> int:
    cycle(m, Kind.READ, address, byte_at(m.memory, address))
    return byte_at(m.memory, address)


def plain_byte(m: Computer, address: int) -> int:
    return bus.NO_BYTE if m.trace.logging >= Logging.BUS else byte_at(m.memory, address)


def write(m: Computer, address: int, value: int) -> None:
    note_write(m, address)
    set_byte(m.memory, address, value)
    cycle(m, Kind.WRITE, address, value)


def idle(m: Computer) -> None:
    cycle(m, Kind.IDLE, m.cpu.pc, 0)


WIRING = TRACING | {
    run_cpu: core.run,
    bus.read: read,
    bus.plain_byte: plain_byte,
    bus.write: write,
    bus.idle: idle,
}


@entry_point("the SM83", WIRING)
def run(m: Computer) -> None:
    run_frames(m, CLOCKS_PER_FRAME)


class BareSm83(Model[Computer]):
    layout = Computer
    cpu_type = Sm83
    clocks_per_second = CLOCKS_PER_SECOND

    def run(self) -> None:
        run(self.state)
