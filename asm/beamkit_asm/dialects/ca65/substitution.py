"""The token layer: macro arguments, .define names, and functions such as .left and .match."""

import re
from collections.abc import Callable, Mapping
from operator import itemgetter

from beamkit_asm.core.budget import check_string
from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.lexer import Token, Tokens, moved, number, path_length, take_item
from beamkit_asm.dialects.ca65.processors import CAPABILITIES
from beamkit_asm.dialects.ca65.state import COMMAND_LINE, State

MAX_REPLACEMENTS = 2000  # in one line
MAX_TOKENS = 20_000
_KIND, _TEXT = itemgetter(0), itemgetter(1)
_FORMAT = re.compile(r"%([-+ #0]*)(\d{0,3})(?:\.(\d{0,3}))?(.?)")


def with_arguments(body: Tokens, arguments: Mapping[str, Tokens], given: int | None) -> Tokens:
    result: list[Token] = []
    for token in body:
        if token.kind in ("name", "cheap") and token.text in arguments:
            result += moved(arguments[token.text], token.column)
            _check_growth(result)
        elif token.kind == ".paramcount" and given is not None:
            result.append(number(given, token.column))
        else:
            result.append(token)
    return result


def _check_growth(tokens: Tokens) -> None:
    if len(tokens) > MAX_TOKENS:
        raise FatalError(f"a line may expand to at most {MAX_TOKENS:,} tokens")


def with_defines(state: State, tokens: Tokens) -> Tokens:
    if not state.defines or state.defines.keys().isdisjoint(map(_TEXT, tokens)):
        return tokens
    position = replacements = 0
    while position < len(tokens):
        token, position = tokens[position], position + 1
        if token.kind in (".define", ".undefine"):
            position += 1
        elif token.kind == "name" and token.text in state.defines:
            replacements += 1
            if replacements > MAX_REPLACEMENTS:
                limit = f"a line may have at most {MAX_REPLACEMENTS:,} replacements"
                raise FatalError(f"'{token.text}' expands without end: {limit}", token.column)
            tokens, position = _replace_define(state, tokens, position - 1), position - 1
            _check_growth(tokens)
            state.budget.spend(len(tokens))
    return tokens


def _replace_define(state: State, tokens: Tokens, start: int) -> Tokens:
    name, end = tokens[start], start + 1
    define, arguments = state.defines[name.text], {}
    if define.body[0].source.name == COMMAND_LINE:
        state.note_read(name.text)
    state.note_use((".define", name.text), name)
    for index, parameter in enumerate(define.parameters):
        end += index > 0
        if end >= len(tokens):
            raise StatementError(f"'{name.text}' needs a value for '{parameter}'", name.column)
        arguments[parameter], end = take_item(tokens, end, ",")
    body = with_arguments(moved(define.body[0].tokens, name.column), arguments, len(arguments))
    return [*tokens[:start], *body, *tokens[end:]]


def with_functions(state: State, tokens: Tokens) -> Tokens:
    """Replace the functions that give tokens, and then those that give numbers.

    A macro call gets the second kind as they are written.
    """
    if _FUNCTIONS.isdisjoint(map(_KIND, tokens)):
        return tokens
    # Working from the right does each function's arguments before the function.
    for start in reversed(
        [at for at, token in enumerate(tokens) if token.kind in _TOKEN_FUNCTIONS]
    ):
        call = _Call(state, tokens, start)
        result = moved(_TOKEN_FUNCTIONS[call.name.kind](call), call.name.column)
        if call.name.kind == ".ident" and not (start and tokens[start - 1].kind in _NAMING):
            result = list(with_defines(state, result))
        tokens = [*tokens[:start], *result, *tokens[call.finish() :]]
    start = 2 if len(tokens) > 2 and tokens[1].kind == ":" else 0
    is_call = bool(tokens) and tokens[start].kind == "name" and tokens[start].text in state.macros
    return tokens if is_call else _with_numbers(state, tokens)


def _with_numbers(state: State, tokens: Tokens) -> Tokens:
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        token, position = _next_token(state, tokens, position)
        result.append(token)
    return result


def _next_token(state: State, tokens: Tokens, position: int) -> tuple[Token, int]:
    """The token at `position`, or the result of the function there, and the position after it."""
    token = tokens[position]
    if token.kind not in _NUMBER_FUNCTIONS:
        return token, position + 1
    call = _Call(state, tokens, position)
    return number(int(_NUMBER_FUNCTIONS[token.kind](call)), token.column), call.finish()


class _Call:
    """Reads a function's arguments in turn."""

    def __init__(self, state: State, tokens: Tokens, start: int) -> None:
        self.state, self.tokens, self.name = state, tokens, tokens[start]
        self.position, self.separator = start + 1, "("

    def error(self, message: str) -> StatementError:
        return StatementError(f"{self.name.kind} {message}", self.name.column)

    def sees(self, kind: str) -> bool:
        return self.position < len(self.tokens) and self.tokens[self.position].kind == kind

    def skip(self, kind: str) -> None:
        if not self.sees(kind):
            raise self.error(f"is missing a '{kind}'")
        self.position, self.separator = self.position + 1, ","

    def finish(self) -> int:
        self.skip(")")
        return self.position

    def token_list(self, closer: str = ")") -> Tokens:
        self.skip(self.separator)
        item, self.position = take_item(self.tokens, self.position, closer)
        for token in item:
            if token.kind == "fault":  # ca65 might count a bad token as any number of them.
                raise StatementError(token.text, token.column)
        return item

    def expression(self) -> Evaluator:
        self.skip(self.separator)
        tokens, depth = [], 0
        while self.position < len(self.tokens) and (
            depth or not (self.sees(",") or self.sees(")"))
        ):
            depth += self.sees("(") - self.sees(")")
            token, self.position = _next_token(self.state, self.tokens, self.position)
            tokens.append(token)
        return Evaluator(self.state, tokens)

    def constant(self) -> int:
        return self.expression().only_constant()

    def string(self) -> str:
        return self.expression().only_string()


