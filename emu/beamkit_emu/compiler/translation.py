"""From an entry point to object code, by way of numba.

Left to itself, numba optimises each function together with everything that it calls, so the work
grows with the square of the call depth. Here numba only translates functions, into one LLVM module.
The module goes to the optimiser in *parts*, each of which becomes an object file. A `@cold`
function is deferred to a later part, so that its callers can be optimised meanwhile.
"""

import marshal
import operator
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial, reduce
from inspect import unwrap
from typing import Any, get_type_hints

from llvmlite import ir
from numba.core import cgutils, codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.targetconfig import ConfigStack
from numba.np.arrayobj import populate_array
from numba.np.numpy_support import from_dtype

from beamkit_asm.garbage import garbage_collection_paused
from beamkit_emu.compiler import native, vector_lowering
from beamkit_emu.compiler.convention import Routine
from beamkit_emu.compiler.lowering import Callee, Function, Target, Typing, lower
from beamkit_emu.compiler.optimiser import optimise_in_subprocess
from beamkit_emu.compiler.progress import Progress
from beamkit_emu.state import dtype_of

PART_SIZE = 50  # functions. Fewer would keep more cores busy, but each part repeats some work.
_RESULTS: dict[Any, Any] = {int: types.int64, bool: types.boolean, type(None): types.none}

JumpTable = tuple[Function, Sequence[tuple[int, ...]]]

# Numba calls repr on argument types as it works, which for a whole machine's record is slow.
types.Record.__repr__ = types.Record.__str__


def translate(
    function: Function,
    wiring: Mapping[Function, Function],
    is_inlined: Mapping[Function, bool],
    jump_tables: Mapping[Function, JumpTable],
) -> bytes:
    """Returns the entry point's object files, as `native.load` takes them."""
    vector_lowering.declare_all()
    with (
        global_compiler_lock,
        garbage_collection_paused(),
        ConfigStack().enter(compiler.Flags()),
        ThreadPoolExecutor(os.cpu_count()) as optimisers,
        Progress() as progress,
    ):
        module, jobs = _Module(wiring, is_inlined, jump_tables, progress), []
        with module.context.push_code_library(module):
            for part in module.parts(function):
                jobs.append(optimisers.submit(optimise_in_subprocess, *part))
        return marshal.dumps(progress.results_of(jobs))


