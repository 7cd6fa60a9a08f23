"""Definitions, references, symbols, completion and rename."""

from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.kit.lsp.editor import named

# Each has `draw` in a second file, a `loop` in each of two scopes, and a branch that is skipped.
PROGRAMS = {
    "beebasm": (
        "ORG &2000 | .start { | .loop JSR draw ; draw it | IF 0 | JSR draw : BNE loop | ENDIF"
        ' | BNE loop } | INCLUDE "part.asm"',
        "MACRO wait : NOP : ENDMACRO | .draw { | .loop BNE loop | RTS }",
    ),
    "ca65": (
        ".import draw | .proc start | loop: jsr draw ; draw it | .if 0 | .word draw, loop | .endif"
        " | bne loop | .endproc | .macro wait | .endmacro",
        " | .proc draw | loop: bne loop | .endproc | .export draw",
    ),
    "mads": (
        " org $2000 | .proc start | loop jsr DRAW ; draw it |  .if 0 |  dta a(draw, loop) |  .endif"
        ' |  bne loop |  .endp |  icl "part.asm" | wait .macro |  .endm',
        "; | .proc draw | loop bne loop |  .endp",
    ),
    "rgbds": (
        'SECTION "a", ROM0 | start: | .loop call draw ; draw it | IF 0 | dw draw, .loop | ENDC'
        " | jr .loop | MACRO wait | ENDM",
        'SECTION "b", ROM0 | draw:: | .loop jr .loop',
    ),
}


@pytest.fixture(params=PROGRAMS)
def main(request, project):
    first, second = PROGRAMS[request.param]
    is_linked = request.param in ("ca65", "rgbds")
    settings = 'sources = ["main.asm", "part.asm"]' * is_linked
    return project(
        request.param, first, settings, part=";" + second if second[0] == " " else second
    )


def test_a_name_leads_to_its_definition_and_its_uses(editor, main):
    assert editor.definitions(main, "| ; draw it") == [("part.asm", 2, "draw")]
    assert editor.definitions(main, "; |draw it") == []
    uses = {each[:2] for each in editor.references(main, "| ; draw it")}
    assert uses >= {("main.asm", 3), ("main.asm", 5), ("part.asm", 2)}
    assert editor.references(main, "|loop") == [("main.asm", line, "loop") for line in (3, 5, 7)]


def test_a_rename_reaches_every_file_and_skipped_branch_but_no_comment(editor, main):
    first, second = editor.renamed(main, "| ; draw it", "paint").values()
    assert (first + second).lower().count("draw") == 1
    assert "paint ; draw it" in first


def test_a_rename_keeps_to_its_scope_though_the_buffer_is_broken(editor, main):
    editor.type(main, "; draw it", "; draw it\n nonsense 1")
    assert editor.problems(main)
    assert editor.renamed(main, "|loop", "again") == {
        main: editor.texts[main].replace("loop", "again")
    }


def test_names_are_found_past_an_error_that_stops_the_build(editor, main):
    include = {"ca65": '.include "gone"', "mads": " icl 'gone'"}
    dialect = editor.request("beamkit/project", {"uri": main.as_uri()}).dialect
    editor.type(main, "", include.get(dialect, 'INCLUDE "gone"') + "\n")
    assert editor.definitions(main, "| ; draw it") == [("part.asm", 2, "draw")]
    with pytest.raises(JsonRpcException, match="the build stops early"):
        editor.renamed(main, "| ; draw it", "paint")


def test_symbols_are_nested_and_can_be_searched(editor, main):
    outline = editor.request(
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, types.DocumentSymbolParams(named(main))
    )
    assert (outline[0].name, [each.name for each in outline[0].children]) == ("start", ["loop"])
    found = editor.request(types.WORKSPACE_SYMBOL, types.WorkspaceSymbolParams("DRA"))
    assert [each.name for each in found] == ["draw", "draw.loop"]


def test_completion_has_macros_where_a_statement_starts_and_labels_after(editor, main):
    editor.type(main, "; draw it", "; draw it\n  wa\n  inc dra\n  inc oo")
    assert "wait" in editor.completions(main, "  wa|\n")
    assert "draw" in editor.completions(main, "inc dra|")
    assert {"loop", ".loop"} & editor.completions(main, "inc oo|").keys()
    assert not editor.completions(main, "; dr|aw it")


def test_a_register_that_the_source_lacks_is_completed_with_its_definition(editor, project):
    main = project("rgbds", "DEF rSCX EQU $FF43 | ldh [rSC", machine="gb")
    found = editor.completions(main, "[rSC|")
    assert found["rSCX"].additional_text_edits is None
    assert found["rSCY"].additional_text_edits[0].new_text == "DEF rSCY EQU $FF42\n"


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("rgbds", 'SECTION "a", ROM0 | old: | .a nop | b1: jp old.a | DEF S EQUS "old + 1" | dw S'),
        ("rgbds", 'DEF old EQU 1 | PRINT "{d:old}" | MACRO m | ENDM | m old'),
        ("rgbds", r"MACRO c1 | DEF \1 EQU 1 | ENDM | c1 old | ASSERT old"),
        ("rgbds", 'SECTION "a", ROM0 | IF 0 | a1: | .old | b1: jp a1.old | ENDC'),
        ("ca65", ".if 0 | .proc a1 | old: | .endproc | jmp a1::old | .endif"),
        ("ca65", ".struct old | b .word | .endstruct | lda #old::b + .sizeof(old) | .tag old"),
        ("ca65", ".ifndef old | old = 1 | .endif | .define twice old * 2 | lda #twice"),
        ("ca65", "a1: | @old: bne @old | .if 0 | bne @old | .endif"),
        ("mads", " org $600 | .local old | b nop | .endl |  jmp old.b |  jmp :old"),
        ("mads", " org $600 | @old rts |  jsr @old"),
        ("beebasm", "IF 1 | old = 1 | ELSE | old = 2 | ENDIF | MACRO unused : LDAX old : ENDMACRO"),
        ("beebasm", "ORG &900 | JMP (&70) ; @targets old | .old RTS"),
        ("beebasm", "old = 4 | ORG &900 | .a DEX | BNE a ; @loop old | RTS"),
    ],
)
def test_a_rename_finds_every_spelling(editor, project, dialect, text):
    main = project(dialect, text)
    mark = "@" * ("@old" in text)
    renamed = editor.renamed(main, "o|ld", f"{mark}new")
    assert renamed == {main: editor.texts[main].replace("old", "new")}


