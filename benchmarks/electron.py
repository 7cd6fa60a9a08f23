"""Released programs for the Electron.

They have no peer: other emulators need a disc filing system's ROM, which the suites lack.
"""

from collections.abc import Iterator

from benchmarks import real_programs
from benchmarks.measure import Result

PROGRAMS = [
    "elite-source-code-acorn-electron/5-compiled-game-discs/elite-electron-ib-acornsoft.ssd",
    "electrobots-releases/electrobots.ssd",  # 0xC0DE6502's
    "elementum-releases/elementum.ssd",
    "Acorn-Electron-SquatM-Player/SquatM_Beeper_Engine.ssd",  # NegativeCharge's
    "Releases/Discs/BadApple.ssd",
    "Releases/Discs/Out_Run.ssd",
]


def results() -> Iterator[Result]:
    return real_programs.results("electron", PROGRAMS, ())
