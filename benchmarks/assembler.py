"""The assembler against each native one that is on the PATH, and how it grows with the source.

For a source of your own, run this in the folder that its paths start from:
    python -m benchmarks.assembler DIALECT SOURCE [LINK_CONFIG]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

from benchmarks import large_source
from benchmarks.measure import KIT, Result, peak_megabytes, seconds
from kit import platforms
from kit.project.build import build
from kit.watch.session import garbage_collection_paused

LINES, RUNS = 38_000, 9
ELITE = "elite-source-code-bbc-micro-cassette", "1-source-files/main-sources/elite-source.asm"


def results() -> Iterator[Result]:
    elite = Path(os.environ.get("KIT_SUITES", ""), ELITE[0])
    if elite.is_dir():
        with chdir(elite):
            yield from against_native("beebasm", Path(ELITE[1]), None, targets=(8, 1))
    else:
        yield Result("Elite", None, "x", detail=f"KIT_SUITES has no {ELITE[0]}")
    for dialect in large_source.TEMPLATES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            config = Path("large.cfg") if dialect == "ca65" else None
            yield from against_native(dialect, large_source.write(Path(), dialect, LINES), config)
            yield from growth(dialect, config)


def native_commands(dialect: str, source: Path, config: Path | None) -> list[list[str | Path]]:
    layout = ["-C", config] if config else ["-t", "none"]
    return {
        "beebasm": [["beebasm", "-i", source]],
        "ca65": [["ca65", source, "-o", "out.o"], ["ld65", *layout, "out.o", "-o", "out.bin"]],
        "mads": [["mads", source, "-o:out.xex"]],
        "rgbds": [["rgbasm", source, "-o", "out.o"], ["rgblink", "out.o", "-o", "out.gb"]],
    }[dialect]


def options_for(dialect: str, config: Path | None) -> dict[str, str]:
    machine = "6502" if dialect == "ca65" else platforms.by_dialect(dialect).name
    return {"machine": machine, "dialect": dialect} | (
        {"link_config": str(config)} if config else {}
    )


def kit_command(source: Path, options: dict[str, str]) -> list[str | Path]:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    output = [] if options["dialect"] == "beebasm" else ["-o", "out.bin"]
    return [*KIT, "build", source, *flags, *output]


def run_all(commands: list[list[str | Path]]) -> None:
    for command in commands:
        subprocess.run(command, check=True, capture_output=True)


def against_native(
    dialect: str,
    source: Path,
    config: Path | None,
    targets: tuple[float | None, ...] = (None, None),
) -> Iterator[Result]:
    """The three take turns, so that a busy moment slows them alike."""
    name, options = f"{dialect}, {source.name}", options_for(dialect, config)
    native = native_commands(dialect, source, config)
    if not all(shutil.which(command[0]) for command in native):
        yield Result(name, None, "x", detail=f"{native[0][0]} is not on the PATH")
        return
    with tempfile.TemporaryDirectory() as copy, chdir(copied(source, options, Path(copy))):
        actions = partial(run_all, native), partial(run_all, [kit_command(source, options)])
        times = [[*map(seconds, actions), rebuild(source, options, run)] for run in range(RUNS)]
    peer, *ours = map(min, zip(*times, strict=True))
    for what, taken, target in zip(("cold build", "rebuild"), ours, targets, strict=True):
        detail = f"{taken:.3f} s against {peer:.3f} s"
        yield Result(f"{name}: {what}", taken / peer, "x", under=target, detail=detail)


def copied(source: Path, options: dict[str, str], folder: Path) -> Path:
    """What the build reads, so that the edits and the outputs leave the original alone."""
    built = build([source], options)
    for file in built.program.files:
        (folder / file.name).parent.mkdir(parents=True, exist_ok=True)
    for path, data in built.files.inputs.items():
        if data is not None:
            copy = folder / path.resolve().relative_to(Path.cwd())
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(data)
    return folder


def rebuild(source: Path, options: dict[str, str], run: int) -> float:
    """A new first line moves every other. `kit watch` builds like this, in its own process."""
    keyword = "DEF " if options["dialect"] == "rgbds" else ""
    source.write_bytes(f"{keyword}edit{run} = {run}\n".encode() + source.read_bytes())
    with garbage_collection_paused():
        return seconds(lambda: build([source], options))


def growth(dialect: str, config: Path | None) -> Iterator[Result]:
    measures = []
    for lines in LINES, 10 * LINES:
        command = kit_command(
            large_source.write(Path(), dialect, lines), options_for(dialect, config)
        )
        start = time.perf_counter()
        peak = peak_megabytes(command)
        measures.append((time.perf_counter() - start, peak))
    for what, unit, small, large in zip(("time", "memory"), ("s", "MB"), *measures, strict=True):
        detail = f"{small:.3g} {unit} to {large:.3g} {unit}"
        yield Result(
            f"{dialect}: {what} at ten times the size", large / small, "x", under=11, detail=detail
        )


if __name__ == "__main__":
    dialect, source, *config = sys.argv[1:]
    for result in against_native(dialect, Path(source), Path(config[0]) if config else None):
        print(result)
