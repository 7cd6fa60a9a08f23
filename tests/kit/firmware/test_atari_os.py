"""The Atari's built-in operating system, and how it starts programs.

Addresses are the documented ones. Those of the screens agree with atari800's.
"""

import numpy as np
import pytest

import kit
from beamkit_asm.errors import KitError
from beamkit_asm.formats import xex
from beamkit_asm.formats.xex import Segment
from tests.asm.atr_images import atr_image
from tests.emu.listening import steps_in
from tests.kit.firmware.atari_calls import (
    ATACHR,
    BUFFER,
    CH,
    CIOV,
    CLOSE,
    DRAW,
    DSKINV,
    FILDAT,
    FILL,
    GET_BYTES,
    OPEN,
    PUT_BYTES,
    PUT_RECORD,
    ROWCRS,
    SAVMSC,
    SCREEN,
    SDLSTL,
    SIOV,
    WINDOW,
    cio,
    peek,
    poke,
    position,
    word,
)

NAMES = """
    CIOV = &E456 : SETVBV = &E45C : SYSVBV = &E45F : XITVBV = &E462
    NMIEN = &D40E : PORTB = &D301
    MACRO point vector, target
        LDA #LO(target) : STA vector : LDA #HI(target) : STA vector + 1
    ENDMACRO
    MACRO set_vector number, value
        LDA #number : LDX #HI(value) : LDY #LO(value) : JSR SETVBV
    ENDMACRO
"""


@pytest.fixture
def boot_atari(save):
    """The source starts on line 1. It runs on into `idle`, and `rest` comes after that."""

    def boot_atari(source="", rest="", machine="atari"):
        save("names.asm", NAMES)
        text = f'INCLUDE "names.asm" : ORG &2000 : .start {source}\n.idle JMP idle\n{rest}'
        return kit.boot(save("main.asm", text), machine=machine, dialect="beebasm")

    return boot_atari


@pytest.fixture
def atari(boot_atari):
    return boot_atari()


def graphics(machine, mode, flags=0):
    cio(machine, 6, CLOSE)
    return cio(machine, 6, OPEN, b"S:\x9b", aux=bytes([12 | flags, mode])).y


def text_at(machine, row, start=SCREEN):
    """Right for capitals, digits and punctuation."""
    return bytes((code & 0x7F) + 32 for code in peek(machine, start + 40 * row, 40)).rstrip()


@pytest.mark.parametrize(("name", "is_pal", "delay"), [("atari", 1, 40), ("atari-ntsc", 0, 48)])
def test_the_state_after_boot(boot_atari, name, is_pal, delay):
    machine = boot_atari(machine=name)
    assert (machine.pc, machine.p & 0x0C) == (0x2000, 0)
    expected = {0x10: 0xC0, 0x52: 2, 0x53: 39, 0x62: is_pal, 0x6A: 0xC0, 0x22F: 0x22, 0x278: 15}
    expected |= {0x27C: 1, 0x284: 1, 0x2D9: delay, 0x2F4: 0xE0, CH: 0xFF, 0xD301: 0xFF}
    assert {address: machine.memory[address] for address in expected} == expected
    assert [word(machine, each) for each in (0x2E5, 0x2E7)] == [0xBC1F, 0x700]
    assert peek(machine, 0xBC20, 32).hex() == "7070704240bc" + "02" * 23 + "4120bc"
    assert peek(machine, 0x31A, 15) == b"P\x30\xe4C\x40\xe4E\x00\xe4S\x10\xe4K\x20\xe4"
    assert peek(machine, SCREEN, 4) == b"\0\0\x80\0"


def test_the_font_is_in_screen_order(atari):
    def glyph(code, page=0xE000):
        return peek(atari, page + 8 * code, 8)

    assert glyph(0) == bytes(8)
    assert glyph(0x52) == b"\0\0\0\xff\xff\0\0\0"  # ATASCII 18, the horizontal line
    assert len({glyph(code) for code in range(128)}) == 128
    assert glyph(0x21, 0xCC00) == glyph(0x21)
    assert glyph(0x40, 0xCC00)[2:] == glyph(0x61)[2:]  # á and a


