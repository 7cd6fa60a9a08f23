"""What a BeebAsm build gives besides its bytes, for which see cases/beebasm."""

import random
from pathlib import Path

import pytest

import kit
from beamkit_asm.formats import labels, ssd
from tests.fuzzing import rounds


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


def test_a_plain_operand_means_what_it_does_in_brackets(assemble):
    """The commonest operands take a shortcut past the grammar, and brackets avoid it."""
    generator = random.Random(1)
    names = 'a = 1 : X = 2 : OR1 = 300 : n% = 4 : s$ = "s" : DIV = 5 : _ = 6 : .a_1'
    atoms = ["a", "X", "OR1", "n%", "s$", "0", "007", "-12", "123456789", "&FE", "&1E2", "DIV", "_"]

    def outcome(statement):
        try:
            return assemble(f"{names}\n{statement}").binary
        except kit.AssemblyError as error:
            return [diagnostic.message for diagnostic in error.diagnostics]

    for _ in rounds(300):
        mnemonic = generator.choice(["LDA", "ora", "ASL", "INC"])
        operand = generator.choice(["#{}", "{}", "{},X", "{},Y"])
        form = generator.choice([f"{mnemonic}  {operand}", "EQUD {} , {} , {}"])
        plain = generator.sample(atoms, 3)
        if (form, plain[0]) not in [("ASL  {}", "a"), ("INC  {}", "a")]:  # the accumulator
            bracketed = [f"[{atom}]" for atom in plain]
            assert outcome(form.format(*plain)) == outcome(form.format(*bracketed))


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
    ("flags", "expected"),
    [
        ("-d", "'go':2304L,'z':2304L"),
        (
            "-dd",
            "'.z':2304L,'.go':2304L,'.go.loop':2304L,'.go._1.in':2305L,"
            "'._i_0.each':2305L,'._i_1.each':2306L",
        ),
    ],
)
def test_label_files_are_those_of_beebasm(assemble, flags, expected):
    source = "ORG &900\n.z\n.go\n{\n.loop NOP\n{\n.in\n}\n}\nFOR i,0,1\n.each NOP\nNEXT"
    assert labels.write(assemble(source, beebasm=flags), ".txt") == f"[{{{expected}}}]\n"


def test_a_path_may_be_written_as_on_windows(assemble, save):
    save("lib/a.asm", r'INCBIN "lib\b.bin"')
    save("lib/b.bin", b"\7")
    assert assemble(r'INCLUDE "lib\a.asm"').binary == b"\7"


def test_a_save_with_no_name_is_given_one_for_the_disc(save, command):
    save("main.asm", "ORG &900 : RTS : SAVE &900, P%")
    command("build", "main.asm", "-o", "game.ssd", "--disc-option", "0", "--disc-file", "GAME")
    assert [file.name for file in ssd.read(Path("game.ssd").read_bytes()).files] == ["GAME"]


def test_labels_are_printed_if_no_file_is_named_for_them(save, command):
    save("main.asm", 'ORG &900 : .go RTS : PRINT "built"')
    assert command("build", "main.asm", "--beebasm=-d").stdout.startswith("built\n[{'go':2304L}]\n")
    assert "2304" not in command("build", "main.asm", "--beebasm=-d", "--symbols", "a.txt").stdout
