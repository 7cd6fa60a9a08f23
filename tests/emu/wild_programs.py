"""Runs random programs on a machine. A fault is a traceback, and a hang ends the process.

NUMBA_BOUNDSCHECK=1 python tests/emu/wild_programs.py FIRST_SEED LAST_SEED [TARGET]...
"""

import faulthandler
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from enum import IntEnum
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import kit
from beamkit_asm.formats import gb
from beamkit_asm.isa import mos6502
from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER
from kit.firmware import run_loop
from kit.firmware.acorn.commands import Commands
from kit.firmware.own_roms.acorn.rom_set import SET_ACCCON_BITS
from kit.project.pipeline import build
from kit.reports import report_json, reporting

PATIENCE = 200  # seconds for a trial, which may have to compile
CLOCKS, RESTARTS = 100_000, 25
START, ARGUMENTS, LENGTH = 0x2000, 0x3800, 0x3000
STEPS, STEP_SIZE, BLOCKS, BLOCK_SIZE = 96, 64, 125, 32
NAMES = "CODE CODE !BOOT NEW * #.* A.B :2.X".split()
WORDS = [*NAMES, *':0 L 0 4,3 255 5000 +100 5000+300 FFFF3000 7C00 " \xa3'.split(), ""]
OSFILE, OSWRCH, OSWORD, OSBYTE, OSCLI = 0xFFDD, 0xFFEE, 0xFFF1, 0xFFF4, 0xFFF7
IOCB, CIOV, SIOV = 0x340, 0xE456, 0xE459
SETLFS, SETNAM, CHROUT, LOAD = 0xFFBA, 0xFFBD, 0xFFD2, 0xFFD5
NOP, LDA, LDX, LDY, STA, ADC, JSR, JMP, CLC, SEC, SEI = bytes.fromhex("eaa9a2a08d6d204c183878")
GB_START = 0x150

MOS = """
    ORG &C000 : INCBIN "wild.bin"
    .reset LDY #0 : STY 0 : STY 2 : LDA #&C0 : STA 1 : LDA #&20 : STA 3
    .copy LDA (0),Y : STA (2),Y : INY : BNE copy : INC 1 : INC 3 : LDA 3 : CMP #&50 : BNE copy
    JMP &2000
    .nmi BIT &FE84 : .irq RTI
    STA &FE01
    ORG &FFEE : JMP (&20E)
    ORG &FFFA : EQUW nmi, reset, irq
"""
LANGUAGE_AND_DFS = bytes([0] * 6 + [0xC0, 8]) + b"\0(C)\x8d\x81\xfe"


class Block(IntEnum):
    COMMAND, NAME, DEVICE, FILE, SECTORS = range(5)


def byte(random):
    return random.randrange(random.choice([2, 4, 16, 256, 256])) ^ random.choice([0, 0, 0, 0xFF])


def word(value):
    return value.to_bytes(2, "little")


def store(address, *values):
    return [each for value in values for each in (LDA, value, STA, *word(address))]


def poke(values):
    return [each for pair in values.items() for each in store(*pair)]


def block(random, kind):
    return word(ARGUMENTS + BLOCK_SIZE * random.choice(range(kind, BLOCKS, len(Block))))


def call(random, address, a=None, kind=None):
    x, y = (byte(random), byte(random)) if kind is None else block(random, kind)
    a = byte(random) if a is None else a
    return [LDA, a, LDX, x, LDY, y, random.choice([CLC, SEC]), JSR, *word(address)]


def printing(address, codes):
    return [each for code in codes for each in (LDA, code, JSR, *word(address))]


