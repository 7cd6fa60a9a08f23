"""How plain functions over state records become machine code.

Mark a function `@hot` to have it inlined into its callers, `@cold` to keep it out of line, or
`@entry_point` to call it from Python. The first two stay ordinary functions to Python.

Left to itself, numba optimises each function together with everything that it calls, so the work
grows with the square of the call depth. Here all that an entry point reaches goes into the entry
point's own LLVM module, which is optimised once. That also makes the functions private to it, so
two machines loaded from the cache cannot run each other's code.
"""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any, TypeVar, cast

import numba
from numba.core import cgutils, codegen, compiler, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from beamkit_emu import cache

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


def hot(function: F) -> F:
    return _register(function, lambda arguments: _module.get().include(function, arguments, True))


def cold(function: F) -> F:
    return _register(function, lambda arguments: _module.get().include(function, arguments, False))


def pin(default: F) -> F:
    """A hot function that an entry point may wire to a body of its own, as with a CPU's bus."""

    def compiled(arguments: Any) -> Any:
        module = _module.get()
        return module.include(module.wiring.get(default, default), arguments, True)

    return _register(default, compiled)


def entry_point(subject: str, wiring: Mapping[Any, Any] | None = None) -> Callable[[F], F]:
    """Compile and cache a function for Python to call. `subject` names it to a waiting user."""

    class WholeProgram(compiler.Compiler):
        def compile_extra(self, func: Function) -> Any:
            self.state.library = _Module(self.state, func.__qualname__, wiring or {})
            _module.set(self.state.library)
            return super().compile_extra(func)

    def decorate(function: F) -> F:
        function.__qualname__ += cache.SUFFIX
        # Without numba's run-time library nothing can be allocated, and it need not be loaded.
        options: Any = {"nogil": True, "_nrt": False, "error_model": "numpy"}
        dispatcher: Any = numba.njit(function, pipeline_class=WholeProgram, **options)
        dispatcher._cache = cache.CodeCache(function, subject)
        return cast(F, dispatcher)

    return decorate


def jump_table(body: Function, cases: Sequence[tuple[int, ...]]) -> Callable[[Any, int], None]:
    """A function of (state, index) that runs `body(state, *cases[index])`.

    Each case gets a copy of the body with its numbers as constants, and the optimiser takes out
    the decisions that they settle. So a table-driven decoder costs a single jump.
    """

    def dispatch(state: Any, index: int) -> None:
        body(state, *cases[index])

    def compiled(arguments: Any) -> Any:
        return _module.get().include(body, (arguments[0], *[types.int64] * len(cases[0])), True)

    def switch(context: Any, builder: Any, function: Any, values: Any) -> Any:
        state, index = values
        done = builder.append_basic_block()
        table = builder.switch(index, done)
        blocks = {case: builder.append_basic_block() for case in dict.fromkeys(cases)}
        for number, case in enumerate(cases):
            table.add_case(index.type(number), blocks[case])
        for case, block in blocks.items():
            builder.position_at_end(block)
            _call(context, builder, function, [state, *map(index.type, case)])
            builder.branch(done)
        builder.position_at_end(done)
        return context.get_dummy_value()

    return _register(dispatch, compiled, switch)


class _Module(codegen.JITCodeLibrary):
    """An entry point and every function that it reaches."""

    def __init__(self, state: Any, name: str, wiring: Mapping[Function, Function]) -> None:
        super().__init__(state.targetctx.codegen(), name)
        self.enable_object_caching()
        self.contexts = state.typingctx, state.targetctx
        self.wiring = wiring
        self.functions: dict[object, Any] = {}

    def include(self, function: Function, arguments: tuple[Any, ...], inline: bool) -> Any:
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


def _call(context: Any, builder: Any, function: Any, values: Sequence[Any]) -> Any:
    """Only a bounds check can raise, so without those a call need not look for an exception."""
    signature = function.signature
    if cache.BOUNDS_CHECKED:
        return context.call_internal(builder, function.fndesc, signature, values)
    callee = context.declare_function(builder.module, function.fndesc)
    result_type, exception_type = callee.ftype.args[:2]
    result = cgutils.alloca_once(builder, result_type.pointee)
    arguments = context.get_arg_packer(signature.args).as_arguments(builder, values)
    builder.call(callee, [result, exception_type(None), *arguments])
    return context.get_returned_value(builder, signature.return_type, builder.load(result))


def _register(name: F, compiled: Callable[[Any], Any], call: Function = _call) -> F:
    """Teach numba `name`. `compiled` gives the function behind it, for some argument types."""

    class Typing(AbstractTemplate):
        key = name

        def generic(self, args: tuple[Any, ...], kws: object) -> Any:
            general = tuple(map(types.unliteral, args))
            return compiled(general).signature.return_type(*general)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call(context, builder, compiled(signature.args), values)

    infer_global(name, types.Function(Typing))
    lower_builtin(name, types.VarArg(types.Any))(lower)
    return name
