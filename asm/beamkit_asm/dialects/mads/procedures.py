""".proc and .local, which give labels a scope."""

import re
from collections.abc import Sequence

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import calls
from beamkit_asm.dialects.mads.assembly import Block, KnownRegisters
from beamkit_asm.dialects.mads.lexer import after_sign, expect_end, fields, indent, padded
from beamkit_asm.dialects.mads.output import NO_ORIGIN
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.syntax import TYPE, Statement, name_of

_SIGNATURE = re.compile(rf"\(\s*(\)|{TYPE}\b)", re.IGNORECASE)


def begin_procedure(state: State, statement: Statement) -> Sequence[str]:
    name, rest = name_of(statement)
    symbols, scope, registers = state.symbols, state.symbols.scope, state.registers
    path = (scope.procedure or scope.local) + name
    # The block opens whatever else is wrong with this line, so that its end finds it.
    _open(state, statement, path, procedure=f"{path}.", local="")
    if state.settings.drops_unused and not state.is_first:
        state.is_dropped = not symbols.fact(symbols.fold(path), "used")
    found = _SIGNATURE.search(rest)
    _relocate(state, rest[: found.start()] if found else rest)
    procedure = calls.procedure_of(state, path, padded(rest, found.start()) if found else "")
    state.define_label(path, procedure)
    state.set_fact(path, "is procedure", 1)
    prologue = calls.enter(state, procedure)
    state.registers = registers
    return prologue


def begin_local(state: State, statement: Statement) -> None:
    symbols, text = state.symbols, statement.rest
    local = symbols.scope.local
    if not statement.label and text.lstrip().startswith("+"):
        name, _ = name_of(statement._replace(rest=after_sign(text)))
        _open(state, statement, local + name, local=f"{name}.")
        if not any(symbols.resolve(f":{each}{name}") for each in (symbols.scope.procedure, "")):
            raise StatementError(f"there is no .local '{name}' to add to", indent(text))
        return
    name, rest = name_of(statement, "")
    if not name and not rest.lstrip().startswith(","):
        _open(state, statement, "", local=symbols.unique(f"{local}local") + ".")
        state.registers = KnownRegisters(state.registers.values)
        expect_end(rest)
        return
    path = symbols.path(name) if name else ""
    _open(state, statement, path, local=f"{local}{name}." if name or local else "")
    _relocate(state, rest)
    if name:
        scope = symbols.scope
        state.define_label(path, again=True)
        symbols.enter(local=scope.local)


def _open(state: State, statement: Statement, path: str, **paths: str) -> None:
    output, outer = state.output, state.symbols.scope
    address, relocations, is_dropped = output.address, len(state.relocations), state.is_dropped

    def close() -> None:
        state.symbols.enter(**{part: getattr(outer, part) for part in paths})
        if len(state.relocations) > relocations:
            output.address += state.displacement
            output.displacement = state.relocations.pop()
        state.is_dropped = is_dropped
        if path:
            state.set_fact(path, "length", output.address - address)

    state.symbols.enter(**paths)
    state.blocks.append(Block(statement.keyword, state.origin, close))


def _relocate(state: State, text: str) -> None:
    """After a comma comes the address at which the block will run. It is loaded in its place."""
    if not text.lstrip().startswith(","):
        expect_end(text)
        return
    expression = state.parse.expression(after_sign(text))
    address, output = state.fit(state.evaluate(expression), 2, expression.column), state.output
    if not output.has_origin:
        raise StatementError(NO_ORIGIN)
    output.open_block()
    state.relocations.append(output.displacement)
    output.address, output.displacement = address, output.address + output.displacement - address


def use(state: State, statement: Statement) -> None:
    for part in fields(statement.rest):
        if key := state.require_key(part.strip(), indent(part)):
            state.symbols.use(key)
