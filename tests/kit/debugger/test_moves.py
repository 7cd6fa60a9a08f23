"""Steps over and out, the call stack, and running backwards."""

import pytest

import kit
from kit.debugger import reverse

NESTED = """\
ORG &2000
score = &70
MACRO BUMP at
    INC at
    NOP
ENDMACRO
.start
    LDA #0 : STA score
    LDX #3
    JSR outer
    FOR i, 0, 1
        BUMP score + i
    NEXT
    LDA #65 : JSR &FFEE
.stay JMP stay
.outer
    PHA
    JSR inner
    PLA
    RTS
.inner
    DEX : BEQ done
    JSR inner
.done
    RTS
"""
HANDLED = """\
ORG &2000
.start
    SEI
    LDA #LO(handler) : STA &204
    LDA #HI(handler) : STA &205
    LDA #&7F : STA &FE4E
    LDA #&82 : STA &FE4E
    CLI
    JSR main
.main
    INC &71
    JMP main
.handler
    LDA #2 : STA &FE4D
    JSR count
    LDA &FC
    RTI
.count
    INC &70
    RTS
"""


@pytest.fixture
def nested(save):
    return kit.debug(save("main.asm", NESTED))


@pytest.fixture
def handled(save):
    return kit.debug(save("main.asm", HANDLED))


def stack(debugger):
    return [(str(each), each.source and each.source.line) for each in debugger.call_stack]


def test_a_step_over_goes_by_lines_and_through_calls(nested):
    lines = [nested.step_over() or nested.source.line for _ in range(8)]
    assert lines == [9, 10, 4, 5, 4, 5, 14, 15]


def test_a_step_over_a_recursive_call_comes_back_at_the_same_depth(nested):
    nested.run_to("main.asm:23")
    pointer = nested.machine.s
    nested.step_over("instruction")
    assert (nested.source.line, nested.machine.s, nested.machine.x) == (25, pointer, 0)


def test_a_breakpoint_inside_stops_a_step_over(nested):
    nested.run_to("main.asm:10")
    inside = nested.break_at("done")
    assert nested.step_over().breakpoint is inside


def test_steps_out_leave_one_level_each(nested):
    nested.run_to("done")
    assert stack(nested) == [
        ("inner", 25),
        ("inner", 23),
        ("inner", 23),
        ("outer", 18),
        ("start", 10),
    ]
    lines = [nested.step_out() or nested.source.line for _ in range(4)]
    assert lines == [25, 25, 19, 4]
    nested.step_out()
    assert stack(nested) == [("macro BUMP", 4), ("FOR with i = 1", 12), ("start", 11)]


def test_a_step_out_that_never_ends_is_undone(nested):
    nested.run_to("stay")
    clock = nested.machine.clock
    with pytest.raises(kit.UsageError, match="does not end within ten emulated seconds"):
        nested.step_out()
    assert nested.machine.clock == clock


@pytest.mark.parametrize(
    ("machine", "source", "name"),
    [
        (
            "bbc",
            'ORG &2000\n.start LDX #8 : LDY #&20 : JSR &FFF7\n.back RTS : EQUS "FX 5", 13',
            "OSCLI",
        ),
        ("atari", "  org $2000\nstart jsr $DA66\nback jmp back", "FADD"),
        ("x16", '.segment "CODE"\nstart: lda #65\njsr $FFD2\nback: bra back', "CHROUT"),
    ],
)
def test_a_system_call_has_its_name_and_one_step_leaves_it(save, machine, source, name):
    debugger = kit.debug(save("main.asm", source), machine=machine)
    seen = set()
    while debugger.instruction != "(system call)":
        debugger.step()
        seen.add(debugger.instruction)
        assert not seen & {"JAM", "STP"}
    assert [str(each) for each in debugger.call_stack] == [name, "start"]
    debugger.step_out()
    assert debugger.machine.pc == debugger.machine.program.labels["back"]


