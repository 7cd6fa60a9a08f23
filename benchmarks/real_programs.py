"""Released programs against other emulators, in emulated seconds for each second of CPU time.

`python -m benchmarks.real_programs MACHINE IMAGE...` does the same for any programs.
"""

import importlib
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from beamkit_emu.state import NEVER
from benchmarks.measure import Result
from kit.firmware import run_loop
from kit.firmware.recorded_keys import RecordedKeys
from kit.live.frame_runner import FrameRunner
from kit.live.latest_messages import PICTURE, LatestMessages
from kit.live.play.controls import Controls
from kit.live.play.playback import Playback
from kit.live.web.picture_sender import PictureSender
from kit.machine.machine import Machine
from kit.project.pipeline import build

SETTLING, TIMED = 10, 20  # emulated seconds
PATIENCE = 120  # seconds. One peer runs at the machine's true speed.
RUNS = int(os.environ.get("KIT_BENCHMARK_RUNS", 3))
MODULES = {"master": "bbc", "bbc-tube": "bbc", "gb": "game_boy", "gbc": "game_boy"}
READ_THEIR_FOLDER = {"x16"}  # their programs load files from beside the image


class Peer(NamedTuple):
    name: str
    draws: bool
    # The CPU time to run an image on a machine for some emulated seconds, from power-on.
    # It is None if the peer is not installed. The image is a copy, in a folder of its own.
    seconds: Callable[[Path, str, int], float | None]


class Speeds(NamedTuple):
    plain: float  # `machine.run`
    drawn: float  # the same with every frame drawn
    traced: float  # with handlers and hazards, as `kit run` reports
    live: float  # the page's frame loop with sound, for a tab that keeps up, never waiting
    drawing_peer: float | None
    blind_peer: float | None

    def __str__(self) -> str:
        return ", ".join(
            f"{name.replace('_', ' ')} {speed:.0f}"
            for name, speed in self._asdict().items()
            if speed
        )


def results(machine: str, names: Sequence[str], peers: Sequence[Peer]) -> Iterator[Result]:
    """`names` are paths under KIT_SUITES."""
    paths = [Path(os.environ.get("KIT_SUITES", ""), name) for name in names]
    measured = []
    for path in paths:
        if not path.exists():
            yield Result(f"{machine}: {path.name}", None, "x", detail="it is not in KIT_SUITES")
            continue
        measured.append(speeds := speeds_of(path, machine, peers))
        yield Result(f"{machine}: {path.name}", speeds.plain, "x", detail=str(speeds))
    yield from summary(machine, measured)


def summary(machine: str, measured: Sequence[Speeds]) -> Iterator[Result]:
    def result(name: str, pick: Callable, values: Iterable[float]) -> Result:
        values = list(values)
        figure, why = (pick(values), "") if values else (None, "no program or no peer was found")
        return Result(f"{machine}: {name}", figure, "x", detail=why)

    drawing = [each for each in measured if each.drawing_peer]
    plain = [each.plain / each.drawing_peer for each in drawing]
    drawn = (each.drawn / each.drawing_peer for each in drawing)
    blind = (each.plain / each.blind_peer for each in measured if each.blind_peer)
    yield result("plain to drawing peer, median", median, plain)
    yield result("plain to drawing peer, least", min, plain)
    yield result("drawn to drawing peer, median", median, drawn)
    yield result("plain to blind peer, median", median, blind)
    yield result("traced to drawn, least", min, (e.traced / e.drawn for e in measured))
    yield result("live to real time, least", min, (each.live for each in measured))


def speeds_of(path: Path, name: str, peers: Sequence[Peer]) -> Speeds:
    machine = Machine.of(build([path], {"machine": name}))
    machine.run(clocks=SETTLING * machine.model.clocks_per_second)
    start = machine.snapshot()
    frames = machine.run(clocks=TIMED * machine.model.clocks_per_second).frames

    def speed(way: Callable[[Machine, int], object]) -> float:
        taken = []
        for _ in range(RUNS):
            machine.restore(start)
            began = time.process_time()
            way(machine, frames)
            taken.append(time.process_time() - began)
        return TIMED / min(taken)

    ours = map(speed, (Machine.run, run_drawn, run_traced, run_live))
    return Speeds(*ours, *(fastest(path, name, peers, draws) for draws in (True, False)))


def run_drawn(machine: Machine, frames: int) -> None:
    run_loop.run(machine.model, machine.firmware, NEVER, machine.frame + frames)


def run_traced(machine: Machine, frames: int) -> object:
    trace = machine.run(frames, handlers=True)
    return trace.handlers, trace.hazards


def run_live(machine: Machine, frames: int) -> None:
    machine.firmware.recorded_keys = RecordedKeys()
    messages, tab = LatestMessages(), PictureSender()
    controls, runner = Controls(Playback(machine)), FrameRunner(messages)
    with runner.sound.listening():
        for _ in range(frames):
            runner.run(0, controls)
            if picture := dict(messages.unread({})).get(PICTURE):
                tab.message(picture)
                tab.note_drawn()


def fastest(path: Path, machine: str, peers: Sequence[Peer], draws: bool) -> float | None:
    found = (peer_speed(path, machine, peer) for peer in peers if peer.draws == draws)
    return max(filter(None, found), default=None)


def peer_speed(path: Path, machine: str, peer: Peer) -> float | None:
    """A short run is taken from a long one, which leaves out the time to start."""
    with tempfile.TemporaryDirectory() as folder:
        if machine in READ_THEIR_FOLDER:
            shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        copy = Path(shutil.copy(path, folder))
        short, long = (
            [peer.seconds(copy, machine, length) for _ in range(RUNS)]
            for length in (SETTLING, SETTLING + TIMED)
        )
    return None if None in short + long else TIMED / (min(long) - min(short))


def command_seconds(
    command: Sequence[str | Path], folder: Path, **environment: str
) -> float | None:
    """Its CPU time, on all its threads. None if the program is not on the PATH, or hangs."""
    if not shutil.which(command[0]):
        return None
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    options = {"env": os.environ | environment, "capture_output": True, "timeout": PATIENCE}
    try:
        subprocess.run(command, cwd=folder, **options)
    except subprocess.TimeoutExpired:
        return None
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    machine, *images = sys.argv[1:]
    module = importlib.import_module(f"benchmarks.{MODULES.get(machine, machine)}")
    names = [str(Path(image).absolute()) for image in images]
    for each in results(machine, names, getattr(module, "PEERS", ())):
        print(each, flush=True)
