"""BBC BASIC's own statements: procedures, memory, the screen, sound and system calls."""

from functools import lru_cache
from typing import Any

from beamkit_asm.formats.bbc_basic import TOKENS
from kit.firmware.basic import control, variables
from kit.firmware.basic.bbc import lexer
from kit.firmware.basic.bbc.interpreter import (
    LOMEM,
    OSCLI,
    OSWORD,
    PAGE,
    RETURN,
    STACK,
    STRING_BUFFER,
    BbcBasic,
    packed,
    size_of,
)
from kit.firmware.basic.compiler import STATEMENTS_CACHED
from kit.firmware.basic.errors import missing
from kit.firmware.basic.state import Call, Place, Position, Registers, Task, Value

MOST_REPEATS = 20
ACKNOWLEDGE_ESCAPE = 0x7E
WRITE_CLOCK, READ_DATE_AND_TIME, WRITE_DATE_AND_TIME = 2, 14, 15
DEF, ELSE = (bytes([TOKENS[name]]) for name in ("DEF", "ELSE"))


def escape(basic: BbcBasic, _text: bytes = b"") -> None:
    basic.osbyte(ACKNOWLEDGE_ESCAPE)
    raise basic.error("escape")


def if_then(basic: BbcBasic, condition: int) -> None:
    control.if_then(basic, condition)


def on(basic: BbcBasic, choice: int, keyword: str, *lines: int) -> None:
    if _is_in_range(basic, choice, len(lines)):
        control.on(basic, choice, keyword, *lines)


def procedure_choice(basic: BbcBasic, *name_and_arguments: Value) -> tuple[Value, ...]:
    return name_and_arguments


def on_procedure(basic: BbcBasic, choice: int, *calls: Any) -> None:
    if _is_in_range(basic, choice, len(calls)):
        call_definition(basic, *calls[choice - 1])


def _is_in_range(basic: BbcBasic, choice: int, count: int) -> bool:
    if 1 <= choice <= count:
        return True
    if ELSE not in basic.text_at(basic.state.position.address):
        raise basic.error("ON range")
    basic.skip_line()
    return False


def repeat(basic: BbcBasic) -> None:
    if len(basic.state.repeats) == MOST_REPEATS:
        raise basic.error("too many repeats")
    basic.state.repeats.append(basic.state.position)


def command_until(basic: BbcBasic, condition: int) -> None:
    state = basic.state
    if not state.repeats:
        raise basic.error("no REPEAT")
    if condition:
        state.repeats.pop()
    else:
        state.position = state.repeats[-1]


def on_error(basic: BbcBasic) -> None:
    address, line = basic.state.handler = basic.state.position
    basic.state.position = Position(address + len(basic.text_at(address)), line)


def on_error_off(basic: BbcBasic) -> None:
    basic.state.handler = None


def command_stop(basic: BbcBasic) -> None:
    raise basic.error("stop")


def call_definition(basic: BbcBasic, name: bytes, *arguments: Value) -> Any:
    address, line = basic.once(_definition, basic, name)
    task = Task(basic.text_at(address), "parameters", address)
    return basic.nested(task, line, lexer.KEYWORDS[name[0]], *arguments)


def _definition(basic: BbcBasic, name: bytes) -> Position:
    """Find a DEF PROC or DEF FN. Return the position just after its name."""
    key, known = lexer.spelt_out(name).decode(), basic.state.functions
    for _, line in () if key in known else basic.lines():
        basic.spend("line searched")
        whole = basic.text_at(line.start)
        if whole.lstrip(b" ").startswith(DEF):
            rest = whole.lstrip(b" ")[1:].lstrip(b" ")
            if rest and next(lexer.words(rest)).value == name:
                known[key] = Position(line.start + len(whole) - len(rest) + len(name), line.number)
                basic.allocate(len(name) + 4)
                break
    if key not in known:
        raise basic.error("no such definition", f"there is no DEF {key}")
    return known[key]


def parameters(basic: BbcBasic, *places: Place) -> None:
    arguments = basic.state.callers[-1].arguments
    if len(places) != len(arguments):
        basic.state.position = basic.state.callers[-1].position
        raise basic.error("arguments")
    for place, argument in zip(places, arguments, strict=True):
        basic.once(_save_variable, basic, place)
        basic.store(place, argument)


def local(basic: BbcBasic, place: Place) -> None:
    if not basic.state.callers:
        raise basic.error("not LOCAL")
    _save_variable(basic, place)
    basic.store(place, variables.empty(place.name))


def _save_variable(basic: BbcBasic, place: Place) -> None:
    if place.offset is not None and place.offset >= basic.ram_end - 4:
        raise missing("a local variable outside RAM")
    basic.create(place)
    basic.state.callers[-1].saved.append((place, basic.fetch(place)))


def command_endproc(basic: BbcBasic) -> None:
    _leave(basic, "PROC", None)


