"""Each figure is counted from the data sheet, as its sum shows."""

import pytest

import kit


def span(bounds):
    return bounds.min, bounds.max


def down(times, body=0):
    """A loop that ends with DEX : BNE."""
    return times * (body + 5) - 1


@pytest.mark.parametrize(
    ("source", "least", "most"),
    [
        ("LDX #8 |.l DEX : BNE l : RTS", 2 + down(8) + 6, None),
        ("LDY #0 |.l INY : CPY #5 : BCC l : RTS", 2 + down(5, 2) + 6, None),
        ("DEX : BNE f : RTS", down(1) + 6, down(256) + 6),
        ("LDX #0 |.l INX : CPX &70 : BNE l : RTS", 2 + down(1, 3) + 6, 2 + down(256, 3) + 6),
        ("LDA #3 : STA &70 |.l DEC &70 : BNE l : RTS", 5 + down(3, 3) + 6, None),
        ("LDY #3 |.o LDX #4 |.l DEX : BNE l : DEY : BNE o : RTS", 8 + down(3, 2 + down(4)), None),
        ("LDY #2 |.l DEX : BNE l : DEY : BNE l : RTS", 8 + 9 + 4 + 1279, 8 + 9 + 2 * 1279),
        ("LDX #2 : JSR l : LDX #3 : JMP l |.l DEX : BNE l : RTS", 25 + down(2) + down(3), None),
        ("LDX #3 |.l LDA &30FE,X : DEX : BPL l : RTS", 2 + down(4, 4) + 2 + 6, None),
        ("AND #15 : TAX : LDA &30F0,X : RTS", 14, None),
        ("LDA &3001,X : LDA (&70),Y : RTS", 15, 17),
        ("SEC : BCS e : NOP |.e RTS", 11, None),
        ("BCC t : LDA #1 : EQUB &2C |.t LDA #2 : RTS", 3 + 2 + 6, 2 + 2 + 4 + 6),
        ("JMP t : ORG &20FC |.t CLC : NOP : BCC t + 4 : RTS", 3 + 4 + 3 + 6, None),
        ("JMP t : ORG &20FC |.t CLC : BCC e : NOP |.e RTS", 3 + 2 + 4 + 6, None),
        ("LDA #HI(t-1) : PHA : LDA #LO(t-1) : PHA : RTS |.t NOP : RTS", 10 + 6 + 8, None),
        ("JSR s : NOP : RTS |.s PLA : PLA : RTS", 6 + 8 + 6, None),
        ("PLA : PLA : JSR s : RTI |.s RTS", 8 + 12 + 6, None),
        ("STA p + 1 |.p LDA #0 : BEQ e : NOP |.e RTS", 6 + 3 + 6, 6 + 4 + 6),
        ("LDA #0 : STA &FE4D : LDA &FE4D : BEQ e : NOP |.e RTS", 10 + 3 + 6, 10 + 4 + 6),
    ],
)
def test_6502(bound, source, least, most):
    assert span(bound(source)) == (least, most or least)


def test_the_65c02_pays_for_decimal_mode(bound):
    assert span(bound("ADC #1 : RTS", "65c02")) == (8, 8)
    assert span(bound("SED : ADC #1 : CLD : RTS", "65c02")) == (13, 13)
    assert span(bound("ADC #1 : RTS |.g SED : RTS", "65c02")) == (8, 9)
    assert span(bound("SED : ADC #1 : CLD : RTS", "6502")) == (12, 12)


COPIED = '|ld c, $80|.l: ldh [c], a|inc c|jr nz, .l|LOAD "h", HRAM[$FF80]|g: nop|ret|ENDL'
BANKS = '|SECTION "a", ROMX[$4000], BANK[1]|one: ret|SECTION "b", ROMX[$4000], BANK[2]|two: nop|ret'


@pytest.mark.parametrize(
    ("source", "least", "most"),
    [
        ("ld b, 5|.l: dec b|jr nz, .l|ret", 2 + 5 * 4 - 1 + 4, None),
        ("ld bc, 300|.l: dec bc|ld a, b|or c|jr nz, .l|ret", 3 + 300 * 7 - 1 + 4, None),
        ("ld b, 3|.l: dec b|ret z|jr .l", 2 + 2 * 6 + 1 + 5, None),
        ("call z, g|ret|g: ret", 3 + 4, 6 + 4 + 4),
        ("xor a|ret nz|ret", 1 + 2 + 4, None),
        ('rst 8|reti|SECTION "rst", ROM0[8]|ret', 12, None),
        ("ld hl, t|.l: ld a, [hl+]|and a|jr nz, .l|ret|t: db 1, 1, 0", 3 + 3 * 6 - 1 + 4, None),
        ("ld a, 2|ld [$2000], a|call two|ret" + BANKS, 6 + 6 + 5 + 4, None),
        ("call two ; @targets two|ret" + BANKS, 6 + 5 + 4, None),
        ("jp g" + COPIED, 4 + 5, None),
    ],
)
def test_sm83(bound, source, least, most):
    assert span(bound(source, "gb")) == (4 * least, 4 * (most or least))


