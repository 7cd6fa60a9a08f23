"""The source stack: the files, macro calls and loops that are being read."""

from collections.abc import Callable, Generator
from typing import Generic, NamedTuple, TypeVar

from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.budget import check_nesting
from beamkit_asm.source import Expansion, Origin, new_tuple


class Loop(NamedTuple):
    passes: Generator[int, None, None]  # the numbers of those to come
    begin_pass: Callable[[int], Expansion | None]
    site: Origin


class Frame:
    """A position in the lines of a file, a macro or a loop.

    Each dialect adds the lines themselves.
    """

    __slots__ = ("end", "expansion", "index", "is_in_macro", "loop", "start")

    def __init__(self, start: int, end: int) -> None:
        self.start = self.index = start
        self.end = end
        self.expansion: Expansion | None = None
        self.is_in_macro = False
        self.loop: Loop | None = None

    def close(self) -> None:
        """Called when the frame is left, at its end or before."""


F = TypeVar("F", bound=Frame)


class SourceStack(Generic[F]):
    def __init__(self, assembler: Assembler) -> None:
        self.assembler, self.budget = assembler, assembler.budget
        self.frames: list[F] = []

    def push(self, frame: F, expansion: Expansion | None = None) -> None:
        frames = self.frames
        check_nesting(len(frames))
        frame.expansion = expansion
        frame.is_in_macro |= bool(frames) and frames[-1].is_in_macro
        frames.append(frame)

    def include(self, frame: F, site: Origin) -> None:
        self.push(frame, Expansion("include", "", site))

    def call(self, frame: F, name: str, site: Origin) -> None:
        self.budget.call(self.frames[-1].is_in_macro)
        frame.is_in_macro = True
        self.push(frame, new_tuple(Expansion, ("macro", name, site)))

    def repeat(
        self,
        frame: F,
        count: int,
        begin_pass: Callable[[int], Expansion | None],
        *,
        may_end_early: bool = False,
    ) -> None:
        """`begin_pass` is given each pass's number, and sets up whatever differs in it."""
        self.push(frame)
        passes = self.budget.passes(count, may_end_early=may_end_early)
        frame.index, frame.loop = frame.end, Loop(passes, begin_pass, self.assembler.site)

    def advance(self) -> bool:
        """Call at the end of the innermost frame. Says whether a loop has begun another pass."""
        frame = self.frames[-1]
        if loop := frame.loop:
            self.assembler.origin = loop.site
            if (number := next(loop.passes, None)) is not None:
                frame.index, frame.expansion = frame.start, loop.begin_pass(number)
                return True
        self.frames.pop().close()
        return False

    def leave(self, depth: int) -> None:
        """Abandon frames until this many are left."""
        while len(self.frames) > depth:
            frame = self.frames.pop()
            if frame.loop:
                frame.loop.passes.close()
            frame.close()
