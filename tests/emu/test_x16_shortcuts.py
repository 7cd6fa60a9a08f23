"""The X16's shortcuts change nothing.

A run that logs the bus takes each access the slow way and skips no loop. One that ends in each
line never copies a line or a row, or leaves part of one undrawn, nor remembers which sprites are
enabled.
"""

from random import Random

import numpy as np
import pytest

from beamkit_emu.chips.vera.state import LINE_CLOCKS, LINES, SPRITES
from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER
from kit.firmware import run_loop

CLOCKS = LINES * LINE_CLOCKS + 7
WAITS = [
    "{LDA &9F28 : .wait CMP &9F28 : BEQ wait}",
    "{LDA &9F28 : ADC #9 : STA &9F28 : LDA #2 : STA &9F27 : .wait BIT &9F27 : BEQ wait}",
    "{LDX #0 : .wait DEX : BNE wait}",
    "{.wait LDA &9F23 : AND #7 : BNE wait}",
    "{LDA #3 : STA &9F15 : .wait BIT &9F1D : BVC wait}",
]


def piece(chance):
    def store(address, value=None):
        return f"LDA #{chance.randrange(256) if value is None else value} : STA {address}"

    page = chance.choice([chance.randrange(256), 0xF9, 0xFA, 0xFC, 0xFF])
    aim = f"{store(0x9F20)} : {store(0x9F21, page)} : {store(0x9F22, 0x11)}"
    return chance.choice(
        [
            *WAITS,
            f"{aim} : {store(0x9F23)} : {store(0x9F23)}",
            f"{store(0x9F25, chance.randrange(2))} : {aim} : LDX &9F24 : ADC &9F23 : STX &9F24",
            "LDY &9F20 : STY &9F23 : CMP &9F21 : INC &9F24 : STZ &9F23 : BIT &9F24",
            f"{store(0x9F25, 4)} : {store(0x9F29)} : STZ &9F25",  # FX
            store(chance.randrange(0x9F2D, 0x9F3B)),
            store(0x9F29, chance.randrange(8) << 4 | 1),
            f"{store(0x9F25, 2)} : {store(chance.randrange(0x9F29, 0x9F2D))} : STZ &9F25",
            store(0x9F2A, chance.choice([64, 128, 77])),
            f"{store(0, chance.choice([0, 1, 99]))} : INC &A123 : LDA &C000",
        ]
    )


def state_after(machine, start, step, logging):
    machine.restore(start)
    model, observer = machine.model, run_loop.Observer(logging, bool)
    end = model.state.clock + CLOCKS
    while model.state.clock < end:
        run_loop.run(model, machine.firmware, min(end, model.state.clock + step), NEVER, observer)
    return model.save()


@pytest.mark.parametrize("seed", range(10))
def test_random_programs_end_in_the_same_state(boot_x16, seed):
    chance = Random(seed)
    pieces = [piece(chance) for _ in range(16)] + ["JMP again"]
    if seed % 5 == 0:
        pieces[-1] = "{.wait LDA &70 : BRA wait}"
    machine = boot_x16("\n".join(["SEI", ".again", *pieces]))
    machine.vram[:] = np.random.default_rng(seed).integers(0, 256, len(machine.vram))
    machine.vram[SPRITES + 8 * chance.randrange(128) :] = 0
    machine.memory[0x9F29:] = 0x31 if seed % 2 == 0 else 0x71, 64, 40
    start = machine.snapshot()
    plain = state_after(machine, start, LINE_CLOCKS // 2, Logging.BUS)
    is_same = state_after(machine, start, CLOCKS, Logging.OFF) == plain
    assert is_same
