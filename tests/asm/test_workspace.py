"""What a workspace gives, what it does again, and what it does not."""

import pickle
import time
import tracemalloc
from pathlib import Path

import pytest

import kit
from beamkit_asm.core.caches import Caches
from beamkit_asm.core.job import Job, Target
from beamkit_asm.dialects import DIALECTS, ca65
from beamkit_asm.errors import Cancelled
from beamkit_asm.files import Files
from beamkit_asm.source import Span
from beamkit_asm.workspace import Workspace

# The same program in each dialect. A spaced bar is a line break.
PROGRAMS = {
    "beebasm": "ORG &2000 | size = 2 | MACRO put n | EQUB n | ENDMACRO | .start | JMP finish"
    " | IF size > 5 | NOP | ELSE | put size | ENDIF | .finish",
    "ca65": ".code | size = 2 | .macro put n | .byte n | .endmacro | start: | jmp finish"
    " | .if size > 5 | nop | .else | put size | .endif | finish:",
    "mads": " org $2000 | size = 2 |  .macro put |  dta :1 |  .endm | start |  jmp finish"
    " |  .if size > 5 |  nop |  .else |  put size |  .endif | finish",
    "rgbds": r'SECTION "a", ROM0 | DEF size EQU 2 | MACRO put | db \1 | ENDM | start: | jp finish'
    " | IF size > 5 | nop | ELSE | put size | ENDC | finish:",
}


@pytest.fixture
def build(save):
    workspace = Workspace()

    def build(dialect, *texts, files=None, **options):
        paths = [
            save(f"{n}.asm", text.replace(" | ", "\n").encode()) for n, text in enumerate(texts)
        ]
        return workspace.build(paths, DIALECTS[dialect], files or Files(), **options)

    return build


def marked(spans):
    """Each span's line, and the text that it covers."""
    lines = {span: Path(span.file).read_text().split("\n")[span.line - 1] for span in spans}
    return sorted((span.file, span.line, lines[span][span.start : span.end]) for span in spans)


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_the_index_has_definitions_uses_and_skipped_lines(build, dialect):
    index = build(dialect, PROGRAMS[dialect], wants_index=True).index
    outline = {entry.name: entry for entry in index.outline("0.asm") if "." not in entry.name}
    assert [(name, entry.kind) for name, entry in outline.items()] == [
        ("size", "constant"),
        ("put", "macro"),
        ("start", "label"),
        ("finish", "label"),
    ]
    assert marked(outline["finish"].definitions) == [("0.asm", 13, "finish")]
    assert marked(outline["finish"].uses) == [("0.asm", 7, "finish")]
    assert marked(outline["size"].uses) == [("0.asm", 8, "size"), ("0.asm", 11, "size")]
    assert marked(outline["put"].uses) == [("0.asm", 11, "put")]
    assert not outline["start"].uses
    assert index.at("0.asm", 7, 6) == [outline["finish"]]
    assert index.at("0.asm", 7, 1) == []
    assert index.inactive("0.asm") == [range(9, 10)]


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_bad_source_gives_spans_and_an_index(build, dialect):
    result = build(
        dialect,
        PROGRAMS[dialect].replace("p finish", "p finnish").replace("P finish", "P finnish"),
        wants_index=True,
    )
    assert result.program is None
    assert marked([each.span for each in result.diagnostics]) == [("0.asm", 7, "finnish")]
    assert "finish" in [entry.name for entry in result.index.entries]


@pytest.mark.parametrize(
    ("dialect", "first", "second"),
    [
        ("ca65", ".import far | jmp far | near: jmp near", ".export far | far: | near: jmp near"),
        (
            "rgbds",
            'SECTION "a", ROM0 | jp far | near: jp near',
            'SECTION "b", ROM0 | far:: | near: jp near',
        ),
    ],
)
def test_the_index_follows_exports_and_keeps_private_names_apart(build, dialect, first, second):
    index = build(dialect, first, second, wants_index=True).index
    (far,) = index.at("0.asm", 2, 4)
    assert marked(far.definitions) == [("1.asm", 2, "far")]
    (near,) = index.at("0.asm", 3, 0)
    assert {span.file for span in near.uses} == {"0.asm"}


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("beebasm", ".x | { | JMP x | .x | }"),
        ("ca65", "x1: | .scope | jmp x1 | x1: | .endscope"),
        ("mads", "x1 org $2000 |  .local in |  jmp x1 | x1 |  .endl"),
        ("rgbds", 'SECTION "a", ROM0 | One: | jp .x | .x | Two: | .x'),
    ],
)
def test_a_use_means_the_definition_in_its_own_scope(build, dialect, text):
    (entry,) = build(dialect, text, wants_index=True).index.at(
        "0.asm", 3, text.split(" | ")[2].index("x")
    )
    assert [span.line for span in entry.definitions] == [4]


