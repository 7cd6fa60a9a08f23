"""The debug files here are written by hand, in the tools' formats. Some tests run the tools too."""

import os
import random
import shutil
import subprocess
import zlib
from pathlib import Path

import pytest

import kit
from beamkit_asm.formats import prg, xex
from kit.project import samples
from kit.project.pipeline import build

THEN = 1_600_000_000
C_SOURCE = "char n;\nvoid tick(void) {\n    n = 1; help();\n}\n"
ASSEMBLY = """\
.macro twice
  inx
  inx
.endmacro
.proc start
  twice
@again: jsr _tick
  jmp @again
  .byte $EA
.endproc
"""
# start, tick, and then a library's `help`.
CODE = bytes.fromhex("E8 E8 200910 4C0210 EA" "A901 8D0020 201210 60" "C8 60")  # fmt: skip
DEBUG = """\
version	major=2,minor=0
info	csym=1,file=3,lib=0,line=12,mod=2,scope=3,seg=2,span=11,sym=5,type=0
csym	id=0,name="tick",scope=2,type=0,sc=ext,sym=2
file	id=0,name="{folder}a.s",size={size},mtime=0x5F5E1000,mod=0
file	id=1,name="m.s",size=900,mtime=0x5F5E1000,mod=1
file	id=2,name="{folder}m.c",size={c_size},mtime=0x5F5E1000,mod=1
line	id=0,file=0,line=2,type=2,count=1,span=0
line	id=1,file=0,line=3,type=2,count=1,span=1
line	id=2,file=0,line=6,span=2
line	id=3,file=0,line=7,span=3
line	id=4,file=0,line=8,span=4
line	id=5,file=0,line=9,span=5
line	id=6,file=1,line=20,span=6
line	id=7,file=1,line=21,span=7
line	id=8,file=1,line=22,span=8
line	id=9,file=1,line=23,span=9
line	id=10,file=2,line=3,type=1,span=10
line	id=11,file=2,line=4,type=1,span=9
line	id=12,file=0,line=5
mod	id=0,name="a.o",file=0
mod	id=1,name="m.o",file=1
seg	id=0,name="CODE",start=0x001000,size=0x0014,addrsize=absolute,type=ro,oname="a.prg",ooffs=2
seg	id=1,name="BSS",start=0x002000,size=0x0001,addrsize=absolute,type=rw
span	id=0,seg=0,start=0,size=1
span	id=1,seg=0,start=1,size=1
span	id=2,seg=0,start=0,size=2
span	id=3,seg=0,start=2,size=3
span	id=4,seg=0,start=5,size=3
span	id=5,seg=0,start=8,size=1,type=1
span	id=6,seg=0,start=9,size=2
span	id=7,seg=0,start=11,size=3
span	id=8,seg=0,start=14,size=3
span	id=9,seg=0,start=17,size=1
span	id=10,seg=0,start=9,size=8
scope	id=0,name="",mod=0,size=9
scope	id=1,name="start",mod=0,type=scope,size=9,parent=0,sym=0
scope	id=2,name="",mod=1,size=9
sym	id=0,name="start",addrsize=absolute,size=9,scope=0,def=12,val=0x1000,seg=0,type=lab
sym	id=1,name="@again",addrsize=absolute,parent=0,def=3,ref=4,val=0x1002,seg=0,type=lab
sym	id=2,name="_tick",addrsize=absolute,scope=2,def=6,val=0x1009,seg=0,type=lab
sym	id=3,name="_n",addrsize=absolute,scope=2,def=6,val=0x2000,seg=1,type=lab
sym	id=4,name="LIMIT",addrsize=zeropage,scope=1,def=12,val=0x5,type=equ
"""
LISTED_SOURCE = " org $2000\nstart icl 'lib/part.asm'\n mwa #$1234 $80\n dta 1,2,3,4,5,6,7\n"
LISTING = """\
mads 2.1.8
Source: main.asm
     1 \t\t\t\t org $2000
     2 2000\t\t\tstart icl 'lib/part.asm'
Source: part.asm
     1 2000\t\t\t .proc inner
     2 FFFF> 2000-200F> E8\tloop inx
     3 \t\t\t\t .endp
     3 2001 A9 34 85 80 A9 12 +  mwa #$1234 $80
     4 2009 01 02 03 04 05 06 +  dta 1,2,3,4,5,6,7
"""
LISTED_CODE = bytes.fromhex("E8 A934 8580 A912 8581 01020304050607")


