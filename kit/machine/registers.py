"""The CPU's registers, as things that Python can read and assign."""

import operator
from typing import Any, SupportsIndex

from beamkit_asm.diagnostics import suggestion
from beamkit_emu.model import Model
from kit.errors import UsageError


class Registers:
    """The CPU's registers, as attributes."""

    _model: Model[Any]

    def __init__(self, model: Model[Any]) -> None:
        vars(self)["_model"] = model

    def __getattr__(self, name: str) -> int:
        return self._model.cpu.get_register(self._known(name))

    def __setattr__(self, name: str, value: int) -> None:
        most = self._greatest_values()[self._known(name)]
        self._model.cpu.set_register(name, checked_value(value, most, f"register {name}"))

    def __dir__(self) -> list[str]:
        return list(self._greatest_values())

    def __repr__(self) -> str:
        return " ".join(f"{name}=${getattr(self, name):02X}" for name in self._model.cpu.registers)

    def _greatest_values(self) -> dict[str, int]:
        model = vars(self).get("_model")  # a copy has none until it is filled
        return {**model.cpu.registers, **model.cpu.register_pairs} if model else {}

    def _known(self, name: str) -> str:
        known = self._greatest_values()
        if name not in known:
            hint = suggestion(name, known) or f"; it has {', '.join(known)}"
            raise AttributeError(f"the CPU has no register '{name}'{hint}")
        return name


def checked_value(value: object, most: int, what: str) -> int:
    if not isinstance(value, SupportsIndex) or not 0 <= operator.index(value) <= most:
        raise UsageError(f"{what} holds a number from 0 to {most}, not {value!r}")
    return operator.index(value)
