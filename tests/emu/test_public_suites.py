"""Public test programs. KIT_SUITES holds a checkout of each repository, under its own name."""

import re
import struct

import pytest

import kit
from beamkit_asm.formats import ssd
from beamkit_asm.program import SavedFile


def loaded(path, address, start, name="6502"):
    machine = kit.Machine(name)
    machine.memory[address:] = path.read_bytes()
    machine.cpu.pc = start
    return machine


def test_dormanns_functional_test(program):
    path = program("6502_65C02_functional_tests/bin_files/6502_functional_test.bin")
    machine = loaded(path, 0, 0x400)
    machine.run(until=0x3469, limit=100_000_000)
    assert machine.memory[0x200] == 0xF0  # the test's own mark of completion


def test_clarks_decimal_test(program):
    machine = loaded(program("b2/etc/6502_65C02_functional_tests/d0.bin"), 0x200, 0x200)
    machine.run(until=0x24B, limit=100_000_000)
    assert machine.memory[0x0B] == 0


def test_dp111s_standalone_timing_test(program):
    """Its hooks are written for a BBC Micro's VIA, so they need no patch there."""
    machine = loaded(program("6502Timing/6502timing.6502"), 0x2000, 0x2000, "bbc")
    machine.run(until=0x2050)
    assert machine.cpu.a == 0


@pytest.mark.parametrize("bus", ["", "1M"])
@pytest.mark.parametrize(("machine", "cpu"), [("bbc", "6502"), ("master", "65C12")])
def test_dp111s_timing_discs(program, machine, cpu, bus):
    trace = kit.boot(program(f"6502Timing/{cpu}timing{bus}.ssd"), machine=machine).run(frames=300)
    assert [write.value for write in trace.writes(0xFCD0)] == [0]


@pytest.mark.parametrize(
    ("name", "measured"),
    [
        ("bbc", [0xF2FE0A16, 0xEAEADAE6, 0xF2FE0A16, 0xC1CDD9E5]),
        ("master", [0xF4FF0A16, 0xEAEADEE9, 0xF2FE0A16, 0xC3CED9E5]),
    ],
)
def test_read_modify_write_on_a_via(program, name, measured):
    """The expected words are those of jsbeeb's `rmw.js`."""
    machine = kit.boot(program("jsbeeb/public/discs/RmwX.ssd"), machine=name, boot="*TIMINGS")
    machine.run(frames=5)
    assert list(struct.unpack("<4I", machine.memory[0x100:0x110])) == measured


def test_lorenzs_undocumented_opcodes(program):
    folder = program("fake6502")
    cases = re.findall(r'test\("(tests/lorenz/\S+)", (0x\w+)', (folder / "test.c").read_text())
    assert len(cases) == 64
    for name, success in cases:
        machine = loaded(folder / name, 0, 0)
        machine.cpu.pc = int.from_bytes(machine.memory[0xFFFC:0xFFFE], "little")
        machine.run(until=int(success, 16), limit=2_000_000_000)
        assert machine.cpu.pc == int(success, 16), name


def test_seddons_dead_cycle_timings_on_the_master(program, save):
    """They are in BASIC, which runs from sideways RAM on the built-in system."""
    disc = ssd.read(program("jsbeeb/public/discs/beeb_6502_timing_tests.ssd").read_bytes())
    idle = SavedFile("IDLE", b"\x4c\x00\x09", 0x900, 0x900)
    image = save("tests.ssd", ssd.write(ssd.Disc([*disc.files, idle])))
    machine, text = kit.boot(image, machine="master", boot="*RUN IDLE"), bytearray()
    machine.memory[0xF4] = machine.memory[0xFE30] = 4
    machine.memory[0x8000:] = program("jsbeeb/public/roms/BASIC.ROM").read_bytes()
    for key in b'CHAIN "TIMINGS"\r':
        machine.call(0xFFF4, a=138, x=0, y=key)
    machine.cpu.a, machine.cpu.pc = 1, 0x8000
    while not text.endswith(b"Total: 87"):
        machine.run(until=int.from_bytes(machine.memory[0x20E:0x210], "little"))
        text.append(machine.cpu.a)
    assert b"FAILED" not in text
