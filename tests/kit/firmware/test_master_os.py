"""The Master's part of the built-in system. Expected values follow the Master Reference Manual."""

import pytest

import kit
from tests.kit.firmware.acorn_calls import (
    OSRDCH,
    OSWORD,
    OSWRCH,
    osbyte,
    star,
    vdu,
)

OSWRSC, OSRDSC = 0xFFB3, 0xFFB9
ACCCON = 0xFE34


@pytest.fixture
def machine(boot):
    return boot("\n.idle JMP idle", machine="master")


def test_it_starts_as_mos_3_20_does_on_jsbeeb(machine):
    assert (machine.memory[ACCCON], machine.memory[0xFE4B], machine.memory[0xFE4E]) == (24, 64, 211)
    assert machine.memory[0xFFFE:0x10000] == b"\x9e\xe5"
    assert (osbyte(machine, 0, 1)[0], osbyte(machine, 129, 0, 255)[0]) == (3, 253)
    assert osbyte(machine, 131) == (0, 0x0E)


def test_a_shadow_mode_leaves_main_memory_alone(machine):
    machine.memory[0x3000:0x8000] = b"\x55" * 0x5000
    vdu(machine, 22, 130, *b"A\b")
    assert machine.memory[0x3000:0x8000] == b"\x55" * 0x5000
    assert (osbyte(machine, 132), osbyte(machine, 135)) == ((0, 0x80), (ord("A"), 2))
    machine.run(frames=3)
    assert machine.display[:8, :32].any()
    assert not machine.display[8:].any()
    osbyte(machine, 108, 1)
    assert machine.memory[0x7000] == 0
    osbyte(machine, 108, 0)
    vdu(machine, 22, 2)
    assert (machine.memory[ACCCON], osbyte(machine, 132)) == (0x18, (0, 0x30))


def test_osbyte_112_and_113_choose_the_screens(machine):
    calls = (112, 2), (113, 2), (112, 0), (113, 1)
    results = [(osbyte(machine, *call)[0], machine.memory[ACCCON] & 3) for call in calls]
    assert results == [(0, 2), (0, 3), (2, 1), (2, 0)]


@pytest.mark.parametrize("command", ["FX 114", "SHADOW", "*shadow 0"])
def test_every_mode_can_be_made_a_shadow_mode(machine, command):
    assert [osbyte(machine, 133, mode) for mode in (4, 132)] == [(0, 0x58), (0, 0x80)]
    star(machine, command)
    vdu(machine, 22, 4)
    assert (machine.memory[ACCCON] & 3, osbyte(machine, 133, 4)) == (3, (0, 0x80))


def test_characters_are_defined_in_private_ram_and_the_paging_is_put_back(machine):
    machine.memory[0xF4] = machine.memory[0xFE30] = 5
    before = machine.memory[0x900:0x7C00]
    for code in 65, 129, 225:
        vdu(machine, 23, code, *[code] * 8)
    assert machine.memory[0x900:0x7C00] == before
    for code in 65, 129, 225:
        machine.memory[0x4000] = code
        machine.call(OSWORD, a=10, x=0, y=0x40)
        assert machine.memory[0x4001:0x4009] == bytes([code] * 8)
    assert (machine.memory[0xFE30], machine.memory[ACCCON]) == (5, 0x18)


def test_oswrch_keeps_the_registers(machine):
    result = machine.call(OSWRCH, a=65, x=1, y=2)
    assert (result.a, result.x, result.y) == (65, 1, 2)


@pytest.mark.parametrize(("key", "code"), [("KEYPAD2", "2"), ("KEYPAD#", "#"), ("A", "A")])
def test_the_keypad_types(machine, key, code):
    machine.press(key)
    assert chr(machine.call(OSRDCH).a) == code


def test_a_command_that_only_the_real_one_has_is_named(machine):
    with pytest.raises(kit.RunError, match=r"does not have \*UNPLUG"):
        star(machine, "UNPLUG 4")


@pytest.mark.parametrize(("mode", "in_main_memory"), [(2, 0x5A), (130, 0)])
def test_oswrsc_and_osrdsc_reach_the_drivers_screen(machine, mode, in_main_memory):
    vdu(machine, 22, 2, 22, mode)
    paging = machine.memory[ACCCON]
    machine.memory[0xD6:], machine.memory[0xF6:] = b"\x00\x40", b"\x03\x40"
    result = machine.call(OSWRSC, a=0x5A, x=7, y=3)
    assert (result.a, result.x, result.y) == (0x5A, 7, 3)
    assert (machine.call(OSRDSC).a, machine.memory[0x4003]) == (0x5A, in_main_memory)
    assert machine.memory[ACCCON] == paging
