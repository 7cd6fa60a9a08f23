"""What every 6502 machine has in common, as Python sees it."""

from typing import ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from asm.isa import mos6502
from emu.cpu.mos6502.bus import STACK_PAGE
from emu.cpu.mos6502.control import RESET_VECTOR
from emu.cpu.mos6502.registers import Computer, set_status, status
from emu.model import Model

C = TypeVar("C", bound=Computer)


class Model6502(Model[C]):
    cpu_registers: ClassVar = {"pc": 0xFFFF, "s": 0xFF, "a": 0xFF, "x": 0xFF, "y": 0xFF, "p": 0xFF}

    def __init__(self) -> None:
        super().__init__()
        self.memory: NDArray[np.uint8] = np.asarray(self.state.memory)

    def power_on(self) -> None:
        cpu = self.state.cpu
        cpu.s = 0xFD
        cpu.interrupt_disable = 1
        cpu.pc = self.peek(RESET_VECTOR) | self.peek(RESET_VECTOR + 1) << 8

    def peek(self, address: int) -> int:
        return int(self.state.memory[address])

    def read_block(self, start: int, end: int) -> bytes:
        return self.memory[start:end].tobytes()

    def write_block(self, start: int, data: bytes) -> None:
        if start + len(data) > len(self.memory):
            raise ValueError(f"{len(data)} bytes at ${start:04X} run past the end of memory")
        self.memory[start : start + len(data)] = memoryview(data)

    def get_register(self, name: str) -> int:
        return status(self.state.cpu) if name == "p" else int(getattr(self.state.cpu, name))

    def set_register(self, name: str, value: int) -> None:
        if name == "p":
            set_status(self.state.cpu, value)
        else:
            setattr(self.state.cpu, name, value)
        if name == "pc":
            self.state.last_break = 0

    @property
    def stack_pointer(self) -> int:
        return self.state.cpu.s

    def enter_subroutine(self, address: int, return_address: int) -> None:
        cpu = self.state.cpu
        for byte in ((return_address - 1) & 0xFFFF).to_bytes(2, "big"):
            self.memory[STACK_PAGE | cpu.s] = byte
            cpu.s = (cpu.s - 1) & 0xFF
        cpu.pc = address

    def disassemble(self, address: int) -> str:
        code = bytes(self.peek((address + offset) & 0xFFFF) for offset in range(3))
        return mos6502.disassemble(mos6502.NMOS, address, code)
