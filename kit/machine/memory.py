"""A machine's memory, as something that Python can index and assign."""

import operator
from collections.abc import Iterable
from typing import Any, overload

from beamkit_asm.location import Location
from beamkit_emu.model import Model
from kit.errors import UsageError
from kit.machine.journal import Journal
from kit.machine.registers import checked_value
from kit.source_map.code_map import CodeMap
from kit.source_map.labels import is_only_in, own_location

SIZE = 0x10000


class Memory:
    """Indexed by address, label or slice. Reading has no effect on the machine.

    An address is what the CPU sees there. A label is in its own bank of RAM, even if that is out.
    """

    def __init__(
        self, model: Model[Any], code: CodeMap, journal: Journal, other: "Memory | None" = None
    ) -> None:
        self._model = model
        self._code, self._journal = code, journal
        self._other = other  # the other processor's, in a machine with two

    def __len__(self) -> int:
        return SIZE

    @overload
    def __getitem__(self, where: int | str) -> int: ...
    @overload
    def __getitem__(self, where: slice) -> bytes: ...
    def __getitem__(self, where: int | str | slice) -> int | bytes:
        if self._other and self._is_others(self._other, where):
            return self._other[where]
        if not isinstance(where, slice):
            address, bank = self._address(where), self._banked(where)
            return self._model.read_at(bank, 1)[0] if bank else self._model.peek(address)
        (start, stop), bank = self._span(where), self._banked(where)
        if bank:
            return self._model.read_at(bank, stop - start)[:: where.step]
        return self._model.read_block(start, stop)[:: where.step]

    def __setitem__(self, where: int | str | slice, value: int | Iterable[int]) -> None:
        if self._other and self._is_others(self._other, where):
            self._other[where] = value
            return
        if isinstance(where, slice):
            start, stop = self._span(where)
            if not isinstance(value, Iterable):
                raise UsageError("a slice of memory takes bytes, not one number")
            data = value if isinstance(value, bytes) else bytes(list(value))
            if where.step is not None or (where.stop is not None and len(data) != stop - start):
                raise UsageError(f"{len(data)} bytes do not fit {where}")
        else:
            start, data = self._address(where), bytes([checked_value(value, 0xFF, "a byte")])
        place = self._banked(where) or start
        try:
            _write(self._model, None, place, data)
        except ValueError as error:
            self._journal.invalidate()
            raise UsageError(str(error)) from None
        self._journal.record(self._model.processor, _write, place, data, size=len(data))

    def _is_others(self, other: "Memory", where: int | str | slice) -> bool:
        label = where.start if isinstance(where, slice) else where
        return is_only_in(other._code.program, self._code.program, label)

    def _banked(self, where: int | str | slice) -> Location | None:
        """Where a label is. A slice may name an overlay that is not in memory, so as to load it."""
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


def _write(model: Model[Any], _: object, place: Location | int, data: bytes) -> None:
    if isinstance(place, Location):
        model.write_at(place, data)
    else:
        model.write_block(place, data)
