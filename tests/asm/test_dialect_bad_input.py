"""Runaway, damaged and oddly saved input."""

import random
import re

import pytest

import kit
from beamkit_asm.formats import labels
from beamkit_asm.location import Location

MACHINES = {"beebasm": "bbc", "rgbds": "gb", "ca65": "6502", "mads": "6502"}
ROM = 'SECTION "a", ROM0'
DEEP = 5000
WIDE = "{0} n | " + "m | " * 400 + "{1} | {0} o | " + "n | " * 400 + "{1} | o"

# Sources too long to keep in cases/, each with the limit that refuses it. A spaced bar is a line
# break.
RUNAWAYS = {
    "beebasm": {f"EQUB {'-' * DEEP}1": "at most 200 operators and brackets deep"},
    "rgbds": {
        f"MACRO m | ENDM | {WIDE.format('MACRO', 'ENDM')}": "100,000 others",
        f'REPT 400000 | PRINT "{"x" * DEEP}" | ENDR': "67,108,864 characters",
        f"{ROM} | db {'(' * DEEP}1{')' * DEEP}": "at most 200",
    },
    "ca65": {
        f".mac m | .endmac | {WIDE.format('.mac', '.endmac')}": "100,000 others",
        f".byte {'-' * DEEP}1": "at most 200",
    },
    "mads": {
        f" org 0 |  .he {'1 ' * DEEP}": "4,096 values",
        f" org 0 |  .local {'a.' * DEEP}b": "256 deep",
        f" org 0 |  dta {'[' * 3000}1{']' * 3000}": "at most 200",
    },
}

# For each dialect: source that includes `part`, and a linker's configuration.
PROGRAMS = {
    "rgbds": (
        r"""INCLUDE "part" ; note | DEF n = 2 | DEF s EQUS "n + 1" | CHARMAP "ab", 1, 2
        MACRO m | IF _NARG > 1 | db \1, "\2" | SHIFT | ELSE | .l\@: jr .l\@ | ENDC | ENDM
        SECTION "a", ROMX, ALIGN[2] | Main:: ld a, [hl+] :: ld bc, s | m {d:n}, ab | m 1
        FOR i, 1, 4 | dw SIN(i * 0.1), BANK(Main) << i, STRLEN(STRFMT("%02x", i)) | ENDR
        LOAD "b", HRAM | : ldh [$FF00 + c], a | jp nz, :- | ENDL
        ds 3, `0123, %1 | INCBIN "data", 1
        SECTION "w", WRAM0 | UNION | db | NEXTU | ds 2 | ENDU | ASSERT @ > 0""",
        'ROMX $2 ; note | org $4010 | ALIGN 3, 4 | "a" | WRAM0 | FLOATING | ds 1 | "w" OPTIONAL',
    ),
    "ca65": (
        """.include "part" ; note | .define twice(v) v*2 | .struct s | p .word 2 | .endstruct
        .macro m v, w | .local l | .ifblank w | l: bne l | .else | lda v, w | .endif | .endmacro
        .proc main | @a: m 1 | m later, x | : jmp (:-) | .endproc | later = .sizeof(s) << 1
        .repeat 2, i | .byte twice i, .sprintf("%d", i), .left(1, {2 3}), <* | .endrepeat
        .enum | e | .endenum | .export main | .data | .res 2, 1 | .incbin "data", 1 | .align 2""",
        """MEMORY { ROM: start = $8000, size = 2*$40, fill = yes, file = %O; } # note
        SEGMENTS { CODE: load = ROM, type = ro; DATA: load = ROM, align = 2, define = yes; }
        SYMBOLS { top: type = weak, value = (1 + 2); }""",
    ),
    "mads": (
        """ icl 'part.s' ; note |  org $2000 | m .macro v |  mwa #:v $80 |  .endm
         .struct s | p .word |  .ends
          .proc main |  m later | @ lda:rne $80,x+ |  jmp @- |  .endp | later = .len main
         .rept 2, # |  dta :1, d'ab'*, a(*), sin(0, 8, 4) |  .endr
         .if later > 1 | :2 nop |  .endif
         #if .byte $80 > #1 |  .he 0f |  #end |  .array t [2] .byte |  1 |  .enda |  .fl 1.5
         .var v .word |  ins 'data', 1 |  run main""",
        "",
    ),
}
LABELS = "[{'.start':6400L}]\nal C:080D .main\n02:4000 Far.on ; note\n"
SPARE_PARTS = [*"\0\t\n\\\"'(){}[],:;#$%*-.<@é", "\udca3", "0", "-1", "65536", "9" * 5000, "1<<31"]


