"""What is inferred in an interrupt handler. The cycles are counted by hand."""

import pytest

import kit

TARGETS = "\n.short RTI\n.long NOP : NOP : RTI\n.other NOP : NOP : NOP : NOP : RTI"


def bounds_of(assemble, source):
    return kit.bounds(assemble(f"ORG &2000\n.start\n{source}{TARGETS}", dialect="beebasm"), "irq")


def stores(vector, *labels):
    pair = "LDA #LO({0}) : STA {1} : LDA #HI({0}) : STA {1} + 1\n"
    return "".join(pair.format(label, vector) for label in labels)


@pytest.mark.parametrize(
    ("source", "cycles"),
    [
        (stores("&70", "short", "long") + "RTS\n.irq JMP (&70)", 5),
        (stores("irq + 1", "long") + "RTS\n.irq JMP short", 3),
        (stores("irq + 1", "short", "long") + "RTS\n.irq JMP &FFFF", 3),
        (
            "RTS\n.irq LDA table, X : STA &70 : LDA table + 1, X : STA &71 : JMP (&70)\n"
            ".table EQUW short, long",
            4 + 3 + 4 + 3 + 5,
        ),
        ("RTS\n.irq STX go + 1\n.go JMP (ways)\nALIGN 256\n.ways EQUW short, long", 4 + 5),
        (
            "RTS\n.irq " + stores("go + 1", "ways") + "TXA : ADC go + 1 : STA go + 1\n.go JMP (0)\n"
            ".ways EQUW short, long\n.more EQUW other",
            2 * (2 + 4) + 2 + 4 + 4 + 5,
        ),
    ],
)
def test_a_jump_goes_where_the_program_points_it(assemble, source, cycles):
    found = bounds_of(assemble, stores("&204", "irq") + source)
    crossings = 2 * ("table" in source)
    assert (found.min, found.max) == (cycles + 6, cycles + crossings + 10)
    assert any(each.text == "this goes only to short, long" for each in found.assumed)


def test_a_vector_that_is_given_an_unknown_address(assemble):
    source = stores("&204", "irq") + stores("&70", "short") + "LDA &FE60 : STA &70 : RTS\n"
    with pytest.raises(kit.KitError, match="where it leads is not known"):
        bounds_of(assemble, source + ".irq JMP (&70)")


def test_a_table_whose_address_is_not_known(assemble):
    source = "RTS\n.irq STX go + 1 : STY go + 2\n.go JMP (ways)\n.ways EQUW short, long"
    with pytest.raises(kit.KitError, match=r"self-modified code.*@targets"):
        bounds_of(assemble, stores("&204", "irq") + source)


def test_a_path_that_jams_has_no_end_to_count_to(assemble):
    found = bounds_of(assemble, stores("&204", "irq") + "RTS\n.irq BCC short : EQUB 2")
    assert (found.min, found.max) == (3 + 6, 3 + 6)
    assert any("never reached" in each.text for each in found.assumed)


def test_a_label_whose_name_a_macro_makes(assemble):
    source = """
        org $2000
start   mwa #irq $216
        rts
irq     jmp ($80)
        .rept 2,#,1-#
part:1  lda #<part:2
        sta $80
        lda #>part:2
        sta $81
        rti
        .endr
"""
    found = kit.bounds(assemble(source, dialect="mads"), "irq")
    assert found.max == 5 + 2 * (2 + 3) + 6


GAME_BOY = """
SECTION "Vector", ROM0[$40]
    {}
    reti
SECTION "Start", ROM0[$100]
Start:
    ld hl, Transfer
    ld bc, $0880
.copy
    ld a, [hl+]
    ldh [c], a
    inc c
    dec b
    jr nz, .copy
    ret
Transfer:
    ldh [$FF46], a
    ld a, 40
.wait
    dec a
    jr nz, .wait
    ret
"""


def test_a_routine_that_is_copied_to_high_ram(assemble):
    found = kit.bounds(assemble(GAME_BOY.format("call $FF80"), machine="gb"), 0x40)
    assert found.max == 4 * (6 + 3 + 2 + 40 * 4 - 1 + 4 + 4)
    assert found.label == "$0040 (VBlank vector)"


