"""Totals for each callee. Cycles are counted by hand."""

import json
from collections import Counter
from pathlib import Path

import pytest

import kit

# `draw` takes 2 + 10 * 5 - 1 + 6 = 57 cycles. Every fourth `update` also dispatches to `explode`.
GAME = """
    .start SEI : LDA #0 : STA &70
    .main LDA &FE4D : AND #2 : BEQ main : STA &FE4D
    .first JSR update
    .last JMP main
    .update JSR draw : JSR draw
    INC &70 : LDA &70 : AND #3 : BNE done
    JSR dispatch
    .done RTS
    .dispatch JMP (vector)
    .explode JSR draw : RTS
    .draw LDX #10
    .row DEX
    BNE row
    RTS
    .vector EQUW explode
"""
USUAL = 2 * 63 + 5 + 3 + 2 + 3 + 6
EXPLODE = 63 + 6
WORST = USUAL - 1 + 6 + 5 + EXPLODE


def outline(callee):
    return {"/".join(path): (each.calls, each.cycles) for path, each in callee.walk()}


def test_the_worst_activation_beside_a_usual_one(boot):
    update = boot(GAME).run(frames=10).routine("update")
    assert outline(update.calls()) == {
        "": (1, WORST),
        "draw": (2, 114),
        "dispatch": (1, 5 + EXPLODE),
        "dispatch/explode": (1, EXPLODE),
        "dispatch/explode/draw": (1, 57),
    }
    comparison = update.compare()
    assert outline(comparison.usual.root) == {"": (1, USUAL), "draw": (2, 114)}
    most, *_, least = comparison.lines
    assert (most.source.text, most.worst, most.usual, most.worst_runs) == ("BNE row", 87, 58, 30)
    assert least.worst - least.usual == -1
    assert sum(each.worst - each.usual for each in comparison.lines) == WORST - USUAL


def test_recursion_and_a_return_that_is_a_jump(boot):
    machine = boot("""
        RTS
        .down DEX : BEQ bottom : JSR down : RTS
        .bottom LDA #HI(leaf - 1) : PHA : LDA #LO(leaf - 1) : PHA : RTS
        .leaf NOP : RTS
    """)
    call = machine.call("down", x=3)
    assert outline(call.trace.routine("down").calls()) == {
        "": (1, 2 * 16 + 21 + 8),
        "down": (1, 16 + 21 + 8),
        "down/down": (1, 21 + 8),
        "down/down/leaf": (1, 8),
    }


@pytest.mark.parametrize("sample", ["elite-split", "atari-dli", "x16-parallax", "gb-framebuffer"])
def test_a_tree_agrees_with_the_profiler(sample):
    trace = kit.boot(sample).run(frames=12)
    for handler in trace.handlers:
        worst = handler.timing.worst
        root = trace.compare(handler.name, worst, worst).worst.root
        assert (root.cycles, root.elapsed) == (worst.cycles, worst.elapsed)


def test_a_profile_opens_and_closes_each_call_in_order(boot):
    trace = boot(
        GAME.replace("SEI", "NOP").replace(
            "LDA &FE4D : AND #2 : BEQ main : STA &FE4D", "LDA #19 : JSR &FFF4"
        )
    ).run(frames=10)
    trace.save_profile("profile.json")
    document = json.loads(Path("profile.json").read_text())
    frames, (profile,) = document["shared"]["frames"], document["profiles"]
    stack, totals, clock = [], Counter(), 0
    for event in profile["events"]:
        assert event["at"] >= clock
        totals[tuple(stack)] += event["at"] - clock
        name, clock = frames[event["frame"]]["name"], event["at"]
        if event["type"] == "O":
            stack.append(name)
        else:
            assert stack.pop() == name
    assert (stack, totals[()], clock, profile["endValue"]) == ([], 0, trace.clocks, trace.clocks)
    assert totals["(main program)", "update", "draw"] == 114 * trace.routine("update").count
    assert totals["(interrupts)",] > 0
    assert {"name": "draw", "file": "main.asm", "line": 12} in frames


def test_the_command_shows_loops_spans_and_routines(boot, command):
    boot(GAME)
    asked = (
        "run",
        "main.asm",
        "--frames",
        10,
        *(f"--routine={each}" for each in ("main", "first..last", "update")),
    )
    text = command(*asked, "--html", "page.html", "--speedscope", "calls.json").stdout
    for wanted in (
        "main: a loop, ",
        "Most passes take 1 frame, and no pass dropped a frame.",
        "    explode ",
    ):
        assert wanted in text
        assert wanted.rstrip() in Path("page.html").read_text()
    assert f"{USUAL + 6}-{WORST + 6} cycles" in text
    assert json.loads(Path("calls.json").read_text())["profiles"]
    report = json.loads(command(*asked, "--loop", "update", "--json").stdout)
    (main, update), (span,), (routine,) = (report[key] for key in ("loops", "spans", "routines"))
    assert (main["dropped"], len(main["passes"]), update["name"]) == (0, main["count"], "update")
    assert main["worst"]["callees"][0]["cycles"] == span["cycles"]["max"] - 6 == WORST
    assert (routine["usual"]["cycles"], bool(routine["end_lines"])) == (USUAL, True)
    assert (
        "'start' was reached, but had not" in command("run", "main.asm", "--routine=start").stderr
    )


def test_the_command_takes_addresses_and_says_that_a_loop_never_waits(boot, command):
    boot("\n.main JSR work : JSR escape\n.work NOP : RTS\n.escape PLA : PLA : JMP main")
    asked = "--routine=$2006", "--loop=0x2000"
    text = command(
        "run", "main.asm", "--machine=6502", "--dialect=beebasm", "--frames=1", *asked
    ).stdout
    assert "8 cycles, 8 elapsed" in text
    assert "The loop never waits" in text
