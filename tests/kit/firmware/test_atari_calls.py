"""D:, floating point, the XL's own addresses, the serial bus and the user's ROMs.

Results are those of the XL's system, revision 2, and errors those of DOS 2's manual.
"""

import re

import pytest

import kit
from beamkit_asm.errors import KitError
from beamkit_asm.formats import xex
from tests.asm.atr_images import atr_image
from tests.kit.firmware.atari_calls import (
    BUFFER,
    CLOSE,
    GET_BYTES,
    GET_RECORD,
    OPEN,
    PUT_BYTES,
    PUT_RECORD,
    cio,
    peek,
    poke,
    position,
    word,
)

IDLE = xex.write([xex.Segment(0x2000, bytes.fromhex("4c0020"))])
FR0, FR1, CIX, INBUFF, MOVED = 0xD4, 0xE0, 0xF2, 0xF3, 0x358
RENAME, DELETE, LOCK, POINT, NOTE = 32, 33, 35, 37, 38


@pytest.fixture
def atari(save):
    return kit.boot(save("main.xex", IDLE))


def open_file(machine, name, mode=4):
    cio(machine, 1, CLOSE)
    return cio(machine, 1, OPEN, name + b"\x9b", aux=bytes([mode])).y


def read(machine, length=500, command=GET_BYTES):
    status = cio(machine, 1, command, length=length).y
    return peek(machine, BUFFER, word(machine, MOVED)), status


def check_files(machine):
    assert open_file(machine, b"D:LEVEL.DAT") == 1
    assert read(machine, command=GET_RECORD) == (b"one\x9b", 1)
    assert read(machine, 2) == (b"tw", 1)
    assert read(machine) == (b"o", 136)


def test_the_projects_files_are_read(save, atari):
    save("level.dat", b"one\x9btwo")
    check_files(atari)
    assert (open_file(atari, b"D1:L*.D?T"), read(atari, 7)) == (1, (b"one\x9btwo", 3))
    open_file(atari, b"D:*.DAT", 6)
    assert read(atari)[0] == b"  LEVEL   DAT 001\x9b706 FREE SECTORS\x9b"


def test_what_is_not_there(save, atari, tmp_path):
    (tmp_path / "out.dat").symlink_to(__file__)
    names = b"D:NONE", b"D:OUT.DAT", b"D:../X", b"D2:MAIN.XEX", b"D:"
    assert [open_file(atari, name) for name in names] == [170, 170, 170, 160, 165]
    assert "D: found no file called 'NONE'" in atari.firmware.warnings()


def test_writes_stay_in_the_machine(save, atari, tmp_path):
    save("score", b"old")
    before = atari.snapshot()
    open_file(atari, b"D:SCORE", 8)
    cio(atari, 1, PUT_BYTES, b"new")
    open_file(atari, b"D:SCORE", 9)
    cio(atari, 1, PUT_RECORD, b"er")
    for snapshot, data in (
        (after := atari.snapshot(), b"newer\x9b"),
        (before, b"old"),
        (after, b"newer\x9b"),
    ):
        atari.restore(snapshot)
        open_file(atari, b"D:SCORE")
        assert read(atari)[0] == data
    assert (tmp_path / "score").read_bytes() == b"old"


def test_note_point_rename_lock_and_delete(save, atari):
    save("a", bytes(range(200)))
    open_file(atari, b"D:A", 12)
    read(atari, 130)
    cio(atari, 1, NOTE)
    read(atari, 20)
    cio(atari, 1, POINT)
    assert read(atari, 2)[0] == bytes([130, 131])
    steps = (RENAME, b"A,B"), (DELETE, b"A"), (LOCK, b"B"), (DELETE, b"B")
    assert [cio(atari, 2, step, b"D:%s\x9b" % name).y for step, name in steps] == [1, 170, 1, 167]