def test_a_name_that_a_macro_defines_is_found_in_the_call(build):
    text = r"MACRO const | DEF \1 EQU 1 | DEF \1_END EQU 2 | ENDM | const RED"
    index = build("rgbds", text, wants_index=True).index
    definitions = {entry.name: entry.definitions for entry in index.entries}
    assert definitions["RED"] == {Span("0.asm", 5, 6, 9)}
    assert definitions["RED_END"] == {Span("0.asm", 5, 0, 0)}


def test_there_is_no_index_unless_it_is_asked_for(build):
    assert build("beebasm", "NOP").index is None


def test_unsaved_buffers_lie_over_the_files(build, save):
    save("saved.inc", "EQUB 1")
    text = 'INCLUDE "saved.inc" | INCLUDE "sub/../new.inc"'
    Path("sub").mkdir()
    buffers = {Path("saved.inc").absolute(): "EQUB 2", Path("new.inc"): "EQUB 3"}
    assert build("beebasm", text, files=Files(buffers=buffers)).program.binary == b"\2\3"
    assert "cannot read 'sub/../new.inc'" in build("beebasm", text).diagnostics[0].message
    assert Path("saved.inc").read_text() == "EQUB 1"


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_a_build_can_be_cancelled_midway_and_then_done(build, dialect):
    text = PROGRAMS[dialect] + " |  nop" * 12_000
    answers = iter([False, True])
    with pytest.raises(Cancelled):
        build(dialect, text, is_cancelled=lambda: next(answers))
    assert sum(len(piece.data) for piece in build(dialect, text).program.pieces) == 12_004


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_with_nothing_edited_nothing_is_done(dialect, assemble):
    machine = "gb" if dialect == "rgbds" else "6502"
    text = PROGRAMS[dialect].replace(" | ", "\n").encode()
    first = assemble(text, machine=machine, dialect=dialect)
    assert first.pieces is kit.assemble("main.asm", machine=machine, dialect=dialect).pieces


def test_a_callers_changes_do_not_reach_the_next_build(assemble):
    first = assemble('ORG &2000 : .start NOP : SAVE "A", start, P% : SOURCELINE 1')
    for table in first.symbols, first.labels, first.files, first.warnings:
        table.clear()
    again = kit.assemble("main.asm")
    assert again.pieces is first.pieces
    assert again.symbols == again.labels == {"start": 0x2000}
    assert (again.binary, len(again.files), len(again.warnings)) == (b"\xea", 1, 1)


def test_only_an_edited_unit_is_run_again(build, monkeypatch):
    run, real = [], ca65.assemble
    monkeypatch.setattr(
        ca65, "assemble", lambda files, job: run.append(files[0].name) or real(files, job)
    )
    build("ca65", "nop | .export one | one:", ".import one | jmp one")
    result = build("ca65", "nop | nop | .export one | one:", ".import one | jmp one")
    assert result.program.binary == bytes.fromhex("EA EA 4C0210")
    assert run == ["0.asm", "1.asm", "0.asm"]


def test_an_include_is_replayed_even_if_the_code_before_it_has_grown(build, save):
    main = 'SECTION "a", ROM0 | INCLUDE "first.inc" | INCLUDE "second.inc"'
    save("second.inc", "Second: dw First, Second")
    save("first.inc", "First: nop")
    before = build("rgbds", main).program
    save("first.inc", "nop\nFirst: nop")
    after = build("rgbds", main).program
    assert after.binary == bytes.fromhex("00 00 0100 0200")
    assert after.pieces[-1].origin is before.pieces[-1].origin


