"""The CPU's registers, as things that Python can read and assign."""

from collections.abc import Callable
from functools import partial
from typing import Any

from beamkit_asm.diagnostics import suggestion
from beamkit_emu.model import Model
from beamkit_emu.model.cpu import Processor
from kit.errors import UsageError
from kit.machine.journal import Journal


class Registers:
    """The CPU's registers, as attributes."""

    _cpu: Processor[Any]
    _record: Callable[..., None]

    def __init__(self, model: Model[Any], journal: Journal) -> None:
        vars(self).update(_cpu=model.cpu, _record=partial(journal.record, model.processor))

    def __getattr__(self, name: str) -> int:
        if not vars(self):  # a copy has nothing until it is filled
            raise AttributeError(name)
        return self._cpu.get_register(_known(self._cpu, name))

    def __setattr__(self, name: str, value: int) -> None:
        value = checked_register(self._cpu, name, value)
        self._cpu.set_register(name, value)
        self._record(_set_register, name, value)

    def __dir__(self) -> list[str]:
        return list(self._cpu.greatest_values)

    def __repr__(self) -> str:
        return " ".join(f"{name}=${getattr(self, name):02X}" for name in self._cpu.registers)


def _set_register(model: Model[Any], _: object, name: str, value: int) -> None:
    model.cpu.set_register(name, value)


def _known(cpu: Processor[Any], name: str) -> str:
    if name not in (known := cpu.greatest_values):
        hint = suggestion(name, known) or f"; it has {', '.join(known)}"
        raise AttributeError(f"the CPU has no register '{name}'{hint}")
    return name


def checked_register(cpu: Processor[Any], name: str, value: object) -> int:
    most = cpu.greatest_values[_known(cpu, name)]
    if type(value) is int and 0 <= value <= most:
        return value
    return checked_value(value, most, f"register {name}")


def checked_value(value: object, most: int, what: str) -> int:
    number = int(value.__index__()) if hasattr(value, "__index__") else -1
    if not 0 <= number <= most:
        raise UsageError(f"{what} holds a number from 0 to {most}, not {value!r}")
    return number
