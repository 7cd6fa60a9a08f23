"""What BeebAsm source means. Expected bytes are from the data sheet and BeebAsm's manual."""

import random

import pytest

import kit
from beamkit_asm.dialects.beebasm import syntax

CASES = {
    "modes": (
        "LDA #1:LDA 2:LDA 3,X:LDX 4,Y:LDA &105:LDA &106,X:LDA 7,Y:LDA (8,X):LDA (9),Y:JMP (&10A)",
        "A901 A502 B503 B604 AD0501 BD0601 B90700 A108 B109 6C0A01",
    ),
    "accumulator": ("ASL A : ror a", "0A 6A"),
    "a symbol called A": ("A = 5 : LDA A : INC A : ASL A : ASL A+1", "A505 E605 0A 0606"),
    "no space after a keyword": ("count=7:STAcount:lda#1:EQUB1", "8507 A901 01"),
    "a name that starts with a keyword": ("player = 1 : iffy = 2 : EQUB player, iffy", "01 02"),
    "parentheses round part of an address": ("LDA (2+3)*4 : LDA [2+3],Y", "A514 B90500"),
    "branches": (".back BNE back : BEQ on : NOP : .on", "D0FE F001 EA"),
    "a forward address is long": ("LDA later : .later", "AD0320"),
    "a forward value": ("LDA #LO(later) : LDX #HI(later) : .later", "A904 A220"),
    "the 65C02": (
        "CPU 1 : STZ 1 : LDA (2) : INC A : DEA : BRA P% : EQUB CPU",
        "6401 B202 1A 3A 80FE 01",
    ),
    "data": ("EQUB -1, 'A' : EQUW &1234, -2 : EQUD &89ABCDEF", "FF 41 3412 FEFF EFCDAB89"),
    "the address moves within a list": ("EQUW P%, * : EQUB LO(P%)", "0020 0220 04"),
    "literals": ("EQUB %1010_0101, $f, 1e2, .5*4, 1_0", "A5 0F 64 02 0A"),
    "precedence": (
        "EQUB 2+3*4, -2^2, 2^3^2, 1<<2+1, 1 OR 2 AND 4, 1=1 AND 3, <258+1",
        "0E 04 40 05 01 03 03",
    ),
    "division rounds towards zero": (
        "EQUB -7 DIV 2, -7 MOD 2, 7 % 4, 7/2, INT(-1.5)",
        "FD FF 03 03 FF",
    ),
    "shifts": ("EQUB -8>>1, 1<<32, 4<<-1, &80000000>>31", "FC 00 02 FF"),
    "floats": (
        "EQUB 100*SIN(RAD(30))+0.5, SQR(81), DEG(ATN(1)), LOG(1000)+0.5, PI*10",
        "32 09 2D 03 1F",
    ),
    "logic": ('EQUB TRUE, FALSE, NOT(1), 2<>2, "a"<"b", SGN(-5), ABS(-5)', "FF 00 FE 00 FF FF 05"),
    "quotes and separators in strings": (
        'EQUS "a:""\\;", \':\', \'"\' \\ it\'s "',
        "61 3A 22 5C 3B 3A 22",
    ),
    "string functions": (
        's$ = "Hello" : EQUS LEFT$(s$,1), MID$(s$,2,2), RIGHT$(UPPER$(s$),1), LEN(s$), ASC(s$)',
        "48 656C 4F 05 48",
    ),
    "numbers and strings": (
        'EQUS STR$(1.5) + STR$~(255) + STRING$(2, CHR$(65)), VAL("0xCg") + VAL("0x"), EVAL("2*3")',
        "312E35 4646 4141 0C 06",
    ),
    "mapchar": ("MAPCHAR 'A','C',1 : MAPCHAR ' ',0 : EQUS \"AC D\", 'A'", "01 03 00 44 41"),
    "skip and align": ("NOP : SKIP 1 : ALIGN 4 : NOP : SKIPTO &2006 : NOP", "EA 00 0000 EA 00 EA"),
    "if": ("IF 0 : EQUB 1 : ELIF 1 : EQUB 2 : ELIF 1 : EQUB 3 : ELSE : EQUB 4 : ENDIF", "02"),
    "a skipped block may hold anything": ("IF 0\n?! (\nIF x\nELSE\nENDIF\nELSE\nNOP\nENDIF", "EA"),
    "for": ("FOR i,1,2 : FOR j,1,0,-0.5 : EQUB i*16+j*2 : NEXT\nNEXT", "12 11 10 22 21 20"),
    "a for runs at least once": ("FOR i,5,1 : EQUB i : NEXT", "05"),
    "each iteration has its own labels": ("FOR i,0,1 : BCC on : NOP : .on : NEXT", "9001EA 9001EA"),
    "a later label in a scope hides an outer one": (".x NOP : { BNE x : NOP : .x }", "EA D001 EA"),
    "lifted labels": ("{ { .*top NOP : .^up NOP } : JMP up } : JMP top", "EA EA 4C0120 4C0020"),
    "macros": (
        "MACRO put n, to\nLDA #n : STA to\nENDMACRO\nput 1, &70 : put 2, later\n.later",
        "A901 8570 A902 8D0920",
    ),
    "arguments are read outside the macro": (
        "MACRO m a, b : EQUB a, b : ENDMACRO : a=1:b=2: m b, a",
        "02 01",
    ),
    "recursion": (
        "MACRO down n : EQUB n : IF n : down n-1 : ENDIF : ENDMACRO : down 2",
        "02 01 00",
    ),
    "a macro named like an instruction": ("MACRO stack : PHA : ENDMACRO : stack", "48"),
    "asm": ('ASM "LDA #" + STR$(7)', "A907"),
    "clear": ("NOP : NOP : CLEAR &2000, &2002 : ORG &2000 : RTS", "60"),
    "copyblock": ('JMP P% : COPYBLOCK &2000, &2003, &3000 : SAVE "F", &3000, &3003', "4C0020"),
    # From BeebAsm 1.11's output.
    "seeded random numbers": ("RANDOMIZE 42 : EQUB RND(256), RND(256), RND(1)*100", "F7A147"),
}


