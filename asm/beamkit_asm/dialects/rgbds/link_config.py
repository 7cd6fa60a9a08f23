"""Reads an rgblink linker script, which gives sections their banks and addresses."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from beamkit_asm.core import stack
from beamkit_asm.core.assembler import Assembler
from beamkit_asm.core.job import Job
from beamkit_asm.core.syntax import Grammar, Token
from beamkit_asm.diagnostics import StatementError, count
from beamkit_asm.dialects.rgbds.regions import SWITCHED_HALF
from beamkit_asm.dialects.rgbds.sections import Region, Section
from beamkit_asm.dialects.rgbds.strings import unescaped
from beamkit_asm.dialects.rgbds.values import integer_of
from beamkit_asm.source import Origin, SourceFile


class _Builder:
    """Gives a line as the name of its rule, and its tokens."""

    def __getattr__(self, rule: str) -> Any:
        return lambda *tokens: (rule, tokens)


_GRAMMAR = Grammar(
    Path(__file__).with_name("link_config.lark"),
    ["line"],
    _Builder(),
    r"""("[^"\\]+")""",
    ["STRING"],
)


class _Frame(stack.Frame):
    def __init__(self, source: SourceFile) -> None:
        super().__init__(0, len(source.lines))
        self.source = source


class LinkerScript(Assembler):
    """Runs a script. Each rule of the grammar has a method of the same name."""

    def __init__(
        self, job: Job, sections: Mapping[str, Section], regions: Mapping[str, Region]
    ) -> None:
        super().__init__(job)
        self.sections, self.regions = sections, regions
        self.stack = stack.SourceStack[_Frame](self)
        self.region: Region | None = None
        self.bank: int | None = None  # None while it floats
        self.addresses: dict[tuple[str, int | None], int] = {}  # how far each bank has got
        self.floating: tuple[int, int] | None = None  # the alignment and offset, while it floats

    def run(self, path: Path) -> None:
        parse = _GRAMMAR.parser(self.job.caches)
        self.stack.push(_Frame(self.job.read_code(path)))
        while self.stack.frames:
            frame = self.stack.frames[-1]
            if frame.index == frame.end:
                self.stack.advance()
                continue
            text, frame.index = frame.source.lines[frame.index], frame.index + 1
            with self.at(Origin(frame.source, frame.index, 0, frame.expansion)):
                self.budget.spend(len(text))
                rule, tokens = parse(text, "line")
                getattr(self, rule)(*tokens)

    def nothing(self) -> None:
        pass

    def include(self, name: Token) -> None:
        self.stack.include(_Frame(self.read_include(_text(name), name.column)), self.site)

    def select(self, name: Token, bank: Token | None) -> None:
        region = self.region = self.regions[name.upper()]
        self.bank, self.floating = region.banks[0], None
        if bank and bank.type == "FLOATING":
            if len(region.banks) > 1 or region.name in SWITCHED_HALF.values():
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
        name, region, sections = _text(quoted), self.active, self.sections
        if name in sections:
            self.constrain(sections[name], region)
            self.pass_over(sections[name].size, f"section '{name}'")
        elif not optional:
            hint = self.suggest(name, sections)
            raise StatementError(f"there is no section '{name}'{hint}", quoted.column)

    def constrain(self, section: Section, region: Region) -> None:
        """As in rgblink, FLOATING takes away what the source asked for."""
        if section.region.name != region.name:
            raise StatementError(f"'{section.name}' is in {section.region.name}, not {region.name}")
        if self.bank is not None:
            section.put_in_bank(self.bank)
        section.bank = self.bank
        if self.floating:
            section.address, section.alignment, section.alignment_offset = None, 1, 0
            section.align(0, *self.floating)
        else:
            section.fix(0, self.address)


def _text(token: Token) -> str:
    return unescaped(token[1:-1], token.column + 1)


def _number(token: Token, low: int, high: int) -> int:
    value = integer_of(token)
    if value is None or not low <= value <= high:
        message = f"this must be a number from {low} to {high}, not {token}"
        raise StatementError(message, token.column)
    return value
