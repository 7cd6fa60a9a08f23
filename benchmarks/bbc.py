"""Released programs for the Model B, the Master and the second processor, against beebjit."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import real_programs
from benchmarks.measure import KIT, Result, peak_megabytes
from benchmarks.real_programs import Peer, command_seconds

LONG_RUN = 100_000  # frames
CLOCKS_PER_SECOND = 2_000_000

BITSHIFTERS = "bitshifters.github.io/content"
DISCS = "5-compiled-game-discs"
PROGRAMS = {
    "bbc": [
        f"elite-source-code-bbc-micro-cassette/{DISCS}/elite-cassette-sth.ssd",
        "beebjit/test/demos/RallyX.ssd",
        "jsw2021/JSW.ssd",  # TobyLobster's
        "bbc-micro-3d/demo.ssd",  # simondotm's
        f"{BITSHIFTERS}/bs-badappl.dsd",
        f"{BITSHIFTERS}/proxima-beep.ssd",
        f"{BITSHIFTERS}/tb-tobach.ssd",
        f"{BITSHIFTERS}/tyb-enjoy.ssd",
    ],
    "master": [
        f"{BITSHIFTERS}/alien-daydream.ssd",
        f"{BITSHIFTERS}/bs-patarty.ssd",
        f"{BITSHIFTERS}/bs-sotc.ssd",
        f"{BITSHIFTERS}/crtc-beebnyan.ssd",
        f"{BITSHIFTERS}/crtc-mode-infinity.ssd",
        f"{BITSHIFTERS}/TheMaster-Demo128.ssd",
    ],
    "bbc-tube": [
        f"elite-source-code-6502-second-processor/{DISCS}/elite-6502sp-executive.ssd",
        f"elite-source-code-6502-second-processor/{DISCS}/elite-6502sp-from-source-disc.ssd",
    ],
}

BEEBJIT_MACHINES = {"bbc": "-swram 4 -swram 5 -swram 6 -swram 7", "master": "-master"}
# It makes pixels only if it has a frame to save. This one never comes.
DRAWING = f"-frame-cycles {1 << 60} -opt video:always-render"


def beebjit(options: str, image: Path, machine: str, seconds: int) -> float | None:
    """It has no second processor, and looks for its ROMs in the folder of its source."""
    source = Path(os.environ.get("KIT_SUITES", ""), "beebjit")
    if machine not in BEEBJIT_MACHINES or not source.exists():
        return None
    options += f" {BEEBJIT_MACHINES[machine]} -cycles {seconds * CLOCKS_PER_SECOND}"
    command = f"beebjit -headless -fast -accurate -autoboot {options} -disc"
    return command_seconds([*command.split(), image], source)


PEERS = [
    Peer("beebjit", True, partial(beebjit, DRAWING)),
    Peer("beebjit", False, partial(beebjit, "")),
]


def results() -> Iterator[Result]:
    for machine, names in PROGRAMS.items():
        yield from real_programs.results(machine, names, PEERS)
    run = [*KIT, "run", "elite-split", "--frames"]
    short, long = (peak_megabytes([*run, str(frames)]) for frames in (50, LONG_RUN))
    detail = f"{short:.0f} MB after 50 frames"
    yield Result(f"peak memory after {LONG_RUN:,} frames", long, "MB", detail=detail)