def acorn_call(random):
    vdu = [random.randrange(32), *(byte(random) for _ in range(8))]
    return random.choice(
        [
            printing(OSWRCH, vdu),
            call(random, OSWORD, 0x7F, Block.SECTORS),
            call(random, OSWORD, random.randrange(16), Block.FILE),
            call(random, OSFILE, random.randrange(-1, 7) & 0xFF, Block.FILE),
            call(random, OSCLI, kind=Block.COMMAND),
            call(random, OSCLI, kind=Block.COMMAND),
            call(random, random.choice([OSBYTE] * 30 + [*range(0xFFB9, 0xFFE4, 3)])),
        ]
    )


def atari_call(random):
    channel = random.choice([0, 0x60, 0x60, 0x60, byte(random)])

    def input_output(command, extras):
        fields = {2: command, **extras}
        stores = poke({IOCB + channel + at: value for at, value in fields.items()})
        return [*stores, LDX, channel, LDA, byte(random), JSR, *word(CIOV)]

    low, high = block(random, Block.DEVICE)
    opening = {4: low, 5: high, 10: byte(random) | 0x0C, 11: byte(random)}
    transfer = {4: byte(random), 5: 0x40, 8: byte(random), 9: 0}
    cursor = poke({0x54: byte(random), 0x55: byte(random), 0x56: random.choice([0, 0, 0, 1])})
    request = {0x300: 0x31, 0x302: random.choice(b"RWPS!N"), 0x303: byte(random), 0x305: 0x40}
    return random.choice(
        [
            input_output(12, {}) + input_output(3, opening),
            cursor + input_output(random.choice([7, 9, 11, 17, 18, byte(random)]), transfer),
            cursor + input_output(random.choice([9, 11, 11, 17, 18]), transfer),
            poke(request) + call(random, random.choice([SIOV] * 20 + [*range(0xE450, 0xE48F, 3)])),
        ]
    )


def commander_call(random):
    name = call(random, SETNAM, random.choice([8, 8, byte(random)]), Block.DEVICE)
    return random.choice(
        [
            printing(CHROUT, [byte(random) for _ in range(9)]),
            name + call(random, SETLFS) + call(random, LOAD, random.randrange(4)),
            call(random, random.choice([0xFF5F, 0xFF62, 0xFF68, 0xFFF0])),  # the screen and mouse
            call(random, random.choice(range(0xFEA8, 0xFFF4, 3))),
        ]
    )


def disc_command(random):
    command = random.choice([0x0B, 0x13, 0x17, 0x1B, 0x1F, 0x23, 0x29, 0x35, 0x3A, byte(random)])
    return store(0xFE80, command | 0x40) + store(0xFE81, *(byte(random) for _ in range(5)))


class Target(NamedTuple):
    machine: str
    ports: Sequence[int] = range(0x100)
    workspace: Sequence[int] = range(0x400)
    call: Callable[[Random], list[int]] = lambda random: []
    prologue: Sequence[int] = ()
    has_roms: bool = False


SHEILA = [0xFE00, 0xFE01] * 40 + [0xFE20, 0xFE21, 0xFE30, 0xFE34] * 8 + [*range(0xFE00, 0xFEE8, 3)]
SHEILA += [*range(0xFE40, 0xFE70)]
ATARI = [*range(0xD000, 0xD020), *range(0xD200, 0xD210), *range(0xD300, 0xD304)]
ATARI += [*range(0xD400, 0xD410)] * 2
VERA = [*range(0x9F00, 0x9F42), *range(0x9F20, 0x9F3B), *[0x9F23, 0x9F24] * 8, 0, 0xBFFF]
GAME_BOY = [*range(0xFF00, 0xFF4C), *[*range(0xFF40, 0xFF46), *range(0xFF47, 0xFF4C)] * 8, 0xFFFF]
MODE_4 = printing(OSWRCH, [22, 4])

