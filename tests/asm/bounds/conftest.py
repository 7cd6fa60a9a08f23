import pytest

import kit

GAME_BOY = 'SECTION "code", ROM0[$200]\nf:\n'


@pytest.fixture
def bound(assemble):
    """The bounds of `f`. A bar in the source stands for a new line."""

    def bound(source, machine="bbc", label="f"):
        text = source.replace("|", "\n ")
        if machine == "gb":
            return kit.bounds(assemble(GAME_BOY + " " + text, machine="gb"), label)
        program = assemble(f"ORG &2000\n.f {text}", machine=machine, dialect="beebasm")
        return kit.bounds(program, label)

    return bound
