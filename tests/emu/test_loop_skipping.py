"""Skipping a 6502's loops changes nothing. The board here is run by Python, not compiled."""

import random

import pytest

from beamkit_emu import loop_skipping
from beamkit_emu.compiler import wired
from beamkit_emu.cpu.mos6502 import bus, core
from beamkit_emu.cpu.mos6502.idle_loops import LOOP_SKIPPING
from beamkit_emu.cpu.mos6502.registers import IRQ, Computer
from beamkit_emu.state import Block
from beamkit_emu.tracing.mos6502 import TRACING
from tests.fuzzing import rounds

START, HANDLER, BEAM, LINE = 0x1000, 0x2000, 0xFE00, 500
# The handler counts in $70. The routines push different bytes, and one has a loop of its own.
HANDLER_CODE = "E6 70 40"
ROUTINES = {0x3000: "48 A9 05 85 71 68 60", 0x3010: "A0 02 88 D0 FD 60"}
WAITS = {
    "flag": "A5 70 F0 FC",
    "beam": "AD 00 FE 29 03 C9 03 D0 F7",
    "calls": "20 00 30 20 10 30 A5 70 F0 F6",
    "for ever": "4C 00 10",
    "DEX": "CA D0 FD",
    "INY and NOPs": "EA C8 EA D0 FB",
    "BPL": "A2 7F CA 10 FD",
    "BMI": "A2 80 E8 30 FD",
    "DEC": "C6 72 D0 FC",
}
PIECES = ["EA", "CA", "E8", "88", "1A", "3A", "C6 72", "E6 70", "85 70", "A5 70", "AD 00 FE", "78"]
PIECES += ["58", "20 00 30", "20 10 30", "29 01", "8D 00 40", "48 68"]


def wake(m):
    """Each line's end pulls the IRQ line low, until the CPU takes it."""
    m.clock += 1
    if m.clock >= m.next_event:
        m.next_event += LINE
        m.line += 1
        m.cpu.inputs |= IRQ if m.line % 2 == 0 else 0


def run(code, skips, is_cmos=False):
    """Gives the state, and how many reads it took."""
    block, reads = Block(Computer), []

    def read(m, address):
        reads.append(address)
        m.clock += address == BEAM and m.clock & 1
        wake(m)
        if address != BEAM:
            return m.memory[address]
        loop_skipping.note_read(m, m.next_event)
        return m.line

    def write(m, address, value):
        loop_skipping.note_write(m, address)
        wake(m)
        m.memory[address] = value

    board = {
        bus.read: read,
        bus.write: write,
        bus.is_cmos: lambda m: is_cmos,
        bus.acknowledge: lambda m: setattr(m.cpu, "inputs", 0),
        loop_skipping.is_cpu_only_ram: lambda m, address: address < 0x200,
        loop_skipping.clock_phase: lambda m: m.clock & 1,
    }
    m = block.state
    parts = {START: f"{code} 4C 00 10", HANDLER: HANDLER_CODE, 0xFFFE: "00 20"} | ROUTINES
    for address, text in parts.items():
        data = bytes.fromhex(text)
        m.memory[address : address + len(data)] = data
    m.cpu.pc, m.cpu.s, m.next_event, m.limits.deadline = START, 0xFF, LINE, 3 * LINE - 7
    with wired(TRACING | board | (LOOP_SKIPPING if skips else {})):
        core.run(m)
    return block.between("clock", None).tobytes(), len(reads)


@pytest.mark.parametrize("wait", WAITS)
def test_a_wait_is_skipped_to_the_same_state(wait):
    (plain, all_reads), (skipped, reads) = run(WAITS[wait], False), run(WAITS[wait], True)
    assert skipped == plain
    assert reads < 0.7 * all_reads


@pytest.mark.parametrize("seed", rounds(40))
def test_random_loops_end_in_the_same_state(seed):
    chance, code = random.Random(seed), ""
    for _ in range(3):
        body = " ".join(chance.choices(PIECES, k=chance.randint(1, 3)))
        branch = chance.choice(["D0", "D0", "F0", "10", "30"])
        code += f"{body} {branch} {254 - len(body.split()):02X} "
    assert run(code, True, seed % 2 == 1)[0] == run(code, False, seed % 2 == 1)[0]