@pytest.fixture
def c_project(save):
    def c_project(folder="", actually_in=""):
        for name, text in ("a.s", ASSEMBLY), ("m.c", C_SOURCE):
            os.utime(save(actually_in + name, text), (THEN, THEN))
        save("a.prg", prg.write(0x1000, CODE))
        save("a.dbg", DEBUG.format(folder=folder, size=len(ASSEMBLY), c_size=len(C_SOURCE)))

    return c_project


@pytest.fixture
def listed_project(save):
    save("main.asm", LISTED_SOURCE.encode())
    save("lib/part.asm", b" .proc inner\nloop inx\n .endp\n")
    save("a.xex", xex.write([xex.Segment(0x2000, LISTED_CODE)]))
    save("a.lst", LISTING.encode())


def read(image="a.prg", labels="a.dbg", **options):
    return build([image], {"labels": labels, **options}).program


def lines_of(program):
    return {piece.address: str(piece.origin) for piece in program.pieces if piece.opcode}


def warnings_of(program):
    return [warning.message for warning in program.warnings]


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")


def test_ld65s_file_gives_names_and_lines(c_project):
    c_project()
    built = build(["a.prg"], {"labels": "a.dbg"})
    program = built.program
    assert lines_of(program) == {
        0x1000: "a.s:2",
        0x1001: "a.s:3",
        0x1002: "a.s:7",
        0x1005: "a.s:8",
        0x1009: "m.c:3",
        0x100B: "m.c:3",
        0x100E: "m.c:3",
        0x1011: "m.c:4",
    }
    assert [(each.name, each.site.line) for each in program.pieces[1].origin.chain()] == [
        ("twice", 6)
    ]
    names = "start.@again", "_tick", "tick", "n", "start.LIMIT"
    assert [program.symbols[name] for name in names] == [0x1002, 0x1009, 0x1009, 0x2000, 5]
    assert not program.warnings
    assert built.files.inputs[Path("m.c").absolute()] == C_SOURCE.encode()


def test_bounds_follow_a_call_into_code_with_no_source(c_project):
    """LDA 2, STA 4, JSR 6, the library's INY 2 and RTS 6, and RTS 6."""
    c_project()
    bounds = kit.bounds(read(), "tick")
    assert (bounds.min, bounds.max) == (26, 26)
    path = [(str(line.source), line.cycles) for line in bounds.path]
    assert path == [("m.c:3", 12), ("$1012", 2), ("$1013", 6), ("m.c:4", 6)]


def test_the_debugger_stops_and_steps_by_lines_of_c(c_project):
    c_project()
    debugger = kit.debug("a.prg", labels="a.dbg")
    debugger.break_at("m.c:3")
    assert debugger.run().source.text.strip() == "n = 1; help();"
    seen = []
    for move in [debugger.step] * 3 + [debugger.back] * 3:
        move("source")
        seen.append(str(debugger.source))
    assert seen == ["m.c:4", "a.s:8", "a.s:7", "a.s:8", "m.c:4", "m.c:3"]


def test_a_line_of_c_has_the_cost_of_all_its_instructions(c_project):
    c_project()
    line = kit.boot("a.prg", labels="a.dbg").call("tick").trace.costs().lines[0]
    assert (line.place, line.count, line.cycles) == ("m.c:3", 1, 2 + 4 + 6)


def test_a_cheap_label_may_have_no_parent(c_project, save):
    c_project()
    save("a.dbg", Path("a.dbg").read_text().replace("parent=0,def=3", "parent=4294967295,def=3"))
    assert read().labels["@again"] == 0x1002


def test_an_annotation_in_the_source_is_checked(c_project, save):
    c_project()
    source = ASSEMBLY.replace("  jmp @again", "  jmp @again ; @loop many")
    os.utime(save("a.s", source), (THEN, THEN))
    save("a.dbg", DEBUG.format(folder="", size=len(source), c_size=len(C_SOURCE)))
    with pytest.raises(kit.AssemblyError, match=r"a\.s:8.*'many'"):
        read()


@pytest.mark.parametrize("named", ["src/", "", "../src/", "/home/x/game/src/", "C:\\game\\src\\"])
def test_a_source_is_found_wherever_the_tool_ran(c_project, named):
    c_project(named, "src/")
    assert lines_of(read())[0x1011] == "src/m.c:4"


@pytest.mark.parametrize(
    ("name", "text", "time", "fault"),
    [
        ("m.c", "//\n" + C_SOURCE, THEN, "changed after the build"),
        ("m.c", C_SOURCE.replace("1", "2"), 2 * THEN, "changed after the build"),
        ("a.s", ASSEMBLY.replace("jsr", "jmp"), THEN + 9, "changed after the build"),
        ("m.c", None, 0, "cannot be found"),
    ],
)
def test_a_source_that_is_not_as_it_was_gives_no_lines(c_project, save, name, text, time, fault):
    c_project()
    assert not read().warnings
    Path(name).unlink() if text is None else os.utime(save(name, text), (time, time))
    program = read()
    assert warnings_of(program) == [f"a.dbg gives no lines for {name}, which {fault}"]
    assert {piece.origin.file for piece in program.pieces if piece.data} == {"a.s", "m.c"} - {name}
    assert program.labels["tick"] == 0x1009


