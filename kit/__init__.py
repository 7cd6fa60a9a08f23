"""Assemble, run and time 8-bit code. Start with `kit.boot` or `kit.assemble`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from beamkit_asm.bounds.analysis import bounds as bounds
    from beamkit_asm.diagnostics import AssemblyError as AssemblyError
    from beamkit_asm.errors import KitError as KitError
    from beamkit_asm.program import Program as Program
    from kit.analysis.trace import Trace as Trace
    from kit.debugger import Debugger as Debugger
    from kit.debugger import debug as debug
    from kit.errors import NotEmulatedWarning as NotEmulatedWarning
    from kit.errors import RunError as RunError
    from kit.errors import UsageError as UsageError
    from kit.machine.machine import Machine as Machine
    from kit.project.pipeline import assemble as assemble
    from kit.scenes.failure import SceneError as SceneError
    from kit.scenes.playing import boot as boot
    from kit.sweeps.sweep import sweep as sweep
    from kit.testing.audio import assert_audio as assert_audio
    from kit.testing.screens import assert_screen as assert_screen

# Names load on first use, since `kit build` must not wait for the emulator.
_HOMES = {
    "beamkit_asm.bounds.analysis": ("bounds",),
    "beamkit_asm.diagnostics": ("AssemblyError",),
    "beamkit_asm.errors": ("KitError",),
    "beamkit_asm.program": ("Program",),
    "kit.project.pipeline": ("assemble",),
    "kit.debugger": ("Debugger", "debug"),
    "kit.errors": ("NotEmulatedWarning", "RunError", "UsageError"),
    "kit.machine.machine": ("Machine",),
    "kit.scenes.failure": ("SceneError",),
    "kit.scenes.playing": ("boot",),
    "kit.testing.audio": ("assert_audio",),
    "kit.testing.screens": ("assert_screen",),
    "kit.sweeps.sweep": ("sweep",),
    "kit.analysis.trace": ("Trace",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'kit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
