"""What the source files share, and the step that makes one ROM of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple, NoReturn

from beamkit_asm import sections
from beamkit_asm.diagnostics import LimitError, StatementError, suggestion
from beamkit_asm.dialects.context import BuildContext
from beamkit_asm.dialects.rgbds import cartridge
from beamkit_asm.dialects.rgbds.cartridge import REGIONS
from beamkit_asm.dialects.rgbds.flags import Flags
from beamkit_asm.dialects.rgbds.strings import text_of
from beamkit_asm.dialects.rgbds.values import REGISTERS, Linked, Number
from beamkit_asm.isa import Opcode
from beamkit_asm.limits import MAX_SECTIONS
from beamkit_asm.reporter import SilentError
from beamkit_asm.sections import Region, Section
from beamkit_asm.source import Files, Origin


class Label(NamedTuple):
    section: Section
    offset: int

    @property
    def address(self) -> int:
        return (self.section.address or 0) + self.offset

    def write(self, data: bytes) -> None:
        self.section.data[self.offset : self.offset + len(data)] = data


@dataclass
class Symbol:
    value: int | Label | None  # None after an error that has been reported
    origin: Origin | None
    is_variable: bool = False
    position: int = 0  # for a label, how many pieces come before it


SymbolTable = dict[str, Symbol]


class Linker(BuildContext):
    def __init__(self, files: Files, defines: Iterable[str], flags: Flags) -> None:
        super().__init__(files, defines)
        self.flags = flags
        self.sections: dict[str, Section] = {}
        self.tables: list[SymbolTable] = []
        self.exports: SymbolTable = {}
        self.records: list[tuple[Label, Label, int, Opcode | None, Origin]] = []
        self._deferred: list[tuple[Callable[[], None], Origin | None, int]] = []
        self.knows_of_no_section = False

    @property
    def is_untouched(self) -> bool:
        return not (self.sections or self.printed or self._deferred)

    def find(self, name: str) -> Path:
        """A file that the source names. Raises ValueError."""
        self.budget.include()
        return self.files.find_named(name, self.origin)

    def add_section(self, section: Section) -> Section:
        """Gives the first that had its name."""
        if len(self.sections) >= MAX_SECTIONS:
            raise LimitError(f"a build may have at most {MAX_SECTIONS:,} sections")
        return self.sections.setdefault(section.name, section)

    def region_named(self, name: str) -> Region:
        if name.upper() not in REGIONS:
            raise StatementError(f"there is no section type {name}{suggestion(name, REGIONS)}")
        return REGIONS[name.upper()]

    def of_region(self, name: str, attribute: str) -> Number:
        """A fixed half's size is that of both if a section turns out to need them."""
        region = cartridge.regions_under(self.flags)[self.region_named(name).name]
        if attribute == "start":
            return region.start
        if region.name not in cartridge.SWITCHED_HALF or region != REGIONS[region.name]:
            return region.size
        return Linked(lambda: cartridge.size_in_use(region, self.sections.values()), name)

    def outside_section(self) -> NoReturn:
        """Only the first of what may be every line is reported."""
        error = SilentError if self.knows_of_no_section else StatementError
        self.knows_of_no_section = True
        raise error("code, data and labels need a SECTION above them")

    def grow(self, section: Section, size: int) -> None:
        if section.region.is_rom:
            self.count_output(size - section.size)
        section.size = size
        if size > 0x10000:
            raise LimitError(f"section '{section.name}' has grown past 64 KiB")

    def record(self, runs_at: Label, stored_at: Label, size: int, opcode: Opcode | None) -> None:
        if self.origin:
            self.records.append((runs_at, stored_at, size, opcode, self.origin))

    def defer(self, action: Callable[[], None], column: int) -> None:
        self._deferred.append((action, self.origin, column))

    def export(self, name: str, symbol: Symbol) -> None:
        other = self.exports.setdefault(name, symbol)
        if other.value != symbol.value:
            raise StatementError(f"'{name}' is also exported from {other.origin}")

    def _find(self, name: str, table: SymbolTable, column: int) -> int | Label:
        symbol = table.get(name) or self.exports.get(name)
        if symbol is None:
            raise StatementError(self._why_undefined(name, table), column)
        if symbol.value is None:
            raise SilentError(name)
        return symbol.value

    def _why_undefined(self, name: str, table: SymbolTable) -> str:
        if name.startswith("!"):
            return "there is no anonymous label that far away"
        if name.lower() in REGISTERS:
            return f"'{name}' is a register, which has no value here; memory is written as [hl]"
        for other in self.tables:
            if name in other:
                return f"'{name}' is defined at {other[name].origin}, but is not exported"
        return f"'{name}' is not defined{self.suggest(name, chain(table, self.exports))}"

    def value_of(self, name: str, table: SymbolTable, column: int) -> int:
        value = self._find(name, table, column)
        return value if isinstance(value, int) else value.address

    def bank_of(self, name: str, table: SymbolTable) -> int:
        value = self._find(name, table, 0)
        if isinstance(value, int):
            raise ValueError(f"'{name}' is not a label, so it has no bank")
        return value.section.bank or 0

    def of_section(self, name: bytes, attribute: str) -> Number:
        text = text_of(name)

        def resolve() -> int:
            if text not in self.sections:
                raise ValueError(f"there is no section '{text}'{self.suggest(text, self.sections)}")
            return int(getattr(self.sections[text], attribute))

        known = getattr(self.sections.get(text), attribute, None)
        return (
            Linked(resolve, f"the {attribute} of '{text}'")
            if known is None or attribute == "size"
            else known
        )

    def _fit_sections_to_flags(self) -> None:
        regions = cartridge.regions_for(self.sections.values(), self.flags)
        for section in self.sections.values():
            with self.at(section.origin):
                cartridge.move_into(regions, section)

    def link(self) -> None:
        """Place the sections, and then do all that was waiting for that."""
        self._fit_sections_to_flags()
        sections.place(self.sections.values(), self)
        for action, origin, column in self._deferred:
            self.origin = origin
            try:
                action()
            except (StatementError, RecursionError) as error:
                self.survive(error)
            except (ValueError, ZeroDivisionError) as error:
                message = str(error) if isinstance(error, ValueError) else "division by zero"
                self.report(StatementError(message, column))
