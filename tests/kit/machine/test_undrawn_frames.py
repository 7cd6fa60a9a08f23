"""A run draws only its last frames. Each test compares it with one that draws them all."""

import textwrap
from contextlib import suppress
from random import Random

import numpy as np
import pytest

import kit
from beamkit_emu.state import NEVER
from kit.firmware import run_loop
from tests.emu import wild_programs


def draw_all(machine, frames=None, clocks=None, until=None):
    end = NEVER if clocks is None else machine.clock + clocks
    last_frame = NEVER if frames is None else machine.frame + frames
    if until:
        machine.model.breakpoints[machine.program.address_of(until)] = 1
    run_loop.run(machine.model, machine.firmware, end, last_frame)
    machine.model.breakpoints[:] = 0


def outcome(machine, run, **length):
    """With the pictures that follow, which show whether the next frame was begun properly."""
    seen = []
    with suppress(kit.RunError):
        run(machine, **length)
    for _ in range(3):
        seen += [machine.clock, repr(machine.cpu), machine.not_emulated]
        seen += [machine.model.screen().tobytes(), np.asarray(machine.model.state.memory).tobytes()]
        with suppress(kit.RunError):
            draw_all(machine, frames=1)
    return seen


def assert_same(machine, **length):
    start = machine.snapshot()
    expected = outcome(machine, draw_all, **length)
    machine.restore(start)
    found = outcome(machine, kit.Machine.run, **length)
    assert [ours == theirs for ours, theirs in zip(found, expected, strict=True)] == [True] * 15


@pytest.mark.parametrize("seed", [0, 2])
@pytest.mark.parametrize("name", "bbc bbc-teletext master electron atari x16 gb gbc".split())
def test_random_programs_end_with_the_same_picture(name, seed, tmp_path, monkeypatch):
    """They make odd frames, switch the LCD off, and crash."""
    monkeypatch.chdir(tmp_path)
    random, target = Random(seed), wild_programs.TARGETS[name]
    build = wild_programs.build_sm83 if name in ("gb", "gbc") else wild_programs.build_6502
    machine = kit.Machine.of(build(random, target, "mixed" if seed else "chips"))
    wild_programs.fill_video_memory(random, machine)
    assert_same(machine, frames=6)
    assert_same(machine, clocks=machine.model.clocks_per_second // 7)


COUNTDOWN = """
    ORG &2000
    .start LDA #22 : JSR &FFEE : LDA #4 : JSR &FFEE
    .frame LDA #19 : JSR &FFF4
    INC &5800 : INC &7000 : DEC &70 : BNE frame
    .done EQUB 2
"""


@pytest.mark.parametrize("machine_name", ["bbc", "bbc-tube"])
@pytest.mark.parametrize("frames", [2, 30, 51, 52, 53, 54, 103, 130])
def test_a_label_or_a_crash_is_met_with_its_picture(save, machine_name, frames):
    machine = kit.boot(save("main.asm", textwrap.dedent(COUNTDOWN)), machine=machine_name)
    machine = machine.owner_of("start")
    start = machine.snapshot()
    for length in {"until": "done"}, {"frames": 200}:
        machine.restore(start)
        machine.memory[0x70] = frames
        assert_same(machine, **length)


def test_a_game_boy_that_stops_making_frames_has_its_picture(save):
    source = """
        SECTION "Start", ROM0[$100]
            jp Start
        SECTION "Code", ROM0[$150]
        Start:
            ld bc, 40000
        .again
            ld a, c
            ldh [$FF47], a
            dec bc
            ld a, b
            or c
            jr nz, .again
            stop
    """
    machine = kit.boot(save("main.asm", textwrap.dedent(source)), machine="gb")
    assert_same(machine, clocks=3_000_000)


def changing_a_layer(save, change):
    """An X16 that will do so once, in the middle of an early frame."""
    source = f"""
        ORG &2000
        .start SEI
        LDX #0 : LDY #0
        .wait DEX : BNE wait : DEY : BNE wait
        .line LDA &9F28 : CMP #20 : BNE line
        .change {change}
        .rest JMP rest
    """
    machine = kit.boot(save("main.asm", textwrap.dedent(source)), machine="x16", dialect="beebasm")
    machine.vram[:0x1F000] = memoryview(Random(1).randbytes(0x1F000))
    return machine


def test_a_layer_that_goes_off_in_an_early_frame_keeps_its_last_lines(save):
    drawn, skipped = (changing_a_layer(save, "LDA #1 : STA &9F29") for _ in range(2))
    draw_all(drawn, frames=12)
    skipped.run(frames=12)
    for machine in drawn, skipped:
        draw_all(machine, clocks=30_000)
        machine.memory[0x9F29] = 0x21
        draw_all(machine, frames=1)
    assert np.array_equal(skipped.screen, drawn.screen)


def test_a_layer_that_tears_in_an_early_frame_is_named(save):
    machine = changing_a_layer(save, "INC &9F34")
    assert_same(machine, frames=12)
    assert [each.source.text.split()[-2] for each in machine.not_emulated] == ["INC"]


@pytest.mark.parametrize("sample", ["elite-colour-split", "rare-tear", "atari-dli"])
def test_the_next_run_has_the_same_handlers_and_hazards(sample):
    drawn, skipped = kit.boot(sample), kit.boot(sample)
    drawn.run(70, handlers=True)
    skipped.run(70)
    ours, theirs = skipped.run(20), drawn.run(20)
    assert ours.handlers == theirs.handlers != []
    assert ours.hazards == theirs.hazards


def test_teletext_with_no_vsync_keeps_its_double_height_rows_in_step(save):
    """Only a vsync tells the chip that the next row is an upper half."""
    source = "ORG &2000\n.start SEI : LDA #7 : STA &FE00 : LDA #127 : STA &FE01\n.rest JMP rest"
    machine = kit.boot(save("main.asm", source))
    machine.memory[0x7C00:] = (b"\x8d" + b"A" * 39) * 25
    start = machine.snapshot()
    for frames in 8, 9, 10, 11:
        machine.restore(start)
        assert_same(machine, frames=frames)
