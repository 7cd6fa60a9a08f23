"""A CPU on its own has no operating system. A program is put straight into its memory."""

from typing import Any

from beamkit_asm.errors import KitError
from beamkit_asm.formats import gb
from beamkit_asm.location import Location
from beamkit_emu.cpu.mos6502.control import RESET_VECTOR
from beamkit_emu.machines.bare6502 import Bare65C02, Bare6502
from beamkit_emu.machines.bare_sm83 import BareSm83
from beamkit_emu.model import Model
from kit.firmware.base import Firmware
from kit.project.build import Build


class Bare6502System(Firmware):
    machine: type[Model[Any]] = Bare6502
    free_ram = range(0x100), range(0x200, 0x10000)

    def load(self, model: Model[Any], build: Build) -> None:
        program = build.program
        for address, data in program.blocks:
            model.write_block(address, data)
        model.power_on()
        if not program.piece_at(Location(RESET_VECTOR)):
            entry = program.files[0].execute & 0xFFFF if program.files else program.entry
            model.cpu.set_register("pc", entry)


class Bare65C02System(Bare6502System):
    machine = Bare65C02


class BareSm83System(Firmware):
    machine = BareSm83
    free_ram = (range(0x10000),)

    def load(self, model: Model[Any], build: Build) -> None:
        program = build.program
        if len(program.binary) > gb.SMALLEST:
            raise KitError("the machine 'sm83' cannot switch banks; use 'gb'")
        model.write_block(0, program.binary)
        before, first = (program.piece_at(Location(at)) for at in (gb.ENTRY - 1, gb.ENTRY))
        model.cpu.set_register("pc", gb.ENTRY if first and not before else program.entry)
