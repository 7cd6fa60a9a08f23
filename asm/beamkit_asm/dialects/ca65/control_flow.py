"""The directives that decide what is read next: .repeat, .include, .macpack and .end."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from beamkit_asm.diagnostics import FatalError, StatementError
from beamkit_asm.dialects.ca65 import installation
from beamkit_asm.dialects.ca65.data import folders_for
from beamkit_asm.dialects.ca65.evaluator import Evaluator
from beamkit_asm.dialects.ca65.frames import Frame, Stack
from beamkit_asm.dialects.ca65.lexer import Tokens, as_text, number
from beamkit_asm.dialects.ca65.packages import PACKAGES
from beamkit_asm.dialects.ca65.state import State
from beamkit_asm.dialects.ca65.syntax import one_name
from beamkit_asm.source import Expansion, SourceFile


def _repeat(stack: Stack, rest: Tokens) -> None:
    body = stack.take_body(".repeat", ".endrepeat")
    has_counter = len(rest) > 2 and rest[-2].kind == "," and rest[-1].kind == "name"
    evaluator = Evaluator(stack.state, rest[:-2] if has_counter else rest)
    times = evaluator.only_constant(0, 2**31)
    may_exit = any(token.kind == ".end" for line in body for token in line.tokens)
    site, frame = stack.state.here(), Frame(body)

    def begin_pass(index: int) -> Expansion:
        if has_counter:
            frame.arguments[rest[-1].text] = [number(index, 0)]
        return Expansion("loop", f"pass {index + 1} of .repeat", site)

    stack.repeat(frame, times, begin_pass, may_end_early=may_exit)


def _include(stack: Stack, rest: Tokens) -> None:
    state = stack.state
    name = as_text(Evaluator(state, rest).only_string())
    source = state.read_include(name, rest[0].column, _folders_with(state, name, rest[0].column))
    stack.sources[source] = None
    stack.include(Frame(source), state.here())


def _folders_with(state: State, name: str, column: int) -> list[Path]:
    """cc65's own include files come after the project's."""
    files = state.job.files
    folders = [*folders_for(state, is_binary=False), *installation.folders_of("asminc")]
    with suppress(OSError):  # Reading it will say what is wrong with the name.
        if name.lower() in installation.INCLUDES and not files.has(files.find(name, folders)):
            message = f"cannot read '{name}', which comes with cc65"
            raise FatalError(f"{message}. {installation.HOW_TO_GET}", column)
    return folders


def _package(stack: Stack, rest: Tokens) -> None:
    """.macpack reads a .mac file among the includes, or else a built-in package."""
    state, name = stack.state, one_name(rest, stack.state.column).lower()
    files, file = state.job.files, f"{name}.mac"
    folders = folders_for(state, is_binary=False)
    is_own = files.find_exactly(file, folders)
    if name in stack.packages:
        return
    stack.packages.add(name)
    if name in PACKAGES and not is_own:
        source = SourceFile(f"<{name}>", PACKAGES[name].splitlines())
        stack.include(Frame(source), state.here())
    elif (
        is_own
        or installation.installed(files, "asminc", file)
        or files.has(files.find(file, folders))
    ):
        _include(stack, [rest[0]._replace(kind="string", text=file)])
    else:
        message = f"there is no file '{file}', and the packages are {', '.join(PACKAGES)}"
        raise StatementError(message, rest[0].column)


HANDLERS: Mapping[str, Callable[[Stack, Tokens], None]] = {
    ".repeat": _repeat,
    ".include": _include,
    ".macpack": _package,
    ".end": lambda stack, _: stack.leave(0),
}
