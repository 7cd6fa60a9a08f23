"""The assembler against each native one that is on the PATH, and how it grows with the source.

For a project of your own, give its folder, which has a kit.toml, and its own build command:
    python -m benchmarks.assembler FOLDER make --clean "make tidy" --edit text.asm:12
Each edit repeats one line. All of this is done in a copy of the folder.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from functools import partial
from pathlib import Path

import kit
from beamkit_asm.garbage import garbage_collection_paused
from benchmarks import large_source
from benchmarks.measure import KIT, Result, peak_megabytes, seconds

LINES, FILES, RUNS = 38_000, 24, 7
ELITE = "elite-source-code-bbc-micro-cassette", "1-source-files/main-sources/elite-source.asm"
BUILD = [*KIT, "build"]


def results() -> Iterator[Result]:
    elite = Path(os.environ.get("KIT_SUITES", ""), ELITE[0])
    if elite.is_dir():
        with copy_of(elite):
            Path("kit.toml").write_text(f'sources = ["{ELITE[1]}"]')
            yield from against_native("Elite", f"beebasm -i {ELITE[1]}", "", [(Path(ELITE[1]), 1)])
    else:
        yield Result("Elite", None, "x", detail=f"KIT_SUITES has no {ELITE[0]}")
    for dialect in large_source.TEMPLATES:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            sources = large_source.write(Path(), dialect, 10 * LINES, FILES)
            native = large_source.native_command(dialect, sources)
            yield from against_native(dialect, native, "", [(sources[0], 3)], runs=3)
            yield from growth(dialect)


@contextmanager
def copy_of(folder: Path) -> Iterator[None]:
    with tempfile.TemporaryDirectory() as name, chdir(shutil.copytree(folder, Path(name, "copy"))):
        yield


def run(command: str | Sequence[str]) -> None:
    subprocess.run(command, shell=isinstance(command, str), check=True, capture_output=True)


def against_native(
    name: str,
    native: str,
    clean: str,
    edits: Sequence[tuple[Path, int]],
    runs: int = RUNS,
) -> Iterator[Result]:
    """Theirs and ours take turns, so that a busy moment slows them alike."""
    if not shutil.which(tool := native.split()[0]):
        yield Result(name, None, "x", detail=f"{tool} is not on the PATH")
        return

    def cold() -> tuple[float, float]:
        run(clean)
        return seconds(partial(run, BUILD)), seconds(partial(run, native))

    ours, theirs = map(min, zip(*[cold() for _ in range(runs)], strict=True))
    yield ratio(f"{name}: cold build", ours, theirs)
    in_process()
    yield ratio(f"{name}: no edit, of our cold", min(in_process() for _ in range(runs)), ours)
    for path, line in edits:
        times = [(in_process(), seconds(partial(run, native))) for _ in edited(path, line, runs)]
        yield ratio(f"{name}: edit of {path}", *map(min, zip(*times, strict=True)))


def ratio(name: str, ours: float, theirs: float) -> Result:
    return Result(name, ours / theirs, "x", detail=f"{ours:.3f} s against {theirs:.3f} s")


def in_process() -> float:
    """As `kit watch`, the fixture and sweeps build."""
    with garbage_collection_paused():
        return seconds(kit.assemble)


def edited(path: Path, line: int, times: int) -> Iterator[None]:
    """Repeats the line and takes it out again by turns, and ends with the file as it was."""
    lines = path.read_bytes().splitlines(keepends=True)
    for turn in range(times + times % 2):
        path.write_bytes(b"".join(lines[:line] + lines[line - 1 + turn % 2 :]))
        yield


def growth(dialect: str) -> Iterator[Result]:
    measures = []
    for lines in LINES, 10 * LINES:
        large_source.write(Path(), dialect, lines, 1)
        start = time.perf_counter()
        peak = peak_megabytes(BUILD)
        measures.append((time.perf_counter() - start, peak))
    for what, unit, small, large in zip(("time", "memory"), ("s", "MB"), *measures, strict=True):
        detail = f"{small:.3g} {unit} to {large:.3g} {unit}"
        yield Result(f"{dialect}: {what} at ten times the size", large / small, "x", detail=detail)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("native", help="the command that builds it with the native tools")
    parser.add_argument("--clean", default="", help="a command that makes that start afresh")
    parser.add_argument("--edit", action="append", default=[], metavar="FILE:LINE")
    given = parser.parse_args()
    edits = [(Path(file), int(line)) for file, line in (each.rsplit(":", 1) for each in given.edit)]
    name = given.folder.resolve().name
    with copy_of(given.folder):
        for result in against_native(name, given.native, given.clean, edits):
            print(result, flush=True)


if __name__ == "__main__":
    main()