def lines(text):
    return re.sub(r" \| |\n {8}", "\n", text) + "\n"


def damaged(text, generator):
    parts = re.findall(r"\w+|[\s\S]", text)
    for _ in range(generator.randint(1, 3)):
        at = generator.randrange(len(parts))
        spare = generator.choice(generator.choice([parts, SPARE_PARTS, [""]]))
        parts[at] = spare + parts[at] * generator.randint(0, 1)
    return "".join(parts)


@pytest.fixture
def build(save):
    def build(dialect, source, config="", folder=".", encode=str):
        files = {"main.s": source, "layout": config, "part": "; note\n", "part.s": "; note\n"}
        for name, text in files.items():
            save(f"{folder}/{name}", encode(text).encode(errors="surrogateescape"))
        save(f"{folder}/data", b"\r\n\xff")
        return kit.assemble(
            f"{folder}/main.s",
            machine=MACHINES[dialect],
            dialect=dialect,
            include=[folder],
            link_config=f"{folder}/layout" if config else None,
        )

    return build


@pytest.mark.parametrize(
    ("dialect", "source", "limit"),
    [(dialect, *case) for dialect, cases in RUNAWAYS.items() for case in cases.items()],
    ids=lambda value: value[:30],
)
def test_a_runaway_is_refused_with_its_limit_and_line(build, dialect, source, limit):
    with pytest.raises(kit.AssemblyError) as raised:
        build(dialect, lines(source))
    (error,) = raised.value.diagnostics
    assert limit in error.message
    assert error.origin


@pytest.mark.parametrize("dialect", PROGRAMS)
@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("note", "\udca3 \udc85 \x85 \u2028 it's \"é"),
        str.rstrip,
    ],
    ids=["CRLF", "CR", "BOM", "8-bit comments", "no final newline"],
)
def test_how_and_where_a_file_is_saved_changes_nothing(build, dialect, encode):
    texts = [text and lines(text) for text in PROGRAMS[dialect]]
    assert build(dialect, *texts, "jeu d'été", encode).binary == build(dialect, *texts).binary


@pytest.mark.parametrize(
    ("dialect", "which"), [("rgbds", 0), ("rgbds", 1), ("ca65", 0), ("ca65", 1), ("mads", 0)]
)
def test_damaged_input_builds_or_is_refused_with_its_line(build, dialect, which):
    generator, refusals = random.Random(1), []
    for _ in range(60):
        texts = [text and lines(text) for text in PROGRAMS[dialect]]
        texts[which] = damaged(texts[which], generator)
        try:
            build(dialect, *texts)
        except kit.KitError as error:
            refusals.append(str(error))
    with_its_place = re.compile(r"(?m)^(main\.s|layout|part\S*):\d+:\d+: error: \S")
    assert [each for each in refusals if not with_its_place.search(each)] == []
    assert 30 < len(refusals) < 60  # most damage breaks a program, but not that to a comment


def test_a_damaged_label_file_gives_what_it_can():
    generator = random.Random(1)
    assert labels.read(LABELS) == {
        "start": Location(6400),
        "main": Location(0x80D),
        "Far.on": Location(0x4000, 2),
    }
    for _ in range(500):
        assert all(at.address <= 0xFFFF for at in labels.read(damaged(LABELS, generator)).values())


def test_loops_just_past_the_limit_are_refused_early_and_those_just_within_are_not(build):
    loops = ROM + " | FOR n, 1000 | REPT {} | ENDR | ASSERT n < {} | ENDR | db n - 999"
    assert build("rgbds", lines(loops.format(499, 1000))).binary == b"\1"
    with pytest.raises(kit.AssemblyError) as raised:
        build("rgbds", lines(loops.format(500, 200)))
    (error,) = raised.value.diagnostics
    assert "500,000 times" in error.message
