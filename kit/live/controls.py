"""What the page may ask of the machine. It is all done through the debugger's own interface."""

from kit.debugger import Breakpoint, Debugger, Hit
from kit.debugger.breakpoints import LineBreakpoint
from kit.debugger.stepping import checked_unit
from kit.errors import RunError, UsageError
from kit.live.keyboard import Keyboard
from kit.machine.machine import Machine
from kit.project import defines
from kit.source_map.labels import address_of

LONGEST_TEXT = 1000


class Controls:
    def __init__(self, machine: Machine) -> None:
        self.debugger = Debugger(machine)
        self.keyboard = Keyboard(machine)
        self.is_paused = False
        self.stopped_by: Hit | RunError | None = None
        self.wants_timeline = False
        self.memory_target: str | int = 0  # as it was asked for, so that a name follows its label
        self._host_keys: list[str] = []

    def restart(self, machine: Machine) -> None:
        self.debugger.restart(machine)
        self.keyboard = Keyboard(machine)
        self.keyboard.hold(self._host_keys)
        self.is_paused, self.stopped_by = False, None

    def run_frame(self) -> None:
        self.keyboard.start_frame()
        try:
            self.stopped_by = self.debugger.run(1)
        except RunError as error:
            self.stopped_by = error
        self.is_paused = self.stopped_by is not None

    def handle(self, request: object) -> None:
        """Raises KitError if the request makes no sense."""
        breakpoints = self.debugger.breakpoints
        match request:
            case {"text": str(text)} if len(text) > LONGEST_TEXT:
                raise UsageError("that is too long to be a name or a number")
            case {"do": "keys", "held": [*codes]} if all(isinstance(each, str) for each in codes):
                self._host_keys = codes
                self.keyboard.hold(codes)
            case {"do": "pause"}:
                self.is_paused = True
            case {"do": "resume"}:
                self.keyboard.skip_to_last()
                self.keyboard.release_stale_keys()
                self.is_paused, self.stopped_by = False, None
            case {"do": "step" | "back" as way, "unit": unit}:
                self._step(way, unit)
            case {"do": "toggle", "file": str(file), "line": int(line)}:
                self._toggle(file, line)
            case {"do": "break", "kind": str(kind), "text": str(text)}:
                self._break(kind, text.strip())
            case {"do": "remove", "index": int(index)} if index in range(len(breakpoints)):
                self.debugger.remove(breakpoints[index])
            case {"do": "timeline", "shown": bool(shown)}:
                self.wants_timeline = shown
            case {"do": "memory", "text": str(text)}:
                self._show_memory(_number_or_name(text.strip()))
            case _:
                raise UsageError("the live page has no such request")

    def _show_memory(self, target: str | int) -> None:
        machine = self.debugger.machine
        address_of(target, machine.program, machine.model)
        self.memory_target = target

    def _step(self, way: str, named: object) -> None:
        unit = checked_unit(named)
        self.is_paused, self.stopped_by = True, None
        try:
            if way == "back":
                self.debugger.back(unit)
            else:
                self.keyboard.skip_to_last()
                self.stopped_by = self.debugger.step(unit)
        except RunError as error:
            self.stopped_by = error

    def _toggle(self, file: str, line: int) -> None:
        added = self.debugger.break_at(f"{file}:{line}")
        if duplicates := self._duplicates_of(added):
            for each in added, *duplicates:
                self.debugger.remove(each)

    def _break(self, kind: str, text: str) -> None:
        if kind == "code":
            added = self.debugger.break_at(_number_or_name(text))
        elif kind == "write":
            added = self.debugger.break_on_write(_number_or_name(text))
        elif kind == "beam":
            added = self.debugger.break_on_beam(*_beam_position(text))
        else:
            raise UsageError("a breakpoint is on code, a write or the beam")
        if self._duplicates_of(added):
            self.debugger.remove(added)

    def _duplicates_of(self, added: Breakpoint) -> list[Breakpoint]:
        alike = (each for each in self.debugger.breakpoints if _identity(each) == _identity(added))
        return [each for each in alike if each is not added and not each.fault]


def _identity(breakpoint: Breakpoint) -> object:
    """Files in two folders may have one name."""
    if isinstance(breakpoint, LineBreakpoint):
        return breakpoint.source, breakpoint.line
    return str(breakpoint)


def _number_or_name(text: str) -> str | int:
    if not text:
        raise UsageError("give a name, or a number such as $FE20")
    value = defines.whole_number(text)
    return text if value is None else value


def _beam_position(text: str) -> list[int]:
    parts = [_number_or_name(each) for each in text.replace(",", " ").split()]
    numbers = [each for each in parts if isinstance(each, int)]
    if not 1 <= len(numbers) == len(parts) <= 2:
        raise UsageError("give a line, or a line and a clock, such as 100, 20")
    return numbers
