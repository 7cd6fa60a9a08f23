"""A statement that is parsed by the plan for its shape must come out as lark would have it."""

import random
from functools import partial

import pytest

from beamkit_asm.core.caches import Caches
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm import syntax as beebasm
from beamkit_asm.dialects.mads import syntax as mads
from beamkit_asm.dialects.rgbds import syntax as rgbds
from tests.fuzzing import rounds

LEAVES = """a x Y A hl nz c b e5 name Name_2 lo% s$ AND ORG mod IFx LDA set sin BANK ALIGN EQU rb
    UNION .local a.b ?t @ 0 7 12 1e5 1.5 0x1F $1F $G &1F %101 4294967296
    "" "s" "a,b" 'c' '' 'it' '"'
""".split()
# Each underscore becomes one of the leaves.
SHAPES = {
    beebasm.GRAMMAR: {
        "statement": "_|_ _|_ #_|_ _,_|_ (_),_|._|.^_|_ = _|_=_+_|EQUB _, _|_ _ _ _|EQUB __|LDA _._"
        "|EQUB 1e+_|EQUB _(_)|FOR _, _, _|EQUB _%_|_ _=_",
        "arguments": " _| _, _|_ + _",
    },
    rgbds.GRAMMAR: {
        "operands": " _| _, _| _, [_]| [_+_], _| _ + _| !_| _(_)| __",
        "arguments": " _| _, _| _[_]| #_| `_| _ % _| _._| _&_| ___",
        "definition": " _ _ _| _ = _| _ _",
        "section": ' _ "s", _| _, _[_], _[_]',
    },
    mads.GRAMMAR: {
        "operand": " _| #_| _,_| (_),_| _:_| <_| _,_+| _+_| @+_",
        "data": " _| _,_| _(_)| __| _ _| _*| _+_| _*_| ._ _| _[_]._| _ .or _",
        "file": " _| _,_",
    },
}


def plain(tree):
    if isinstance(tree, partial):
        return tree.args
    if isinstance(tree, tuple | list):
        return [*map(plain, tree)]
    names = [name for kind in type(tree).__mro__ for name in getattr(kind, "__slots__", ())]
    if names:
        return type(tree), [plain(getattr(tree, name)) for name in names]
    return getattr(tree, "__qualname__", tree)


def outcome(parse, text, start):
    try:
        return plain(parse(text, start))
    except StatementError as error:
        return error.message, error.column


@pytest.mark.parametrize("grammar", SHAPES, ids=lambda grammar: grammar.path.parent.name)
def test_a_plan_gives_what_lark_does(grammar):
    chance, by_plan = random.Random(1), grammar.parser(Caches())
    for start, shapes in SHAPES[grammar].items():
        for shape in shapes.split("|") * len(rounds(300)):
            text = "".join(chance.choice(LEAVES) if each == "_" else each for each in shape)
            assert outcome(by_plan, text, start) == outcome(grammar.parse, text, start), text
