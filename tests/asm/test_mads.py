"""The MADS dialect. Expected bytes are worked out from the opcodes, and MADS 2.1.8 agrees."""

import shutil
import subprocess
from pathlib import Path

import pytest

from beamkit_asm.diagnostics import AssemblyError, Diagnostic
from beamkit_asm.dialects import Define, Target, mads
from beamkit_asm.errors import KitError
from beamkit_asm.program import Program
from beamkit_asm.source import Files

BARE = "opt h- | org $2000 | "

# A bar with spaces on both sides starts an indented line. With none after it, a label follows.
BYTES = {
    ".macro two | inx | inx | .endm | sne:two | rne | sne | two": "d002e8e8 d0fc d001e8e8",
    "nop |n = -10 | dta l(n/3),l(n%3),n<0,l(-10/3) | .if n+10 | nop | .endif": "ea 520001fd ea",
    "nop |?n = -10 |?n += 1 |big = 1<<33 | dta l(?n/4),l(big>>30)": "ea fd 00",
    "dta f(%11111111111111111111111111111111/3)": "00000000",
    # Either branch would confirm itself. The first pass reads `1-later` as 1, and `later+1` as 0.
    ".if later+1 = $2002 | nop | .endif |later rts": "60",
    ".if later+1 = 1 .or later = $2001 | nop | .endif |later rts": "60",
    ".if $2001-later <> 1 | nop | .endif |later rts": "ea60",
    "nop |n = 1 | .macro m | dta n | .endm | .proc p |n = 2 | m | .local l | m | .endl | .endp": (
        "ea 02 01"
    ),
    ".proc p |n = 1 | .local l |n = 2 | .proc q | dta n | .endp | .endl | .endp": "01",
    ".var v=7 .byte | icl 'empty' | nop": "07 ea",
    "nop |here #if .byte 1 = #>[here&$ff] | nop | #end": "ea a501c900d001 ea",
    "lda ^$123456": "a912",
    "lda.w z:$80 | .dbyte 1 +2 | .fl 386.812266757918": "a580 00010002 410386812267",
    "lda later | lda.w later | lda a:later |later = 2": "a502 ad0200 ad0200",
    "asl | rol @ | lda <$1234+1 | ldx >$12ff+1 | lda #-1": "0a 2a a935 a213 a9ff",
    "lda $80,x+ | sta ($80),y- | lda $80,x+2": "b580e8 918088 b582",
    "lda:cmp:req 20 | scc:inc $81 | sne | mva #1 2": "a514c514f0fc 9002e681 d004a9018502",
    "mwa #0 $80 | mwx #$102 $ff": "a90085808581 a20286ffa2018e0001",
    "org $2020 |here mwa #here $80": "a9208580 a9208581",
    "mwa ($80),y $90,y": "b180999000 c8 b180999000",
    "adw $80 #1 | sbw $80 $82": "18a58069018580 9002e681 38a580e5828580 a581e5838581",
    "inw $80 | dew $80 | cpw $80 #$102": "e680d002e681 a580d002c681c680 a581c901d004a580c902",
    "jeq * | jne $3000": "f0fe f0034c0030",
    "lda speed: #4 | sta speed": "a904 8d0120",
    "lax 1 | dop #1 | dta {lda #0},{jsr}": "a701 8001 a920",
    "nop |@ dex | bne @- | beq @+ |@ rts": "ea ca d0fd f000 60",
    "?n = 1 | ?n += 2 | dta ?n | ?n-- | dta ?n": "03 02",
    "jsr set |set rts": "200320 60",
    "dta 2*3|4, 8-2&3, 3*3*5/2, -7/2, 200-'a'+'b'": "0e 0a 12 fd 05",
    "dta a($1234,*),l($1234),h($1234),t(1)": "3412 0220 34 12 010000",
    "dta c'A'*,d'A1',\"A\",'it''s','ab'+1": "c1 2111 21 69742773 6263",
    ".by +$80 1 'A' | .sb 'A' | .cb 'ab' | .wo 1 2 | .he 0 aa": "81c1 21 61e2 01000200 00aa",
    ".fl -0.5 | dta sin(0,100,4)": "bf5000000000 0064009c",
    "ins 'data.bin',1,2 | .get 'data.bin' | .put [0] = .get[3] | .sav 2": "4243 4442",
    ":3 dta #*2 | .rept 2,#+5 |n:1 dta :1 | .endr | dta l(n6)": "000204 0506 04",
    "m 1 two | .macro m a b |two dta :0,:a,l(:b),c':2' | .endm": "02 01 00 54574f",
    ".macro m | .if :1 = 0 | .exitm | .endif | dta :1 | m :1-1 | .endm | m 2": "0201",
    ".if 0 | any thing ( | .elseif 1 | nop | .else | rts | .endif": "ea",
    ".ifndef n |n = 3 | .endif | dta n, .def n, .def other": "03 01 00",
    "x = 1 | .proc p |x = 2 | dta x, :x | .endp | dta p.x, .len p | p": "0201 0202 200020",
    ".local l,$80 | jmp * | .endl | dta a(l, .adr l, *)": "4c8000 8000 0020 0720",
    ".proc p(.word xa) .reg | rts | .endp | p #$102": "60 a201 a902 200020",
    ".proc p(.byte v) .var | .var v .byte | rts | .endp | p #3": "6000 a9038d0120 200020",
    ".zpvar a b .word | .zpvar c .byte = $90 | dta a, b, c": "80 82 90",
    ".enum e | a, b = 5 | c | .ende | dta e.a, e.c": "00 06",
    ".struct s | a .byte | b .word | .ends |v dta s [1] (1,2) | dta .len s, l(v[1].b)": "010200" * 2
    + "03 04",
    ".array t [4] .byte = 7 | 1 | [2] = 'a' | .enda": "01 07 61 07",
    "#if .byte $80 < #1 | nop | #else | rts | #end": "a580c901 b004 ea 4c0b20 60",
    "#while .word $80 | nop | #end": "a581d002a580 f004 ea 4c0020",
    "opt f+ | nop | .ds 2 | nop | .align 8,1": "ea ffff ea 01010101",
    "nop \\ lda /* ; */ #';' // 1 |* 2 | dta 1,\\ | 2 | end | rts": "ea a93b 0102",
}
FILES = {
    "org $2000 |go nop | org $2001 | nop | .ds 1 | nop | run go": "ffff 00200120eaea 03200320ea"
    " e002e1020020",
    "org $2000 | rts | ini $2000 | nop": "ffff 0020002060 e202e3020020 01200120ea",
    "org $80,$3000 | jmp *": "ffff 00300230 4c8000",
    "org $2000 | .var v = 1 .byte | nop | org $3000 | rts": "ffff 00200120ea01 0030003060",
    ".segdef s $3000 2 | org $2000 | nop | .segment s | rts | .endseg | nop": "ffff 00200020ea"
    " 0030003060 01200120ea",
}
ERRORS = {
    ".macro m | dta 1 | .endm | sne:m": "dta is not supported in a macro that follows a ':'",
    ".macro m | scc:inx | .endm | sne:m": "a chain is not supported",
    ".macro m | .endm | m ,1": "an empty argument",
    ".proc p | .var v .byte | sne | .endp": "a skip must be followed",
    ".struct s |f .byte | .ends | opt f+ |v s": "an empty structure is not supported",
    "org $80,$3000 | org *": "forget the load address",
    "opt h+ | .proc p,$600 | nop | run p | .endp": "not supported in a block that has its own",
    ".segdef s $4000 9 | .var v .byte | .segment s": "while a .var is waiting",
    "sbw $80 #-300": "would drop the high byte",
    "cpd $80 #1+1": "put it all in [ ]",
    ".fl 99.99999999999": "cannot round",
    "nop |start jmp strat": "'strat' is not defined; did you mean 'start'?",
    "bne far | :130 nop |far": "out of range by 3 bytes",
    "lda #256": "256 does not fit in a byte",
    ".bite 1": "did you mean '.byte'?",
    "nop |lda #1": "'lda' is a label here",
    "mva #1,$80": "MVA takes 2 operands",
    "nop 1": "nop takes no operand",
    "nop |a nop |A nop": "'A' is already defined",
    "p = q | q = p | dta p": "cannot be worked out",
    "org $ffff | lda #1": "runs past $FFFF",
    ":1-[last-$2000] nop |last": "'last' is still changing after 30 passes",
    "?n = 1 | .proc p | ?n++ | .endp": "this block has its own '?n'",
    ".struct s | a s | b s | .ends": "'s' cannot contain itself",
    ".macro m | m | .endm | m": "nested more than 256",
    ".macro m | m :1:1 | .endm | m a": "may expand to at most",
    "icl 'main.asm'": "nested more than 256",
    ":1000000 nop": "at most 500,000 times",
    "dta " + "[" * 3000 + "1" + "]" * 3000: "at most 200",
    ".if 1": "this .if is never closed",
    ".proc p | .endl": "this .endl has no .local",
    ".pages | :257 nop | .endpg": "crosses a page",
    "ert *>0, 'at ', *": "at $2000",
    "ins 'missing.bin'": "cannot read 'missing.bin'",
    ".reloc": "'.reloc' is not supported",
    "phx": "'phx' is not supported: it is for the 65816",
    "opt r+": "'opt r+' is not supported",
    "dta rnd(0,9,4)": "rnd is not supported",
    "#if .byte 1 .and .byte 2 | #end": "'.and' is not supported",
    ".proc p(.byte n) | .endp": "software stack",
    ".by 1 .lo(2)": "'.' is not supported at the start",
}


