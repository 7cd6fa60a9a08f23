"""A bare 6502 whose IRQ or NMI line falls on a chosen cycle."""

from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import entry_point, hot
from beamkit_emu.cpu.mos6502 import bus, core
from beamkit_emu.cpu.mos6502.registers import IRQ, Computer
from beamkit_emu.model import Model
from beamkit_emu.model.mos6502 import Nmos6502


class Pulsed(Computer):
    input: int
    falls: int  # the first cycle that sees the line low, counting from 1
    rises: int


@hot
def tick(m):
    m.clock += 1
    if m.clock == m.falls:
        m.cpu.inputs |= m.input
    if m.clock == m.rises:
        m.cpu.inputs &= ~IRQ


def read(m, address):
    tick(m)
    return byte_at(m.memory, address)


def write(m, address, value):
    tick(m)
    set_byte(m.memory, address, value)


@entry_point("a 6502 for tests", {bus.read: read, bus.write: write})
def run(m: Pulsed):
    core.run(m)


class Pulsed6502(Model):
    layout = Pulsed
    cpu_type = Nmos6502

    def run(self):
        run(self.state)
