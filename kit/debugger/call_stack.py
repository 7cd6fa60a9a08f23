"""The call stack as a person reads it: routines, macros, system calls and interrupts, by name."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from kit.analysis.handlers import routine_name
from kit.debugger import open_calls
from kit.debugger.history import History
from kit.debugger.open_calls import Link
from kit.machine.machine import Machine

SYSTEM_NAME = "the operating system"


class Frame(NamedTuple):
    kind: Literal["routine", "macro", "loop", "system", "interrupt"]
    name: str
    location: Location  # where it is, or where it made its call
    source: Origin | None = None
    is_guess: bool = False  # its call is too old to follow, and was found on the stack

    def __str__(self) -> str:
        prefix = {"macro": "macro ", "interrupt": "interrupt: "}.get(self.kind, "")
        return prefix + self.name + "?" * self.is_guess


def frames(history: History) -> list[Frame]:
    """The call stack, with the innermost frame first."""
    machine, found = history.machine, []
    plain = _plain(machine, open_calls.links(history))
    for is_system, group in groupby(plain, lambda frame: frame.kind == "system"):
        if is_system:  # what the system calls in itself is no business of the program's
            inner, *outer = group
            names = [each.name for each in (inner, *outer) if each.name != SYSTEM_NAME]
            found.append(inner._replace(name=names[-1] if names else SYSTEM_NAME))
        else:
            found += [each for frame in group for each in _with_expansions(frame)]
    return found


def _plain(machine: Machine, links: list[Link]) -> Iterator[Frame]:
    location, is_guess = machine.identify(machine.cpu.pc), False
    for link in reversed(links):
        yield _frame(machine, location, link.target)._replace(is_guess=is_guess)
        if link.kind == "interrupt":
            name = machine.model.interrupt_sources.get(link.source, "of an unknown source")
            yield Frame("interrupt", name, link.target)
        location, is_guess = link.site, link.kind == "guess"
    yield _frame(machine, location, None)._replace(is_guess=is_guess)


def _frame(machine: Machine, location: Location, entry: Location | None) -> Frame:
    program, firmware = machine.program, machine.firmware
    if firmware.owns(location):
        name = program.memory_map.calls.get((entry or location).address, SYSTEM_NAME)
        return Frame("system", name, location)
    name = program.label_before(location) or str(location)
    if entry and not firmware.owns(entry):
        own = routine_name(entry, program, machine.model)
        name = own if own in program.labels or name not in program.labels else name
    return Frame("routine", name, location, program.source_at(location))


def _with_expansions(frame: Frame) -> Iterator[Frame]:
    source = frame.source
    for each in source.chain() if source else ():
        if each.kind != "include":
            yield frame._replace(kind=each.kind, name=each.name, source=source)
            source = each.site
    yield frame._replace(source=source)
