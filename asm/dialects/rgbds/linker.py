"""What the source files share, and the step that makes one ROM of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, NoReturn

from asm import sections
from asm.diagnostics import LimitError, StatementError, suggestion
from asm.dialects import Define
from asm.dialects.rgbds.strings import text_of
from asm.dialects.rgbds.values import REGISTERS, Linked, Number
from asm.isa import Opcode
from asm.program import Piece, Program
from asm.reporter import Reporter, SilentError
from asm.sections import Region, Section
from asm.source import Files, Origin, SourceFile

BANK_SIZE = 0x4000

REGIONS = {
    region.name: region
    for region in (
        Region("ROM0", 0x0000, BANK_SIZE, range(1), is_rom=True),
        Region("ROMX", 0x4000, BANK_SIZE, range(1, 512), is_rom=True),
        Region("VRAM", 0x8000, 0x2000, range(2)),
        Region("SRAM", 0xA000, 0x2000, range(256)),
        Region("WRAM0", 0xC000, 0x1000, range(1)),
        Region("WRAMX", 0xD000, 0x1000, range(1, 8)),
        Region("OAM", 0xFE00, 0xA0, range(1)),
        Region("HRAM", 0xFF80, 0x7F, range(1)),
    )
}
# With no section in the switched half, the fixed one has both, as with rgblink's -t and -w.
SWITCHED_HALF = {"ROM0": "ROMX", "WRAM0": "WRAMX"}


class Label(NamedTuple):
    section: Section
    offset: int

    @property
    def address(self) -> int:
        return (self.section.address or 0) + self.offset

    @property
    def rom_bank(self) -> int:
        """Its bank if it is in the switched half of ROM, and otherwise 0."""
        in_switched_half = self.section.region.is_rom and self.address >= BANK_SIZE
        return (self.section.bank or 1) if in_switched_half else 0

    def write(self, data: bytes) -> None:
        self.section.data[self.offset : self.offset + len(data)] = data


@dataclass
class Symbol:
    value: int | Label | None  # None after an error that has been reported
    origin: Origin | None
    is_variable: bool = False
    position: int = 0  # for a label, how many pieces come before it


SymbolTable = dict[str, Symbol]


class Linker(Reporter):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self.files = files
        self.sections: dict[str, Section] = {}
        self.tables: list[SymbolTable] = []
        self.exports: SymbolTable = {}
        self.used: set[str] = set()  # the string constants that were expanded
        self.printed: list[bytes] = []
        self.iterations = 0
        self.records: list[tuple[Label, Label, int, Opcode | None, Origin]] = []
        self._deferred: list[tuple[Callable[[], None], Origin | None, int]] = []
        self.knows_of_no_section = False

    def new_symbol_table(self) -> SymbolTable:
        self.tables.append({})
        return self.tables[-1]

    def region_named(self, name: str) -> Region:
        if name.upper() not in REGIONS:
            raise StatementError(f"there is no section type {name}{suggestion(name, REGIONS)}")
        return REGIONS[name.upper()]

    def outside_section(self) -> NoReturn:
        """Only the first of what may be every line is reported."""
        error = SilentError if self.knows_of_no_section else StatementError
        self.knows_of_no_section = True
        raise error("code, data and labels need a SECTION above them")

    def grow(self, section: Section, size: int) -> None:
        section.size = max(section.size, size)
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
        return f"'{name}' is not defined{suggestion(name, [*table, *self.exports])}"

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
                raise ValueError(f"there is no section '{text}'{suggestion(text, self.sections)}")
            return int(getattr(self.sections[text], attribute))

        known = getattr(self.sections.get(text), attribute, None)
        return (
            Linked(resolve, f"the {attribute} of '{text}'")
            if known is None or attribute == "size"
            else known
        )

    def link(self, sources: Sequence[SourceFile], defines: Mapping[str, Define]) -> Program:
        self._widen_fixed_halves()
        sections.place(self.sections.values(), self)
        for action, origin, column in self._deferred:
            self.origin = origin
            try:
                action()
            except StatementError as error:
                self.report(error)
            except (ValueError, ZeroDivisionError) as error:
                message = str(error) if isinstance(error, ValueError) else "division by zero"
                self.report(StatementError(message, column))
        self.origin = None
        for name in defines.keys() - self.used:
            self.warn(f"the source never uses '{name}'{suggestion(name, self.tables[0])}")
        return replace(self._program(defines), sources=sources, warnings=self.conclude())

    def _widen_fixed_halves(self) -> None:
        in_use = {section.region.name for section in self.sections.values()}
        for section in self.sections.values():
            if SWITCHED_HALF.get(section.region.name, section.region.name) not in in_use:
                section.region = replace(section.region, size=2 * section.region.size)

    def _all_symbols(self) -> SymbolTable:
        """A shared name is the export's, or the first file's. Other labels are `file:name`."""
        symbols = dict(self.exports)
        for table in self.tables:
            for name, symbol in table.items():
                if symbol.origin and not name.startswith("!"):
                    is_hidden = symbols.setdefault(name, symbol) is not symbol
                    if is_hidden and isinstance(symbol.value, Label):
                        symbols[f"{symbol.origin.file}:{name}"] = symbol
        return symbols

    def _cartridge_ram(self) -> int:
        ram = REGIONS["SRAM"]
        banks = [each.bank or 0 for each in self.sections.values() if each.region == ram]
        return (max(banks, default=-1) + 1) * ram.size

    def _program(self, defines: Mapping[str, Define]) -> Program:
        symbols = self._all_symbols()
        values = {name: symbol.value for name, symbol in symbols.items()}
        labels = {n: v for n, v in values.items() if isinstance(v, Label)}
        addresses = {name: label.address for name, label in labels.items()}
        constants = {name: value for name, value in values.items() if isinstance(value, int)}
        return Program(
            symbols={**defines, **constants, **addresses},
            cartridge_ram=self._cartridge_ram(),
            labels=addresses,
            banks={name: label.section.bank or 0 for name, label in labels.items()},
            locations={
                name: label.rom_bank << 16 | label.address for name, label in labels.items()
            },
            positions={name: symbols[name].position for name in labels},
            pieces=[self._piece(*record) for record in self.records],
            blocks=[(0, self._rom())],
            printed=b"".join(self.printed).decode(errors="replace"),
        )

    @staticmethod
    def _piece(
        runs_at: Label, stored_at: Label, size: int, opcode: Opcode | None, origin: Origin
    ) -> Piece:
        data = bytes(stored_at.section.data[stored_at.offset : stored_at.offset + size])
        return Piece(runs_at.address, data, origin, opcode, bank=runs_at.rom_bank)

    def _rom(self) -> bytes:
        rom = bytearray()
        for section in self.sections.values():
            if section.data:
                start = max(0, (section.bank or 0) - 1) * BANK_SIZE + (section.address or 0)
                rom += bytes(max(0, start + len(section.data) - len(rom)))
                rom[start : start + len(section.data)] = section.data
        return bytes(rom)
