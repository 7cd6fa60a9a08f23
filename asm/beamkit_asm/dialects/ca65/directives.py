"""The directives for segments, scopes, symbols, messages and settings, and the table of all."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.expressions import Expression
from beamkit_asm.core.unit import Assertion
from beamkit_asm.diagnostics import FatalError, Severity, StatementError, suggestion
from beamkit_asm.dialects.ca65 import data
from beamkit_asm.dialects.ca65.assembly import ROUTINE_KINDS, STANDARD_SEGMENTS, Import, Routine
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.flags import FEATURES
from beamkit_asm.dialects.ca65.lexer import Token, Tokens, as_text, split_list
from beamkit_asm.dialects.ca65.processors import SUFFIXES, processor_named
from beamkit_asm.dialects.ca65.sections import Size
from beamkit_asm.dialects.ca65.state import Linkage
from beamkit_asm.dialects.ca65.structs import tag_length
from beamkit_asm.dialects.ca65.syntax import Declaration, unexpected
from beamkit_asm.limits import MAX_OUTPUT

T = TypeVar("T")
Directive = Callable[[Evaluator], None]

_IGNORED = ".debuginfo .dbg .list .listbytes .pagelength .fileopt".split()
_LATER_DIRECTIVES = ".literal .pushcharmap .referto .p02x".split()
_LATER_FEATURES = "line_continuations", "long_jsr_jmp_rts"
_SIZES = {
    **dict.fromkeys(("zp", "zeropage", "direct"), Size.ZERO_PAGE),
    **dict.fromkeys(("abs", "absolute", "near"), Size.ABSOLUTE),
    "far": Size.FAR,
    **dict.fromkeys(("long", "dword"), Size.LONG),
}


def _taking_values(name: str, handler: Callable[..., object]) -> Directive:
    """Wrap a handler so that it gets its arguments parsed and counted."""
    is_later_version = name in _LATER_DIRECTIVES

    def directive(evaluator: Evaluator) -> None:
        if is_later_version:
            evaluator.state.need_later_version()
        arguments = evaluator.parse("arguments")
        check_arguments(name, handler, len(arguments), evaluator.state.column)
        handler(evaluator, *arguments)

    return directive


def set_origin(evaluator: Evaluator, address: Expression) -> None:
    evaluator.state.fix_address(evaluator.constant(address, 0, 0xFFFFFF))


def _relocate(evaluator: Evaluator) -> None:
    evaluator.state.fix_address(None)


def _declarations(evaluator: Evaluator, kind: str) -> list[tuple[Token, Size, Declaration]]:
    result, tokens = [], evaluator.tokens
    for each in evaluator.parse("declarations"):
        if tokens[each.name].kind != kind:
            raise StatementError(f"expected a {kind}", tokens[each.name].column)
        size = Size.UNKNOWN
        if each.size is not None:
            size = _SIZES[_one_of(tokens[each.size], list(_SIZES), "an address size")]
        result.append((tokens[each.name], size, each))
    return result


def _one_of(token: Token, words: Sequence[str], what: str) -> str:
    if token.text.lower() not in words:
        hint = suggestion(token.text, words)
        raise StatementError(f"'{token.text}' is not {what}{hint}", token.column)
    return token.text.lower()


def _single(evaluator: Evaluator, kind: str) -> tuple[Token, Size]:
    (name, size, declaration), *others = _declarations(evaluator, kind)
    if others or declaration.value:
        raise unexpected(evaluator.tokens, (declaration.size or 0) + 1)
    return name, size


def _segment(evaluator: Evaluator) -> None:
    name, size = _single(evaluator, "string")
    evaluator.state.enter_section(evaluator.state.section_of(name.text, size))


def _standard_segment(name: str) -> Directive:
    def handler(evaluator: Evaluator) -> None:
        evaluator.state.enter_section(evaluator.state.section_of(name, Size.UNKNOWN))

    return handler


def _popped(evaluator: Evaluator, stack: list[T], push: str) -> T:
    if not stack:
        raise StatementError(f"there is no {push} to undo", evaluator.state.column)
    return stack.pop()


def _pop_segment(evaluator: Evaluator) -> None:
    evaluator.state.enter_section(_popped(evaluator, evaluator.state.section_stack, ".pushseg"))


def _pop_processor(evaluator: Evaluator) -> None:
    evaluator.state.processor = _popped(evaluator, evaluator.state.processors, ".pushcpu")


def _pop_charmap(evaluator: Evaluator) -> None:
    evaluator.state.charmap = _popped(evaluator, evaluator.state.charmaps, ".pushcharmap")


def _refer_to(evaluator: Evaluator, name: Expression) -> None:
    evaluator.require_name("cheap")
    evaluator.value(name)


def _tag(evaluator: Evaluator) -> None:
    state, (name, *times) = evaluator.state, split_list(evaluator.tokens) or [()]
    if len(times) > 1:
        raise StatementError(".tag takes a name, and how many there are", state.column)
    length = tag_length(Evaluator(state, name))
    if times:
        length *= Evaluator(state, times[0]).only_constant(1, MAX_OUTPUT // max(length, 1))
    data.reserve(state, length)


def _width(register: str, is_wide: bool) -> Directive:
    def directive(evaluator: Evaluator) -> None:
        if is_wide and evaluator.state.processor.name != "65816":
            raise StatementError('16-bit registers need .setcpu "65816"', evaluator.state.column)
        evaluator.state.set_width(register, is_wide=is_wide)

    return directive


def _procedure(evaluator: Evaluator) -> None:
    state, name, size = evaluator.state, "", Size.UNKNOWN
    try:
        if evaluator.tokens:
            token, size = _single(evaluator, "name")
            state.define(token, state.address(), "label", size)
            name = token.text
    finally:  # so that its .endproc is not a second error
        state.enter_scope(".proc", name, size)


def _scope(evaluator: Evaluator) -> None:
    state, tokens = evaluator.state, evaluator.tokens
    if not tokens or tokens[0].kind == ":":
        evaluator.tokens = [Token("name", "", state.column), *tokens]
    name, size = _single(evaluator, "name")
    state.enter_scope(".scope", name.text, size)


def _import(default: Size, is_forced: bool, evaluator: Evaluator) -> None:
    state = evaluator.state
    for name, size, declaration in _declarations(evaluator, "name"):
        symbol = state.symbol_for(name)
        if symbol.value is not None or declaration.value:
            raise StatementError(f"'{name.text}' cannot be both imported and defined", name.column)
        state.import_symbol(symbol, size or default or state.section.size, state.here(name.column))
        state.note_use(symbol, name)
        if is_forced:
            state.imports.append(Import(name.text, symbol.origin))


def _export(default: Size, may_import: bool, evaluator: Evaluator) -> None:
    state = evaluator.state
    for name, size, declaration in _declarations(evaluator, "name"):
        if declaration.value:
            value = evaluator.value(declaration.value)
            state.define(name, value, "label" if declaration.is_label else "constant")
        symbol = state.symbol_for(name)
        state.note_use(symbol, name)
        symbol.is_referenced |= not may_import
        if symbol.value is None and may_import:
            symbol.size = size or default or state.section.size
        state.linkages.append(
            Linkage(symbol, size or default or symbol.size, may_import, state.here(name.column))
        )


def _routine(kind: int | None, evaluator: Evaluator) -> None:
    """.constructor and the like, which add to one of ld65's tables. `kind` is None for .condes."""
    state, (name, *rest) = evaluator.state, split_list(evaluator.tokens) or [()]
    if kind is None:
        kind = _table_number(Evaluator(state, rest.pop(0) if rest else ()))
    if len(rest) > 1:
        raise StatementError("only a priority can follow", state.column)
    priority = Evaluator(state, rest[0]).only_constant(1, 32) if rest else 7
    token, _ = _single(Evaluator(state, name), "name")
    _export(Size.UNKNOWN, False, Evaluator(state, name))
    state.routines.append(Routine(kind, priority, token.text))


