"""The labels as BeebAsm's -d and -dd write them, for the scripts that read its file."""

from collections.abc import Mapping
from typing import NamedTuple

from beamkit_asm.core.symbols import Symbol


class _Position(NamedTuple):
    name: str = ""
    address: int = 0
    scope: int = 0  # how many scopes had been opened before it


class ScopedLabels:
    """The labels of -dd. A scope is named after the last label, if no bytes have come since."""

    def __init__(self) -> None:
        self.labels: list[tuple[str, int]] = []
        self._last, self._open, self._scopes = _Position(), [_Position()], 0

    def add(self, name: str, address: int) -> None:
        self._last = _Position(f"{self._open[-1].name}.{name}", address, self._last.scope)
        self.labels.append((self._last.name, address))

    def open_scope(self, address: int, loop_name: str = "") -> None:
        name = self._last.name
        if loop_name:
            name += f"._{loop_name}"
        elif address != self._last.address:
            name = f"{self._open[-1].name}._{self._scopes - self._last.scope}"
        self._last = _Position(name, address, self._scopes)
        self._open.append(self._last)
        self._scopes += 1

    def close_scope(self) -> None:
        self._open.pop()
        self._last = self._open[-1]


def contents(outermost: Mapping[str, Symbol], scoped: ScopedLabels | None) -> str:
    """With both flags, BeebAsm leaves out the comma between the two lists."""
    labels = sorted((each.value, name) for name, each in outermost.items() if each.kind == "label")
    lists = [(name, address) for address, name in labels], scoped.labels if scoped else []
    return "[{" + "".join(",".join(f"'{n}':{at}L" for n, at in each) for each in lists) + "}]\n"
