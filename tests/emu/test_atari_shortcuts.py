"""The Atari's shortcuts against its plain ways, on random programs."""

import numpy as np
import pytest

from beamkit_emu.chips.gtia import objects
from beamkit_emu.chips.gtia.state import COLOUR_CLOCKS, LEFT, RIGHT, Gtia
from beamkit_emu.events import Logging
from beamkit_emu.model.video import FRAMES_TO_REDRAW
from beamkit_emu.state import NEVER, Block
from kit.firmware import run_loop
from tests.emu.atari_programs import machine_for, waiting_beside_wide_playfield

FRAME = 114 * 312


def run(machine, clocks, logging=Logging.OFF, stride=NEVER, end_of_stride=lambda: None):
    end = machine.clock + clocks
    while machine.clock < end:
        goal = min(end, machine.clock + stride)
        list(run_loop.slices(machine.model, machine.firmware, goal, NEVER, logging))
        end_of_stride()
    return machine.model.save()


@pytest.mark.parametrize("seed", range(16))
def test_skipped_loops_a_lagging_clock_and_undrawn_frames_leave_the_same_state(seed):
    """With the bus logged, every access finds the true clock, and no loop is skipped."""
    machine = machine_for(seed)
    start, clocks = machine.model.save(), (2 + FRAMES_TO_REDRAW) * FRAME
    end = machine.clock + clocks
    plain = run(machine, clocks, Logging.BUS)
    for logging, stride in (Logging.OFF, NEVER), (Logging.OFF, 997), (Logging.HANDLERS, NEVER):
        machine.model.load(start)
        assert run(machine, clocks, logging, stride) == plain
    machine.model.load(start)
    with machine.model.video.unseen():
        run(machine, 2 * FRAME)
    assert run(machine, end - machine.clock) == plain


@pytest.mark.parametrize("seed", range(12))
def test_a_skip_over_a_wide_playfield_leaves_on_the_bus_what_the_loop_would(seed):
    machine = waiting_beside_wide_playfield(seed)
    start = machine.model.save()
    plain = run(machine, 2 * FRAME, Logging.BUS)
    for stride in NEVER, 4999:
        machine.model.load(start)
        assert run(machine, 2 * FRAME, stride=stride) == plain
    assert machine.model.state.loop_recording.length


@pytest.mark.parametrize("seed", range(4))
def test_a_remembered_plan_is_the_one_that_would_be_made(seed):
    machine = machine_for(seed)
    start = machine.model.save()
    known = np.frombuffer(machine.model.state.known_plans, np.uint8)
    remembering = run(machine, FRAME)
    machine.model.load(start)
    assert run(machine, FRAME, stride=100, end_of_stride=lambda: known.fill(0)) == remembering


@pytest.mark.parametrize("seed", range(40))
def test_an_object_is_shifted_as_it_would_be_clock_by_clock(seed):
    random, gtia = np.random.default_rng(seed), Block(Gtia).state
    player, shifter, phase, expected = gtia.objects[0], 0, 0, []
    for end in [*sorted(random.integers(COLOUR_CLOCKS, size=20)), COLOUR_CLOCKS]:
        player.position = len(expected) + random.integers(12)
        player.size, player.graphics = random.integers(4), random.integers(256)
        objects.shift_up_to(gtia, end)
        for position in range(len(expected), end):
            phase = 0 if position == player.position else (phase + 1) & player.size
            shifter = shifter if phase else shifter << 1 & 0xFF
            shifter |= player.graphics if position == player.position else 0
            expected.append(shifter >> 7)
    assert gtia.present[LEFT:RIGHT] == expected[LEFT:RIGHT]
