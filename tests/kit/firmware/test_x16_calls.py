"""The X16's calls for memory, graphics, maths, I2C and the mouse, its RAM, and its own ROM.

Expected values are from the reference, or those of the real KERNAL, release 49.
"""

import pytest

import kit
from kit.firmware import petscii
from kit.firmware.x16 import characters, glyphs, lzsa

CHROUT, SCREEN_MODE, EXTAPI, MEMTOP = 0xFFD2, 0xFF5F, 0xFEAB, 0xFF99
FILL, COPY, CRC, I2C_READ, I2C_WRITE = 0xFEE4, 0xFEE7, 0xFEEA, 0xFEC6, 0xFEC9
TEXT, DATA0 = 0x1B000, 0x9F23


def call(machine, address, *words, **registers):
    machine.memory[2:] = b"".join(word.to_bytes(2, "little") for word in words)
    return machine.call(address, **registers)


@pytest.mark.parametrize("shift", [-3, 3])
def test_a_copy_may_overlap(x16, shift):
    data = bytes(range(251)) * 2
    x16.memory[0x4000:] = data
    call(x16, COPY, 0x4000, 0x4000 + shift, len(data))
    assert x16.memory[0x4000 + shift :][: len(data)] == data


def test_a_port_keeps_its_address(x16):
    x16.memory[0x9F20:], x16.memory[0x4000:] = (0, 0, 0x10), b"123456789"
    call(x16, FILL, DATA0, 300, a=7)
    call(x16, COPY, 0x4000, DATA0, 2)
    call(x16, CRC, 0x4000, 9)
    assert bytes(x16.vram[:303]) == b"\7" * 300 + b"12\0"
    assert x16.memory[6:8] == b"\xb1\x29"  # the check value of CRC-16/IBM-3740


def test_lzsa(x16):
    """Two literals, then six bytes from two back; one literal, then the end."""
    x16.memory[0x4000:] = b"\x34ab\xff\xefc\xe8"
    call(x16, 0xFEED, 0x4000, 0x5000)
    assert (x16.memory[0x5000:0x5009], x16.memory[2:6]) == (b"ababababc", b"\7\x40\x09\x50")
    with pytest.raises(kit.RunError, match="not a raw LZSA2 block"):
        lzsa.unpack(iter(b"\x34ab"))


def test_jsrfar_and_primm(boot_x16):
    machine = boot_x16("""LDA #7 : SEC : JSR &FF6E : EQUW &A000 : EQUB 5
        JSR &FF7D : EQUS "HI", 0""")
    machine.memory[0] = 5
    machine.memory[0xA000:], machine.memory[0] = b"\xa6\x00\x1a\x60", 1  # LDX 0 : INC A : RTS
    machine.run(until="done")
    assert (machine.a, machine.x, machine.memory[0]) == (8, 5, 1)
    assert bytes(machine.vram[TEXT:][:4:2]) == b"\x08\x09"


def test_restor_and_ioinit(x16):
    vectors = x16.memory[0x314:0x334]
    x16.memory[0x316:], x16.memory[0x9F26], x16.memory[0x9F0E] = bytes(30), 4, 0x82
    x16.call(0xFF8A)
    x16.call(0xFF84)
    assert (x16.memory[0x314:0x334], x16.memory[0x9F26] & 15, x16.memory[0x9F0E]) == (
        vectors,
        1,
        0x80,
    )


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (b"ABC\x9d\x9d\x19", b"\x01\x03 "),
        (b"AB\x9d\x94\x11", b"\x01\x91\x02"),
        (b"AB\x13\x04C", b"\x01\x02\x03"),
        (b"\x80\rA", b"\x8d\x01"),
    ],
    ids=["delete forwards", "insert", "end", "verbatim"],
)
def test_control_codes(x16, text, row):
    for code in text:
        x16.call(CHROUT, a=code)
    assert bytes(x16.vram[TEXT:][: 2 * len(row) : 2]) == row


@pytest.mark.parametrize("number", [1, 7, 8, 10])
def test_each_printable_character_has_a_shape(number):
    shapes = characters.shapes_of(number)
    unshaped = [code for code in range(256) if shapes[8 * code :][:8] == b"\xaa\x55" * 4]
    assert unshaped == [0xB1] * (number == 7)  # which is that pattern