@pytest.mark.parametrize(
    ("edited", "include", "before", "after"),
    [
        ("DEF n EQU 2", "db DEF(n)", "00", "01"),
        ('DEF n EQUS "1 +"', "IF DEF(_RS) | db n -1 | ENDC | DEF m EQU 0", None, "00"),
        ('DEF nop EQUS "rst 8"', "nop", "00", "CF"),
        ('CHARMAP "a", 7', 'db "a"', "61", "07"),
        ("OPT p9", "ds 1", "00", "09"),
        ("Other:", '.x | db STRLEN("{.}")', "04", "05"),
        ("RSSET 3", "DEF n RB | db n", "00", "03"),
        (r"REPT 1 | DEF v\@ = 0 | ENDR", r'REPT 1 | db "\@" | ENDR', "5F7531", "5F7532"),
        ("nop", "db @ - Main", "00", "00 01"),
        ("nop", "DEF n EQU @ | db n", "00", "00 01"),
    ],
)
def test_an_include_is_run_again_if_it_read_what_changed(
    build, save, edited, include, before, after
):
    main = 'SECTION "a", ROM0[0] | Main: | INCLUDE "first.inc" | INCLUDE "second.inc"'
    save("second.inc", include.replace(" | ", "\n"))
    for text, expected in ("", before), (edited, after):
        save("first.inc", text.replace(" | ", "\n"))
        program = build("rgbds", main).program
        assert (program and program.binary) == (expected and bytes.fromhex(expected))


def test_a_file_that_comes_to_hide_another_is_noticed(build, save):
    save("library/one.inc", "EQUB 1")
    for expected in b"\1", b"\2":
        files = Files(include=[Path("library")])
        assert build("beebasm", 'INCLUDE "one.inc"', files=files).program.binary == expected
        save("one.inc", "EQUB 2")


def test_defines_that_are_equal_in_python_are_not_mixed_up(build):
    results = [build("beebasm", "EQUB N", defines={"N": value}) for value in (1, True)]
    assert [each.program.binary for each in results] == [b"\1", b"\xff"]


@pytest.mark.parametrize(
    ("dialect", "text"),
    [("beebasm", 'EQUS TIME$("%S")'), ("rgbds", 'SECTION "a", ROM0 | db "{02d:__UTC_SECOND__}"')],
)
def test_the_time_is_never_that_of_an_earlier_build(build, monkeypatch, dialect, text):
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    for seconds in 10, 11:
        monkeypatch.setattr(time, "time", lambda seconds=seconds: 86_400 + seconds)
        assert build(dialect, text).program.binary == b"%d" % seconds
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86442")
    assert build(dialect, text).program.binary == b"42"


@pytest.mark.parametrize("dialect", PROGRAMS)
def test_a_unit_is_plain_data_that_linking_leaves_alone(dialect, save):
    path = save("main.asm", PROGRAMS[dialect].replace(" | ", "\n").encode())
    job, front_end = Job(Files(), {}, Target(), Caches(), False, bool), DIALECTS[dialect].front_end
    unit = front_end.assemble([job.read_code(path)], job)
    stored = pickle.dumps(unit)
    program = front_end.Linker(job, [unit]).link()
    assert pickle.dumps(unit) == stored
    assert front_end.Linker(job, [pickle.loads(stored)]).link().blocks == program.blocks


@pytest.mark.parametrize("use", ["db End - Start", "DEF n EQU End - Start | db n"])
def test_the_distance_between_labels_of_an_edited_file_is_worked_out_again(build, save, use):
    main = 'SECTION "a", ROM0 | INCLUDE "first.inc" | INCLUDE "second.inc"'
    save("second.inc", use.replace(" | ", "\n"))
    for size in 1, 2:
        save("first.inc", f"Start: ds {size}\nEnd:")
        assert build("rgbds", main).program.binary == bytes([*bytes(size), size])


def test_an_error_after_a_replayed_include_has_its_present_line(build, save):
    save("last.inc", "DEF n EQU 1")
    for blanks in 0, 1:
        main = " | " * blanks + 'SECTION "a", WRAM0 | UNION | INCLUDE "last.inc"'
        (error,) = build("rgbds", main).diagnostics
        assert str(error).startswith(f"0.asm:{3 + blanks}:1: error: a UNION above has no ENDU")


def test_a_label_that_two_units_get_from_one_prelude_is_two_labels(build, save):
    target = Target(flags={"rgbasm": "-P prelude.inc"})
    save("prelude.inc", 'SECTION FRAGMENT "a", ROM0\nOne:: nop')
    (error,) = build("rgbds", "", "", target=target).diagnostics
    assert "'One' is also exported" in error.message
    save("prelude.inc", 'SECTION FRAGMENT "a", ROM0\nOne: nop')
    assert build("rgbds", "", "", target=target).program.labels == {"One": 0, "prelude.inc:One": 1}


