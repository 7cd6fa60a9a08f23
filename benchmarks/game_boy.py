"""Released Game Boy programs, against PyBoy and binjgb's headless `binjgb-tester`."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import real_programs
from benchmarks.measure import Result
from benchmarks.real_programs import Peer, command_seconds

FRAMES_A_SECOND = 4_194_304 / 70_224
PROGRAMS = {  # in gbdev/database: four demos and two games for each, all moving with no button
    "gb": (
        "skinke/jml-skin.gb",
        "gejmbaj/gejmboj.gb",
        "terminator-2/T2.gb",
        "big-scroller/Bc.gb",
        "into-the-blue/into-the-blue.gb",
        "dumblin-dungeon/Dumblin Dungeon (GB).gb",
    ),
    "gbc": (
        "vectrony/vectrony.gbc",
        "merry-christmas-sack/xmas.gb",
        "thing/Thing.gbc",
        "cpl-gbc-intro-1/cpl-gbc-intro-1.gbc",
        "kolobok-zoom-2/KOLOBOK ZOOM 2 (PD) [C].gbc",
        "galaxia/galaxia.gbc",
    ),
}


def results() -> Iterator[Result]:
    for machine, names in PROGRAMS.items():
        paths = [f"database/entries/{name}" for name in names]
        yield from real_programs.results(machine, paths, PEERS)


def pyboy_seconds(image: Path, machine: str, seconds: int, draws: bool) -> float | None:
    try:
        from pyboy import PyBoy
    except ImportError:
        return None
    peer = PyBoy(
        str(image), window="null", sound_emulated=False, cgb=machine == "gbc", log_level="ERROR"
    )
    peer.set_emulation_speed(0)
    frames, began = round(seconds * FRAMES_A_SECOND), time.process_time()
    for count in [1] * frames if draws else [frames]:  # a tick draws only its last frame
        peer.tick(count, draws)
    taken = time.process_time() - began
    peer.stop(save=False)
    return taken


def binjgb_seconds(image: Path, machine: str, seconds: int) -> float | None:
    options = ["--frames", str(round(seconds * FRAMES_A_SECOND))]
    options += ["--force-dmg"] if machine == "gb" else []
    return command_seconds(["binjgb-tester", *options, image], image.parent)


PEERS = (
    Peer("PyBoy", True, partial(pyboy_seconds, draws=True)),
    Peer("PyBoy", False, partial(pyboy_seconds, draws=False)),
    Peer("binjgb", True, binjgb_seconds),
)
