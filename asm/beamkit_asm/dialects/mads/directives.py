"""Directives for options, symbols and messages, and the table of them all."""

import re
from collections.abc import Callable, Sequence

from beamkit_asm.core.expressions import Constant, Expression, Name
from beamkit_asm.core.symbols import Kind
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import (
    arrays,
    binary_files,
    data,
    instructions_65816,
    link_directive,
    origins,
    procedures,
    relocatable_files,
    runtime_conditions,
    segments,
    spartados,
    structs,
    text_macros,
    variables,
)
from beamkit_asm.dialects.mads.data_types import Shape
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol, is_temporary
from beamkit_asm.dialects.mads.syntax import TYPES, Statement, combine

ASSIGNMENTS = ("equ", "=", "set", "+=", "-=", "++", "--")

# The block that each word closes, or "" for any.
ENDS = {
    **dict.fromkeys((".endp", ".pend"), ".proc"),
    **dict.fromkeys((".endl", ".lend"), ".local"),
    **dict.fromkeys((".ends", ".send"), ".struct"),
    **dict.fromkeys((".ende", ".eend"), ".enum"),
    **dict.fromkeys((".enda", ".aend"), ".array"),
    **dict.fromkeys((".endpg", ".pgend"), ".pages"),
    **dict.fromkeys((".endt", ".tend"), "#if"),
    **dict.fromkeys((".endw", ".wend"), "#while"),
    **dict.fromkeys((".end", "#end", "}"), ""),
}


def _options(state: State, statement: Statement) -> None:
    output = state.output
    for found in re.finditer(r"([a-z?])\s*([+-])|\S", statement.rest.lower()):
        if found[0] == ",":
            state.warn("as in MADS, the options after a comma are ignored", found.start())
            return
        letter, is_on = found[1], found[2] == "+"
        if not letter or letter not in "bcfhlmorst?":
            raise StatementError("expected an option, such as h-", found.start())
        if letter == "h":
            if output.headers and not is_on:
                output.cut()
            output.headers = is_on
        elif letter == "o":
            output.writes = is_on
        elif letter == "f":
            output.fills = is_on
        elif letter == "?":
            state.symbols.has_mae_labels = is_on
            state.symbols.enter(local=state.symbols.scope.local if is_on else "")
        state.options = state.options | {letter} if is_on else state.options - {letter}


def _data(state: State, statement: Statement) -> None:
    """`dta`, `.byte` and the like. A skip ends at these, even in a chain."""
    state.cross_boundary()
    state.require_origin()
    if not statement.label:
        data.values(state, statement)
    elif not variables.struct_data(state, statement):
        with state.labelled(statement.label):
            data.values(state, statement)


def _assignment(state: State, statement: Statement) -> None:
    if not statement.label:
        raise StatementError(f"'{statement.word}' needs a name before it", statement.column)
    path = state.symbols.path(statement.label)
    text, shape = arrays.split_off(state, statement.rest)
    try:
        value = state.parse.expression(text) if text else None
    except StatementError:  # Its uses need not be errors too.
        faulty = Symbol("constant", 0, state.origin, name=path, is_guess=True, is_faulty=True)
        state.symbols.current.setdefault(state.symbols.fold(path), faulty)
        raise
    symbol = _assign(state, path, statement.label, statement.keyword, value, shape)
    if state.module.format == "mads":  # After .reloc, only .def makes a relocatable name.
        symbol.target = None


def _definition(state: State, statement: Statement) -> None:
    name, sign, value = state.parse.definition(statement.rest)
    path = state.symbols.path(name, outside_macros=True)
    if sign:
        _assign(state, path, name, sign, value)
    else:
        state.define_label(path)


def _assign(
    state: State,
    path: str,
    name: str,
    sign: str,
    expression: Expression | None,
    shape: Shape | None = None,
) -> Symbol:
    if (expression is None) != (sign in ("++", "--")):
        raise StatementError(f"'{sign}' takes {'no' if expression else 'a'} value")
    expression = expression or Constant(1, 0)
    if sign[0] in "+-":
        if not is_temporary(path):
            raise StatementError(f"'{sign}' is only for temporary labels, which start with '?'")
        expression = combine(sign[0], Name(name, 0), expression)
    value = state.evaluate(expression)
    if name == "@" and sign != "set":
        symbol = state.define_anonymous(value)
        symbol.is_guess = state.guessed
        return symbol
    is_variable = sign == "set" or is_temporary(path)
    kind: Kind = "variable" if is_variable else "constant"
    symbol = Symbol(kind, value, state.origin, name=path, meaning=shape)
    symbol.is_variable, symbol.is_guess = is_variable, state.guessed
    symbol.is_address = state.used_address or state.used_here or bool(shape)
    state.note_definition(name)
    state.add_symbol(path, symbol)
    if isinstance(expression, Name) and expression.name == "*" and not is_variable:
        state.mark_position(symbol)
    if shape:
        state.set_fact(path, "length", shape.length)
    state.record_displacement(path)
    return symbol