def test_a_file_that_is_edited_and_put_back_is_listed_once(build, save):
    for text in "nop", '.fatal "stop"', "nop":
        save("shared.inc", text)
        program = build("ca65", '.include "shared.inc"', '.include "shared.inc"').program
    assert [each.name for each in program.sources] == ["0.asm", "shared.inc", "1.asm"]


def test_a_workspace_that_is_used_from_another_folder_reads_the_files_there(
    build, save, monkeypatch
):
    Path("other").mkdir()
    assert build("beebasm", "EQUB 1").program.binary == b"\1"
    monkeypatch.chdir("other")
    assert build("beebasm", "EQUB 2").program.binary == b"\2"


def test_a_new_file_can_give_a_define_its_use(build, save):
    text = 'IF 0 | INCLUDE "extra.inc" | ENDIF | NOP'
    assert "never uses 'FAST'" in build("beebasm", text, defines={"FAST": 1}).diagnostics[0].message
    save("extra.inc", "EQUB FAST")
    assert not build("beebasm", text, defines={"FAST": 1}).diagnostics


def test_a_call_whose_bytes_are_remembered_still_counts_in_the_names_of_scopes(build):
    text = "MACRO put n | EQUB n | ENDMACRO | put 1 | .put | { | .loop | }"
    for edit in "", " | NOP":
        assert list(build("beebasm", text + edit).program.labels) == ["put", "put_2.loop"]


@pytest.mark.parametrize(
    ("text", "megabytes"),
    [
        ("REPT 6000 | ALIGN 0 | ENDR", 1),
        (" | ".join(f'CHARMAP "k{n}", 1 | ALIGN 0' for n in range(3000)), 30),
        ("FOR n, 12000 | NEWCHARMAP map{d:n} | ENDR", 30),
    ],
    ids=["moves", "entries", "maps"],
)
def test_what_is_held_for_replay_stays_small(build, text, megabytes):
    build("rgbds", 'SECTION "a", ROM0')  # which loads the dialect
    tracemalloc.start()
    try:
        assert build("rgbds", f'SECTION "a", ROM0 | {text}').program
        assert tracemalloc.get_traced_memory()[1] < megabytes << 20
    finally:
        tracemalloc.stop()


def test_a_parameter_and_a_loop_variable_are_defined_where_they_are_named(build):
    text = "MACRO PUT put | EQUB put | ENDMACRO | PUT 1 | PUT 2 | FOR n, 1, 3 | EQUB n | NEXT"
    index = build("beebasm", text, wants_index=True).index
    assert [
        (each.name, *marked(each.definitions), *marked(each.uses)) for each in index.entries
    ] == [
        ("PUT", ("0.asm", 1, "PUT"), ("0.asm", 4, "PUT"), ("0.asm", 5, "PUT")),
        ("PUT.put", ("0.asm", 1, "put"), ("0.asm", 2, "put")),
        ("n_1.n", ("0.asm", 6, "n"), ("0.asm", 7, "n")),
    ]


@pytest.mark.parametrize(
    ("dialect", "text", "use"),
    [
        ("rgbds", r"DEF size EQU 1 | MACRO m | ASSERT \1 ; size | ENDM | m size", (5, 2, 6)),
        ("ca65", "word = 1 | .macro m v | .WORD v | .endmacro | m word", (5, 2, 6)),
        ("ca65", ".define size 1 | .macro m | nop | .byte size | .endmacro", (4, 6, 10)),
        ("ca65", ".proc main | inner: | .endproc | jmp main::inner", (4, 4, 8)),
    ],
    ids=["comment", "directive", "define", "scope"],
)
def test_a_use_is_found_where_it_is_written(build, dialect, text, use):
    first = build(dialect, text, wants_index=True).index.outline("0.asm")[0]
    assert first.uses == {Span("0.asm", *use)}


def test_an_argument_that_is_given_twice_is_two_uses(build):
    text = r"DEF n EQU 1 | MACRO m | ASSERT \1 == \2 | ENDM | m n, n"
    first = build("rgbds", text, wants_index=True).index.outline("0.asm")[0]
    assert first.uses == {Span("0.asm", 5, 2, 3), Span("0.asm", 5, 5, 6)}
