"""The directives for symbols, character maps, options, messages and assertions."""

from collections.abc import Callable
from dataclasses import replace

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.rgbds import operators
from beamkit_asm.dialects.rgbds.linker import Symbol
from beamkit_asm.dialects.rgbds.strings import Charmap, formatted, text_of
from beamkit_asm.dialects.rgbds.syntax import Character, Definition, parse
from beamkit_asm.dialects.rgbds.unit import Unit
from beamkit_asm.dialects.rgbds.values import Term, resolved, signed
from beamkit_asm.expressions import Apply, Expression, Name

_RS_SIZES = {"RB": 1, "RW": 2, "RL": 4}
_SEVERITIES = "WARN", "FAIL", "FATAL"


def name_of(expression: Expression) -> str:
    if not isinstance(expression, Name):
        raise StatementError("expected a name", expression.column)
    return expression.name


def set_variable(unit: Unit, name: str, value: int | None) -> None:
    symbol = unit.symbols.get(name)
    if symbol and symbol.is_variable:
        symbol.value = value
    else:
        unit.require_free(name)
        unit.symbols[name] = Symbol(value, unit.linker.origin, is_variable=True)


def define(unit: Unit, definition: Definition, *, again: bool) -> None:
    name, sign, value = definition.name, definition.sign, definition.value
    if sign in _RS_SIZES:
        unit.require_free(name)
        offset = unit.constant(unit.lookup("_RS", 0))
        unit.symbols[name] = Symbol(offset, unit.linker.origin)
        size = _RS_SIZES[sign] * (unit.evaluate_constant(value) if value else 1)
        set_variable(unit, "_RS", signed(offset + size))
    elif value is None:
        raise StatementError(f"{sign} needs a value")
    elif sign == "EQUS":
        text = unit.evaluate_string(value)
        if not (again and name in unit.strings):
            unit.require_free(name)
        unit.linker.budget.spend(len(text))
        unit.note_replaced(name)
        unit.strings[name] = text
    else:
        if sign not in ("=", "EQU"):
            value = Apply(
                operators.BINARY[sign[:-1]], (Name(name, 0), value), 0, value.column, True
            )
        _define_number(unit, name, value, is_variable=sign != "EQU", again=again)


def _define_number(
    unit: Unit, name: str, value: Expression, *, is_variable: bool, again: bool
) -> None:
    number = None
    try:
        number = unit.evaluate_constant(value)
    except StatementError as error:
        unit.linker.survive(error)
    symbol = unit.symbols.get(name)
    if is_variable:
        set_variable(unit, name, number)
    elif (
        again
        and symbol
        and symbol.origin
        and isinstance(symbol.value, int)
        and not symbol.is_variable
    ):
        symbol.value = number
    else:
        unit.require_free(name)
        unit.symbols[name] = Symbol(number, unit.linker.origin)


def export(unit: Unit, *names: Expression) -> None:
    unit.exported += [(unit.full_name(name_of(each)), unit.linker.origin) for each in names]


def purge(unit: Unit, *names: Expression) -> None:
    for each in names:
        name = unit.full_name(name_of(each))
        unit.note_replaced(name)
        found = [
            table.pop(name) for table in (unit.symbols, unit.strings, unit.macros) if name in table
        ]
        if not found:
            raise StatementError(f"'{name}' is not defined", each.column)


def add_character(
    unit: Unit, key: Expression | Character, first: Expression, *others: Expression
) -> None:
    text = text_of(key.text if isinstance(key, Character) else unit.evaluate_string(key))
    if not text:
        raise StatementError("an empty string cannot be mapped", key.column)
    unit.charmap.add(text, [unit.evaluate_constant(value) for value in (first, *others)])


def _charmap_named(unit: Unit, expression: Expression) -> Charmap:
    name = name_of(expression)
    if name not in unit.charmaps:
        hint = unit.linker.suggest(name, unit.charmaps)
        raise StatementError(f"there is no character map '{name}'{hint}", expression.column)
    return unit.charmaps[name]


