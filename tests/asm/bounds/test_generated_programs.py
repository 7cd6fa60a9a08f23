"""The emulator's cycles lie within the bounds, for programs made at random from a seed."""

from itertools import count
from random import Random

import pytest

import kit
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from tests.fuzzing import rounds

SEEDS = rounds(40)
RUNS = 6
EDGES = 0, 1, 2, 0x0F, 0x7F, 0x80, 0x99, 0xFE, 0xFF


class Writer:
    """Routines of any instructions, in branches, loops and calls. Each only calls later ones."""

    def __init__(self, seed, machine):
        self.random, self.machine, self.numbers = Random(seed), machine, count()
        self.pick = self.random.choice

    def byte(self):
        return self.pick([self.pick(EDGES), self.random.randrange(256)])

    def label(self):
        return f"label{next(self.numbers)}"

    def source(self):
        lines = self.header()
        for routine in range(3):
            self.callees = [f"routine{later}" for later in range(routine + 1, 3)]
            lines += [
                f"routine{routine}:",
                "nop",
                *self.setup(),
                *self.block(2 - routine // 2, routine),
            ]
            is_tail_call = self.callees and self.random.random() < 0.3
            lines.append(f"{self.jump} {self.pick(self.callees)}" if is_tail_call else self.back)
        return "".join(f"{'' if line.endswith(':') else ' '}{line}\n" for line in lines)

    def block(self, depth, routine):
        lines = []
        for _ in range(self.random.randint(1, 3)):
            if depth and self.random.random() < 0.6:
                shape = self.pick([self.choice, self.loop, self.loop])
                lines += shape(self.block(depth - 1, routine), 2 * routine + depth)
            else:
                lines += self.pick([self.plain, self.plain, self.trick])()
        return lines

    def plain(self):
        return [self.instruction() for _ in range(self.random.randint(1, 3))]


class Writer6502(Writer):
    jump, back = "jmp", "rts"
    registers = "a", "x", "y"
    data = (*range(0x10, 0x14), *range(0x30F0, 0x3110))

    def header(self):
        instructions = mos6502.WDC if self.machine == "65c02" else mos6502.NMOS
        self.named = mos6502.NMOS_DOCUMENTED.by_mnemonic.keys() - {"NOP", "INC", "DEC"}
        left_out = "PH", "PL", "TAS", "LAS", "SH", "TSX", "SEI", "CLI"
        self.opcodes = [
            each
            for each in instructions.by_code.values()
            if each.flow is Flow.NEXT and not each.mnemonic.startswith(left_out)
            if "X" not in mos6502.NOTATION[each.mode][0] or each.size == 3
            if each.mode is not mos6502.Mode.ZERO_PAGE_Y
        ]
        return [f"ORG {0x2000 + self.random.randrange(256)}"]

    def source(self):
        lines = super().source().splitlines()
        return "".join(f".{line[:-1]}\n" if line[0] != " " else f"{line}\n" for line in lines)

    def setup(self):
        loads = [f"ld{each} #{self.byte()}" for each in self.registers]
        pointer = [f"lda #{self.byte()} : sta &20", "lda #&30 : sta &21"]
        return [each for each in [*pointer, *loads, "clc", "cld"] if self.random.random() < 0.6]

    def instruction(self):
        opcode = self.pick(self.opcodes)
        notation = mos6502.NOTATION[opcode.mode][0]
        operand = [self.byte()] if notation == "#n" else [self.pick(self.data[:4])]
        if "(" in notation:
            operand = [0x20]
        elif "abs" in notation:
            operand = list(self.pick(self.data[4:]).to_bytes(2, "little"))
        if opcode.mnemonic in self.named and opcode.size == 1:
            return opcode.mnemonic + " A" * (notation == "A")
        return "EQUB " + ",".join(map(str, [opcode.code, *operand][: opcode.size]))

    def choice(self, body, _):
        skip, end = self.label(), self.label()
        branch = self.pick("bpl bmi bvc bvs bcc bcs bne beq".split())
        return [f"{branch} {skip}", *self.plain(), f"jmp {end}", f"{skip}:", *body, f"{end}:"]

    def loop(self, body, number):
        top, end, counter = self.label(), self.label(), 0x40 + number
        index, times = self.pick("xy"), self.random.randint(1, 4)
        saved = [f"t{index}a : pha", *body, f"pla : ta{index}"]
        start, inside, step, leave = self.pick(
            [
                (f"ld{index} #{times}", saved, f"de{index}", "beq"),
                (f"ld{index} #{times}", saved, f"de{index}", "bmi"),
                (f"ld{index} #1", saved, f"in{index} : cp{index} #{times + 1}", "bcs"),
                (f"and #3 : ta{index}", saved, f"de{index}", "bmi"),
                (f"lda #{times} : sta {counter}", body, f"dec {counter}", "beq"),
                (f"ora #&FC : sta {counter}", body, f"inc {counter}", "beq"),
            ]
        )
        return [start, f"{top}:", *inside, step, f"{leave} {end}", f"jmp {top}", f"{end}:"]

    def trick(self):
        here = self.label()
        return self.pick(
            [
                [f"bcc {here}", "lda #1", "EQUB &2C", f"{here}:", "lda #2"],
                ["php", *self.plain(), "plp"],
                [f"{here}:", "lsr a", f"bne {here} ; @loop 8"],
                ["and #7 : tax", f"{here}:", "lda &30FC,x : dex", f"bpl {here}"],
                [f"cmp #{self.byte()}", f"bcs {here}", "tay : lda &30F0,y", f"{here}:"],
                *([f"jsr {callee}"] for callee in self.callees * 2),
            ]
        )

    def scramble(self, machine):
        for address in self.data:
            machine.memory[address] = self.byte()
        machine.memory[0x20], machine.memory[0x21] = self.byte(), 0x30
        return {each: self.byte() for each in self.registers} | {"p": self.byte() & 0xC3 | 0x24}


class WriterSm83(Writer):
    jump, back = "jp", "ret"
    data = range(0xC0FC, 0xC104)

    def header(self):
        self.opcodes = [
            each
            for each in sm83.BY_CODE.values()
            if each.flow is Flow.NEXT
            if not any(word in each.form for word in "sp push pop halt stop ei di ldh".split())
        ]
        self.unprefixed = [each for each in self.opcodes if each.code < 0x100]
        jumps = ["by_jump:", "jp hl", "by_return:", "push hl", "ret"]
        restart = ['SECTION "rst", ROM0[8]', "landing:", "inc a", "ret z", "ret"]
        return [*restart, *jumps, 'SECTION "code", ROM0[$200]']

    def setup(self):
        return [f"ld {each}, {self.byte()}" for each in "abcdehl" if self.random.random() < 0.7]

    def instruction(self):
        form = self.pick(self.pick([self.opcodes, self.unprefixed, self.unprefixed])).form
        text = form.replace("n16", str(self.pick(self.data))).replace("n8", str(self.byte()))
        pair = next((each for each in ("bc", "de", "hl") if f"[{each}" in form), None)
        if pair is None:
            return text
        aim = self.pick([f"ld {pair}, {self.pick(self.data)}", f"ld {pair[0]}, $C0"])
        return f"{aim}\n {text}"

    def condition(self):
        return self.pick(list(sm83.FIELDS["if"]))

    def choice(self, body, _):
        skip, end = self.label(), self.label()
        other = [*self.plain(), f"jp {end}"]
        return [f"jr {self.condition()}, {skip}", *other, f"{skip}:", *body, f"{end}:"]

    def loop(self, body, number):
        top, times, counter = self.label(), self.random.randint(1, 4), f"[$FF9{number}]"
        pair = self.pick(["bc", "de"])
        one, saved = self.pick(pair), [f"push {pair}", *body, f"pop {pair}"]
        start, inside, step = self.pick(
            [
                ([f"ld {one}, {times}"], saved, [f"dec {one}"]),
                (["or $FC", f"ld {one}, a"], saved, [f"inc {one}"]),
                (
                    [f"ld {pair}, {times}"],
                    saved,
                    [f"dec {pair}", f"ld a, {pair[0]}", f"or {pair[1]}"],
                ),
                (
                    [f"ld a, {times}", f"ldh {counter}, a"],
                    body,
                    [f"ld hl, {counter[1:-1]}", "dec [hl]"],
                ),
            ]
        )
        return [*start, f"{top}:", *inside, *step, f"jp nz, {top}"]

    def trick(self):
        here = self.label()
        return self.pick(
            [
                ["rst 8"],
                ["push af", *self.plain(), f"pop {self.pick(['af', 'bc'])}"],
                [f"{here}:", "srl b", f"jr nz, {here} ; @loop 8"],
                ["ld hl, landing", f"call {self.pick(['by_jump', 'by_return'])}"],
                [f"jr c, {here}", "db $3E", f"{here}:", "xor a"],
                *([f"call {callee}"] for callee in self.callees),
                *([f"call {self.condition()}, {callee}"] for callee in self.callees),
            ]
        )

    def scramble(self, machine):
        for address in self.data:
            machine.memory[address] = self.byte()
        return {each: self.byte() for each in "abcdehl"} | {"f": self.byte() & 0xF0, "sp": 0xDFF0}


@pytest.mark.parametrize("machine", ["6502", "65c02", "sm83"])
def test_measured_cycles_lie_within_the_bounds(save, machine):
    dialect = "rgbds" if machine == "sm83" else "beebasm"
    for seed in SEEDS:
        writer = (WriterSm83 if machine == "sm83" else Writer6502)(seed, machine)
        source = writer.source()
        booted = kit.boot(save("main.asm", source), machine=machine, dialect=dialect)
        bounds = kit.bounds(booted.program, "routine0")
        assert sum(line.cycles for line in bounds.path) == bounds.max
        for _ in range(RUNS):
            cycles = booted.call("routine0", **writer.scramble(booted)).cycles
            assert bounds.min <= cycles <= bounds.max, f"seed {seed}:\n{source}"
