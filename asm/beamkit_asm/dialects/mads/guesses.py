"""What MADS's first pass makes of an expression that has a name which is not yet defined.

A source can be consistent in several ways, since a guess may decide a size or a condition that
then confirms it. Which one the passes reach depends on where they start.
"""

from typing import Protocol

from beamkit_asm.core.expressions import Apply, Constant, Context, Expression, Name, Parenthesised


class Names(Context[int], Protocol):
    def knows(self, name: str) -> bool: ...


def first_guess(expression: Expression, names: Names) -> int:
    """The value of all that comes before the unknown name. Brackets limit the cut."""
    known, _ = _before_unknown(expression, names)
    return known.evaluate(names) if known else 0


def _before_unknown(expression: Expression, names: Names) -> tuple[Expression | None, bool]:
    """What is left of an expression, and whether that is all of it."""
    if isinstance(expression, Name) and not names.knows(expression.name):
        return None, False
    if isinstance(expression, Parenthesised):
        return Constant(first_guess(expression.inner, names), expression.column), True
    if not isinstance(expression, Apply):
        return expression, True
    operands: list[Expression] = []
    is_whole = True
    for operand in expression.operands:
        known, is_whole = _before_unknown(operand, names)
        operands += [known] if known else []
        if not is_whole:
            break
    if len(operands) < len(expression.operands):
        return (operands[0] if operands else None), False
    return expression.with_operands(*operands), is_whole
