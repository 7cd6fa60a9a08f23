"""Sources and helpers for the tests of `kit init`."""

import tomllib
from pathlib import Path

from kit.learning.learn import learn

GAME = 'ORG &2000 : .start LDA #LIVES : RTS : INCBIN "art.bin" : SAVE "GAME", start, P%'
LOADER = 'ORG &2000 : RTS : SAVE "LOADER", &2000, P%'
CONFIGURATION = """
    MEMORY { ROM: start = $8000, size = 16; }
    SEGMENTS { CODE: load = ROM; }
"""
HEADER = 'SECTION "Header", ROM0[$100]\njp Start\nds $150 - @, 0\n'


def init(*command, output=None):
    outcome = learn(command, output, None)
    assert (outcome.errors, outcome.difference) == ((), "")
    return tomllib.loads(Path("kit.toml").read_text())


def makefile(save, text):
    save("Makefile", save("Makefile", text).read_text().replace("    ", "\t").encode())


def comments():
    return Path("kit.toml").read_text().replace("\n# ", " ")


def files():
    return {path.as_posix() for path in Path().rglob("*") if path.is_file()}
