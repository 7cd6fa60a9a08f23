"""What all the files of one build share."""

from collections.abc import Iterable
from typing import NamedTuple

from beamkit_asm.dialects.ca65.segments import Fragment, Section
from beamkit_asm.dialects.ca65.values import Symbol, Value
from beamkit_asm.dialects.context import BuildContext
from beamkit_asm.source import Files, Origin, SourceFile


class Assertion(NamedTuple):
    condition: Value
    is_error: bool
    message: str
    origin: Origin


class Build(BuildContext):
    def __init__(self, files: Files, defines: Iterable[str]) -> None:
        super().__init__(files, defines)
        self.sources: dict[str, SourceFile] = {}
        self.sections: list[Section] = []
        self.fragments: list[Fragment] = []
        self.symbols: dict[str, Symbol] = {}  # by the names that users know them by
        self.exports: dict[str, Symbol] = {}
        self.imports: list[tuple[Symbol, Origin | None]] = []
        self.assertions: list[Assertion] = []
        self.local_groups = 0  # how many macros have been called

    def publish(self, name: str, symbol: Symbol) -> str:
        """Give a symbol a name that no other in the build has."""
        if self.symbols.get(name, symbol) is not symbol and symbol.origin:
            name = f"{symbol.origin.file}:{name}"
        if self.symbols.get(name, symbol) is not symbol:
            name = f"{name}#{len(self.symbols)}"
        self.symbols[name] = symbol
        return name
