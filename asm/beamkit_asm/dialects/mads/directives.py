"""Directives for addresses, options, symbols and messages, and the table of them all."""

import re
from collections.abc import Callable, Sequence

from beamkit_asm.core.expressions import Constant, Expression, Name
from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.core.symbols import Kind
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.mads import arrays, control, data, declarations, procedures, segments
from beamkit_asm.dialects.mads.assembly import Block, is_temporary
from beamkit_asm.dialects.mads.lines import indent, padded
from beamkit_asm.dialects.mads.output import NO_ORIGIN
from beamkit_asm.dialects.mads.state import State
from beamkit_asm.dialects.mads.symbols import Symbol
from beamkit_asm.dialects.mads.syntax import Statement, combine
from beamkit_asm.piece import Piece

VECTORS = {"run": 0x02E0, "ini": 0x02E2}
ASSIGNMENTS = ("equ", "=", "set", "+=", "-=", "++", "--")

# The blocks that each word can close.
ENDS = {
    **dict.fromkeys((".endp", ".pend"), (".proc",)),
    **dict.fromkeys((".endl", ".lend"), (".local",)),
    **dict.fromkeys((".ends", ".send"), (".struct",)),
    **dict.fromkeys((".ende", ".eend"), (".enum",)),
    **dict.fromkeys((".enda", ".aend"), (".array",)),
    **dict.fromkeys((".endpg", ".pgend"), (".pages",)),
    ".end": (".proc", ".local", ".struct", ".enum", ".array", ".pages"),
    "#end": ("#if", "#while"),
}
_UNSUPPORTED = {
    "relocatable code": ".reloc .link .extrn .public .global .globl ext .longa .longi",
    "SpartaDOS X blocks": "blk smb .symbol",
    "memory banks": "lmb nmb rmb",
    "text definitions": ".define .undef",
    "Commodore text": ".cbm",
    "generated delays": "#cycle",
    "the 65816": ".a8 .a16 .i8 .i16 .ai8 .ai16 .ia8 .ia16 .asize .isize bra brl cop dea ina jml jsl"
    " mvn mvp pea pei per phb phd phk phx phy plb pld plx ply rep rtl sep stp stz tcd tcs tdc trb"
    " tsb tsc txy tyx wai wdm xba xce",
}
UNSUPPORTED = {word: topic for topic, words in _UNSUPPORTED.items() for word in words.split()}
_UNSUPPORTED_OPTIONS = {
    "b": "memory banks",
    "c": "the 65816",
    "r": "dropping repeated loads",
    "?": "MAE's local labels",
}


def _numbers(state: State, statement: Statement, least: int, most: int) -> Sequence[int]:
    expressions = state.parse.expressions(statement.rest)
    if not least <= len(expressions) <= most:
        takes = "one value" if most == least else f"{least} to {most} values"
        raise StatementError(f"{statement.word} takes {takes}", statement.column)
    return [state.evaluate(each) for each in expressions]


def _origin(state: State, statement: Statement) -> None:
    text = statement.rest
    if found := re.match(r"\s*(\[.*\])\s*,", text):
        _own_header(state, found)
        text = padded(text, found.end())
        statement = statement._replace(rest=text)
    elif text.lstrip().startswith("["):
        raise StatementError("org with a header and no address is not supported", indent(text))
    state.lay_out_global_variables()
    if found := re.match(r"\s*r:", text, re.IGNORECASE):
        address = state.value_in(padded(text, found.end()))
        state.move(address, state.lookup("*", indent(text)))
    else:
        state.move(*_numbers(state, statement, 1, 2))
    if state.output.address == SIZE:
        raise StatementError("this address is outside $0000 to $FFFF", indent(text))


def _own_header(state: State, found: re.Match[str]) -> None:
    if state.output.headers or state.output.has_origin:
        message = "a header in [ ] is supported only in the first org, after opt h-"
        raise StatementError(message, found.start(1))
    items = state.parse.data(padded(found.string, found.start(1) + 1, found.end(1) - 1))
    state.emit(b"".join(data.encoded(state, "b", items)))


def _space(state: State, statement: Statement) -> None:
    if not state.output.has_origin:
        raise StatementError(NO_ORIGIN, statement.column)
    state.move(state.output.address + _numbers(state, statement, 1, 1)[0])


def _align(state: State, statement: Statement) -> None:
    boundary, *fill = _numbers(state, statement, 0, 2) or [0x100]
    if not 0 < boundary <= SIZE:
        raise StatementError(f"nothing can be aligned to {boundary}", indent(statement.rest))
    gap = -state.lookup("*", statement.column) % boundary
    state.refuse_skip()
    state.previous = None
    if fill:
        state.emit(data.pack(state, "b", fill[0], indent(statement.rest)) * gap)
    else:
        state.move(state.output.address + gap)


