"""Where the expander has got to: the open files, macros, loops and braces."""

from dataclasses import dataclass, field

from asm.dialects.beebasm.statements import Script
from asm.dialects.beebasm.symbols import Scope
from asm.dialects.beebasm.tables import Table
from asm.source import Expansion, Origin


@dataclass
class Macro:
    parameters: tuple[str, ...]
    script: Script
    start: int
    end: int
    origin: Origin
    table: Table | None


@dataclass
class Loop:
    variable: str
    value: float
    last: float
    step: float
    body: int


@dataclass
class Block:
    """An open brace, or a FOR."""

    origin: Origin
    loop: Loop | None


@dataclass(slots=True)
class Frame:
    """A file or a macro's body, and how far it has run."""

    script: Script
    index: int
    end: int
    expansion: Expansion | None
    outer_scope: Scope
    blocks: list[Block] = field(default_factory=list)

    def origin_of(self, index: int) -> Origin:
        script = self.script
        column = script.statements[index].column
        return Origin(script.source, script.lines[index], column, self.expansion)

    def continues_line(self, line: int) -> bool:
        return self.index < self.end and self.script.lines[self.index] == line
