"""The source stack: the files, macro calls, loops and braces that are open."""

from collections.abc import Generator
from dataclasses import dataclass

from beamkit_asm.core import stack
from beamkit_asm.core.budget import check_nesting
from beamkit_asm.dialects.beebasm.lexer import Script, script_of
from beamkit_asm.dialects.beebasm.state import State
from beamkit_asm.dialects.beebasm.symbols import Scope
from beamkit_asm.source import Origin, SourceFile


@dataclass
class Loop:
    """A FOR loop. It cannot be a frame, since it ends at whichever NEXT is run first."""

    variable: str
    named_at: Origin | None
    value: float
    last: float
    step: float
    body: int
    passes: Generator[int, None, None] | None = None  # from the budget, which enforces limits


@dataclass
class Block:
    """An open brace, or a FOR."""

    origin: Origin
    loop: Loop | None


class Frame(stack.Frame):
    __slots__ = ("blocks", "outer_scope", "script")

    def __init__(self, script: Script, start: int, end: int, outer_scope: Scope) -> None:
        super().__init__(start, end)
        self.script, self.outer_scope = script, outer_scope
        self.blocks: list[Block] = []

    def origin_of(self, index: int) -> Origin:
        script = self.script
        column = script.statements[index].column
        return Origin(script.source, script.lines[index], column, self.expansion)

    def continues_line(self, line: int) -> bool:
        """Whether the next statement is on this line."""
        return self.index < self.end and self.script.lines[self.index] == line


class Stack(stack.SourceStack[Frame]):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.state = state
        self.barriers = [state.root]  # the scopes of macros and loops, which `.^label` cannot leave

    def frame_of(self, source: SourceFile) -> Frame:
        caches = self.state.job.caches
        script = caches.per_file(source, script_of, caches)
        return Frame(script, 0, len(script.statements), self.state.scope)

    def end_frame(self, frame: Frame) -> None:
        self.state.is_provisional = False
        for block in frame.blocks:
            message = "this FOR has no NEXT" if block.loop else "this { has no }"
            self.state.fail(block.origin, message)
        while frame.blocks:
            self.close_block()
        while self.state.scope is not frame.outer_scope:
            self.leave_scope()
        self.advance()

    def enter_barrier_scope(self, name: str, loop_name: str = "") -> None:
        self.state.open_scope(name, loop_name)
        self.barriers.append(self.state.scope)

    def leave_scope(self) -> None:
        if self.state.scope is self.barriers[-1]:
            self.barriers.pop()
        if self.state.scoped_labels:
            self.state.scoped_labels.close_scope()
        self.state.scope = self.state.scope.parent or self.state.root

    def open_block(self, loop: Loop | None) -> None:
        check_nesting(len(self.frames[-1].blocks))
        self.frames[-1].blocks.append(Block(self.state.site, loop))

    def close_block(self) -> Block:
        block = self.frames[-1].blocks.pop()
        if block.loop and block.loop.passes:
            block.loop.passes.close()
        return block
