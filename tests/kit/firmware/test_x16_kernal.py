"""What the X16's KERNAL calls do besides their job.

Expected values are those of the real KERNAL, release 49, running in x16emu.
"""

import pytest

from tests.kit.firmware.x16_calls import print_to

CINT, CHROUT, GETIN, PLOT, RDTIM, SETMSG = 0xFF81, 0xFFD2, 0xFFE4, 0xFFF0, 0xFFDE, 0xFF90
SETLFS, SETNAM, LOAD, READST = 0xFFBA, 0xFFBD, 0xFFD5, 0xFFB7
JOYSTICK_GET, SCREEN_MODE, CHARSET, MOUSE_CONFIG, MOUSE_GET = 0xFF56, 0xFF5F, 0xFF62, 0xFF68, 0xFF6B
ADDRESS, CTRL, IEN, VIDEO, L1_HSCROLL, COLOUR = 0x9F20, 0x9F25, 0x9F26, 0x9F29, 0x9F37, 0x376
TEXT, CHARACTERS, SPRITES = 0x1B000, 0x1F000, 0x1FC00
READ_LINE = "LDX #0 : .more JSR &FFCF : STA &400,X : INX : CMP #13 : BNE more"


def codes(machine, row, count):
    return bytes(machine.vram[TEXT + 256 * row :][: 2 * count : 2])


def port(machine):
    return int.from_bytes(machine.memory[ADDRESS : ADDRESS + 3], "little")


def hook(vector):
    return f"LDA #LO(hook) : STA {vector} : LDA #HI(hook) : STA {vector} + 1"


def test_what_a_program_finds_at_its_start(x16):
    expected = {0xFF80: 49, 0x25B: 64, 0x28C: 3, 0x292: 8, 0x386: 80, 0x387: 60, 0x9F0B: 0x40}
    assert {address: x16.memory[address] for address in expected} == expected
    assert x16.s == 0xF6


def test_basics_input_buffer_is_free_for_programs(x16):
    x16.memory[0x200:] = bytes(range(1, 81))
    x16.press("A")
    print_to(x16, b"B")
    assert (x16.call(GETIN).a, codes(x16, 0, 1), x16.call(RDTIM).a) == (0x41, b"\x02", 3)
    assert x16.memory[0x200:0x250] == bytes(range(1, 81))


@pytest.mark.parametrize(
    ("call", "vector"),
    [
        *zip(range(0xFFC0, 0xFFD5, 3), range(0x31A, 0x328, 2), strict=True),
        *zip(
            [0xFFE1, 0xFFE4, 0xFFE7, 0xFFD5, 0xFFD8],
            [0x328, 0x32A, 0x32C, 0x330, 0x332],
            strict=True,
        ),
    ],
)
def test_calls_go_through_their_vectors(x16, call, vector):
    x16.memory[0x2000:], x16.memory[vector:] = (0xA9, 0x77, 0x60), (0x00, 0x20)
    assert x16.call(call).a == 0x77


def test_chrout_moves_the_port_and_unmasks_interrupts(x16):
    result = x16.call(CHROUT, a=0x41, x=1, y=2, p=0x05)
    assert (result.a, result.x, result.y, result.p & 0x05) == (0x41, 1, 2, 0)
    assert port(x16) == 0x11B002


def test_chrout_goes_astray_while_the_second_port_is_selected(x16):
    x16.memory[ADDRESS:], x16.memory[CTRL] = (0x00, 0x40, 0x10), 1
    print_to(x16, b"A")
    assert (bytes(x16.vram[0x4000:0x4002]), codes(x16, 0, 1), port(x16)) == (
        b"\x01\x61",
        b" ",
        0x11B000,
    )


