"""The directives that steer: includes, braces and loops."""

from collections.abc import Callable
from dataclasses import replace

from beamkit_asm.diagnostics import LimitError, StatementError
from beamkit_asm.dialects.beebasm import directives, functions
from beamkit_asm.dialects.beebasm.frames import Loop, Stack, check_iterations
from beamkit_asm.dialects.beebasm.statements import Script, split, with_blocks_paired
from beamkit_asm.expressions import Expression, Name
from beamkit_asm.source import Expansion


def include(stack: Stack, file: Expression) -> None:
    try:
        script = stack.library.load(directives.find_file(stack.state, file))
    except StatementError as error:
        # Every name that the file defines would be reported as unknown.
        raise LimitError(error.message, error.column) from None
    stack.push(script, 0, len(script.statements), Expansion("included from here", stack.origin))


def assemble_string(stack: Stack, text: Expression) -> None:
    line = stack.state.early_as(text, functions.string).decode(errors="surrogateescape")
    stack.state.count_parsing(line)
    statements = [replace(each, column=stack.origin.column) for each in split(line)]
    if len(statements) != 1:
        raise StatementError("ASM takes one instruction", text.column)
    script = Script(stack.origin.source, statements, [stack.origin.line])
    stack.push(with_blocks_paired(script), 0, 1, stack.origin.expansion)


def renumber(stack: Stack, line: Expression, file: Expression | None = None) -> None:
    if stack.frames[-1].continues_line(stack.origin.line):
        raise StatementError("SOURCELINE must be the last statement on its line")
    stack.state.warn("SOURCELINE is ignored: messages name the real file and line")


def open_brace(stack: Stack) -> None:
    """A scope is named after the label just before it."""
    frame = stack.frames[-1]
    before = frame.script.statements[frame.index - 2].text if frame.index > 1 else ""
    stack.open_block(None)
    name = before.lstrip(".*^") if before.startswith(".") else ""
    stack.state.open_scope(name)


def close_brace(stack: Stack) -> None:
    blocks = stack.frames[-1].blocks
    if not blocks or blocks[-1].loop:
        raise StatementError("this } has no {")
    blocks.pop()
    stack.leave_scope()


def start_loop(
    stack: Stack,
    variable: Name,
    first: Expression,
    last: Expression,
    step: Expression | None = None,
) -> None:
    """As in BASIC, the body runs at least once. After an error it runs with no value."""
    loop = Loop(variable.name, 0, 0, 1, stack.frames[-1].index)
    stack.open_block(loop)
    try:
        if variable.name in stack.state.scope.symbols:
            raise StatementError(f"'{variable.name}' is already defined", variable.column)
        bounds = [stack.state.early_as(each, functions.number) for each in (first, last)]
        stride = stack.state.early_as(step, functions.number) if step else 1
        if stride == 0:
            raise StatementError("the step cannot be zero", step.column if step else 0)
    except StatementError:
        _iterate(stack, loop, None)
        raise
    check_iterations((bounds[1] - bounds[0]) / stride)
    loop.value, loop.last, loop.step = bounds[0], bounds[1], stride
    _iterate(stack, loop, loop.value)


def _iterate(stack: Stack, loop: Loop, value: float | None) -> None:
    frame = stack.frames[-1]
    shown = "?" if value is None else functions.decimal(value).decode()
    frame.index = loop.body
    frame.expansion = Expansion(f"in FOR with {loop.variable} = {shown}", frame.blocks[-1].origin)
    stack.enter_fenced_scope(f"{loop.variable}_{shown}")
    stack.state.define(loop.variable, value)


def next_iteration(stack: Stack) -> None:
    frame = stack.frames[-1]
    loop = frame.blocks[-1].loop if frame.blocks else None
    if loop is None:
        raise StatementError("this NEXT has no FOR")
    stack.leave_scope()
    loop.value += loop.step
    if loop.value <= loop.last if loop.step > 0 else loop.value >= loop.last:
        if frame.continues_line(stack.origin.line):
            stack.state.warn("BeebAsm would repeat what follows NEXT on its line; move that down")
        _iterate(stack, loop, loop.value)
    else:
        frame.expansion = frame.blocks.pop().origin.expansion


HANDLERS: dict[str, Callable[..., None]] = {
    "{": open_brace,
    "}": close_brace,
    "FOR": start_loop,
    "NEXT": next_iteration,
    "INCLUDE": include,
    "ASM": assemble_string,
    "SOURCELINE": renumber,
}
