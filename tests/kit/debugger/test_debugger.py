from itertools import count

import numpy as np
import pytest

import kit
from kit.debugger import history
from kit.project import samples

COUNTER = """
    ORG &2000
    MACRO BUMP at
        INC at
    ENDMACRO
    .start SEI
    .loop
        LDX #5 : LDY #6
        BUMP &70
        BUMP &71
        STX &FE23
        JMP loop
"""


def state(debugger):
    machine = debugger.machine
    seen = machine.clock, machine.frame, machine.beam, repr(machine.cpu), debugger.chips
    return *seen, machine.model.memory.tobytes(), machine.screen.tobytes()


@pytest.fixture
def counter(save):
    return kit.debug(save("main.asm", COUNTER))


@pytest.mark.parametrize("unit", ["instruction", "line", "frame"])
def test_stepping_back_retraces_each_step(sample, unit):
    debugger = kit.debug(sample)
    debugger.run(23)
    states = []
    for _ in range(12):
        debugger.step(unit)
        states.append(state(debugger))
    for expected in reversed(states[:-1]):
        debugger.back(unit)
        assert state(debugger) == expected


@pytest.mark.parametrize("sample", [each for each in samples.folders() if each != "catch"])
def test_debugging_does_not_change_what_the_machine_does(sample):
    """`catch` has no handler, and writes to no register, for these breakpoints to be on."""
    plain, debugger = kit.debug(sample), kit.debug(sample)
    trace = plain.machine.run(30)
    debugger.run(24)
    debugger.break_on_beam(100, 20)
    debugger.break_at(trace.handlers[0].address)
    debugger.break_on_write(trace.timeline().writes[-1].register)
    kinds, stops = set(), count()
    while debugger.machine.frame < 27:
        hit = debugger.run(1)
        kinds |= {type(hit.breakpoint)} if hit else set()
        # Some samples stop hundreds of times in a frame, so after ten, each tenth is examined.
        if debugger.machine.frame == 26 and ((stop := next(stops)) < 10 or stop % 10 == 0):
            debugger.step(), debugger.step(), debugger.back(), debugger.screen, debugger.chips
    debugger.breakpoints.clear()
    debugger.run(30 - debugger.machine.frame)
    assert len(kinds) == 3
    assert state(debugger) == state(plain)


