"""Checks that a directive or a function is given as many arguments as its handler takes."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from beamkit_asm.diagnostics import StatementError, count


def check_arguments(
    name: str, handler: Callable[..., Any], given: int, column: int = 0, *, skipped: int = 1
) -> None:
    """The handler's first parameters are `skipped`, since the source does not give them."""
    least, most = _arity(handler, skipped)
    if not least <= given <= (given if most is None else most):
        takes = count(least, "argument")
        if most != least:
            takes = f"at least {takes}" if most is None else f"{least} to {most} arguments"
        raise StatementError(f"{name} takes {takes}", column)


@cache
def _arity(handler: Callable[..., Any], skipped: int) -> tuple[int, int | None]:
    parameters = list(inspect.signature(handler).parameters.values())[skipped:]
    fixed = [each for each in parameters if each.kind is not each.VAR_POSITIONAL]
    least = sum(each.default is each.empty for each in fixed)
    return least, len(fixed) if fixed == parameters else None