def _vector(state: State, statement: Statement) -> None:
    """`run` and `ini` load an address into a place that DOS looks at."""
    output, vector = state.output, VECTORS[statement.keyword]
    if not output.headers:
        raise StatementError(
            f"{statement.word} needs the headers that opt h- drops", statement.column
        )
    if state.relocations:
        message = f"{statement.word} is not supported in a block that has its own address"
        raise StatementError(message, statement.column)
    state.refuse_skip()
    state.lay_out_variables(state.blocks[-1])
    word = data.pack(state, "a", _numbers(state, statement, 1, 1)[0], indent(statement.rest))
    if statement.keyword == "run":
        state.start = int.from_bytes(word, "little")
    assert state.origin
    state.pieces.append(Piece(vector, word, state.origin))
    output.put_vector(vector, word)


def _options(state: State, statement: Statement) -> None:
    output = state.output
    for found in re.finditer(r"([a-z?])\s*([+-])|[^\s,]", statement.rest.lower()):
        letter, is_on = found[1], found[2] == "+"
        if letter == "h":
            output.set_headers(is_on)
        elif letter == "o":
            output.writes = is_on
        elif letter == "f":
            output.fills = is_on
        elif not letter or letter not in "bcr?lmst":
            raise StatementError("expected an option, such as h-", found.start())
        elif is_on and letter in _UNSUPPORTED_OPTIONS:
            message = f"'opt {letter}+' is not supported: it is for {_UNSUPPORTED_OPTIONS[letter]}"
            raise StatementError(message, found.start())


def _assignment(state: State, statement: Statement) -> None:
    if not statement.label:
        raise StatementError(f"'{statement.word}' needs a name before it", statement.column)
    path = state.symbols.path(statement.label)
    try:
        value = state.parse.expression(statement.rest) if statement.rest else None
    except StatementError:  # Its uses need not be errors too.
        faulty = Symbol("constant", 0, state.origin, name=path, is_guess=True, is_faulty=True)
        state.symbols.current.setdefault(path.upper(), faulty)
        raise
    _assign(state, path, statement.label, statement.keyword, value)


def _definition(state: State, statement: Statement) -> None:
    name, sign, value = state.parse.definition(statement.rest)
    path = state.symbols.path(name, outside_macros=True)
    if sign:
        _assign(state, path, name, sign, value)
    else:
        state.define_label(path)


def _assign(state: State, path: str, name: str, sign: str, expression: Expression | None) -> None:
    if (expression is None) != (sign in ("++", "--")):
        raise StatementError(f"'{sign}' takes {'no' if expression else 'a'} value")
    expression = expression or Constant(1, 0)
    if sign[0] in "+-":
        if not is_temporary(path):
            raise StatementError(f"'{sign}' is only for temporary labels, which start with '?'")
        expression = combine(sign[0], Name(name, 0), expression)
    value = state.evaluate(expression)
    is_variable = sign == "set" or is_temporary(path)
    kind: Kind = "variable" if is_variable else "constant"
    flags = is_variable, state.guessed, state.used_address or state.used_here
    state.note_definition(name)
    state.add_symbol(path, Symbol(kind, value, state.origin, None, path, *flags))
    state.record_displacement(path)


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


def _begin_pages(state: State, statement: Statement) -> None:
    start, (pages,) = state.output.address, _numbers(state, statement, 0, 1) or [1]

    def close() -> None:
        last = state.output.address - 1
        if (last >> 8) - (start >> 8) >= pages:
            raise StatementError(f"${start:04X} to ${last:04X} crosses a page too many")

    state.blocks.append(Block(".pages", state.origin, close))


def _end_block(state: State, statement: Statement) -> None:
    block, wanted = state.blocks[-1], ENDS[statement.keyword]
    if block.keyword not in wanted:
        inner = f"; the {block.keyword} at {block.origin} is open" if block.keyword else ""
        raise StatementError(f"this {statement.word} has no {wanted[0]}{inner}", statement.column)
    state.close_block()


Handler = Callable[[State, Statement], None]

# For these a label is the name of what they define.
NAMING: dict[str, Handler] = {
    **dict.fromkeys(ASSIGNMENTS, _assignment),
    **dict.fromkeys((".proc", ".local"), procedures.begin),
    ".struct": declarations.begin_struct,
    ".enum": declarations.begin_enum,
    ".array": arrays.begin_array,
}
HANDLERS: dict[str, Handler] = {
    **data.HANDLERS,
    **dict.fromkeys(ENDS, _end_block),
    **dict.fromkeys(VECTORS, _vector),
    **dict.fromkeys((".print", ".echo"), _print),
    **dict.fromkeys((".error", "ert"), _error),
    **dict.fromkeys((".use", ".using"), procedures.use),
    "org": _origin,
    "opt": _options,
    "dta": declarations.dta,
    ".ds": _space,
    ".align": _align,
    ".def": _definition,
    ".pages": _begin_pages,
    ".var": declarations.variables,
    ".zpvar": declarations.zero_page_variables,
    ".segdef": segments.define,
    ".segment": segments.enter,
    ".endseg": segments.leave,
    "#if": control.begin_if,
    "#else": control.begin_else,
    "#while": control.begin_while,
}
