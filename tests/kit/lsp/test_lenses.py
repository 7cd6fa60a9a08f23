"""Handlers' figures and hazards, and what is run to find them."""

from pathlib import Path

import pytest
from lsprotocol import types

from tests.kit.lsp.editor import Editor

SOURCE = """
    ORG &2000
    .start SEI : LDA #&7F : STA &FE4E : STA &FE6E : LDA #&82 : STA &FE4E
    LDA #LO(vsync) : STA &204 : LDA #HI(vsync) : STA &205 : CLI
    LDA &4000
    .idle JMP idle
    .vsync
    INC count : LDA #2 : STA &FE4D : LDA &FC : RTI
    .count EQUB 0
    SAVE "GAME", start, P%
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its current folder has what would be imported, if anything were imported from there."""
    folder = tmp_path_factory.mktemp("root")
    for name in "pickle", "numpy", "queue":
        (folder / f"{name}.py").write_text("raise SystemExit")
    editor = Editor(folder)
    yield editor
    editor.quit()


def lenses_with(editor, path, text):
    def found():
        lenses = editor.lenses(path)
        return any(text in each for each in lenses.values()) and lenses

    return editor.wait_for(found, pause=0.05)


def test_a_handler_has_its_bound_its_cost_and_its_slack(editor, project):
    main = project("beebasm", SOURCE, "frames = 4")
    bound, measured, slack = lenses_with(editor, main, "slack")[6].split(" | ")
    assert bound == "bound 21"  # 6 + 2 + 4 + 3 + 6
    assert measured.startswith("measured 21")
    assert slack.startswith("slack: ")
    (hazard,) = editor.published[main].diagnostics
    assert (hazard.range.start.line, hazard.severity) == (3, types.DiagnosticSeverity.Warning)
    assert hazard.message.startswith("unwritten-read")

    editor.type(main, ".idle", "oops\n.idle")
    assert editor.lenses(main)[7].startswith("before the last edit: bound 21")


def test_each_of_two_processors_has_lenses(editor, project):
    text = """
        ORG &2000
        .start LDA #LO(host) : STA &206 : LDA #HI(host) : STA &207
        LDA #14 : LDX #4 : JSR &FFF4 : LDA #&C0 : STA &FE6E : STA &FE65
        LDX #LO(command) : LDY #HI(command) : JMP &FFF7
        .command EQUS "RUN SECOND", 13
        .host LDA &FE64 : LDA &FC : RTI
        SAVE "FIRST", start, P%, &FF2000, &FF2000
        ORG &3000
        .second SEI : LDA &204 : STA old : LDA &205 : STA old + 1
        LDA #LO(parasite) : STA &204 : LDA #HI(parasite) : STA &205 : CLI
        .idle JMP idle
        .parasite INC &70 : JMP (old)
        .old EQUW 0
        SAVE "SECOND", second, P%
    """
    main = project("beebasm", text, "frames = 3", machine="bbc-tube")
    lenses = lenses_with(editor, main, "slack not known")
    assert lenses[6].startswith("bound 13 | measured 13")  # 4 + 3 + 6
    assert "measured" in lenses[12]


def test_steps_and_scenes_run_only_when_the_user_agrees(editor, project, save):
    save("scenes/play.py", "open(__file__ + '.ran', 'w')\ndef play(machine): print('noise')")
    save("conftest.py", "open(__file__ + '.ran', 'w')")
    settings = (
        'frames = 4\nscene = "play"\n[[step]]\nrun = "echo > step.ran"\noutputs = ["step.ran"]'
    )
    main = project("beebasm", SOURCE, settings)
    offer = "bound 21 | Measure, with 1 step and the scene 'play'..."
    assert lenses_with(editor, main, "bound") == {6: offer}
    measure = types.ExecuteCommandParams("beamkit.measure", [main.as_uri()])

    editor.request(types.WORKSPACE_EXECUTE_COMMAND, measure)
    assert "echo > step.ran; scenes/play.py" in editor.messages[0]
    assert not list(Path().rglob("*.ran"))

    editor.answer = "Run once"
    editor.request(types.WORKSPACE_EXECUTE_COMMAND, measure)
    assert "Measure" not in lenses_with(editor, main, "measured 21")[6]
    assert sorted(each.name for each in Path().rglob("*.ran")) == ["play.py.ran", "step.ran"]

    editor.type(main, ".vsync", ".vsync ; which changes no byte")
    assert "Measure" not in lenses_with(editor, main, "measured 21")[6]
