"""What counts as an activation, and what it is charged. Every figure is counted by hand."""

import pytest

import kit

INSTALL = """
    .start SEI
    LDA #&7F : STA &FE4E : STA &FE4D
    LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205
    MACRO timer_in microseconds
        LDA #&C0 : STA &FE6E : LDA #LO(microseconds) : STA &FE64 : LDA #HI(microseconds) : STA &FE65
    ENDMACRO
"""


@pytest.fixture
def trace(boot):
    return lambda source: boot(f"\n{source}", machine="6502").run(until="done")


def test_callees_branches_and_page_crossings_count(trace):
    routine = trace("""
        JSR outer : .done NOP
        .outer LDX #3
        .loop JSR inner : DEX : BNE loop : RTS
        .inner LDA &30FE,X : RTS
    """).routine("outer")
    assert (routine.count, routine.cycles.max) == (1, 2 + 3 * (6 + 4 + 6 + 2 + 3) + 2 - 1 + 6)
    assert routine.elapsed.max == routine.cycles.max
    assert routine.latency is None
    assert [(cost.count, cost.cycles) for cost in routine.breakdown()] == [
        (1, 2), (3, 18), (3, 14), (3, 18), (3, 6), (3, 8), (1, 6),
    ]  # fmt: skip


def test_looping_back_to_a_label_does_not_start_another(trace):
    loop = trace("JSR work : .done NOP : .work LDX #3 : .loop DEX : BNE loop : RTS").routine("loop")
    assert (loop.count, loop.cycles.max) == (1, 3 * 5 - 1 + 6)


def test_reaching_it_in_a_deeper_call_does(trace):
    down = trace("LDX #3 : JSR down : .done NOP : .down DEX : BEQ out : JSR down : .out RTS")
    assert [each.cycles for each in down.routine("down").activations] == [11, 27, 43]


def test_a_return_that_is_really_a_jump_does_not_end_it(trace):
    routine = trace("""
        JSR dispatch : .done NOP
        .dispatch LDA #HI(target - 1) : PHA : LDA #LO(target - 1) : PHA : RTS
        .target NOP : RTS
    """).routine("dispatch")
    assert routine.cycles.max == 10 + 6 + 8


def test_a_routine_may_borrow_its_return_address(trace):
    found = trace("""
        JSR outer : .done NOP
        .outer JSR inline : EQUB 0 : .after RTS
        .inline PLA : CLC : ADC #2 : STA &70 : PLA : STA &71 : JSR other : JMP (&70)
        .other RTS
    """)
    assert found.routine("inline").cycles.max == 18 + 12 + 5
    assert found.routine("after").cycles.max == 6


def test_a_thrown_away_frame_is_abandoned_and_not_timed(trace):
    found = trace("""
        LDY #0 : JSR work : INY : TSX : JSR work
        .done NOP
        .work CPY #0 : BNE escape : RTS
        .escape TXS : JMP done
    """)
    work = found.routine("work")
    assert (work.count, work.abandoned, work.cycles.max) == (1, 1, 10)
    with pytest.raises(kit.KitError, match="'escape' never returned"):
        found.routine("escape")


def test_dropping_a_return_address_abandons_only_that_call(trace):
    found = trace("JSR outer : .done NOP : .outer JSR inner : BRK : .inner PLA : PLA : RTS")
    assert found.routine("outer").cycles.max == 6 + 8 + 6
    with pytest.raises(kit.KitError, match="thrown away"):
        found.routine("inner")


def test_a_call_that_began_before_the_trace_still_ends(boot):
    machine = boot("\nJSR work : .done NOP : .work NOP : .middle NOP : RTS", machine="6502")
    machine.run(until="middle")
    assert machine.run(until="done").routine("middle").cycles.max == 8


def test_no_activation_is_an_error_that_says_why(trace):
    found = trace(".first NOP : .done NOP : .never RTS")
    for label, reason in [
        ("first", "had not returned"),
        ("never", "was not reached"),
        ("nevr", "did you mean 'never'"),
    ]:
        with pytest.raises(kit.KitError, match=reason):
            found.routine(label)


def test_more_activations_than_the_profiler_holds_at_once(boot):
    machine = boot("\n.again JSR work : JMP again : .work RTS", machine="6502")
    assert machine.run(clocks=15 * 100_000).routine("work").count == 100_000


