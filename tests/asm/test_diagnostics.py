import random

import pytest

import kit
from beamkit_asm.diagnostics import suggestion
from tests.fuzzing import rounds


@pytest.fixture
def errors(assemble):
    def errors(source, **options):
        with pytest.raises(kit.AssemblyError) as raised:
            assemble(source, **options)
        return [str(diagnostic) for diagnostic in raised.value.diagnostics]

    return errors


def test_an_error_has_its_line_a_caret_a_suggestion_and_the_chain(errors, save):
    save("lib.asm", "MACRO wipe\n\tSTA scren\nENDMACRO\n")
    assert errors('screen = 1\nINCLUDE "lib.asm"\nFOR i, 0, 9\n  wipe\nNEXT') == [
        "lib.asm:2:6: error: 'scren' is not defined; did you mean 'screen'?\n"
        "            STA scren\n"
        "                ^\n"
        "main.asm:4:3: note: in macro wipe\n"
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


def test_the_sources_own_error_is_the_whole_message(errors):
    (error,) = errors('ERROR "too " + "big"')
    assert error.splitlines()[0].endswith(": error: too big")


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


def test_jumbled_source_builds_or_is_refused_with_a_diagnostic(assemble):
    generator = random.Random(1)
    refused = []
    for _ in rounds(1500):
        try:
            assemble(" ".join(generator.choices(WORDS, k=generator.randrange(1, 9))).encode())
        except kit.AssemblyError as error:
            refused.append(str(error))
    assert 0 < len(refused) < len(rounds(1500))
    assert all(message.startswith("main.asm:") for message in refused)


def test_a_word_is_never_suggested_in_place_of_itself():
    assert suggestion("lda", ["ldx", "lda"]) == ""
    assert suggestion("Start", ["start"]) == "; did you mean 'start'?"
