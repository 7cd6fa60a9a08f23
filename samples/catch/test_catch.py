"""The game's rules, and the frames that it drops."""

import pytest


@pytest.mark.kit(scene="playing")
def test_the_bat_stops_at_each_edge(machine):
    machine.press("LEFT", frames=25)
    assert machine.memory["bat_x"] == 0
    machine.press("RIGHT", frames=45)
    assert machine.memory["bat_x"] == 40 - 5


@pytest.mark.kit(scene="playing", defines={"REDRAW": 1})
def test_a_catch_drops_frames(machine):
    """960 cells at about 70 cycles each are more than a frame's 35,568 clocks."""
    (late,) = machine.run(frames=100).loop("game_loop").dropped
    assert late.busy > 960 * 70
    assert machine.memory["score"] == 1


@pytest.mark.kit(scene="playing", defines={"REDRAW": 0})
def test_without_the_redraw_none_is_dropped(machine):
    assert not machine.run(frames=100).loop("game_loop").dropped
    assert machine.memory["score"] == 1
