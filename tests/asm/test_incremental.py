"""A build that uses what earlier builds left must equal one that starts from nothing."""

import random
from pathlib import Path

import pytest

from beamkit_asm.core.job import Target
from beamkit_asm.dialects import DIALECTS
from beamkit_asm.files import Files
from beamkit_asm.hardware import GAME_BOY
from beamkit_asm.workspace import Workspace
from tests.fuzzing import SCALE, rounds

PARTS = ["a.inc", "b.inc", "c.inc", "d.inc", "e.inc"]

# A spaced bar is a line break. `{new}` is a name that nothing has, `{label}` is some part's first
# label, `{k}` and `{v}` are a constant and a variable of shared.inc, and `{n}` is a small number.
LINES = {
    "rgbds": r"""
        {new}:: nop | .x jr .x
        {new}: ld a, [{label}] | dw {new}, @ - {new}
        call {label} | db BANK({label}), LOW({label}), HIGH({label})
        db {k} + {n}, {v} | DEF {v} += {n}
        IF {v} > 9 | db 1, 2 | ELIF {k} == 1 | nop | ELSE | DEF {v} = {k} | ENDC
        IF DEF({label}) | db @ - {label} & 127 | ENDC
        IF DEF(FLAG) | db FLAG | ENDC
        IF DEF({label}.end) | dw {label}.end - {label} | ENDC
        IF !DEF({label}.end) | {label}.end: | ENDC
        put {n} | twice {k}
        REPT {n} | {new}\@: dw {new}\@ | ENDR | PRINTLN "{v} is {{{v}}}"
        : jr :- | jr :+ | :
        db "ab" | CHARMAP "a", {n}
        PUSHC | NEWCHARMAP {new} | CHARMAP "b", {n} | db "ab" | POPC
        OPT p{n} | ds 2
        REDEF word EQUS "{n}"
        IF DEF(word) | db word | PURGE word | ENDC
        IF !DEF(nothing) | DEF nothing EQUS "" | ENDC
        IF DEF(nothing) | db 1 nothing | ENDC
        {new}: dw {new} | PURGE {new} | nop | {new}: dw {new}
        RSSET _RS + {n} | DEF {new} RB | db LOW({new})
        SECTION "{new}", ROMX
        SECTION "{new}", ROMX[$4{n}00] | {new}: | IF {new} > $4200 | nop | ENDC
        SECTION FRAGMENT "shared", ROM0
        PUSHS | SECTION "{new}", WRAM0 | UNION | ds {n} | NEXTU | {new}: dw | ENDU | POPS
        LOAD "{new}", WRAM0 | {new}: jp {new} | ENDL
        ds ALIGN[2]
        call [[ | jp {label} | dw [[ db {v} ]] | ]]
        db DEF({label}) | dw {label}
        {new} EQU {k} | halt
        ASSERT WARN, {label} & 1
        db 255 + {n}
        INCBIN "data.bin"
        INCLUDE "leaf.inc"
    """,
    "ca65": r"""
        {new}: nop | @x: bne @x
        jsr {label} | .byte <{label}, >{label}
        .byte {k} + {n}, {v} | {v} .set ({v} + {n}) & 15
        .ifdef FLAG | .byte FLAG | .endif
        put {n}
        .repeat {n} | .word * | .endrepeat | .out "{n}"
        .proc {new} | loop: jmp loop | .endproc
        .rodata
        .code
        .pushseg | .bss | {new}: .res {n} | .popseg | lda {new}
        .assert {label} & 1, warning, "even"
        .incbin "data.bin"
        .include "leaf.inc"
    """,
    "beebasm": r"""
        .{new} NOP | BNE {new}
        JSR {label} | EQUB LO({label}), {k} + {n}
        IF FLAG | EQUB FLAG | ENDIF
        put {n} | put {k}
        FOR i, 0, {n} | EQUW P% | NEXT | PRINT {n}
        MAPCHAR 'a', {n} | EQUS "ab"
        INCBIN "data.bin"
        INCLUDE "leaf.inc"
    """,
    "mads": r"""
        {new} nop |  bne {new}
        {new} jsr {label} |  dta l({label}), {k}+{n}
        {new} |  .ifdef FLAG |  dta FLAG |  .endif
        {new} put {n}
        {new} :{n} dta a(*)
        {new} ins 'data.bin'
        {new} icl 'leaf.inc'
    """,
}
# What each part starts with, what a unit does, how a file is included, and shared.inc.
FRAMES = {
    "rgbds": (
        "{}:: nop",
        'INCLUDE "shared.inc" | SECTION "{}", ROM0',
        'INCLUDE "{}"',
        r"DEF k0 EQU {} | DEF k1 EQU {} | DEF v0 = {} | DEF v1 = 0 | MACRO put | db \1, {} | ENDM"
        r" | MACRO twice | put \1 | put \1 | ENDM",
    ),
    "ca65": (
        "{}: nop",
        '.include "shared.inc" | .global a_, b_, c_, d_, e_ ; {}',
        '.include "{}"',
        "k0 = {} | k1 = {} | v0 .set {} | v1 .set 0 | .macro put n | .byte n, {} | .endmacro",
    ),
    "beebasm": (
        ".{} NOP",
        "FLAG =? 0 ; {}",
        'INCLUDE "{}"',
        "ORG &2000 | k0 = {} | k1 = {} + {} | MACRO put n | EQUB n, {} | ENDMACRO",
    ),
    "mads": (
        "{} nop",
        "; {}",
        " icl '{}'",
        " org $2000 | k0 = {} | k1 = {}+{} |  .macro put |  dta :1,{} |  .endm",
    ),
}