@pytest.mark.parametrize(("source", "expected"), CASES.values(), ids=CASES)
def test_bytes(assemble, source, expected):
    assert assemble("ORG &2000\n" + source).binary == bytes.fromhex(expected)


def test_a_statement_after_next_is_pointed_out(assemble):
    program = assemble("FOR i, 0, 2 : NOP : NEXT : RTS")
    assert program.binary == bytes.fromhex("EA EA EA 60")
    assert ["would repeat" in warning.message for warning in program.warnings] == [True]


def test_a_define_overrides_a_default(assemble):
    source = "N =? 1 : EQUB N"
    assert assemble(source).binary == b"\1"
    assert assemble(source, defines={"N": 7}).binary == b"\7"
    assert assemble(source, defines={"N": "ab"}).binary == b"ab"
    assert assemble(source, defines={"N": True}).binary == b"\xff"


def test_a_misspelt_define_is_pointed_out(assemble):
    (warning,) = assemble("COUNT =? 1 : EQUB COUNT", defines={"CUONT": 2}).warnings
    assert str(warning) == "warning: the source never uses 'CUONT'; did you mean 'COUNT'?"


def test_symbols_include_scoped_labels(assemble):
    program = assemble('ORG &900 : half = 0.5 : name$ = "x" : .irq { NOP : .loop } : { .loop }')
    assert program.symbols == {
        "half": 0.5,
        "name$": "x",
        "irq": 0x900,
        "irq.loop": 0x901,
        "_1.loop": 0x901,
    }
    with pytest.raises(kit.KitError, match=r"could be any of: irq\.loop, _1\.loop"):
        program.address_of("loop")


def test_print(assemble):
    program = assemble('ORG &900 : PRINT "end", ~end, 1/3, 10 : NOP : .end PRINT FILELINE$')
    assert program.printed == "end&901 0.333333 10 \nmain.asm:1\n"


def test_save_and_putfile(assemble, save):
    save("text.txt", b"a\r\nb\n")
    program = assemble("""
        ORG &900 : NOP : .go RTS
        SAVE "ONE", &900, P%, go, &1900
        PUTFILE "text.txt", "RAW", &3000
        PUTTEXT "text.txt", "TEXT", 1, 2
    """)
    assert [(file.name, file.data, file.load, file.execute) for file in program.files] == [
        ("ONE", b"\xea\x60", 0x1900, 0x901),
        ("RAW", b"a\r\nb\n", 0x3000, 0x3000),
        ("TEXT", b"a\rb\r", 1, 2),
    ]


