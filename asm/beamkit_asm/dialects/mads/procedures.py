""".proc and .local, which give labels a scope, and calls that pass arguments to a procedure."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from beamkit_asm.core.expressions import Name
from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.mads import commands
from beamkit_asm.dialects.mads.assembly import Block, Step
from beamkit_asm.dialects.mads.data import TYPES
from beamkit_asm.dialects.mads.declarations import NAME, expect_end, name_of
from beamkit_asm.dialects.mads.instructions import assemble
from beamkit_asm.dialects.mads.lines import fields, indent, padded
from beamkit_asm.dialects.mads.output import NO_ORIGIN
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import Operand, Statement
from beamkit_asm.isa.mos6502 import Mode

_PARAMETERS = re.compile(r"\((\s*\.(?:byte|word|long|dword)\b.*)\)\s*(\.\w+)?$", re.IGNORECASE)


class Parameter(NamedTuple):
    place: str  # registers from the high byte down, such as "ax", or else a variable
    size: int


class Procedure(NamedTuple):
    path: str
    parameters: Sequence[Parameter]
    in_registers: bool


def begin(state: State, statement: Statement) -> None:
    is_procedure = statement.keyword == ".proc"
    name, rest = name_of(statement, None if is_procedure else "")
    scope = name or state.symbols.unique("local")
    path, output = state.symbols.path(scope, outside_macros=is_procedure), state.output
    start, displacement, relocations = output.address, output.displacement, state.relocations

    def close() -> None:
        state.symbols.leave()
        state.record(path, "length", output.address - start)
        if state.relocations > relocations:
            output.address, output.displacement = output.load_address - displacement, displacement
            state.relocations = relocations

    # The block opens whatever else is wrong with this line, so that its end finds it.
    state.symbols.enter(scope, "proc" if is_procedure else "local")
    state.blocks.append(Block(statement.keyword, state.origin, close))
    signature = _PARAMETERS.search(rest) if is_procedure else None
    _relocate(state, rest[: signature.start()] if signature else rest)
    start = output.address
    if name:
        procedure = _procedure(path, signature) if is_procedure else None
        state.define_label(path, procedure, again=not is_procedure)


def _relocate(state: State, text: str) -> None:
    """After a comma comes the address at which the block will run. It is loaded in its place."""
    if not text.lstrip().startswith(","):
        if text.lstrip().startswith("+"):
            raise StatementError("reopening a scope with '+' is not supported", indent(text))
        expect_end(text)
        return
    expression = state.parse.expression(padded(text, indent(text) + 1))
    address, output = state.fit(state.evaluate(expression), 2, expression.column), state.output
    if not output.has_origin:
        raise StatementError(NO_ORIGIN)
    output.address, output.displacement = address, output.load_address - address
    state.relocations += 1


def _procedure(path: str, signature: re.Match[str] | None) -> Procedure:
    if not signature:
        return Procedure(path, (), in_registers=False)
    convention = (signature[2] or "").lower()
    if convention not in (".reg", ".var"):
        message = "parameters on the software stack are not supported; use .reg or .var"
        raise StatementError(message, signature.start())
    parameters, size = [], 1
    for part in fields(padded(signature.string, *signature.span(1))):
        word = part.strip()
        if word.lower() in TYPES:
            size = TYPES[word.lower()]
        elif (
            re.fullmatch(f"(?i)[axy]{{{size}}}", word) if convention == ".reg" else NAME.match(word)
        ):
            parameters.append(Parameter(word, size))
        else:
            raise StatementError(f"'{word}' cannot hold {count(size, 'byte')}", indent(part))
    return Procedure(path, parameters, convention == ".reg")


def call(state: State, statement: Statement, procedure: Procedure) -> None:
    """Arguments that are left out are taken to be in place already."""
    text = statement.rest
    if len(fields(text)) == 1 and text.lstrip().startswith("(") and text.endswith(")"):
        text = padded(text, indent(text) + 1, -1)
    arguments = fields(text)
    if len(arguments) > len(procedure.parameters):
        takes = count(len(procedure.parameters), "argument")
        raise StatementError(f"'{statement.word}' takes {takes}", indent(text))
    if gap := re.search(r"(^|,)\s*,", text):
        raise StatementError("an empty argument is not supported", gap.end() - 1)
    if arguments:
        state.refuse_skip()
    for parameter, argument in zip(procedure.parameters, arguments, strict=False):
        if argument.lstrip().startswith('"'):
            argument = padded(argument, indent(argument) + 1, -1)
        if procedure.in_registers:
            _load(state, parameter, state.parse.operand(argument))
        else:
            _store(state, procedure, parameter, state.parse.operand(argument))
    with Step(state):
        assemble(state, "JSR", Operand(Mode.ABSOLUTE, Name(f":{procedure.path}", statement.column)))


def _load(state: State, parameter: Parameter, argument: Operand) -> None:
    registers, size = parameter.place.upper(), parameter.size
    if argument.mode is Mode.ACCUMULATOR and registers == "A":
        return
    if argument.mode is Mode.ACCUMULATOR or (argument.mode is Mode.INDIRECT_Y and size > 1):
        raise StatementError(
            f"this argument is not supported for {registers}", argument.value.column
        )
    for index, register in zip(reversed(range(size)), registers, strict=True):
        assemble(state, f"LD{register}", commands.byte_of(state, argument, index, size))


def _store(state: State, procedure: Procedure, parameter: Parameter, argument: Operand) -> None:
    found = NAME.match(parameter.place)
    assert found
    inner = f":{procedure.path}.{parameter.place}"
    is_inner = state.symbols.resolve(f":{procedure.path}.{found[1]}")
    target = state.parse.operand(
        " " * argument.value.column + (inner if is_inner else parameter.place)
    )
    if parameter.size > 2:
        message = "an argument of more than two bytes is not supported"
        raise StatementError(message, argument.value.column)
    if parameter.size == 2:
        commands.move_word("A", state, argument, target)
    elif argument.mode is Mode.ACCUMULATOR:
        assemble(state, "STA", target)
    else:
        commands.move_byte("A", state, argument, target)


def use(state: State, statement: Statement) -> None:
    scope = state.symbols.scopes[-1]
    for part in fields(statement.rest):
        state.value_in(part)
        if key := state.symbols.resolve(part.strip()):
            scope.searched = [*scope.searched, f"{key}."]