@pytest.mark.parametrize(
    ("test", "lines"),
    [("[$FF41]\nand 2", 1), ("[$FF41]\nand 3", 11), ("[$FF44]\ncp 9", 154)],
)
def test_a_wait_for_the_beam(assemble, test, lines):
    source = GAME_BOY.format(f"Poll: ldh a, {test}\njr nz, Poll")
    assert 0 < kit.bounds(assemble(source, machine="gb"), 0x40).max - lines * 456 < 160


def test_the_loop_that_copies_it(assemble):
    found = kit.bounds(assemble(GAME_BOY.format("call $FF80"), machine="gb"), "Start")
    assert found.max == 4 * (3 + 3 + 8 * 9 - 1 + 4)


def test_a_wait_for_anything_else(assemble):
    source = GAME_BOY.format("Poll: ldh a, [$FF00]\nand 1\njr nz, Poll")
    with pytest.raises(kit.KitError, match="no count"):
        kit.bounds(assemble(source, machine="gb"), 0x40)


def search(assemble, loop):
    source = stores("&204", "irq") + f"RTS\n.irq LDY #0\n.again {loop}\n.done RTI"
    return bounds_of(assemble, source)


def test_a_search_ends_before_its_index_comes_round(assemble):
    found = search(assemble, "LDA &3000, Y : BEQ done : INY : JMP again")
    assert (found.min, found.max) == (2 + 4 + 3 + 6, 2 + 255 * 11 + 4 + 3 + 6)
    assert any("this loop ends" in each.text for each in found.assumed)


def test_a_search_from_an_unknown_index(assemble):
    source = stores("&204", "irq") + "RTS\n.irq DEX : LDA &3000, X : BPL irq : RTI"
    assert bounds_of(assemble, source).max == 256 * 9 - 1 + 6


def test_a_count_that_could_step_over_its_end(assemble):
    loop = "DEY : DEY : LDA &FE60 : STA &FE21 : CPY #4 : BNE irq : RTI"
    found = bounds_of(assemble, stores("&204", "irq") + f"RTS\n.irq {loop}")
    assert found.max >= 128 * 17 - 1 + 6
    assert any("this loop ends" in each.text for each in found.assumed)


@pytest.mark.parametrize(
    "loop",
    [
        "INY : LDA &70 : BEQ again",  # it counts while it polls
        "LDA &3000, Y : BEQ again",  # its index stands still
        "INY : LDA &3000, X : BEQ again",  # it moves another index
        "INY : LDA &FE00, Y : BEQ again",  # it reads chips
        "INY : .flag LDA #0 : BEQ again : STA flag + 1",  # it polls its own operand
        "TXA : DEY : DEY : LDX &FE60 : CMP #4 : BNE again",  # it polls, a pass late
    ],
)
def test_a_loop_that_only_looks_like_a_search(assemble, loop):
    with pytest.raises(kit.KitError, match="no count"):
        search(assemble, loop)


@pytest.mark.parametrize(
    ("loop", "turns", "cycles"),
    [
        ("INY : EOR &3000, Y : BNE again", 256 * 256, 9),  # A carries over too
        ("INY : LDA &3000, Y : ADC #1 : BNE again", 2 * 256, 11),  # and so does the carry
    ],
)
def test_a_search_that_carries_more_than_its_index(assemble, loop, turns, cycles):
    found = search(assemble, loop)
    assert found.max >= 2 + turns * cycles - 1 + 6
    assert not found.supposed


def test_a_copy_whose_length_is_not_known(assemble):
    loop = "Copy: ld a, [hl+]\nld [de], a\ndec bc\nld a, b\nor c\njr nz, Copy"
    found = kit.bounds(assemble(GAME_BOY.format(loop), machine="gb"), 0x40)
    assert (found.max, found.supposed) == (4 * (0x10000 * 11 - 1 + 4), ())


WALKS = [
    "INY : LDA &3000, Y : INC &3000, X : BNE again",  # it changes the table
    "INY : LDA &3000, Y : STX &3001 : BNE again",
    "LDA (&70), Y : BEQ done : INY : BNE again : INC &71 : JMP again",  # it goes on a page
]


