"""An instruction on the fast path does what it does cycle by cycle, as a bus log runs it."""

import numpy as np
import pytest

from beamkit_asm.isa import mos6502
from beamkit_emu.clock import Stop
from beamkit_emu.cpu.mos6502 import fast_path
from beamkit_emu.events import Kind, Logging
from beamkit_emu.machines.bare6502 import Bare65C02, Bare6502
from beamkit_emu.state import NEVER
from beamkit_emu.tracing.marks import WRITTEN

EDGES = [0, 1, 2, 0x7F, 0x80, 0xFD, 0xFE, 0xFF]


def scramble(model, random):
    """Many bytes are at the edge of a page or of the stack. Most RAM has been written."""
    usual = [
        code
        for code, each in model.cpu.instructions.by_code.items()
        if each.mnemonic in fast_path.FAST_MNEMONICS
    ]
    model.memory[:] = random.choice(usual + EDGES * 3, 0x10000)
    np.asarray(model.state.marks)[:] = np.repeat(random.random(256) < 0.7, 256) * WRITTEN
    for name in "axysp":
        model.cpu.set_register(name, random.choice([*EDGES, *random.integers(256, size=8)]))
    model.cpu.set_register("pc", random.choice([0x1F0, 0xFFF0, *random.integers(0x10000, size=4)]))
    model.state.cpu.inputs = random.choice([0, 0, 0, 1])


def run(model, start, logging):
    """Gives the last state, and when each instruction ended."""
    model.load(start)
    end, ends = model.state.clock + 400, []
    while model.state.clock < end and model.advance(end, NEVER, logging) != Stop.JAMMED:
        ends += model.events()["clock"][model.events()["kind"] == Kind.INSTRUCTION].tolist()
    return model.save(), ends


@pytest.mark.parametrize("machine", [Bare6502, Bare65C02])
def test_random_programs_end_in_the_same_state(machine):
    model, random = machine(), np.random.default_rng(1)
    for _ in range(200):
        scramble(model, random)
        start = model.save()
        state, ends = run(model, start, Logging.BUS)
        assert run(model, start, Logging.OFF)[0] == state
        assert run(model, start, Logging.INSTRUCTIONS) == (state, ends)


def test_the_cmos_parts_agree_on_what_runs_whole():
    assert fast_path.cases(mos6502.C12_WHOLE) == fast_path.cases(mos6502.WDC_WHOLE)
