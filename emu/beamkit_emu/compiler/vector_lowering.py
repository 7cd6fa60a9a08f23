"""Teaches numba the functions and operators of `vectors`."""

import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from beamkit_emu.compiler import vectors
from beamkit_emu.compiler.vectors import LANES

_BYTE = cgutils.int8_t
_BYTES = ir.VectorType(_BYTE, LANES)


class _VectorType(types.Type):
    pass


_VECTOR = _VectorType("vector")
register_model(_VectorType)(partial(models.PrimitiveModel, be_type=_BYTES))


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(cgutils.int32_t, len(lanes))(lanes))


def _as_vector(builder: Any, value: Any) -> Any:
    """A number stands for its low byte in every lane."""
    if value.type == _BYTES:
        return value
    first = builder.insert_element(_BYTES(None), builder.trunc(value, _BYTE), cgutils.int32_t(0))
    return _shuffle(builder, first, first, [0] * LANES)


def _pointer(context: Any, builder: Any, signature: Any, values: Any, pointee: Any) -> Any:
    """The address of `memory[start]`, from the first two arguments. Both ends are checked."""
    kind, start = signature.args[0], values[1]
    array = context.make_array(kind)(context, builder, values[0])
    if context.enable_boundscheck:
        for index in start, builder.add(start, start.type(pointee.count - 1)):
            cgutils.do_boundscheck(context, builder, index, builder.extract_value(array.shape, 0))
    return builder.bitcast(builder.gep(array.data, [start]), pointee.as_pointer())


def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_pointer(context, builder, signature, values, _BYTES), align=1)


def _store(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _pointer(context, builder, signature, values, values[2].type), align=1)


def _store_pairs(context: Any, builder: Any, signature: Any, values: Any) -> None:
    lanes = [lane + side for lane in range(LANES) for side in (0, LANES)]
    _store(
        context, builder, signature, [*values[:2], _shuffle(builder, values[2], values[3], lanes)]
    )


def _doubled(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _shuffle(builder, values[0], values[0], [lane // 2 for lane in range(LANES)])


def _where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    condition, value, otherwise = (_as_vector(builder, each) for each in values)
    return builder.select(builder.icmp_unsigned("!=", condition, _BYTES(None)), value, otherwise)


def _union(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    name, prototype = f"llvm.vector.reduce.or.v{LANES}i8", ir.FunctionType(_BYTE, [_BYTES])
    reduce = cgutils.get_or_insert_function(builder.module, prototype, name)
    return builder.zext(builder.call(reduce, values), ir.IntType(64))


def _operate(instruction: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return getattr(builder, instruction)(*(_as_vector(builder, each) for each in values))


def _declare(function: Any, result: Any, emit: Callable[..., Any], *parameters: Any) -> None:
    class Typing(AbstractTemplate):
        key = function

        def generic(self, args: tuple[Any, ...], kws: object) -> Any:
            if len(args) == len(parameters) and all(map(isinstance, args, parameters)):
                return result(*map(types.unliteral, args))
            return None

    infer_global(function)(Typing)
    lower_builtin(function, *parameters)(emit)


@cache
def declare_all() -> None:
    place = types.Array, types.Integer
    _declare(vectors.load, _VECTOR, _load, *place)
    _declare(vectors.store, types.none, _store, *place, _VectorType)
    _declare(vectors.store_pairs, types.none, _store_pairs, *place, _VectorType, _VectorType)
    _declare(vectors.doubled, _VECTOR, _doubled, _VectorType)
    _declare(vectors.where, _VECTOR, _where, _VectorType, types.Type, types.Type)
    _declare(vectors.union, types.int64, _union, _VectorType)
    instructions = {"and": "and_", "or": "or_", "xor": "xor", "lshift": "shl", "rshift": "lshr"}
    for name, instruction in instructions.items():
        for function in getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__"):
            _declare(function, _VECTOR, partial(_operate, instruction), _VectorType, types.Type)