def test_a_dli_reaches_its_handler_in_7_and_11_cycles(boot_atari):
    machine = boot_atari(
        "point &200, dli : LDA #&F0 : STA &BC20 : LDA #&C0 : STA NMIEN", ".dli RTI"
    )
    machine.run(until=word(machine, 0xFFFA))
    machine.run(until="dli")
    while machine.pc != word(machine, 0xFFFA) or not machine.memory[0xD40F] & 0x80:
        machine.run(until=word(machine, 0xFFFA))
    cycles = [[cycle for cycle in machine.step() if cycle[2] != "idle"] for _ in range(3)]
    assert ([len(each) for each in cycles], machine.pc) == (
        [4, 2, 5],
        machine.program.labels["dli"],
    )
    assert not machine.run(frames=2).routine("dli").latency.approximate


def test_the_vbi_pushes_a_x_and_y(boot_atari):
    machine = boot_atari("set_vector 6, vbi : LDA #1 : LDX #2 : LDY #3", ".vbi JMP SYSVBV")
    machine.run(until="vbi")
    assert peek(machine, 0x101 + machine.s, 3) == b"\3\2\1"
    machine.run(until="idle")
    assert (machine.a, machine.x, machine.y) == (1, 2, 3)


@pytest.mark.parametrize(("setting", "deferred"), [("", 5), ("SEI", 0), ("INC &42", 0)])
def test_stage_2_gives_way_to_critical_code(boot_atari, setting, deferred):
    machine = boot_atari(f"set_vector 7, vbi : {setting}", ".vbi INC &80 : JMP XITVBV")
    before = machine.memory[0x14]
    machine.run(frames=5)
    machine.run(clocks=3000)
    assert (machine.memory[0x14] - before, machine.memory[0x80]) == (5, deferred)


def test_shadows_reach_the_hardware_and_attract_mode_dims_them(atari):
    atari.memory[0x2C8] = 0x3C
    assert {write.value for write in atari.run(frames=2).writes(0xD01A)} == {0x3C}
    poke(atari, 0x12, b"\0\x4f\xff")
    atari.memory[0x4D] = 0x7F
    assert {write.value for write in atari.run(frames=2).writes(0xD01A)} == {(0x3C ^ 0x50) & 0xF6}


def test_the_five_timers(boot_atari):
    machine = boot_atari(
        """point &226, first : point &228, second : LDA #1 : STA &22A : STA &22C : STA &22E
        set_vector 1, 2 : set_vector 2, 3 : set_vector 3, 4 : set_vector 4, 256 : set_vector 5, 257
        """,
        ".first INC &80 : RTS : .second INC &81 : RTS",
    )
    seen = []
    for frames in 2, 1, 1, 252, 1:
        machine.run(frames=frames)
        machine.run(clocks=3000)
        seen.append("".join(str(machine.memory[at]) for at in (0x80, 0x81, 0x22A, 0x22C, 0x22E)))
    assert seen == ["10111", "11111", "11011", "11001", "11000"]


@pytest.mark.parametrize(("bit", "vector"), [(1, 0x210), (2, 0x212), (4, 0x214)])
def test_pokeys_timers_have_vectors(boot_atari, bit, vector):
    machine = boot_atari(
        f"""point {vector}, timer : LDA #255 : STA &D200 : STA &D202 : STA &D206 : STA &D209
        LDA &10 : ORA #{bit} : STA &10 : STA &D20E""",
        ".timer PLA : RTI",
    )
    machine.run(until="timer")
    assert machine.run(clocks=28 * 256 * 10 + 3000).routine("timer").count in (10, 11)


def test_brk_goes_through_vbreak(boot_atari):
    machine = boot_atari("point &206, handler : LDX #9 : BRK : NOP", ".handler STX &80 : PLA : RTI")
    machine.run(until="idle")
    assert machine.memory[0x80] == 9


def test_the_joystick_is_shadowed(atari):
    atari.hold("LEFT", "FIRE")
    atari.run(frames=2)
    assert [atari.memory[at] for at in (0x278, 0x279, 0x27C, 0x27D, 0x284)] == [11, 15, 0, 1, 0]


