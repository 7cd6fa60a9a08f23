"""What it costs to ask a machine for very little, very often."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import kit
from beamkit_emu.state import NEVER
from benchmarks.measure import Result
from kit.firmware import run_loop

CALLS, FRAMES = 10_000, 200
MOS_6502 = "ORG &2000\n.start JMP start\n.double ASL A : STA &70 : RTS\n"
SM83 = 'SECTION "Start", ROM0[$100]\njp Start\nSECTION "Code", ROM0[$150]\nStart: jr Start\n'
SM83 += "double: add a\nld [$C000], a\nret\n"
MACHINES = "6502 bbc master electron bbc-tube atari x16 gb gbc".split()


def results() -> Iterator[Result]:
    for name in MACHINES:
        yield from results_of(name)


def booted(name: str) -> kit.Machine:
    is_sm83 = name in ("gb", "gbc")
    with TemporaryDirectory() as folder:
        path = Path(folder, "main.asm")
        path.write_text(SM83 if is_sm83 else MOS_6502)
        machine = kit.boot(path, machine=name, dialect="rgbds" if is_sm83 else "beebasm")
    machine.run(clocks=100_000)
    return machine


def results_of(name: str) -> Iterator[Result]:
    machine, spare = booted(name), booted(name)
    calls = cpu_seconds(lambda: machine.call("double", a=21), CALLS)
    yield Result(f"{name}: {CALLS:,} calls", calls, "s")
    if name != "6502":
        model, firmware = spare.model, spare.firmware
        drawn = cpu_seconds(lambda: run_loop.run(model, firmware, NEVER, spare.frame + 1), FRAMES)
        runs = cpu_seconds(lambda: machine.run(frames=1), FRAMES)
        detail = f"the frame itself takes {1e6 * drawn / FRAMES:.0f} us"
        more = 1e6 * (runs - drawn) / FRAMES
        yield Result(f"{name}: a run of one frame adds", more, "us", detail=detail)


def cpu_seconds(action: Callable[[], object], times: int) -> float:
    """The least of three goes."""
    taken = []
    for _ in range(3):
        start = time.process_time()
        for _ in range(times):
            action()
        taken.append(time.process_time() - start)
    return min(taken)
