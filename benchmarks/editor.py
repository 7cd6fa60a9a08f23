"""From a key to its diagnostics, through `kit lsp`, in two large public programs.

A line is typed a key at a time, so most of the builds have an error. Between keys the editor asks
for the hints of a screenful, as VS Code does.
"""

import os
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from benchmarks.assembler import ELITE, copy_of
from benchmarks.measure import Result
from tests.kit.lsp.editor import Editor, named

SCREENFUL = 60  # lines

POKERED = """
machine = "gb"
sources = ["audio.asm", "home.asm", "main.asm", "maps.asm", "ram.asm", "text.asm",
           "gfx/pics.asm", "gfx/sprites.asm", "gfx/tilesets.asm"]
link-config = "layout.link"
rgbasm = "-Q8 -P includes.asm"
rgblink = "-d"
defines = { _RED = 1 }
"""


class Case(NamedTuple):
    name: str
    folder: str  # in KIT_SUITES. pokered's own `make` must have converted its pictures.
    settings: str
    file: str
    after: str  # the line below which to type
    keys: str


CASES = [
    Case("Elite", ELITE[0], f'sources = ["{ELITE[1]}"]', ELITE[1], "\n.TT26\n", " LDA XX15+1"),
    Case(
        "pokered",
        "pokered",
        POKERED,
        "engine/battle/core.asm",
        "\nMainInBattleLoop:\n",
        " ld a, [wCurMap]",
    ),
]


def results() -> Iterator[Result]:
    for case in CASES:
        folder = Path(os.environ.get("KIT_SUITES", ""), case.folder)
        if folder.is_dir():
            with copy_of(folder):
                yield from typing(case)
        else:
            yield Result(case.name, None, "ms", detail=f"KIT_SUITES has no {case.folder}")


def typing(case: Case) -> Iterator[Result]:
    Path("kit.toml").write_text(case.settings)
    editor, start = Editor(Path.cwd(), measure=False), time.perf_counter()
    path = editor.open(Path(case.file).absolute())
    assert not editor.problems(path)
    yield Result(f"{case.name}: first diagnostics", time.perf_counter() - start, "s")
    place = editor.texts[path].index(case.after) + len(case.after)
    line = editor.texts[path].count("\n", 0, place)
    shown = types.Range(types.Position(line, 0), types.Position(line + SCREENFUL, 0))
    editor.type(path, "", "\n", place)
    to_problems, to_hints = [], []
    for offset, key in enumerate(case.keys, place):
        start = time.perf_counter()
        editor.type(path, "", key, offset)
        editor.problems(path)
        to_problems.append(1000 * (time.perf_counter() - start))
        editor.request(types.TEXT_DOCUMENT_INLAY_HINT, types.InlayHintParams(named(path), shown))
        to_hints.append(1000 * (time.perf_counter() - start))
    editor.quit()
    for what, times in ("diagnostics", to_problems), ("hints", to_hints):
        detail = f"the median of {len(times)} keys; the worst took {max(times):.0f} ms"
        median = statistics.median(times)
        yield Result(f"{case.name}: key to {what}", median, "ms", detail=detail)