def write(folder: Path, text: str) -> Path:
    path = folder / "main.asm"
    path.write_text(" " + text.replace(" | ", "\n ").replace(" |", "\n") + "\n")
    (folder / "empty.asm").write_text("\n")
    (folder / "data.bin").write_bytes(b"ABCD")
    return path


def assemble(path: Path, *include: Path, **defines: Define) -> Program:
    return mads.assemble([path], Files(path.parent, include), defines, Target("6502", None, None))


def output(program: Program) -> bytes | None:
    return program.executable or program.linked


def first_error(path: Path) -> Diagnostic:
    with pytest.raises(AssemblyError) as caught:
        assemble(path)
    return caught.value.diagnostics[0]


CASES = {BARE + text: expected for text, expected in BYTES.items()} | FILES


@pytest.mark.parametrize("text", CASES)
def test_bytes(tmp_path: Path, text: str) -> None:
    assert output(assemble(write(tmp_path, text))) == bytes.fromhex(CASES[text])


@pytest.mark.skipif(not shutil.which("mads"), reason="mads is not on the PATH")
@pytest.mark.parametrize("text", CASES)
def test_mads_agrees(tmp_path: Path, text: str) -> None:
    subprocess.run(["mads", write(tmp_path, text).name, "-s"], cwd=tmp_path, check=True)
    assert (tmp_path / "main.obx").read_bytes() == bytes.fromhex(CASES[text])