def test_a_nested_interrupt_is_elapsed_time_but_not_cycles(boot):
    machine = boot(f"""{INSTALL}
    timer_in 20 : CLI : JSR work : .done NOP
    .work FOR i, 1, 50 : NOP : NEXT
    RTS
    .irq BIT &FE64 : RTI
    """)
    trace = machine.run(until="done")
    work, irq = trace.routine("work"), trace.routine("irq")
    assert (work.cycles.max, irq.cycles.max) == (106, 10)
    assert irq.elapsed.max in (11, 12)
    assert work.elapsed.max == 106 + 7 + 19 + irq.elapsed.max
    assert (work.os.max, work.elapsed.approximate) == (19, False)
    assert sum(cost.cycles for cost in work.breakdown()) == 106
    # The line is sampled a clock after it falls, and a NOP polls every other clock.
    assert irq.latency.max in (26 + 2, 26 + 3)
    assert irq.interrupts == {"User VIA T1"}


def test_time_in_the_operating_system_is_apart_and_approximate(boot):
    call = boot("\n.say LDA #65 : JSR OSWRCH : RTS").call("say")
    assert (call.cycles, call.elapsed - call.os, call.approximate) == (14, 14, True)


def test_latency_runs_from_the_source_that_was_acknowledged(boot):
    machine = boot(f"""{INSTALL}
    LDA #&A0 : STA &FE6E : LDA #1 : STA &FE68 : LDA #0 : STA &FE69
    timer_in 100
    LDX #100 : .wait DEX : BNE wait
    CLI : NOP : NOP : .done NOP
    .irq BIT &FE6D : BVC second
    .first BIT &FE64 : RTI
    .second BIT &FE68 : RTI
    """)
    trace = machine.run(until="done")
    first, second = trace.routine("first"), trace.routine("second")
    assert (first.interrupts, second.interrupts) == ({"User VIA T1"}, {"User VIA T2"})
    assert first.latency.max < 400 < 500 < second.latency.max


def test_handlers_are_found_with_a_branch_for_each_source(boot):
    machine = boot(f"""{INSTALL}
    LDA #&82 : STA &FE4E : CLI
    .idle JMP idle
    .irq BIT &FE6D : BVS tick
    .blank LDA #2 : STA &FE4D : timer_in 5000 : JMP leave
    .tick BIT &FE64
    .leave RTI
    """)
    start = machine.snapshot()
    handlers = machine.run(frames=10, handlers=True).handlers
    assert [(each.name, each.within, each.timing.cycles.max) for each in handlers] == [
        ("irq", None, 6 + 33),
        ("blank", "irq", 33),
        ("tick", "irq", 10),
    ]
    machine.restore(start)
    assert machine.run(frames=10).handlers == handlers


def test_an_event_handler_is_a_handler(boot):
    machine = boot("""
    LDA #LO(event) : STA &220 : LDA #HI(event) : STA &221
    LDA #14 : LDX #4 : JMP OSBYTE
    .event INC &70 : RTS
    """)
    (handler,) = machine.run(frames=6).handlers
    assert (handler.name, handler.timing.count, handler.timing.cycles.max) == ("event", 5, 11)
    assert handler.timing.interrupts == {"vsync"}
    assert handler.timing.latency.approximate


@pytest.mark.parametrize(
    ("body", "cycles"),
    [
        ("LDA #HI(on-1) : PHA : LDA #LO(on-1) : PHA : .label RTS : .on NOP : NOP : RTS", 16),
        ("TSX : PHA : .label TXS : RTS", 8),
        (".label PLA : PLA : RTS", None),
    ],
)
def test_a_run_that_starts_inside_the_enclosing_call(boot, body, cycles):
    machine = boot(
        f"\nJSR outer : .done NOP : .outer JSR inner : RTS : .inner {body}", machine="6502"
    )
    machine.run(until="label")
    trace = machine.run(until="done")
    if cycles:
        assert trace.routine("label").cycles.max == cycles
    else:
        with pytest.raises(kit.KitError, match="thrown away"):
            trace.routine("label")


def test_overlays_at_one_address_are_told_apart(boot):
    source = """
        .start JSR &900 : LDA #&60 : STA &902 : JSR &900 : JSR &900 : .done JMP done
        ORG &900 : .short LDX #0 : RTS : CLEAR &900, &A00
        ORG &900 : .never LDY #0 : INY : INY : RTS : CLEAR &900, &A00
        ORG &900 : .long LDX #0 : NOP : NOP : RTS
    """
    machine = boot(source, machine="6502")
    trace = machine.run(until="done")
    found = [(each.count, each.cycles.max) for each in map(trace.routine, ["long", "short"])]
    assert found == [(1, 12), (2, 8)]
    with pytest.raises(kit.KitError, match="'never' was not reached"):
        trace.routine("never")
    with pytest.raises(kit.UsageError, match="overlay that is not in memory"):
        machine.call("never")
    machine = boot(source, machine="6502")
    assert machine.run(until="short").clocks == 6 + 12 + 2 + 4 + 6


