"""A bound lists what it rests on that the program could make untrue, and nothing else."""

import pytest

COUNTS = "LDA #3 : STA 9|.l DEC 9 : BNE l : RTS"
POKE = "|.poke STA (&70),Y : RTS"
BANKS = '|SECTION "a", ROMX, BANK[1]|one: call g|ret|SECTION "b", ROMX, BANK[2]|two: ret'


@pytest.mark.parametrize(
    ("machine", "source", "line", "text"),
    [
        ("bbc", f"RTS{POKE}|.g LDA #HI(f) : STA &71 : RTS", 3, "change the code at $2000 (f)"),
        ("bbc", f"RTS{POKE}|.g LDA #&1F : STA &71 : RTS", 3, "change the code at $2000 (f)"),
        ("bbc", f"RTS{POKE}|.g INC &71 : RTS", 3, "overwrite the routine's code"),
        ("bbc", "RTS|.g STA p + 2|.p STA &3000 : RTS", 4, "overwrite the routine's code"),
        ("bbc", "RTS|.g STA &1FF0,X : RTS", 3, "change the code at $2000 (f)"),
        ("bbc", "RTS|.g NOP|EQUB &8D, 0, &20|RTS", 4, "change the code at $2000 (f)"),
        ("bbc", "PHA|STA &1F0,X|PLA : RTS", 3, "on the stack"),
        ("gb", "push bc|ld [hl], a|pop bc|ret", 4, "on the stack"),
        ("gb", "ld a, 2|ld [$2000], a|ld [de], a|jp two|g: ret" + BANKS, 5, "does not switch"),
        (
            "gb",
            "ld a, 1|ld [$2000], a|jp one|g: ld a, b|ld [$2000], a|ret" + BANKS,
            11,
            "switched in",
        ),
        ("gb", "halt|ret", 3, "halt bug"),
        (
            "bbc",
            f"{COUNTS}|ORG &4000|.irq STA (&70),Y : RTI|.g STY &71 : RTS",
            5,
            "in an interrupt",
        ),
        ("bbc", "JSR &FFEE : RTS|.g STA &20E : RTS", 3, "come back into your code"),
        ("bbc", "RTS|.g PHA : PHA : JMP f", 2, "pushed before the label"),
        ("master", "NOP|JMP g|ORG &8000|.g RTS", 3, "holds $8000 (g) is in memory"),
    ],
)
def test_what_is_listed(bound, machine, source, line, text):
    notes = [(note.source.line, note.text) for note in bound(source, machine).assumed]
    assert any(at == line and text in said for at, said in notes), notes


@pytest.mark.parametrize(
    ("machine", "source"),
    [
        ("bbc", f"{COUNTS}|.g STA &3000,X : STA &70 : RTS"),
        ("bbc", f"RTS{POKE}|.g LDA #&30 : STA &71 : RTS"),
        ("bbc", "RTS|.g LDX #15|.l STA &1FF0,X : DEX : BPL l : RTS"),
        ("bbc", "STA p + 1|.p LDA #0 : RTS"),
        ("bbc", "JSR &FFEE : RTS|.g STA &204 : RTS"),
        ("bbc", "PLA : PLA : RTI|.g PHA : PHA : JMP f"),
        ("gb", "ld [hl], a|ret|g: ld [de], a|ret"),
        ("gb", 'ld [$C000], a|ld a, [$C000]|ret|SECTION "v", ROM0[$40]|ld [hl], a|reti'),
    ],
)
def test_what_is_not(bound, machine, source):
    assert bound(source, machine).assumed == ()


def test_many_unknown_stores_share_one_note(bound):
    (note,) = bound("RTS|.g INC &71" + "|STA (&70),Y" * 6 + "|RTS").assumed
    assert note.text.endswith("main.asm:5, main.asm:6, main.asm:7 and 2 more")