def test_scrolling_uses_both_ports_and_takes_a_whole_logical_line(x16):
    x16.call(SCREEN_MODE, a=6, p=0)
    print_to(x16, b"A" * 21 + b"\rB")
    x16.call(PLOT, x=14, y=0, p=0)
    print_to(x16, b"\r")
    assert (codes(x16, 0, 1), x16.call(PLOT, p=1).x, port(x16)) == (b"\x02", 13, 0x11BE28)
    x16.memory[CTRL] = 1
    assert port(x16) == 0x11BE28


def test_the_cursor_is_counted_along_its_logical_line(x16):
    x16.call(SCREEN_MODE, a=3, p=0)
    print_to(x16, b"A" * 43)
    place = x16.call(PLOT, p=1)
    assert (place.x, place.y) == (x16.memory[0x383], x16.memory[0x380]) == (1, 43)
    print_to(x16, b"\x13\r")
    assert x16.call(PLOT, p=1).x == 2


@pytest.mark.parametrize(
    ("text", "first_row", "second_row"),
    [
        (b'"\x93\x05"\x05A', b'"\xd3\x85"\x01', b" "),
        (b"ABC\x9d\x14", b"\x01\x03 ", b" "),
        (b"A\x91B", b" \x02", b"\x01 "),
        (b"\x0f\x12a\x0e\x02b", b"ab", b" "),
    ],
    ids=["quotes", "delete", "up at the top", "ISO"],
)
def test_editing(x16, text, first_row, second_row):
    print_to(x16, text)
    assert (codes(x16, 0, len(first_row)), codes(x16, 1, len(second_row))) == (
        first_row,
        second_row,
    )


def test_screen_mode_changes_only_its_own_settings(x16):
    x16.memory[VIDEO], x16.memory[L1_HSCROLL], x16.memory[COLOUR] = 0x71, 5, 0x27
    x16.call(SCREEN_MODE, a=3, p=0)
    assert (x16.memory[VIDEO] & 0x7F, x16.memory[L1_HSCROLL], x16.vram[TEXT + 1]) == (0x69, 5, 0x27)
    x16.call(SCREEN_MODE, a=0x80, p=0)
    assert (x16.memory[VIDEO] & 0x7F, x16.memory[COLOUR]) == (0x79, 0x0E)
    x16.call(SCREEN_MODE, a=0, p=0)
    assert (x16.memory[VIDEO] & 0x7F, x16.memory[COLOUR]) == (0x61, 0x61)


def test_cint_resets_the_palette_the_sprites_and_the_interrupts(x16):
    x16.memory[ADDRESS:] = 0x0C, 0xFA, 0x11, 0xFF
    x16.vram[SPRITES + 6], x16.memory[IEN], x16.memory[VIDEO] = 0x0C, 0x04, 0x71
    x16.call(CINT)
    x16.run(frames=2)
    assert (x16.vram[SPRITES + 6], x16.memory[IEN] & 15, x16.memory[VIDEO] & 0x7F) == (0, 1, 0x21)
    assert list(x16.screen[0, 0]) == [0, 0, 0xAA]


def test_a_character_set_changes_only_the_shapes(x16):
    x16.call(CHARSET, a=1)
    print_to(x16, b"A")
    x16.memory[0x4000:] = bytes(range(256)) * 8
    x16.call(CHARSET, a=0, x=0, y=0x40)
    assert (codes(x16, 0, 1), port(x16)) == (b"\x01", 0x11F800)
    assert bytes(x16.vram[CHARACTERS:][:0x800]) == bytes(range(256)) * 8


def test_getin_does_not_keep_x_or_y(x16):
    x16.press("B")
    result = x16.call(GETIN, x=9, y=9)
    assert (result.a, result.x, result.y, x16.memory[0]) == (0x42, 1, 0x42, 1)


@pytest.mark.parametrize(("start", "typed"), [(b"", b"A\xc1!\x93"), (b"\x0f", b"aA!\x93")])
def test_shift_and_iso_mode_change_what_keys_type(x16, start, typed):
    print_to(x16, start)
    for keys in ["A"], ["SHIFT", "A"], ["!"], ["SHIFT", "HOME"]:
        x16.press(*keys, frames=1)
    assert bytes(x16.call(GETIN).a for _ in typed) == typed


