"""No measure lies outside a bound unless the run has a hazard or the bound lists an assumption.

Each program, made at random from a seed, calls a routine while other code interferes with what its
time depends on.
"""

import re
from collections import Counter
from itertools import count
from random import Random

import pytest

import kit
from tests.fuzzing import rounds

SEEDS = rounds(40)


class RandomProgram:
    """A bar in its text stands for a new line."""

    def __init__(self, seed):
        self.random, self.numbers = Random(seed), count()
        self.pick = self.random.choice
        self.is_honest = self.random.random() < 0.3  # then no assumption excuses its bound
        self.victims, self.set_up, self.routines = [], [], []

    def label(self):
        return f"label{next(self.numbers)}"

    def small(self):
        return self.random.randint(1, 6)

    def claimed(self, truth, lie):
        return truth if self.is_honest else self.pick([truth, lie])

    def interference(self, chance):
        if self.random.random() > chance:
            return "nop"
        victim = "spare" if self.is_honest else self.pick([*self.victims, "spare"])
        return self.store(victim, self.pick([1, 9, 40]))

    def source(self):
        parts = [self.part() for _ in range(self.random.randint(1, 2))]
        routine = re.sub("INSIDE", lambda _: self.interference(0.3), "|".join(parts))
        main, handler = self.interference(0.5), self.interference(0.4)
        set_up, routines = "|".join(self.set_up), "|".join(self.routines)
        text = self.template.format(
            set_up=set_up, main=main, routine=routine, handler=handler, routines=routines
        )
        return "\n".join(line.strip() for line in text.replace("|", "\n").splitlines())


class MasterProgram(RandomProgram):
    machine = "master"
    template = """
        CPU 1 : counter = &60 : given = &61 : spare = &3000 : pointers = &70
        ORG &1900
        .start SEI : LDA #&7F : STA &FE4E
        LDA #LO(irq) : STA &204 : LDA #HI(irq) : STA &205
        LDA #&40 : STA &FE6B : LDA #&C0 : STA &FE6E : LDA #&93 : STA &FE64 : LDA #1 : STA &FE65
        {set_up}|CLI
        .again {main}|JSR f : JMP again
        .f {routine}|RTS
        .irq PHX : PHY : BIT &FE64|{handler}|PLY : PLX : LDA &FC : RTI
        {routines}
        .end SAVE "CODE", start, end
    """

    def part(self):
        top, here, times = self.label(), self.label(), self.small()
        kind = self.pick(["operand", "counter", "claim", "overlay", "hook"])
        if kind == "operand":
            self.victims.append(f"{here} + 1")
            return f"INSIDE|.{here} LDX #{times}|.{top} DEX : BNE {top}"
        if kind == "counter":
            self.victims.append("counter")
            return f"LDA #{times} : STA counter|INSIDE|.{top} DEC counter : BNE {top}"
        if kind == "claim":
            self.victims.append("given")
            self.set_up.append("LDA #4 : STA given")
            return f"LDX given|.{top} DEX : BNE {top} ; @loop {self.claimed(4, 2)}"
        return self.overlay() if kind == "overlay" else self.hook(here)

    def overlay(self):
        """Two banks of sideways RAM, each with a routine at one address."""
        base, names = 0x8000 + 0x100 * next(self.numbers), {4: self.label(), 5: self.label()}
        for bank, name in names.items():
            stored, copy = self.label(), self.label()
            self.routines += [
                f".{stored} ORG {base}|.{name} LDX #{3 * bank}|{{.l DEX : BNE l}}|RTS",
                f"COPYBLOCK {base}, P%, {stored} : CLEAR {base}, P% : ORG {stored} + 6",
            ]
            self.set_up += [
                f"LDA #{bank} : STA &F4 : STA &FE30 : LDX #5",
                f".{copy} LDA {stored},X : STA {base},X : DEX : BPL {copy}",
            ]
        return f"LDA #4 : STA &F4 : STA &FE30|JSR {base} ; @targets {names[self.claimed(4, 5)]}"

    def hook(self, name):
        if self.is_honest:
            return "nop"
        self.routines.append(f".{name} NOP : RTS")
        self.set_up.append(f"LDA #LO({name}) : STA &20E : LDA #HI({name}) : STA &20F")
        return "JSR &FFEE"

    def store(self, address, value):
        here, pointer = self.label(), f"pointers + {2 * (next(self.numbers) % 16)}"
        aim = "LDA #LO({0}) : STA {1} : LDA #HI({0}) : STA {1} + 1".format
        through = f"LDY #0 : LDA #{value} : STA ({pointer}),Y"
        set_up, store = self.pick(
            [
                ("", f"LDA #{value} : STA {address}"),
                ("", f"LDA #{value} : EQUB &8D : EQUW {address}"),
                ("", f"LDA #{value} : LDX #0|.{here} STA {address},X : DEX : BPL {here}"),
                (f"LDA #9 : STA {pointer}", f"LDA #{value} : LDX {pointer} : STA {address} - 9,X"),
                ("", f"{aim(address, pointer)}|{through}"),
                (aim(address, pointer), through),
                (aim(address, pointer), f"LDX #0 : LDA #{value} : STA ({pointer},X)"),
                (aim(address, f"{here} + 1"), f"LDA #{value}|.{here} STA &FFFF"),
            ]
        )
        self.set_up.append(set_up)
        return store


