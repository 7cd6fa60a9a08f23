"""The directives that decide what is run next: includes, braces and loops."""

from collections.abc import Callable
from dataclasses import replace

from beamkit_asm.core.expressions import Expression, Name, string
from beamkit_asm.diagnostics import StatementError
from beamkit_asm.dialects.beebasm.data import host_path
from beamkit_asm.dialects.beebasm.frames import Frame, Loop, Stack
from beamkit_asm.dialects.beebasm.lexer import Script, Splitter, with_blocks_paired
from beamkit_asm.dialects.beebasm.values import decimal, real_number
from beamkit_asm.limits import MAX_ITERATIONS
from beamkit_asm.source import Expansion, text_of


def include(stack: Stack, file: Expression) -> None:
    source = stack.state.read_include(host_path(stack.state, file), file.column)
    stack.include(stack.frame_of(source), stack.state.site)


def assemble_string(stack: Stack, text: Expression) -> None:
    state, site = stack.state, stack.state.site
    line = text_of(state.early_as(text, string))
    state.count_parsing(line)
    found = state.job.caches.instance(Splitter).split(line)
    if len(found) != 1:
        raise StatementError("ASM takes one instruction", text.column)
    script = Script(site.source, [replace(found[0], column=site.column)], [site.line])
    stack.push(Frame(with_blocks_paired(script), 0, 1, state.scope), site.expansion)


def renumber(stack: Stack, line: Expression, file: Expression | None = None) -> None:
    if stack.frames[-1].continues_line(stack.state.site.line):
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
    stack.close_block()
    stack.leave_scope()


def start_loop(
    stack: Stack,
    variable: Name,
    first: Expression,
    last: Expression,
    step: Expression | None = None,
) -> None:
    """As in BASIC, the body runs at least once. After an error it runs with no value."""
    loop = Loop(
        variable.name, stack.state.at_column(variable.column), 0, 0, 1, stack.frames[-1].index
    )
    stack.open_block(loop)
    try:
        if variable.name in stack.state.scope.symbols:
            raise StatementError(f"'{variable.name}' is already defined", variable.column)
        bounds = [stack.state.early_as(each, real_number) for each in (first, last)]
        stride = stack.state.early_as(step, real_number) if step else 1
        if stride == 0:
            raise StatementError("the step cannot be zero", step.column if step else 0)
    except StatementError:
        _iterate(stack, loop, None)
        raise
    count = 1 + int(min(max(0, (bounds[1] - bounds[0]) / stride), MAX_ITERATIONS))
    loop.passes = stack.budget.passes(count)
    loop.value, loop.last, loop.step = bounds[0], bounds[1], stride
    _iterate(stack, loop, loop.value)


def _iterate(stack: Stack, loop: Loop, value: float | None) -> None:
    frame = stack.frames[-1]
    shown = "?" if value is None else decimal(value).decode()
    if not loop.passes or next(loop.passes, None) is None:  # Rounding may add one to the count.
        stack.budget.iterate()
    frame.index = loop.body
    frame.expansion = Expansion(
        "loop", f"FOR with {loop.variable} = {shown}", frame.blocks[-1].origin
    )
    stack.enter_barrier_scope(f"{loop.variable}_{shown}", f"{loop.variable}_{value or 0:g}")
    stack.state.define(loop.variable, value, loop.named_at)


def next_iteration(stack: Stack) -> None:
    frame = stack.frames[-1]
    loop = frame.blocks[-1].loop if frame.blocks else None
    if loop is None:
        raise StatementError("this NEXT has no FOR")
    stack.leave_scope()
    loop.value += loop.step
    if loop.value <= loop.last if loop.step > 0 else loop.value >= loop.last:
        if frame.continues_line(stack.state.site.line):
            stack.state.warn("BeebAsm would repeat what follows NEXT on its line; move that down")
        _iterate(stack, loop, loop.value)
    else:
        frame.expansion = stack.close_block().origin.expansion


HANDLERS: dict[str, Callable[..., None]] = {
    "{": open_brace,
    "}": close_brace,
    "FOR": start_loop,
    "NEXT": next_iteration,
    "INCLUDE": include,
    "ASM": assemble_string,
    "SOURCELINE": renumber,
}
