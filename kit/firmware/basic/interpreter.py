"""Runs statements until one needs the CPU, and goes on from there when the CPU comes back.

A step that needs the machine makes a *request*, such as `call`, which suspends it. When the reply
has come, the step is run again from its start, and each earlier request gets its recorded reply at
once. So a step reads as straight code, and yet its progress is plain data that a snapshot can hold.
A step must change nothing before its last request, except through `once`.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NoReturn, TypeVar, cast

from beamkit_asm.location import NO_BANK
from beamkit_asm.source import Origin
from beamkit_emu.model import Model
from beamkit_emu.system import MISSING_ROM, note_unemulated
from beamkit_emu.tracing.marks import IS_STAND_IN
from kit.errors import RunError
from kit.firmware.basic import driver
from kit.firmware.basic.compiler import Compiler
from kit.firmware.basic.errors import BasicError, GrammarError
from kit.firmware.basic.state import (
    Call,
    Caller,
    Line,
    Place,
    Position,
    Registers,
    State,
    Task,
    Value,
)

S = TypeVar("S", bound=State)
T = TypeVar("T")

# Statements run in batches, so what they do to RAM may be this early, in seconds.
BATCH = 0.005
MOST_CALLERS = 2000
ERROR_CYCLES = 1000
MANTISSA_BITS, LEAST_EXPONENT, GREATEST_EXPONENT = 32, -127, 127


class Suspension(Exception):  # noqa: N818
    """The present step cannot go on yet."""


class Interpreter(ABC, Generic[S]):
    """A new one is made for each trap, so all that it remembers is in `model.language`."""

    compiler: ClassVar[Compiler]
    errors: ClassVar[Mapping[str, tuple[int, str]]]  # by cause: the number and the text
    ram_end: ClassVar[int]  # from here up, only the CPU can say what an access does
    missing_rom: ClassVar[range] = range(0)  # besides the system's `substituted_rom`
    cycles_per_second: ClassVar[int]
    true: ClassVar[int] = -1
    most_loops: ClassVar[int]
    most_subroutines: ClassVar[int]
    has_one_stack: ClassVar[bool] = True  # for both loops and subroutines

    def __init__(
        self, model: Model[Any], labels: Mapping[str, int], listing: Mapping[int, Origin]
    ) -> None:
        self.model, self.labels, self.listing = model, labels, listing
        self.state = cast(S, model.language or State())
        self._requests_made = 0

    def begin(self, state: S, function: str, text: bytes = b"") -> None:
        """Start afresh with one of the dialect's functions, when the CPU next runs."""
        self.model.language = self.state = state
        self.continue_with(function, text)
        self.model.state.cpu.pc = self.labels["trap_basic"]

    def continue_with(self, function: str, text: bytes = b"") -> None:
        """Run one of the dialect's functions next, such as `prompt`, in place of a statement."""
        self.state.task = Task(text, function, 0)

    def resume(self) -> None:
        """Carry on after the CPU has returned to the trap."""
        state = self.state
        if state.call and state.unsent:
            self._start_call(state.call._replace(a=state.unsent[0]))
            state.unsent = state.unsent[1:]
            return
        if state.call and state.task:
            state.task.replies.append(driver.reply(self.model))
        state.call = None
        while state.call is None:
            try:
                self._run()
            except Suspension:
                pass
            except BasicError as error:
                self.fail(error)
            except GrammarError as error:
                self.fail(self.error(str(error) if str(error) in self.errors else "syntax"))
            except ZeroDivisionError:
                self.fail(self.error("division by zero"))
            except OverflowError:
                self.fail(self.error("too big"))

    def _run(self) -> None:
        state, batch = self.state, self.cycles_per_second * BATCH
        while state.task or state.cycles_owed < batch:
            task = state.task = state.task or self.next_task()
            self._perform(task)
            if state.task is task:
                state.task = None
        self._start_call(Call(self.labels["basic_return"]))

    def _perform(self, task: Task) -> None:
        code, values = self.compiler.compile(task.text, task.rule), task.values
        if not task.step and not task.replies:
            self.state.cycles_owed += code.cycles
            self.state.position = Position(self.after(task, code.length), self.state.position.line)
        for function, count, types, constant in code.steps[task.step :]:
            if function:
                first, self._requests_made = len(values) - count, 0
                arguments = values[first:]
                for index, kind in types:
                    arguments[index] = self.converted(arguments[index], kind)
                constant = function(self, *arguments)
                del values[first:], task.replies[:]
            values.append(constant)
            task.step += 1

    def spend(self, part: str, count: int = 1) -> None:
        self.state.cycles_owed += count * self.compiler.cycles[part]

    def after(self, task: Task, length: int) -> int:
        """The next statement's address, once `length` bytes of a task have been parsed."""
        return task.address + length

    def _start_call(self, call: Call) -> None:
        driver.start(self.model, self.labels, call, self.state.cycles_owed)
        self.state.call, self.state.cycles_owed = call, 0

    # Requests

    def _has_reply(self) -> bool:
        self._requests_made += 1
        return self._requests_made <= len(self.task.replies)

    @property
    def task(self) -> Task:
        return cast(Task, self.state.task)

    def once(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a function on the step's first run only. Later runs get the same result."""
        if not self._has_reply():
            self.task.replies.append(function(*arguments))
        return cast(T, self.task.replies[self._requests_made - 1])

    def call(self, call: Call, more: bytes = b"") -> Registers:
        """Have the CPU make a call, and again for each byte of `more` with that byte in A."""
        if not self._has_reply():
            self._start_call(call)
            self.state.unsent = more
            raise Suspension
        return cast(Registers, self.task.replies[self._requests_made - 1])

    def nested(self, task: Task, line: int | None, kind: str = "", *arguments: Value) -> Any:
        """Run a function, a procedure or an expression, until it calls `return_value`."""
        state = self.state
        if not self._has_reply():
            if len(state.callers) == MOST_CALLERS:
                raise self.error("no room")
            state.callers.append(Caller(self.task, state.position, kind, arguments))
            state.task, state.position = task, Position(task.address, line)
            raise Suspension
        return self.task.replies[self._requests_made - 1]

    def evaluate(self, text: bytes, rule: str = "evaluation") -> Any:
        return self.nested(Task(text, rule, 0), self.state.position.line)

    def return_value(self, value: Any) -> NoReturn:
        caller = self.state.callers.pop()
        for place, saved in reversed(caller.saved):
            self.store(place, saved)
        caller.task.replies.append(value)
        self.state.task, self.state.position = caller.task, caller.position
        raise Suspension

    def abandon_statement(self) -> NoReturn:
        self.state.task = None
        raise Suspension

    # Memory

    def read(self, address: int, length: int) -> bytes:
        return self.model.read_block(min(address, 0x10000), min(address + length, 0x10000))

    def write(self, address: int, data: bytes) -> None:
        """Write to RAM at once. Bytes beyond its end are lost."""
        if address < self.ram_end:
            self.model.write_block(address, data[: self.ram_end - address])

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 2), "little")

    def set_word(self, address: int, value: int) -> None:
        self.write(address, (value & 0xFFFF).to_bytes(2, "little"))

    def peek(self, address: int, length: int = 1) -> bytes:
        """Read as the CPU would, with any effect on the hardware."""
        if address + length <= self.ram_end:
            return self.read(address, length)
        addresses = range(address, address + length)
        if any(self._is_missing_rom(each & 0xFFFF) for each in addresses):
            note_unemulated(self.model.state, MISSING_ROM)
        return bytes(self.call(Call(each, mnemonic="LDA")).a for each in addresses)

    def _is_missing_rom(self, address: int) -> bool:
        """The CPU does not check this for a PEEK, since the driver is part of the system."""
        is_stand_in = self.model.state.trace.claims[address] & IS_STAND_IN
        is_unbanked = self.model.locate(address).bank == NO_BANK
        return address in self.missing_rom or bool(is_stand_in and is_unbanked)

    def poke(self, address: int, data: bytes) -> None:
        if address + len(data) <= self.ram_end:
            self.write(address, data)
            return
        for each, byte in enumerate(data, address):
            self.call(Call(each, byte, mnemonic="STA"))

    # Values

    def converted(self, value: Any, kind: Any) -> Any:
        """Check that a value suits `kind` (int, float or bytes), and round it for an int."""
        if kind is int or kind is float:
            if type(value) is bytes:
                raise self.error("type mismatch")
            return self.integer(value) if kind is int and value is not None else value
        if kind is bytes and type(value) is not bytes:
            raise self.error("type mismatch")
        return value

    def within(self, number: int, lowest: int, highest: int) -> int:
        if not lowest <= number <= highest:
            raise self.error("argument", f"{number} is not from {lowest} to {highest}")
        return number

    def byte(self, number: int) -> int:
        return self.within(number, 0, 0xFF)

    def rounded(self, number: float) -> float:
        """Round to the precision of five-byte binary floating point."""
        self.spend("real")
        fraction, exponent = math.frexp(number)
        if exponent > GREATEST_EXPONENT or math.isinf(number):
            raise OverflowError
        whole = math.copysign(math.floor(math.ldexp(abs(fraction), MANTISSA_BITS) + 0.5), number)
        return math.ldexp(whole, exponent - MANTISSA_BITS) if exponent >= LEAST_EXPONENT else 0.0

    # The program

    def lines(self, address: int | None = None) -> Iterator[tuple[int, Line]]:
        """Each line with its address, from the first line or from the one at `address`."""
        address = self.first_line if address is None else address
        while (line := self.line_at(address)) and address < line.end <= self.ram_end:
            yield address, line
            address = line.end

    def find_line(self, number: int) -> tuple[int, Line]:
        """Find a line, and spend the time that a search from the first line would take."""
        found = self.locate_line(number)
        self.spend("line searched", self.state.found_lines[number][1])
        return found

    def locate_line(self, number: int) -> tuple[int, Line]:
        state = self.state
        address, before = state.found_lines.get(number, (0, 0))
        line = self.line_at(address) if address else None
        if line is None or line.number != number:
            found = (each for each in enumerate(self.lines()) if each[1][1].number >= number)
            before, (address, line) = next(found, (0, (0, None)))
        if line is None or line.number != number:
            raise self.error("no such line", f"there is no line {number}")
        state.found_lines[number] = address, before
        return address, line

    def jump(self, position: Position) -> None:
        """Go to a position. A statement that only jumps to itself is run just once in a batch."""
        distance = self.task.address - position.address
        is_to_itself = 0 <= distance < 8 and not self.read(position.address, distance).strip(b" :")
        if is_to_itself and len(self.task.values) == 1:
            self.state.cycles_owed += int(self.cycles_per_second * BATCH)
        self.state.position = position

    def go_back(self, position: Position) -> None:
        self.state.position = position

    def forget_variables(self) -> None:
        state = self.state
        state.variables, state.arrays, state.functions, state.found_lines = {}, {}, {}, {}
        state.loops, state.subroutines, state.data = [], [], None

    # Errors

    def error(self, cause: str, reason: str = "") -> BasicError:
        return BasicError(*self.errors[cause], reason)

    def fail(self, error: BasicError) -> None:
        """Go to the program's handler, or end the run."""
        state = self.state
        state.task, state.call, state.unsent = None, None, b""
        state.cycles_owed += ERROR_CYCLES
        if not self.trap(error):
            reason = f": {error.reason}" if error.reason else ""
            raise RunError(f"BASIC's error {error.number}, {error.text!r}{reason}")

    def with_line(self, error: RunError) -> RunError:
        """Add BASIC's line to an error, unless the program's own machine code caused it."""
        line = self.state.position.line
        if self.state.call and self.model.state.trail.instruction:
            return error
        self.model.state.trail.instruction = 0
        where = "in a line typed at BASIC's prompt" if line is None else f"at BASIC line {line}"
        source = self.listing.get(line) if line is not None and self.state.programs < 2 else None
        return RunError(f"{where}: {error.message}", source)

    # What each dialect has its own way of doing

    @abstractmethod
    def start(self, given: Any) -> None:
        """Leave the CPU about to run BASIC."""

    @property
    @abstractmethod
    def first_line(self) -> int:
        """The address of the program's first line."""

    @abstractmethod
    def line_at(self, address: int) -> Line | None:
        """The line at an address, or None at the program's end."""

    @abstractmethod
    def next_task(self) -> Task:
        """The next statement, which may be on the next line."""

    @abstractmethod
    def skip_line(self) -> None: ...

    @abstractmethod
    def data_in(self, line: Line) -> Sequence[bytes]:
        """The text of each item of DATA."""

    @abstractmethod
    def fetch(self, place: Place) -> Value: ...

    @abstractmethod
    def store(self, place: Place, value: Value) -> None: ...

    @abstractmethod
    def integer(self, number: float) -> int: ...

    @abstractmethod
    def trap(self, error: BasicError) -> bool:
        """Pass an error to the program's handler. Return False if there is none."""


Basic = Interpreter[Any]
