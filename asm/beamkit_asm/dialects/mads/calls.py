"""A procedure's parameters, and the statements that a call with arguments stands for.

They go in registers after `.reg`, or in variables after `.var`. With neither they go on a software
stack, by the macros `@CALL`, `@PUSH`, `@PULL` and `@EXIT`, which the source must supply.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.mads.lexer import NAME, after_sign, field_end, fields, indent, padded
from beamkit_asm.dialects.mads.relocation import FORMS
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import outwards
from beamkit_asm.dialects.mads.syntax import TYPES, Statement

STACK_NAMES = {"@STACK_POINTER": 0x00FE, "@STACK_ADDRESS": 0x0500, "@PROC_VARS_ADR": 0x0600}

_SIGNATURE = re.compile(r"\s*\((.*)\)\s*(\.reg|\.var)?", re.IGNORECASE)


class Parameter(NamedTuple):
    place: str  # registers from the high byte down, such as "ax", or else a variable
    size: int


class Procedure(NamedTuple):
    path: str
    parameters: Sequence[Parameter] = ()
    convention: str = ""  # ".reg" or ".var"

    @property
    def size(self) -> int:
        return sum(parameter.size for parameter in self.parameters)


def procedure_of(state: State, path: str, text: str) -> Procedure:
    if not text.strip():
        return Procedure(path)
    if not (found := _SIGNATURE.match(text)):
        raise StatementError("expected parameters, such as (.byte x) .reg", indent(text))
    convention = (found[2] or "").lower()
    if not convention:
        for name, address in STACK_NAMES.items():
            state.symbols.assume(name, address)
    parameters, size = [], 1
    for part in fields(padded(text, *found.span(1))):
        word = part.strip()
        if word.lower() in TYPES:
            size = TYPES[word.lower()]
        elif (
            re.fullmatch(f"(?i)[axy]{{{size}}}", word) if convention == ".reg" else NAME.match(word)
        ):
            parameters.append(Parameter(word, size))
        else:
            raise StatementError(f"'{word}' cannot hold {count(size, 'byte')}", indent(part))
    return Procedure(path, parameters, convention)


def enter(state: State, procedure: Procedure) -> Sequence[str]:
    """Name the parameters that come on the stack, and return what takes them off it."""
    if procedure.convention or not procedure.parameters:
        return ()
    address = state.value_in("@PROC_VARS_ADR")
    for parameter in procedure.parameters:
        state.define_address(f"{procedure.path}.{parameter.place}", address)
        address += parameter.size
    return [f" @PULL 'I',{procedure.size}"]


def variable_of(state: State, procedure: Procedure, parameter: Parameter) -> str:
    """The full name of a `.var` parameter, with any offset."""
    found = NAME.match(parameter.place)
    assert found
    prefixes = outwards(f"{procedure.path}.")
    prefix = next((each for each in prefixes if state.symbols.resolve(f":{each}{found[1]}")), "")
    return prefix + parameter.place


def statements_of(state: State, statement: Statement, procedure: Procedure) -> Sequence[str]:
    """The statements that make a call. Arguments that are left out must be in place already."""
    text = statement.rest if procedure.parameters else ""
    if len(fields(text)) == 1 and text.lstrip().startswith("(") and text.endswith(")"):
        text = padded(text, indent(text) + 1, -1)
    arguments = list(islice(_arguments(text), len(procedure.parameters) + 1))
    is_on_stack = procedure.parameters and not procedure.convention
    missing = len(procedure.parameters) - len(arguments)
    if missing < 0 or (missing and is_on_stack):
        takes = count(len(procedure.parameters), "argument")
        raise StatementError(f"'{statement.word}' takes {takes}", indent(text))
    if is_on_stack and not all(arguments):
        raise StatementError("an argument can be empty only with .reg or .var", indent(text))
    pairs = [pair for pair in zip(procedure.parameters, arguments, strict=False) if pair[1]]
    for parameter, argument in pairs:
        if argument.lstrip().startswith("#") and parameter.size < 3:
            value = state.value_in(after_sign(argument))
            state.fit(value, parameter.size, indent(argument))
    if is_on_stack:
        return list(_stacked(state, procedure, pairs))
    passing = _loads if procedure.convention == ".reg" else _stores
    steps = [each for pair in pairs for each in passing(state, procedure, *pair)]
    name = f":{procedure.path}".rjust(statement.column + len(statement.word))
    return [*(_in_place(*step) for step in steps), _in_place("jsr", name)]


def _arguments(text: str) -> Iterator[str]:
    """Commas or spaces separate them. A comma with nothing before it gives an empty one."""
    start, length = 0, len(text.rstrip())
    while start < length:
        end = field_end(text, start, ",")
        yield from map(_unquoted, fields(padded(text, start, end)) or [""])
        start = end + 1


def _unquoted(text: str) -> str:
    is_quoted = text.lstrip().startswith('"') and len(text.strip()) > 2
    return padded(text, indent(text) + 1, -1) if is_quoted else text


def _in_place(mnemonic: str, operand: str) -> str:
    """A statement whose operand is in the column that it had in the call, if there is room."""
    return f" {mnemonic} ".ljust(indent(operand)) + operand.lstrip()


def _loads(
    state: State, procedure: Procedure, parameter: Parameter, argument: str
) -> Iterator[tuple[str, str]]:
    registers = parameter.place.lower()
    if argument.strip() == "@":
        if parameter.size > 1:
            raise StatementError(f"'@' cannot fill {parameter.place}", indent(argument))
        yield from [(f"ta{registers}", "")] if registers != "a" else []
        return
    for index, register in zip(reversed(range(parameter.size)), registers, strict=True):
        if not argument.lstrip().startswith("#"):
            yield f"ld{register}", f"{argument}+{index}" if index else argument
        else:
            sign = "<>^"[index] if parameter.size > 1 else "#"
            yield f"ld{register}", argument.replace("#", sign, 1)


def _stores(
    state: State, procedure: Procedure, parameter: Parameter, argument: str
) -> Iterator[tuple[str, str]]:
    target = f":{variable_of(state, procedure, parameter)}"
    if argument.strip() == "@":
        yield "sta", target
    elif parameter.size <= 2:
        yield "mva" if parameter.size == 1 else "mwa", f"{argument} {target}"
    else:
        low, high = argument, f"{argument}+2"
        if argument.lstrip().startswith("#"):
            low, high = (argument.replace("#", "#(", 1) + each for each in (")&$FFFF", ")>>16"))
        yield "mwa", f"{low} {target}"
        yield "mva" if parameter.size == 3 else "mwa", f"{high} {target}+2"


def _stacked(
    state: State, procedure: Procedure, pairs: Sequence[tuple[Parameter, str]]
) -> Iterator[str]:
    """A call through the software stack. The caller saves any parameters of its own."""
    path = state.symbols.scope.procedure.removesuffix(".")
    caller = state.meaning(path, Procedure) if path else None
    if saved := caller and caller.size:
        yield f" @PUSH 'I',{saved}"
    yield f" @CALL 'I',{procedure.size}"
    for parameter, argument in pairs:
        text = argument.strip()
        sign = text[0] if text == "@" or text[0] == "#" else " "
        value = "0" if text[0] == "@" else '"' + text.replace("#", " ", sign == "#") + '"'
        yield f" @CALL '{sign}','{FORMS[parameter.size]}',{value}"
    yield f" @CALL 'X',{procedure.path}"
    yield f" @EXIT {procedure.size}"
    if saved:
        yield f" @PULL 'J',{saved}"