TARGETS = {
    "bbc": Target("bbc", SHEILA, call=acorn_call, prologue=MODE_4),
    "bbc-teletext": Target("bbc", [0xFE00, 0xFE01, 0xFE40], call=acorn_call),
    "bbc-8271": Target(
        "bbc", [*range(0xFE80, 0xFE88)] * 20 + SHEILA, call=disc_command, has_roms=True
    ),
    "master": Target("master", SHEILA, call=acorn_call),
    "electron": Target("electron", range(0xFE00, 0xFE10), call=acorn_call),
    "atari": Target("atari", ATARI, call=atari_call),
    "atari-ntsc": Target("atari-ntsc", ATARI, call=atari_call),
    "x16": Target("x16", VERA, call=commander_call),
    "gb": Target("gb", GAME_BOY),
    "gbc": Target("gbc", [*GAME_BOY, *range(0xFF4C, 0xFF78), *range(0xFF51, 0xFF56)]),
    "sm83": Target("sm83", GAME_BOY),
    "6502": Target("6502"),
    "65c02": Target("65c02"),
}


def argument_block(random, kind):
    """Text or numbers, such as an operating system is given the address of."""
    words = [random.choice(NAMES), *random.choices(WORDS, k=random.randrange(3))]
    text = " ".join(words[random.random() < 0.3 :]).encode("latin-1") + b"\r"
    start = {
        Block.COMMAND: random.choice(Commands.names).encode() + b" " + text,
        Block.NAME: text,
        Block.DEVICE: random.choice([b"E:\x9b", b"S:\x9b", b"S:\x9b", b"K:\x9b", b"WILD.BIN"]),
        Block.FILE: block(random, Block.NAME),
        Block.SECTORS: bytes([0, 0, byte(random), 0, 0, 3, random.choice(b"KSW[_i")])
        + bytes([byte(random), byte(random), 0x20 | random.randrange(32)]),
    }[kind]
    return (start + bytes(byte(random) for _ in range(BLOCK_SIZE)))[:BLOCK_SIZE]


def program_6502(random, target, style):
    """Steps of one size, so that a run which stops can go on at any of them."""
    opcodes = [code for code, each in mos6502.NMOS.by_code.items() if each.mnemonic != "JAM"]
    if style == "noise":
        return bytes(random.choices(opcodes, k=LENGTH))

    def step():
        if style == "calls" or (style == "mixed" and random.random() < 0.5):
            return target.call(random)
        places = target.workspace if style == "mixed" and random.random() < 0.7 else target.ports
        stores = [each for _ in range(4) for each in store(random.choice(places), byte(random))]
        return [*stores, ADC, *word(random.choice(target.ports))]

    first = [*target.prologue, *[SEI] * (style == "chips" and random.random() < 0.7)]
    steps = [first, *(step() for _ in range(STEPS - 2)), [JMP, *word(START + STEP_SIZE)]]
    code = b"".join(bytes(each).ljust(STEP_SIZE, bytes([NOP])) for each in steps)
    code += b"".join(argument_block(random, index % len(Block)) for index in range(BLOCKS))
    return code + random.randbytes(LENGTH - len(code))


def program_sm83(random, target, style):
    if style == "noise":
        return random.randbytes(LENGTH).translate(None, bytes.fromhex("d3dbdde3e4ebecedf4fcfd1076"))
    code = [0xFB] * (style == "calls")  # ei
    for _ in range(400):  # ld a, value; ld [address], a; ld a, [address]; and a pause
        anywhere = random.random() < 0.3
        address = random.randrange(0xFF80) if anywhere else random.choice(target.ports)
        value = byte(random) | (0x80 if address == 0xFF40 and style != "mixed" else 0)
        code += [
            0x3E,
            value,
            0xEA,
            *word(address),
            0xFA,
            *word(address),
            *[0] * random.randrange(9),
        ]
    return bytes([*code, 0xC3, *word(GB_START)])


def build_6502(random, target, style):
    Path("wild.bin").write_bytes(program_6502(random, target, style))
    Path("main.asm").write_text(f'ORG {START - 1} : NOP : INCBIN "wild.bin"')
    options = {"machine": target.machine, "dialect": "beebasm"}
    if target.has_roms:
        Path("mos.asm").write_text(MOS)
        Path("mos").write_bytes(kit.assemble("mos.asm").binary.replace(SET_ACCCON_BITS, bytes(3)))
        Path("dfs").write_bytes(LANGUAGE_AND_DFS.ljust(0x4000, b"\0"))
        options["rom"] = ["mos", "dfs"]
    return build(["main.asm"], options)


