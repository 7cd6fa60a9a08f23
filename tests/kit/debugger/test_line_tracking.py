"""A breakpoint follows its statement through an edit, or says that it is lost."""

import random

import pytest

import kit
from kit.debugger.line_tracking import Edit

# Bars end lines, and `; here` marks the statement that is followed.
DRAW = ".draw|LDA #1|STA &70|RTS"
WIPE = ".wipe|LDA #1|STA &71|RTS"
DRAW_AT_RTS, DRAW_AT_LDA = f"{DRAW} ; here", DRAW.replace("#1", "#1 ; here")
MACROS = "MACRO one|INX|NOP ; here|ENDMACRO", "MACRO two|INY|NOP|ENDMACRO"
EDITS = {
    "moved": (f"{DRAW_AT_RTS}|{WIPE}", f"{WIPE}|{DRAW_AT_RTS}"),
    "moved and edited": (f"{DRAW_AT_LDA}|{WIPE}", f"{WIPE}|.draw|LDA #2 ; here|STA &70|RTS"),
    "moved and renamed": (f"{DRAW_AT_RTS}|{WIPE}", f"{WIPE}|.plot|LDA #1|STA &70|RTS ; here"),
    "copied": (DRAW_AT_LDA, f".copy|LDA #1|STA &70|RTS|{DRAW_AT_LDA}"),
    "cut in two": (f"{DRAW_AT_RTS}|{WIPE}", f".draw|LDA #1|STA &70|.done RTS ; here|{WIPE}"),
    "reordered": (".a|INX ; here|INY|DEX|RTS", ".a|INY|DEX|INX ; here|RTS"),
    "edited, with another": (DRAW_AT_LDA, ".draw|SEI|LDA #9 ; here|STA &70|RTS"),
    "values swapped": (".a|LDA #1 ; here|RTS|.b|LDA #2|RTS", ".a|LDA #2 ; here|RTS|.b|LDA #1|RTS"),
    "taken to another": (".a|SEI ; here|RTS|.b|RTS", ".a|RTS|.b|SEI ; here|RTS"),
    "macro moved": ("|".join([*MACROS, "one|two"]), "|".join([*MACROS[::-1], "one|two"])),
    "deleted": (f"{DRAW_AT_RTS}|{WIPE}", f".draw|LDA #1|STA &70|{WIPE}"),
    "replaced": (DRAW_AT_LDA, ".draw|TXA|STA &70|RTS"),
    "routine deleted": (f"{WIPE}|{DRAW_AT_RTS}", WIPE),
    "routine replaced": (f"{DRAW_AT_RTS}|{WIPE}", f".other|INX|INY|RTS|{WIPE}"),
    "switched off": (f"{DRAW_AT_RTS}|{WIPE}", f"IF 0|{DRAW}|ENDIF|{WIPE}"),
    "commented out": (f"{DRAW_AT_LDA}|{WIPE}", f".draw|\\ LDA #1|STA &70|RTS|{WIPE}"),
}


@pytest.fixture
def boot_marked(save):
    def boot_marked(text):
        lines = ["ORG &2000", *text.split("|")]
        marked = [number for number, each in enumerate(lines, 1) if "; here" in each]
        source = save("main.asm", "\n".join(lines).replace("; here", ""))
        return kit.boot(source, machine="6502", dialect="beebasm"), marked

    return boot_marked


@pytest.mark.parametrize(("old", "new"), EDITS.values(), ids=EDITS)
def test_a_breakpoint_follows_or_is_lost_until_the_edit_is_undone(boot_marked, old, new):
    machine, [line] = boot_marked(old)
    debugger = kit.Debugger(machine)
    point = debugger.break_at(f"main.asm:{line}")
    machine, expected = boot_marked(new)
    debugger.restart(machine)
    assert ([] if point.fault else [point.line]) == expected
    debugger.restart(boot_marked(old)[0])
    assert (point.line, point.fault) == (line, None)


def test_a_breakpoint_follows_its_routine_into_another_file(boot_marked, save):
    debugger = kit.Debugger(boot_marked(f"{DRAW}|{WIPE}")[0])
    point = debugger.break_at("main.asm:5")
    save("draw.asm", DRAW.replace("|", "\n"))
    debugger.restart(boot_marked(f'{WIPE}|INCLUDE "draw.asm"')[0])
    assert (str(point), point.fault) == ("draw.asm:4", None)


@pytest.mark.parametrize(
    ("options", "top", "label", "statements"),
    [
        ({"machine": "bbc"}, "ORG &2000", ".{}", ["INX", "LDA #0", "RTS"]),
        ({"machine": "atari"}, " org $2000", "{}", ["inx", "lda #0", "rts"]),
        ({"machine": "x16"}, "", "{}:", ["inx", "lda #0", "rts"]),
        ({"machine": "gb"}, 'SECTION "All", ROM0', "{}::", ["inc b", "xor a", "ret"]),
    ],
)
def test_shuffled_routines_of_equal_lines_keep_their_own(assemble, options, top, label, statements):
    def built(routines):
        rows = [(name, text) for name, body in routines for text in [label.format(name), *body]]
        program = assemble("\n".join([f"; top\n{top}", *(text for _, text in rows)]), **options)
        return program, dict(enumerate(rows, 3))

    chance = random.Random(1)
    texts = [f" {each}" for each in statements]
    routines = [(f"r{each}", chance.choices(texts, k=3)) for each in range(12)]
    old, old_rows = built(routines)
    kept = dict(chance.sample(routines, 9))
    new, new_rows = built(kept.items())
    edit = Edit(old, new)
    for number, (name, text) in old_rows.items():
        if text in texts:
            line = edit.follow("main.asm", number)
            assert (line and new_rows[line.number]) == ((name, text) if name in kept else None)