@pytest.mark.parametrize("loop", WALKS)
def test_a_walk_through_data_has_its_length_supposed(assemble, loop):
    found = search(assemble, loop)
    (note,) = found.supposed
    assert "at most 256 times" in note.text
    assert found.assumed[0] == note


def test_a_budget_never_rests_on_a_supposed_count(assemble):
    source = stores("&204", "irq") + f"RTS\n.irq ; @cycles <= 99999\n.again {WALKS[-1]}\n.done RTI"
    with pytest.raises(kit.KitError, match="cannot be checked"):
        bounds_of(assemble, source)


def running(boot, handler, data=""):
    """Its bound, and what it took."""
    machine = boot(f"""
        .start SEI : {stores("&204", "irq")}
        LDA #&7F : STA &FE4E : LDA #&82 : STA &FE4E : CLI
        .idle JMP idle
        .irq LDA #2 : STA &FE4D : TYA : PHA
        {handler}
        .done PLA : TAY : LDA &FC : RTI
        ALIGN 256
        {data}
    """)
    return kit.bounds(machine.program, "irq"), machine.run(frames=5).routine("irq").cycles


def test_a_player_whose_commands_jump_back_for_more(boot):
    player = """
        LDA #0 : STA &72
        .next LDY &72 : INC &72 : LDA song, Y : TAY
        LDA table, Y : STA &70 : LDA table + 1, Y : STA &71 : JMP (&70)
        .volume NOP : JMP next
        .tempo NOP : NOP : NOP : JMP next"""
    song = ".song FOR n, 1, 255 : EQUB 2 : NEXT : EQUB 4\n.table EQUW volume, tempo, done\n.end"
    found, cycles = running(boot, player, song)
    # Its 256 commands are the most that is supposed. Each may seem to cross a page twice.
    assert cycles.max <= found.max <= cycles.max + 2 * 256 + 40
    assert len(found.supposed) == 1


@pytest.mark.parametrize(
    "handler",
    [
        "LDA flip : EOR #&A5 EOR &A9 : STA flip\n",
        "INC &70 : LDA &70 : AND #1 : TAY : LDA opcodes, Y : STA flip\n",
        "INC &70 : LDA &70 : LSR A : LDA #&A9 : BCC set : LDA #&A5 : .set STA flip\n"
        "; @opcodes &A5, &A9\n",
    ],
    ids=["flipped", "table", "annotated"],
)
def test_an_opcode_that_is_patched(boot, handler):
    """With `LDA #`, which takes two cycles, or `LDA zp`, which takes three."""
    found, cycles = running(boot, handler + ".flip LDA #0", ".opcodes EQUB &A5, &A9 : .end")
    assert found.min <= cycles.min < cycles.max <= found.max <= cycles.max + 1
    listed = any(
        each.text == "this self-modified opcode is one of $A5, $A9" for each in found.assumed
    )
    assert listed != ("@" in handler)


def test_an_opcode_that_is_patched_to_end_a_routine(bound):
    source = "JSR g|RTS|.set STA g|RTS|.g NOP{}|NOP|RTS"
    with pytest.raises(kit.KitError, match="@opcodes"):
        bound(source.format(""))
    found = bound(source.format(" ; @opcodes &60"))
    assert (found.min, found.max) == (6 + 6 + 6, 6 + 2 + 2 + 6 + 6)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("NOP ; @opcodes 256", "not an opcode"),
        ("NOP : NOP ; @opcodes &60", "a line of its own"),
        ("NOP ; @opcode &60, &EA", "did you mean 'opcodes'"),
    ],
)
def test_opcodes_that_are_badly_given(bound, line, message):
    with pytest.raises(kit.KitError, match=message):
        bound(f"{line}|RTS")


def test_a_vector_that_the_program_leaves_to_the_system(assemble):
    found = bounds_of(assemble, stores("&204", "irq") + "RTS\n.irq JMP (&206)")
    assert (found.max, len(found.not_included)) == (5, 1)


