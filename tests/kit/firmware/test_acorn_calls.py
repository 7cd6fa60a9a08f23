"""Buffers, soft keys, open files and paged RAM. Expected values are MOS 1.20's and DFS 1.20's."""

import struct

import pytest

import kit
from tests.kit.firmware.acorn_calls import (
    OSBYTE,
    OSWORD,
    OSWRCH,
    star,
    with_text,
)

OSFIND, OSGBPB, OSBPUT, OSBGET, OSARGS = 0xFFCE, 0xFFD1, 0xFFD4, 0xFFD7, 0xFFDA
INPUT, OUTPUT, UPDATE = 0x40, 0x80, 0xC0
CARRY, OVERFLOW = 0x01, 0x40


@pytest.fixture
def beeb(boot):
    return boot("\nRTS")


@pytest.fixture
def master(boot):
    return boot("\nRTS", machine="master")


def typed(machine):
    keys = bytearray()
    while not (result := machine.call(OSBYTE, a=129, x=0, y=0)).y:
        keys.append(result.x)
    return keys


@pytest.mark.parametrize(("name", "call"), [("bbc", 114), ("master", 70), ("electron", 163)])
def test_an_unknown_osbyte_comes_back_with_v_set(name, call):
    machine = kit.Machine(name)
    result = machine.call(OSBYTE, a=call, x=1)
    assert (result.x, result.p & OVERFLOW) == (0xFF, OVERFLOW)
    with pytest.raises(kit.RunError, match="254, 'Bad command'"):
        star(machine, f"FX {call}")


def test_oswrch_clears_carry(boot):
    assert not boot("\nRTS : .print SEC : JMP OSWRCH").call("print", a=65).p & CARRY


def test_the_printers_buffer_holds_63_bytes(beeb):
    is_full = [beeb.call(OSBYTE, a=138, x=3, y=byte).p & CARRY for byte in range(64)]
    assert is_full == [0] * 63 + [1]
    assert [beeb.call(OSBYTE, a=145, x=3).y for _ in range(2)] == [0, 1]
    assert beeb.call(OSBYTE, a=128, x=255 - 3, y=255).x == 2


@pytest.mark.parametrize("name", ["bbc", "master"])
def test_soft_keys(name):
    machine = kit.Machine(name)
    star(machine, "KEY1 a|M|!|A", 'K.10"q ""r"', "FX138,0,129", "FX138,0,202", "FX138,0,131")
    assert typed(machine) == b'a\r\x81q "r'
    star(machine, "FX225,160", "FX138,0,131")
    assert typed(machine) == bytes([163])


def test_escape_can_be_turned_off(beeb):
    star(beeb, "FX200,1")
    beeb.press("ESCAPE", frames=3)
    assert beeb.memory[0xFF] == 0


def test_the_default_vectors_are_where_programs_copy_them_from(boot):
    machine = boot("\nLDA &D944 : LDX &D945 : .done RTS")
    machine.run(until="done")
    assert (machine.a, machine.x, machine.not_emulated) == (0x93, 0xDC, [])


def test_osbyte_is_where_its_real_vector_leads(beeb):
    assert beeb.call(0xE772, a=131).y == 0x19


def test_an_electron_keeps_a_palette_that_was_written_directly(boot):
    machine = boot("\nLDA #&15 : STA &FE08 : .idle JMP idle", machine="electron")
    machine.run(frames=30)
    assert machine.model.state.ula.palette[0] == 0x15


def test_a_file_is_written_and_read_by_bytes_and_blocks(beeb):
    handle = with_text(beeb, OSFIND, "A", OUTPUT).a
    for byte in b"abcdef":
        beeb.call(OSBPUT, a=byte, y=handle)
    opened = beeb.snapshot()
    with pytest.raises(kit.RunError, match="194, 'Open'"):
        with_text(beeb, OSFIND, "A", INPUT)
    beeb.restore(opened)
    beeb.call(OSFIND, a=0, y=handle)
    assert [with_text(beeb, OSFIND, name, INPUT).a for name in ("A", "NONE")] == [handle, 0]
    assert beeb.call(OSBGET, y=handle).a == ord("a")
    beeb.call(OSARGS, a=2, x=0x70, y=handle)
    assert beeb.memory[0x70:0x74] == b"\6\0\0\0"
    beeb.memory[0x2200:] = struct.pack("<B3I", handle, 0x2300, 10, 3)
    assert beeb.call(OSGBPB, a=3, x=0, y=0x22).p & CARRY
    assert beeb.memory[0x2200:0x220D] == struct.pack("<B3I", handle, 0x2303, 7, 6)
    assert beeb.memory[0x2300:0x2303] == b"def"
    with pytest.raises(kit.RunError, match="223, 'EOF'"):
        beeb.call(OSBGET, y=handle)


