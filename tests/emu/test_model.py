import weakref

import pytest

from beamkit_emu.machines.bbc.model import BbcMicro
from beamkit_emu.machines.game_boy.model import GameBoy


@pytest.mark.parametrize("machine", [BbcMicro, GameBoy])
def test_a_model_is_freed_as_soon_as_it_is_dropped(machine):
    block = weakref.ref(machine().block)
    assert block() is None