def _table_number(evaluator: Evaluator) -> int:
    written = " ".join(token.text.lower() for token in evaluator.tokens)
    if written in ROUTINE_KINDS:
        return ROUTINE_KINDS.index(written)
    return evaluator.only_constant(0, 6)


def _assert(
    evaluator: Evaluator, condition: Expression, action: Expression, text: Expression | None = None
) -> None:
    actions = ("warning", "warn", "error", "ldwarning", "ldwarn", "lderror")
    is_error = "error" in _one_of(evaluator.tokens[action.column], actions, "'warning' or 'error'")
    message = as_text(evaluator.string(text)) if text else "assertion failed"
    state = evaluator.state
    severity: Severity = "error" if is_error else "warning"
    state.assertions.append(Assertion(evaluator.value(condition), severity, message, state.here()))


def _raise(kind: type[StatementError]) -> Callable[..., None]:
    def handler(evaluator: Evaluator, text: Expression) -> None:
        raise kind(as_text(evaluator.string(text)), evaluator.state.column)

    return handler


def _warn(evaluator: Evaluator, text: Expression) -> None:
    evaluator.state.warn(as_text(evaluator.string(text)), evaluator.state.column)


def _print(evaluator: Evaluator, text: Expression) -> None:
    evaluator.state.print(as_text(evaluator.string(text)) + "\n")


