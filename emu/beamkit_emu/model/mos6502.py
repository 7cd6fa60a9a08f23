"""The 6502 family, as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

from beamkit_asm.isa import mos6502
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import Mode
from beamkit_emu.cpu.mos6502.bus import STACK_PAGE
from beamkit_emu.cpu.mos6502.control import RESET_VECTOR
from beamkit_emu.cpu.mos6502.core import IN_DECIMAL
from beamkit_emu.cpu.mos6502.decode import PATTERNS, Pattern
from beamkit_emu.cpu.mos6502.registers import WAITING, Computer, set_status, status
from beamkit_emu.model.cpu import Processor

JSR = 0x20
_STACK_READS = {"RTS": slice(-3, -1), "RTI": slice(-3, None), "BRK": slice(-2, None)}
_STACK_READS |= dict.fromkeys(["PLA", "PLP", "PLX", "PLY"], slice(-1, None))
_POINTER_READS = {
    Mode.INDIRECT_X: (3, 4),
    Mode.INDIRECT_Y: (2, 3),
    Mode.ZERO_PAGE_INDIRECT: (2, 3),
    Mode.ZERO_PAGE_RELATIVE: (2,),
}


class Nmos6502(Processor[Computer]):
    instructions = mos6502.NMOS
    jam_name = "a JAM opcode"
    kept_registers = "A", "X", "Y"
    # A request may just miss the poll of a taken branch, which comes two cycles before its end.
    longest_interrupt_entry = 3 + 7 + 7
    shortest_interrupt_entry = 1 + 7
    registers: ClassVar = {"pc": 0xFFFF, "s": 0xFF, "a": 0xFF, "x": 0xFF, "y": 0xFF, "p": 0xFF}
    flags: ClassVar = {
        "negative": ("p", 0x80),
        "overflow": ("p", 0x40),
        "decimal": ("p", 0x08),
        "interrupt_disable": ("p", 0x04),
        "zero": ("p", 0x02),
        "carry": ("p", 0x01),
    }
    address_pattern = r"(?<!#)\$([0-9A-F]+)"

    def power_on(self) -> None:
        cpu = self.state.cpu
        cpu.s = 0xFD
        cpu.interrupt_disable = 1
        cpu.pc = self.space.peek(RESET_VECTOR) | self.space.peek(RESET_VECTOR + 1) << 8

    def get_register(self, name: str) -> int:
        return status(self.state.cpu) if name == "p" else int(getattr(self.state.cpu, name))

    def set_register(self, name: str, value: int) -> None:
        if name == "p":
            set_status(self.state.cpu, value)
        else:
            setattr(self.state.cpu, name, value)
        if name == "pc":
            self.state.last_break = 0
            self.state.cpu.interrupting &= ~WAITING

    def get_registers(self) -> dict[str, int]:
        cpu = self._cpu
        return {"a": cpu.a, "p": status(cpu), "pc": cpu.pc, "s": cpu.s, "x": cpu.x, "y": cpu.y}

    def load_registers(self, saved: bytes) -> None:
        cpu = self._cpu
        inputs, interrupting = cpu.inputs, cpu.interrupting & ~WAITING
        self._bytes[:] = saved
        cpu.inputs, self.state.last_break = inputs, 0
        if cpu.interrupting != WAITING:
            cpu.interrupting = interrupting

    def copy_from(self, other: Processor[Computer]) -> None:
        inputs, interrupting = self.state.cpu.inputs, self.state.cpu.interrupting
        self.state.cpu = other.state.cpu
        self.state.cpu.inputs, self.state.cpu.interrupting = inputs, interrupting

    @property
    def stack_pointer(self) -> int:
        stack: int = self._cpu.s
        return stack

    @property
    def stack_top(self) -> int:
        return STACK_PAGE + self.state.cpu.s + 1

    def enter_subroutine(self, address: int, return_address: int) -> None:
        cpu, memory, stack = self._cpu, self.state.memory, self._cpu.s
        high, low = divmod(return_address - 1 & 0xFFFF, 0x100)
        memory[STACK_PAGE | stack], memory[STACK_PAGE | stack - 1 & 0xFF] = high, low
        cpu.pc, cpu.s = address, stack - 2 & 0xFF
        cpu.interrupting &= ~WAITING

    def split_cycles(self, opcode: int, cycles: int) -> tuple[int, int, int]:
        known = self.instructions.by_code[opcode & 0xFF]
        if known.mode in mos6502.BRANCH_MODES:
            taken = min(cycles - known.cycles, 1)
            return known.cycles, taken, cycles - known.cycles - taken
        corrects = bool(opcode & IN_DECIMAL) and known.mnemonic in ("ADC", "SBC")
        crossing = cycles - known.cycles - corrects if known.page_penalty else 0
        return cycles - crossing, 0, crossing

    def data_reads(self, opcode: int, count: int) -> Sequence[int]:
        known = self.instructions.by_code[opcode & 0xFF]
        if known.mnemonic in _STACK_READS:
            return range(count)[_STACK_READS[known.mnemonic]]
        if known.flow is Flow.JUMP_INDIRECT:
            return range(count)[-2:]
        pattern, operand = PATTERNS[opcode & ~IN_DECIMAL], count - 1
        operand -= bool(opcode & IN_DECIMAL) and known.mnemonic in ("ADC", "SBC")
        has_operand = pattern in (Pattern.READ, Pattern.MODIFY) and known.mode != Mode.IMMEDIATE
        has_operand |= known.mnemonic[:3] in ("RMB", "SMB")
        is_used = has_operand and known.mnemonic != "NOP"
        return [*_POINTER_READS.get(known.mode, ()), *[operand] * is_used]

    def call_before(self, pushed: int) -> tuple[int, int] | None:
        code = self.space.read_block(max(pushed - 2, 0), pushed + 1)
        return (pushed - 2, int.from_bytes(code[1:], "little")) if code[0] == JSR else None

    def instruction_size(self, opcode: int) -> int:
        return self.instructions.by_code[opcode].size

    def disassemble(self, address: int, code: bytes) -> str:
        return mos6502.disassemble(self.instructions, address, code)


class Wdc65C02(Nmos6502):
    instructions = mos6502.WDC_WHOLE
    jam_name = "STP"

    @property
    def is_halted(self) -> bool:
        return self.state.cpu.interrupting == WAITING

    def halt(self) -> None:
        self.state.cpu.interrupting = WAITING


class Cmos65C12(Nmos6502):
    instructions = mos6502.C12_WHOLE
