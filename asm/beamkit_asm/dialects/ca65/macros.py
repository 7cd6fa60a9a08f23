"""Macros and .define: their definitions, and the calls of macros."""

from collections.abc import Callable, Mapping
from itertools import dropwhile

from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.ca65.frames import Frame, Stack
from beamkit_asm.dialects.ca65.lexer import Token, Tokens, split_list
from beamkit_asm.dialects.ca65.state import LOCAL_MARK, Line, Macro, State
from beamkit_asm.dialects.ca65.substitution import with_defines
from beamkit_asm.dialects.ca65.syntax import name_list, one_name


def _define_macro(stack: Stack, rest: Tokens) -> None:
    state, body = stack.state, stack.take_body(".macro", ".endmacro")
    name = one_name(rest[:1], state.column)
    if name in state.macros:
        raise StatementError(f"there is already a macro called '{name}'", rest[0].column)
    if state.processor.mnemonic(name) and "ubiquitous_idents" not in state.features:
        raise StatementError(f"'{name}' is an instruction", rest[0].column)
    body = [_with_defines(state, line) for line in body]
    state.note_use((".macro", name), rest[0], "macro")
    state.macros[name] = Macro(name_list(rest[1:], state.column), body, _declared_local(body))


def _with_defines(state: State, line: Line) -> Line:
    origin = state.site
    state.origin = origin._replace(source=line.source, line=line.number)
    tokens, state.origin = with_defines(state, line.tokens), origin
    return line._replace(tokens=tokens)


def call(stack: Stack, name: Token, rest: Tokens) -> None:
    macro, arguments = stack.state.macros[name.text], split_list(rest)
    if len(arguments) > len(macro.parameters):
        most = count(len(macro.parameters), "argument")
        raise StatementError(f"{name.text} takes at most {most}", name.column)
    stack.state.note_use((".macro", name.text), name)
    frame = Frame(macro.body, len(stack.state.conditions.open))
    stack.call(frame, name.text, stack.state.here())
    frame.arguments = dict.fromkeys(macro.parameters, ())
    frame.arguments.update(zip(macro.parameters, arguments, strict=False))
    frame.given = len(arguments)
    frame.arguments = _renamed_locals(stack, macro) | frame.arguments


def _renamed_locals(stack: Stack, macro: Macro) -> dict[str, Tokens]:
    """Give each .local name a spelling that is unique to this call."""
    stack.calls += 1
    return {
        token.text: [token._replace(text=f"{token.text}{LOCAL_MARK}{stack.calls}")]
        for token in macro.local_names
    }


def _check_in_call(stack: Stack, keyword: str) -> None:
    if all(frame.given is None for frame in reversed(stack.frames)):
        raise StatementError(f"{keyword} is only for use in a macro", stack.state.column)


def _exit_macro(stack: Stack, _: Tokens) -> None:
    """As in ca65, a .repeat around .exitmacro first runs to its end."""
    _check_in_call(stack, ".exitmacro")
    stack.is_exiting = True


def _local(stack: Stack, rest: Tokens) -> None:
    """Only a check, since `call` has already renamed these."""
    _check_in_call(stack, ".local")
    name_list(rest, stack.state.column, ("name", "cheap"))


def _define(stack: Stack, rest: Tokens) -> None:
    state = stack.state
    name, body, parameters = one_name(rest[:1], state.column), rest[1:], []
    if name in state.defines:
        raise StatementError(f"'{name}' is already a .define", rest[0].column)
    if body and body[0].kind == "(":
        kinds = [token.kind for token in body]
        end = kinds.index(")") if ")" in kinds else 0
        if not end or not set(kinds[1:end]) <= {"name", ","}:
            message = "parentheses after the name of a .define hold its parameters' names"
            raise StatementError(message, body[0].column)
        parameters, body = name_list(body[1:end], state.column), body[end + 1 :]
    origin = state.here()
    if name in state.job.defines:
        state.note_replaced(name)
    state.note_use((".define", name), rest[0], "string")
    state.defines[name] = Macro(parameters, [Line(origin.source, origin.line, body)])


def _forget(state: State, table: dict[str, Macro], rest: Tokens) -> None:
    name = one_name(rest, state.column)
    if table.pop(name, None) is None:
        hint = state.suggest(name, table)
        raise StatementError(f"no macro is called '{name}'{hint}", rest[0].column)


def _declared_local(body: list[Line]) -> Tokens:
    """A .local applies to its whole macro, even to lines above it, or from a skipped block."""
    lists = (dropwhile(lambda token: token.kind != ".local", line.tokens) for line in body)
    return [token for tokens in lists for token in tokens if token.kind in ("name", "cheap")]


HANDLERS: Mapping[str, Callable[[Stack, Tokens], None]] = {
    ".macro": _define_macro,
    ".delmacro": lambda stack, rest: _forget(stack.state, stack.state.macros, rest),
    ".exitmacro": _exit_macro,
    ".local": _local,
    ".define": _define,
    ".undefine": lambda stack, rest: _forget(stack.state, stack.state.defines, rest),
}
