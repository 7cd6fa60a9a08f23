import pytest

import kit
from beamkit_asm.isa.mos6502 import NMOS, Mode
from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER
from tests.emu.cpu_vectors import assert_state, prepare, read_vectors, run_whole
from tests.emu.pulsed_6502 import Pulsed6502


@pytest.fixture(scope="module")
def vectors(data):
    return read_vectors(data, "6502")


def test_every_vector_with_its_bus_cycles(vectors):
    machine = kit.Machine("6502")
    assert len(vectors) == 18_030
    for case in vectors:
        prepare(machine, case["initial"])
        assert machine.step() == list(map(tuple, case["cycles"])), case["name"]
        assert_state(machine, case)


def test_every_vector_run_whole(vectors):
    machine = kit.Machine("6502")
    for case in vectors:
        run_whole(machine, case)


def test_the_opcode_tables_cycles_against_the_vectors(vectors):
    seen = {}
    for case in vectors:
        seen.setdefault(int(case["name"][:2], 16), set()).add(len(case["cycles"]))
    for code, counts in seen.items():
        opcode = NMOS.by_code[code]
        extra = 2 if opcode.mode is Mode.RELATIVE else opcode.page_penalty
        assert counts == set(range(opcode.cycles, opcode.cycles + extra + 1)), opcode


@pytest.mark.parametrize("index", [0, 0xFF])
def test_the_core_against_the_table_for_opcodes_that_have_no_vectors_too(index):
    machine = kit.Machine("6502")
    for opcode in NMOS.by_code.values():
        if opcode.mnemonic != "JAM" and opcode.mode is not Mode.RELATIVE:
            machine.memory[0:256] = bytes([0x40] * 256)
            machine.memory[0x200:0x203] = opcode.code, 0x10, 0x40
            machine.pc, machine.x, machine.y = 0x200, index, index
            assert len(machine.step()) == opcode.cycles + (opcode.page_penalty and index > 0), (
                opcode
            )


def test_a_combined_instruction_makes_a_read_modify_writes_bus_cycles():
    machine = kit.Machine("6502")
    machine.memory[0x200:0x202] = 0xD3, 0x10  # DCP ($10),Y
    machine.memory[0x10:0x12] = 0xFF, 0x30
    machine.memory[0x3100] = 6
    machine.pc, machine.y, machine.a = 0x200, 1, 5
    assert machine.step()[4:] == [
        (0x3000, 0, "read"),
        (0x3100, 6, "read"),
        (0x3100, 6, "write"),
        (0x3100, 5, "write"),
    ]
    assert machine.p & 0x83 == 0x03


@pytest.mark.parametrize(
    "code", [0x02, 0x12, 0x22, 0x32, 0x42, 0x52, 0x62, 0x72, 0x92, 0xB2, 0xD2, 0xF2]
)
def test_a_jam_stops_with_its_source_line(boot, code):
    machine = boot(f"\nNOP\nEQUB {code}", machine="6502")
    with pytest.raises(kit.RunError, match=r"main.asm:3:1: error: a JAM opcode at \$2001"):
        machine.run(frames=1)


IRQ, NMI = 1, 2
MASKED = 0x04

# Code among NOPs, its address, the flags, and the input. Then, for a line that falls on cycle 1, 2
# and so on, the cycles before the handler's first. These are from perfect6502, which simulates the
# chip's transistors.
POLLING = {
    "NOP": ("EA", 0x300, 0, IRQ, [9, 11, 11, 13, 13]),
    "LDA abs": ("AD0040", 0x300, 0, IRQ, [11, 11, 11, 13, 13]),
    "INC abs": ("EE0040", 0x300, 0, IRQ, [13, 13, 13, 13, 13, 15]),
    "JSR": ("200303", 0x300, 0, IRQ, [13, 13, 13, 13, 13, 15]),
    "PHA": ("48", 0x300, 0, IRQ, [10, 10, 12]),
    "CLI acts late": ("58", 0x300, MASKED, IRQ, [11, 11, 11, 13]),
    "SEI acts late": ("78", 0x300, 0, IRQ, [9, None]),
    "CLI then SEI lets one in": ("5878", 0x300, MASKED, IRQ, [11, 11, 11, None]),
    "PLP acts late": ("28", 0x300, MASKED, IRQ, [13, 13, 13, 13, 13, 15]),
    "RTI acts at once": ("40", 0x300, MASKED, IRQ, [13, 13, 13, 13, 13, 15]),
    "a branch not taken": ("F000", 0x300, 0, IRQ, [9, 11, 11]),
    "a taken branch polls early": ("D000", 0x300, 0, IRQ, [10, 12, 12, 12, 14]),
    "unless it crosses a page": ("D002", 0x3FC, 0, IRQ, [11, 11, 11, 13]),
    "NMI ignores the mask": ("EA", 0x300, MASKED, NMI, [9, 11, 11, 13]),
    "NMI takes over a BRK": ("00", 0x300, 0, NMI, [7, 7, 7, 7, 16, 16, 16, 16, 18]),
}


@pytest.mark.parametrize(("code", "at", "flags", "line", "expected"), POLLING.values(), ids=POLLING)
def test_interrupt_polling(code, at, flags, line, expected):
    def cycles_to_handler(falls):
        model = Pulsed6502()
        model.memory[:] = 0xEA
        model.write_block(at, bytes.fromhex(code))
        model.write_block(0x1F1, bytes.fromhex("00 1003"))  # for PLP and RTI to pull
        model.write_block(0xFFFA, bytes.fromhex("0090 0000 0080"))
        for name, value in {"pc": at, "s": 0xF0, "p": flags}.items():
            model.cpu.set_register(name, value)
        model.state.input, model.state.falls = line, falls
        model.breakpoints[0x8000 if line == IRQ else 0x9000] = 1
        model.advance(40, NEVER, Logging.OFF)
        return model.state.clock if model.state.clock < 40 else None

    assert [cycles_to_handler(cycle + 1) for cycle in range(len(expected))] == expected