@pytest.mark.parametrize(
    ("dialect", "text", "kept"),
    [
        ("beebasm", ".skip NOP | IF 0 | skip 1 : JMP skip | ENDIF", "skip 1"),
        ("beebasm", "x = 1 | LDA x,x | IF 0 | STA x,x | ENDIF", ",x"),
        ("ca65", "n = 1 | .macro put n | lda #n | .endmacro | put  n", "put n\nlda #n"),
        ("beebasm", "q = 1 | IF 0 | { .q BNE q } | ENDIF", "{ .q BNE q }"),
    ],
)
def test_a_rename_leaves_what_is_only_spelt_the_same(editor, project, dialect, text, kept):
    main = project(dialect, text)
    name = text.split()[0].lstrip(".")
    (renamed,) = editor.renamed(main, f"|{name}", "zz").values()
    assert renamed.count(kept) == editor.texts[main].count(kept)
    assert renamed.replace("zz", name) == editor.texts[main]
    assert name not in renamed.replace(kept, "").split()


@pytest.mark.parametrize(
    ("dialect", "text", "reason"),
    [
        ("beebasm", "old = 1 | new = 2", "main.asm:2: 'new' is already defined"),
        ("beebasm", "old = 1 | { new = 2 | LDA #old }", "bytes would change"),
        ("beebasm", "old = 1 | { new = 1 | LDA #old }", "confused with another at main.asm:3"),
        ("beebasm", "old = 1 | IF 0 | new = 2 | ENDIF", "'new' is already at main.asm:3"),
        ("beebasm", "{ .old } | { .old } | IF 0 | JMP old | ENDIF", "also at main.asm:4"),
        ("rgbds", r"DEF old EQU 1 | MACRO m | ASSERT o\1 | ENDM | m ld", "together at main.asm:5"),
        ("rgbds", r"MACRO m | DEF \1 EQU 1 | DEF \1_END EQU 2 | ENDM | m old", "makes 'old_END'"),
        (
            "rgbds",
            r"DEF old_x EQU 1 | MACRO m | db \1_x | ENDM | IF 0 | m old | ENDC",
            "may put its name together at main.asm:6",
        ),
        ("ca65", 'old = 1 | lda #.ident(.concat("o", "ld"))', "together at main.asm:2"),
    ],
)
def test_a_rename_that_could_break_the_program_is_refused(editor, project, dialect, text, reason):
    main = project(dialect, text)
    with pytest.raises(JsonRpcException, match=reason):
        editor.renamed(main, "o|ld", "new")


@pytest.mark.parametrize("name", ["", "a b", "1st", "x;", "a.b"])
def test_a_new_name_must_be_one(editor, project, name):
    with pytest.raises(JsonRpcException, match="is not a valid name"):
        editor.renamed(project("beebasm", "old = 1"), "o|ld", name)


def test_a_rename_follows_a_skipped_include_and_tells_of_other_files(editor, project, save):
    save("test_game.py", 'machine.run(until="old")')
    main = project("beebasm", '.old | IF 0 | INCLUDE "debug.asm" | ENDIF', debug="JMP old")
    assert editor.renamed(main, "o|ld", "new")[Path("debug.asm").absolute()] == "JMP new"
    assert editor.messages == ["'old' is left as it was outside the build, in test_game.py"]


def test_a_rename_does_not_edit_what_the_editor_or_a_step_would_spoil(editor, project):
    settings = '[[step]]\nrun = "make"\noutputs = ["made.asm"]'
    text = '.one .two | INCLUDE "made.asm" | INCLUDE "text.asm"'
    main = project("beebasm", text, settings, made="JMP one", text=b'EQUS "\xa3" : JMP two')
    with pytest.raises(JsonRpcException, match="which the step `make` writes"):
        editor.renamed(main, "|one", "new")
    with pytest.raises(JsonRpcException, match="has 8-bit characters"):
        editor.renamed(main, "|two", "new")


def test_a_rename_does_not_leave_kit_toml_with_a_label_that_has_gone(editor, project):
    main = project("beebasm", ".old NOP", '[[accept]]\nkind = "overrun"\nat = "old"')
    with pytest.raises(JsonRpcException, match=r"would fail: kit\.toml:6"):
        editor.renamed(main, "o|ld", "new")


def test_a_rename_joins_the_stages_that_share_a_file(editor, project):
    settings = '[[step]]\nsources = ["first.asm"]\noutput = "first.bin"'
    text = 'INCLUDE "shared.asm" | LDA old'
    main = project("beebasm", text, settings, first=text, shared="old = 1")
    assert len(editor.renamed(main, "|old", "new")) == 3
