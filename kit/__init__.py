"""Assemble, run and time 8-bit code. Start with `kit.boot` or `kit.assemble`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from beamkit_asm.bounds import bounds
    from beamkit_asm.diagnostics import AssemblyError
    from beamkit_asm.errors import KitError
    from beamkit_asm.program import Program
    from kit.analysis.trace import Trace
    from kit.debugger import Debugger, debug
    from kit.errors import NotEmulatedWarning, RunError, UsageError
    from kit.machine.machine import Machine, boot
    from kit.project.build import assemble
    from kit.sweeps.sweep import sweep
    from kit.testing.screens import assert_screen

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

# Names load on first use, since `kit build` must not wait for numba.
_HOMES = {
    "beamkit_asm.bounds": ("bounds",),
    "beamkit_asm.diagnostics": ("AssemblyError",),
    "beamkit_asm.errors": ("KitError",),
    "beamkit_asm.program": ("Program",),
    "kit.project.build": ("assemble",),
    "kit.debugger": ("Debugger", "debug"),
    "kit.errors": ("NotEmulatedWarning", "RunError", "UsageError"),
    "kit.machine.machine": ("Machine", "boot"),
    "kit.testing.screens": ("assert_screen",),
    "kit.sweeps.sweep": ("sweep",),
    "kit.analysis.trace": ("Trace",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'kit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
