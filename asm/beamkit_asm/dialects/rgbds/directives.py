"""The directives for symbols, character maps, options, messages and assertions."""

from collections.abc import Callable

from beamkit_asm.core.expressions import Expression, Name
from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import Assertion
from beamkit_asm.diagnostics import FatalError, Severity, StatementError
from beamkit_asm.dialects.rgbds.hints import as_old_syntax
from beamkit_asm.dialects.rgbds.state import State
from beamkit_asm.dialects.rgbds.strings import Charmap, formatted
from beamkit_asm.dialects.rgbds.syntax import GRAMMAR, Character, Definition
from beamkit_asm.dialects.rgbds.values import Term, signed
from beamkit_asm.source import text_of

_RS_SIZES = {"RB": 1, "RW": 2, "RL": 4}
_SEVERITIES = "WARN", "FAIL", "FATAL"


def name_of(expression: Expression) -> str:
    if not isinstance(expression, Name):
        raise StatementError("expected a name", expression.column)
    return expression.name


def set_variable(state: State, name: str, value: int | None) -> None:
    symbol = state.symbols[name]
    if not symbol or symbol.kind != "variable":
        state.require_free(name)
    is_predeclared = symbol and not symbol.origin
    state.define(name, Symbol("variable", value, None if is_predeclared else state.origin))


def define(state: State, definition: Definition, again: bool) -> None:
    name, sign, value = definition
    if sign in _RS_SIZES:
        state.require_free(name)
        offset = state.constant(state.lookup("_RS", 0))
        state.define(name, Symbol("constant", offset, state.origin))
        size = _RS_SIZES[sign] * (state.evaluate_constant(value) if value else 1)
        set_variable(state, "_RS", signed(offset + size))
    elif value is None:
        raise StatementError(f"{sign} needs a value")
    elif sign == "EQUS":
        _define_string(state, name, state.evaluate_string(value), again)
    else:
        _define_number(state, name, value, sign != "EQU", again)


def _define_string(state: State, name: str, text: bytes, again: bool) -> None:
    symbol = state.symbols[name]
    if not (again and symbol and symbol.kind == "string"):
        state.require_free(name)
    state.budget.spend(len(text))
    _note_if_define(state, name, symbol)
    state.define(name, Symbol("string", text, state.origin))


def _define_number(
    state: State, name: str, value: Expression, is_variable: bool, again: bool
) -> None:
    number = None
    try:
        number = state.evaluate_constant(value)
    except StatementError as error:
        state.report(error)
    if is_variable:
        set_variable(state, name, number)
        return
    symbol = state.symbols[name]
    if not (again and symbol and symbol.origin and symbol.kind == "constant"):
        state.require_free(name)
    is_here = isinstance(value, Name) and value.name == "@" and number is not None
    position = state.mark_position() if is_here else None
    state.define(name, Symbol("constant", number, state.origin, position))


def _note_if_define(state: State, name: str, replaced: Symbol | None) -> None:
    if replaced and not replaced.origin and name in state.job.defines:
        state.note_replaced(name)


def define_as_faulty(state: State, names: list[str], message: str, column: int) -> None:
    """Report a DEF that does not parse, but define the name so that its uses are not errors too."""
    for name in names:
        if not state.symbols[name]:
            state.define(name, Symbol("variable", None, state.origin))
    raise StatementError(message, column)


def define_and_export(state: State, definition: Definition, again: bool) -> None:
    define(state, definition, again)
    state.exported.append((definition.name, state.site))


def export(state: State, *names: Expression) -> None:
    for each in names:
        state.note_reference(name := state.use(name_of(each), each.column))
        state.exported.append((name, state.site))


def purge(state: State, *names: Expression) -> None:
    for each in names:
        name = state.use(name_of(each), each.column)
        symbol = state.symbols[name]
        if symbol is None:
            raise StatementError(f"'{name}' is not defined", each.column)
        _note_if_define(state, name, symbol)
        state.purge(name, symbol)


def add_character(state: State, key: Expression, first: Expression, *others: Expression) -> None:
    text = text_of(key.text if isinstance(key, Character) else state.evaluate_string(key))
    if not text:
        raise StatementError("an empty string cannot be mapped", key.column)
    values = [state.evaluate_constant(value) for value in (first, *others)]
    if state.charmap_name not in state.own_charmaps:
        _keep_copy(state, state.charmap_name, state.charmap)
    state.charmap.add(text, values)


def _keep_copy(state: State, name: str, charmap: Charmap) -> None:
    """Copy on write, since recordings of chunks share both the table and the maps in it."""
    if not state.own_charmaps:
        state.charmaps = dict(state.charmaps)
    state.charmaps[name], state.charmap_name = charmap.copy(), name
    state.own_charmaps.add(name)


def _charmap_name(state: State, expression: Expression) -> str:
    name = name_of(expression)
    if name not in state.charmaps:
        hint = state.suggest(name, state.charmaps)
        raise StatementError(f"there is no character map '{name}'{hint}", expression.column)
    return name