def _left(call: _Call) -> Tokens:
    length = max(call.constant(), 0)
    return call.token_list()[:length]


def _right(call: _Call) -> Tokens:
    length, tokens = call.constant(), call.token_list()
    return tokens[-length:] if length > 0 else ()


def _middle(call: _Call) -> Tokens:
    start, length = max(call.constant(), 0), max(call.constant(), 0)
    return call.token_list()[start : start + length]


def _match(call: _Call) -> bool:
    def compared(token: Token) -> object:
        if call.name.kind == ".match":
            return token.kind
        has_text = token.kind in ("name", "cheap", "string", "unnamed")
        return token.kind, token.text if has_text else token.value

    left, right = call.token_list(","), call.token_list()
    return [*map(compared, left)] == [*map(compared, right)]


def _concatenate(call: _Call) -> Tokens:
    text = call.string()
    while call.sees(","):
        text += call.string()
        check_string(len(text))
    return _new_string(call, text)


def _new_string(call: _Call, text: str) -> Tokens:
    check_string(len(text))
    call.state.budget.spend(len(text))
    return [Token("string", text, 0)]


def _identifier(call: _Call) -> Tokens:
    text = call.string()
    tokens = call.state.scanner.scan(text)
    if len(tokens) != 1 or tokens[0].kind not in ("name", "cheap", "a", "x", "y"):
        raise call.error(f"cannot make a name of '{text}'")
    return [tokens[0]._replace(kind="cheap" if tokens[0].kind == "cheap" else "name")]


def _stringify(call: _Call) -> Tokens:
    argument = call.expression()
    kinds = [token.kind for token in argument.tokens]
    if kinds in (["cheap"], ["string"]) or 0 < path_length(argument.tokens) == len(kinds):
        return [Token("string", "".join(map(_TEXT, argument.tokens)), 0)]
    return [Token("string", str(argument.only_constant()), 0)]


def _capability(call: _Call) -> bool:
    """.cap, which is true of every capability on every supported CPU after the 6502."""
    call.state.need_later_version()
    for token in call.token_list():
        if token.kind != "," and token.text.upper() not in CAPABILITIES:
            raise call.error(f"does not know '{token.text}'; there are {', '.join(CAPABILITIES)}")
    return "STZ" in call.state.processor.instructions.by_mnemonic


def _format(call: _Call) -> Tokens:
    def field(match: re.Match[str]) -> str:
        flags, width, precision, kind = match.groups()
        if kind == "%":
            return "%"
        if kind not in tuple("diuoxXcs"):
            raise call.error(f"has no format '{match[0]}'")
        digits = None if precision is None else int(precision or 0)
        if kind not in "cs":
            return _number_field(call.constant(), flags, int(width or 0), digits, kind)
        text = (call.string() if kind == "s" else chr(call.constant() % 256))[:digits]
        # ca65 pads text on the other side from C.
        return (text.rjust if "-" in flags else text.ljust)(int(width or 0))

    return _new_string(call, _FORMAT.sub(field, call.string()))


def _number_field(value: int, flags: str, width: int, digits: int | None, kind: str) -> str:
    """As in C, except that %x is signed, and that any number can show a plus."""
    value = value % 2**64 if kind in "uoX" else value
    prefix = "-" if value < 0 else "+" if "+" in flags else " " * (" " in flags)
    body = "" if value == digits == 0 else format(abs(value), kind if kind in "oxX" else "d")
    body = body.zfill(digits or 0)
    if "#" in flags and kind in "xX":
        prefix += f"0{kind}"
    elif "#" in flags and kind == "o" and not body.startswith("0"):
        body = f"0{body}"
    if "-" in flags:
        return (prefix + body).ljust(width)
    if "0" in flags and digits is None:
        body = body.zfill(width - len(prefix))
    return (prefix + body).rjust(width)


_NAMING = (".define", ".undefine")
_TOKEN_FUNCTIONS: Mapping[str, Callable[[_Call], Tokens]] = {
    ".left": _left,
    ".right": _right,
    ".mid": _middle,
    ".concat": _concatenate,
    ".ident": _identifier,
    ".string": _stringify,
    ".sprintf": _format,
}
_NUMBER_FUNCTIONS: Mapping[str, Callable[[_Call], int]] = {
    ".match": _match,
    ".xmatch": _match,
    ".blank": lambda call: not call.token_list(),
    ".tcount": lambda call: len(call.token_list()),
    ".cap": _capability,
}
_FUNCTIONS = frozenset((*_TOKEN_FUNCTIONS, *_NUMBER_FUNCTIONS))
