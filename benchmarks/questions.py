"""How long a question about a run takes, and a scene, in multiples of the run itself."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import kit
from benchmarks import atari, bbc, game_boy, x16
from benchmarks.measure import Result, best_seconds
from kit.project import samples

FRAMES = 1000
SCENE = f'def play(machine):\n    for _ in range({FRAMES} // 2):\n        machine.press("SPACE")\n'


RELEASED = [  # each machine's first, under KIT_SUITES
    ("bbc", bbc.PROGRAMS["bbc"][0]),
    ("master", bbc.PROGRAMS["master"][0]),
    ("atari", atari.PROGRAMS[0]),
    ("gb", f"database/entries/{game_boy.PROGRAMS['gb'][0]}"),
    ("x16", f"sdcard/sdcard_root/{x16.PROGRAMS[0]}"),
]
# Each overlay is copied to one address in its turn, and runs there for a few frames.
LOADER = "LDX #0 : .load{0} LDA &3000+{0}*256,X : STA &2F00,X : INX : BNE load{0} : JSR &2F00\n"
OVERLAY = """ORG &2F00 : LDY #40 : .top{0} FOR n, 1, 40 : {1} #{0} : NEXT
DEX : BNE top{0} : DEY : BNE top{0} : RTS
COPYBLOCK &2F00, P%, &3000+{0}*256 : CLEAR &2F00, &3000
"""


def results() -> Iterator[Result]:
    yield from of_a_sample()
    with TemporaryDirectory() as folder:
        for count in 1, 20:
            yield from profiles(f"{count} overlays", with_overlays(count, Path(folder)))
    for name, image in RELEASED:
        path = Path(os.environ.get("KIT_SUITES", ""), image)
        if not path.exists():
            yield Result(f"{name}: {path.name}", None, "x", detail="it is not in KIT_SUITES")
            continue
        machine = kit.boot(path, machine=name)
        machine.run(FRAMES // 2)
        yield from profiles(f"{name}: {path.name}", machine)


def with_overlays(count: int, folder: Path) -> kit.Machine:
    work = "LDA ADC EOR ORA AND".split()
    source = "".join(OVERLAY.format(index, work[index % len(work)]) for index in range(count))
    source += "ORG &2000 : .start\n" + "".join(map(LOADER.format, range(count)))
    source += f'JMP start\nSAVE "MAIN", &2000, &3000+{count}*256, start\n'
    (folder / "main.asm").write_text(source)
    return kit.boot(folder / "main.asm", machine="bbc")


def profiles(name: str, machine: kit.Machine) -> Iterator[Result]:
    """Each with the run that `kit run` makes, as a multiple of that run."""
    start = machine.snapshot()

    def run(handlers: bool) -> kit.Trace:
        machine.restore(start)
        return machine.run(FRAMES // 2, handlers=handlers)

    reported, trace = best_seconds(lambda: run(True), 3), run(False)
    with TemporaryDirectory() as folder:
        questions = {
            "all costs": trace.costs,
            "a profile": lambda: trace.save_profile(Path(folder, "calls.json")),
        }
        for title, question in questions.items():
            taken = 1 + best_seconds(question, 2) / reported
            yield Result(f"{name}: {title}", taken, "x")


def of_a_sample() -> Iterator[Result]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        samples.copy("elite-split", folder)
        (folder / "scenes").mkdir(exist_ok=True)
        (folder / "scenes/long.py").write_text(SCENE)
        plain = best_seconds(lambda: kit.boot(folder).run(FRAMES), 3)
        trace = kit.boot(folder).run(FRAMES)
        questions = {
            "a scene of short presses": lambda: kit.boot(folder, scene="long"),
            "routine": lambda: trace.routine("fly"),
            "writes": lambda: trace.writes(0xFE21),
            "loop": lambda: trace.loop("idle"),
            "span": lambda: trace.span("fly", "idle"),
            "a loop's worst pass": trace.loop("idle").compare,
            "a routine's costs": trace.routine("fly").costs,
            "all costs": trace.costs,
            "a profile": lambda: trace.save_profile(folder / "calls.json"),
        }
        for title, question in questions.items():
            yield Result(f"elite-split: {title}", best_seconds(question, 3) / plain, "x")
