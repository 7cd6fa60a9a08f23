"""Runs random programs on a machine. A fault is a traceback, and a hang ends the process.

NUMBA_BOUNDSCHECK=1 python tests/emu/wild_programs.py FIRST_SEED LAST_SEED [TARGET]...
"""

import faulthandler
import json
import sys
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from itertools import product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import kit
from asm.formats import gb
from asm.isa import mos6502
from emu.state import NEVER
from emu.system import Logging, Stop
from kit import report, report_json
from kit.build import build
from kit.firmware.acorn.commands import COMMANDS

PATIENCE = 200  # seconds for a trial, which may have to compile
CLOCKS, RESTARTS = 100_000, 25
START, ARGUMENTS, LENGTH = 0x2000, 0x3800, 0x3000
STEPS, STEP_SIZE, BLOCK_SIZE = 128, 48, 32
WORDS = [*'CODE !BOOT * #.* A.B :2.X :0 L 0 4,3 255 2000 +100 FFFF3000 7C00 " \xa3'.split(), ""]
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


def byte(random):
    return random.randrange(random.choice([2, 4, 16, 256, 256])) ^ random.choice([0, 0, 0, 0xFF])


def word(value):
    return value.to_bytes(2, "little")


def store(address, *values):
    return [each for value in values for each in (LDA, value, STA, *word(address))]


def block(random):
    return ARGUMENTS + BLOCK_SIZE * random.randrange(128)


def call(random, address, a=None):
    x, y = word(block(random)) if random.random() < 0.6 else (byte(random), byte(random))
    a = byte(random) if a is None else a
    return [LDA, a, LDX, x, LDY, y, random.choice([CLC, SEC]), JSR, *word(address)]


def acorn_call(random):
    match random.randrange(7):
        case 0 | 1:
            codes = [random.randrange(32), *(byte(random) for _ in range(8))]
            return [each for code in codes for each in (LDA, code, JSR, *word(0xFFEE))]
        case 2:
            return call(random, 0xFFF1, random.choice([0x7F, 0x7F, random.randrange(16)]))
        case 3:
            return call(random, 0xFFDD, random.randrange(-1, 7) & 0xFF)
    entries = [0xFFF4, 0xFFF7] * 9 + [*range(0xFFB9, 0xFFE4, 3), 0xFFE7]
    return call(random, random.choice(entries))


def atari_call(random):
    channel = random.choice([0, 0x10, 0x60, 0x60, byte(random)])
    command = random.choice([3, 3, 5, 7, 9, 11, 11, 12, 13, 17, 18, byte(random)])
    control = {2: command, 4: word(block(random))[0], 5: word(block(random))[1], 9: 0}
    fields = (control.get(at, byte(random)) for at in (2, 4, 5, 8, 9, 10, 11))
    if random.random() < 0.7:
        places = (0x340 + channel + at for at in (2, 4, 5, 8, 9, 10, 11))
        stores = [each for pair in zip(places, fields, strict=True) for each in store(*pair)]
        return [*stores, LDX, channel, LDA, byte(random), JSR, *word(0xE456)]
    request = [0x31, 1, random.choice(b"RWPS!N"), *(byte(random) for _ in range(4))]
    places = 0x300, 0x301, 0x302, 0x303, 0x305, 0x308, 0x30A
    stores = [each for pair in zip(places, request, strict=True) for each in store(*pair)]
    return stores + call(random, random.choice(range(0xE450, 0xE48F, 3)))


def commander_call(random):
    entries = [0xFFD2] * 40 + [0xFFBA, 0xFFBD, 0xFFD5, 0xFF5F] * 5 + [*range(0xFF44, 0xFFF4, 3)]
    return [each for _ in range(3) for each in call(random, random.choice(entries))]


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
MODE_4 = LDA, 22, JSR, *word(0xFFEE), LDA, 4, JSR, *word(0xFFEE)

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
    "sm83": Target("sm83", GAME_BOY),
    "6502": Target("6502"),
    "65c02": Target("65c02"),
}