def test_a_file_cannot_grow_into_the_next(beeb):
    star(beeb, "SAVE A 2000+10", "SAVE B 2000+10")
    handle, beeb.memory[0x70:] = with_text(beeb, OSFIND, "A", UPDATE).a, b"\1\1\0\0"
    with pytest.raises(kit.RunError, match="Can't extend"):
        beeb.call(OSARGS, a=1, x=0x70, y=handle)


def test_what_is_spooled_can_be_typed_back(beeb):
    star(beeb, "SPOOL S")
    beeb.call(OSWRCH, a=ord("H"))
    star(beeb, "SPOOL", "EXEC S")
    assert typed(beeb) == b"H"


def test_a_program_finds_the_rest_of_its_command(beeb):
    star(beeb, "/CODE  tail")
    beeb.call(OSARGS, a=1, x=0x70, y=0)
    assert beeb.memory[0x70:0x72] == b"\x07\x21"


@pytest.mark.parametrize("name", ["bbc", "master", "electron"])
def test_an_extended_vector_reaches_sideways_ram(name):
    machine = kit.Machine(name)
    before = machine.memory[0xF4]
    machine.memory[0xFE05 if name == "electron" else 0xFE30] = 5
    machine.memory[0x8100:] = b"\xa6\xf4\xc8\x38\x60"  # LDX &F4 : INY : SEC : RTS
    machine.memory[0xD9F:], machine.memory[0x200:] = b"\x00\x81\x05", b"\x00\xff"
    result = machine.call(OSBYTE, a=136, x=1, y=7)
    assert (result.x, result.y, result.p & CARRY, machine.memory[0xF4]) == (5, 8, CARRY, before)
    machine.memory[0xF6:] = b"\x00\x81"
    assert [machine.call(0xFFB9, y=slot).a for slot in (5, 4)] == [0xA6, 0]


def test_the_masters_sideways_ram_commands(master):
    master.memory[0x2300:] = b"abcdef"
    star(master, "SRWRITE 2300+6 8100 W", "SRSAVE R 8102 8106 4 Q", "SRLOAD R 9000 7")
    star(master, "SRREAD 2400+4 9000 Z")
    assert (master.memory[0x2400:0x2404], master.call(OSBYTE, a=68).x) == (b"cdef", 0x0F)


def test_the_masters_clock_runs(master):
    master.memory[0x2200:] = b"\x18Tue,28 Feb 1989.12:59:59"
    master.call(OSWORD, a=15, x=0, y=0x22)
    master.run(frames=50)
    master.memory[0x2200] = 0
    master.call(OSWORD, a=14, x=0, y=0x22)
    assert master.memory[0x2200:0x2219] == b"Tue,28 Feb 1989.13:00:00\r"


def test_the_clock_chip_is_reached_through_the_system_via(boot):
    """As the New Advanced User Guide does it. Register 19 has BASIC's slot and the DFS's."""
    machine = boot(
        """
        RTS
        .read SEI : LDA #&82 : STA &FE40 : LDA #&FF : STA &FE43 : STX &FE4F
        FOR step, 0, 2 : LDA #(&4942C2 >> (8 * step)) AND &FF : STA &FE40 : NEXT
        LDA #0 : STA &FE43 : LDA #&4A : STA &FE40 : LDA &FE4F : RTS
        """,
        machine="master",
    )
    assert machine.call("read", x=19).a == 0xC9


def test_cb2_strobes_the_light_pen(boot):
    machine = boot("""
    RTS
    .find LDA #19 : JSR OSBYTE : LDX #0 : LDY #6 : .wait DEX : BNE wait : DEY : BNE wait
    LDA #&C4 : STA &FE4C : LDA #&E4 : STA &FE4C : LDA #16 : STA &FE00 : LDA &FE01 : RTS
    """)
    assert (machine.call("find").a, machine.not_emulated) == (0x28, [])  # mode 7's first page


def test_padding_may_load_past_the_end_of_ram(beeb):
    beeb.memory[0x3000:] = b"abc".ljust(0x200, b"\0")
    star(beeb, "SAVE P 3000+200", "LOAD P 7F00")
    assert beeb.memory[0x7F00:0x7F03] == b"abc"
