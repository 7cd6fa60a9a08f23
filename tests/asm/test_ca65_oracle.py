"""Generated programs give the same file as cc65's assembler and linker make of them."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

import kit

pytestmark = pytest.mark.skipif(
    not (shutil.which("ca65") and shutil.which("ld65")),
    reason="cc65, which these tests compare with, is not installed",
)

CONFIG = """
MEMORY {{
    ZP: start = $10, size = $E0, file = "";
    ROM: start = {start}, size = $3000, fill = {fill}, fillval = $EE, define = yes;
    RAM: start = $6000, size = $2000, file = "";
}}
SEGMENTS {{
    ZEROPAGE: load = ZP, type = zp;
    CODE: load = ROM, align = 16;
    DATA: load = ROM, run = RAM, align = 16, define = yes, fillval = $DD;
    RODATA: load = ROM, offset = $2000;
    BSS: load = RAM, type = bss, define = yes;
}}
"""
PRELUDE = """
.macpack generic
.macpack longbranch
.macpack cbm
.import __DATA_LOAD__, __BSS_SIZE__, __ROM_LAST__
.define TWICE(value) ((value) * 2)
.struct Point
  across .word
  .union
    down .byte 3
    deep .dword
  .endunion
  last .res 2
.endstruct
.enum Colour
  red
  green = 7
  blue
