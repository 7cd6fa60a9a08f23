import subprocess
import sys

import pytest

import kit
from beamkit_asm.annotations import Annotations
from beamkit_asm.location import Location

# A poll that is 7 cycles a pass, but one less on the last, and then a return.
POLLS = {
    "beebasm": "ORG &2000\n.f {on_label}\n LDA &FE4D\n BEQ f {on_branch}\n RTS\n",
    "ca65": "f : {on_label}\n lda $FE4D\n beq f {on_branch}\n rts\n",
    "mads": " org $2000\nf {on_label}\n lda $FE4D\n beq f {on_branch}\n rts\n",
}
STYLES = [
    ("beebasm", "; {}"),
    ("beebasm", "\\ {}"),
    ("ca65", "; {}"),
    ("ca65", "; waits for the beam, {} (at most)"),
    ("mads", "; {}"),
    ("mads", "// {}"),
    ("mads", "/* {} */"),
]


@pytest.fixture
def poll(assemble):
    def poll(on_label="", on_branch="", dialect="beebasm"):
        source = POLLS[dialect].format(on_label=on_label, on_branch=on_branch)
        return assemble(source, machine="bbc", dialect=dialect)

    return poll


@pytest.mark.parametrize(("dialect", "style"), STYLES)
def test_every_style_of_comment(poll, dialect, style):
    loop = style.format("@loop 16")
    for program in poll(loop, "", dialect), poll(style.format("@cycles <= 117"), loop, dialect):
        bounds = kit.bounds(program, "f")
        assert (bounds.min, bounds.max) == (12, 117)
    with pytest.raises(kit.AssemblyError, match="'f' can take 117 cycles, 1 over its limit of 116"):
        poll(style.format("@cycles <= 116"), loop, dialect)


def test_rgbds_counts_clocks_in_each_use_of_a_macro(assemble):
    source = """
        MACRO wait
        .l\\@
            ldh a, [$FF41]
            rrca
            jr c, .l\\@ ; @loop 2..3
        ENDM
        SECTION "code", ROM0[$200]
        ; @cycles <= BUDGET
        f::
            wait
            wait
            ret
            db "; @loop nonsense"
    """
    bounds = kit.bounds(assemble(source, machine="gb", defines={"BUDGET": 176}), "f")
    assert (bounds.min, bounds.max) == (4 * (2 * 13 + 4), 4 * (2 * 20 + 4))
    with pytest.raises(kit.AssemblyError, match=r"main.asm:8:.*176 cycles"):
        assemble(source, machine="gb", defines={"BUDGET": 175})


@pytest.mark.parametrize(
    ("dialect", "source"),
    [
        ("beebasm", "ORG 0\nMACRO W\n.l BIT &FE4D : BPL l \\ @loop 3\nENDMACRO\n.f W\nW\nRTS"),
        (
            "beebasm",
            "ORG 0\nMACRO W\n.l BIT &FE4D : BPL l\nENDMACRO\n.f W ; @loop 4\nW ; @loop 2\nRTS",
        ),
        ("ca65", ".macro w\n: bit $FE4D\n bpl :- ; @loop 3\n.endmacro\nf : w\n w\n rts"),
        ("ca65", "f :\n.repeat 2\n: bit $FE4D\n bpl :- ; @loop 3\n.endrepeat\n rts"),
        ("mads", " org $2000\n.macro w\n bit:rmi $FE4D ; @loop 3\n.endm\nf w\n w\n rts"),
    ],
)
def test_macros(assemble, dialect, source):
    assert kit.bounds(assemble(source, machine="bbc", dialect=dialect), "f").max == 2 * 20 + 6


@pytest.mark.parametrize(
    ("dialect", "source"),
    [
        ("ca65", ".proc f ; @cycles < 8\n nop\n rts\n.endproc"),
        ("mads", " org $2000\n.proc f ; @cycles < 8\n nop\n rts\n.endp"),
        ("mads", " org $2000\n* @cycles < 8\nf nop\n rts"),
    ],
)
def test_a_budget_on_a_procedure(assemble, dialect, source):
    with pytest.raises(kit.AssemblyError, match="can take 8 cycles"):
        assemble(source, machine="bbc", dialect=dialect)


def test_a_count_is_for_each_entry_to_the_inner_loop(assemble):
    program = assemble("ORG 0\n.f LDX #2\n.l BIT &FE4D ; @loop 3\nBPL l\nDEX : BNE l\nRTS")
    assert kit.bounds(program, "f").max == 2 + 2 * (20 + 5) - 1 + 6


