"""Reports name what was in memory at the time. Cycles are counted by hand."""

import pytest

import kit

# Each overlay has a handler at &3000 and a routine at &3020, which start with the same bytes.
SOURCE = """
    MACRO OBEY text : LDX #LO(text) : LDY #HI(text) : JSR OSCLI : ENDMACRO
    MACRO WAIT : LDA #3 : STA &70 : .wait LDA &70 : BNE wait : ENDMACRO
    .start SEI : LDA #&7D : STA &FE4E : OBEY one
    LDA #0 : STA &204 : LDA #&30 : STA &205 : CLI
    WAIT : JSR &3020 : OBEY two
    WAIT : JSR &3020 : JSR &3020
    .done JMP done
    .one EQUS "LOAD ONE", 13
    .two EQUS "LOAD TWO", 13
    SAVE "MAIN", start, P%

    ORG &3000
    .first_irq LDA #2 : STA &FE4D : DEC &70 : LDA &FC : RTI
    SKIPTO &3020
    .first FOR i, 1, 40 : NOP : NEXT
    RTS
    SAVE "ONE", &3000, P% : CLEAR &3000, &3100

    ORG &3000
    .second_irq LDA #2 : STA &FE4D : DEC &70 : INX : LDA &FC
    RTI
    SKIPTO &3020
    .second FOR i, 1, 40 : NOP : NEXT
    .falls CLC
    .table EQUB &EA, &EA, &EA, &60
    SAVE "TWO", &3000, P%
"""


@pytest.fixture
def machine(boot):
    return boot(SOURCE)


@pytest.fixture
def trace(machine):
    return machine.run(until="done")


def test_routines_that_start_alike_are_told_apart(trace):
    found = [(each.count, each.cycles.max) for each in map(trace.routine, ["first", "second"])]
    assert found == [(1, 80 + 6), (2, 80 + 2 + 6 + 6)]


def test_the_handler_table_has_a_row_for_each(trace):
    rows = {each.name: (each.timing.count, each.timing.cycles.max) for each in trace.handlers}
    assert rows == {"first_irq": (3, 20), "second_irq": (3, 22)}


def test_the_profile_has_a_row_for_each(trace):
    shares = {share.name: share.elapsed for share in trace.costs().routines}
    assert (shares["first"], shares["second"]) == (86, 2 * 94)


def test_hazards_name_the_overlay_and_know_its_data(trace):
    found = {hazard.kind: (hazard.source.text.strip(), hazard.message) for hazard in trace.hazards}
    assert found == {
        "register-changed": ("RTI", "second_irq returned with X changed"),
        "data-executed": (".falls CLC", "the CPU went on to $3049 (table), which is data"),
    }


def test_a_breakpoint_waits_for_its_overlay(machine):
    machine.run(until="second")
    assert machine.memory[0x3048] == 0x18
    debugger = kit.debug("main.asm")
    debugger.break_at("second")
    debugger.run()
    assert debugger.machine.clock == machine.clock


def test_static_bounds_read_a_labels_own_overlay(machine):
    assert [kit.bounds(machine.program, each).max for each in ("first_irq", "second_irq")] == [
        20,
        22,
    ]


def test_an_annotation_holds_for_its_own_overlay_even_in_an_include(save, assemble):
    for name, count in ("few", 2), ("many", 10):
        save(f"{name}.asm", f"ORG &3000 : .{name} BIT &FE4D\nBVC {name} ; @loop {count}\nRTS\n")
    program = assemble('INCLUDE "few.asm" : CLEAR &3000, &3100 : INCLUDE "many.asm"')
    assert [kit.bounds(program, each).max for each in ("few", "many")] == [2 * 7 + 5, 10 * 7 + 5]
