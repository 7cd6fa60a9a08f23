"""Released Commander X16 programs, against `x16emu`, which finds its rom.bin beside itself."""

import os
import pty
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks import real_programs
from benchmarks.measure import Result
from benchmarks.real_programs import Peer

FRAMES_A_SECOND = 8_000_000 / 134_400
PROGRAMS = (  # in cx16forum/sdcard, and all moving with no key
    "DEMOS/8BITDANCE/8BITDANCE.PRG",
    "DEMOS/SONIC/SONIC.PRG",
    "DEMOS/KEFRENBARS.PRG",
    "DEMOS/COBRAMK3O5K.PRG",
    "GAMES/QUARX/QUARX.PRG",
    "GAMES/SCUMBOTRON/SCUMBOTRON.PRG",
)


def results() -> Iterator[Result]:
    paths = [f"sdcard/sdcard_root/{name}" for name in PROGRAMS]
    yield from real_programs.results("x16", paths, PEERS)


def x16emu_seconds(image: Path, machine: str, seconds: int, options: list[str]) -> float | None:
    """It has no limit of frames, but logs its load after each: to a terminal, without delay."""
    if not shutil.which("x16emu"):
        return None
    command = ["x16emu", "-prg", image.name, "-run", "-sound", "none", "-log", "S", *options]
    ours, theirs = pty.openpty()
    headless = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    peer = subprocess.Popen(command, cwd=image.parent, env=headless, stdout=theirs, stderr=theirs)
    os.close(theirs)
    with os.fdopen(ours, "rb") as log:
        try:
            frames = (line for line in log if line.startswith(b"Load"))
            next(islice(frames, round(seconds * FRAMES_A_SECOND), None))
        finally:
            peer.kill()
    _, peer.returncode, usage = os.wait4(peer.pid, 0)
    return usage.ru_utime + usage.ru_stime


PEERS = (
    Peer("x16emu", True, partial(x16emu_seconds, options=[])),  # it sleeps, which is not counted
    Peer("x16emu", False, partial(x16emu_seconds, options=["-warp"])),  # it draws one frame in 64
)
