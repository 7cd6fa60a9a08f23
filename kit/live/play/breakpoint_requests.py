"""The page's requests about breakpoints and watches, none of which moves the machine."""

from kit.debugger import Breakpoint, Debugger
from kit.debugger.breakpoints import LineBreakpoint
from kit.debugger.triggers import TriggerOptions
from kit.errors import UsageError


def handle(debugger: Debugger, request: object) -> bool:
    """Carry out a request. False if it is not about a breakpoint or a watch."""
    match request:
        case {"do": "toggle", "file": str(file), "line": int(line)}:
            _toggle(debugger, f"{file}:{line}")
        case {"do": "break", "kind": str(kind), "text": str(text), **others}:
            added = add(debugger, kind, text.strip(), _options(others))
            for each in _duplicates_of(added, debugger):
                debugger.remove(each)
        case {"do": "remove", "index": int(index)} if index in range(len(debugger.breakpoints)):
            debugger.remove(debugger.breakpoints[index])
        case {"do": "watch", "text": str(text)}:
            debugger.watch(text.strip())
        case {"do": "unwatch", "text": str(text)} if text in debugger.watched:
            debugger.watched.remove(text)
        case _:
            return False
    return True


def add(debugger: Debugger, kind: str, text: str, options: TriggerOptions) -> Breakpoint:
    if kind == "beam":
        parts = text.split("," if "," in text else None)
        if not 1 <= len(parts) <= 2:
            raise UsageError("give a line, or a line and a clock, such as 100, 20")
        line, clock, *_ = *map(debugger.evaluate, parts), 0
        return debugger.break_on_beam(line, clock, **options)
    ways = {
        "code": debugger.break_at,
        "write": debugger.break_on_write,
        "read": debugger.break_on_read,
    }
    if kind not in ways:
        raise UsageError("a breakpoint is on code, a write, a read or the beam")
    return ways[kind](text, **options)


def _options(given: dict[object, object]) -> TriggerOptions:
    when, hits, log = (str(given.get(key, "")).strip() for key in ("when", "hits", "log"))
    return {"when": when, "hits": hits, "log": log}


def _toggle(debugger: Debugger, place: str) -> None:
    added = debugger.break_at(place)
    if duplicates := _duplicates_of(added, debugger):
        for each in added, *duplicates:
            debugger.remove(each)


def _duplicates_of(added: Breakpoint, debugger: Debugger) -> list[Breakpoint]:
    alike = (each for each in debugger.breakpoints if _identity(each) == _identity(added))
    return [each for each in alike if each is not added and not each.fault]


def _identity(breakpoint: Breakpoint) -> object:
    """A line's name is not enough, since files in two folders may have one name."""
    if isinstance(breakpoint, LineBreakpoint):
        return breakpoint.source, breakpoint.line
    return str(breakpoint), breakpoint.processor
