"""POKEY, the PIA and the XL's banking, against the Altirra Hardware Reference Manual."""

import numpy as np
import pytest

import kit
from beamkit_emu.chips.pokey import noise, voices
from beamkit_emu.chips.pokey import registers as pokey
from beamkit_emu.chips.pokey.state import Pokey
from beamkit_emu.sound import SoundLog
from beamkit_emu.state import Block

PORTA, PORTB, TRIG0, CONSOL = 0xD300, 0xD301, 0xD010, 0xD01F
LOG = Block(SoundLog).state


def started(*writes):
    """Out of the initial state at clock 1000, after these writes."""
    chip = Block(Pokey).state
    pokey.power_on(chip)
    for register, value in writes:
        pokey.write(chip, register, value, 0)
    pokey.write(chip, pokey.STIMER, 0, 997)
    pokey.catch_up(chip, LOG, 1000)
    pokey.write(chip, pokey.SKCTL, 3, 1000)
    return chip


def interrupts(chip, bit, end):
    clocks = []
    pokey.write(chip, pokey.IRQEN, bit, 1000)
    for clock in range(1001, end):
        pokey.catch_up(chip, LOG, clock)
        if pokey.requests(chip):
            clocks.append(clock)
            pokey.write(chip, pokey.IRQEN, 0, clock)
            pokey.write(chip, pokey.IRQEN, bit, clock)
    return clocks


@pytest.mark.parametrize(
    ("audctl", "bit", "period"),
    [
        (0x00, 1, 28 * 10),
        (0x01, 1, 114 * 10),
        (0x40, 1, 9 + 4),
        (0x00, 2, 28 * 2),
        (0x50, 2, 0x109 + 7),
        (0x10, 2, 28 * 0x10A),
        (0x28, 4, 0x205 + 7),
    ],
)
def test_the_periods_of_the_timers(audctl, bit, period):
    chip = started((0, 9), (2, 1), (4, 5), (6, 2), (pokey.AUDCTL, audctl))
    assert set(np.diff(interrupts(chip, bit, 1100 + 3 * period))) == {period}


@pytest.mark.parametrize("audctl", [0x00, 0x01, 0x40, 0x50, 0x10, 0x78])
def test_a_long_sleep_leaves_the_timers_as_waking_often_does(audctl):
    chips = [started((0, 9), (2, 1), (4, 5), (6, 2), (pokey.AUDCTL, audctl)) for _ in range(2)]
    for clock in range(1000, 50_000, 7):
        pokey.catch_up(chips[0], LOG, clock)
    for chip in chips:
        pokey.catch_up(chip, LOG, 50_000)
        voices.catch_up(chip, LOG, 50_000)
    assert bytes(chips[0]) == bytes(chips[1])


def test_the_nine_bit_random_sequence():
    chip = started((pokey.AUDCTL, 0x80))
    values = []
    for clock in range(1004, 1004 + 114 * 520, 114):
        pokey.catch_up(chip, LOG, clock)
        values.append(pokey.read(chip, pokey.RANDOM, clock))
    assert values[0] == 0x1F
    assert bytes.fromhex("00 DF EE 16 B9") in bytes(values)


def test_a_timer_interrupt_comes_through_the_operating_system(boot):
    machine = boot(
        """
        .start  LDA #LO(timer) : STA &210 : LDA #HI(timer) : STA &211
                LDA #1 : STA &D208 : LDA #77 : STA &D200 : STA &D209
                LDA #&C1 : STA &10 : STA &D20E : CLI
        .idle   JMP idle
        .timer  PLA : RTI
        """,
        machine="atari",
    )
    machine.run(frames=1)
    timer = machine.run(frames=5).routine("timer")
    assert (timer.count, timer.interrupts) == (5 * 312 // 78, {"timer 1"})


def test_keys_console_keys_and_joysticks():
    machine = kit.Machine("atari")
    machine.hold("SHIFT", "A", "UP", "LEFT2", "FIRE", "SELECT")
    assert machine.memory[0xD209] == 0x7F
    assert machine.memory[0xD20F] & 0x0C == 0
    assert (machine.memory[PORTA], machine.memory[TRIG0]) == (0b10111110, 0)
    assert machine.memory[CONSOL] & 7 == 0b101
    machine.release("SHIFT", "A", "UP", "LEFT2", "FIRE", "SELECT")
    assert machine.memory[0xD20F] & 0x0C == 0x0C
    assert (machine.memory[PORTA], machine.memory[TRIG0]) == (0xFF, 1)


def test_rom_covers_ram_without_losing_it(boot):
    machine = boot(
        """
        .start  SEI : LDA #0 : STA &D40E
                LDA #&FE : STA &D301 : LDA #1 : STA &E000 : STA &5000
                LDA #&7F : STA &D301 : LDA #2 : STA &E000 : STA &5000
                LDA &E000 : STA &80
                LDA #&FE : STA &D301
        .done   JMP done
        """,
        machine="atari",
    )
    machine.run(until="done")
    assert [machine.memory[at] for at in (0x80, 0xE000, 0x5000)] == [0, 1, 1]


def test_expansions_are_named(boot):
    machine = boot(": STA &D500 : .done JMP done", machine="atari")
    machine.run(frames=1)
    assert [each.feature.split()[0] for each in machine.not_emulated] == ["expansions"]


@pytest.mark.parametrize(
    ("port_b", "is_extended"),
    [(0xE3, True), (0xDF, True), (0xFF, False), (0xFE, False), (0x7F, False), (0xB3, False)],
)
def test_switching_in_extended_ram_is_named(boot, port_b, is_extended):
    machine = boot(
        f""": SEI : LDA #0 : STA &D40E : LDA #{port_b} : .switch STA &D301
        LDA #&FF : STA &D301 : .done JMP done""",
        machine="atari",
    )
    machine.run(frames=1)
    named = [(each.feature.partition(",")[0], each.source) for each in machine.not_emulated]
    switch = machine.source_at(machine.program.symbols["switch"])
    self_test = [("the self-test ROM", switch)] * (port_b == 0x7F)
    assert named == [("extended RAM", switch)] * is_extended + self_test


@pytest.mark.parametrize("audctl", [0x00, 0x80])
@pytest.mark.parametrize("start", [0x1FFFF, 0x12345, 0x000FF])
@pytest.mark.parametrize("clocks", [257, 511, 5000, 140_000])
def test_a_long_sleep_leaves_the_noise_as_waking_often_does(audctl, start, clocks):
    """The last start leaves the short register with nothing but zeros."""
    chips = [started((pokey.AUDCTL, audctl)) for _ in range(2)]
    for chip, stride in zip(chips, (100, clocks), strict=True):
        chip.noise = start
        for clock in [*range(1000, 1000 + clocks, stride), 1000 + clocks]:
            noise.catch_up(chip, clock)
    assert chips[0].noise == chips[1].noise
