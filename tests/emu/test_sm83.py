import pytest

import kit
from beamkit_asm.isa import sm83
from tests.emu.cpu_vectors import read_vectors

REGISTERS = "pc sp a f b c d e h l ime".split()
KINDS = {"r-m": "read", "-wm": "write", "---": "idle"}
HALT_AND_STOP = "76", "10"  # the vectors' cycles for these are a convention


@pytest.fixture(scope="module")
def vectors(data):
    return read_vectors(data, "sm83")


def comparable(cycles):
    """An idle cycle's address and value are leftovers."""
    return [kind if kind == "idle" else (address, value, kind) for address, value, kind in cycles]


def test_every_vector_with_its_bus_cycles(vectors):
    machine = kit.Machine("sm83")
    assert len(vectors) == 50_000
    for case in vectors:
        for name in REGISTERS:
            setattr(machine.cpu, name, case["initial"][name])
        for address, value in case["initial"]["ram"]:
            machine.memory[address] = value
        cycles = machine.step()
        found = {name: getattr(machine.cpu, name) for name in REGISTERS}
        found["ram"] = [[address, machine.memory[address]] for address, _ in case["final"]["ram"]]
        found |= {"ei": 1} if machine.model.state.cpu.enabling else {}
        assert found == case["final"], case["name"]
        if case["name"][:2] not in HALT_AND_STOP:
            expected = [(address, value, KINDS[pins]) for address, value, pins in case["cycles"]]
            assert comparable(cycles) == comparable(expected), case["name"]


def test_the_opcode_tables_cycles_against_the_vectors(vectors):
    seen = {}
    for case in vectors:
        code = int("".join(case["name"].split()[:-1]), 16)
        seen.setdefault(code, set()).add(4 * len(case["cycles"]))
    assert seen.keys() == sm83.BY_CODE.keys()
    for code, counts in seen.items():
        if f"{code:02X}" not in HALT_AND_STOP:
            assert counts == set(sm83.BY_CODE[code].cycle_range(0, 0)), hex(code)


def test_a_subroutine_on_the_bare_cpu(save):
    source = """
        SECTION "Code", ROM0
        Start: jr Start
        SECTION "Far", ROMX
        Double:
            add hl, hl
            ret nc
            inc a
            ret
    """
    machine = kit.boot(save("main.asm", source), machine="sm83")
    small, large = (machine.call("Double", hl=value, a=0) for value in (0x1234, 0x9000))
    assert (small.hl, small.a, small.cycles) == (0x2468, 0, 8 + 20)
    assert (large.h, large.l, large.a, large.cycles) == (0x20, 0, 1, 8 + 8 + 4 + 16)
    assert machine.run(frames=2).clocks == pytest.approx(2 * 70_224, abs=80)


def test_an_illegal_opcode_stops_with_its_line(boot_gb):
    with pytest.raises(kit.RunError, match=r"main.asm:6:1: error: an illegal opcode at \$0151"):
        boot_gb("nop\ndb $D3").run(frames=1)


PENDING = """
    ld a, 4
    ldh [$FFFF], a
    ldh [$FF0F], a
    ld b, 0
"""
HANDLER = """
    Done: jr Done
    SECTION "Timer", ROM0[$50]
        ld c, b
        pop hl
        jp Done
"""


@pytest.mark.parametrize(
    ("code", "b", "c"),
    [
        ("ei\ninc b\ninc b", 1, 1),  # one more instruction runs first
        ("ei\ndi\ninc b", 1, 0x13),
        ("halt\ninc b", 2, 0x13),  # the HALT bug: the next byte is read twice
        ("halt\nld b, $04", 0x07, 0x13),  # as `ld b, $06` and `inc b`
    ],
)
def test_ei_and_halt_with_an_interrupt_pending(boot_gb, code, b, c):
    machine = boot_gb(PENDING + code + HANDLER)
    machine.run(until="Done")
    assert (machine.b, machine.c) == (b, c)