def dos_disk(files):
    """With no boot sectors, and a sector for each file."""
    sectors = [b""] * 720
    sectors[359] = b"\2"
    for index, (name, data) in enumerate(files.items()):
        sectors[360] += bytes([0x42, 1, 0, 4 + index, 0]) + name
        sectors[3 + index] = data.ljust(125, b"\0") + bytes([index << 2, 0, len(data)])
    return atr_image(128, sectors)


def test_a_disk_with_no_dos_runs_its_one_program(save):
    files = {b"GAME    XEX": IDLE, b"LEVEL   DAT": b"one\x9btwo"}
    machine = kit.boot(save("a.atr", dos_disk(files)))
    assert machine.pc == 0x2000
    check_files(machine)


def test_padding_after_a_program_is_ignored(save):
    assert kit.boot(save("main.xex", IDLE + bytes(52))).pc == 0x2000


def fails(machine, routine, **registers):
    poke(machine, 0x600, b"\x20" + routine.to_bytes(2, "little") + bytes.fromhex("a900 2a 60"))
    return bool(machine.call(0x600, **registers).a)


@pytest.mark.parametrize(
    ("routine", "first", "second", "result"),
    [
        (0xDA60, "410125553342", "432693900000", "c32693887445"),
        (0xDA66, "3d2247587700", "180101826100", "3d2247587700"),
        (0xDADB, "bf2200000000", "c20228710000", "415031620000"),
        (0xDB28, "426675000000", "419730000000", "406860226104"),
        (0xDB28, "400100000000", "000000000000", None),
        (0xDADB, "700100000000", "700100000000", None),
        (0xD9AA, "ffff00000000", "", "420655350000"),
        (0xD9D2, "410255500000", "", "0001"),
        (0xD9D2, "420655360000", "", None),
        (0xDED1, "411000000000", "", "400300000000"),
        (0xDECD, "c00100000000", "", None),
        (0xDDC0, "400100000000", "", "4002718281"),
    ],
)
def test_arithmetic(atari, routine, first, second, result):
    poke(atari, FR0, bytes.fromhex(first))
    poke(atari, FR1, bytes.fromhex(second))
    assert fails(atari, routine) == (result is None)
    assert peek(atari, FR0, 6).hex().startswith(result or "")


@pytest.mark.parametrize(
    ("text", "length", "printed"),
    [
        (b" -12.50x", 7, b"-12.5"),
        (b".5E", 2, b"0.5"),
        (b"9E-6", 4, b"9E-06"),
        (b"12E10", 5, b"1.2E+11"),
    ],
)
def test_numbers_are_read_and_printed(atari, text, length, printed):
    poke(atari, BUFFER, text)
    poke(atari, CIX, bytes([0, 0, BUFFER >> 8]))
    assert (fails(atari, 0xD800), atari.memory[CIX]) == (False, length)
    atari.call(0xD8E6)
    assert peek(atari, word(atari, INBUFF), len(printed)) == printed[:-1] + bytes(
        [printed[-1] | 0x80]
    )


def test_the_xls_own_addresses(atari):
    result = atari.call(0xEF9C, a=7)
    assert (result.a, result.x, result.y, word(atari, 0x58)) == (0, 7, 1, 0xB060)
    position(atari, 9, 5)
    result = atari.call(0xF1DB, a=2)
    assert (result.a, result.x, result.y, word(atari, 0x64)) == (0x20, 2, 0, 0xB12A)
    assert atari.call(0xF18F).a == 2
    atari.memory[0x2FB] = 2
    atari.call(0xF9C4, a=0)
    assert peek(atari, 0xB060, 3).hex() == "2aaaa0"
    atari.call(0xF2B0, a=ord("A"))
    assert atari.memory[0xBC42] == 0x21
    assert [word(atari, at) for at in (0x200, 0x216, 0x222, 0x224)] == [
        0xC0CE,
        0xC030,
        0xC0E2,
        0xC28A,
    ]