@pytest.mark.parametrize(
    ("machine", "source", "line", "reason"),
    [
        ("bbc", "LDA &FE4D|BEQ f|RTS", 3, "polls"),
        ("bbc", "NOP|JMP f", 3, "never ends"),
        ("bbc", "NOP|JMP (&70)", 3, "indirect jump"),
        ("bbc", "PHA : PHA|RTS", 3, "pushed address"),
        ("bbc", "NOP|.p JMP e|.e RTS|.g STA p + 1 : RTS", 3, "self-modified code: main.asm:5"),
        ("bbc", "NOP|EQUB &4C|.t EQUW e|.e STA t : RTS", 3, "self-modified"),
        ("bbc", "STA p|.p NOP : RTS", 3, "self-modified"),
        ("bbc", "BEQ e|JSR f|.e RTS", 3, "recursion"),
        ("bbc", "JSR s : RTS|.s TSX : INC &101,X : RTS", 2, "changes its return address"),
        ("bbc", "NOP|TXS|RTS", 3, "moves the stack"),
        ("bbc", "NOP|JSR &900|RTS", 3, "neither program nor system"),
        ("bbc", "NOP|NOP", 3, "not known to be code"),
        ("bbc", "LDX #3|.l JSR &FFEE : DEX|BNE l|RTS", 4, "no count"),
        ("bbc", "LDA #3 : STA 9|.l DEC 9|BNE l|RTS|.irq INC 9 : RTI", 4, "interrupt changes"),
        ("bbc", "LDX #9|.l DEX|BNE l ; @loop 8|RTS", 4, "cannot end within"),
        ("bbc", "LDA #0 : PHA|.l PHA|BIT &FE4D : BPL l|RTS", 4, "stack may move"),
        ("gb", "ld hl, $C000|.l: ld a, [hl+]|and a|jr nz, .l|ret", 6, "no count"),
        ("gb", "call two|ret" + BANKS, 3, "which bank"),
        ("gb", "jp hl", 3, "indirect jump"),
    ],
)
def test_refusals_say_where_and_why(bound, machine, source, line, reason):
    with pytest.raises(kit.KitError, match=f"main.asm:{line}:.*cannot bound 'f'.*{reason}"):
        bound(source, machine)


def test_the_system_is_named_and_not_counted(bound):
    bounds = bound("OSWRCH = &FFEE : JSR OSWRCH : JSR s : RTS |.s JMP OSWRCH")
    assert span(bounds) == (21, 21)
    assert [note.source.line for note in bounds.not_included] == [2, 3]
    assert "$FFEE (OSWRCH)" in bounds.not_included[0].text


@pytest.mark.parametrize(("leave", "cycles"), [("JMP (old) |.old EQUW 0", 5), (".j JMP 0", 3)])
def test_a_saved_vector_leads_to_the_system(bound, leave, cycles):
    at = "old" if "old" in leave else "j + 1"
    hook = f"NOP|{leave}|.hook LDA &204 : STA {at} : LDA &205 : STA {at} + 1 : RTS"
    assert span(bound(hook)) == (2 + cycles, 2 + cycles)
    with pytest.raises(kit.KitError, match="@targets"):
        bound(f"{hook}|.other LDA #0 : STA {at} : RTS")


@pytest.mark.parametrize("doubt", ["STA (&80),Y", "JSR &FFEE"])
def test_trust_in_a_counter_is_reported(bound, doubt):
    bounds = bound(f"LDA #2 : STA &70|.l {doubt}|DEC &70 : BNE l : RTS")
    assert span(bounds) == (5 + 2 * 14 - 1 + 6,) * 2
    assert [note.source.line for note in bounds.assumed] == [3]
    assert not bound(f"{doubt} : RTS").assumed


def test_the_main_program_is_no_handler(bound):
    handler = "LDA #2 : STA 9|.l DEC 9 : BNE l : RTI"
    assert bound(f"{handler}|.start STA 9 : JMP start|EQUW start").max == 5 + 2 * 8 - 1 + 6


def test_a_store_through_a_known_pointer_is_followed(bound):
    source = "LDA #9 : STA 0 : STA 9 : LDY #0 : STY 1 : LDA #2 : STA (0),Y|.l DEC 9 : BNE l : RTS"
    assert span(bound(source)) == (21 + 2 * 8 - 1 + 6,) * 2


def test_the_worst_path_is_source_lines(bound):
    path = bound("BEQ e|LDX #4|.l DEX : BNE l|.e RTS").path
    rows = [(line.source.line, line.times, line.cycles) for line in path]
    assert rows == [(2, 1, 2), (3, 1, 2), (4, 4, 19), (5, 1, 6)]