def test_a_key_reaches_ch_and_then_k(atari):
    atari.press("A")
    assert atari.memory[CH] == 0x3F
    cio(atari, 1, OPEN, b"K:\x9b", aux=b"\4")
    assert (cio(atari, 1, GET_BYTES).a, atari.memory[CH]) == (ord("A"), 0xFF)
    for key, character in {0x5F: 0x21, 0x34: 0x7E, 0x8E: 0x1C, 0xBF: 0x01, 0x76: 0x7D}.items():
        atari.memory[CH] = key
        assert cio(atari, 1, GET_BYTES).a == character
    atari.memory[CH] = 0x9A  # CONTROL and 3
    assert cio(atari, 1, GET_BYTES).y == 136


@pytest.mark.parametrize("noclik", [0, 255])
def test_a_key_clicks_unless_noclik_is_set(boot_atari, noclik):
    machine = boot_atari(f"LDA #{noclik} : STA &2DB : LDA #&3F : STA {CH} : JSR &F302 : STA &80")
    lines = np.diff(steps_in(machine.run(frames=3), channel=4)["clock"]) / 114
    assert list(lines) == pytest.approx([] if noclik else [8] * 15, abs=1)  # DMA can take a line
    assert machine.memory[0x80] == ord("A")


@pytest.mark.parametrize(("escape", "frames"), [(0, 33 * 128 // 312), (0x80, 0)])
def test_the_buzzer_is_33_clicks(boot_atari, escape, frames):
    machine = boot_atari(f"LDA #{escape} : STA &2A2 : LDA #&FD : JSR &F2B0")
    start = machine.frame
    machine.run(until="idle")
    assert machine.frame - start in (frames, frames + 1)
    assert machine.cpu.y == 1


@pytest.mark.parametrize(("room", "line", "status"), [(9, b"AC\x9b", 1), (2, b"A\x9b", 137)])
def test_a_line_is_typed_and_edited_after_a_prompt(boot_atari, room, line, status):
    machine = boot_atari(f"LDA #5 : STA &342 : point &348, {room} : LDX #0 : JSR CIOV")
    cio(machine, 0, PUT_BYTES, b"NAME?")
    for key in 0x3F, 0x15, 0x34, 0x12, 0x0C:  # A, B, backspace, C, RETURN
        machine.memory[CH] = key
        machine.run(frames=1)
    assert (peek(machine, BUFFER, word(machine, 0x348)), machine.y) == (line, status)
    assert text_at(machine, 0) == b"  NAME?AC"


# The screen, and the display list without and with a text window.
LAYOUTS = {
    (0,): (0xBC40, 0xBC20, 0xBC20),
    (1,): (0xBD80, 0xBD60, 0xBD5E),
    (2,): (0xBE70, 0xBE5C, 0xBE58),
    (3,): (0xBE70, 0xBE50, 0xBE4E),
    (4,): (0xBD80, 0xBD48, 0xBD4A),
    (5,): (0xBBA0, 0xBB68, 0xBB6A),
    (6,): (0xB7E0, 0xB778, 0xB782),
    (7,): (0xB060, 0xAF98, 0xAFA2),
    (8, 15): (0xA150, 0xA036, 0xA050),
    (9, 10, 11): (0xA150, 0xA036, 0xA036),
    (12,): (0xBBA0, 0xBB80, 0xBB7E),
    (13,): (0xBD80, 0xBD6C, 0xBD68),
    (14,): (0xB060, 0xAF38, 0xAF52),
}


def test_every_mode_is_where_the_real_one_is(atari):
    for modes, (screen, *lists) in LAYOUTS.items():
        for mode in modes:
            for flags, start in zip((0, 16), lists, strict=True):
                assert graphics(atari, mode, flags) == 1
                found = [word(atari, each) for each in (SAVMSC, SDLSTL, 0x2E5, start + 4)]
                assert found == [screen, start, start - 1, screen]


def test_a_large_screen_reloads_its_address_at_4_kib(atari):
    graphics(atari, 8, 16)
    expected = "7070704f50a1" + "0f" * 93 + "4f00b0" + "0f" * 65 + "4260bf020202" + "4150a0"
    assert peek(atari, 0xA050, 176).hex() == expected


def test_opening_clears_unless_asked_not_to_and_respects_appmhi(atari):
    atari.memory[0xB060] = 7
    assert (graphics(atari, 7, 32), atari.memory[0xB060]) == (1, 7)
    assert (graphics(atari, 7), atari.memory[0xB060]) == (1, 0)
    poke(atari, 0x0E, b"\0\xb0")
    assert (graphics(atari, 8), word(atari, SDLSTL)) == (147, 0xBC20)


def test_plotting_drawing_filling_and_locating(atari):
    graphics(atari, 3)
    for column, row, colour in (7, 1, 1), (7, 2, 1), (1, 0, 3):
        position(atari, column, row)
        cio(atari, 6, PUT_BYTES, a=colour)
    position(atari, 3, 2)
    atari.memory[FILDAT] = 2
    cio(atari, 6, FILL)
    position(atari, 0, 2)
    atari.memory[ATACHR] = 1
    cio(atari, 6, DRAW)
    rows = [peek(atari, 0xBE70 + 10 * row, 3).hex() for row in range(3)]
    assert rows == ["300000", "0ea900", "57a900"]
    position(atari, 1, 0)
    assert cio(atari, 6, GET_BYTES).a == 3
    position(atari, 40, 0)
    assert cio(atari, 6, PUT_BYTES, a=1).y == 141


def test_text_goes_to_the_window_or_else_ends_the_mode(atari):
    graphics(atari, 2, 16)
    cio(atari, 6, PUT_BYTES, b"Aa\x9b\xc1")
    cio(atari, 0, PUT_BYTES, b"1\x9b2\x9b3\x9b4\x9b5")
    assert (peek(atari, 0xBE70, 2), atari.memory[0xBE70 + 20]) == (b"\x21\x61", 0xA1)
    assert [text_at(atari, row, WINDOW) for row in range(4)] == [b"  2", b"  3", b"  4", b"  5"]
    graphics(atari, 2)
    cio(atari, 0, PUT_RECORD, b"HI")
    assert (text_at(atari, 0), atari.memory[ROWCRS]) == (b"  HI", 1)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (b"A" * 39, [b"  " + b"A" * 38, b"  A"]),
        (b"OLD\x7dA\x7fB", [b"  A    B", b""]),
        (b"ABC\x1e\x1e\xfe", [b"  AC", b""]),
        (b"AC\x1e\xffB", [b"  ABC", b""]),
        (b"A\x9bB\x1c\x9c", [b"  B", b""]),
        (b"A\x9dB", [b"  B", b"  A"]),
        (b"A\x1b\x1cB", [b"  A|B", b""]),  # screen code $5C
        (b"A" * 39 + b"\x9bB" + b"\x9b" * 22, [b"  B", b""]),
    ],
)
def test_the_editors_control_characters(atari, text, rows):
    cio(atari, 0, PUT_BYTES, text)
    assert [text_at(atari, row) for row in range(2)] == rows
    assert atari.not_emulated == []


@pytest.mark.parametrize(
    "text",
    [b"A" * 39 + b"\x1c\xfe", b"A" * 38 + b"\x7e", b"\x1c" + b"A" * 37 + b"\x1e\xff\xff"],
    ids=["delete", "backspace", "insert on the last row"],
)
def test_an_edit_that_would_resize_its_line_is_named(atari, text):
    cio(atari, 0, PUT_BYTES, text)
    assert [each.feature[:6] for each in atari.not_emulated] == ["how E:"]


def test_cios_errors(atari):
    assert atari.call(CIOV, x=1).y == 134
    assert cio(atari, 0, OPEN, b"E:").y == 129
    assert cio(atari, 1, OPEN, b"Q:").y == 130
    assert cio(atari, 1, 1).y == 132
    assert cio(atari, 1, PUT_BYTES, b"A").y == 133
    cio(atari, 1, OPEN, b"K:", aux=b"\4")
    assert (cio(atari, 1, PUT_BYTES, b"A").y, atari.memory[0x353]) == (135, 135)


def test_a_program_may_add_a_handler(boot_atari):
    machine = boot_atari(
        "LDX #'Z' : LDA #HI(table) : LDY #LO(table) : JSR &E486",
        """.put LDX &80 : STA &600,X : INC &80 : .good LDY #1 : RTS
        .table EQUW good - 1, good - 1, good - 1, put - 1, good - 1, good - 1""",
    )
    machine.run(until="idle")
    assert (cio(machine, 2, OPEN, b"Z3:", aux=b"\x08").y, machine.memory[0x361]) == (1, 3)
    cio(machine, 2, PUT_RECORD, b"AB\x9bC")
    assert (peek(machine, 0x600, 4), word(machine, 0x368)) == (b"AB\x9b\0", 3)


OPENING = "LDA #3 : STA &352 : point &354, &600 : LDA #'{}' : STA &600 : LDX #16\nJSR CIOV"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("NOP\nJSR &E47A", r"RBLOKV \(\$E47A\)"),
        ("LDA #&7F : STA &D301\nJMP &5000", r"\$5000, inside the self-test ROM"),
        ("NOP\nJSR &F2C0", r"\$F2C0, inside the real ROM"),
        ("LDA #&FD : STA PORTB\nJSR &A000", r"\$A000, inside BASIC's ROM"),
        ("NOP\nBRK", r"BRK at \$2001 with no handler on VBREAK"),
        (OPENING.format("P"), "the printer"),
        (OPENING.format("C"), "the cassette"),
    ],
)
def test_what_is_missing_is_named_with_its_line(boot_atari, source, message):
    with pytest.raises(kit.RunError, match=f"main.asm:[12]:.*{message}") as caught:
        boot_atari(source).run(frames=2)
    assert caught.value.source.line == 2 or "BRK" in source