class _Module(codegen.JITCodeLibrary):
    """An entry point and every function that it reaches."""

    def __init__(
        self,
        wiring: Mapping[Function, Function],
        is_inlined: Mapping[Function, bool],
        jump_tables: Mapping[Function, JumpTable],
        progress: Progress,
    ) -> None:
        self.context = Target(Typing(self.callee_for))
        super().__init__(self.context.codegen(), native.SYMBOL)
        self.wiring, self.is_inlined, self.jump_tables = wiring, is_inlined, jump_tables
        self.progress = progress
        self.routines: dict[object, Routine] = {}
        self.deferred: list[tuple[Function, tuple[Any, ...], Routine]] = []
        self.shared = {native.SYMBOL, self.context.call_conv.has_raised.name}
        self.own_wirings: dict[Any, Any] = {
            from_dtype(dtype_of(key)): own for key, own in wiring.items() if isinstance(key, type)
        }

    def parts(self, function: Function) -> Iterator[tuple[list[str], set[str]]]:
        """Each part has every inlined function so far, but only its own `@cold` ones."""
        self.add_entry_point(function)
        yield self.take_part()
        while self.deferred:
            end = len(self.routines) + PART_SIZE
            while self.deferred and len(self.routines) < end:
                lower(self.context, *self.deferred.pop(0))
            yield self.take_part()

    def take_part(self) -> tuple[list[str], set[str]]:
        """The optimiser's arguments. Later parts only declare this one's shared functions."""
        libraries = dict.fromkeys(self._linking_libraries)  # such as that of `abs`
        texts = [str(self.context.module), *map(_text_of, libraries)]
        for function in self.context.module.functions:
            if function.name in self.shared:
                function.blocks.clear()
        return texts, set(self.shared)

    def callee_for(self, name: Function) -> Callee | None:
        if name is min or name is max:  # numba's own would each be compiled from Python
            unify = self.context.typing_context.unify_types
            return Callee(name, lambda arguments: unify(*arguments), partial(_min_or_max, name))
        if name in self.jump_tables:
            return Callee(
                name, lambda each: self.case_of(name, each).result, partial(self.switch, name)
            )
        if name in self.is_inlined:
            return Callee(
                name, lambda each: self.body_of(name, each).result, partial(self.call, name)
            )
        return None

    def body_of(self, name: Function, arguments: tuple[Any, ...]) -> Routine:
        """The routine that a call reaches, once pins have been replaced."""
        wiring = self.own_wirings.get(arguments[0], self.wiring) if arguments else self.wiring
        return self.include(unwrap(wiring.get(name, name)), arguments)

    def include(self, function: Function, arguments: tuple[Any, ...]) -> Routine:
        """Translate or defer a function, once for each set of argument types."""
        if (function, arguments) not in self.routines:
            is_inlined = self.is_inlined.get(function, True)
            if not is_inlined and (result := _RESULTS.get(get_type_hints(function).get("return"))):
                routine = self.context.call_conv.declare(function, arguments, result)
                self.deferred.append((function, arguments, routine))
                self.shared.add(routine.function.name)
            else:
                routine = lower(self.context, function, arguments)
            for attribute in ["alwaysinline"] if is_inlined else ["noinline", "cold"]:
                routine.function.attributes.add(attribute)
            self.routines[function, arguments] = routine
            self.progress.count_function()
        return self.routines[function, arguments]

    def call(self, name: Function, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.call_conv.call(builder, self.body_of(name, signature.args), values)

    def case_of(self, table: Function, arguments: tuple[Any, ...]) -> Routine:
        (body, cases), (state, _, *more) = self.jump_tables[table], arguments
        return self.include(body, (state, *more, *[types.int64] * len(cases[0])))

    def switch(
        self, table: Function, context: Any, builder: Any, signature: Any, values: Any
    ) -> Any:
        function, cases = self.case_of(table, signature.args), self.jump_tables[table][1]
        state, index, *more = values
        blocks = {case: builder.append_basic_block() for case in dict.fromkeys(cases)}
        switch = builder.switch(index, blocks[cases[-1]])
        for number, case in enumerate(cases):
            switch.add_case(index.type(number), blocks[case])
        done = builder.append_basic_block()
        builder.position_at_end(done)
        result = builder.phi(context.get_value_type(function.result))
        for case, block in blocks.items():
            builder.position_at_end(block)
            constants = [index.type(int(each)) for each in case]
            value = context.call_conv.call(builder, function, [state, *more, *constants])
            result.add_incoming(value, builder.block)
            builder.branch(done)
        builder.position_at_end(done)
        return result

    def add_entry_point(self, function: Function) -> None:
        """A C function that takes a pointer for each parameter, and calls `function`."""
        context, parameters = self.context, native.parameters(function)
        arguments = tuple(
            from_dtype(record)[::1] if is_list else from_dtype(record)
            for record, is_list in parameters
        )
        body = self.include(function, arguments)
        prototype = ir.FunctionType(cgutils.int32_t, [cgutils.voidptr_t] * len(arguments))
        wrapper = ir.Function(context.module, prototype, native.SYMBOL)
        builder = ir.IRBuilder(wrapper.append_basic_block())
        values = list(map(partial(_unpack, context, builder), arguments, wrapper.args))
        has_raised = context.call_conv.call_from_outside(builder, body, values)
        builder.ret(builder.zext(has_raised, cgutils.int32_t))


@cache
def _text_of(library: Any) -> str:
    return str(library._get_module_for_linking())


def _unpack(context: Any, builder: Any, argument: Any, pointer: Any) -> Any:
    """Numba's form of a record, or of a list that comes as its start and its length."""
    if isinstance(argument, types.Record):
        return builder.bitcast(pointer, context.get_value_type(argument))
    array = context.make_array(argument)(context, builder)
    pair = ir.LiteralStructType([array.data.type, cgutils.intp_t]).as_pointer()
    start, length = cgutils.unpack_tuple(builder, builder.load(builder.bitcast(pointer, pair)))
    size = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(argument.dtype)))
    populate_array(array, start, [length], [size], size, meminfo=None)
    return array._getvalue()


def _min_or_max(which: Function, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.return_type
    beats = context.typing_context.resolve_value_type(operator.lt if which is min else operator.gt)
    compare = context.get_function(beats, context.typing_context.signature_of(beats, (kind, kind)))
    candidates = map(partial(context.cast, builder, toty=kind), values, signature.args)
    return reduce(
        lambda best, new: builder.select(compare(builder, [new, best]), new, best), candidates
    )