def test_the_beam_is_stopped_once_a_frame_over_a_half_drawn_picture(sample):
    debugger = kit.debug(sample)
    debugger.run(20)
    debugger.break_on_beam(100, 30)
    for frame in range(20, 24):
        assert debugger.run()
        line, clock = debugger.machine.beam
        assert debugger.machine.frame == frame
        assert (100, 30) <= (line, clock) < (102, 0)
    half, last = debugger.screen, debugger.machine.screen
    debugger.step("frame")
    top, rows = debugger.machine.model.video.placement()[1:]
    y = top + (100 - debugger.machine.model.video.raster.top) * rows
    assert np.array_equal(half[:y], debugger.machine.screen[:y])
    assert np.array_equal(half[y + 2 * rows :], last[y + 2 * rows :] // 3)


@pytest.mark.parametrize("place", [(0, 0), (311, 127)])
def test_the_beam_is_found_in_both_lengths_of_field(counter, place):
    counter.run(3)
    counter.break_on_beam(*place)
    assert [counter.run() and counter.machine.frame for _ in range(4)] == [3, 4, 5, 6]


def test_a_step_back_is_exact_across_keys_and_pokes(boot_gb):
    source = "Loop: ld a, $10\nldh [$FF00], a\nldh a, [$FF00]\nadd b\nld b, a\njr Loop"
    debugger, states = kit.Debugger(boot_gb(source)), []
    machine = debugger.machine
    for step in range(30):
        if step % 7 == 3:
            (machine.release if step % 2 == 0 else machine.hold)("A")
            machine.memory[0xC000] = step
        states.append((*state(debugger), machine.memory[0xC000]))
        debugger.step()
    for expected in reversed(states):
        debugger.back()
        assert (*state(debugger), machine.memory[0xC000]) == expected
    with pytest.raises(kit.UsageError, match="history begins here"):
        debugger.back()


def test_a_step_back_goes_into_the_machines_own_run(counter):
    counter.machine.press("SPACE")
    clock = counter.machine.clock
    counter.back()
    assert 0 < clock - counter.machine.clock < 10


def test_lines_macros_labels_and_the_first_instruction(counter):
    for place in "start", "main.asm:6", "main.asm:3":
        counter.break_at(place)
    hits = [counter.run() for _ in range(5)]
    assert [hit.source.line for hit in hits] == [5, 7, 3, 3, 7]
    assert str(hits[1]) == "main.asm:7"
    counter.breakpoints.clear()
    counter.break_at("main.asm:9")
    assert counter.run().source.expansion.site.line == 9
    assert counter.instruction == "INC $71"


def test_a_write_stops_after_its_instruction_through_any_mirror(counter):
    counter.break_on_write("ula_palette")
    first, clock = counter.run(), counter.machine.clock
    assert (first.value, first.source.line, counter.source.line) == (5, 10, 11)
    assert counter.chips["Video ULA"]["palette 0"] == 5
    assert counter.run()
    assert counter.machine.clock - clock == 21


def test_a_line_in_another_bank_is_passed(boot_gb):
    source = """
        ld a, 1\ncall Far\nld a, 2\ncall Far\nStay: jr Stay
        Far: ld [$2000], a\njp $4000
        SECTION "One", ROMX[$4000], BANK[1]\nret
        SECTION "Two", ROMX[$4000], BANK[2]\nTwo: ret
    """
    machine = boot_gb(source, header="ds $147 - @, 0\ndb 1")
    for place in "Two", str(machine.program.piece_at(machine.program.location_of("Two")).origin):
        debugger = kit.debug("main.asm", machine="gb")
        debugger.break_at(place)
        assert debugger.run(1)
        assert debugger.machine.a == 2


def test_breakpoints_follow_their_lines_and_symbols(counter, save):
    line, write = counter.break_at("main.asm:10"), counter.break_on_write("loop")
    edited = COUNTER.replace(".start SEI", ".start SEI\n    NOP\n    NOP").replace("loop", "again")
    counter.restart(kit.boot(save("main.asm", edited)))
    assert counter.run().source.text.strip() == "STX &FE23"
    assert (line.line, line.fault) == (12, None)
    assert "no register or symbol is called 'loop'" in write.fault
    counter.restart(kit.boot(save("main.asm", COUNTER)))
    assert (line.line, write.fault) == (10, None)


def test_a_crash_can_be_stepped_back_from(boot):
    debugger = kit.Debugger(boot("\nLDA #1\nLDA #2\nEQUB 2"))
    with pytest.raises(kit.RunError, match=r"main.asm:4.*JAM"):
        debugger.run()
    assert debugger.screen.shape == (576, 768, 3)
    debugger.back(), debugger.back()
    assert (debugger.source.line, debugger.machine.a) == (3, 1)


def test_history_is_bounded(counter, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 100_000)
    counter.run(400)
    assert sum(len(each.packed) for each in counter._histories[0].checkpoints) <= 100_000
    counter.back("frame")
    assert counter.machine.frame == 399


def test_write_only_registers_show_what_was_written(save):
    source = """
            org $2000
        start mva #$A8 $D201
            mva #$34 $D01A
            mva #$1B $D011
            mva #7 $D404
            jmp *
    """
    debugger = kit.debug(save("main.asm", source), machine="atari")
    for _ in range(8):
        debugger.step()
    chips = debugger.chips
    assert (chips["POKEY"]["AUDC1"], chips["ANTIC"]["HSCROL"]) == (0xA8, 7)
    assert (chips["GTIA"]["COLBK"], chips["GTIA"]["GRAFM"]) == (0x34, 0x1B)


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("break_at", ["mian.asm:3"], "did you mean 'main.asm'"),
        ("break_at", ["main.asm:99"], "no instruction at or after main.asm:99"),
        ("break_at", ["lop"], "did you mean 'loop'"),
        ("break_on_write", [0x10000], "not an address"),
        ("break_on_beam", [400], "lines 0-312"),
        ("step", ["mile"], "a step is one of"),
        ("run", [-1], "whole number"),
    ],
)
def test_wrong_usage_is_explained(counter, method, arguments, message):
    with pytest.raises(kit.KitError, match=message):
        getattr(counter, method)(*arguments)
    assert not counter.breakpoints


def test_a_bare_cpu_steps_but_has_no_beam(boot):
    debugger = kit.Debugger(boot("\n.loop INX : JMP loop", machine="6502"))
    debugger.step(), debugger.step("frame"), debugger.back()
    with pytest.raises(kit.UsageError, match="no beam"):
        debugger.step("line")
