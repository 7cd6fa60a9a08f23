"""Object code for this computer: what it depends on, and how Python loads and calls it."""

import ctypes
import marshal
import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from beamkit_emu.compiler.optimiser import cpu_features, target_machine
from beamkit_emu.state import dtype_of, structure_of

BOUNDS_CHECKED = os.environ.get("NUMBA_BOUNDSCHECK", "") not in ("", "0")
SYMBOL = "entry_point"  # a C function, which returns 0 unless a bounds check fails
_StartAndLength = ctypes.c_size_t * 2


def tool_files() -> list[Path]:
    """The files that hold numba's and llvmlite's versions. Importing numba to ask is too slow."""
    specs = map(find_spec, ("numba", "llvmlite"))
    return [Path(spec.origin).with_name("_version.py") for spec in specs if spec and spec.origin]


def target() -> str:
    """Everything but the sources that decides the object code."""
    cpu = llvm.get_process_triple(), llvm.get_host_cpu_name(), cpu_features()
    return f"{cpu}, with bounds checks: {BOUNDS_CHECKED}"


def parameters(function: Callable[..., Any]) -> list[tuple[np.dtype[Any], bool]]:
    """Each parameter's type of record, and whether it is a list of those."""
    hints = [hint for name, hint in get_type_hints(function).items() if name != "return"]
    return [
        (dtype_of(get_args(hint)[0]), True) if get_origin(hint) is list else (dtype_of(hint), False)
        for hint in hints
    ]


class _ListOf:
    """Tells ctypes how to pass a numpy array."""

    def __init__(self, record: np.dtype[Any]) -> None:
        self.record = record

    def from_param(self, array: Any) -> Any:
        if isinstance(array, _StartAndLength):
            return array
        if array.dtype != self.record or not array.flags.c_contiguous:
            raise TypeError(f"expected a contiguous array of {self.record}")
        return as_list(array)


def as_list(array: NDArray[Any]) -> object:
    """Convert an array once, to pass it many times. The caller must keep the array alive."""
    return _StartAndLength(array.ctypes.data, len(array))


def load(object_files: bytes, function: Callable[..., Any]) -> Callable[..., int]:
    """Link a marshalled list of object files into a C function with `function`'s parameters.

    A call releases the GIL, and refuses a record of another layout.
    """
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    for each in marshal.loads(object_files):
        engine.add_object_file(llvm.ObjectFileRef.from_data(each))
    engine.finalize_object()
    address = engine.get_function_address(SYMBOL)
    engine.detach()  # so that the code outlasts any thread that is running it as Python exits
    types: list[Any] = [
        _ListOf(record) if is_list else ctypes.POINTER(structure_of(record))
        for record, is_list in parameters(function)
    ]
    return ctypes.CFUNCTYPE(ctypes.c_int32, *types)(address)
