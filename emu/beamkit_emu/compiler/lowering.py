"""Lowers one Python function to LLVM IR, with only those of numba's stages that our code needs.

Numba asks the same questions of its tables again and again, such as what adding two integers
gives, and it tracks each variable's life so as to count references. Here each question is asked
once, and nothing is counted, since nothing is allocated.
"""

import contextlib
import operator
from collections.abc import Callable
from functools import cache, partial
from types import BuiltinFunctionType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from llvmlite import ir
from numba.core import (
    bytecode,
    callconv,
    cpu,
    debuginfo,
    interpreter,
    lowering,
    ssa,
    types,
    typing,
)
from numba.core.ir import Assign
from numba.core.ir_utils import build_definitions
from numba.core.registry import cpu_target
from numba.core.typed_passes import PreLowerStripPhis
from numba.core.typeinfer import TypeInferer
from numba.extending import models, register_model

from beamkit_emu.compiler.convention import Convention, Routine
from beamkit_emu.compiler.memory import Memory
from beamkit_emu.compiler.native import BOUNDS_CHECKED

Function = Callable[..., Any]


class Callee(types.Function):
    """A function that numba's tables do not hold. `emit` is given the context, the builder, the
    signature and the values, as numba's own implementations are."""

    def __init__(self, name: Function, result_of: Callable[[Any], Any], emit: Function) -> None:
        super().__init__(type("Template", (typing.templates.AbstractTemplate,), {"key": name}))
        self.result_of, self.emit = result_of, emit

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        return self.result_of(arguments)(*arguments)


register_model(Callee)(models.OpaqueModel)


def _memoise(context: object, *methods: str) -> None:
    for name in methods:
        setattr(context, name, cache(getattr(context, name)))


class Typing(typing.Context):
    """Numba's typing context, memoised. `callee_for` gives None for a function of numba's own."""

    def __init__(self, callee_for: Callable[[Any], Callee | None]) -> None:
        cpu_target.target_context.refresh()
        self.__dict__ = dict(vars(cpu_target.typing_context))
        self.callee_for = callee_for
        _memoise(self, "resolve_getattr", "resolve_setattr", "type_of_global")
        self.signature_of = cache(partial(super().resolve_function_type, kws={}))

    def resolve_value_type(self, value: Any) -> Any:
        if isinstance(value, FunctionType | BuiltinFunctionType | ModuleType | type):
            return self.type_of_global(value)
        return super().resolve_value_type(value)

    def type_of_global(self, value: Any) -> Any:
        return self.callee_for(value) or super().resolve_value_type(value)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords:
            return super().resolve_function_type(function, arguments, keywords)
        if function is not operator.getitem:  # only a tuple's index needs its value in its type
            arguments = map(types.unliteral, arguments)
        return self.signature_of(function, tuple(arguments))


class Target(cpu.CPUContext):
    """Numba's CPU context, memoised. It puts all functions in one module."""

    call_conv: Any = None  # numba's is a property

    def __init__(self, typing_context: Typing) -> None:
        self.__dict__ = dict(vars(cpu_target.target_context))
        self.typing_context, self.module = typing_context, self.create_module("")
        self.call_conv, self.memory = Convention(self), Memory(self)
        self.enable_nrt, self.enable_boundscheck = False, BOUNDS_CHECKED
        self.error_model = callconv.create_error_model("numpy", self)
        _memoise(self, "get_function", "get_getattr", "get_value_type")

    def subtarget(self, **changes: Any) -> "Target":
        return self

    def get_env_name(self, description: Any) -> str:
        raise NotImplementedError("compiled code cannot use Python's objects")

    def get_constant_generic(self, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.IntegerLiteral):
            return self.get_value_type(kind)(value)
        if isinstance(kind, types.Function):
            return self.get_dummy_value()
        return super().get_constant_generic(builder, kind, value)

    def get_return_value(self, builder: Any, kind: Any, value: Any) -> Any:
        return value

    def get_function(self, function: Any, signature: Any, _firstcall: bool = True) -> Any:
        if isinstance(function, Callee):
            return lambda builder, values, _=None: function.emit(self, builder, signature, values)
        own = self.memory.subscript(getattr(function, "typing_key", function), signature)
        return own or super().get_function(function, signature, _firstcall)

    def get_getattr(self, owner: Any, name: str) -> Any:
        is_field = isinstance(owner, types.Record)
        return self.memory.get_field if is_field else super().get_getattr(owner, name)

    def get_setattr(self, name: str, signature: Any) -> Any:
        return self.memory.field_setter(name, *signature.args) or super().get_setattr(
            name, signature
        )