class Project:
    """Two sources, which include five parts between them."""

    def __init__(self, dialect, chance):
        self.dialect, self.chance, self.names = DIALECTS[dialect], chance, 0
        self.lines = [line.strip() for line in LINES[dialect].strip().splitlines()]
        label, start, include, self.shared = FRAMES[dialect]
        self.files = {part: [label.format(f"{part[0]}_")] for part in PARTS}
        for source, parts in ("one.asm", PARTS[:3]), ("two.asm", PARTS[3:]):
            self.files[source] = [" | ".join([start.format(source), *map(include.format, parts)])]
        if not self.dialect.has_linker:
            self.files["one.asm"].insert(0, include.format("shared.inc"))
        self.defines = {}
        for edit in *[self.insert] * 20, self.change_shared, self.change_data, self.change_leaf:
            edit()

    def insert(self):
        chance, self.names = self.chance, self.names + 1
        statements = chance.choice(self.lines).format(
            new=f"new{self.names}",
            label=f"{chance.choice(PARTS)[0]}_",
            k=f"k{chance.randrange(2)}",
            v=f"v{chance.randrange(2)}",
            n=chance.randrange(1, 5),
        )
        lines = chance.choice([*self.files.values()][:7])
        lines.insert(chance.randint(min(2, len(lines)), len(lines)), statements)

    def remove(self):
        lines = self.files[self.chance.choice(PARTS)]
        if len(lines) > 1:
            del lines[self.chance.randrange(1, len(lines))]

    def add_comment(self):
        lines = self.chance.choice([*self.files.values()])
        lines[0] = f"; a comment | {lines[0]}"

    def change_shared(self):
        self.files["shared.inc"] = [self.shared.format(*self.chance.choices(range(3), k=4))]

    def change_leaf(self):
        self.files["leaf.inc"] = [" nop"] * self.chance.randint(1, 3)

    def change_data(self):
        Path("data.bin").write_bytes(self.chance.randbytes(self.chance.randrange(4)))

    def change_defines(self):
        self.defines = self.chance.choice([{}, {"FLAG": 1}, {"FLAG": 2}])

    def edit(self):
        rare = self.change_shared, self.change_leaf, self.change_data, self.change_defines
        self.chance.choice([self.insert, self.remove, self.add_comment] * 3 + [*rare])()
        texts = {name: "\n".join(lines).replace(" | ", "\n") for name, lines in self.files.items()}
        if self.chance.random() < 0.1:  # a slip, which the next edit mends
            texts[self.chance.choice([*texts])] += "\n oops 1"
        for name, text in texts.items():
            Path(name).write_text(text)

    def build(self, workspace, wants_index):
        target = Target(memory_map=GAME_BOY) if self.dialect.name == "rgbds" else Target()
        files, sources = Files(), [Path("one.asm"), Path("two.asm")]
        result = workspace.build(
            sources, self.dialect, files, self.defines, target, wants_index=wants_index
        )
        return everything_in(result) | {"inputs": files.inputs}


def everything_in(result):
    found = {"diagnostics": [*map(str, result.diagnostics)]}
    if program := result.program:
        for name in "symbols", "labels", "banks", "positions":
            found[name] = list(getattr(program, name).items())
        found["files"] = program.blocks, program.linked, program.executable, program.printed
        found["pieces"] = [
            (*piece[:2], *piece[3:], place(piece.origin)) for piece in program.pieces
        ]
    if result.index:
        found["index"] = [vars(entry) for entry in result.index.entries]
        found["inactive"] = [result.index.inactive(part) for part in PARTS]
    return found


def place(origin):
    chain = [
        (link.description, *place(link.site._replace(expansion=None))) for link in origin.chain()
    ]
    return origin.file, origin.line, origin.column, origin.text, chain


@pytest.mark.parametrize(
    ("dialect", "seed"),
    [(name, seed) for name in LINES for seed in rounds(8 if name == "rgbds" else 2)],
)
def test_a_rebuild_equals_a_cold_build(dialect, seed, save):
    project, workspace, sound = Project(dialect, random.Random(seed)), Workspace(), 0
    for _ in range(30):
        project.edit()
        rebuilt = project.build(workspace, wants_index=seed % 2 == 1)
        assert rebuilt == project.build(Workspace(), wants_index=seed % 2 == 1)
        sound += "pieces" in rebuilt
    assert sound or SCALE > 1, "the generated source never builds"
