"""A CPU on its own has no operating system. A program is put straight into its memory."""

from typing import Any

from emu.cpu.mos6502.control import RESET_VECTOR
from emu.machines.bare6502 import Bare6502
from emu.model import Model
from kit.build import Build
from kit.firmware import Firmware


class Bare6502System(Firmware):
    def new_model(self) -> Bare6502:
        model = Bare6502()
        model.power_on()
        return model

    def load(self, model: Model[Any], build: Build) -> None:
        program = build.program
        for address, data in program.blocks:
            model.write_block(address, data)
        model.power_on()
        if not program.piece_at(RESET_VECTOR):
            entry = program.files[0].execute & 0xFFFF if program.files else program.entry
            model.set_register("pc", entry)