class _Lower(lowering.Lower):
    """Leaves out what is there for debuggers, generators and Python's objects."""

    def __init__(self, context: Target, description: Any, code: Any, routine: Routine) -> None:
        self.context, self.fndesc, self.func_ir = context, description, code
        self.function, self.module = routine.function, context.module
        self.builder = ir.IRBuilder(self.function.append_basic_block())
        self.blocks, self.firstblk, self.defn_loc = code.blocks, min(code.blocks), code.loc
        self.blkmap: dict[int, Any] = {}
        self.varmap: dict[str, Any] = {}
        self.flags = self.generator_info = None
        self.debuginfo = debuginfo.DummyDIBuilder(self.module, "", context, False)
        self._loc_notify_registry = ()
        self._find_singly_assigned_variable()

    def setup_function(self, description: Any) -> None: ...

    def pre_lower(self) -> None: ...

    def lower_block(self, block: Any) -> None:
        for statement in block.body:
            self.loc = statement.loc
            if isinstance(statement, Assign):  # numba would first format it, for debugging
                name = statement.target.name
                self.storevar(self.lower_assign(self.typeof(name), statement), name)
            else:
                self.lower_inst(statement)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def alloca(self, name: str, kind: Any) -> Any:
        with self.builder.goto_entry_block():
            return self.builder.alloca(self.context.get_value_type(kind))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        """Numba would first look three times for a way that suits constant operands."""
        context, signature = self.context, self.fndesc.calltypes[expression]
        operands = list(map(self._cast_var, (expression.lhs, expression.rhs), signature.args))
        function = context.typing_context.resolve_value_type(operation)
        exact = context.typing_context.signature_of(function, signature.args)
        value = context.get_function(function, exact)(self.builder, operands)
        return context.cast(self.builder, value, signature.return_type, result)


class _Interpreter(interpreter.Interpreter):
    def post_process(self, peepholes: Any, code: Any) -> Any:
        """Skip the peephole passes, which are for dictionaries, `with` and starred arguments."""
        return code


class _NoWarnings:
    def catch_warnings(self, **place: Any) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()


def lower(
    context: Target,
    function: Function,
    arguments: tuple[Any, ...],
    declared: Routine | None = None,
) -> Routine:
    """Add a function to the context's module, or give one that was declared there its body."""
    identity = bytecode.FunctionIdentity.from_function(function)
    code = _Interpreter(identity).interpret(bytecode.ByteCode(identity))
    code = ssa.reconstruct_ssa(code)
    code._definitions = build_definitions(code.blocks)
    inferer = TypeInferer(context.typing_context, code, _NoWarnings())
    with context.typing_context.callstack.register(context.target, inferer, identity, arguments):
        for index, (name, kind) in enumerate(zip(code.arg_names, arguments, strict=True)):
            inferer.seed_argument(name, index, kind)
        if declared:
            inferer.seed_return(declared.result)
        inferer.build_constraint()
        inferer.propagate()
        variables, result, calls = inferer.unify()
    code = PreLowerStripPhis()._strip_phi_nodes(code)
    description = SimpleNamespace(
        typemap=variables, calltypes=calls, restype=result, argtypes=arguments, unique_name=""
    )
    routine = declared or context.call_conv.declare(function, arguments, result)
    _Lower(context, description, code, routine).lower_normal_function(description)
    return routine
