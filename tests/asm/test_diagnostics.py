import random

import pytest

import kit


@pytest.fixture
def errors(assemble):
    def errors(source, **options):
        with pytest.raises(kit.AssemblyError) as raised:
            assemble(source, **options)
        return [str(diagnostic) for diagnostic in raised.value.diagnostics]

    return errors


def test_an_error_has_its_line_a_caret_a_suggestion_and_the_chain(errors, save):
    save("lib.asm", "MACRO clear\n\tSTA scren\nENDMACRO\n")
    assert errors('screen = 1\nINCLUDE "lib.asm"\nFOR i, 0, 9\n  clear\nNEXT') == [
        "lib.asm:2:6: error: 'scren' is not defined; did you mean 'screen'?\n"
        "            STA scren\n"
        "                ^\n"
        "main.asm:4:3: note: in macro clear\n"
        "main.asm:3:1: note: in FOR with i = 0"
    ]


def test_one_build_reports_every_error_and_no_echoes(errors):
    found = errors("""
        ORG &900
        width = heigth * 2
        LDA #width : LDA #300
        LDX (1),Y
        JMP nowhere
        EQUB 1 +
        .last JMP last
    """)
    assert [error.split(": error")[0] for error in found] == [
        "main.asm:2:9",
        "main.asm:3:19",
        "main.asm:4:1",
        "main.asm:5:5",
        "main.asm:6:9",
    ]


def test_each_place_where_code_does_not_fit_is_reported(errors):
    assert (
        len(errors("GUARD 1 : GUARD 9 : EQUW 1 : ORG 8 : EQUW 1 : ORG &FFFF : EQUW 1, 2 : NOP"))
        == 3
    )


def test_a_macro_is_blamed_once_for_each_bad_call(errors):
    assert len(errors("MACRO m n : LDA #n : ENDMACRO\nm 256\nm 1\nm 257")) == 2


CASES = {
    "EQUB &FFFFFFFF": "4294967295 does not fit in a byte",
    ".label JMP .label": "unexpected '.label'",
    "BNE on : SKIP 130 : .on": "branch out of range by 3 bytes",
    ".back SKIP 127 : BNE back": "branch out of range by 1 byte: the target is 129 back",
    "LDA zero : zero = 1": "in zero page, but it is defined too late",
    "x = later : .later": "'later' is needed here, but is not defined until main.asm:2",
    "IF later : ENDIF : .later": "'later' is needed here",
    "MACRO m n : SKIP n : ENDMACRO : m later : .later": "depends on a symbol that is defined later",
    'EQUS later : .x : later = "abc"': "the size of this depends on a symbol that is defined later",
    ".twice : .twice": "'twice' is already defined, at main.asm:2",
    "LDA .label": "unexpected '.label'",
    "ORG &FFFF : LDA &1234": "runs past $FFFF",
    "GUARD &2001 : LDA #1 : NOP : NOP": "runs into the guard at $2001",
    "NOP : NOP : ORG &2000 : RTS : RTS": "$2000 has already been assembled, by main.asm:2",
    "LDA #-1": "from 0 to 255, not -1",
    "LDA (&100),Y": "needs an address in zero page, not $0100",
    "STX &100,Y": "needs an address in zero page",
    "LDA &10000": "from 0 to $FFFF",
    "JMP (&10FF)": "high byte from $1000",
    "STZ 1": "needs a 65C02",
    "ASL": "ASL takes:",
    "LAD #1": "'LAD' is not an instruction, a directive or a macro; did you mean",
    "MACRO wait_line : ENDMACRO : wait_lien": "did you mean 'wait_line'?",
    "MACRO m a : ENDMACRO : m 1, 2": "m takes 1 argument, not 2",
    "EQUB SINE(1)": "there is no function SINE; did you mean 'SIN'?",
    'EQUB MID$("a", 1)': "MID$ takes 3 arguments",
    "EQUB 256": "256 does not fit in a byte",
    "EQUB 1/0": "division by zero",
    "EQUB SQR(-1)": "SQR(-1) has no value",
    "EQUB 10^400": "too big",
    'LDA #"a"': "expected a number, not a string",
    "EQUB (1": "expected ')'",
    'EQUS "open': "no closing quote",
    "LDA\u00a0#1": "NO-BREAK SPACE",
    "ASSERT 1, P% = 0": "this assertion is false",
    'ERROR "too " + "big"': "error: too big",
    "ALIGN 3": "power of two",
    "IF 1": "this IF has no ENDIF",
    "ELSE": "this ELSE has no IF",
    "MACRO m": "this MACRO has no ENDMACRO",
    "FOR i, 0, 1": "this FOR has no NEXT",
    "FOR i, 0, 1, 0 : NEXT": "the step cannot be zero",
    "NEXT": "this NEXT has no FOR",
    "{": "this { has no }",
    "FOR i, 0, 1 : .*out : NEXT": "cannot be lifted",
    "P% = &900": "use ORG",
    'INCLUDE "missing.asm"': "cannot read 'missing.asm': No such file",
    'INCBIN "."': "cannot read '.'",
    'PUTBASIC "a.bas"': "cannot read 'a.bas'",
    'SAVE "F", 2, 1': "the end must be from 2",
    "MACRO m : m : m : ENDMACRO : m": "may nest only 256 deep",
    'INCLUDE "main.asm"': "may nest only 256 deep",
    'e$ = "EVAL(e$)" : EQUB EVAL(e$)': "calls EVAL within itself",
    "EQUB " + "-" * 5000 + "1": "at most 200 operators and brackets deep",
    "n = 1 : { IF n : NOP : ENDIF : n = 0 }": "a later definition hides a symbol that this uses",
    "n = 300 : { LDA #n }": "from 0 to 255, not 300",
    "n = 300 : MACRO m : EQUB n : ENDMACRO : m": "300 does not fit in a byte",
    "SOURCELINE 5 : NOP": "must be the last statement on its line",
    "FOR i, 0, 1e30 : NEXT": "may run only 500,000 times",
}


