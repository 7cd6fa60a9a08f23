"""The ca65 dialect. Expected bytes are counted by hand, or are what cc65 2.19 gives."""

from pathlib import Path

import pytest

from beamkit_asm.diagnostics import AssemblyError
from beamkit_asm.dialects import Target, ca65
from beamkit_asm.isa.mos6502 import WDC
from beamkit_asm.program import Program
from beamkit_asm.source import Files
from kit.project import outputs
from kit.project.build import build as kit_build

STUB = "0108 0b08 2003 9e 32303631 00 0000"

# A spaced bar is a line break.
BYTES = {
    "n = 5 | .macro m | .byte <n | .local n | n = 7 | .endmacro | m": "07",
    "here: .byte $ffffffff <= here, $ffffffff <= 0": "01 00",
    "lda later | later = 2 | lda later | lda a:later": "ad0200 a502 ad0200",
    ": bne :+ | : bra :--": "d000 80fc",
    "one: | @a: bne @a | two: nop | @a: bne @a": "d0fe ea d0fe",
    "n = 1 | .scope | n = 2 | .byte n, ::n | .endscope": "0201",
    ".repeat 2, i | .repeat 2, j | .byte i*2+j | .endrep | .endrep": "00010203",
    ".define sum(p, q) p+q | .byte sum(1, 2)*2": "06",
    ".struct s | p .byte | .struct t | q .word | r .byte | .endstruct | .endstruct"
    " | .byte s::t::r, .sizeof(s)": "0204",
    ".struct s | m .struct | q .word 3 | .endstruct | .endstruct | .byte .sizeof(s::m)": "06",
    ".union u | p .word | .org 9 | q .byte | .endunion | .byte u::q": "09",
    "nop | .org 8 | .align 4 | .word *": "ea 000000 0b00",
    ".word v | v .set 1 | v .set 2 | .word v": "0100 0200",
    '.byte .sprintf("%2s%x%#o%04.2d", "a", -1, 8, 1)': b"a -1010  01".hex(),
    ".exportzp g | lda g | g = 3": "ad0300",
    ".macpack longbranch | .scope s | l: nop | .endscope | jeq s::l": "ea f0fd",
    ".feature force_range, c_comments | lda /* all ones */ #-1": "a9ff",
    '.word *, * | .byte "a", <*': "00100210 61 05",
    '.setcpu "W65C02" | bbr0 $12, *+5 | wai': "0f1204 cb",
    ".byte 4 << -1, 4 >> -1": "0000",
    # How ca65 sizes an operand whose parts were defined out of order.
    "n = l & $FF00 | l = 5 | lda n,x": "b500",
    "n = $FF00 & l | l = 5 | lda n,x": "bd0000",
    "n = l | l = $1005 | lda n - $1000,x": "b505",
    "lda l < 1,x | l = 5": "b500",
    "m = n + 2 | n = -1 | lda m,x": "b501",
}
ERRORS = {
    "nop \x1a rts": "unexpected character U+001A",
    "start: jmp strat": "'strat' is not defined; did you mean 'start'?",
    "bne far | .res 130 | far:": "out of range by 3 bytes",
    ".bite 1": "did you mean '.byte'?",
    '.setcpu "65816"': "'65816' is not supported",
    "n = 1 | .proc p | .res n | .endproc": "write ::n",
    "p = q | q = p | .byte p": "in terms of itself",
    ".import gone | jmp gone": "no file exports it",
    '.segment "COED" | nop': "did you mean 'CODE'?",
    '.assert * = 0, error, "misplaced"': "misplaced",
    ".macro m | m | .endmacro | m": "nested more than 256",
    ".define p p | .byte p": "expands without end",
    ".zeropage | .res 257": "overflows 'ZP' by 1 byte",
    "k: .word 1 << k": "no one result for a shift by 4096",
    ".if 1": "has no .endif",
}


def build(folder: Path, *texts: str, machine: str = "65c02", config: str = "") -> Program:
    paths = [folder / f"file{index}.s" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.replace(" | ", "\n").encode(errors="surrogateescape"))
    (folder / "layout.cfg").write_text(config)
    target = Target(machine, WDC, folder / "layout.cfg" if config else None)
    return ca65.assemble(paths, Files(folder), {}, target)


