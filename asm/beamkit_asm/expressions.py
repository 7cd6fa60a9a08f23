"""Expression trees. A dialect supplies the operators, as plain functions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, cast

from beamkit_asm.diagnostics import StatementError
from beamkit_asm.limits import MAX_EXPRESSION_DEPTH

Value = int | float | bytes


V = TypeVar("V", covariant=True)  # a dialect's own kinds of value


class Context(Protocol[V]):
    def lookup(self, name: str, column: int) -> V: ...


@dataclass(frozen=True, slots=True)
class Constant:
    value: Value
    column: int

    def evaluate(self, context: Context[V]) -> V:
        return cast(V, self.value)


@dataclass(frozen=True, slots=True)
class Name:
    name: str
    column: int

    def evaluate(self, context: Context[V]) -> V:
        return context.lookup(self.name, self.column)


@dataclass(frozen=True, slots=True)
class Apply:
    """An operator or function. It refuses its operands by raising ValueError."""

    function: Callable[..., Any]
    operands: tuple["Expression", ...]
    column: int  # where the whole expression starts
    operator_column: int
    takes_context: bool = False
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", _one_deeper(self.operands, self.operator_column))

    def evaluate(self, context: Context[V]) -> V:
        if len(self.operands) == 2 and not self.takes_context:  # which most are
            values: list[Any] = [
                self.operands[0].evaluate(context),
                self.operands[1].evaluate(context),
            ]
        else:
            values = [context] * self.takes_context
            values += [operand.evaluate(context) for operand in self.operands]
        try:
            result: V = self.function(*values)
        except ZeroDivisionError:
            raise StatementError("division by zero", self.operator_column) from None
        except OverflowError:
            raise StatementError("the result is too big", self.operator_column) from None
        except ValueError as error:
            raise StatementError(str(error), self.operator_column) from None
        return result


@dataclass(frozen=True, slots=True)
class Parenthesised:
    """Kept in the tree because parentheses round a whole operand mean indirection."""

    inner: "Expression"
    column: int
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", _one_deeper([self.inner], self.column))

    def evaluate(self, context: Context[V]) -> V:
        return self.inner.evaluate(context)


Expression = Constant | Name | Apply | Parenthesised


def _one_deeper(operands: Iterable[object], column: int) -> int:
    depth = 1 + max((getattr(operand, "depth", 0) for operand in operands), default=0)
    if depth > MAX_EXPRESSION_DEPTH:
        limit = f"at most {MAX_EXPRESSION_DEPTH} operators and brackets deep"
        raise StatementError(f"an expression may be {limit}", column)
    return depth