def new_charmap(unit: Unit, name: Expression, base: Expression | None = None) -> None:
    if name_of(name) in unit.charmaps:
        raise StatementError(f"there is already a character map '{name_of(name)}'", name.column)
    unit.charmap = _charmap_named(unit, base).copy() if base else Charmap()
    unit.linker.budget.spend(len(unit.charmap.entries))
    unit.charmaps[name_of(name)] = unit.charmap


def set_charmap(unit: Unit, name: Expression) -> None:
    unit.charmap = _charmap_named(unit, name)


def push_charmap(unit: Unit, name: Expression | None = None) -> None:
    unit.charmap_stack.append(unit.charmap)
    if name:
        set_charmap(unit, name)


def pop_charmap(unit: Unit) -> None:
    if not unit.charmap_stack:
        raise StatementError("this POPC has no PUSHC")
    unit.charmap = unit.charmap_stack.pop()


def set_options(unit: Unit, options: list[str]) -> None:
    """W and r only tune rgbasm's own warnings and its limit on recursion."""
    for option in options:
        letter, value = option.lstrip("- ")[:1], option.lstrip("- ")[1:].strip()
        if letter == "b" and len(value) == 2:
            unit.options = replace(unit.options, binary=value)
        elif letter == "g" and len(value) == 4:
            unit.options = replace(unit.options, graphics=value)
        elif letter == "p" and value:
            unit.options = replace(unit.options, padding=_option_number(unit, value, 0, 0xFF))
        elif letter == "Q" and value:
            precision = _option_number(unit, value.removeprefix("."), 1, 31)
            unit.options = replace(unit.options, precision=precision)
        elif letter not in ("W", "r"):
            raise StatementError(f"'{option}' is not an option")


def _option_number(unit: Unit, text: str, low: int, high: int) -> int:
    try:
        (number,) = parse(text, 0, "arguments")
        return unit.evaluate_constant(number, low, high)
    except (StatementError, ValueError):
        raise StatementError(
            f"this option takes a number from {low} to {high}, not {text}"
        ) from None


def pop_options(unit: Unit) -> None:
    if not unit.option_stack:
        raise StatementError("this POPO has no PUSHO")
    unit.options = unit.option_stack.pop()


def print_values(unit: Unit, *items: Expression) -> None:
    for item in items:
        term: Term = item.evaluate(unit)
        known = term if isinstance(term, bytes | int) else unit.evaluate_constant(item)
        unit.linker.print(formatted(known, "", unit.precision))


def print_line(unit: Unit, *items: Expression) -> None:
    print_values(unit, *items)
    unit.linker.print("\n")


def fail(unit: Unit, message: Expression) -> None:
    raise LimitError(text_of(unit.evaluate_string(message)))


def warn(unit: Unit, message: Expression) -> None:
    unit.linker.warn(text_of(unit.evaluate_string(message)))


def _assertion(*, static: bool) -> Callable[..., None]:
    def directive(unit: Unit, first: Expression, *others: Expression) -> None:
        has_severity = isinstance(first, Name) and first.name.upper() in _SEVERITIES and others
        severity = name_of(first).upper() if has_severity else "FAIL"
        condition, *messages = others if has_severity else (first, *others)
        said = "".join(f": {text_of(unit.evaluate_string(message))}" for message in messages)
        number = unit.evaluate_constant(condition) if static else unit.evaluate_number(condition)

        def check() -> None:
            if not resolved(number):
                level = "warning" if severity == "WARN" else "error"
                unit.linker.note(level, f"this assertion is false{said}", condition.column)  # type: ignore[arg-type]

        if isinstance(number, int):
            check()
        else:
            unit.linker.defer(check, condition.column)

    return directive


HANDLERS: dict[str, Callable[..., None]] = {
    "EXPORT": export,
    "PURGE": purge,
    "RSRESET": lambda unit: set_variable(unit, "_RS", 0),
    "RSSET": lambda unit, value: set_variable(unit, "_RS", unit.evaluate_constant(value)),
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