def end_function(basic: BbcBasic, _equals: str, value: Value) -> None:
    _leave(basic, "FN", value)


def _leave(basic: BbcBasic, kind: str, value: Value | None) -> None:
    callers = basic.state.callers
    if not callers or callers[-1].kind != kind:
        raise basic.error(f"no {kind}")
    basic.return_value(value)


def variable(basic: BbcBasic, name: str) -> Place:
    """A variable exists as soon as it is assigned to, so that a first N=N+1 gives 1."""
    task = basic.task
    if task.step == 1 and task.rule == "statement" and _is_assignment(task.text, name):
        basic.create(Place(name))
    return Place(name)


@lru_cache(STATEMENTS_CACHED)
def _is_assignment(text: bytes, name: str) -> bool:
    start = text.lstrip(bytes([TOKENS["LET"], TOKENS["FOR"], ord(" ")]))
    return start.startswith(name.encode()) and start[len(name) :].lstrip(b" ").startswith(b"=")


def memory(basic: BbcBasic, operator: str, address: int) -> Place:
    if operator == "$" and not address & 0xFF00:
        raise basic.error("string address")
    return Place(operator, address & 0xFFFF)


def memory_beyond(basic: BbcBasic, base: Place, operator: str, offset: int) -> Place:
    return Place(operator, (basic.converted(basic.fetch(base), int) + offset) & 0xFFFF)


def dimension_array(basic: BbcBasic, name: str, *highest: int) -> None:
    size = size_of(name)
    count = variables.new_array(basic, name, highest, basic.ram_end // size)
    basic.allocate(len(name) + 3 + 2 * len(highest) + count * size, "no room for DIM")


def dimension_bytes(basic: BbcBasic, name: str, highest: int) -> None:
    if highest < -1:
        raise basic.error("bad DIM")
    basic.create(Place(name))
    basic.store(Place(name), basic.allocate(highest + 1, "no room for DIM"))


def read(basic: BbcBasic, place: Place) -> None:
    """A number may be any expression, though one with no keywords, as DATA is not tokenised."""
    text = basic.once(variables.next_datum, basic)
    basic.store(place, unquoted(text) if "$" in place.name else basic.evaluate(text or b"0"))


def unquoted(text: bytes) -> bytes:
    word = next(lexer.words(text)) if text.startswith(b'"') else None
    return word.value if word and word.terminal == "STRING" else text


def function_time_string(basic: BbcBasic) -> bytes:
    """Only the Master's operating system answers the call."""
    basic.call_with(OSWORD, READ_DATE_AND_TIME, b"\0", STRING_BUFFER)
    text = basic.once(basic.text_at, STRING_BUFFER)
    if text.startswith(b"\0"):
        raise basic.error("syntax", "TIME$ needs the Master's clock; use --machine master")
    return text


def setting(basic: BbcBasic, name: str, _equals: str, given: Value) -> None:
    """An assignment to a pseudo-variable, such as PAGE."""
    value = basic.converted(given, bytes if name == "TIME$" else int)
    if name == "TIME$":
        function_time_string(basic)  # which fails if there is no clock
        basic.call_with(OSWORD, WRITE_DATE_AND_TIME, bytes([len(value)]) + value, STRING_BUFFER)
    elif name == "TIME":
        basic.call_with(OSWORD, WRITE_CLOCK, packed(value, 4) + b"\0")
    elif name == "PAGE":
        basic.write(PAGE, packed(value >> 8, 1))
        basic.state.found_lines = {}
    elif name == "HIMEM":
        set_himem(basic, value)
    else:
        state = basic.state
        state.variables, state.arrays, state.functions, state.string_room = {}, {}, {}, {}
        state.loops = [loop for loop in state.loops if loop.counter.offset is None]
        basic.write(LOMEM, 2 * packed(value, 2))


def set_himem(basic: BbcBasic, address: int) -> None:
    basic.write(STACK, 2 * packed(address, 2))


def command_oscli(basic: BbcBasic, text: bytes) -> None:
    """A star command is passed where it lies, since a program that it runs may look there."""
    address = basic.task.address
    if basic.task.text.startswith(b"*"):
        basic.call(Call(OSCLI, 0, address & 0xFF, address >> 8))
    else:
        basic.call_with(OSCLI, 0, text + RETURN, STRING_BUFFER)


def command_call(basic: BbcBasic, address: int, *parameters: Value) -> None:
    if parameters:
        raise missing("CALL with parameters")
    basic.once(basic.write, STRING_BUFFER, b"\0")  # their count
    call_machine_code(basic, address)


def call_machine_code(basic: BbcBasic, address: int) -> Registers:
    a, x, y, c = (basic.converted(basic.fetch(Place(f"{name}%")), int) for name in "AXYC")
    flags = basic.model.cpu.get_register("p") & ~1 | c & 1
    return basic.call(Call(address, a, x, y, flags))