def test_a_loop_through_declared_targets(assemble):
    source = """
        ORG 0
        .f      LDX #100
        .again  JMP (&70) ; @targets long, short
        .long   NOP
        .short  DEX : BNE again
                RTS
    """
    bounds = kit.bounds(assemble(source), "f")
    assert (bounds.min, bounds.max) == (2 + 100 * 10 - 1 + 6, 2 + 100 * 12 - 1 + 6)


def test_targets(assemble):
    program = assemble("ORG 0\n.f JMP (&70) ; @targets a1, a2, os\n.a1 NOP\n.a2 RTS")
    bounds = kit.bounds(program, "f")
    assert (bounds.min, bounds.max, len(bounds.not_included)) == (5, 13, 1)


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("@loop", "is written as in"),
        ("@loop 4 * 4", "is written as in"),
        ("@loop 0", "count from 1"),
        ("@loop 5..4", "the lower first"),
        ("@loop many", "'many' is not a whole number"),
        ("@cycles 60", "is written as in"),
        ("@cycles >= 60", "is written as in"),
        ("@cycle <= 60", "did you mean 'cycles'"),
        ("@targets f", "belongs on a jump"),
    ],
)
def test_malformed(poll, comment, message):
    with pytest.raises(kit.AssemblyError, match=f"main.asm:4:10: error: .*{message}"):
        poll(on_branch=f"; {comment}")


def test_a_count_outside_a_loop(assemble):
    with pytest.raises(kit.AssemblyError, match=r"main.asm:2:.*not in a loop"):
        assemble("ORG 0\nLDX 9 ; @loop 4\n.l DEX : BNE l\nRTS")


def test_a_budget_with_no_bound_fails_the_build(poll):
    with pytest.raises(kit.AssemblyError, match=r"(?s)asm:2:.*cannot be checked.*asm:4:.*polls"):
        poll("; @cycles <= 60")


def test_a_budget_on_nothing_is_a_warning(assemble):
    program = assemble("ORG 0\nIF 0\n.f RTS ; @cycles <= 1\nENDIF\n.g RTS")
    assert "not checked" in program.warnings[0].message


def test_labels_strings_and_prose_are_not_annotations(assemble):
    source = (
        "start: lda #';'\n@loop: dex ; back to @loop\n bne @loop\n; @loop: dey\n.byte \"; @loop\""
    )
    assert not assemble(source, machine="6502").warnings


def test_the_program_records_what_is_claimed(assemble):
    source = """ORG &2000
        .f      LDY #2 ; @cycles <= 200
        .outer  LDX &70
        .inner  JSR s : DEX
                BNE inner ; @loop 2..3
                DEY : BNE outer
                JMP (&72) ; @targets s, os
        .s      RTS
    """
    claims = assemble(source).annotations
    (limit,), (loop,), (jump,) = claims.cycles, claims.loops, claims.targets
    assert (limit.location, limit.most, limit.origin.line) == (Location(0x2000), 200, 2)
    assert (loop.location, loop.runs, loop.origin.line) == (Location(0x2008), range(2, 4), 5)
    assert loop.members == set(map(Location, (0x2004, 0x2007, 0x2008)))
    assert (jump.location, jump.targets) == (Location(0x200D), (Location(0x2010), None))
    assert assemble("ORG 0\nRTS").annotations == Annotations()


@pytest.mark.parametrize(("comment", "is_loaded"), [("@param", False), ("@cycles <= 6", True)])
def test_only_a_build_with_annotations_loads_the_analysis(save, comment, is_loaded):
    source = save("main.asm", f"ORG &2000\n.start RTS ; {comment}")
    line = [sys.executable, "-X", "importtime", "-m", "kit", "build", source]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert ("beamkit_asm.bounds" in imports) == is_loaded


def test_claims_name_their_overlay(assemble):
    overlays = "ORG &3000\n.one RTS\nCLEAR 0, &4000 : ORG &3000\n.two NOP : RTS ; @cycles <= 8\n"
    program = assemble(overlays + "ORG &2000\n.f JMP &3000 ; @targets two")
    assert program.annotations.cycles[0].location == program.location_of("two")
    assert program.annotations.targets[0].targets == (program.location_of("two"),)
    assert kit.bounds(program, "f").max == 3 + 8


def test_a_run_is_not_held_to_what_is_said_of_only_one_twin(assemble):
    twin = "CLEAR 0, &4000 : ORG &3000\n{{.l BIT &FE4D : BVC l ; @loop {}\nRTS}}\n"
    assert not assemble(twin.format(2) + twin.format(9)).annotations.loops
    assert assemble(twin.format(2) + twin.format(2)).annotations.loops