def test_a_copied_project_keeps_its_lines(c_project):
    c_project()
    for name in "a.s", "m.c":
        Path(name).touch()
    assert len(lines_of(read())) == 8


@pytest.mark.parametrize(
    "code", [CODE[:-1], b"\xca" + CODE[1:], CODE[:9] + b"\xea" + CODE[9:]], ids=["cut", "asm", "c"]
)
def test_a_debug_file_of_another_build_is_refused(c_project, save, code):
    c_project()
    save("a.prg", prg.write(0x1000, code))
    with pytest.raises(kit.KitError, match=r"a\.dbg is not from the build that made a\.prg"):
        read()


def test_files_outside_the_project_or_hidden_in_it_are_not_read(c_project, tmp_path, monkeypatch):
    for folder, named in ("lib/", "../lib/"), ("game/.private/", ".private/"):
        monkeypatch.chdir(tmp_path)
        c_project(named, folder)
        Path("game").mkdir(exist_ok=True)
        for name in "a.prg", "a.dbg":
            Path(name).replace(Path("game", name))
        monkeypatch.chdir("game")
        built = build(["a.prg"], {"labels": "a.dbg"})
        assert not built.program.pieces
        assert "cannot be read" in warnings_of(built.program)[0]
        assert {path.name for path, data in built.files.inputs.items() if data} == {
            "a.prg",
            "a.dbg",
        }
    assert len(lines_of(read(include=["../lib"]))) == 8


def test_a_mads_listing_gives_names_and_lines(listed_project):
    program = read("a.xex", "a.lst")
    assert lines_of(program) == {
        0x2000: "lib/part.asm:2",
        **dict.fromkeys(range(0x2001, 0x2009, 2), "main.asm:3"),
    }
    assert program.pieces[-1].data == bytes(range(1, 8))
    assert program.labels == {"start": 0x2000, "inner": 0x2000, "inner.loop": 0x2000}


@needs("mads")
def test_in_a_mads_listing_a_name_that_is_set_to_here_is_a_label(save):
    save("a.asm", b" org $2000\n nop\nirq equ * ; yes\nnmi=*\noperand = *+1\n lda #0\n")
    subprocess.run(["mads", "a.asm", "-o:a.xex", "-l:a.lst"], check=True, capture_output=True)
    assert read("a.xex", "a.lst").labels == {"irq": 0x2001, "nmi": 0x2001}


def test_a_mads_listing_is_checked_against_the_source_and_the_image(listed_project, save):
    save("main.asm", LISTED_SOURCE.replace("$80", "$82").encode())
    program = read("a.xex", "a.lst")
    assert lines_of(program) == {0x2000: "lib/part.asm:2"}
    assert "main.asm, which changed" in warnings_of(program)[0]
    save("a.xex", xex.write([xex.Segment(0x2000, LISTED_CODE.replace(b"\x34", b"\x35"))]))
    with pytest.raises(kit.KitError, match=r"other bytes for \$2001"):
        read("a.xex", "a.lst")


def test_wla_dxs_lines_are_checked_by_their_sums(save):
    source, rom = (
        b"far: swap a\n ret\n.db 0\n",
        bytes(0x4000) + b"\xcb\x37\xc9".ljust(0x4000, b"\0"),
    )
    save("m.s", source), save("a.gb", rom)
    lines = "".join(
        f"0000{at:04x} 01:{at - 0x4000:04x} {at:04x} 0001:0001:{line:08x}\n"
        for line, at in enumerate((0x4000, 0x4002, 0x4003), 1)
    )
    save(
        "a.sym",
        "[labels]\n01:4000 far\n[definitions]\n00000003 SPEED\n[ramsections]\n00:0000 c000 1 v\n"
        f"[source files v2]\n0001:0001 {zlib.crc32(source):08x} m.s \n"
        f"[rom checksum]\n{zlib.crc32(rom):08x}\n[addr-to-line mapping v2]\n{lines}",
    )
    program = read("a.gb", "a.sym")
    assert (program.symbols, program.banks) == ({"far": 0x4000, "SPEED": 3}, {"far": 1})
    assert lines_of(program) == {0x4000: "m.s:1", 0x4002: "m.s:2"}
    assert kit.bounds(program, "far").max == 8 + 16
    save("m.s", source.replace(b"a\n", b"b\n"))
    assert "m.s, which changed" in warnings_of(read("a.gb", "a.sym"))[0]
    save("a.gb", rom[:-1] + b"\1")
    with pytest.raises(kit.KitError, match="checksum"):
        read("a.gb", "a.sym")


