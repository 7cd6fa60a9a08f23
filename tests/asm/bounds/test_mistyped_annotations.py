"""An annotation that is nearly right works or fails the build. Other comments are left alone."""

import pytest

import kit
from beamkit_asm.annotations import HAZARD_KINDS

POLL = "COUNT = 8\nstart: nop\n@loop: lda $FE4D\n beq @loop {}\n@target: jmp start\n"


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("@cycle <= 60", "did you mean 'cycles'"),
        ("@Cycles <= 60", "did you mean 'cycles'"),
        ("@Cycles", "did you mean 'cycles'"),
        ("@cylces<60", "did you mean 'cycles'"),
        ("@max_cycles 60", "did you mean 'cycles'"),
        ("@ cycles <= 60", "did you mean 'cycles'"),
        ("@cycles: 60", "`@cycles <= 60`"),
        ("@cycles =< 60", "`@cycles <= 60`"),
        ("@cycles ≤ 60", "`@cycles <= 60`"),
        ("must be quick @cycle <= 60", "did you mean 'cycles'"),
        ("@lop 8", "did you mean 'loop'"),
        ("@LOOP 8", "did you mean 'loop'"),
        ("@loops COUNT", "did you mean 'loop'"),
        ("@ loop 8", "did you mean 'loop'"),
        ("@loop16", "`@loop 16`"),
        ("@loop: 8", "`@loop 16`"),
        ("@loop(8)", "`@loop 16`"),
        ("@loop=8", "`@loop 16`"),
        ("@loop <= 8", "`@loop 16`"),
        ("@loop x8", "'x8' is not a whole number"),
        ("@loop 4-8", "`@loop 16`"),
        ("@loop CUONT", "did you mean 'COUNT'"),
        ("polls, @lop 8", "did you mean 'loop'"),
        ("polls, @loop16", "`@loop 16`"),
        ("@target a", "did you mean 'targets'"),
        ("@tragets start", "did you mean 'targets'"),
        ("@targets: start", "`@targets one, other`"),
        ("goes on, @target one, other", "did you mean 'targets'"),
        ("goes on, @targets start", "belongs on a jump"),
        ("@intented", "did you mean 'intended'"),
        ("@Intended", "did you mean 'intended'"),
        ("@ intended", "did you mean 'intended'"),
        ("it is fine, @intentional", "did you mean 'intended'"),
        ("@intended-overrun", "`@intended mid-line-write`"),
        ("@intended mid-line-wirte", "did you mean 'mid-line-write'"),
        ("@intended overrun, stack_wrap", "did you mean 'stack-wrap'"),
        ("@intended: mid-line-wirte", "did you mean 'mid-line-write'"),
        ("@intended tear", "The kinds are lost-write"),
    ],
)
def test_a_slip_is_an_error_with_the_nearest_form(assemble, comment, message):
    with pytest.raises(kit.AssemblyError, match=f"main.asm:4:.*{message}"):
        assemble(POLL.format(f"; {comment}"), machine="bbc", dialect="ca65")


@pytest.mark.parametrize(
    "comment",
    [
        "polls, @loop COUNT",
        "@loop 8, @cycles<=70",
        "@intended @loop 8",
        "@@loop 8",
        "> @loop 8 (so)",
    ],
)
def test_a_count_is_found_anywhere_in_a_comment(assemble, comment):
    program = assemble(POLL.format(f"; {comment}\n rts"), machine="bbc", dialect="ca65")
    assert [each.runs for each in program.annotations.loops] == [range(9)]


@pytest.mark.parametrize(
    "comment",
    [
        "@param x the count",
        "@return nothing, @todo 3 more",
        "@internal",
        "@loop",
        "@loop: dey",
        "@loop2: .byte 0",
        "@loop2 dex",
        "bne @loop2",
        "@target:",
        "@targets = $20",
        "falls into @target if zero",
        "back to @loop",
        "back to @loop again",
        "by joe@intended.org and ann@loop.net",
        "@ cycle 24",
        "writes @ cycles 12-15, reads @cycle 24",
        "@ lda #0",
    ],
)
def test_an_ordinary_comment_is_left_alone(assemble, comment):
    program = assemble(POLL.format(f"; {comment}"), machine="bbc", dialect="ca65")
    assert program.annotations == type(program.annotations)()


def accepted(program):
    origin = next(piece.origin for piece in program.pieces if piece.opcode)
    return {kind for kind in HAZARD_KINDS if program.annotations.is_intended(origin, kind)}


@pytest.mark.parametrize(
    ("comment", "kinds"),
    [
        ("@intended", HAZARD_KINDS),
        ("on purpose, @intended.", HAZARD_KINDS),
        ("@intended ; the border hides it", HAZARD_KINDS),
        ("@intended: the border hides it", HAZARD_KINDS),
        ("@intended (the border hides it)", HAZARD_KINDS),
        ("@intended - the border hides it", HAZARD_KINDS),
        ("@intended overrun", ["overrun"]),
        ("@intended: overrun", ["overrun"]),
        (
            "@intended overrun, stack-wrap lost-read (see above)",
            ["overrun", "stack-wrap", "lost-read"],
        ),
    ],
)
def test_the_kinds_that_are_intended(assemble, comment, kinds):
    assert accepted(assemble(f"ORG 0\nNOP \\ {comment}\nRTS")) == set(kinds)


@pytest.mark.parametrize(
    ("dialect", "source", "is_accepted"),
    [
        ("beebasm", "ORG 0\nMACRO W\nNOP\nENDMACRO\nW ; @intended", True),
        ("beebasm", "ORG 0\n; @intended\nNOP", True),
        ("beebasm", 'ORG 0\nNOP : EQUS "; @intended"', False),
        ("ca65", ".feature c_comments\n nop /* @intended */", True),
        ("mads", "f org $2000\n nop // @intended", True),
        ("mads", "f org $2000\ng * @intended\n nop", True),
        ("mads", "f org $2000\n* @intended\n nop", True),
        ("mads", "f org $2000\n/*\n* other\n*/\n lda #';' ; nothing\n nop ; @intended", False),
        ("rgbds", 'SECTION "a", ROM0[$200]\n nop /* @intended */', True),
    ],
)
def test_intended_follows_the_dialects_comments(assemble, dialect, source, is_accepted):
    program = assemble(source, machine="gb" if dialect == "rgbds" else "bbc", dialect=dialect)
    assert bool(accepted(program)) == is_accepted


@pytest.mark.parametrize(
    "lines",
    [
        "ORG 9 ; @cycles <= 9",
        "size = 4 ; @loop 4",
        "; @targets os\n{\n}",
        "MACRO W ; @intended\nNOP\nENDMACRO\nW",
        "; @loop 4",
        ".label ; @intended\nNOP",
    ],
)
def test_an_annotation_that_can_have_no_effect_is_an_error(assemble, lines):
    with pytest.raises(kit.AssemblyError, match=r"main.asm:3:.*(no effect|belongs on the line)"):
        assemble(f"ORG 0\nRTS\n{lines}")


def test_an_annotation_may_be_in_code_that_is_not_assembled(assemble):
    unused = "MACRO W\n.l BMI l ; @loop 4\nENDMACRO\nIF 0\nSTA 0 ; @intended\nENDIF"
    assert not assemble(f"ORG 0\nRTS\n{unused}").warnings


def test_a_second_list_of_targets_is_an_error(assemble):
    with pytest.raises(kit.AssemblyError, match="already has a @targets"):
        assemble("ORG 0\n; @targets os\n.f JMP (9) ; @targets f")