def test_an_interrupt_is_on_the_stack_and_can_be_stepped_out_of(handled):
    handled.break_at("count", when="[&70] == 40")
    assert handled.run().source.line == 19
    names = ["count", "handler", "the operating system", "interrupt: vsync", "main", "start?"]
    assert [str(each) for each in handled.call_stack] == names
    handled.step_out()
    assert handled.source.line == 16
    handled.step_out()
    assert handled.source.line in (11, 12)


def test_steps_over_never_enter_an_interrupt(handled):
    handled.run_to("handler")
    handled.step_out()
    for _ in range(20):
        handled.back()
    for _ in range(12):
        handled.step_over()
        assert handled.source.line in (11, 12)
    assert handled.machine.memory[0x70] == 1


def test_a_game_boy_steps_over_a_halt_and_shows_its_vector(boot_gb):
    source = """
        ld a, 1\nldh [$FFFF], a\nei\ncall Wait\nAfter: jr After
        Wait: halt\nWoken: ret
        Blank: reti
        SECTION "Vector", ROM0[$40]\njp Blank
    """
    debugger = kit.Debugger(boot_gb(source))
    debugger.run_to("Wait")
    debugger.step_over()
    assert debugger.evaluate("pc == Woken")
    debugger.restart()
    debugger.run_to("Blank")
    assert [str(each) for each in debugger.call_stack][:2] == ["Blank", "interrupt: VBlank"]


def test_running_back_meets_the_same_stops_in_reverse(handled):
    handled.break_at("count", when="[&70] MOD 16 = 3")
    handled.break_on_beam(100, 4, when="frame % 40 == 0")
    stops = [(str(handled.run()), handled.machine.clock) for _ in range(6)]
    handled.run(1)
    for expected in reversed(stops):
        assert (str(handled.run_back()), handled.machine.clock) == expected
    assert handled.run_back() is None
    assert handled.source.line == 3
    assert (str(handled.run()), handled.machine.clock) == stops[0]


def test_going_back_to_a_write_stops_on_its_line_each_time(nested):
    nested.run(60)
    write = nested.last_write("score")
    assert (write.value, write.source.line, write.frame, nested.machine.frame) == (1, 4, 0, 60)
    assert nested.back_to_write("score..score+1").source.expansion.site.line == 12
    assert nested.instruction == "INC $71"
    assert (nested.back_to_write("score").value, nested.machine.memory["score"]) == (1, 0)
    assert (nested.back_to_write("score").value, nested.instruction) == (0, "STA $70")
    with pytest.raises(kit.UsageError, match="no write to score since the start"):
        nested.back_to_write("score")


def test_an_edit_can_be_the_last_write(nested):
    nested.run(2)
    nested.assign("score", "$40 + 2")
    nested.run(2)
    assert nested.last_write("score")[1:3] == (0x42, "an edit")


@pytest.mark.parametrize("sample", ["elite-split", "gb-framebuffer", "atari-dli"])
def test_passing_quiet_stretches_finds_the_same_writes(sample, monkeypatch):
    debugger = kit.debug(sample)
    before = debugger.machine.model.memory.copy()
    debugger.run(70)
    plain = [at for each in debugger.machine.program.memory_map.plain for at in each]
    changed = [at for at in plain if before[at] != debugger.machine.model.memory[at]]
    addresses = [changed[0], changed[-1], plain[-1]]
    quick = list(map(debugger.last_write, addresses))
    monkeypatch.setattr(reverse, "_variables", lambda *_: [])
    assert quick == list(map(debugger.last_write, addresses))
    assert quick[0].value == debugger.machine.memory[changed[0]]


def test_a_search_does_not_pass_what_the_debugger_never_saw(nested):
    nested.step_over()
    nested.machine.run(2), nested.machine.run(2)
    assert nested.last_write("score") is None
    assert nested.earliest_frame == 2