def test_a_call_names_the_bank_that_it_is_meant_for(assemble):
    banks = "".join(
        f'SECTION "{name}", ROMX[$4000], BANK[{bank}]\n{name}: ds {bank}, 0\nret\n'
        for bank, name in enumerate(["One", "Two"], 1)
    )
    found = kit.bounds(assemble(GAME_BOY.format("call Two") + banks, machine="gb"), 0x40)
    assert found.max == 4 * (6 + 2 + 4 + 4)


def test_a_table_that_follows_its_call(assemble):
    table = """call Choose\nreti
        Choose: rst 0\ndw Short, Long
        Short: ret
        Long: nop\nret
        SECTION "Jump", ROM0[0]
        add a\npop hl\nld e, a\nld d, 0\nadd hl, de\nld a, [hl+]\nld h, [hl]\nld l, a\njp hl"""
    found = kit.bounds(assemble(GAME_BOY.format(table), machine="gb"), 0x40)
    assert (found.min, found.max) == (4 * (6 + 4 + 15 + 4 + 4), 4 * (6 + 4 + 15 + 5 + 4))


def test_a_path_that_stops_for_ever(assemble):
    found = search(assemble, "LDA &70 : BEQ done : .panic JMP panic")
    assert found.max == 2 + 3 + 3 + 6
    assert any("endless loop is never reached" in each.text for each in found.assumed)


def test_a_search_for_what_another_interrupt_sets(assemble):
    other = stores("&220", "event") + "JMP on\n.event STA &3005 : RTI\n.on "
    source = stores("&204", "irq") + "RTS\n.irq DEX : LDA &3000, X : BPL irq : RTI"
    with pytest.raises(kit.KitError, match="no count"):
        bounds_of(assemble, other + source)


@pytest.mark.parametrize(("step", "end"), [("INY", 0), ("INY", 255), ("DEY", 1), ("DEY : DEY", 2)])
def test_a_search_as_it_runs(boot, step, end):
    machine = boot(f"""
        .start SEI : {stores("&204", "irq")}
        LDA #&7F : STA &FE4E : LDA #&82 : STA &FE4E : CLI
        .idle JMP idle
        .irq LDA #2 : STA &FE4D : TYA : PHA : LDY #0
        .again LDA table, Y : BEQ done : {step} : JMP again
        .done PLA : TAY : LDA &FC : RTI
        ALIGN 256
        .table FOR n, 0, 255 : EQUB n <> {end} : NEXT
    """)
    found, cycles = kit.bounds(machine.program, "irq"), machine.run(frames=3).routine("irq").cycles
    assert found.min <= cycles.min <= cycles.max <= found.max
    if end in (1, 255):
        assert cycles.max == found.max


STATES = """
    .irq LDA #2 : STA &FE4D : CLV : BVC one
    .base
    .one LDA #two - base : STA base - 1 : LDA &FC : RTI
    .two NOP : NOP : LDA #three - base : STA base - 1 : LDA &FC : RTI
    SKIP &2100 - P%
    .three NOP : NOP : NOP : {} : STA base - 1 : LDA &FC : RTI
"""


def states(last):
    return f"""
        .start SEI : {stores("&204", "irq")}
        LDA #&7F : STA &FE4E : LDA #&82 : STA &FE4E : CLI
        .idle JMP idle
        SKIP &20C0 - P% {STATES.format(last)}"""


def test_a_branch_that_is_patched_with_known_distances(boot):
    machine = boot(states("LDA #one - base"))
    found, cycles = kit.bounds(machine.program, "irq"), machine.run(frames=5).routine("irq").cycles
    # The last target is in the next page, so the branch to it costs a cycle more.
    assert (found.min, found.max) == (cycles.min, cycles.max) == (8 + 3 + 15, 8 + 4 + 6 + 15)
    assert any(each.text == "this goes only to base, two, three" for each in found.assumed)


@pytest.mark.parametrize(
    "last",
    [
        "LDA &FE60",
        "LDA #1",
        "LDA #inside - base : .inside NOP",
        "LDA #0 : INC base - 1",
        "TYA : STA base - 1, X : LDA #0",
    ],
)
def test_a_branch_that_is_patched_with_anything_else(assemble, last):
    program = assemble("ORG &2000" + states(last), dialect="beebasm")
    with pytest.raises(kit.KitError, match="self-modified"):
        kit.bounds(program, "irq")