def _text(state: State, parts: Sequence[str | Expression]) -> str:
    def show(value: int) -> str:
        digits = f"{value & 0xFFFFFFFF:04X}"
        return "$" + digits.zfill(len(digits) + len(digits) % 2)

    return "".join(each if isinstance(each, str) else show(state.evaluate(each)) for each in parts)


def _print(state: State, statement: Statement) -> None:
    state.print(_text(state, state.parse.message(statement.rest)) + "\n")


def _error(state: State, statement: Statement) -> None:
    """A condition may come before the message."""
    parts = state.parse.message(statement.rest)
    if parts and not isinstance(parts[0], str):
        if not state.holds(parts[0]):
            return
        parts = parts[1:] or [f"stopped, because {statement.rest.strip()}"]
    raise StatementError(_text(state, parts) or "stopped", statement.column)


def _end_block(state: State, statement: Statement) -> None:
    block, wanted = state.blocks[-1], ENDS[statement.keyword]
    if not block.keyword or wanted not in ("", block.keyword):
        inner = f"; the {block.keyword} at {block.origin} is open" if block.keyword else ""
        message = f"this {statement.word} has no {wanted or 'block to close'}{inner}"
        raise StatementError(message, statement.column)
    state.close_block()


def _prefix(state: State, statement: Statement) -> Sequence[str]:
    """A block's opening brace, or .nowarn, which hides warnings that only MADS gives."""
    return [statement.rest] if statement.rest else []


# A handler may return statements, which are run next.
Handler = Callable[[State, Statement], Sequence[str] | None]

# These handlers define their line's label themselves, most as the name of what they declare.
LABEL_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(ASSIGNMENTS, _assignment),
    **dict.fromkeys(("dta", *TYPES), _data),
    **dict.fromkeys(("ext", ".extrn"), relocatable_files.external),
    ".proc": procedures.begin_procedure,
    ".local": procedures.begin_local,
    ".struct": structs.begin_struct,
    ".enum": structs.begin_enum,
    ".array": arrays.begin_array,
    ".define": text_macros.define,
    ".undef": text_macros.undefine,
    ".ds": origins.space,
    ".align": origins.align,
    "smb": spartados.use_system_name,
    ".symbol": spartados.add_system_name,
}
HANDLERS: dict[str, Handler] = {
    **data.HANDLERS,
    **binary_files.HANDLERS,
    **instructions_65816.HANDLERS,
    **dict.fromkeys(ENDS, _end_block),
    **dict.fromkeys(origins.VECTORS, origins.vector),
    **dict.fromkeys(("org", ".or"), origins.origin),
    **dict.fromkeys((".print", ".echo"), _print),
    **dict.fromkeys((".error", "ert"), _error),
    **dict.fromkeys((".use", ".using"), procedures.use),
    **dict.fromkeys((".public", ".global", ".globl"), relocatable_files.public),
    **dict.fromkeys(("lmb", "nmb", "rmb"), segments.change_bank),
    **dict.fromkeys(("#if", ".test"), runtime_conditions.begin_if),
    **dict.fromkeys(("#while", ".while"), runtime_conditions.begin_while),
    **dict.fromkeys((".nowarn", "{"), _prefix),
    "opt": _options,
    "blk": spartados.block,
    ".def": _definition,
    ".pages": origins.begin_pages,
    ".var": variables.declare,
    ".zpvar": variables.declare_in_zero_page,
    ".segdef": segments.define,
    ".segment": segments.enter,
    ".endseg": segments.leave,
    ".reloc": relocatable_files.begin,
    ".link": link_directive.link,
    "#else": runtime_conditions.begin_else,
    "#cycle": runtime_conditions.delay,
}