ROM_OUT = "SEI : LDA #0 : STA NMIEN : LDA #&FE : STA PORTB"


def test_code_under_the_rom_is_the_programs(boot_atari):
    machine = boot_atari(
        f"{ROM_OUT} : RTS",
        """.main JSR under : JMP stop
        ORG &2E0 : EQUW main, start
        ORG &E456 : .under NOP : RTS : .stop EQUB 2
        SAVE "A", &2000, &2100 : SAVE "B", &2E0, &2E4 : SAVE "C", &E456, &E459""",
    )
    machine.run(until="main")
    poke(machine, 0xE456, b"\xea\x60\x02")
    called = machine.call("under")
    assert (called.cycles, called.os) == (8, 0)
    with pytest.raises(kit.RunError, match=r"main.asm:5:.*a JAM opcode at \$E458"):
        machine.run(frames=1)


def test_a_copy_of_the_rom_still_works(atari):
    copy = peek(atari, 0xD800, 0x2800)
    atari.memory[0xD301] = 0xFE
    poke(atari, 0xD800, copy)
    cio(atari, 0, PUT_BYTES, b"RAM")
    assert text_at(atari, 0) == b"  RAM"


def code(address, text):
    return Segment(address, bytes.fromhex(text))


def test_each_initad_is_called_as_it_loads_and_then_runad(save):
    log = code(0x600, "a680 ad0030 9581 e680 60")  # adds the byte at $3000 to a list
    initad = code(0x2E2, "0006")
    segments = [log, xex.run_segment(0x600), code(0x3000, "01"), initad, code(0x3000, "02"), initad]
    machine = kit.boot(save("a.xex", xex.write([*segments, code(0x3000, "03")])))
    start = machine.snapshot()
    for _ in range(2):
        machine.restore(start)
        machine.run(frames=2)
        assert peek(machine, 0x80, 5) == b"\3\1\2\3\0"
    with pytest.raises(kit.RunError, match="the program has returned"):
        machine.run(until=0x600, limit=1000)