@pytest.mark.parametrize(("source", "message"), CASES.items(), ids=[case[:30] for case in CASES])
def test_messages(errors, source, message):
    (error,) = errors("ORG &2000\n" + source)
    assert error.startswith("main.asm:2:")
    assert message in error


def test_an_endless_loop_is_cut_short(errors, monkeypatch):
    monkeypatch.setattr("beamkit_asm.dialects.beebasm.frames.MAX_ITERATIONS", 100)
    assert "may run only 100 times" in errors("FOR i, 0, 20 : FOR j, 0, 20 : NEXT\nNEXT")[0]


def test_a_define_needs_a_conditional_assignment(errors):
    assert "write =?" in errors("N = 1", defines={"N": 2})[0]


def test_utf_16_is_named(assemble):
    with pytest.raises(kit.KitError, match="UTF-16"):
        assemble("NOP\n".encode("utf-16"))


def test_an_include_beside_the_source_gets_a_hint(save):
    save("src/lib.asm", "NOP")
    with pytest.raises(kit.AssemblyError, match="-I src"):
        kit.assemble(save("src/main.asm", 'INCLUDE "lib.asm"'))


def test_control_codes_in_a_source_line_do_not_reach_the_terminal(errors):
    assert "\x1b" not in errors("LDA #300 ; \x1b[2J")[0]


WORDS = """LDA STX JMP BNE EQUB EQUW EQUS ORG SKIP ALIGN IF ELIF ELSE ENDIF FOR NEXT MACRO ENDMACRO
    m SAVE PRINT CLEAR COPYBLOCK MAPCHAR ASM GUARD { } : : : , , ( ) # .a .*b a b = =? 1 -1 &FFFF
    1e99 "s" "" 'c' P% + ^ / ~ X Y LO( EVAL( CHR$( RND( STRING$( TIME$( STR$( \n \n""".split(" ")


def test_jumbled_source_builds_or_is_refused_with_a_diagnostic(assemble, monkeypatch):
    monkeypatch.setattr("beamkit_asm.dialects.beebasm.frames.MAX_ITERATIONS", 200)
    generator = random.Random(1)
    refused = []
    for _ in range(1500):
        try:
            assemble(" ".join(generator.choices(WORDS, k=generator.randrange(1, 9))).encode())
        except kit.AssemblyError as error:
            refused.append(str(error))
    assert 0 < len(refused) < 1500
    assert all(message.startswith("main.asm:") for message in refused)
