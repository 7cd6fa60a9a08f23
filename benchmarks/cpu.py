"""The bare 6502, through the Python API, beside sim65 and py65 on the same programs."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from py65.devices.mpu6502 import MPU

import kit
from benchmarks.measure import Result, best_seconds, seconds

SOURCE = Path(__file__).with_name("workloads.asm")
START, EXIT = 0x200, 0xFFF9
SIM65_HEADER = b"sim65\2\0\0" + START.to_bytes(2, "little") * 2

ROUNDS = {"sieve": 400, "multiply": 3000, "sort": 800}  # about 200 million cycles each
PY65_SHARE = 100  # py65 runs this much less


def results() -> Iterator[Result]:
    for job, rounds in ROUNDS.items():
        ours, clocks, checksum = run_ours(job, rounds)
        speed = f"{clocks / ours / 1e6:.0f} MHz"
        if shutil.which("sim65"):
            ratio = run_sim65(job, rounds, checksum) / ours
            yield Result(f"6502 against sim65: {job}", ratio, "x", at_least=1.3, detail=speed)
        else:
            yield Result(f"6502 against sim65: {job}", None, "x", detail="sim65 is not on the PATH")
        fewer = rounds // PY65_SHARE
        theirs = run_py65(job, fewer, run_ours(job, fewer)[2]) * rounds / fewer
        yield Result(f"6502 against py65: {job}", theirs / ours, "x", at_least=150)


def code(job: str, rounds: int) -> bytes:
    return kit.assemble(
        SOURCE, machine="6502", dialect="beebasm", defines={"JOB": job, "ROUNDS": rounds}
    ).binary


def run_ours(job: str, rounds: int) -> tuple[float, int, int]:
    machine = kit.boot(
        SOURCE, machine="6502", dialect="beebasm", defines={"JOB": job, "ROUNDS": rounds}
    )
    start = machine.snapshot()

    def run() -> None:
        machine.restore(start)
        machine.run(until=EXIT, limit=10**9)

    return best_seconds(run), machine.clock, machine.cpu.a


def run_sim65(job: str, rounds: int, checksum: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "job.sim")
        image.write_bytes(SIM65_HEADER + code(job, rounds))

        def run() -> None:
            assert subprocess.run(["sim65", image], check=False).returncode == checksum

        return best_seconds(run)


def run_py65(job: str, rounds: int, checksum: int) -> float:
    cpu, data = MPU(pc=START), code(job, rounds)
    cpu.memory[START : START + len(data)] = data

    def run() -> None:
        while cpu.pc != EXIT:
            cpu.step()

    taken = seconds(run)
    assert cpu.a == checksum
    return taken
