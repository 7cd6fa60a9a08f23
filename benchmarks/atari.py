"""The Atari 800XL on released games and demos, against atari800's desktop program."""

import time
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import real_programs
from benchmarks.measure import Result
from benchmarks.real_programs import Peer, command_seconds

PROGRAMS = [
    # eahumada/AtariOnline
    "AtariOnline/games/decathlon.rom",
    "AtariOnline/games/joust.rom",
    # rossumur/esp_8_bit
    "esp_8_bit/data/atari800/gtia_blast.xex",
    "esp_8_bit/data/atari800/boink.xex",
    # wudsn-atari800-demos/SillyPack2k22SE, SillyPack2k22WE and SillyPack2K23WE
    "SillyPack2k22SE/atr/files/INTRO16K/GTXFTOP.xex",
    "SillyPack2k22WE/atr/files/INTRO16K/FLOATING.xex",
    "SillyPack2k22WE/atr/files/DEMO/ARSVOXEL.xex",
    "SillyPack2K23WE/atr/files/INTRO16K/GALAXY.xex",
]

CLOCKS_PER_SECOND, FRAME_CLOCKS = 1_773_447, 114 * 312
# An event recording: its heading and RANDOM's seed. Then for each frame, no key, two idle ports,
# four idle triggers, and a checksum of the picture that need not be right.
RECORDING = "Atari800 event recording, version: 1\n0\n"
IDLE_FRAME = "-1 0 7\n255\n255\n1\n1\n1\n1\n00000000\n"
WIDTH, HEIGHT = 336, 240
OPTIONS = "-config none.cfg -no-autosave-config -xl -pal -nobasic -nosound -turbo".split()
CARTRIDGE_TYPES = {0x2000: "1", 0x4000: "2"}  # of a bare dump


def atari800(refresh: int, image: Path, machine: str, seconds: int) -> float | None:
    """It draws one frame in `refresh`, and in turbo it shows at most sixty a second.

    Only the end of a recording can make it stop. It then takes a checksum of every picture, which
    is no part of emulating, so the time for that is taken off.
    """
    frames = round(seconds * CLOCKS_PER_SECOND / FRAME_CLOCKS)
    (image.parent / "idle.txt").write_text(RECORDING + IDLE_FRAME * frames)
    media = [image.name]
    if image.suffix == ".rom":
        media = ["-cart", image.name, "-cart-type", CARTRIDGE_TYPES[image.stat().st_size]]
    command = ["atari800", *OPTIONS, "-refresh", str(refresh), "-playback", "idle.txt", *media]
    taken = command_seconds(command, image.parent, SDL_VIDEODRIVER="dummy", HOME=str(image.parent))
    return taken and taken - (checksum_seconds(frames, WIDTH) - checksum_seconds(frames, 0))


def checksum_seconds(frames: int, width: int) -> float:
    rows = [bytes(width)] * HEIGHT * frames
    began = time.process_time()
    sum(map(zlib.adler32, rows))
    return time.process_time() - began


PEERS = [
    Peer("atari800", True, partial(atari800, 1)),
    # In the frames that it skips, it also finds no collisions.
    Peer("atari800, skipping frames", False, partial(atari800, 10_000)),
]


def results() -> Iterator[Result]:
    return real_programs.results("atari", PROGRAMS, PEERS)
