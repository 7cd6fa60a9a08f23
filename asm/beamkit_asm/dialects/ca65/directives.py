"""The directives for segments, scopes, symbols, messages and settings, and the table of all."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from beamkit_asm.diagnostics import LimitError, StatementError, suggestion
from beamkit_asm.dialects.ca65 import data
from beamkit_asm.dialects.ca65.build import Assertion
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.processors import BITS, PROCESSORS
from beamkit_asm.dialects.ca65.records import tag_length
from beamkit_asm.dialects.ca65.syntax import Declaration, unexpected
from beamkit_asm.dialects.ca65.tokens import Token, Tokens, as_text, split_list
from beamkit_asm.dialects.ca65.unit import STANDARD_SEGMENTS, Linkage, Unit
from beamkit_asm.dialects.ca65.values import Size
from beamkit_asm.expressions import Expression
from beamkit_asm.parser import check_arguments

Directive = Callable[[Evaluator], None]

FEATURES = """addrsize at_in_identifiers c_comments dollar_in_identifiers dollar_is_pc force_range
    labels_without_colons leading_dot_in_identifiers loose_char_term loose_string_term
    missing_char_term org_per_seg pc_assignment string_escapes ubiquitous_idents
    underline_in_numbers""".split()
UNSUPPORTED = {
    **dict.fromkeys(
        ".literal .pushcharmap .popcharmap .referto".split(), "it is newer than cc65 2.19"
    ),
    **dict.fromkeys(".p816 .p4510 .a16 .i16 .psweet16".split(), "only the 6502 and 65C02 are"),
    **dict.fromkeys(
        ".condes .constructor .destructor .interruptor".split(), "there is no C run-time library"
    ),
}
_IGNORED = """.a8 .i8 .smart .debuginfo .dbg .list .listbytes .pagelength .fileopt""".split()
_SIZES = {
    **dict.fromkeys(("zp", "zeropage", "direct"), Size.ZERO_PAGE),
    **dict.fromkeys(("abs", "absolute", "near"), Size.ABSOLUTE),
    "far": Size.FAR,
    **dict.fromkeys(("long", "dword"), Size.LONG),
}


def _taking_values(name: str, handler: Callable[..., object]) -> Directive:
    def directive(evaluator: Evaluator) -> None:
        arguments = evaluator.parse("arguments")
        check_arguments(name, handler, len(arguments), evaluator.unit.column)
        handler(evaluator, *arguments)

    return directive


def set_origin(evaluator: Evaluator, address: Expression) -> None:
    evaluator.unit.fixed_address = evaluator.constant(address, 0, 0xFFFFFF)


def _relocate(evaluator: Evaluator) -> None:
    evaluator.unit.fixed_address = None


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
    evaluator.unit.section = evaluator.unit.section_of(name.text, size)


def _standard_segment(name: str) -> Directive:
    def handler(evaluator: Evaluator) -> None:
        evaluator.unit.section = evaluator.unit.section_of(name, Size.UNKNOWN)

    return handler


def _pop_segment(evaluator: Evaluator) -> None:
    unit = evaluator.unit
    if not unit.section_stack:
        raise StatementError("there is no .pushseg to undo", unit.column)
    unit.section = unit.section_stack.pop()


def _pop_processor(evaluator: Evaluator) -> None:
    unit = evaluator.unit
    if not unit.processors:
        raise StatementError("there is no .pushcpu to undo", unit.column)
    unit.processor = unit.processors.pop()


def _procedure(evaluator: Evaluator) -> None:
    unit, name = evaluator.unit, ""
    try:
        token, size = _single(evaluator, "name")
        unit.define(token, unit.counter, size=size, is_label=True)
        name = token.text
    finally:  # so that its .endproc is not a second error
        unit.enter_scope(".proc", name)


def _scope(evaluator: Evaluator) -> None:
    name = _single(evaluator, "name")[0].text if evaluator.tokens else ""
    evaluator.unit.enter_scope(".scope", name)


def _import(usual: Size, is_forced: bool, evaluator: Evaluator) -> None:
    unit = evaluator.unit
    for name, size, declaration in _declarations(evaluator, "name"):
        symbol = unit.own(name)
        if symbol.value is not None or declaration.value:
            raise StatementError(f"'{name.text}' cannot be both imported and defined", name.column)
        unit.import_symbol(symbol, size or usual, unit.here(name.column))
        if is_forced:
            unit.build.imports.append((symbol, symbol.origin))


def _export(usual: Size, may_import: bool, evaluator: Evaluator) -> None:
    unit = evaluator.unit
    for name, size, declaration in _declarations(evaluator, "name"):
        if declaration.value:
            value = evaluator.value(declaration.value)
            unit.define(name, value, is_label=declaration.is_label)
        symbol = unit.own(name)
        symbol.is_referenced |= not may_import
        if symbol.value is None and may_import:
            symbol.size = size or usual or Size.ABSOLUTE
        unit.linkages.append(Linkage(symbol, size or usual, may_import, unit.here(name.column)))


def _assert(
    evaluator: Evaluator, condition: Expression, action: Expression, text: Expression | None = None
) -> None:
    actions = ("warning", "warn", "error", "ldwarning", "ldwarn", "lderror")
    is_error = "error" in _one_of(evaluator.tokens[action.column], actions, "'warning' or 'error'")
    message = as_text(evaluator.string(text)) if text else "assertion failed"
    unit = evaluator.unit
    unit.build.assertions.append(
        Assertion(evaluator.value(condition), is_error, message, unit.here())
    )


def _raise(kind: type[StatementError]) -> Callable[..., None]:
    def handler(evaluator: Evaluator, text: Expression) -> None:
        raise kind(as_text(evaluator.string(text)), evaluator.unit.column)

    return handler


def _warn(evaluator: Evaluator, text: Expression) -> None:
    evaluator.unit.build.warn(as_text(evaluator.string(text)), evaluator.unit.column)


def _print(evaluator: Evaluator, text: Expression) -> None:
    evaluator.unit.build.print(as_text(evaluator.string(text)) + "\n")


def _map_character(evaluator: Evaluator, index: Expression, code: Expression) -> None:
    evaluator.unit.charmap[evaluator.constant(index, 0, 255)] = evaluator.constant(code, 0, 255)


def _set_processor(evaluator: Evaluator, name: Expression) -> None:
    written = evaluator.string(name).upper()
    if written not in PROCESSORS:
        problem = "is not supported" if written in BITS else "is unknown"
        message = f"the processor '{written}' {problem}; there are {', '.join(PROCESSORS)}"
        raise StatementError(message, evaluator.column(name))
    evaluator.unit.processor = PROCESSORS[written]


def _processor(name: str) -> Directive:
    return lambda evaluator: setattr(evaluator.unit, "processor", PROCESSORS[name])


def _is_on(tokens: Tokens) -> bool:
    if len(tokens) > 1:
        raise unexpected(tokens, 1)
    return not tokens or _one_of(tokens[0], ("+", "on", "-", "off"), "on or off") in ("+", "on")


def _features(evaluator: Evaluator) -> None:
    unit = evaluator.unit
    for item in split_list(evaluator.tokens) or [()]:
        if not item:
            raise StatementError("expected the name of a feature", unit.column)
        unit.switch(_one_of(item[0], FEATURES, "a supported feature"), _is_on(item[1:]))


def _switch(feature: str, sense: bool = True) -> Directive:
    return lambda evaluator: evaluator.unit.switch(feature, _is_on(evaluator.tokens) == sense)


def _local_character(evaluator: Evaluator) -> None:
    unit: Unit = evaluator.unit
    written = [token.text for token in evaluator.tokens]
    if written not in (["'@'"], ["'?'"]):
        raise StatementError(".localchar takes '@' or '?'", unit.column)
    unit.switch("question_locals", written == ["'?'"])


_TAKING_VALUES: Mapping[str, Callable[..., object]] = {
    **data.HANDLERS,
    ".org": set_origin,
    ".reloc": _relocate,
    **{f".{name.lower()}": _standard_segment(name) for name in STANDARD_SEGMENTS},
    ".pushseg": lambda evaluator: evaluator.unit.section_stack.append(evaluator.unit.section),
    ".popseg": _pop_segment,
    ".pushcpu": lambda evaluator: evaluator.unit.processors.append(evaluator.unit.processor),
    ".popcpu": _pop_processor,
    ".endproc": lambda evaluator: evaluator.unit.leave_scope(".proc"),
    ".endscope": lambda evaluator: evaluator.unit.leave_scope(".scope"),
    ".assert": _assert,
    ".error": _raise(StatementError),
    ".fatal": _raise(LimitError),
    ".warning": _warn,
    ".out": _print,
    ".charmap": _map_character,
    ".setcpu": _set_processor,
    ".p02": _processor("6502"),
    ".psc02": _processor("65SC02"),
    ".pc02": _processor("65C02"),
}

DIRECTIVES: Mapping[str, Directive] = {
    **{name: _taking_values(name, handler) for name, handler in _TAKING_VALUES.items()},
    **dict.fromkeys(_IGNORED, lambda _: None),
    ".segment": _segment,
    ".proc": _procedure,
    ".scope": _scope,
    ".tag": lambda evaluator: evaluator.unit.emit(tag_length(evaluator), None),
    ".import": partial(_import, Size.ABSOLUTE, False),
    ".importzp": partial(_import, Size.ZERO_PAGE, False),
    ".forceimport": partial(_import, Size.ABSOLUTE, True),
    ".export": partial(_export, Size.UNKNOWN, False),
    ".exportzp": partial(_export, Size.ZERO_PAGE, False),
    ".global": partial(_export, Size.UNKNOWN, True),
    ".globalzp": partial(_export, Size.ZERO_PAGE, True),
    ".feature": _features,
    ".autoimport": _switch("autoimport"),
    ".linecont": _switch("line_continuations"),
    ".case": _switch("ignore_case", sense=False),
    ".localchar": _local_character,
}
