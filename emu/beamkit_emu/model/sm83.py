"""The SM83, as Python sees it."""

from collections.abc import Sequence
from typing import ClassVar

from beamkit_asm.isa import sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_emu.cpu.sm83.registers import Computer
from beamkit_emu.model.cpu import Processor

CLOCKS_PER_SECOND = 4_194_304
BYTES = "bcdehlfa"  # in the order of `Cpu.registers`
PAIRS = "af", "bc", "de", "hl"
JR, JP = 0x18, 0xC3


class Sm83(Processor[Computer]):
    jam_name = "an illegal opcode"
    kept_registers = tuple(BYTES.upper())
    cycles_per_bus_cycle = sm83.CYCLES_PER_M_CYCLE
    least_pushed = 2
    longest_interrupt_entry = (1 + 6 + 5) * sm83.CYCLES_PER_M_CYCLE  # a call may have just begun
    shortest_interrupt_entry = 5 * sm83.CYCLES_PER_M_CYCLE
    registers: ClassVar = (
        {"pc": 0xFFFF, "sp": 0xFFFF} | dict.fromkeys("afbcdehl", 0xFF) | {"ime": 1}
    )
    register_pairs: ClassVar = dict.fromkeys(PAIRS, 0xFFFF)
    flags: ClassVar = {
        "zero": ("f", 0x80),
        "subtract": ("f", 0x40),
        "half_carry": ("f", 0x20),
        "carry": ("f", 0x10),
    }
    address_pattern = r"\$([0-9A-F]{4})"

    def power_on(self) -> None:
        self.state.cpu.sp = 0xFFFE

    def get_register(self, name: str) -> int:
        if name in PAIRS:
            return self.get_register(name[0]) << 8 | self.get_register(name[1])
        cpu = self.state.cpu
        return cpu.registers[BYTES.index(name)] if len(name) == 1 else int(getattr(cpu, name))

    def set_register(self, name: str, value: int) -> None:
        cpu = self._cpu
        if name in PAIRS:
            self.set_register(name[0], value >> 8)
            self.set_register(name[1], value & 0xFF)
        elif len(name) == 1:
            cpu.registers[BYTES.index(name)] = value & 0xF0 if name == "f" else value
        elif name == "ime":
            cpu.ime, cpu.enabling = bool(value), False
        elif name == "sp":
            cpu.sp = value
        else:
            cpu.pc, cpu.halted, cpu.stopped, cpu.repeats_byte = value, False, False, False
            self.state.last_break = 0

    def get_registers(self) -> dict[str, int]:
        cpu = self._cpu
        b, c, d, e, h, l, f, a = cpu.registers[:]  # noqa: E741
        singles = {"a": a, "f": f, "b": b, "c": c, "d": d, "e": e, "h": h, "l": l}
        pairs = {"af": a << 8 | f, "bc": b << 8 | c, "de": d << 8 | e, "hl": h << 8 | l}
        return {**singles, **pairs, "pc": cpu.pc, "sp": cpu.sp, "ime": int(cpu.ime)}

    def load_registers(self, saved: bytes) -> None:
        self._bytes[:] = saved
        self._cpu.stopped, self.state.last_break = False, 0

    def copy_from(self, other: Processor[Computer]) -> None:
        self.state.cpu = other.state.cpu

    @property
    def stack_pointer(self) -> int:
        stack: int = self._cpu.sp
        return stack

    @property
    def is_halted(self) -> bool:
        return self.state.cpu.halted

    def halt(self) -> None:
        self.state.cpu.halted = True

    def enter_subroutine(self, address: int, return_address: int) -> None:
        stack = (self._cpu.sp - 2) & 0xFFFF
        self.space.write_block(stack, return_address.to_bytes(2, "little"))
        self._cpu.sp = stack
        self.set_register("pc", address)

    def split_cycles(self, opcode: int, cycles: int) -> tuple[int, int, int]:
        known = sm83.BY_CODE.get(opcode)
        is_conditional = known and known.flow in (Flow.BRANCH, Flow.CALL, Flow.RETURN)
        taken = cycles - known.cycle_range(0, 0)[0] if known and is_conditional else 0
        return cycles - taken, taken, 0

    def data_reads(self, opcode: int, count: int) -> Sequence[int]:
        return range(self.instruction_size(opcode), count)

    def call_before(self, pushed: int) -> tuple[int, int] | None:
        """An `rst` is left out, since any filler would pass for one."""
        code = self.space.read_block(max(pushed - 3, 0), pushed).ljust(3, b"\0")
        known = sm83.BY_CODE.get(code[0])
        is_call = known and known.flow is Flow.CALL and known.size == 3
        return (pushed - 3, int.from_bytes(code[1:], "little")) if is_call else None

    def instruction_size(self, opcode: int) -> int:
        return sm83.BY_CODE[opcode].size if opcode in sm83.BY_CODE else 1 + (opcode == sm83.PREFIX)

    def disassemble(self, address: int, code: bytes) -> str:
        return sm83.disassemble(address, code)

    def jump_target(self, location: Location) -> int | None:
        code = self.space.code_at(location)
        if code[0] == JR:
            return (location.address + 2 + int.from_bytes(code[1:2], signed=True)) & 0xFFFF
        return int.from_bytes(code[1:], "little") if code[0] == JP else None