class GameBoyProgram(RandomProgram):
    machine = "gb"
    template = """
        DEF counter EQU $C000|DEF given EQU $C001|DEF spare EQU $C002|DEF pointers EQU $C100
        SECTION "timer", ROM0[$50]|jp irq
        SECTION "header", ROM0[$100]|jp start|ds $147 - @, 0|db $1A, 2, 3|ds $150 - @, 0
        start: ld sp, $DFF0|ld a, $0A|ld [$0000], a
        {set_up}
        ld a, $D3|ldh [$FF06], a|ld a, 5|ldh [$FF07], a|ld a, 4|ldh [$FFFF], a|ei
        again: {main}|call f|jp again
        f: {routine}|ret
        irq: push af|push hl|{handler}|pop hl|pop af|reti
        {routines}
    """

    def part(self):
        top, times = self.label(), self.small()
        kind = self.pick(["counter", "claim", "bank", "copied"])
        if kind == "counter":
            self.victims.append("counter")
            return (
                f"ld a, {times}|ld [counter], a|INSIDE|ld hl, counter|{top}: dec [hl]|jr nz, {top}"
            )
        if kind == "claim":
            self.victims.append("given")
            self.set_up.append("ld a, 4|ld [given], a")
            return f"ld a, [given]|{top}: dec a|jr nz, {top} ; @loop {self.claimed(4, 2)}"
        return self.banked() if kind == "bank" else self.copied()

    def delay(self, name, times):
        return f"{name}: ld b, {times}|.l: dec b|jr nz, .l|ret"

    def banked(self):
        base, names = 0x4000 + 0x100 * next(self.numbers), {1: self.label(), 2: self.label()}
        for bank, name in names.items():
            section = f'SECTION "{name}", ROMX[{base}], BANK[{bank}]'
            self.routines.append(f"{section}|{self.delay(name, 5 * bank)}")
        said = self.pick(["", f" ; @targets {names[self.claimed(1, 2)]}"])
        switch = "nop" if self.is_honest else self.pick(["nop", self.store("$2000", 2)])
        return f"ld a, 1|ld [$2000], a|{switch}|call {base}{said}"

    def copied(self):
        """Two banks of cartridge RAM, each with a routine at one address."""
        base, names = 0xA000 + 0x100 * next(self.numbers), {0: self.label(), 1: self.label()}
        for bank, name in names.items():
            stored, copy = self.label(), self.label()
            self.routines += [
                f'SECTION "{stored}", ROM0|{stored}: LOAD "{name}", SRAM[{base}], BANK[{bank}]',
                f"{self.delay(name, 3 + 4 * bank)}|ENDL",
            ]
            self.set_up += [
                f"ld a, {bank}|ld [$4000], a|ld hl, {stored}|ld de, {base}|ld b, 6",
                f"{copy}: ld a, [hl+]|ld [de], a|inc de|dec b|jr nz, {copy}",
            ]
        self.victims.append(f"{names[0]} + 1")
        return f"xor a|ld [$4000], a|call {base} ; @targets {names[self.claimed(0, 1)]}"

    def store(self, address, value):
        pointer = f"pointers + {2 * next(self.numbers)}"
        low, high = f"ld a, LOW({address})", f"ld a, HIGH({address})"
        self.set_up.append(f"{low}|ld [{pointer}], a|{high}|ld [{pointer} + 1], a")
        return self.pick(
            [
                f"ld a, {value}|ld [{address}], a",
                f"ld hl, {address}|ld [hl], {value}",
                f"ld hl, {pointer}|ld a, [hl+]|ld h, [hl]|ld l, a|ld [hl], {value}",
            ]
        )


def outcome(save, writer):
    source = writer.source()
    machine = kit.boot(save("main.asm", source), machine=writer.machine)
    try:
        bounds = kit.bounds(machine.program, "f")
    except kit.KitError:
        assert not writer.is_honest, source
        return "refused"
    trace = machine.run(clocks=20_000)
    cycles = trace.routine("f").cycles
    if bounds.min <= cycles.min <= cycles.max <= bounds.max:
        return "within"
    assert not writer.is_honest, source
    if any(hazard.kind == "broken-annotation" for hazard in trace.hazards):
        return "hazard"
    assert bounds.assumed, source
    return "assumed"


@pytest.mark.parametrize("generator", [MasterProgram, GameBoyProgram])
def test_a_measure_outside_its_bound_is_accounted_for(save, generator):
    outcomes = Counter(outcome(save, generator(seed)) for seed in SEEDS)
    assert outcomes.keys() >= {"within", "hazard", "assumed"}, outcomes
