"""The bare 6502, through the Python API, beside sim65 and py65 on the same programs.

Three are our own. The others are whatever `sim65/*.sim` in KIT_SUITES holds, such as cc65's tests.
Each has to run for a tenth of a second or more, and ask nothing of sim65 but to exit.
"""

import os
import resource
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from py65.devices.mpu6502 import MPU

import kit
from benchmarks.measure import Result, seconds

SOURCE = Path(__file__).with_name("workloads.asm")
START, EXIT = 0x200, 0xFFF9
SIM65_HEADER = b"sim65\2\0\0" + START.to_bytes(2, "little") * 2
RUNS = int(os.environ.get("KIT_BENCHMARK_RUNS", 3))

ROUNDS = {"sieve": 400, "multiply": 3000, "sort": 800}  # about 200 million cycles each
PY65_SHARE = 100  # py65 runs this much less


def results() -> Iterator[Result]:
    for job, rounds in ROUNDS.items():
        yield against_sim65(job, code(job, rounds))
        ours, fewer = run_ours(code(job, rounds))[0], code(job, rounds // PY65_SHARE)
        theirs = run_py65(fewer, run_ours(fewer)[2]) * PY65_SHARE
        yield Result(f"6502 against py65: {job}", theirs / ours, "x")
    yield from compiled_programs()


def compiled_programs() -> Iterator[Result]:
    ratios = []
    for path in sorted(Path(os.environ.get("KIT_SUITES", ""), "sim65").glob("*.sim")):
        yield (result := against_sim65(path.stem, path.read_bytes().removeprefix(SIM65_HEADER)))
        ratios += [result.value] if result.value else []
    figure, why = (median(ratios), "") if ratios else (None, "no program or no sim65 was found")
    yield Result("6502 against sim65: median of those", figure, "x", detail=why)


def against_sim65(name: str, data: bytes) -> Result:
    name = f"6502 against sim65: {name}"
    if not shutil.which("sim65"):
        return Result(name, None, "x", detail="sim65 is not on the PATH")
    ours, theirs = [], []
    for _ in range(RUNS):
        taken, clocks, checksum = run_ours(data)
        ours.append(taken)
        theirs.append(run_sim65(data, checksum))
    return Result(name, min(theirs) / min(ours), "x", detail=f"{clocks / min(ours) / 1e6:.0f} MHz")


def code(job: str, rounds: int) -> bytes:
    return kit.assemble(
        SOURCE, machine="6502", dialect="beebasm", defines={"JOB": job, "ROUNDS": rounds}
    ).binary


def run_ours(data: bytes) -> tuple[float, int, int]:
    """The CPU time, the clocks, and the exit code."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "start.asm")
        source.write_text("ORG &100 : NOP")
        machine = kit.boot(source, machine="6502", dialect="beebasm")
    machine.memory[:] = b"\xff" * 0x10000  # as sim65 has it
    machine.memory[START:], machine.pc = data, START
    machine.run(clocks=1)  # which loads the compiled code
    start = time.process_time()
    machine.run(until=EXIT, limit=10**10)
    return time.process_time() - start, machine.clock, machine.cpu.a


def run_sim65(data: bytes, checksum: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "job.sim")
        image.write_bytes(SIM65_HEADER + data)
        start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        assert subprocess.run(["sim65", image], check=False).returncode == checksum
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start


def run_py65(data: bytes, checksum: int) -> float:
    cpu = MPU(pc=START)
    cpu.memory[START : START + len(data)] = data

    def run() -> None:
        while cpu.pc != EXIT:
            cpu.step()

    taken = seconds(run)
    assert cpu.a == checksum
    return taken
