"""How compiled functions call each other: with plain values, and a plain result.

Numba's own convention returns a status code and passes the result through memory, which LLVM is
slow to optimise away. In our code only a bounds check can raise, so it sets one flag and returns.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import callconv

from beamkit_emu.compiler.native import BOUNDS_CHECKED

_FLAG = ir.IntType(1)


class Routine(NamedTuple):
    function: Any  # llvmlite's
    result: Any  # numba's type for what it returns


class Convention(callconv.CPUCallConv):
    """Calls to numba's own functions, such as `abs`, are still made in numba's way."""

    def __init__(self, context: Any) -> None:
        super().__init__(context)
        self.has_raised = ir.GlobalVariable(context.module, _FLAG, "has_raised")
        self.has_raised.initializer = _FLAG(0)
        self.has_raised.linkage = "weak"  # so that all the object files share one

    def declare(self, function: Callable[..., Any], arguments: Any, result: Any) -> Routine:
        module = self.context.module
        gives, *takes = map(self.context.get_value_type, (result, *arguments))
        name = module.get_unique_name(f"{function.__module__}.{function.__name__}")
        return Routine(ir.Function(module, ir.FunctionType(gives, takes), name), result)

    def call(self, builder: Any, routine: Routine, values: Sequence[Any]) -> Any:
        result = builder.call(routine.function, values)
        if BOUNDS_CHECKED:
            with builder.if_then(builder.load(self.has_raised), likely=False):
                self.return_user_exc(builder)
        return result

    def call_from_outside(self, builder: Any, routine: Routine, values: Sequence[Any]) -> Any:
        """Returns the flag, which says whether a bounds check failed, and clears it."""
        builder.call(routine.function, values)
        has_raised = builder.load(self.has_raised)
        builder.store(_FLAG(0), self.has_raised)
        return has_raised

    def decode_arguments(self, builder: Any, kinds: Any, function: Any) -> Any:
        return function.args

    def return_value(self, builder: Any, value: Any) -> None:
        builder.ret(value)

    def return_user_exc(self, builder: Any, *exception: Any, **details: Any) -> None:
        builder.store(_FLAG(1), self.has_raised)
        builder.ret(builder.function.ftype.return_type(None))

    return_status_propagate = return_user_exc