def test_the_clock_carries_into_a_leap_day(x16):
    call(x16, 0xFF4D, 2 << 8 | 124, 23 << 8 | 28, 59 << 8 | 59, 3 << 8)
    x16.model.state.peripherals.rtc.seconds -= 1
    x16.call(0xFF50)
    assert list(x16.memory[2:10]) == [124, 2, 29, 0, 0, 0, 0, 4]


def test_i2c_calls(x16):
    x16.call(I2C_WRITE, a=0x5A, x=0x6F, y=0x20)
    assert x16.call(I2C_READ, x=0x6F, y=0x20).a == 0x5A
    assert x16.call(I2C_READ, x=0x11).p & 1
    with pytest.raises(kit.RunError, match="the SMC's power"):
        x16.call(I2C_WRITE, a=0, x=0x42, y=1)


def test_a_program_may_work_the_wires_itself(boot_x16):
    """A line of I2C is pulled low by making its pin an output."""
    machine = boot_x16("""
        MACRO clock_bit value
            LDA #3 - value : STA &9F03 : AND #1 : STA &9F03
            LDX &9F01 : ORA #2 : STA &9F03 : TXA : LSR A : ROL &30
        ENDMACRO
        SEI : .go LDA #1 : STA &9F03 : LDA #3 : STA &9F03
        FOR n, 7, 0, -1 : clock_bit &85 >> n AND 1 : NEXT
        FOR n, 1, 9 : clock_bit 1 : NEXT
        LDA #&0F : STA &9F03 : LDA #4 : STA &9F01 : STZ &9F01 : LDX #8
        .pad LDA &9F01 : ASL A : ROL &31 : LDA #8 : STA &9F01 : STZ &9F01 : DEX : BNE pad
    """)
    machine.run(until="go")
    machine.hold("Q", "JOY_START")
    machine.run(until="done")
    assert machine.memory[0x30:0x32] == bytes([17, 0b11101111])


def test_control_and_alt(x16):
    for keys in ("CTRL", "A"), ("CTRL", "3"), ("ALT", "A"), ("CTRL", "C"):
        x16.press(*keys, frames=1)
    assert bytes(x16.call(0xFFE4).a for _ in range(4)) == b"\x01\x1c\xb0\x03"


def test_the_mouse_moves_and_clicks(x16):
    x16.call(0xFF68, a=1, x=80, y=60)
    x16.run(frames=1)
    x16.hold("MOUSE_LEFT", "MOUSE_DOWN", "RIGHT_CLICK")
    x16.run(frames=5)
    x16.release("MOUSE_LEFT", "MOUSE_DOWN")
    assert x16.call(0xFF6B, x=2).a == 2
    x, y = (int.from_bytes(x16.memory[at : at + 2], "little") for at in (2, 4))
    assert (x, y) == (319 - 2 * 5, 239 + 2 * 5)
    assert bytes(x16.vram[0x1FC02:0x1FC06]) == x16.memory[2:6]


def test_drawing(x16):
    x16.call(SCREEN_MODE, a=0x80, p=0)
    x16.call(0xFF29, a=2, x=3, y=1)
    call(x16, 0xFF2F, 0, 0, 4, 3, p=1)
    call(x16, 0xFF2C, 4, 0, 7, 2)
    call(x16, 0xFEFF, 0, 2)
    x16.call(0xFF02)
    call(x16, 0xFF14, 0xF0, a=0xCC, x=4, y=5)
    rows = ["".join(map(str, x16.vram[320 * row :][:8])) for row in range(4)]
    assert rows == ["22222111", "23321221", "22221112", "44115511"]


def test_text_in_a_geos_font(x16):
    x16.call(SCREEN_MODE, a=0x80, p=0)
    x16.memory[0x4000:] = bytes.fromhex("01 0100 02 0800 0e00  0000 0200 0500  28 10")
    call(x16, 0xFF3B, 0x4000)
    call(x16, 0xFF41, 0, 1, a=ord("!"))
    assert (list(x16.vram[:3]), list(x16.vram[320:323]), x16.memory[2]) == ([0, 1, 0], [1, 0, 1], 3)


