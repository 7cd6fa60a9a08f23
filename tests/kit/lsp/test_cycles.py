"""Hints and hovers. The cycles are counted by hand from the data sheets."""

from pkgutil import resolve_name

import pytest

import kit
from beamkit_asm.listing import listing
from kit.lsp import registers


def test_each_line_has_its_cycles_and_each_block_its_total(editor, project):
    main = project(
        "beebasm",
        """
        ORG &20F6
        LDX #8
        .copy LDA &3001,X
        LDY &3000,X
        STA &70
        DEX : BNE copy
        CMP #1 : BEQ done : INC &70
        .done RTS
        """,
    )
    # The first branch crosses a page. The second is quicker when it is taken.
    expected = {2: "2", 3: "4-5", 4: "4", 5: "3", 6: "4-6 Σ 15-18 a pass", 7: "5-9", 8: "6"}
    assert editor.hints(main) == expected
    assert "D0 F5     2 cycles, or 4 if taken, since it crosses a page" in editor.hover(
        main, "|BNE"
    )
    assert "4 cycles, or 5 cycles if the index crosses a page" in editor.hover(main, "|LDA")


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        (
            "beebasm",
            "ORG &900 | MACRO put n | STA n | ENDMACRO | put &70 | put &300"
            " | FOR i, 1, 4 | NOP | NEXT",
            {3: "3-4", 5: "3", 6: "4", 7: "8 Σ 15", 8: "2"},
        ),
        (
            "ca65",
            ".macro delay | ldx #9 | : dex | bne :- | .endmacro | delay"
            " | .repeat 3 | inx | .endrep",
            {2: "2", 3: "2", 4: "2-3 Σ 4-5 a pass", 6: "6 + loop", 7: "6 Σ 12 + loop", 8: "2"},
        ),
        (
            "mads",
            " org $600 |  mwa #$1234 $80 |  inw $80 | :3 nop |  jsr $E456",
            {2: "10", 3: "8-12", 4: "6", 5: "6 Σ 30-34 + calls"},
        ),
        (
            "rgbds",
            'SECTION "a", ROM0 | a1: ld a, [hl+] | REPT 2 | push af | ENDR | ret z | jr nz, a1',
            {2: "2 M", 3: "8 M", 4: "4 M", 6: "2-5 M Σ 12-15 M", 7: "2-3 M"},
        ),
    ],
)
def test_a_macro_or_a_loop_has_all_that_it_makes(editor, project, dialect, text, expected):
    assert editor.hints(project(dialect, text)) == expected


@pytest.mark.parametrize(("machine", "cycles"), [("bbc", "5"), ("master", "6")])
def test_the_cycles_are_those_of_the_machines_cpu(editor, project, machine, cycles):
    assert editor.hints(project("beebasm", "JMP (&70)", machine=machine)) == {1: cycles}
    assert listing(kit.assemble()).split()[-3] == cycles


def test_each_of_two_processors_has_its_own_cycles_and_registers(editor, project):
    text = """
        ORG &2000 : .host JMP (&70)
        LDA &FE4D : EQUS "in the host"
        SAVE "HOST", host, P%, &32000, &32000
        ORG &3000 : .parasite JMP (&70)
        LDA &FE4D : EQUS "the second processor"
        SAVE "OTHER", parasite, P%
    """
    main = project("beebasm", text, 'boot = "*RUN OTHER"', machine="bbc-tube")
    assert editor.hints(main) == {1: "5", 2: "4", 4: "6", 5: "4"}
    assert "IFR" in editor.hover(main, '|&FE4D : EQUS "in')
    assert "IFR" not in editor.hover(main, '|&FE4D : EQUS "the')


def test_in_a_broken_buffer_no_figure_is_stale(editor, project):
    main = project("beebasm", "ORG &900 | speed = &70 | NOP | LDA speed | .a INX")
    assert editor.hints(main) == {3: "2", 4: "3 Σ 5", 5: "2"}
    editor.type(main, "NOP", "LDA oops\nPHA\nNOP")
    editor.type(main, "&70", "&300")
    assert editor.hints(main) == {4: "3?", 5: "2", 6: "4?", 7: "2"}


@pytest.mark.parametrize(
    ("dialect", "machine", "text", "place", "expected"),
    [
        ("beebasm", "bbc", "flags = &FE4D | LDA flags", "|flags", "| 1 | CA1: vsync |"),
        ("beebasm", "bbc", "VIA = &FE00 | STA VIA+&6E", "|STA", "USER_VIA_IER"),
        ("beebasm", "master", "EQUW 65076", "|65076", "ACCCON"),
        ("beebasm", "electron", "STA &FE07", "&F|E07", "| 5-3 | The screen mode"),
        ("mads", "atari", " org $600 |  lda $D40F", "|$D40F", "NMIST"),
        ("ca65", "x16", "stz $01", "|stz", "ROM_BANK"),
        ("ca65", "x16", "ien = $9F26", "|ien", "| 0 | VSYNC |"),
        ("rgbds", "gb", 'SECTION "a", ROM0 | ldh [$FF41], a', "|ldh", "3 M-cycles (12 cycles)"),
        ("rgbds", "gbc", 'SECTION "a", ROM0 | ldh [$FF4D], a', "|ldh", "rKEY1"),
        ("rgbds", "sm83", 'SECTION "a", ROMX, BANK[3] | nop | far:', "|far", "`$4001`"),
        ("ca65", "6502", ".scope a1 | n = 1 | .endscope | n = 2", "|n = 1", "`a1.n` = `$01`"),
        ("beebasm", "bbc", "{ half = 0.5 }", "|half", "`0.5`"),
        ("mads", "atari", "size = 3 * 4", "|size", "`$0C`, `12`, `%00001100`"),
    ],
)
def test_hover(editor, project, dialect, machine, text, place, expected):
    assert expected in editor.hover(project(dialect, text, machine=machine), place)


@pytest.mark.parametrize(
    ("machine", "model"),
    [
        ("bbc", "bbc.model:BbcMicro"),
        ("bbc-tube", "bbc.tube.model:Host"),
        ("parasite", "bbc.tube.model:SecondProcessor"),
        ("master", "bbc.master.model:Master"),
        ("electron", "electron.model:Electron"),
        ("atari", "atari.model:Atari800XL"),
        ("x16", "x16.model:CommanderX16"),
        ("gb", "game_boy.model:GameBoy"),
        ("gbc", "game_boy.color.model:GameBoyColor"),
    ],
)
def test_every_register_that_the_emulator_names_has_a_table(machine, model):
    listed = {each.name.removeprefix("r"): each.address for each in registers.of_machine(machine)}
    for name, address in resolve_name(f"beamkit_emu.machines.{model}").registers.items():
        assert registers.at(machine, address), name
        assert listed.get(name, address) == address, name
