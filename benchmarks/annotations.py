"""How the time of a build grows with its annotations, of each kind and on each CPU."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import kit
from benchmarks.measure import Result, seconds

FEW, MANY = 250, 1000

# Each program is a head, then a part that is repeated with {n} as its number, then a tail.
# A bar starts a line.
MOS_6502 = {
    "@cycles": (
        "main:",
        "jsr r{n}|jmp :++|r{n}: ; @cycles <= 99|ldx #3|: sta $70,x|dex|bne :-|rts|:",
        "jmp main",
    ),
    "@cycles in handlers": (
        "",
        "r{n}: ; @cycles <= 99|lda #>r{n}|sta $205|jsr common|inc $70|rti",
        "common: inc $71|rts",
    ),
    "@cycles in scopes": (
        "",
        ".proc r{n} ; @cycles <= 99|lda #>table|sta $71|rts|table: .byte 1|.endproc",
        "",
    ),
    "@loop": ("main: ; @cycles <= 99000", ": bit $FE4D|bpl :- ; @loop 4", "rts"),
    "@loop in one loop": ("main:", ": bit $FE4D|bpl :- ; @loop 4", "jmp main"),
    "@targets": (
        "",
        "r{n}: ; @cycles <= 99|jmp ($70) ; @targets t{n}, os|t{n}: sta $70|rts",
        "",
    ),
    "@intended": ("", "sta $FE21 ; @intended mid-line-write", "rts"),
}
SM83 = {
    "@cycles": (
        "Main:",
        "call R{n}|jr :++|R{n}: ; @cycles <= 200|ld b, 3|: ld [hl+], a|dec b|jr nz, :-|ret|:",
        "jp Main",
    ),
    "@cycles in handlers": (
        "",
        "R{n}: ; @cycles <= 200|ld [$C000], a|call Common|reti",
        "Common: ld [$C001], a|ret",
    ),
    "@loop": ("Main: ; @cycles <= 999000", ": ldh a, [$FF41]|rrca|jr c, :- ; @loop 4", "ret"),
    "@loop in one loop": ("Main:", ": ldh a, [$FF41]|rrca|jr c, :- ; @loop 4", "jp Main"),
    "@targets": ("", "R{n}: ; @cycles <= 99|jp hl ; @targets T{n}|T{n}: ret", ""),
    "@intended": ("", "ldh [$FF47], a ; @intended mid-line-write", "ret"),
}
MACHINES = {"6502": ("", MOS_6502), "65c02": ("", MOS_6502), "gb": ('SECTION "a", ROM0', SM83)}


def results() -> Iterator[Result]:
    for machine, (start, programs) in MACHINES.items():
        for name, (head, part, tail) in programs.items():
            parts = [part.format(n=n) for n in range(MANY)]
            few = build_seconds(machine, [start, head, *parts[:FEW], tail])
            many = build_seconds(machine, [start, head, *parts, tail])
            growth, detail = many / few / (MANY / FEW), f"{MANY:,} take {many:.2f} s"
            yield Result(f"{machine} {name}: over linear", growth, "x", detail=detail)


def build_seconds(machine: str, parts: list[str]) -> float:
    """Each build is of a new file, so that none can reuse another's work."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{run}.s") for run in range(3)]
        for path in paths:
            path.write_text("\n".join(parts).replace("|", "\n"))
        return min(seconds(partial(kit.assemble, path, machine=machine)) for path in paths)
