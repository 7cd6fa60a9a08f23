"""All that BASIC remembers outside the machine's memory. A snapshot holds a copy of it.

A copy does not preserve sharing, so no list or other mutable object may be referred to twice.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Value = float | bytes


class Position(NamedTuple):
    address: int
    line: int | None  # None in a line that was typed with no number


AT_PROMPT = Position(0, None)


class Line(NamedTuple):
    number: int
    start: int  # the address of its first statement
    end: int  # and that of the next line


class Place(NamedTuple):
    """What can be given a value: a variable, an array's element or some memory."""

    name: str
    offset: int | None = None
    end: int | None = None  # of a part of a string


class Array(NamedTuple):
    sizes: tuple[int, ...]
    elements: list[Value]


class Loop(NamedTuple):
    counter: Place
    limit: float
    step: float
    body: Position


class Subroutine(NamedTuple):
    returns_to: Position
    loops: int  # how many were open at the GOSUB


class Call(NamedTuple):
    """An instruction for the CPU, with the registers that it starts with."""

    address: int
    a: int = 0
    x: int = 0
    y: int = 0
    flags: int | None = None  # None leaves them as they are
    mnemonic: str = "JSR"


class Registers(NamedTuple):
    a: int
    x: int
    y: int
    flags: int

    @property
    def carry(self) -> int:
        return self.flags & 1


@dataclass
class Task:
    """A statement that is under way. It keeps its own text, which memory may lose meanwhile."""

    text: bytes
    rule: str
    address: int
    step: int = 0
    values: list[Any] = field(default_factory=list)
    replies: list[Any] = field(default_factory=list)  # to the current step's requests so far


@dataclass
class Caller:
    """A task that waits for a function, a procedure or an expression in a string."""

    task: Task
    position: Position
    kind: str  # "FN", "PROC", or "" for an expression
    arguments: tuple[Value, ...]
    saved: list[tuple[Place, Value]] = field(default_factory=list)  # values that locals hide


@dataclass
class State:
    position: Position = AT_PROMPT  # of the next statement
    task: Task | None = None
    callers: list[Caller] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    subroutines: list[Subroutine] = field(default_factory=list)
    variables: dict[str, Value] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)
    functions: dict[str, Position] = field(default_factory=dict)
    # For each line that has been looked for: its address, and how many come before it.
    found_lines: dict[int, tuple[int, int]] = field(default_factory=dict)
    data: tuple[int, int] | None = None  # the address of a line, and how many items it has given
    column: int = 0
    seed: int = 0
    programs: int = 0  # how many have been loaded
    cycles_owed: int = 0
    call: Call | None = None  # the call whose reply the task is waiting for
    unsent: bytes = b""  # for each of these, that call is made again with it in A
