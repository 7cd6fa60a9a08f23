"""Cycles by cause, and the timeline. Expected figures are hand counts."""

import json

import numpy as np
from PIL import Image

import kit
from kit.analysis.costs import CAUSES


def by_text(costs):
    return {
        line.text: {cause: getattr(line, cause) for cause in CAUSES if getattr(line, cause)}
        for line in costs.lines
    }


def test_branches_page_crossings_and_slow_chips(boot):
    machine = boot(
        """
        .start  SEI
        .idle   JMP idle
                SKIPTO &20F7
        .work   LDX #3
        .again  LDA &20FE,X
                BIT &FE6D
                DEX
                BNE again
                RTS
        .unused BRK
        """
    )
    machine.run(until="idle")
    call = machine.call("work")
    costs = call.trace.routine("work").costs()
    lines = by_text(costs)
    assert lines[".again  LDA &20FE,X"] == {"instruction": 12, "page": 2}
    assert lines["BNE again"] == {"instruction": 6, "branch": 2, "page": 2}
    assert 3 <= lines["BIT &FE6D"]["stretch"] <= 6
    assert (costs.cycles, costs.elapsed) == (call.cycles, call.elapsed) == (50, 50 + costs.stretch)
    assert [each.text.split()[0] for each in costs.never_ran] == [".start", ".idle", ".unused"]


def test_the_65c02s_decimal_cycle_is_not_a_page_crossing(boot):
    machine = boot(": .work SED : LDX #0\nADC &20FF,X\nINX\nSBC &20FF,X\nRTS", machine="65c02")
    lines = by_text(machine.call("work").trace.costs())
    assert lines["ADC &20FF,X"] == {"instruction": 5}
    assert lines["SBC &20FF,X"] == {"instruction": 5, "page": 1}


def test_the_sm83s_conditions_and_halt(boot_gb):
    machine = boot_gb("Work: ld a, 1\nldh [$FFFF], a\nxor a\nldh [$FF0F], a\nhalt\nret nz\nret z")
    lines = by_text(machine.call("Work").trace.costs())
    assert (lines["ret nz"], lines["ret z"]) == (
        {"instruction": 8},
        {"instruction": 8, "branch": 12},
    )
    assert lines["halt"]["halt"] > 143 * 456


def test_dma_and_wsync():
    machine = kit.boot("atari-dli")
    machine.run(frames=5)
    trace = machine.run(frames=2)
    dli = trace.routine("dli")
    costs = dli.costs()
    assert (costs.cycles, costs.elapsed) == (dli.cycles.total, dli.elapsed.total)
    assert [line.text for line in costs.lines if line.wsync] == ["sta COLBK"]
    assert costs.dma == costs.elapsed - costs.cycles - costs.wsync > 0


def test_nested_interrupts_and_the_system_are_put_down_to_a_line(boot):
    machine = boot(
        """
        .start  JSR work : .idle JMP idle
        .work   LDY #100
        .wait   DEX : BNE wait : DEY : BNE wait
                LDA #65 : JSR OSWRCH
                RTS
        """
    )
    work = machine.run(until="idle").routine("work")
    costs = work.costs()
    assert (costs.cycles, costs.elapsed) == (work.cycles.total, work.elapsed.total)
    assert costs.approximate
    assert [line.text[:5] for line in costs.lines if line.interrupts > 1000] == [".wait"]
    assert [line.text for line in costs.lines if line.os] == ["LDA #65 : JSR OSWRCH"]


def test_a_recursion_is_counted_once(boot):
    machine = boot(": .down DEX : BEQ out : JSR down : .out RTS", machine="6502")
    call = machine.call("down", x=5)
    assert call.trace.routine("down").costs().elapsed == call.elapsed == 4 * 16 + 11


def test_the_parts_add_up_to_the_run(sample):
    trace = kit.boot(sample).run(frames=12)
    costs = trace.costs()
    assert costs.elapsed == sum(line.elapsed for line in costs.lines) == trace.clocks
    assert sum(share.elapsed for share in costs.routines) == trace.clocks
    assert all(getattr(line, cause) >= 0 for line in costs.lines for cause in CAUSES)


def test_each_routines_share_leaves_out_its_callees(boot):
    source = ": .start JSR outer : JMP start : .outer NOP : JSR inner : RTS : .inner RTS"
    shares = boot(source, machine="6502").run(clocks=29 * 10).costs().routines
    assert [(each.name, each.elapsed) for each in shares] == [
        ("outer", 140), ("(main program)", 90), ("inner", 60),
    ]  # fmt: skip


def test_a_timeline_has_each_thing_in_its_place():
    machine = kit.boot("atari-dli")
    timeline = machine.run(frames=12).timeline(frames=2)
    assert timeline.frames == range(10, 12)
    lines = 2 * list(range(63, 208, 16))
    assert [span.line for span in timeline.handlers if span.name == "dli (DLI)"] == lines
    assert [mark.line for mark in timeline.writes if mark.register == "COLBK"] == lines
    assert [span.line for span in timeline.stalls if span.name == "WSYNC"] == lines
    refresh = [(span.clock, span.length) for span in timeline.stalls if span.line == 2]
    assert refresh == 2 * [(clock, 1) for clock in range(25, 58, 4)]
    assert (timeline.picture == machine.display).all()


def test_the_command_draws_and_tabulates(command, sample):
    result = command("run", sample, "--frames", 14, "--timeline", "t.png", "--profile", "--json")
    report = json.loads(result.stdout)
    assert report["profile"]["elapsed"] == report["clocks"]
    assert len(np.unique(Image.open(report["timeline"]))) > 50


def test_the_terminal_shows_a_routine_by_cause(command):
    text = command("run", "atari-dli", "--routine", "dli", "--profile").stdout
    assert all(each in text for each in ("WSYNC", "sta COLBK", "Never ran: ", "(main program)"))
    assert command("run", "atari-dli", "--routine", "dly").returncode == 1


def test_the_handler_table_agrees_with_a_log_of_every_instruction(sample):
    trace = kit.boot(sample).run(frames=30, handlers=True)
    for handler in trace.handlers:
        if not handler.within and handler.name in trace.program.labels:
            whole = trace.routine(handler.name)
            assert (handler.timing.cycles, handler.timing.elapsed) == (whole.cycles, whole.elapsed)