def test_a_breakdown_shows_instructions_as_they_ran(trace):
    routine = trace("JSR work : .done NOP : .work LDA #1 : INC work+1 : RTS").routine("work")
    assert routine.breakdown()[0].text == "LDA #$01"


def test_comparing_a_range_with_a_number_says_what_to_do(trace):
    cycles = trace("JSR work : .done NOP : .work RTS").routine("work").cycles
    for compare in cycles.__eq__, cycles.__le__:
        with pytest.raises(TypeError, match=r"compare its \.min, \.max"):
            compare(6)


def test_writes_to_a_register_include_its_mirrors(boot):
    trace = boot("\nSEI : STA &FE21 : STA &FE2F : STA &FE22 : .done JMP done").run(until="done")
    assert [write.address for write in trace.writes("ULA_PALETTE")] == [0xFE21, 0xFE2F]


def test_calling_a_handler_is_refused_and_leaves_the_registers(boot):
    machine = boot("\n.start JMP start : .handler LDA #1 : RTI", machine="6502")
    before = repr(machine.cpu)
    with pytest.raises(kit.RunError, match="did not return to its caller"):
        machine.call("handler")
    assert repr(machine.cpu) == before


@pytest.mark.parametrize("top", [0, 1, 2, 5, 255])
def test_calls_are_followed_where_the_stack_wraps(trace, top):
    found = trace(f"""
        LDX #{top} : TXS : JSR outer : .done NOP
        .outer JSR inner : JSR inner : RTS
        .inner JSR leaf : PHA : JSR leaf : PLA : RTS
        .leaf RTS
    """)
    outer, inner = found.routine("outer"), found.routine("inner")
    assert (inner.count, inner.abandoned, inner.cycles.min) == (2, 0, 2 * 12 + 3 + 4 + 6)
    assert (outer.count, outer.cycles.max) == (1, 2 * (6 + 37) + 6)


@pytest.mark.parametrize("top", [0, 2, 4, 255])
def test_a_handler_is_timed_whole_where_the_stack_wraps(boot, top):
    machine = boot(f"""{INSTALL}
    LDX #{top} : TXS : timer_in 5000 : LDA #&40 : STA &FE6B : CLI : .idle JMP idle
    .irq JSR leaf : BIT &FE64 : JSR leaf : RTI
    .leaf RTS
    """)
    (row,) = machine.run(frames=5, handlers=True).handlers
    assert (row.timing.cycles.min, row.timing.cycles.max) == (12 + 4 + 12 + 6,) * 2
    assert row.timing.count > 15


def test_a_6502_may_borrow_its_stack_pointer_to_read_above_the_stack(trace):
    work = trace("""
        LDX #&40 : TXS : JSR work : .done NOP
        .work TSX : STX &70 : LDX #&7F : TXS : PLA : PLA : LDX &70 : TXS : RTS
    """).routine("work")
    assert (work.count, work.abandoned, work.cycles.max) == (1, 0, 5 + 4 + 8 + 5 + 6)


@pytest.mark.parametrize(
    ("keep", "first", "second"),
    [("ld hl, sp+0", 0xC110, 0xC120), ("ld hl, $C0FE", 0xD000, 0xD080)],
    ids=["saved and near", "far"],
)
def test_an_sm83_may_borrow_its_stack_pointer_again_and_again(boot_gb, keep, first, second):
    machine = boot_gb(f"""
        ld sp, $C100
        ld a, 1
        ldh [$FFFF], a
        ei
    Idle: halt
        jr Idle
    SECTION "VBlank", ROM0[$40]
    Copy: {keep}
        ld sp, {first}
        pop de
        ld sp, {second}
        pop de
        ld sp, hl
        reti
    """)
    trace = machine.run(frames=5, handlers=True)
    for timing in trace.routine("Copy"), trace.handlers[0].timing:
        assert (timing.abandoned, timing.cycles.max) == (0, 4 * (3 + 3 + 3 + 3 + 3 + 2 + 4))