def build_sm83(random, target, style):
    bank = bytearray(b"\xd9" * GB_START + program_sm83(random, target, style))  # reti
    bank[0x100:GB_START] = bytes([0xC3, *word(GB_START)]).ljust(GB_START - 0x100, b"\0")
    bank[gb.TYPE] = random.choice([0, 3, 6, 0x10, 0x1B])
    bank[gb.COLOR_FLAG] = gb.USES_COLOR * (target.machine == "gbc" and style != "calls")
    if target.machine == "sm83":
        Path("wild.bin").write_bytes(bank[GB_START:])
        Path("main.asm").write_text(f'SECTION "Wild", ROM0[{GB_START}]\nnop\nINCBIN "wild.bin"')
        return build(["main.asm"], {"machine": "sm83"})
    Path("wild.gb").write_bytes(gb.write(bytes(bank).ljust(gb.BANK_SIZE, b"\0") * 4, 0x2000))
    return build(["wild.gb"], {"machine": target.machine})


def fill_video_memory(random, machine):
    spans = {"gb": [(0x8000, 0x2000), (0xFE00, 160)], "sm83": [], "x16": []}
    spans["gbc"] = spans["gb"]
    for start, length in spans.get(machine.name, [(START + LENGTH, 0x3000)]):
        machine.memory[start:] = random.randbytes(length)
    if machine.model.video and machine.model.video.vram is not None:
        machine.vram[:] = memoryview(random.randbytes(len(machine.vram)))


def report_on(built, has_screen):
    pictures = {"timeline": Path("timeline.png"), "html": Path("report.html")} if has_screen else {}
    with suppress(kit.RunError):
        result = reporting.run(built, 3, None, reporting.ExtraOutputs(profile=True, **pictures))
        json.dumps(report_json.as_json(result, ()))


def check_that_logging_changes_nothing(machine):
    start, end, results = machine.snapshot(), machine.clock + CLOCKS, set()
    for logging, stride in (Logging.OFF, CLOCKS), (Logging.BUS, 997):
        machine.restore(start)
        with suppress(kit.RunError):
            while machine.clock < end:
                goal = min(end, machine.clock + stride)
                list(run_loop.slices(machine.model, machine.firmware, goal, NEVER, logging))
        results.add(machine.model.save())
    assert len(results) == 1
    machine.restore(start)


def run_past_errors(random, machine):
    """A call that the operating system refuses stops the run, and would hide those after it."""
    stack = machine.model.cpu.stack_pointer & 0xFF
    for _ in range(RESTARTS):
        with suppress(kit.RunError):
            machine.run(clocks=CLOCKS, handlers=True)
        if machine.platform.instructions:
            machine.cpu.pc, machine.cpu.s = START + STEP_SIZE * random.randrange(STEPS), stack
    machine.last_trace.costs()


def trial(target, seed):
    random, style = Random(seed), ["chips", "calls", "mixed", "noise"][seed % 4]
    built = (build_sm83 if target.machine in ("gb", "gbc", "sm83") else build_6502)(
        random, target, style
    )
    machine = kit.Machine.of(built)
    report_on(built, machine.model.video is not None)
    fill_video_memory(random, machine)
    check_that_logging_changes_nothing(machine)
    run_past_errors(random, machine)


def main(first, last, *names):
    with TemporaryDirectory() as folder, chdir(folder):
        for name, seed in product(names or TARGETS, range(int(first), int(last) + 1)):
            faulthandler.dump_traceback_later(PATIENCE, exit=True)
            print(name, seed, flush=True)
            trial(TARGETS[name], seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
