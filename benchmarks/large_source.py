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


def write(folder: Path, dialect: str, lines: int) -> Path:
    template, parts, count = TEMPLATES[dialect], [], 0
    while count < lines:
        n = len(parts)
        comments = "".join(
            f"; Routine {n} has a comment, and this is line {k}\n" for k in range(20)
        )
        text = template.bank * (n % ROUTINES_IN_BANK == 0) + comments + template.routine
        parts.append(text.format(n=n, value=n % 256))
        count += text.count("\n")
    (folder / "large.cfg").write_text(LINK_CONFIG)
    (folder / "large.asm").write_text("".join(parts))
    return folder / "large.asm"