@pytest.mark.parametrize(
    "text",
    [
        "mads 2.1.8\nLabel table:\n00\t4123\tDRAW\n00\t2000\t0@\nFFF6\t0001\tARRAY\n",
        "; no$gmb\n02:4123 Draw\n00:0200 .byt:0010\n00:0012 l__CODE\n",
        "DEF Draw 0x24123\nDEF s__CODE 0x200\nLOAD a.ihx\n",
        "\tDraw\t= $4123\t; ?\n",
        ".label Draw=$4123\n",
        "Draw: equ 0x4123\n",
        "--- Symbol List (sorted by symbol)\nDraw                     4123              (R )\n",
        "4123 Draw\n",
    ],
)
def test_tables_of_labels(save, text):
    program = read(save("a.gb", bytes(0x8000)), save("a.sym", text.encode()))
    assert (len(program.labels), program.address_of("Draw")) == (1, 0x4123)


@pytest.mark.parametrize(("image", "name"), [("a.prg", "a.dbg"), ("a.xex", "a.lst")])
def test_spaces_at_the_ends_of_lines_change_nothing(c_project, listed_project, save, image, name):
    c_project()
    lines = lines_of(read(image, name))
    save(name, Path(name).read_bytes().replace(b"\n", b" \n"))
    assert lines
    assert lines_of(read(image, name)) == lines


@pytest.mark.parametrize("name", ["a.dbg", "kit.toml"])
def test_utf_16_is_refused_by_name(c_project, save, name):
    c_project()
    save(name, Path("a.dbg").read_text().encode("utf-16"))
    with pytest.raises(kit.KitError, match=f"{name} is binary or UTF-16"):
        read()


def test_a_damaged_file_is_an_error_or_gives_what_it_can(c_project, listed_project, save):
    c_project()
    generator, refused = random.Random(1), 0
    for image, name in [("a.prg", "a.dbg"), ("a.xex", "a.lst")] * 100:
        text = Path(name).read_text()
        for _ in range(2):
            at = generator.randrange(len(text))
            text = (
                text[:at] + generator.choice(["", "0", "99", "\n", "\0", "FFFFF"]) + text[at + 1 :]
            )
        try:
            program = read(image, save("damaged", text.encode()))
        except kit.KitError:
            refused += 1
        else:
            assert all(piece.origin.text is not None for piece in program.pieces)
    assert 0 < refused < 200


@needs("cl65")
@pytest.mark.parametrize(("target", "image"), [("cx16", "a.prg"), ("atari", "a.xex")])
def test_a_c_program_prints_and_has_its_lines(save, target, image):
    source = '#include <stdio.h>\nint n;\nvoid main(void) {\n n = printf("hi");\n for (;;) ;\n}\n'
    options = "-g", "-O", "-t", target, "-Wl", "--dbgfile,a.dbg", "-o", image
    subprocess.run(["cl65", *options, save("m.c", source)], check=True)
    debugger = kit.debug(image, labels="a.dbg")
    debugger.break_at("m.c:5")
    assert debugger.run().source.line == 5
    assert debugger.machine.memory["n"] == 2


@pytest.mark.parametrize(
    ("name", "line"),
    [
        pytest.param("atari-dli", "mads dli.asm -o:a.xex -l:a.dbg", marks=needs("mads")),
        pytest.param(
            "x16-parallax",
            "cl65 -g -t cx16 -Wl --dbgfile,a.dbg -o a.prg parallax.s",
            marks=needs("cl65"),
        ),
    ],
)
def test_a_native_build_has_the_lines_that_ours_has(save, name, line):
    samples.copy(name, Path())
    subprocess.run(line.split(), check=True, capture_output=True)
    image = next(path for path in Path().glob("a.*") if path.suffix != ".dbg")
    assert lines_of(read(image)) == lines_of(kit.assemble("."))


@needs("cl65")
def test_code_after_org_has_its_lines_where_it_runs(save):
    save("m.s", ".code\nnop\n.org $400\nmoved:\ninx\nrts\n.reloc\ndex\n")
    line = "cl65 -g -t none -Wl --dbgfile,a.dbg -o a.prg m.s"
    subprocess.run(line.split(), check=True)
    assert lines_of(read()) == {0x1000: "m.s:2", 0x400: "m.s:5", 0x401: "m.s:6", 0x1003: "m.s:8"}