def test_the_console_gives_a_line_as_it_was_left(boot_x16):
    machine = boot_x16("""LDA #&80 : CLC : JSR &FF5F : FOR n, 2, 9 : STZ n : NEXT : JSR &FEDB
        FOR n, 0, 1 : JSR &FEE1 : STA &30 + n : NEXT""")
    machine.run(frames=12)
    for key in "L", "W", "DELETE", "RETURN":
        machine.press(key, frames=1)
    machine.run(until="done")
    assert machine.memory[0x30:0x32] == b"L\r"
    assert (machine.vram[:76800] == 0).sum() == int.from_bytes(glyphs.of("L"), "big").bit_count()


def test_the_references_sum(x16):
    """How far a body falls in five seconds."""
    x16.memory[0x4000:] = bytes.fromhex("841cf5c28f 8320000000 8200000000")
    for address, number in (0xFE63, 2), (0xFE24, 0), (0xFE1E, 1), (0xFE1E, 1), (0xFE06, 0):
        x16.call(address, a=5 * number, y=0x40)
    assert x16.memory[0x100:0x109] == b" 122.625\0"
    x16.call(0xFE72)
    with pytest.raises(kit.RunError, match=r"\$FE24 met a division by zero"):
        x16.call(0xFE24, a=0, y=0x40)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, " 0"), (-0.5, "-.5"), (100, " 100"), (1e9, " 1E+09"), (0.00125, " 1.25E-03")],
)
def test_numbers_as_text(value, text):
    assert petscii.text_of(value) == text


def test_more_ram_is_in_snapshots_only_when_it_is_fitted(boot):
    source = "\n.start LDA #255 : STA 0 : STA &BFFF : .done JMP done"
    small, large = (boot(source, machine="x16", ram=size) for size in (512, 2048))
    large.run(until="done")
    snapshot = large.snapshot()
    large.memory[0xBFFF] = 1
    large.restore(snapshot)
    assert (large.memory[0xBFFF], large.call(MEMTOP, p=1).a, small.call(MEMTOP, p=1).a) == (
        255,
        0,
        64,
    )
    assert len(snapshot.state) - len(small.snapshot().state) == 2 * 1536 * 1024


@pytest.fixture
def rom(boot_x16):
    """It reads a line, stores an RTS at $1000, reads a line, takes a byte of a file, and runs."""
    machine = boot_x16("""
        ORG &2000 : SKIP 8 : EQUS "MIST"
        LDX #&FF : TXS : JSR line + &A000 : LDA #&60 : STA &1000 : JSR line + &A000
        LDA #8 : JSR &FFB1 : LDA #&F2 : JSR &FF93 : LDA #'D' : JSR &FFA8 : JSR &FFAE
        LDA #8 : JSR &FFB4 : LDA #&62 : JSR &FF96 : JSR &FFA5 : JMP &1000
        .line JSR &FFCF : CMP #13 : BNE line : RTS
    """)
    image = bytearray(machine.memory[0x2000:0x2100].ljust(0x8000, b"\x77"))
    image[0x3F80], image[0x3FB7:0x3FBA], image[0x3FFC:0x3FFE] = 49, b"\x4c\0\xd0", b"\x0c\xc0"
    image[0x1000:0x1004] = b"\xad\x87\x02\x60"
    return image


def test_a_rom_is_given_its_commands_and_the_projects_files(rom, save):
    save("d", b"Z")
    machine = kit.boot(save("game.prg", b"\0\x10\x60"), rom=save("rom.bin", bytes(rom)))
    machine.memory[1] = 1
    assert (machine.pc, machine.a, machine.memory[0x287]) == (0x1000, ord("Z"), 0x40)
    assert (machine.memory[0xC000], machine.memory[0xFFFC]) == (0x77, 0x0C)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda image: image[:100], "100 bytes"),
        (lambda image: bytes(len(image)), "not the X16's ROM"),
        (lambda image: image.replace(b"\x77\x31\x77", b"\x77\xda\x77"), "release 38"),
    ],
)
def test_a_rom_that_cannot_boot_is_refused(rom, save, change, message):
    with pytest.raises(kit.KitError, match=f"rom.bin: .*{message}"):
        kit.boot(save("game.prg", b"\0\x10\x60"), rom=save("rom.bin", bytes(change(rom))))