@pytest.mark.parametrize(("source", "expected"), BYTES.items())
def test_bytes(source: str, expected: str, tmp_path: Path) -> None:
    assert build(tmp_path, source).binary == bytes.fromhex(expected)


@pytest.mark.parametrize(("source", "message"), ERRORS.items())
def test_errors(source: str, message: str, tmp_path: Path) -> None:
    with pytest.raises(AssemblyError) as caught:
        build(tmp_path, source)
    assert message in caught.value.diagnostics[0].message
    assert caught.value.diagnostics[0].origin


def test_every_error_is_reported_with_its_place_and_chain(tmp_path: Path) -> None:
    with pytest.raises(AssemblyError) as caught:
        build(tmp_path, ".macro m v |   lda #v | .endmacro | ldq 1 | m 256")
    places = [each.origin for each in caught.value.diagnostics if each.origin]
    assert [(each.line, each.column) for each in places] == [(4, 0), (2, 7)]
    assert [link.site.line for link in places[1].chain()] == [5]


def test_x16_source_gets_a_stub_and_petscii(tmp_path: Path) -> None:
    source = '\ufeff.proc main ; \udca3\r\n@text: .byte "aA"\r\ninner: rts\r\n.endproc'
    program = build(tmp_path, source, machine="x16")
    assert program.linked == bytes.fromhex(f"{STUB} 41c1 60")
    assert program.blocks == [(0x0801, program.linked[2:])]
    assert program.labels == {"main": 0x080D, "main.@text": 0x080D, "main.inner": 0x080F}


def test_a_segment_may_load_in_one_area_and_run_in_another(tmp_path: Path) -> None:
    config = """MEMORY { ROM: start = $8000, size = 8, fill = yes, fillval = $FF;
                         RAM: start = $200, size = 8, file = ""; }
                SEGMENTS { CODE: load = ROM; DATA: load = ROM, run = RAM, define = yes; }"""
    first = ".import value, __DATA_LOAD__ | .word value, __DATA_LOAD__"
    program = build(tmp_path, first, ".export value | .data | value: .byte 7", config=config)
    assert program.linked == bytes.fromhex("0002 0480 07 ffffff")


@pytest.mark.parametrize(
    ("first", "second", "files"),
    [
        ("%O", '"%O.chr"', {"out.bin": b"\1", "out.bin.chr": b"\2"}),
        ('"rom"', '"rom"', {"out.bin": b"\1\2", "rom": b"\1\2"}),
        ('"out.bin"', '""', {"out.bin": b"\1"}),
        ('"a.bin"', '"b.bin"', {"a.bin": b"\1", "b.bin": b"\2"}),
    ],
)
def test_an_area_may_have_a_file_of_its_own(save, first, second, files):
    areas = f"A: start = 0, size = 9, file = {first}; B: start = 9, size = 9, file = {second};"
    save("a.cfg", f"MEMORY {{ {areas} }} SEGMENTS {{ CODE: load = A; DATA: load = B; }}")
    options = {"machine": "6502", "link_config": "a.cfg"}
    built = kit_build([save("a.s", ".byte 1\n.data\n.byte 2")], options)
    products = outputs.of_build(built, Path("out.bin"), None, None)
    assert {str(path): data for path, data in products.items()} == files


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        ("CODE: load = A; BSS: load = A, type = bss, fillval = 5;", "01 05 aa aa"),
        ("UNUSED: load = A, offset = 2, define = yes; CODE: load = A; BSS: load = A;", "01aaaaaa"),
    ],
)
def test_what_fills_an_area(tmp_path: Path, segments: str, expected: str) -> None:
    memory = "A: start = 0, size = 4, fill = yes, fillval = $AA;"
    config = f"MEMORY {{ {memory} }} SEGMENTS {{ {segments} }}"
    program = build(tmp_path, ".byte 1 | .bss | .res 1", config=config)
    assert program.binary == bytes.fromhex(expected)