@pytest.mark.parametrize("text", ERRORS, ids=lambda text: text[:40])
def test_errors(tmp_path: Path, text: str) -> None:
    error = first_error(write(tmp_path, BARE + text))
    assert ERRORS[text] in error.message
    assert error.origin


def test_an_error_in_a_macro_gives_its_line_and_then_the_calls(tmp_path: Path) -> None:
    text = ".macro m | lda #:1 | .endm | .rept 2 | m 255+# | .endr"
    origin = first_error(write(tmp_path, BARE + text)).origin
    assert origin
    assert (origin.line, origin.column) == (4, 6)
    chain = [(link.description, link.site.line) for link in origin.chain()]
    assert chain == [("in macro m", 7), ("in .rept, with # = 1", 6)]


def test_names_keep_their_spelling_and_each_instruction_is_a_piece(tmp_path: Path) -> None:
    text = "Size = 2 | org $2000 | rts | .proc Game |dli mva #SIZE $80 | .endp | run GAME.DLI"
    program = assemble(write(tmp_path, text))
    assert program.labels == {"Game": 0x2001, "Game.dli": 0x2001}
    assert program.symbols["Size"] == 2
    assert program.entry == program.address_of("dli") == 0x2001
    assert program.blocks == [(0x2000, bytes.fromhex("60 a902 8580"))]
    assert [piece.origin.line for piece in program.pieces if piece.opcode] == [3, 5, 5]


def test_defines_and_include_folders(tmp_path: Path) -> None:
    (tmp_path / "library").mkdir()
    (tmp_path / "library" / "part.asm").write_text(" dta lives")
    path = write(tmp_path, BARE + ".ifndef LIVES |LIVES = 3 | .endif | icl 'part'")
    assert output(assemble(path, tmp_path / "library")) == b"\3"
    assert output(assemble(path, tmp_path / "library", Lives=5)) == b"\5"
    with pytest.raises(KitError, match="only whole numbers"):
        assemble(path, lives="many")


def test_line_endings_and_encodings_do_not_change_the_bytes(tmp_path: Path) -> None:
    path = tmp_path / "main.asm"
    path.write_bytes(b"\xef\xbb\xbf opt h-\r\n org 0 ; it's \xa3\r dta c'\xa3'\r\n nop")
    assert output(assemble(path)) == b"\xa3\xea"


def test_only_the_ataris_image_has_its_headers(save, command):
    save("a.asm", " org $2000\ngo rts\n run go")
    for machine, name in ("atari", "a.xex"), ("atari", "a.bin"), ("x16", "a.prg"):
        command("build", "a.asm", "--dialect", "mads", "--machine", machine, "-o", name)
    assert Path("a.xex").read_bytes().hex(" ") == "ff ff 00 20 00 20 60 e0 02 e1 02 00 20"
    assert Path("a.bin").read_bytes() == b"\x60"
    assert Path("a.prg").read_bytes()[:2] == b"\x01\x08"


def test_a_negative_symbol_that_mads_finds_too_big_is_taken_as_meant(tmp_path: Path) -> None:
    program = assemble(write(tmp_path, BARE + "nop |n = -10 | lda #n | dta n+20, a(n*2)"))
    assert output(program) == bytes.fromhex("ea a9f6 0a ecff")
    assert program.symbols["n"] == -10


def test_zeros_are_loaded_like_any_other_bytes(tmp_path: Path) -> None:
    program = assemble(write(tmp_path, "org $80 | dta 0 | org $2000 | rts"))
    assert program.blocks == [(0x80, b"\0"), (0x2000, b"\x60")]