def _map_character(evaluator: Evaluator, index: Expression, code: Expression) -> None:
    evaluator.state.charmap[evaluator.constant(index, 0, 255)] = evaluator.constant(code, 0, 255)


def _set_processor(evaluator: Evaluator, name: Expression) -> None:
    _select_processor(evaluator.string(name), evaluator.column(name), evaluator)


def _select_processor(name: str, column: int, evaluator: Evaluator) -> None:
    """An unknown one is fatal, or else each of its instructions would be an error too."""
    if name.upper() == "W65C02":
        evaluator.state.need_later_version()
    try:
        evaluator.state.processor = processor_named(name)
    except ValueError as error:
        raise FatalError(str(error), column) from None


def _processor(name: str) -> Directive:
    return lambda evaluator: _select_processor(name, evaluator.state.column, evaluator)


def _is_on(tokens: Tokens) -> bool:
    if len(tokens) > 1:
        raise unexpected(tokens, 1)
    return not tokens or _one_of(tokens[0], ("+", "on", "-", "off"), "on or off") in ("+", "on")


def _features(evaluator: Evaluator) -> None:
    state = evaluator.state
    for item in split_list(evaluator.tokens) or [()]:
        if not item:
            raise StatementError("expected the name of a feature", state.column)
        if item[1:] or item[0].text.lower() in _LATER_FEATURES:
            state.need_later_version()
        state.switch(_one_of(item[0], FEATURES, "a feature"), _is_on(item[1:]))


def _switch(feature: str, sense: bool = True) -> Directive:
    return lambda evaluator: evaluator.state.switch(feature, _is_on(evaluator.tokens) == sense)


def _local_character(evaluator: Evaluator) -> None:
    state = evaluator.state
    written = [token.text for token in evaluator.tokens]
    if written not in (["'@'"], ["'?'"]):
        raise StatementError(".localchar takes '@' or '?'", state.column)
    state.switch("question_locals", written == ["'?'"])


_TAKING_VALUES: Mapping[str, Callable[..., object]] = {
    **data.HANDLERS,
    ".org": set_origin,
    ".reloc": _relocate,
    **{f".{name.lower()}": _standard_segment(name) for name in (*STANDARD_SEGMENTS, "NULL")},
    ".pushseg": lambda evaluator: evaluator.state.section_stack.append(evaluator.state.section),
    ".popseg": _pop_segment,
    ".pushcpu": lambda evaluator: evaluator.state.processors.append(evaluator.state.processor),
    ".popcpu": _pop_processor,
    ".endproc": lambda evaluator: evaluator.state.leave_scope(".proc"),
    ".endscope": lambda evaluator: evaluator.state.leave_scope(".scope"),
    ".assert": _assert,
    ".error": _raise(StatementError),
    ".fatal": _raise(FatalError),
    ".warning": _warn,
    ".out": _print,
    ".charmap": _map_character,
    ".setcpu": _set_processor,
    ".pushcharmap": lambda evaluator: evaluator.state.charmaps.append(evaluator.state.charmap[:]),
    ".popcharmap": _pop_charmap,
    **{f".p{suffix}": _processor(name) for suffix, name in SUFFIXES.items()},
    **{f".{name}{bits}": _width(name, bits == 16) for name in "ai" for bits in (8, 16)},
    ".referto": _refer_to,
}

HANDLERS: Mapping[str, Directive] = {
    **{name: _taking_values(name, handler) for name, handler in _TAKING_VALUES.items()},
    **dict.fromkeys(_IGNORED, lambda _: None),
    ".segment": _segment,
    ".proc": _procedure,
    ".scope": _scope,
    ".tag": _tag,
    ".import": partial(_import, Size.UNKNOWN, False),
    ".importzp": partial(_import, Size.ZERO_PAGE, False),
    ".forceimport": partial(_import, Size.UNKNOWN, True),
    ".export": partial(_export, Size.UNKNOWN, False),
    ".exportzp": partial(_export, Size.ZERO_PAGE, False),
    ".global": partial(_export, Size.UNKNOWN, True),
    ".globalzp": partial(_export, Size.ZERO_PAGE, True),
    ".condes": partial(_routine, None),
    **{f".{name}": partial(_routine, kind) for kind, name in enumerate(ROUTINE_KINDS)},
    ".feature": _features,
    ".autoimport": _switch("autoimport"),
    ".smart": _switch("smart"),
    ".linecont": _switch("line_continuations"),
    ".case": _switch("ignore_case", sense=False),
    ".localchar": _local_character,
}