def test_initad_may_switch_the_rom_out_to_load_under_it(save):
    switch = code(0x600, "78 a900 8d0ed4 a9fe 8d01d3 60")
    rest = [code(0xC000, "e680 4c02c0"), xex.run_segment(0xC000)]
    machine = kit.boot(save("a.xex", xex.write([switch, code(0x2E2, "0006"), *rest])))
    machine.run(frames=1)
    assert (machine.memory[0x80], machine.firmware.warnings()) == (1, [])
    machine = kit.boot(save("b.xex", xex.write([switch, *rest])))
    assert "$C000 reaches the ROM" in machine.firmware.warnings()[0]


def test_a_warm_start_keeps_memory_and_a_cold_one_loads_again(boot_atari):
    machine = boot_atari("INC &80 : point &0A, again", ".again JMP again")
    machine.run(until="idle")
    machine.memory[0x2C6] = 0
    machine.pc = 0xE474
    machine.run(until="again")
    assert [machine.memory[at] for at in (0x08, 0x80, 0x2C6)] == [0xFF, 1, 0x94]
    machine.pc = 0xE477
    machine.run(until="idle")
    assert [machine.memory[at] for at in (0x08, 0x80)] == [0, 1]


@pytest.fixture
def boot_disk(save):
    def boot_disk(size=128, first="0002 0030 8030 e680 18 60"):
        sectors = [bytes.fromhex(first), bytes.fromhex("e681 60"), b"", b"\4" * size, b""]
        return kit.boot(save("a.atr", atr_image(size, sectors)))

    return boot_disk


