"""A constant that is set to the current address is a label, except in a label file."""

import pytest

import kit
from beamkit_asm.formats import labels
from tests.asm.native import MACHINES

# At $0200: `top` and `alias`, a NOP, `start`, two NOPs, and two symbols that are not labels.
SOURCES = {
    "beebasm": "ORG &200 : alias = P% : .top NOP : start = P% : NOP : NOP : a = &203 : b = P%-1",
    "ca65": ".org $200\nalias = *\ntop: nop\nstart = *\nnop\nnop\nk = $203\nv .set *",
    "mads": " org $200\nalias = *\ntop nop\nstart equ *\n nop\n nop\nk = $203\nv set *",
    "rgbds": 'SECTION "a", ROM0[$200]\nDEF alias EQU @\ntop: nop\nEXPORT DEF start EQU @\n'
    "nop\nnop\nDEF k EQU $203\nDEF v = @",
}


@pytest.mark.parametrize("dialect", SOURCES)
def test_code_is_named_by_an_assignment(save, dialect):
    source = save("main.asm", SOURCES[dialect].encode())
    program = kit.assemble(source, machine=MACHINES[dialect], dialect=dialect)
    assert program.labels == {"alias": 0x200, "top": 0x200, "start": 0x201}
    start = program.location_of("start")
    assert program.describe(start.at(0x200)).endswith("(top)")
    assert program.describe(start.at(0x202)).endswith("(start+1)")
    assert program.entry == 0x200
    assert labels.write(program, ".lbl") == "al 000200 .top\n"
    if dialect == "rgbds":  # as rgblink writes it
        assert labels.write(program, ".sym", "rgbds") == "00:0200 top\n0201 start\n"
