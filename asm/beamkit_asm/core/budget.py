"""Keeps count of what expansion costs, so that source that runs away is refused early."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

from beamkit_asm.diagnostics import FatalError
from beamkit_asm.limits import (
    MAX_CALL_TREE,
    MAX_EXPANSION,
    MAX_INCLUDES,
    MAX_ITERATIONS,
    MAX_LINE,
    MAX_NESTING,
    MAX_OPEN_LOOP,
    MAX_OUTPUT,
    MAX_SECTIONS,
    MAX_STRING,
)

_TOO_MANY = f"loops and macros may run at most {MAX_ITERATIONS:,} times"
TOO_MUCH_TEXT = f"a source may expand to at most {MAX_EXPANSION:,} characters"

# A loop that has used this share of a limit is refused, if its passes so far suggest that it will
# exceed the limit by the margin. The margin allows for later passes that do less.
_SAMPLE = 1 / 64
_MARGIN = 2
_STEADY_SAMPLE = 1 / 8

_CHECKPOINT = 1 << 15  # characters between looks at whether the build is still wanted


@dataclass(slots=True)
class _Loop:
    count: int
    iterations: int  # the totals when it began
    characters: int
    done: int = 0
    first_pass: int = 0  # its iterations, or -1 once another pass has had a different number


class Budget:
    """For one source file with all that it includes, or for one pass."""

    def __init__(self, at_checkpoint: Callable[[], None] = lambda: None) -> None:
        self.iterations = self.characters = self.output = 0
        self._includes = self._call_tree = self._next_checkpoint = 0
        self._at_checkpoint = at_checkpoint
        self._loops: list[_Loop] = []

    def spend(self, characters: int) -> None:
        """For text that is read, made or printed."""
        self.characters += characters
        if self.characters > self._next_checkpoint:
            if self.characters > MAX_EXPANSION:
                raise FatalError(TOO_MUCH_TEXT)
            self._next_checkpoint = min(self.characters + _CHECKPOINT, MAX_EXPANSION)
            self._at_checkpoint()

    def make(self, length: int, column: int = 0) -> None:
        """Count bytes of output."""
        self.output += length
        if self.output > MAX_OUTPUT:
            check_output(self.output, column)

    def include(self) -> None:
        self._includes += 1
        if self._includes > MAX_INCLUDES:
            raise FatalError(f"a source may include files at most {MAX_INCLUDES:,} times")

    def call(self, is_in_macro: bool) -> None:
        self.iterate()
        self._call_tree = self._call_tree + 1 if is_in_macro else 0
        if self._call_tree > MAX_CALL_TREE:
            message = f"outside loops, a macro call may lead to at most {MAX_CALL_TREE:,} others"
            raise FatalError(message)

    def passes(self, count: int, *, may_end_early: bool = False) -> Generator[int, None, None]:
        """The number of each pass of a loop. Close it if the loop is left."""
        if not may_end_early and self.iterations + count > MAX_ITERATIONS:
            raise FatalError(_TOO_MANY)
        loop = _Loop(1 if may_end_early else count, self.iterations, self.characters)
        self._loops.append(loop)
        try:
            for number in range(count):
                if number == MAX_OPEN_LOOP and count > MAX_ITERATIONS:
                    raise FatalError(f"a loop this long must be left within {number:,} passes")
                self.iterate()
                if number:
                    self._call_tree = 0
                if number and not may_end_early:
                    loop.done = number
                    self._forecast()
                    self._check_steady(loop)
                yield number
        finally:
            self._loops.pop()

    def iterate(self) -> None:
        self.iterations += 1
        if self.iterations > MAX_ITERATIONS:
            raise FatalError(_TOO_MANY)

    def _check_steady(self, loop: _Loop) -> None:
        """A loop whose passes have all been alike needs no margin."""
        iterations = self.iterations - loop.iterations - 1  # but for the pass that is beginning
        if loop.done == 1:
            loop.first_pass = iterations
        elif iterations != loop.done * loop.first_pass:
            loop.first_pass = -1
        is_sampled = loop.done > 1 and iterations > _STEADY_SAMPLE * MAX_ITERATIONS
        if is_sampled and loop.iterations + loop.count * loop.first_pass > MAX_ITERATIONS:
            raise FatalError(_TOO_MANY)

    def _forecast(self) -> None:
        """Refuse a loop early, if at its rate so far it would far exceed a limit."""
        share = 0.0  # of the loop that has been done
        for loop in reversed(self._loops):
            share = (loop.done + share) / loop.count
            iterations = (self.iterations - loop.iterations) / MAX_ITERATIONS
            characters = (self.characters - loop.characters) / MAX_EXPANSION
            if max(iterations, characters) > max(_SAMPLE, _MARGIN * share):
                raise FatalError(_TOO_MANY if iterations > characters else TOO_MUCH_TEXT)


def check_nesting(depth: int, column: int = 0) -> None:
    """Before going a level deeper."""
    if depth >= MAX_NESTING:
        message = f"macros, loops, includes and scopes are nested more than {MAX_NESTING} deep"
        raise FatalError(message, column)


def check_line(length: int) -> None:
    if length > MAX_LINE:
        raise FatalError(f"a line may expand to at most {MAX_LINE:,} characters")


def check_string(length: int) -> None:
    if length > MAX_STRING:
        raise FatalError(f"a string may have at most {MAX_STRING:,} bytes")


def check_output(length: int, column: int = 0) -> None:
    if length > MAX_OUTPUT:
        raise FatalError(f"a build may make at most {MAX_OUTPUT >> 20} MiB", column)


def check_sections(count: int, column: int = 0) -> None:
    """Before opening another."""
    if count >= MAX_SECTIONS:
        raise FatalError(f"a build may have at most {MAX_SECTIONS:,} sections", column)
