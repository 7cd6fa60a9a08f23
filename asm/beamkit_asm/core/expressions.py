"""Expression trees. A dialect supplies the operators, as plain functions.

Many statements share a tree, so none is changed once it is made.
"""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.limits import MAX_EXPRESSION_DEPTH

Value = int | float | bytes

T = TypeVar("T")
V = TypeVar("V", covariant=True)  # a dialect's own kinds of value


class Context(Protocol[V]):
    def lookup(self, name: str, column: int) -> V: ...


class Expression:
    __slots__ = ("column",)
    column: int  # where it starts
    depth = 0

    def evaluate(self, context: Context[V]) -> V:
        raise NotImplementedError


class Constant(Expression):
    __slots__ = ("value",)

    def __init__(self, value: Any, column: int) -> None:
        self.value, self.column = value, column

    def evaluate(self, context: Context[V]) -> Any:
        return self.value


class Name(Expression):
    __slots__ = ("name",)

    def __init__(self, name: str, column: int) -> None:
        self.name, self.column = name, column

    def evaluate(self, context: Context[V]) -> V:
        return context.lookup(self.name, self.column)


class Apply(Expression):
    """An operator or function. It refuses its operands by raising ValueError."""

    __slots__ = ("depth", "function", "operands", "operator_column", "takes_context")

    def __init__(
        self,
        function: Callable[..., Any],
        operands: tuple[Expression, ...],
        column: int,
        operator_column: int,
        takes_context: bool = False,
    ) -> None:
        self.function, self.operands, self.takes_context = function, operands, takes_context
        self.column, self.operator_column = column, operator_column
        self.depth = one_deeper(operands, operator_column)

    def evaluate(self, context: Context[V]) -> V:
        operands, function = self.operands, self.function
        result: V
        try:
            if len(operands) == 2:  # which most are
                left, right = operands[0].evaluate(context), operands[1].evaluate(context)
                is_given = self.takes_context
                result = function(context, left, right) if is_given else function(left, right)
            else:
                values = [operand.evaluate(context) for operand in operands]
                result = function(context, *values) if self.takes_context else function(*values)
        except ZeroDivisionError:
            raise StatementError("division by zero", self.operator_column) from None
        except OverflowError:
            raise StatementError("the result is too big", self.operator_column) from None
        except ValueError as error:
            raise StatementError(str(error), self.operator_column) from None
        return result

    def with_operands(self, *operands: Expression) -> "Apply":
        return Apply(self.function, operands, self.column, self.operator_column, self.takes_context)


class Parenthesised(Expression):
    """Kept in the tree because parentheses round a whole operand mean indirection."""

    __slots__ = ("depth", "inner")

    def __init__(self, inner: Expression, column: int) -> None:
        self.inner, self.column, self.depth = inner, column, one_deeper((inner,), column)

    def evaluate(self, context: Context[V]) -> V:
        return self.inner.evaluate(context)


def one_deeper(operands: tuple[Expression, ...], column: int) -> int:
    depth = 0
    for operand in operands:
        if operand.depth > depth:
            depth = operand.depth
    if depth >= MAX_EXPRESSION_DEPTH:
        limit = f"at most {MAX_EXPRESSION_DEPTH} operators and brackets deep"
        raise StatementError(f"an expression may be {limit}", column)
    return depth + 1


def converted(value: Any, convert: Callable[[Any], T], expression: Expression) -> T:
    """Converts an expression's value, and reports a failure at the expression's column."""
    try:
        return convert(value)
    except ValueError as error:
        raise StatementError(str(error), expression.column) from None
    except ZeroDivisionError:
        raise StatementError("division by zero", expression.column) from None


def string(value: object) -> bytes:
    if not isinstance(value, bytes):
        raise ValueError("expected a string, not a number")
    return value
