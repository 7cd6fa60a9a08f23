"""Where the expander has got to: the open files, macros, loops and braces."""

from dataclasses import dataclass, field

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.dialects.beebasm.statements import Script
from beamkit_asm.dialects.beebasm.symbols import Scope
from beamkit_asm.limits import MAX_ITERATIONS, MAX_NESTING
from beamkit_asm.source import Expansion, Library, Origin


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


class Stack:
    def __init__(self, state: State, library: Library[Script]) -> None:
        self.state = state
        self.library = library
        self.frames: list[Frame] = []
        self.fences = [state.root]  # no label may be lifted out of the last of these scopes
        self.iterations = 0

    @property
    def origin(self) -> Origin:
        assert self.state.origin
        return self.state.origin

    def push(self, script: Script, start: int, end: int, expansion: Expansion | None) -> None:
        if len(self.frames) >= MAX_NESTING:
            raise LimitError(f"macros and includes may nest only {MAX_NESTING} deep")
        self.state.check_work()
        self.frames.append(Frame(script, start, end, expansion, self.state.scope))

    def pop(self) -> None:
        frame, self.state.is_unsure = self.frames.pop(), False
        for block in frame.blocks:
            self.state.origin = block.origin
            message = "this FOR has no NEXT" if block.loop else "this { has no }"
            self.state.report(StatementError(message))
        while self.state.scope is not frame.outer_scope:
            self.leave_scope()

    def enter_fenced_scope(self, name: str) -> None:
        self.iterations += 1
        check_iterations(self.iterations)
        self.state.check_work()
        self.state.open_scope(name)
        self.fences.append(self.state.scope)

    def leave_scope(self) -> None:
        if self.state.scope is self.fences[-1]:
            self.fences.pop()
        self.state.scope = self.state.scope.parent or self.state.root

    def open_block(self, loop: Loop | None) -> None:
        blocks = self.frames[-1].blocks
        if len(blocks) >= MAX_NESTING:
            raise LimitError(f"loops and scopes may nest only {MAX_NESTING} deep")
        blocks.append(Block(self.origin, loop))


def check_iterations(iterations: float) -> None:
    if iterations > MAX_ITERATIONS:
        raise LimitError(f"loops and macros may run only {MAX_ITERATIONS:,} times in all")
