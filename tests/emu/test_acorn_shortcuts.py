"""Sleeping video, whole lines and skipped loops change nothing, on random programs.

A run in slices shorter than a line takes no line whole and wakes the chips after each. One that
logs every instruction skips no loop.
"""

from random import Random

import numpy as np
import pytest

from beamkit_emu.events import Kind, Logging
from beamkit_emu.model.video import FRAMES_TO_REDRAW
from beamkit_emu.state import NEVER
from kit.firmware import run_loop

CLOCKS, SHORT_SLICE, LONGEST_FRAME = 250_000, 97, 384 * 128

# The handler counts, and each step is followed by a note of where the timers or the flags are.
SOURCE = """
    .start LDA #22 : JSR OSWRCH : LDA #{mode} : JSR OSWRCH
    SEI : LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205
    .again
    {steps}
    JMP again
    .irq INC &70 : {acknowledge} : LDA &FC : RTI
    .note LDA {clock} : EOR &71 : ROL A : STA &71 : RTS
"""
CRTC_VALUES = [(63, 127, 31, 1), (40, 80, 64, 0), (49, 98, 40, 200), (0x28, 0x24, 0x10)]
CRTC_VALUES += [(38, 30, 6, 0), (0, 2, 9), (32, 25, 3), (34, 27, 2), (0, 1, 3, 0x93, 0x20, 0x30)]
CRTC_VALUES += [(7, 9, 18, 0), (0, 0x20), (8, 31), (6, 0x0F, 0x2B, 0x1F, 1), (0, 0xE0), (6, 0x28)]
CRTC_VALUES += [(0, 39, 79)]


def store(address, value):
    return f"LDA #{value} : STA {address}"


def common_steps(random):
    page, byte = random.randrange(0x30, 0x80), random.randrange(256)
    return [
        f"LDX #{byte} : .here DEX : BNE here",
        f"LDY #{byte} : .here TYA : ADC &71 : STA {page << 8},Y : INY : BNE here",
        f"LDX #{byte} : .here INC {page << 8 | byte} : DEC {page << 8 | byte} : DEX : BNE here",
        f"LDA &71 : STA {0x8000 + byte} : STA {0xC000 + byte} : EOR {0x8000 + byte} : STA &72",
        random.choice(["SEI", "CLI"]),
    ]


def bbc_step(random):
    via, register = random.choice([0xFE40, 0xFE60]), random.randrange(len(CRTC_VALUES))
    byte, ticks = random.randrange(256), random.randrange(1, 20)
    crtc = f"{store(0xFE00, register)} : {store(0xFE01, random.choice(CRTC_VALUES[register]))}"
    timer = f"{store(via + 4, byte)} : {store(via + 5, ticks)}"
    return random.choice(
        [
            *common_steps(random),
            *[crtc] * 3,
            store(0xFE20, random.choice([0x9C, 0xD8, 0xF4, 0x88, 0xC4, 0x4B, byte])),
            store(0xFE21, byte),
            store(0xFE40, random.choice([4, 5, 12, 13])),
            store(0xFE30, byte & 0x87) + " : " + store(0xFE34, byte & 0x0F),
            store(via + 14, byte & 0xE2) + " : " + store(via + 11, byte & 0xC0),
            f"{timer} : .here BIT {via + 13} : BVC here",
            f"{timer} : .here LDA {via + 5} : BNE here",
            f"{store(via + 9, ticks)} : .here LDA {via + 9} : BPL here",
            f"{timer} : {store(via + 14, 0xC0)} : LDA &70 : CLI : .here CMP &70 : BEQ here",
            f"{timer} : {store(0xFE4D, 2)} : .here BIT {via + 13} : BVS there"
            " : LDA &FE4D : AND #2 : BEQ here : .there",
        ]
    )


def electron_step(random):
    byte = random.randrange(256)
    return random.choice(
        [
            *common_steps(random),
            store(0xFE07, byte & 0x38),
            store(0xFE03, byte) + " : " + store(0xFE08 + byte % 8, byte),
            store(0xFE05, 12) + " : " + store(0xFE05, byte & 0x0F),
            f"SEI : {store(0xFE05, 0x3C)} : LDA #12 : .here BIT &FE00 : BEQ here",
            "LDA &70 : CLI : .here CMP &70 : BEQ here",
        ]
    )


BBC = bbc_step, "LDA #&7F : STA &FE4D : STA &FE6D", "&FE64"
ELECTRON = electron_step, "LDA #&3C : STA &FE05", "&FE00"


@pytest.fixture(params=["bbc", "master", "electron"])
def machine(request, boot, seed):
    random = Random(seed)
    step, acknowledge, clock = ELECTRON if request.param == "electron" else BBC
    steps = "\n".join(f"{{ {step(random)} }} : JSR note" for _ in range(60))
    mode = random.choice([1, 2, 4, 6, 7])
    source = SOURCE.format(mode=mode, steps=steps, acknowledge=acknowledge, clock=clock)
    machine = boot(source, machine=request.param)
    machine.run(until="again")
    machine.memory[0x3000:] = random.randbytes(0x5000)
    return machine


def run(machine, clocks, logging, stride=NEVER):
    """Gives the events that do not depend on where a run pauses."""
    model, end, events = machine.model, machine.clock + clocks, []

    def read_log():
        kinds = model.events()["kind"]
        events.extend(model.events()[(kinds >= Kind.REQUEST) & (kinds != Kind.REPEAT)].tolist())

    observer = run_loop.Observer(logging, read_log if logging is Logging.HANDLERS else bool)
    while machine.clock < end:
        run_loop.run(model, machine.firmware, min(end, machine.clock + stride), NEVER, observer)
    return [event[:9] for event in events]


@pytest.mark.parametrize("seed", range(12))
def test_the_state_and_the_picture_are_as_in_short_steps(machine):
    start, results = machine.snapshot(), []
    for way in (Logging.OFF,), (Logging.INSTRUCTIONS, SHORT_SLICE):
        machine.restore(start)
        run(machine, CLOCKS, *way)
        results.append(np.frombuffer(machine.model.save(), np.uint8))
    assert np.array_equal(*results)


@pytest.mark.parametrize("seed", range(12, 20))
def test_the_log_is_as_if_every_turn_had_run(machine):
    start, logs = machine.snapshot(), []
    for stride in NEVER, SHORT_SLICE:
        machine.restore(start)
        logs.append(run(machine, CLOCKS, Logging.HANDLERS, stride))
    assert logs[0]
    assert logs[0] == logs[1]


@pytest.mark.parametrize("seed", range(20, 30))
def test_a_run_that_draws_nothing_comes_to_the_same(machine):
    start, end, results = machine.snapshot(), machine.clock + 4 * CLOCKS, []
    for clocks_unseen in 0, 4 * CLOCKS - FRAMES_TO_REDRAW * LONGEST_FRAME:
        machine.restore(start)
        with machine.model.video.unseen():
            run(machine, clocks_unseen, Logging.OFF)
        run(machine, end - machine.clock, Logging.OFF)
        results.append((machine.clock, machine.frame, machine.memory[:0x8000], machine.cpu.pc))
        results.append(machine.model.video.pixels().tobytes())
    assert results[:2] == results[2:]