def test_joystick_0_is_absent_until_a_key_is_pressed(x16):
    before = x16.call(JOYSTICK_GET, a=0).y
    x16.press("Q")
    assert (before, x16.call(JOYSTICK_GET, a=0).y) == (0xFF, 0)


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("JMP (2)", (0x5A, 0x7F, 0x7F)),
        ("JSR &FF53 : LDA #1 : STA &9F27 : PLY : PLX : PLA : RTI", (0, 0xFF, 0x7F)),
        ("LDA #1 : STA &9F27 : PLY : PLX : PLA : RTI", (0, 0xFF, 0xFF)),
    ],
)
def test_input_needs_the_kernals_interrupt_handler(boot_x16, ending, expected):
    machine = boot_x16(f"""LDA &314 : STA 2 : LDA &315 : STA 3
        {hook("&314")} : BRA done : .hook {ending}""")
    machine.run(frames=1)
    machine.hold("Z", "JOY_B")
    machine.run(frames=2)
    pads = [machine.call(JOYSTICK_GET, a=number).a for number in range(2)]
    assert (machine.call(GETIN).a, *pads) == expected


def test_a_key_handler_gets_key_numbers_and_may_change_them(boot_x16):
    machine = boot_x16(f"{hook('&32E')} : BRA done : .hook STA 2 : INC A : RTS")
    machine.run(frames=1)
    machine.press("Q")
    assert (machine.memory[2], machine.call(GETIN).a) == (17, ord("W"))


def test_chrin_blinks_a_cursor_and_reads_the_line_after_the_prompt(boot_x16):
    machine = boot_x16(f"LDA #'?' : JSR &FFD2 : {READ_LINE}")
    machine.run(frames=3)
    assert codes(machine, 0, 2) == b"?\xa0"
    for key in "A", "B", "SPACE", "LEFT", "LEFT", "C", "RETURN":
        machine.press(key, frames=1)
    machine.run(until="done")
    assert (machine.memory[0x400:0x403], codes(machine, 0, 4)) == (b"AC\r", b"?\x01\x03 ")


def test_the_mouse_starts_just_short_of_the_middle(x16):
    x16.vram[SPRITES + 6] = 0x35
    x16.call(MOUSE_CONFIG, a=1, x=40, y=30)
    x16.call(MOUSE_GET, x=2)
    assert x16.memory[2:6] == bytes(x16.vram[SPRITES + 2 :][:4]) == bytes([159, 0, 119, 0])
    assert (x16.vram[SPRITES + 6], x16.memory[VIDEO] & 0x40) == (0x35, 0x40)


def load(machine, name, device=8, secondary=0, target=0):
    machine.memory[0x3000:] = name
    machine.call(SETLFS, a=1, x=device, y=secondary)
    machine.call(SETNAM, a=len(name), x=0, y=0x30)
    result = machine.call(LOAD, a=target, x=0, y=0x60)
    return result.p & 1, result.a, machine.call(READST).a


@pytest.mark.parametrize(
    ("name", "options", "result", "loaded"),
    [
        (b"F.BIN\0", {}, (0, 0, 0x40), b"top"),
        (b"F.BIN", {"secondary": 3}, (0, 0, 0x40), b"\0Pt"),
        (b"//SUB/:F.BIN", {}, (0, 0, 0x40), b"sub"),
        (b"NONE", {}, (1, 4, 0x42), bytes(3)),
        (b"F.BIN", {"device": 9}, (1, 5, 0x80), bytes(3)),
        (b"F.BIN", {"device": 1}, (1, 9, 0), bytes(3)),
    ],
)
def test_loads_results(x16, save, name, options, result, loaded):
    save("f.bin", b"\0Ptop")
    save("sub/f.bin", b"\0Psub")
    assert (load(x16, name, **options), x16.memory[0x6000:0x6003]) == (result, loaded)
    assert len(x16.firmware.warnings()) == result[0]