.endenum
.macro load source, index
  .local skip
  .if .match(.left(1, {source}), #)
    lda #<(.right(.tcount({source}) - 1, {source}))
  .elseif .paramcount = 2
    lda source, index
  .else
    beq skip
    lda source
  .endif
skip:
.endmacro
.macro list first, second, third
  .ifblank first
    .exitmacro
  .endif
  .byte <(first), .tcount({first}), .xmatch({first}, {second})
  list second, third
.endmacro
"""
BINARY = "+ - * & | ^ = <> < > <= >= && || .xor .bitand .and".split()
SHORT = (
    "small",
    "pointer",
    "shared1",
    "shared2",
    "Point::down",
)  # ca65 takes sums of these for bytes
ACCESSES = ["lda {}", "sta {},x", "ldx {},y", "adc {},y", "stz {}", "inc {},x", "bit {}", "jmp {}"]


class Generator:
    """One file, whose names end in `own`. It imports those that end in `other`."""

    def __init__(self, chance: random.Random, own: str, other: str) -> None:
        self.chance, self.own, self.other = chance, own, other
        self.pick = chance.choice
        self.count = 0

    def number(self) -> str:
        value = self.pick([0, 1, 2, 127, 255, 256, self.chance.randrange(0x1000)])
        return self.pick([str(value), f"${value:x}", f"%{value:b}", f"0{value:X}h"])

    def constant(self, depth: int = 3) -> str:
        if depth == 0:
            names = ["::small", "::large", "::Point::last", ".sizeof(Point)", "::Colour::blue"]
            return self.pick([self.number(), self.number(), "'q'", self.pick(names)])
        left, right = self.constant(depth - 1), self.constant(self.chance.randrange(depth))
        return self.pick(
            [
                f"{left} {self.pick(BINARY)} {right}",
                f"({left} {self.pick(BINARY)} {right})",
                f"{self.pick('-~<>^+')} {left}",
                f"({left}) {self.pick(['/', '.mod', '<<', '>>'])} {self.chance.randint(1, 9)}",
                f"{self.pick(['.min', '.max'])}({left}, {right})",
                f"{self.pick(['.loword', '.hiword', '.hibyte'])}({left})",
                f"(!{left})",
            ]
        )

    def address(self) -> str:
        names = "small large early late later pointer tail buffer * Point::down __DATA_LOAD__"
        name = self.pick([*names.split(), f"entry{self.other}", f"shared{self.other}"])
        return self.pick(
            [
                name,
                f"{name}+{self.chance.randrange(8)}",
                f"{name}+$100" if name not in SHORT else name,
                f"{self.pick('<>')}{name}",
                f"{name}&$FF",
                f"{name}/2",
                f"{name}-{name}+4",
                f".loword({self.constant(0)})",
            ]
        )

    def simple(self) -> str:
        return self.pick(
            [
                self.pick(ACCESSES).format(self.address()),
                self.pick(ACCESSES).format(self.address()),
                f"lda {self.pick(['a:pointer', 'z:later', '(pointer),y', '(later,x)', '(tail)'])}",
                f"cmp #<({self.constant()})",
                f".dword ({self.constant()}) & $7FFFFFFF",
                f"{self.pick(['.word', '.dbyt', '.lobytes', '.faraddr'])} {self.address()}",
                f'.byte "Az_@", .sprintf("%04x|%-3d", <({self.constant(1)}), {self.number()})',
                f".charmap {self.pick(['65', '113', '122'])}, {self.chance.randint(1, 255)}",
                f".res {self.chance.randrange(5)}{self.pick(['', ', $55'])}",
                f"load {self.pick(['#', ''])}{self.address()}",
                f"load {self.address()}, x",
                f"list {self.constant(0)}, {self.constant(0)}",
                f".word TWICE {self.number()}",
                f"{self.pick(['add', 'sub'])} {self.pick(['#3', 'pointer,x', 'late'])}",
                f"{self.pick(['jeq', 'jcc', 'jmi'])} {self.pick(['early', 'late', '$1234'])}",
                'scrcode "Hi [1]", 200',
                self.pick(["asl", "ror a", "inc", "dea", "phx", "rmb3 pointer", "jmp (late,x)"]),
            ]
        )

    def block(self, depth: int, length: int = 4) -> str:
        return "\n".join(self.statement(depth) for _ in range(length))

    def statement(self, depth: int) -> str:
        if depth == 0 or self.chance.random() < 0.6:
            return self.simple()
        self.count += 1
        name, simple = f"name{self.count}", self.simple()
        body = self.block(depth - 1)
        return self.pick(
            [
                f".proc {name}\ninner:\n{body}\n.endproc\n.word {name}::inner, .sizeof({name})",
                f".scope\nlda small\nsmall = 9\n{body}\n.endscope",
                f".if {self.constant()}\n{body}\n.else\n{simple}\n.endif",
                f".repeat 3, step\n.byte step * 3\n{simple}\n.endrepeat",
                f"{name}: bne @on\n@back: nop\n@on: bbr2 pointer, @back\nlda @back",
                f": bcc :++\n: {simple}\n: bra :--",
                f".pushseg\n{self.pick(['.data', '.rodata'])}\n{body}\n.popseg",
                f".org {self.pick(['$20', '$4000'])}\n{name}: lda {name}\n{simple}\n.reloc",
                f".pushseg\n.code\n.align {self.pick([2, 4, 16])}\n.popseg",
                f'.ident(.concat("{name}", "b")) = {self.address()}\nldy {name}b',
                f"{name} .set 1\n{name} .set {name} + {self.number()}\nldy {name}",
            ]
        )

    def source(self) -> str:
        return f"""{PRELUDE}
            .export entry{self.own}
            .exportzp shared{self.own}
            .import entry{self.other}
            .importzp shared{self.other}
            small = {self.chance.randrange(200)}
            large = {self.chance.randrange(256, 0x8000)}
            .zeropage
            pointer: .res 2
            shared{self.own}: .tag Point
            .bss
            buffer: .res {self.chance.randrange(300)}
            .code
            entry{self.own}:
            early:
            {self.block(2, 25)}
            late: rts
            later = $42
            .zeropage
            tail: .res 1
        """


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_program_links_to_the_same_file(seed: int, tmp_path: Path) -> None:
    chance = random.Random(seed)
    machine, system = chance.choice([("x16", "cx16"), ("65c02", "none")])
    config, paths = tmp_path / "layout.cfg", [tmp_path / "one.s", tmp_path / "two.s"]
    start, fill = chance.randrange(0x200, 0x2000), chance.choice(["yes", "no"])
    config.write_text(CONFIG.format(start=start, fill=fill))
    for path, names in zip(paths, ("12", "21"), strict=True):
        path.write_text(Generator(chance, *names).source())
        subprocess.run(["ca65", "-t", system, "--cpu", "65C02", "-W0", path], check=True)
    objects = [path.with_suffix(".o") for path in paths]
    subprocess.run(["ld65", "-C", config, "-o", tmp_path / "expected", *objects], check=True)

    program = kit.assemble(*paths, machine=machine, link_config=config)

    assert program.linked == (tmp_path / "expected").read_bytes()
