"""How plain functions over state records become machine code.

Mark a function `@hot` to have it inlined into its callers, `@cold` to keep it out of line, or
`@entry_point` to call it from Python. The first two stay ordinary functions to Python.

Left to itself, numba optimises each function together with everything that it calls, so the work
grows with the square of the call depth. Here all that an entry point reaches goes into the entry
point's own LLVM module, which is optimised once. That also makes the functions private to it, so
two machines loaded from the cache cannot run each other's code.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils, codegen, compiler, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from emu import cache
from emu.state import dtype_of

F = TypeVar("F", bound=Callable[..., Any])


class _Module(codegen.JITCodeLibrary):
    """An entry point and every function that it reaches."""

    def __init__(self, typing_context: Any, target_context: Any, name: str) -> None:
        super().__init__(target_context.codegen(), name)
        self.enable_object_caching()
        self.contexts = typing_context, target_context
        self.functions: dict[object, Any] = {}

    def include(self, function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
        if (function, arguments) not in self.functions:
            flags: Any = compiler.Flags()
            flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
            flags.no_rewrites = True
            flags.error_model = "numpy"
            result = compiler.compile_extra(
                *self.contexts, function, arguments, None, flags, {}, library=self
            )
            for attribute in ["alwaysinline"] if inline else ["noinline", "cold"]:
                self.get_function(result.fndesc.mangled_name).add_function_attribute(attribute)
            self.functions[function, arguments] = result
        return self.functions[function, arguments]

    def finalize(self) -> None:
        for result in self.functions.values():
            self.get_function(result.fndesc.mangled_name).linkage = "internal"
        super().finalize()


_module: ContextVar[_Module] = ContextVar("the module being compiled")


class _WholeProgram(compiler.Compiler):
    def compile_extra(self, func: Callable[..., Any]) -> Any:
        state = self.state
        state.library = _Module(state.typingctx, state.targetctx, func.__qualname__)
        _module.set(state.library)
        return super().compile_extra(func)


def _call_unchecked(context: Any, builder: Any, callee: Any, signature: Any, values: Any) -> Any:
    """Only a bounds check can raise, so without those a call need not look for an exception."""
    function = context.declare_function(builder.module, callee)
    result_type, exception_type = function.ftype.args[:2]
    result = cgutils.alloca_once(builder, result_type.pointee)
    arguments = context.get_arg_packer(signature.args).as_arguments(builder, values)
    builder.call(function, [result, exception_type(None), *arguments])
    return context.get_returned_value(builder, signature.return_type, builder.load(result))


def _compile_on_use(function: F, body_for: Callable[[Any], F], *, inline: bool) -> F:
    """Have compiled callers of `function` run `body_for(the type of its first argument)`."""

    def compiled(arguments: tuple[Any, ...]) -> Any:
        general = tuple(types.unliteral(argument) for argument in arguments)
        return _module.get().include(body_for(general[0]), general, inline)

    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: tuple[Any, ...], kws: object) -> Any:
            return compiled(args).signature

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = compiled(signature.args).fndesc
        call = context.call_internal if cache.BOUNDS_CHECKED else partial(_call_unchecked, context)
        return call(builder, callee, signature, values)

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


def hot(function: F) -> F:
    return _compile_on_use(function, lambda _: function, inline=True)


def cold(function: F) -> F:
    return _compile_on_use(function, lambda _: function, inline=False)


_wirings: dict[tuple[object, object], Any] = {}


def pin(declaration: F) -> F:
    """Declare a function whose body each machine supplies with `@wire`, as a CPU's bus is."""
    return _compile_on_use(
        declaration, lambda record: _wirings[declaration, record.dtype], inline=True
    )


def wire(declaration: Callable[..., Any], machine: type) -> Callable[[F], F]:
    """Make the decorated function the body of a `@pin` wherever the state is a `machine`."""

    def connect(body: F) -> F:
        _wirings[declaration, numba.from_dtype(dtype_of(machine)).dtype] = body
        return body

    return connect


def entry_point(subject: str) -> Callable[[F], F]:
    """Compile and cache a function for Python to call. `subject` names it to a waiting user."""

    def decorate(function: F) -> F:
        function.__qualname__ += cache.SUFFIX
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", pipeline_class=_WholeProgram)
        dispatcher = jit(function)
        cache.announce_misses(dispatcher, subject)
        return cast(F, dispatcher)

    return decorate
