"""Assemble, run and time 8-bit code. Start with `kit.boot` or `kit.assemble`."""

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asm.bounds import bounds
    from asm.diagnostics import AssemblyError
    from asm.errors import KitError
    from asm.program import Program
    from kit.build import assemble
    from kit.debugger import Debugger, debug
    from kit.errors import NotEmulatedWarning, RunError, UsageError
    from kit.machine import Machine, boot
    from kit.screens import assert_screen
    from kit.sweeps.search import sweep
    from kit.tracing.trace import Trace

__all__ = [
    "AssemblyError",
    "Debugger",
    "KitError",
    "Machine",
    "NotEmulatedWarning",
    "Program",
    "RunError",
    "Trace",
    "UsageError",
    "assemble",
    "assert_screen",
    "boot",
    "bounds",
    "debug",
    "sweep",
]

# Names load on first use: pytest imports this package in every project, and `kit build` must not
# wait for numba.
_HOMES = (
    "asm.diagnostics",
    "asm.program",
    "asm.bounds",
    "kit.errors",
    "kit.build",
    "kit.screens",
    "kit.machine",
    "kit.tracing.trace",
    "kit.sweeps.search",
    "kit.debugger",
)


def _import_from_beside(name: str) -> None:
    """A project's own asm.py or emu/ comes first on the path, and would be taken for the kit's."""
    spec = PathFinder.find_spec(name, [str(Path(__file__).parent.parent)])
    assert spec
    assert spec.loader
    if getattr(sys.modules.get(name), "__file__", None) != spec.origin:
        sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])


_import_from_beside("asm")
_import_from_beside("emu")


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'kit' has no attribute {name!r}")
    return next(getattr(home, name) for home in map(import_module, _HOMES) if hasattr(home, name))


def __dir__() -> list[str]:
    return __all__