def test_each_overlay_has_its_own_code(bound):
    source = "JSR s : RTS |.s RTS |CLEAR &2000, &2100 : ORG &2000|.g JSR t : RTS |.t NOP : RTS"
    assert (bound(source).max, bound(source, label="g").max) == (18, 20)


def test_an_overlay_that_has_gone_leaves_its_patches_and_handlers(bound):
    def with_overlay(other):
        resident = "RTS|.wait LDA #2 : STA &70|.l DEC &70 : BNE l|.p RTS|.tail INC &70 : RTS"
        return f"{resident}|ORG &3000|{other}|CLEAR &3000, &3100 : ORG &3000|.g JMP wait"

    assert bound(with_overlay("JMP tail"), label="g").max == 3 + 2 + 3 + 8 + 7 + 6
    with pytest.raises(kit.KitError, match="self-modified"):
        bound(with_overlay("STA p : RTS"), label="g")
    with pytest.raises(kit.KitError, match="no count"):
        bound(with_overlay("LDA #HI(tail) : STA &205 : RTS"), label="g")


def test_a_patch_reaches_only_as_far_as_its_index(bound):
    patcher = ".g LDX #2|.l STA p,X : DEX : BPL l|.p NOP : NOP : NOP|.q INY : RTS"
    assert bound(f"RTS|{patcher}", label="q").max == 8
    for label, source in ("p", patcher), ("q", patcher.replace("#2", "#3")):
        with pytest.raises(kit.KitError, match="self-modified"):
            bound(f"RTS|{source}", label=label)


def test_bytes_are_bounded_as_the_code_that_they_are(bound):
    assert span(bound("EQUB &48, &8D, &0A, &D4, &68, &40")) == (3 + 4 + 4 + 6,) * 2
    with pytest.raises(kit.KitError, match="it is data"):
        bound("EQUB 0, 1, 2|RTS")


def test_a_handler_written_as_bytes_may_change_a_counter(bound):
    source = "LDA #3 : STA 9|.l DEC 9 : BNE l : RTS|.g LDA #HI(irq) : RTS|.irq EQUB &E6, 9, &40"
    assert "no interrupt changes $0009" in bound(source).assumed[0].text


SRAM = (
    '|LOAD "a", SRAM[$A000], BANK[0]|one: call .s|.s: ret|ENDL'
    '|LOAD "b", SRAM[$A000], BANK[1]|two: call .s|.s: nop|ret|ENDL'
)


def test_each_bank_of_cartridge_ram_has_its_own_code(bound):
    assert [bound("ret" + SRAM, "gb", each).max for each in ("one", "two")] == [4 * 14, 4 * 16]
    assert bound("jp two ; @targets two" + SRAM, "gb").max == 4 * (4 + 16)
    with pytest.raises(kit.KitError, match="which bank"):
        bound("jp two" + SRAM, "gb")


X16_BANKS = """
MEMORY {
    LOW: start = $0801, size = $1000;
    ONE: start = $A000, size = $2000, bank = 1;
    TWO: start = $A000, size = $2000, bank = 2;
}
SEGMENTS { CODE: load = LOW; ONE: load = ONE; TWO: load = TWO; }
"""


@pytest.mark.parametrize(("written", "is_patched"), [("one", True), ("two", False)])
def test_a_store_patches_only_the_x16_bank_that_it_names(assemble, save, written, is_patched):
    source = f'start: sta {written}\n rts\n.segment "ONE"\none: nop\n rts\n.segment "TWO"\ntwo: rts'
    program = assemble(source, machine="x16", link_config=save("banks.cfg", X16_BANKS))
    whole, patched = ("two", "one") if is_patched else ("one", "two")
    assert kit.bounds(program, whole).max == (6 if is_patched else 8)
    with pytest.raises(kit.KitError, match="self-modified"):
        kit.bounds(program, patched)


@pytest.mark.parametrize("address", ["&8000", "&C000"])
def test_code_in_sideways_ram_or_hazel_is_the_programs(bound, address):
    first = f"|ORG {address}|.one JSR s|.s RTS"
    second = f"|CLEAR &8000, &E000 : ORG {address}|.two JSR t|.t NOP : RTS"
    alone = bound("JMP one" + first, "master")
    assert (alone.max, alone.not_included) == (3 + 18, ())
    assert bound("JMP two ; @targets two" + first + second, "master").max == 3 + 22
    far = bound("RTS" + first + "|.g JMP two ; @targets two" + second, "master", "g")
    assert far.max == 3 + 22


def test_a_loop_may_copy_code_in_from_its_far_end(bound):
    source = "LDX #1|.l LDA &3000,X : STA g,X : DEX : BPL l : RTS|ORG &900|.g NOP : RTS"
    assert bound(source, label="g").max == 8