@pytest.mark.parametrize("instruction", ["LDA", "ASL", "INC"])
def test_the_real_roms_bytes_as_an_operand_are_named(boot, instruction):
    machine = boot(f": {instruction} &F123 : .idle JMP idle", machine="atari")
    machine.run(frames=1)
    assert "real ROM's contents" in machine.not_emulated[0].feature


def test_the_real_roms_bytes_as_a_font_are_named(atari):
    atari.memory[0x2F4] = 0xF0
    atari.run(frames=2)
    assert "real ROM's contents" in atari.not_emulated[0].feature


SERIAL_READ = """
 opt h-
 org $3000
 dta 0,1,a($3000),a(0)
 sei
 mva #$28 $D208
 mva #{divisor} $D204
 mva #0 $D206
 mva #$23 $D20F
 mva #$34 $D303
 ldx #0
send mva frame,x $D20D
 lda #$10
 jsr await
 inx
 cpx #5
 bne send
 lda #$08
 bit:rne $D20E
 mva #$13 $D20F
 mva #$3C $D303
 ldx #0
take lda #$20
 jsr await
 mva $D20D $4000,x+
 jmp take
await sta $D20E
 bit:rne $D20E
 mvy #0 $D20E
 rts
frame dta $31,$52,2,0,$85
"""


@pytest.mark.parametrize(
    ("divisor", "answer"), [(40, b"AC" + b"\3" * 128 + b"\x81"), (8, b"")], ids=str
)
def test_the_drive_answers_pokey_at_its_own_speed(save, divisor, answer):
    code = kit.assemble(save("a.asm", SERIAL_READ.format(divisor=divisor)), machine="atari").binary
    machine = kit.boot(save("a.atr", atr_image(128, [code, b"\3" * 128])))
    machine.run(frames=2)
    assert machine.x < 128  # a sector takes over three frames
    machine.run(frames=3)
    assert peek(machine, BUFFER, machine.x) == answer


@pytest.fixture
def altirra(program, save):
    def rom(name):
        text = program(f"atari800/src/roms/{name}.c").read_text().partition("{")[2]
        return save(f"{name}.rom", bytes.fromhex("".join(re.findall(r"0x(\w\w)\b", text))))

    return [rom("altirraos_xl"), rom("altirra_basic")]


def test_own_roms_load_a_program_and_its_files(save, altirra):
    save("level.dat", b"one\x9btwo")
    machine = kit.boot(save("main.xex", IDLE), rom=altirra)
    assert (machine.pc, machine.memory[0x6A]) == (0x2000, 0xC0)
    check_files(machine)


def test_own_roms_boot_a_disk_and_write_to_it(save, altirra):
    boot_sector = bytes.fromhex("0001 0030 0000 4c0630")
    machine = kit.boot(save("a.atr", atr_image(128, [boot_sector, b""])), rom=altirra)
    assert machine.pc == 0x3006
    for command, first in (b"W", 9), (b"R", 0):
        poke(machine, 0x302, command + bytes([0, 0, BUFFER >> 8, 7, 0, 128, 0, 2, 0]))
        machine.memory[BUFFER] = first
        assert (machine.call(0xE453).y, machine.memory[BUFFER]) == (1, 9)


def test_a_rom_that_is_not_the_ataris(save):
    with pytest.raises(KitError, match=r"os\.rom: this is not an Atari's system ROM"):
        kit.boot(save("main.xex", IDLE), rom=save("os.rom", bytes(0x4000)))


@pytest.mark.parametrize(
    ("code", "features"),
    [
        ("BIT &F123 : PHP", ["the real ROM's contents, read as data"]),
        ("BIT &F123 : STA &80 : BMI idle", ["the real ROM's contents, read as data"]),
        ("BIT &F1A9 : STA &80", []),
        ("LDA #&7F : STA &D301", ["the self-test ROM"]),
    ],
)
def test_other_uses_of_the_missing_rom_are_named(boot, code, features):
    machine = boot(f": {code} : .idle JMP idle", machine="atari")
    machine.run(frames=1)
    assert [each.feature for each in machine.not_emulated] == features
