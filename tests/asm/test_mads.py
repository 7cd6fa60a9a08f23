"""What a MADS build gives besides its bytes, for which see cases/mads."""

from pathlib import Path

import pytest

import kit

BARE = "opt h- | org $2000 | "


@pytest.fixture
def build(assemble):
    """A bar with spaces on both sides starts an indented line. With none after it, a label does."""

    def build(text, **options):
        source = " " + text.replace(" | ", "\n ").replace(" |", "\n") + "\n"
        return assemble(source.encode(), machine="6502", dialect="mads", **options)

    return build


def test_an_error_in_a_macro_gives_its_line_and_then_the_calls(build):
    with pytest.raises(kit.AssemblyError) as caught:
        build(BARE + ".macro m | lda #:1 | .endm | .rept 2 | m 255+# | .endr")
    origin = caught.value.diagnostics[0].origin
    assert (origin.line, origin.column) == (4, 6)
    chain = [(link.description, link.site.line) for link in origin.chain()]
    assert chain == [("in macro m", 7), ("in .rept, with # = 1", 6)]


def test_names_keep_their_spelling_and_each_instruction_is_a_piece(build):
    program = build(
        "Size = 2 | org $2000 | rts | .proc Game |dli mva #SIZE $80 | .endp | run GAME.DLI"
    )
    assert program.labels == {"Game": 0x2001, "Game.dli": 0x2001}
    assert program.symbols["Size"] == 2
    assert program.entry == program.address_of("dli") == 0x2001
    assert program.blocks == [(0x2000, bytes.fromhex("60 a902 8580"))]
    assert [piece.origin.line for piece in program.pieces if piece.opcode] == [3, 5, 5]


def test_defines_and_include_folders(build, save):
    save("library/part.asm", b" dta lives")
    source = BARE + ".ifndef LIVES |LIVES = 3 | .endif | icl 'part'"
    assert build(source, include=["library"]).binary == b"\3"
    assert build(source, include=["library"], defines={"Lives": 5}).binary == b"\5"
    with pytest.raises(kit.KitError, match="only whole numbers"):
        build(source, defines={"lives": "many"})


def test_line_endings_and_encodings_do_not_change_the_bytes(assemble):
    source = b"\xef\xbb\xbf opt h-\r\n org 0 ; it's \xa3\r dta c'\xa3'\r\n nop"
    assert assemble(source, machine="6502", dialect="mads").binary == b"\xa3\xea"


def test_only_the_ataris_image_has_its_headers(save, command):
    save("a.asm", " org $2000\ngo rts\n run go")
    for machine, name in ("atari", "a.xex"), ("atari", "a.bin"), ("x16", "a.prg"):
        command("build", "a.asm", "--dialect", "mads", "--machine", machine, "-o", name)
    assert Path("a.xex").read_bytes().hex(" ") == "ff ff 00 20 00 20 60 e0 02 e1 02 00 20"
    assert Path("a.bin").read_bytes() == b"\x60"
    assert Path("a.prg").read_bytes()[:2] == b"\x01\x08"


def test_a_negative_symbol_keeps_its_sign(build):
    assert build(BARE + "nop |n = -10").symbols["n"] == -10


def test_zeros_are_loaded_like_any_other_bytes(build):
    program = build("org $80 | dta 0 | org $2000 | rts")
    assert program.blocks == [(0x80, b"\0"), (0x2000, b"\x60")]


def test_a_relocatable_file_is_linked(build, save):
    module = ".extrn far .word | .public entry | .reloc | .proc entry(.byte x) .reg"
    save("module.obx", build(module + " | lda >entry | jsr entry | jmp far | .endp").executable)
    program = build(BARE + "entry #7 |far .link 'module.obx'")
    assert program.binary.hex(" ") == "a2 07 20 05 20 a9 20 20 05 20 4c 05 20"


def test_random_numbers_are_in_range_and_the_same_in_every_build(build):
    numbers = build(BARE + "dta rnd(3,5,100)").binary
    assert (len(numbers), set(numbers)) == (100, {3, 4, 5})
    assert build(BARE + "nop | dta rnd(3,5,100)").binary[1:] == numbers


def test_the_buffer_is_saved_to_a_file(save, command):
    save("a.asm", b" org $2000\n rts\n .put = 1,2,3\n .sav [1] 'part.dat',2")
    command("build", "a.asm", "--machine", "atari", "-o", "a.xex")
    assert Path("part.dat").read_bytes() == b"\2\3"


def test_a_flag_names_a_file_of_macros(build, save):
    save("macros.asm", b" .macro clear\n lda #0\n .endm")
    assert build(BARE + "clear", mads="-m:macros.asm").binary == b"\xa9\0"
    with pytest.raises(kit.KitError, match=r"-m names 'absent\.asm'"):
        build(BARE + "nop", mads="-m:absent.asm")
    with pytest.raises(kit.KitError, match="-b takes a number"):
        build(BARE + "nop", mads="-b:high")


def test_a_macros_label_has_its_blocks_name_once(build):
    program = build(BARE + ".macro m |here nop | .endm | .local part | m | .endl")
    assert list(program.labels) == ["part", "part.m#1.here"]


def test_an_obx_is_written_as_mads_would_and_runs_as_an_xex_does(command, save):
    save("game.asm", b" org $2000\nstart mva #7 $600\nstop jmp stop\n run start")
    assert command("build", "game.asm", "--machine", "atari", "-o", "game.obx").returncode == 0
    code, vector = "ffff 0020 0720 a907 8d0006 4c0520", "e002 e102 0020"
    assert Path("game.obx").read_bytes() == bytes.fromhex(code + vector)
    machine = kit.boot("game.obx")
    machine.run(until=0x2005)
    assert machine.memory[0x600] == 7
