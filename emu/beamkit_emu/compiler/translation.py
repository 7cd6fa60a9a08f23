"""From an entry point to object code, by way of numba.

Left to itself, numba optimises each function together with everything that it calls, so the work
grows with the square of the call depth. Here all that an entry point reaches goes into one LLVM
module, which is optimised once.
"""

import operator
import re
from collections.abc import Mapping, Sequence
from functools import partial, reduce
from inspect import unwrap
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.targetconfig import ConfigStack
from numba.np.arrayobj import populate_array
from numba.np.numpy_support import from_dtype

from beamkit_asm.garbage import garbage_collection_paused
from beamkit_emu.compiler import native, vector_lowering
from beamkit_emu.compiler.lowering import Callee, Function, Target, Typing, lower
from beamkit_emu.state import dtype_of

JumpTable = tuple[Function, Sequence[tuple[int, ...]]]

# Numba describes its arguments as it goes, and to spell out a whole machine takes long.
types.Record.__repr__ = types.Record.__str__


def translate(
    function: Function,
    wiring: Mapping[Function, Function],
    is_inlined: Mapping[Function, bool],
    jump_tables: Mapping[Function, JumpTable],
) -> bytes:
    vector_lowering.declare_all()
    with global_compiler_lock, garbage_collection_paused(), ConfigStack().enter(compiler.Flags()):
        module = _Module(wiring, is_inlined, jump_tables)
        with module.context.push_code_library(module):
            module.add_entry_point(function)
        return module.object_code()


class _Module(codegen.JITCodeLibrary):
    """An entry point and every function that it reaches."""

    def __init__(
        self,
        wiring: Mapping[Function, Function],
        is_inlined: Mapping[Function, bool],
        jump_tables: Mapping[Function, JumpTable],
    ) -> None:
        self.context = Target(Typing(self.callee_for))
        super().__init__(self.context.codegen(), native.SYMBOL)
        self.wiring, self.is_inlined, self.jump_tables = wiring, is_inlined, jump_tables
        self.functions: dict[object, Any] = {}
        self.own_wirings: dict[Any, Any] = {
            from_dtype(dtype_of(key)): own for key, own in wiring.items() if isinstance(key, type)
        }

    def create_ir_module(self, name: str) -> Any:
        return self.context.module

    def callee_for(self, name: Function) -> Callee | None:
        if name is min or name is max:  # numba's own would each be compiled from Python
            unify = self.context.typing_context.unify_types
            return Callee(name, lambda arguments: unify(*arguments), partial(_extreme, name))
        if name in self.jump_tables:
            return Callee(
                name, lambda each: self.case_of(name, each).restype, partial(self.switch, name)
            )
        if name in self.is_inlined:
            return Callee(
                name, lambda each: self.body_of(name, each).restype, partial(self.call, name)
            )
        return None

    def body_of(self, name: Function, arguments: tuple[Any, ...]) -> Any:
        wiring = self.own_wirings.get(arguments[0], self.wiring) if arguments else self.wiring
        return self.include(unwrap(wiring.get(name, name)), arguments)

    def include(self, function: Function, arguments: tuple[Any, ...]) -> Any:
        if (function, arguments) not in self.functions:
            description = lower(self.context, self, function, arguments)
            declared = self.context.module.get_global(description.mangled_name)
            inline = self.is_inlined.get(function, True)
            for attribute in ["alwaysinline"] if inline else ["noinline", "cold"]:
                declared.attributes.add(attribute)
            self.functions[function, arguments] = description
        return self.functions[function, arguments]

    def call(self, name: Function, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.call_conv.call(builder, self.body_of(name, signature.args), values)

    def case_of(self, table: Function, arguments: tuple[Any, ...]) -> Any:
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
        result = builder.phi(context.get_value_type(function.restype))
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

    def object_code(self) -> bytes:
        module, machine = llvm.parse_assembly(str(self.context.module)), native.target_machine()
        for library in dict.fromkeys(self._linking_libraries):  # such as that of `abs`
            module.link_in(library._get_module_for_linking(), preserve=True)
        for value in (*module.functions, *module.global_variables):
            if value.name.startswith("numba.dynamic.globals"):  # an address in this process
                raise NotImplementedError("a compiled table must be contiguous, and under 1 MB")
            if not value.is_declaration and value.name != native.SYMBOL:
                value.linkage = "internal"
        module.verify()
        passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
        passes.getModulePassManager().run(module, passes)
        # LLVM's own operations need only the C library. Any other symbol may be missing later.
        for value in (*module.functions, *module.global_variables):
            if value.is_declaration and not value.name.startswith("llvm."):
                raise NotImplementedError(f"compiled code cannot use {value.name}")
        code = bytes(machine.emit_object(module))
        # LLVM may count a loop's turns in 128 bits, and divides those by a call that is not there.
        if wide := re.search(rb"__u?(div|mod)ti3", code):
            raise NotImplementedError(f"compiled code cannot use {wide[0].decode()}")
        return code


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


def _extreme(which: Function, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.return_type
    beats = context.typing_context.resolve_value_type(operator.lt if which is min else operator.gt)
    compare = context.get_function(beats, context.typing_context.signature_of(beats, (kind, kind)))
    candidates = map(partial(context.cast, builder, toty=kind), values, signature.args)
    return reduce(
        lambda best, new: builder.select(compare(builder, [new, best]), new, best), candidates
    )
