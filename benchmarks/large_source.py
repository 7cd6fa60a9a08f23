"""Sources of any size in each dialect, shaped like a commented game: one line in three is code."""

from pathlib import Path
from typing import NamedTuple

ROUTINES_IN_BANK = 500


class Template(NamedTuple):
    bank: str
    routine: str


_6502 = """lda table{n},x
clc
adc #{value}
bcc on{n}
inc ${value:02X}
{on}
sta table{n}+1
jmp start{n}
"""
TEMPLATES = {
    "beebasm": Template(
        "CLEAR 0, &FFFF : ORG &2000\n",
        ".start{n}\n" + _6502.replace("{on}", ".on{n}") + ".table{n} EQUB {value}, LO(on{n})\n",
    ),
    "ca65": Template(
        ".org $2000\n",
        "start{n}:\n" + _6502.replace("{on}", "on{n}:") + "table{n}: .byte {value}, <on{n}\n",
    ),
    "mads": Template(
        " org $2000\n",
        "start{n}\n "
        + _6502.replace("\n", "\n ").replace(" {on}", "on{n}")
        + "\ntable{n} dta {value}, l(on{n})\n",
    ),
    "rgbds": Template(
        'SECTION "bank {n}", ROMX\n',
        "Start{n}:\nld a, [Table{n}]\nand a\nadc {value}\njr nc, .on\ninc hl\n.on\n"
        "ld [Table{n} + 1], a\njp Start{n}\nTable{n}: db {value}, LOW(Start{n})\n",
    ),
}
LINK_CONFIG = "MEMORY { ALL: start = 0, size = $1000000; } SEGMENTS { CODE: load = ALL; }\n"


MACHINES = {"beebasm": "bbc", "ca65": "6502", "mads": "atari", "rgbds": "gb"}
LINKED = "ca65", "rgbds"


def write(folder: Path, dialect: str, lines: int, files: int) -> list[Path]:
    """With a kit.toml. It is one file for a dialect that has no linker."""
    files = files if dialect in LINKED else 1
    sources = [folder / f"part{number}.asm" for number in range(files)]
    routines = lines // files // _routine(dialect, 0).count("\n")
    for number, source in enumerate(sources):
        first = number * routines
        source.write_text(
            "".join(
                TEMPLATES[dialect].bank.format(n=n) * ((n - first) % ROUTINES_IN_BANK == 0)
                + _routine(dialect, n)
                for n in range(first, first + routines)
            )
        )
    (folder / "large.cfg").write_text(LINK_CONFIG)
    settings = {"machine": MACHINES[dialect], "dialect": dialect, "output": "out.bin"}
    settings |= {"link-config": "large.cfg"} if dialect == "ca65" else {}
    table = {**settings, "sources": [source.name for source in sources]}
    (folder / "kit.toml").write_text("".join(f"{key} = {table[key]!r}\n" for key in table))
    return sources


def _routine(dialect: str, n: int) -> str:
    comments = "".join(f"; Routine {n} has a comment, and this is line {k}\n" for k in range(20))
    return comments + TEMPLATES[dialect].routine.format(n=n, value=n % 256)


def native_command(dialect: str, sources: list[Path]) -> str:
    """It assembles every file, each time."""
    if dialect not in LINKED:
        return f"beebasm -i {sources[0]}" if dialect == "beebasm" else f"mads {sources[0]}"
    assembler, linker = (
        ("ca65", "ld65 -C large.cfg") if dialect == "ca65" else ("rgbasm", "rgblink")
    )
    steps = [f"{assembler} {source} -o {source}.o" for source in sources]
    return " && ".join([*steps, f"{linker} -o native.bin {' '.join(f'{s}.o' for s in sources)}"])
