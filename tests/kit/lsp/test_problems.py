"""Errors as they are typed, and which build a file is given."""

from pathlib import Path

import pytest
from lsprotocol import types

import kit

SMALLEST = {
    "beebasm": "ORG &2000 | .start | \tJMP start ; the end",
    "ca65": ".code | start: | \tjmp start ; the end",
    "mads": "\torg $2000 | start | \tjmp start ; the end",
    "rgbds": 'SECTION "a", ROM0 | start: | \tjp start ; the end',
}


def marks(editor, path):
    return [editor.marked(path, each.range)[1:] for each in editor.problems(path)]


def messages(editor, path):
    return [each.message for each in editor.problems(path)]


@pytest.mark.parametrize("dialect", SMALLEST)
def test_an_error_comes_and_goes_with_no_save(editor, project, dialect):
    main = project(dialect, SMALLEST[dialect])
    assert marks(editor, main) == []
    editor.type(main, " start ;", " strat ;")
    assert marks(editor, main) == [(3, "strat")]
    assert "did you mean 'start'" in messages(editor, main)[0]
    editor.type(main, "strat", "start")
    assert marks(editor, main) == []


@pytest.mark.parametrize("dialect", SMALLEST)
def test_with_no_kit_toml_the_dialect_is_guessed(editor, project, dialect):
    main = project(None, SMALLEST[dialect].replace(".code", '.segment "CODE"'))
    assert marks(editor, main) == []
    assert editor.request("beamkit/project", {"uri": main.as_uri()}).dialect == dialect


def test_with_no_kit_toml_a_file_is_built_with_what_includes_it_and_links_to_it(editor, project):
    part = project(
        None,
        "ld a, SPEED | call Far",
        top='SECTION "a", ROM0 | DEF SPEED EQU 3 | INCLUDE "main.asm"',
        far='SECTION "b", ROM0 | Far:: ret',
        other='SECTION "b", ROM0 | Far:: nop',
    )
    assert marks(editor, part) == []
    assert editor.definitions(part, "|Far") == [("far.asm", 2, "Far")]


def test_with_no_kit_toml_the_debugger_is_given_the_whole_guess(editor, save, monkeypatch):
    save("src/data/tiles.bin", b"12")
    save("src/far.s", '.export far\nfar: rts\n.incbin "tiles.bin"')
    main = save("src/main.s", '.import far\n.segment "CODE"\nstz $9F25\njmp far')
    answer = editor.request("beamkit/project", {"uri": editor.open(Path(main).absolute()).as_uri()})
    options = answer.launch._asdict()
    assert (options["machine"], options["dialect"]) == ("x16", "ca65")
    monkeypatch.chdir(options.pop("cwd"))
    assert kit.assemble(*options.pop("target"), **options).has_symbol("far")


def test_with_no_kit_toml_data_is_found_and_a_broken_includer_is_passed_over(editor, project, save):
    save("build/tiles.bin", b"12")
    main = project(None, 'ORG &900 | .start INCBIN "tiles.bin"', old='.start | INCLUDE "main.asm"')
    assert marks(editor, main) == []


@pytest.mark.parametrize(
    "data",
    [
        '\ufeffPRINT "\U0001f600" : LDA\toops\r\n\\ \f \u2028\r\nLDA oops\r\n'.encode(),
        b'EQUS "\xa3\xe2\x82" : LDA\toops\n\\ \xff\nLDA oops\n',
    ],
    ids=["utf-8", "8-bit"],
)
def test_columns_are_the_editors(editor, project, data):
    main = project("beebasm", data)
    assert marks(editor, main) == [(1, "oops"), (3, "oops")]
    editor.type(main, "oops", "nope")
    editor.type(main, "oops", "&70")
    assert marks(editor, main) == [(1, "nope")]


def test_an_8_bit_string_keeps_its_bytes_in_a_buffer(editor, project):
    main = project("beebasm", b'ORG &2000\nEQUS "\xa3\xa3"\n.after\n')
    editor.type(main, "2000", "3000")
    assert "`&3002`" in editor.hover(main, "|after")


def test_an_error_in_a_macro_is_at_its_call_too(editor, project):
    main = project("beebasm", 'INCLUDE "put.asm" | PUT 300', put="MACRO PUT n | LDA #n | ENDMACRO")
    assert marks(editor, main) == [(2, "PUT")]
    inner = editor.wait_for(lambda: editor.published.get(main.with_name("put.asm")))
    assert inner.diagnostics[0].range.start.line == 1


def test_a_change_on_the_disk_is_noticed(editor, project, save):
    main = project("beebasm", 'INCLUDE "names.asm" | LDA speed', names="sped = 1")
    assert marks(editor, main) == [(2, "speed")]
    save("names.asm", "speed = 1")
    editor.hover(main, "|speed")  # which builds again, and so may be the first to read it
    editor.wait_for(lambda: not editor.published[main].diagnostics)


def test_an_include_is_followed_whatever_its_case(editor, project, save):
    main = project("beebasm", 'INCLUDE "NAMES.asm" | LDA speed')
    assert len(marks(editor, main)) == 1
    names = save("Names.asm", "speed = 1").absolute()
    editor.hover(main, "|speed")
    editor.wait_for(lambda: not editor.published[main].diagnostics)
    save("Names.asm", "sped = 1")
    editor.open(names)
    editor.wait_for(lambda: editor.published[main].diagnostics)
    assert marks(editor, main) == [(2, "speed")]


def test_a_fault_in_kit_toml_is_shown_there(editor, project):
    main = project("beebasm", "NOP", "framse = 3")
    assert marks(editor, main) == []
    assert editor.hover(main, "|NOP") is None
    settings = editor.open(main.with_name("kit.toml"))
    assert marks(editor, settings) == [(4, "framse")]


def test_a_file_outside_the_build_has_its_own_errors_and_the_projects_names(editor, project):
    project("beebasm", "ORG &2000 | .draw RTS", spare="JSR draw | LDA #300 | .own JMP own")
    spare = editor.open(Path("spare.asm").absolute())
    error, note = editor.problems(spare)
    assert editor.marked(spare, error.range)[1:] == (2, "300")
    assert note.severity == types.DiagnosticSeverity.Information
    assert editor.definitions(spare, "|draw") == [("main.asm", 2, "draw")]
    assert editor.hints(spare)[3] == "3?"


def test_a_stage_hands_on_what_is_not_saved_and_nothing_is_written(editor, project):
    settings = '[[step]]\nsources = ["first.asm"]\noutput = "first.bin"'
    main = project("beebasm", 'ORG &2000 | INCBIN "first.bin" | .end', settings, first="LDA #1")
    first = editor.open(main.with_name("first.asm"))
    editor.type(first, "LDA #1", "LDA #1 : NOP")
    assert "`&2003`" in editor.hover(main, "|end")
    assert editor.hints(first) == {1: "4"}
    assert not Path("first.bin").exists()


def test_what_a_step_has_yet_to_make_is_named(editor, project):
    settings = '[[step]]\nrun = "echo 1 > tiles.bin"\noutputs = ["tiles.bin"]'
    main = project("beebasm", 'INCBIN "tiles.bin"', settings)
    assert "the step `echo 1 > tiles.bin` makes it" in messages(editor, main)[0]
    assert editor.lenses(main) == {1: "Measure, with 1 step..."}
    assert not Path("tiles.bin").exists()