def new_charmap(state: State, name: Expression, base: Expression | None = None) -> None:
    if name_of(name) in state.charmaps:
        raise StatementError(f"there is already a character map '{name_of(name)}'", name.column)
    charmap = state.charmaps[_charmap_name(state, base)] if base else Charmap()
    state.budget.spend(len(charmap.entries))
    _keep_copy(state, name_of(name), charmap)


def set_charmap(state: State, name: Expression) -> None:
    state.charmap_name = _charmap_name(state, name)


def push_charmap(state: State, name: Expression | None = None) -> None:
    state.is_replayable = False
    state.saved_charmaps.append(state.charmap_name)
    if name:
        set_charmap(state, name)


def pop_charmap(state: State) -> None:
    state.is_replayable = False
    if not state.saved_charmaps:
        raise StatementError("this POPC has no PUSHC")
    state.charmap_name = state.saved_charmaps.pop()


def push_options(state: State, options: list[str]) -> None:
    state.is_replayable = False
    state.saved_options.append(state.options)
    set_options(state, options)


def set_options(state: State, options: list[str]) -> None:
    """W and r only tune rgbasm's own warnings and its limit on recursion."""
    for option in options:
        letter, value = option.lstrip("-! ")[:1], option.lstrip("-! ")[1:].strip()
        is_on = (letter in "lH") != option.lstrip().startswith("!")
        if letter == "b" and len(value) == 2:
            state.options = state.options._replace(binary=value)
        elif letter == "g" and len(value) == 4:
            state.options = state.options._replace(graphics=value)
        elif letter == "p" and value:
            state.options = state.options._replace(padding=_option_number(state, value, 0, 0xFF))
        elif letter == "Q" and value:
            precision = _option_number(state, value.removeprefix("."), 1, 31)
            state.options = state.options._replace(precision=precision)
        elif letter in ("l", "L") and not value:
            state.options = state.options._replace(shortens_ld=is_on)
        elif letter in ("h", "H") and not value:
            state.options = state.options._replace(pads_halt=is_on)
        elif letter == "z":
            raise StatementError(as_old_syntax("OPT z", f"write OPT p${value}"))
        elif letter not in ("W", "r"):
            raise StatementError(f"'{option}' is not an option")


def _option_number(state: State, text: str, low: int, high: int) -> int:
    try:
        (number,) = GRAMMAR.parser(state.job.caches)(text, "arguments")
        return state.evaluate_constant(number, low, high)
    except (StatementError, ValueError):
        raise StatementError(
            f"this option takes a number from {low} to {high}, not {text}"
        ) from None


def pop_options(state: State) -> None:
    state.is_replayable = False
    if not state.saved_options:
        raise StatementError("this POPO has no PUSHO")
    state.options = state.saved_options.pop()


def print_values(state: State, *items: Expression) -> None:
    for item in items:
        term: Term = item.evaluate(state)
        known = term if isinstance(term, bytes | int) else state.evaluate_constant(item)
        state.print(formatted(known, "", state.precision))


def print_line(state: State, *items: Expression) -> None:
    print_values(state, *items)
    state.print("\n")


def fail(state: State, message: Expression) -> None:
    raise FatalError(text_of(state.evaluate_string(message)))


def warn(state: State, message: Expression) -> None:
    state.warn(text_of(state.evaluate_string(message)))


def _assertion(*, static: bool) -> Callable[..., None]:
    def directive(state: State, first: Expression, *others: Expression) -> None:
        has_severity = isinstance(first, Name) and first.name.upper() in _SEVERITIES and others
        severity = name_of(first).upper() if has_severity else "FAIL"
        condition, *messages = others if has_severity else (first, *others)
        said = "".join(f": {text_of(state.evaluate_string(message))}" for message in messages)
        number = state.evaluate_constant(condition) if static else state.evaluate_number(condition)

        level: Severity = "warning" if severity == "WARN" else "error"
        message = f"this assertion is false{said}"
        if not isinstance(number, int):
            state.assertions.append(Assertion(number, level, message, state.site, condition.column))
        elif not number:
            state.note(level, message, condition.column)

    return directive


HANDLERS: dict[str, Callable[..., None]] = {
    "EXPORT": export,
    "PURGE": purge,
    "RSRESET": lambda state: set_variable(state, "_RS", 0),
    "RSSET": lambda state, value: set_variable(state, "_RS", state.evaluate_constant(value)),
    "CHARMAP": add_character,
    "NEWCHARMAP": new_charmap,
    "SETCHARMAP": set_charmap,
    "PUSHC": push_charmap,
    "POPC": pop_charmap,
    "POPO": pop_options,
    "PRINT": print_values,
    "PRINTLN": print_line,
    "FAIL": fail,
    "WARN": warn,
    "ASSERT": _assertion(static=False),
    "STATIC_ASSERT": _assertion(static=True),
}
