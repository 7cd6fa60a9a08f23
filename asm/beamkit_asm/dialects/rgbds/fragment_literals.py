"""Fragment literals: `[[ code ]]` where an address is due.

A line is cut so that `[[` only ends a line and `]]` only starts one. What comes before `[[` waits
for its `]]`, and is then run with a label in the literal's place.
"""

import re
from typing import NamedTuple

from beamkit_asm.core.budget import check_nesting, check_sections
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.rgbds import section_directives
from beamkit_asm.dialects.rgbds.assembly import Cursor
from beamkit_asm.dialects.rgbds.lexer import RAW_STRING, STRING
from beamkit_asm.dialects.rgbds.sections import Section
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.source import Origin

OPEN, CLOSE = "[[", "]]"
_BRACKETS = re.compile(rf"{RAW_STRING}|{STRING}|(\[\[)|(\]\])")


class Interrupted(NamedTuple):
    """A statement that a literal has interrupted."""

    text: str  # so far, ending in the literal's label
    origin: Origin


def has_brackets(text: str) -> bool:
    return (OPEN in text or CLOSE in text) and any(map(any, _BRACKETS.findall(text)))


def cut(text: str) -> list[str]:
    def broken(found: re.Match[str]) -> str:
        return f"{OPEN}\0" if found[1] else f"\0{CLOSE}" if found[2] else found[0]

    return [part for part in _BRACKETS.sub(broken, text).split("\0") if part.strip(" \t")]


class Literals:
    def __init__(self, state: State) -> None:
        self.state = state
        self.waiting: list[Interrupted] = []

    def open(self, text: str) -> None:
        state = self.state
        check_nesting(len(self.waiting))
        _begin_part(state)
        label = state.define_label(f"@{len(state.literal_parts)}")
        self.waiting.append(Interrupted(f"{text.removesuffix(OPEN)} {label} ", state.site))

    def close(self, text: str) -> Interrupted:
        """The whole statement, or as much of it as comes before another literal."""
        if not self.waiting:
            raise StatementError(f"this {CLOSE} has no {OPEN}")
        before, origin = self.waiting.pop()
        section_directives.HANDLERS["POPS"](self.state)
        return Interrupted(before + text.removeprefix(CLOSE), origin)

    def finish(self) -> None:
        for _, origin in self.waiting:
            self.state.fail(origin, f"this {OPEN} has no {CLOSE}")


@section_directives.moves_cursor
def _begin_part(state: State) -> None:
    """A literal is another part of the present section, which the linker puts after the rest."""
    output = state.destination.output
    if not output or not output.section.region.is_rom or state.destination.load:
        raise FatalError("a fragment literal must be in a ROM section, and not in a LOAD block")
    check_sections(len(state.literal_parts))
    parent = output.section
    parent.modifier = "FRAGMENT"
    part = Section(parent.name, parent.region, state.origin, "FRAGMENT", bank=parent.bank)
    state.literal_parts.append(part)
    section_directives.push_section(state)
    state.destination.output = Cursor(part, 0)
