"""Assemble, run and time 8-bit code. Start with `kit.boot` or `kit.assemble`."""

from importlib import import_module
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
    from kit.trace import Trace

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
    "kit.trace",
    "kit.sweeps.search",
    "kit.debugger",
)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'kit' has no attribute {name!r}")
    return next(getattr(home, name) for home in map(import_module, _HOMES) if hasattr(home, name))


def __dir__() -> list[str]:
    return __all__