def disk_command(machine, command, sector=0):
    poke(machine, 0x301, b"\1" + command + bytes([0, 0, BUFFER >> 8]))
    poke(machine, 0x30A, sector.to_bytes(2, "little"))
    return machine.call(DSKINV).y


def test_a_disk_boots(boot_disk):
    machine = boot_disk()
    assert machine.pc == 0x3006
    machine.run(frames=1)
    assert [machine.memory[at] for at in (0x80, 0x81, 0x09)] == [1, 1, 1]
    with pytest.raises(kit.RunError, match="BOOT ERROR"):
        boot_disk(first="0001 0030 0000 38 60").run(frames=1)
    with pytest.raises(KitError, match=r"a\.atr: the disk boots from 9 sectors"):
        boot_disk(first="0009 0030")


@pytest.mark.parametrize(("size", "flags"), [(128, 0x10), (256, 0x30)])
def test_sectors_and_status_are_read(boot_disk, size, flags):
    machine = boot_disk(size)
    assert (disk_command(machine, b"S"), machine.memory[0x2EA]) == (1, flags)
    poke(machine, 0x2D5, size.to_bytes(2, "little"))
    assert disk_command(machine, b"R", 4) == 1
    assert peek(machine, BUFFER, size + 1) == b"\4" * size + b"\0"
    assert (disk_command(machine, b"R", 6), machine.memory[0x303]) == (139, 139)
    machine.memory[0x301] = 2
    assert machine.call(SIOV).y == 138
    assert disk_command(machine, b"?") == 139
    assert len(machine.firmware.warnings()) == 2
    assert (disk_command(machine, b"!"), peek(machine, BUFFER, 2)) == (1, b"\xff\xff")
    assert (disk_command(machine, b"R", 4), peek(machine, BUFFER, size)) == (1, bytes(size))


def test_writes_are_in_the_snapshot_and_not_in_the_file(boot_disk, tmp_path):
    machine = boot_disk()
    original, before = (tmp_path / "a.atr").read_bytes(), machine.snapshot()
    machine.memory[BUFFER] = 9
    assert disk_command(machine, b"W", 4) == 1
    for snapshot, first in (machine.snapshot(), 9), (before, 4):
        machine.restore(snapshot)
        machine.memory[BUFFER] = 0
        assert (disk_command(machine, b"R", 4), machine.memory[BUFFER]) == (1, first)
    assert (tmp_path / "a.atr").read_bytes() == original


def test_the_dli_tutorials_programs_run(program):
    paths = sorted(program("dli_tutorial/xex").glob("*.xex"))
    assert len(paths) == 18
    for path in paths:
        machine = kit.boot(path)
        machine.run(frames=10)
        assert word(machine, SDLSTL) != 0xBC20, path.name
        assert machine.run(frames=2).writes("NMIRES"), path.name
