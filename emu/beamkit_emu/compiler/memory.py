"""Emits the loads and stores for the fields of records, and the elements of arrays.

Each has an alias tag (TBAA), which tells LLVM that fields with different names never overlap each
other or an array. So after a write to RAM, it need not load every register and counter again.
"""

import operator
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from beamkit_emu.compiler.native import BOUNDS_CHECKED

_NUMBERS = types.Number, types.Boolean
_ELEMENT = "[]"  # in place of a field's name


class Memory:
    """Where a method gives None, the access is left to numba, and may be to any memory."""

    def __init__(self, context: Any) -> None:
        self.context, self.tag_of = context, cache(self._tag_of)

    def get_field(self, context: Any, builder: Any, owner: Any, record: Any, name: str) -> Any:
        kind, pointer = owner.typeof(name), self._field(builder, owner, record, name)
        if not isinstance(kind, types.NestedArray):
            return self._load(builder, kind, pointer, name)
        sizes = [*kind.shape, *kind.strides]
        parts = [None, None, *sizes, None, sizes[:1], sizes[1:]]  # all but its address is constant
        array = ir.Constant(context.get_value_type(kind), parts)
        return builder.insert_value(array, pointer, self._place_of_data(kind))

    def field_setter(self, name: str, owner: Any, given: Any) -> Callable[..., None] | None:
        if not isinstance(owner, types.Record) or not isinstance(owner.typeof(name), _NUMBERS):
            return None

        def set_field(builder: Any, values: Any) -> None:
            pointer = self._field(builder, owner, values[0], name)
            self._store(builder, owner.typeof(name), given, values[1], pointer, name)

        return set_field

    def subscript(self, operation: Any, signature: Any) -> Callable[..., Any] | None:
        """Only for an unsigned index into a flat array, as `beamkit_emu.arrays` uses."""
        if BOUNDS_CHECKED or operation not in (operator.getitem, operator.setitem):
            return None
        array, index, *_ = signature.args
        is_plain = isinstance(array, types.Array) and array.ndim == 1 and array.layout == "C"
        if not is_plain or index != types.uint64:
            return None
        is_copy = operation is operator.setitem and not isinstance(array.dtype, _NUMBERS)
        return None if is_copy else partial(self._subscript, signature)

    def _subscript(self, signature: Any, builder: Any, values: Any, _: Any = None) -> Any:
        array, _, *given = signature.args
        start = builder.extract_value(values[0], self._place_of_data(array))
        pointer = builder.gep(start, [values[1]], inbounds=True)
        if not given:
            return self._load(builder, array.dtype, pointer, _ELEMENT)
        self._store(builder, array.dtype, given[0], values[2], pointer, _ELEMENT)
        return self.context.get_dummy_value()

    def _place_of_data(self, array: Any) -> Any:
        return self.context.data_model_manager[array].get_field_position("data")

    def _field(self, builder: Any, owner: Any, record: Any, name: str) -> Any:
        kind = owner.typeof(name)
        data = self.context.get_data_type(kind.dtype if isinstance(kind, types.Array) else kind)
        offset = cgutils.intp_t(owner.offset(name))
        pointer = builder.gep(record, [offset], inbounds=True, source_etype=cgutils.int8_t)
        pointer.type = data.as_pointer()  # for llvmlite's checks; LLVM's pointers have no type
        return pointer

    def _load(self, builder: Any, kind: Any, pointer: Any, name: str) -> Any:
        if isinstance(kind, types.Record):
            return pointer
        data = builder.load(pointer)
        data.set_metadata("tbaa", self.tag_of(name))
        return self.context.data_model_manager[kind].from_data(builder, data)

    def _store(self, builder: Any, kind: Any, given: Any, value: Any, to: Any, name: str) -> None:
        value = self.context.cast(builder, value, given, kind)
        data = self.context.data_model_manager[kind].as_data(builder, value)
        builder.store(data, to).set_metadata("tbaa", self.tag_of(name))

    def _tag_of(self, name: str) -> Any:
        add, start = self.context.module.add_metadata, cgutils.intp_t(0)
        kind = add([name, add(["any memory"]), start])
        return add([kind, kind, start])
