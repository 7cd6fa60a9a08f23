"""Loops, jumps and subroutines, as far as the dialects agree."""

from typing import Any, NoReturn

from kit.firmware.basic.interpreter import Basic
from kit.firmware.basic.state import Loop, Place, Position, Subroutine


def each(basic: Basic, *parts: Any) -> None:
    """A statement whose parts have done all the work."""


def return_value(basic: Basic, value: Any) -> NoReturn:
    basic.return_value(value)


def if_then(basic: Basic, condition: float, line: int | None = None) -> None:
    if not condition:
        basic.skip_line()
    elif line is not None:
        command_goto(basic, line)


def command_goto(basic: Basic, number: int) -> None:
    basic.jump(Position(basic.find_line(number)[1].start, number))


def command_gosub(basic: Basic, number: int) -> None:
    state = basic.state
    if len(state.subroutines) == basic.most_subroutines:
        raise basic.error("too many subroutines")
    subroutine = Subroutine(state.position, len(state.loops))
    command_goto(basic, number)
    state.subroutines.append(subroutine)


def command_return(basic: Basic) -> None:
    state = basic.state
    if not state.subroutines:
        raise basic.error("no GOSUB")
    position, loops = state.subroutines.pop()
    basic.go_back(position)
    if basic.has_one_stack:
        del state.loops[loops:]


def on(basic: Basic, choice: int, keyword: str, *lines: int) -> None:
    if 1 <= choice <= len(lines):
        (command_gosub if keyword == "GOSUB" else command_goto)(basic, lines[choice - 1])


def begin_loop(basic: Basic, counter: Place, limit: float, step: float) -> None:
    loops = basic.state.loops
    if basic.has_one_stack and (index := _loop_index(basic, counter)) is not None:
        del loops[index:]
    if len(loops) == basic.most_loops:
        raise basic.error("too many loops")
    basic.converted(basic.fetch(counter), float)
    loops.append(Loop(counter, limit, 1 if step is None else step, basic.state.position))


def end_loop(basic: Basic, counter: Place | None) -> None:
    state, index = basic.state, _loop_index(basic, counter)
    if index is None:
        raise basic.error("wrong FOR" if state.loops else "no FOR")
    counter, limit, step, body = state.loops[index]
    value = basic.converted(basic.fetch(counter), float) + step
    value = value if isinstance(value, int) else basic.rounded(value)
    basic.store(counter, value)
    goes_on = value >= limit if step < 0 else value <= limit
    del state.loops[index + goes_on :]
    if goes_on:
        basic.go_back(body)
        basic.abandon_statement()


def _loop_index(basic: Basic, counter: Place | None) -> int | None:
    """Find the open loop for a counter. With one stack, a subroutine sees only its own loops."""
    loops, subroutines = basic.state.loops, basic.state.subroutines
    first = subroutines[-1].loops if subroutines and basic.has_one_stack else 0
    for index in reversed(range(first, len(loops))):
        if counter is None or loops[index].counter == counter:
            return index
    return None