def argument_block(random):
    """Text or numbers, such as an operating system is given the address of."""
    match random.randrange(5):
        case 0 | 1:
            words = [random.choice(COMMANDS), *random.choices(WORDS, k=random.randrange(4))]
            text = " ".join(words[random.random() < 0.3 :]).encode("latin-1") + b"\r"
        case 2:
            text = random.choice([b"E:\x9b", b"S:\x9b", b"S:\x9b", b"K:\x9b", b"WILD.BIN"])
        case 3:
            text = word(block(random))
        case _:
            text = bytes([0, 0, byte(random), 0, 0, 3, random.choice(b"KSW[_i")])
    return (text + bytes(byte(random) for _ in range(BLOCK_SIZE)))[:BLOCK_SIZE]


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
    code += b"".join(argument_block(random) for _ in range(128))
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
    Path("main.asm").write_text(f'ORG {START} : .start NOP : CLEAR start, P% : ORG start\n'
                                'INCBIN "wild.bin"')  # fmt: skip
    options = {"machine": target.machine, "dialect": "beebasm"}
    if target.has_roms:
        Path("mos.asm").write_text(MOS)
        Path("mos").write_bytes(kit.assemble("mos.asm").binary)
        Path("dfs").write_bytes(LANGUAGE_AND_DFS.ljust(0x4000, b"\0"))
        options["rom"] = ["mos", "dfs"]
    return build(["main.asm"], options)


def build_sm83(random, target, style):
    bank = bytearray(b"\xd9" * GB_START + program_sm83(random, target, style))  # reti
    bank[0x100:GB_START] = bytes([0xC3, *word(GB_START)]).ljust(GB_START - 0x100, b"\0")
    bank[gb.TYPE] = random.choice([0, 3, 6, 0x10, 0x1B])
    if target.machine == "sm83":
        Path("wild.bin").write_bytes(bank[GB_START:])
        Path("main.asm").write_text(f'SECTION "Wild", ROM0[{GB_START}]\nnop\nINCBIN "wild.bin"')
        return build(["main.asm"], {"machine": "sm83"})
    Path("wild.gb").write_bytes(gb.write(bytes(bank).ljust(gb.BANK_SIZE, b"\0") * 4, 0x2000))
    return build(["wild.gb"], {})


def fill_video_memory(random, machine):
    spans = {"gb": [(0x8000, 0x2000), (0xFE00, 160)], "sm83": [], "x16": []}
    for start, length in spans.get(machine.name, [(START + LENGTH, 0x3000)]):
        machine.memory[start:] = random.randbytes(length)
    if machine.model.vram is not None:
        machine.vram[:] = memoryview(random.randbytes(len(machine.vram)))


def report_on(built, has_screen):
    pictures = {"timeline": Path("timeline.png"), "html": Path("report.html")} if has_screen else {}
    with suppress(kit.RunError):
        result = report.run(built, 3, None, report.Extras(profile=True, **pictures))
        json.dumps(report_json.as_json(result, ()))


def check_that_logging_changes_nothing(machine):
    start, end, results = machine.snapshot(), machine.clock + CLOCKS, set()
    for logging, stride in (Logging.OFF, CLOCKS), (Logging.BUS, 997):
        machine.restore(start)
        while machine.clock < end:
            if (
                machine.model.advance(min(end, machine.clock + stride), NEVER, logging)
                is Stop.JAMMED
            ):
                break
        picture = machine.model.screen()
        pixels = None if picture is None else picture.tobytes()
        results.add((repr(machine), machine.clock, machine.model.memory.tobytes(), pixels))
    assert len(results) == 1
    machine.restore(start)


def run_past_errors(random, machine, restarts):
    """A call that the operating system refuses stops the run, and would hide those after it."""
    start, stack = machine.cpu.pc, machine.model.stack_pointer
    for _ in range(restarts):
        with suppress(kit.RunError):
            machine.run(clocks=CLOCKS, handlers=True)
        if machine.platform.instructions:
            machine.cpu.pc, machine.cpu.s = (
                start + STEP_SIZE * random.randrange(STEPS),
                stack & 0xFF,
            )
    machine.last_trace.costs()


def trial(target, seed):
    random, style = Random(seed), ["chips", "calls", "mixed", "noise"][seed % 4]
    built = (build_sm83 if target.ports is GAME_BOY else build_6502)(random, target, style)
    machine = kit.Machine.of(built)
    report_on(built, machine.model.raster is not None)
    fill_video_memory(random, machine)
    check_that_logging_changes_nothing(machine)
    run_past_errors(random, machine, RESTARTS)


def main(first, last, *names):
    with TemporaryDirectory() as folder, chdir(folder):
        for name, seed in product(names or TARGETS, range(int(first), int(last) + 1)):
            faulthandler.dump_traceback_later(PATIENCE, exit=True)
            print(name, seed, flush=True)
            trial(TARGETS[name], seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
