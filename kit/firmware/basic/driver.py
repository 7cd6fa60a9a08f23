"""Sets the CPU going on BASIC's behalf, in `driver.asm`."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from beamkit_asm.isa.mos6502 import NMOS, Mode
from beamkit_emu.model import Model
from kit.firmware.basic.state import Call, Registers
from kit.firmware.memory import patch

CYCLES_PER_COUNT = 5
OWN_CYCLES = 30  # what the driver itself takes after its pause
LONGEST_COUNT = 0xFFFF
LOAD_A, LOAD_X, LOAD_Y, PUSH_A = (
    NMOS.by_mnemonic[mnemonic][mode].code
    for mnemonic, mode in [
        ("LDA", Mode.IMMEDIATE),
        ("LDX", Mode.IMMEDIATE),
        ("LDY", Mode.IMMEDIATE),
        ("PHA", Mode.IMPLIED),
    ]
)


def start(model: Model[Any], labels: Mapping[str, int], call: Call, cycles: int) -> None:
    """Set the CPU to spend about `cycles`, and then make `call`."""
    cpu = model.state.cpu
    flags = model.cpu.get_register("p") if call.flags is None else call.flags
    a, x, y = call.a & 0xFF, call.x & 0xFF, call.y & 0xFF
    loads = LOAD_A, flags & 0xFF, PUSH_A, LOAD_A, a, LOAD_X, x, LOAD_Y, y
    patch(model, labels["basic_registers"], bytes(loads))
    patch(model, labels["basic_instruction"], instruction(call.mnemonic, call.address))
    high, low = divmod(min(max(cycles - OWN_CYCLES, 0) // CYCLES_PER_COUNT, LONGEST_COUNT), 256)
    cpu.x, cpu.y, cpu.pc = (low + 1) & 0xFF, (high + 1) & 0xFF, labels["basic_pause"]
    model.state.trail.instruction = 0  # so a crash is blamed on no machine code that ran earlier


def reply(model: Model[Any]) -> Registers:
    cpu = model.state.cpu
    return Registers(cpu.a, cpu.x, cpu.y, model.cpu.get_register("p"))


@lru_cache
def instruction(mnemonic: str, address: int) -> bytes:
    code = NMOS.by_mnemonic[mnemonic][Mode.ABSOLUTE].code
    return bytes([code, address & 0xFF, address >> 8 & 0xFF])
