"""A label, a line or a hazard is of its own bank. Cycles are counted by hand."""

import pytest

import kit

X16_LAYOUT = """
    MEMORY {
        LOADADDR: file = %O, start = $1FFE, size = 2;
        MAIN: file = %O, start = $2000, size = $1000;
        ONE: file = "", start = $A000, size = $2000, bank = 1;
        TWO: file = "", start = $A000, size = $2000, bank = 2;
    }
    SEGMENTS {
        LOADADDR: load = LOADADDR, type = ro;
        CODE: load = MAIN, type = ro;
        FIRST: load = ONE, type = bss;
        SECOND: load = TWO, type = bss;
    }
"""

X16_VARIABLES = """
    .segment "LOADADDR"
        .word $2000
    .code
    start:  lda #1
            sta 0
            sta first
            lda #2
            sta 0
            sta second
            lda never
    idle:   bra idle
    .segment "FIRST"
    first:  .res 2
    .segment "SECOND"
    second: .res 1
    never:  .res 1
"""

# Each bank gets a routine and a variable from main memory. Nothing in the source names a bank.
COPIED = """
    MACRO FILL bank, image
        LDA #bank : STA {select} : LDX #15
        .copy LDA image,X : STA {window},X : DEX : BPL copy
    ENDMACRO
    .start SEI : FILL 4, &2100 : FILL 5, &2110
    .again LDA #4 : STA {select} : JSR quick
    LDA #5 : STA {select} : JSR slow : JSR slow
    .done JMP done

    ORG {window}
    .quick INC quick_count : RTS
    SKIPTO {window} + 15 : .quick_count EQUB 10
    COPYBLOCK {window}, P%, &2100 : CLEAR {window}, P%
    ORG {window}
    .slow INC slow_count : NOP : NOP : RTS
    SKIPTO {window} + 15 : .slow_count EQUB 20
    COPYBLOCK {window}, P%, &2110 : CLEAR {window}, P%
"""


@pytest.fixture(params=[("master", "&FE30", "&8000"), ("x16", "0", "&A000")], ids=["master", "x16"])
def copied(request, boot):
    name, select, window = request.param
    return boot(COPIED.format(select=select, window=window), machine=name)


def test_routines_profiles_and_breakdowns_are_of_their_own_bank(copied):
    copied.run(until="again")
    trace = copied.run(until="done")
    found = [(each.count, each.cycles.max) for each in map(trace.routine, ["quick", "slow"])]
    assert found == [(1, 12), (2, 16)]
    assert {cost.source.text.strip() for cost in trace.routine("quick").breakdown()} == {
        ".quick INC quick_count : RTS"
    }
    shares = {share.name: share.elapsed for share in trace.costs().routines}
    assert (shares["quick"], shares["slow"]) == (12, 32)


def test_a_variable_is_in_the_bank_that_holds_its_code(copied):
    copied.run(until="again")
    trace = copied.run(until="done")
    assert [write.value for write in trace.writes("quick_count")] == [11]
    assert [write.value for write in trace.writes("slow_count")] == [21, 22]
    copied.memory["quick_count"] += 100
    assert (copied.memory["quick_count"], copied.memory["slow_count"]) == (111, 22)
    with pytest.raises(kit.UsageError, match="'quick' is in bank 4, but bank 5 is switched in"):
        copied.call("quick")


def test_breakpoints_wait_for_their_bank(copied):
    copied.run(until="again")
    debugger = kit.Debugger(copied)
    debugger.break_on_write("slow_count")
    assert debugger.run().value == 21


def test_a_linker_may_name_an_x16_variables_bank(save):
    source, layout = save("main.s", X16_VARIABLES), save("banks.cfg", X16_LAYOUT)
    machine = kit.boot(source, machine="x16", link_config=layout)
    trace = machine.run(until="idle")
    assert (machine.memory["first"], machine.memory["second"]) == (1, 2)
    assert [[write.value for write in trace.writes(name)] for name in ("first", "second")] == [
        [1],
        [2],
    ]
    assert [each.message for each in trace.hazards] == ["nothing had written $02:A001 (never)"]


def test_cartridge_ram_has_banks(boot_case):
    machine = boot_case("gb_sram_banks")
    trace = machine.run(frames=2)
    assert trace.writes("s0") == []
    assert len(trace.writes("s1")) == len(trace.writes(0xA000)) > 100
    assert (machine.memory["s0"], machine.memory["s1"]) == (0, 11)


def test_a_hazard_in_sideways_ram_is_blamed_on_its_own_line(boot_case):
    hazards = boot_case("sideways_blame", machine="master").run(frames=50).hazards
    tears = [each.source.text.split()[:2] for each in hazards if each.kind == "mid-line-write"]
    assert tears == [["STA", "&FE21"]]


def test_code_in_hazel_is_the_programs(boot_case):
    go = boot_case("code_in_hazel", machine="master").run(frames=2).routine("go")
    assert (go.cycles.max, go.os.max) == (6 + (2 + 256 * 5 - 1 + 6) + 6, 0)


def test_code_that_an_atari_copies_under_its_rom_is_the_programs(boot):
    source = """
        SEI : LDA #0 : STA &D40E : LDA #&FE : STA &D301 : LDX #3
        .copy LDA image,X : STA &E456,X : DEX : BPL copy
        .again JSR go : JMP again
        .go JSR &E456 : RTS
        .image NOP : NOP : NOP : RTS
    """
    go = boot(source, machine="atari").run(frames=1).routine("go")
    assert (go.cycles.max, go.os.max) == (6 + 12 + 6, 0)


def test_game_boy_overlays_have_a_profile(boot_case):
    trace = boot_case("gb_overlays").run(frames=1)
    costs = trace.costs()
    assert {share.name for share in costs.routines} == {"(main program)", "ra"}
    assert [each.text.strip() for each in costs.never_ran] == ["rb: inc a", "inc a", "ret"]


def test_overlays_that_the_cpu_swaps_are_told_apart_however_quickly(boot):
    source = """
        MACRO RUN image
            LDX #6 : .copy LDA image,X : STA &900,X : DEX : BPL copy
            JSR &900
        ENDMACRO
        .start RUN &2100 : RUN &2108 : RUN &2100
        .done JMP done
        ORG &900 : .first LDA &3000 : INX : RTS : EQUW 1 : COPYBLOCK &900, P%, &2100
        ORG &900 : .second LDA &3000 : INY : INY : INY : RTS : COPYBLOCK &900, P%, &2108
    """
    trace = boot(source, machine="6502").run(until="done")
    assert [(each.count, each.source.text.split()[3]) for each in trace.hazards] == [
        (2, ".first"),
        (1, ".second"),
    ]
    assert [trace.routine(name).count for name in ("first", "second")] == [2, 1]


def test_code_that_is_not_the_sources_has_no_line(boot):
    machine = boot("\n.start JMP other\n.other INX : INX : INX : INX : INX : RTS", machine="6502")
    machine.memory["other":] = bytes([0xAD, 0x00, 0x30, 0xC8, 0xC8, 0x4C, 0x00, 0x20])
    (hazard,) = machine.run(frames=1).hazards
    assert (hazard.source, hazard.place) == (None, "$2003 (other)")


def test_a_vector_is_not_named_after_another_section(boot_case):
    (handler,) = boot_case("gb_vector_name").run(frames=3).handlers
    assert handler.name == "$0040 (VBlank vector)"
