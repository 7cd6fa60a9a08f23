"""A 6502 with 64 KiB of RAM and nothing else."""

from collections.abc import Sequence

from emu.arrays import byte_at, set_byte
from emu.compiler import cold, entry_point, hot, wire
from emu.cpu.mos6502 import bus, core
from emu.cpu.mos6502.model import Model6502
from emu.cpu.mos6502.registers import Computer
from emu.system import Kind, Logging, end_frame, log_at, sleep_until

CLOCKS_PER_SECOND = 1_000_000
CLOCKS_PER_FRAME = CLOCKS_PER_SECOND // 50  # there is no picture, but runs are counted in frames


@wire(bus.read, Computer)
def read(m: Computer, address: int) -> int:
    value = byte_at(m.memory, address)
    tick(m, Kind.READ, address, value)
    return value


@wire(bus.write, Computer)
def write(m: Computer, address: int, value: int) -> None:
    set_byte(m.memory, address, value)
    tick(m, Kind.WRITE, address, value)


@hot
def tick(m: Computer, kind: Kind, address: int, value: int) -> None:
    m.clock += 1
    if m.clock >= m.next_event:
        wake(m, kind, address, value)


@cold
def wake(m: Computer, kind: Kind, address: int, value: int) -> None:
    if m.clock >= m.line_start + CLOCKS_PER_FRAME:
        m.line_start += CLOCKS_PER_FRAME
        end_frame(m)
    log_at(Logging.BUS, m, kind, address, value, 1)
    sleep_until(m, m.line_start + CLOCKS_PER_FRAME)


@entry_point("the 6502")
def run(box: Sequence[Computer]) -> None:
    box[0].next_event = 0
    core.run(box[0])


class Bare6502(Model6502[Computer]):
    layout = Computer
    clocks_per_second = CLOCKS_PER_SECOND

    def run(self) -> None:
        run(self.block.box)
