"""A machine's memory and registers, as things that Python can index and assign."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, overload

from beamkit_asm.diagnostics import suggestion
from beamkit_asm.location import NO_BANK, Location
from beamkit_asm.program import Program
from beamkit_emu.model import Model
from kit.errors import UsageError
from kit.source_map.code_map import CodeMap

SIZE = 0x10000


def address_of(target: str | int, program: Program, model: Model[Any]) -> int:
    """Of a symbol, or else of a chip's register."""
    if isinstance(target, str) and target not in program.symbols:
        if target.upper() in model.registers:
            return model.registers[target.upper()]
        if not program.has_symbol(target):
            hint = suggestion(target, [*model.registers, *program.symbols])
            raise UsageError(f"no register or symbol is called '{target}'{hint}")
    return program.address_of(target)


def may_share_its_address(target: str | int, code: CodeMap, model: Model[Any]) -> bool:
    """Whether a write to the address of a target may be to some other bank or overlay."""
    if not isinstance(target, str) or not code.program.has_symbol(target):
        return False
    own = code.program.location_of(target)
    return own != Location(own.address) or len(model.banks_at(own.address)) > 1


def own_location(label: str | int, code: CodeMap, model: Model[Any]) -> Location:
    """Raises if nothing is at a label but what another bank of ROM or another overlay has there."""
    found = code.find(model, label)
    if found is None:
        raise UsageError(f"{label!r} is in an overlay that is not in memory")
    if found != model.locate(found.address) and found.bank not in model.banks_at(found.address):
        raise switched_out(label, found, model)
    return found


def switched_out(label: str | int, own: Location, model: Model[Any]) -> UsageError:
    wanted, mapped = (
        "ordinary memory" if each.bank == NO_BANK else f"bank {each.bank}"
        for each in (own, model.locate(own.address))
    )
    return UsageError(f"{label!r} is in {wanted}, but {mapped} is switched in")


class Memory:
    """Indexed by address, label or slice. Reading has no effect on the machine.

    An address is what the CPU sees there. A label is in its own bank of RAM, even if that is out.
    """

    def __init__(self, model: Model[Any], code: CodeMap) -> None:
        self._model = model
        self._code = code

    def __len__(self) -> int:
        return SIZE

    @overload
    def __getitem__(self, where: int | str) -> int: ...
    @overload
    def __getitem__(self, where: slice) -> bytes: ...
    def __getitem__(self, where: int | str | slice) -> int | bytes:
        if not isinstance(where, slice):
            address, bank = self._address(where), self._banked(where)
            return self._model.read_at(bank, 1)[0] if bank else self._model.peek(address)
        (start, stop), bank = self._span(where), self._banked(where)
        data = (
            self._model.read_at(bank, stop - start) if bank else self._model.read_block(start, stop)
        )
        return data[:: where.step]

    def __setitem__(self, where: int | str | slice, value: int | Iterable[int]) -> None:
        if isinstance(where, slice):
            start, stop = self._span(where)
            if not isinstance(value, Iterable):
                raise UsageError("a slice of memory takes bytes, not one number")
            data = value if isinstance(value, bytes) else bytes(list(value))
            if where.step is not None or (where.stop is not None and len(data) != stop - start):
                raise UsageError(f"{len(data)} bytes do not fit {where}")
        else:
            start, data = self._address(where), bytes([_fitted(value, 0xFF, "a byte")])
        try:
            if bank := self._banked(where):
                self._model.write_at(bank, data)
            else:
                self._model.write_block(start, data)
        except ValueError as error:
            raise UsageError(str(error)) from None

    def _banked(self, where: int | str | slice) -> Location | None:
        """A slice may be of an overlay that is not there, so as to load it or to look for it."""
        label = where.start if isinstance(where, slice) else where
        if not isinstance(label, str):
            return None
        if isinstance(where, slice) and self._code.find(self._model, label) is None:
            return None
        return own_location(label, self._code, self._model)

    def _address(self, where: int | str, last: int = SIZE - 1) -> int:
        address = self._code.program.address_of(where) if isinstance(where, str) else where
        if not 0 <= address <= last:
            raise IndexError(f"{address:#x} is outside the CPU's 64 KiB")
        return operator.index(address)

    def _span(self, where: slice) -> tuple[int, int]:
        start = self._address(where.start or 0, SIZE)
        return start, max(start, SIZE if where.stop is None else self._address(where.stop, SIZE))


class Registers:
    """The CPU's registers, as attributes."""

    _model: Model[Any]

    def __init__(self, model: Model[Any]) -> None:
        vars(self)["_model"] = model

    def __getattr__(self, name: str) -> int:
        return self._model.get_register(self._known(name))

    def __setattr__(self, name: str, value: int) -> None:
        most = self._greatest_values()[self._known(name)]
        self._model.set_register(name, _fitted(value, most, f"register {name}"))

    def __dir__(self) -> list[str]:
        return list(self._greatest_values())

    def __repr__(self) -> str:
        return " ".join(f"{name}=${getattr(self, name):02X}" for name in self._model.cpu_registers)

    def _greatest_values(self) -> dict[str, int]:
        model = vars(self).get("_model")  # a copy has none until it is filled
        return {**model.cpu_registers, **model.register_pairs} if model else {}

    def _known(self, name: str) -> str:
        known = self._greatest_values()
        if name not in known:
            hint = suggestion(name, known) or f"; it has {', '.join(known)}"
            raise AttributeError(f"the CPU has no register '{name}'{hint}")
        return name


def _fitted(value: object, most: int, what: str) -> int:
    if not isinstance(value, SupportsIndex) or not 0 <= operator.index(value) <= most:
        raise UsageError(f"{what} holds a number from 0 to {most}, not {value!r}")
    return operator.index(value)
