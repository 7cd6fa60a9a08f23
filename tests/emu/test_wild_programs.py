"""Random programs on every machine. `.ci/run` runs them again with bounds checks compiled in."""

import pytest

import kit
from beamkit_emu.compiler.native import BOUNDS_CHECKED
from tests.emu import wild_programs
from tests.fuzzing import SCALE, rounds

# The bare CPUs add no array but their memory.
TARGETS = [name for name in wild_programs.TARGETS if name not in ("6502", "65c02", "sm83")]


@pytest.mark.parametrize("seed", rounds(6))
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.filterwarnings("ignore::kit.NotEmulatedWarning")
def test_wild_programs_stay_in_bounds_and_logging_changes_nothing(save, target, seed):
    if target == "bbc-8271" and SCALE < 1:
        pytest.skip("it compiles a machine that no other test needs; set KIT_FUZZ=1")
    wild_programs.trial(wild_programs.TARGETS[target], seed)


@pytest.mark.skipif(not BOUNDS_CHECKED, reason="NUMBA_BOUNDSCHECK is not set")
def test_the_checks_do_catch_an_index_out_of_range():
    machine = kit.Machine("bbc")
    machine.model.state.cpu.pc = 1 << 20
    with pytest.raises(IndexError):
        machine.step()