def test_includes_resolve_from_the_project_folder_then_the_include_folders(assemble, save):
    save("lib/a.asm", 'INCLUDE "b.asm" : INCBIN "c.bin"')
    save("b.asm", "EQUB 1")
    save("lib/b.asm", "EQUB 2")
    save("lib/c.bin", b"\3\4")
    assert assemble('INCLUDE "a.asm"', include=["lib"]).binary == b"\1\3\4"


def test_several_sources_are_one_program(save):
    sources = save("a.asm", "ORG &900 : JMP there"), save("b.asm", ".there RTS")
    assert kit.assemble(*sources).binary == bytes.fromhex("4C0309 60")


def test_variables_declared_with_skip_are_not_output(assemble):
    assert assemble("ORG &70 : .count SKIP 2 : ORG &900 : INC count").binary == b"\xe6\x70"


CLEAN = b'ORG &900 \\ a "comment\nMACRO m\nEQUS "a b"\nENDMACRO\n.go LDA #1 ; caf\nm\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.replace(b"caf", b"caf\xe9 \x85 \x0c"),
        CLEAN.replace(b"caf", "café \u2028 NOP".encode()),
        CLEAN.rstrip(),
        CLEAN.replace(b"LDA #", b"\tlda\t# ").replace(b"MACRO", b"Macro"),
    ],
    ids=["CRLF", "CR", "BOM", "8-bit comment", "UTF-8 comment", "no last newline", "case and tabs"],
)
def test_files_as_people_save_them(assemble, saved):
    assert assemble(saved).binary == b"\xa9\x01a b"


def test_string_bytes_survive_and_utf_8_is_named(assemble):
    assert assemble(b'EQUS "\xa3"').binary == b"\xa3"
    program = assemble('EQUS "£"')
    assert program.binary == b"\xc2\xa3"
    assert "'£' (POUND SIGN) becomes its UTF-8 bytes, $C2 $A3" in str(program.warnings[0])


def test_code_for_a_later_cpu_than_the_machines_is_pointed_out(assemble):
    (warning,) = assemble("CPU 1\nNOP\nPHX").warnings
    assert str(warning).startswith("main.asm:3:1: warning: the 6502 in the machine 'bbc' does not")


def test_the_shortcuts_agree_with_the_grammar():
    generator = random.Random(1)
    atoms = ["a", "X", "OR1", "n%", "s$", "0", "007", "-12", "123456789", "&FE", "&1E2", "DIV", "_"]
    for _ in range(300):
        atom, index = generator.choice(atoms), generator.choice(["", ",X", ",Y"])
        operand = generator.choice([f"#{atom}", atom + index])
        for text in f"{generator.choice(['LDA', 'ora', 'ASL', 'INC'])}  {operand}", ".a_1":
            assert syntax._shortcut(text) == syntax._parser().parse(text, "statement")
        text = " , ".join(generator.sample(atoms, 3))
        assert syntax.parse_arguments(text) == syntax._parser().parse(text, "arguments")


def test_each_edit_of_a_file_gives_its_own_bytes(assemble):
    generator, numbers = random.Random(2), [1]
    for _ in range(60):
        at = generator.randrange(len(numbers) + 1)
        numbers[at : at + generator.randrange(3)] = generator.choices(
            [1, 2], k=generator.randrange(3)
        )
        lines = ["EQUB 9", *(f"EQUB {number}" for number in numbers)]
        program = assemble("\n".join(lines))
        assert program.binary == bytes([9, *numbers])
        assert [piece.origin.line for piece in program.pieces] == list(range(1, len(lines) + 1))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("EQUB LO(tail), &22, &33 : .tail COPYBLOCK &2000, &2004, &2001", "03 03 22 33 00"),
        ("COPYBLOCK &2000, &2002, &2003 : EQUB LO(tail) + 7, 5 : .tail", "09 05 00 02 05"),
    ],
)
def test_copyblock_copies_once_and_sees_the_first_passes_bytes(assemble, source, expected):
    program = assemble(f"ORG &2000 : {source} : SAVE &2000, &2005")
    assert program.binary == bytes.fromhex(expected)
