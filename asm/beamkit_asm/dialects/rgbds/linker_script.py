"""rgblink's scripts, which give sections their banks and addresses."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from lark import Token, Transformer

from beamkit_asm.diagnostics import LimitError, StatementError, count
from beamkit_asm.dialects.budget import check_nesting
from beamkit_asm.dialects.rgbds import cartridge
from beamkit_asm.dialects.rgbds.linker import Linker
from beamkit_asm.dialects.rgbds.strings import unescaped
from beamkit_asm.dialects.rgbds.values import integer_of
from beamkit_asm.parser import Parser, column_of
from beamkit_asm.sections import Region, Section
from beamkit_asm.source import Expansion, Origin


@cache
def _parser() -> Parser:
    return Parser(Path(__file__).with_name("linker_script.lark"), ["line"], Transformer[Any, Any]())


def _parse(text: str) -> tuple[str, list[Token]]:
    tree = _parser().parse(text, "line")
    return tree.data, tree.children


class LinkerScript:
    """Each of the grammar's rules has a method."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self.regions = cartridge.regions_for(linker.sections.values(), linker.flags)
        self.reading: list[Iterator[Origin]] = []  # the lines to come of each open file
        self.region: Region | None = None
        self.bank: int | None = None  # None while it floats
        self.addresses: dict[tuple[str, int | None], int] = {}  # how far each bank has got
        self.floating: tuple[int, int] | None = None  # the alignment and offset, while it floats

    def run(self, path: Path) -> None:
        self._enter(path, None)
        while self.reading:
            if origin := next(self.reading[-1], None):
                with self.linker.at(origin):
                    text = origin.source.lines[origin.line - 1]
                    self.linker.budget.spend(len(text))
                    rule, children = _parse(text)
                    getattr(self, rule)(*children)
            else:
                self.reading.pop()

    def _enter(self, path: Path, expansion: Expansion | None) -> None:
        check_nesting(len(self.reading))
        source = self.linker.files.read_code(path)
        numbers = range(1, len(source.lines) + 1)
        self.reading.append(Origin(source, number, 0, expansion) for number in numbers)

    def nothing(self) -> None:
        pass

    def include(self, name: Token) -> None:
        assert self.linker.origin
        try:
            path = self.linker.find(_text(name))
        except ValueError as error:
            raise LimitError(str(error), column_of(name)) from None
        self._enter(path, Expansion("included from here", self.linker.origin))

    def select(self, name: Token, bank: Token | None) -> None:
        region = self.region = self.regions[name.upper()]
        self.bank, self.floating = region.banks[0], None
        if bank and bank.type == "FLOATING":
            if len(region.banks) > 1 or region.name in cartridge.SWITCHED_HALF.values():
                self.bank, self.floating = None, (1, 0)
        elif bank:
            self.bank = _number(bank, region.banks[0], region.banks[-1])
        elif len(region.banks) > 1:
            raise StatementError(f"{region.name} needs a bank's number, or FLOATING")

    @property
    def active(self) -> Region:
        if self.region is None:
            raise StatementError("this needs a section type above it, such as ROM0")
        return self.region

    @property
    def address(self) -> int:
        return self.addresses.get((self.active.name, self.bank), self.active.start)

    def advance(self, size: int, what: str) -> None:
        region, address = self.active, self.address + size
        self.addresses[region.name, self.bank] = min(address, region.end)
        if address > region.end:
            excess = count(address - region.end, "byte")
            raise StatementError(f"{what} runs {excess} past the end of {region.name}")

    def float(self, keyword: Token) -> None:
        if self.active:
            self.floating = 1, 0

    def move_to(self, address: Token) -> None:
        if self.active and self.bank is None:
            raise StatementError("ORG needs a bank that is not FLOATING")
        wanted = _number(address, 0, 0xFFFF)
        if wanted < self.address:
            raise StatementError(f"ORG cannot go back from ${self.address:04X} to ${wanted:04X}")
        self.floating = None
        self.advance(wanted - self.address, "this ORG")

    def align(self, bits: Token, offset: Token | None) -> None:
        alignment = 1 << _number(bits, 0, 16)
        remainder = _number(offset, 0, alignment - 1) if offset else 0
        if self.floating:
            self.floating = alignment, remainder
        else:
            self.advance((remainder - self.address) % alignment, "this ALIGN")

    def skip(self, size: Token) -> None:
        self.pass_over(_number(size, 0, 0xFFFF), "this DS")

    def pass_over(self, size: int, what: str) -> None:
        if self.floating:
            alignment, remainder = self.floating
            self.floating = alignment, (remainder + size) % alignment
        else:
            self.advance(size, what)

    def place(self, quoted: Token, optional: Token | None) -> None:
        name, region, sections = _text(quoted), self.active, self.linker.sections
        if name in sections:
            self.constrain(sections[name], region)
            self.pass_over(sections[name].size, f"section '{name}'")
        elif not optional:
            hint = self.linker.suggest(name, sections)
            raise StatementError(f"there is no section '{name}'{hint}", column_of(quoted))

    def constrain(self, section: Section, region: Region) -> None:
        """As in rgblink, FLOATING takes away what the source asked for."""
        if section.region.name != region.name:
            raise StatementError(f"'{section.name}' is in {section.region.name}, not {region.name}")
        if self.bank is not None and section.bank not in (None, self.bank):
            raise StatementError(f"'{section.name}' is already in bank {section.bank}")
        section.bank = self.bank
        if self.floating:
            section.address, section.alignment, section.alignment_offset = None, 1, 0
            section.align(0, *self.floating)
        else:
            section.fix(0, self.address)


def _text(token: Token) -> str:
    return unescaped(token[1:-1], column_of(token) + 1)


def _number(token: Token, low: int, high: int) -> int:
    value = integer_of(token)
    if value is None or not low <= value <= high:
        message = f"this must be a number from {low} to {high}, not {token}"
        raise StatementError(message, column_of(token))
    return value