def test_load_into_vram_moves_the_port_and_forgets_the_secondary_address(x16, save):
    save("f.bin", b"abcde")
    assert load(x16, b"F.BIN", secondary=2, target=3) == (0, 1, 0x40)
    assert port(x16) == 0x116005
    x16.call(LOAD, a=0, x=0, y=0x60)
    assert x16.memory[0x6000:0x6003] == b"cde"


def test_load_prints_what_setmsg_asks_for(x16):
    x16.call(SETMSG, a=0x40)
    load(x16, b"NONE")
    assert codes(x16, 1, 12) == b"\x09/\x0f \x05\x12\x12\x0f\x12 #4"


@pytest.mark.parametrize(
    ("source", "feature"),
    [
        ("LDA &C008", "the real KERNAL's bytes"),
        ("LDA #4 : STA 1 : LDA &FF80", "the real KERNAL's bytes"),
        ("STZ 0 : STA &A000", "RAM bank 0"),
        ("STZ &9F00", "the serial bus"),
        ("LDA &FF80 : LDA &FFFE : EQUB &2C : LDA #&FF : STZ 0 : STA &BF00 : JSR &FFE4", None),
        ("LDA #4 : STA &9F25 : LDA &9F29 : STA &9F29 : STZ &9F25", None),
    ],
)
def test_what_is_not_there_is_named_with_its_line(boot_x16, source, feature):
    machine = boot_x16(source)
    machine.run(frames=2)
    named = [(feature in each.feature, each.source.line) for each in machine.not_emulated]
    assert named == ([(True, 2)] if feature else [])


CHANNELS = """
    MACRO open number, device, secondary, name, length
        LDA #length : LDX #LO(name) : LDY #HI(name) : JSR &FFBD
        LDA #number : LDX #device : LDY #secondary : JSR &FFBA : JSR &FFC0
    ENDMACRO
    MACRO read number, count, to
        LDX #number : JSR &FFC6
        FOR n, 0, count - 1 : JSR &FFCF : STA to + n : NEXT
        JSR &FFB7 : STA to + count : JSR &FFCC
    ENDMACRO
"""


def test_a_file_is_read_through_a_channel(boot_x16, save):
    save("data.bin", b"abc")
    machine = boot_x16(f"""{CHANNELS}
        .start open 2, 8, 2, name, 12 : open 3, 8, 3, name, 3 : open 15, 8, 15, name, 0
        read 2, 2, &30 : read 15, 2, &33 : read 2, 1, &36
        JMP done
        .name EQUS "DATA.BIN,S,R"
    """)
    machine.run(until="done")
    assert machine.memory[0x30:0x38] == b"ab\0" + b"62\0" + b"c\x40"


@pytest.mark.parametrize(
    ("calls", "error"),
    [
        ("open 1, 3, 0, 0, 0 : LDX #1 : JSR &FFC9", None),
        ("open 1, 3, 0, 0, 0 : LDA #1 : JSR &FFC3 : open 1, 0, 0, 0, 0", None),
        ("FOR n, 1, 11 : open n, 3, 0, 0, 0 : NEXT", 1),
        ("open 1, 3, 0, 0, 0 : open 1, 3, 0, 0, 0", 2),
        ("open 1, 3, 0, 0, 0 : JSR &FFE7 : LDX #1 : JSR &FFC6", 3),
        ("open 1, 9, 2, 0, 1", 5),
        ("open 1, 0, 0, 0, 0 : LDX #1 : JSR &FFC9", 7),
    ],
)
def test_channels_fail_with_the_kernals_numbers(boot_x16, calls, error):
    machine = boot_x16(f"{CHANNELS}\n.start {calls}")
    machine.run(until="done")
    assert (machine.a if machine.cpu.p & 1 else None) == error
