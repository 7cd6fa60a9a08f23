"""What is under the pointer: a symbol's value, a register's bits, an instruction's cycles."""

import re
from collections.abc import Iterator, Sequence

from lsprotocol import types

from beamkit_asm.core.index import Value
from beamkit_asm.diagnostics import count
from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.piece import Piece
from beamkit_asm.source import printable
from kit.lsp import registers
from kit.lsp.cycles import Code, cost_of, cost_of_all, flow_of
from kit.lsp.features import hints
from kit.lsp.names import Symbol
from kit.lsp.registers import Register
from kit.lsp.text import Text
from kit.lsp.view import View
from kit.project.source_files import short_name

MOST_VALUES, MOST_INSTRUCTIONS, LONGEST_STRING = 4, 12, 200
LOWEST_NAMED = 0x100  # a number below this is seldom meant as a register's address
_NUMBER = re.compile(
    r"(?:[$&]|\b0x)([\dA-F_]+)\b|(?<!\w)%([01_]+)\b|(?<![\w.])(\d+)\b", re.I | re.A
)


def hover(view: View, position: types.Position) -> types.Hover | None:
    line, column = view.place_of(position)
    text, settings = view.text, view.project.snapshot.settings
    if not text or not settings or not text.line_of(text.code, line)[column : column + 1].strip():
        return None
    hover = _Hover(view, text, settings.platform.name, settings.platform.cycles_per_m_cycle)
    symbol = view.symbol_at(position) or view.borrowed_symbol_at(position)
    if sections := list(hover.sections(symbol, line, column)):
        contents = types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(sections))
        return types.Hover(contents, view.range_of(symbol.span) if symbol else None)
    return None


class _Hover:
    def __init__(self, view: View, text: Text, machine: str, unit: int | None) -> None:
        self.view, self.text, self.machine, self.unit = view, text, machine, unit
        self.snapshot = view.project.snapshot
        self.doubt = "" if hints.is_exact(self.snapshot) else " (the build has errors)"

    def sections(self, symbol: Symbol | None, line: int, column: int) -> Iterator[str]:
        machine, copies = self._code_at(line, column)
        values = symbol.values if symbol else self._number_at(line, column)
        if symbol:
            yield self._symbol(symbol, values)
        elif values:
            yield self._value(values[0])
        if copies:
            yield self._instructions(copies)
        addresses = [int(it) for it in values if not isinstance(it, str) and it >= LOWEST_NAMED]
        if all(len(code) == 1 for code in copies):
            addresses += [address for (piece,) in copies for address in _address_in(piece)]
        for address in list(dict.fromkeys(addresses))[:MOST_VALUES]:
            yield from map(self._register, registers.at(machine, address))

    def _code_at(self, line: int, column: int) -> tuple[str, list[Code]]:
        """Each copy of the statement at a place, and the processor that it is for."""
        path = self.view.document.path
        if line not in hints.faulty_lines(self.snapshot, path):
            for machine, cycles in hints.cycles_in(self.snapshot, path).items():
                statements = [_statement_in(it, line, column) for it in cycles.lines.get(line, ())]
                if any(statements):
                    return machine, list(filter(None, statements))
        return self.machine, []

    # Values

    def _number_at(self, line: int, column: int) -> list[Value]:
        for found in _NUMBER.finditer(self.text.line_of(self.text.code, line)):
            digits = found[found.lastindex or 0].replace("_", "")
            is_octal = found[0][0] == "&" and "&" not in self.text.surface.hex_marks
            if found.start() <= column < found.end() and 0 < len(digits) < 33 and not is_octal:
                return [int(digits, {1: 16, 2: 2, 3: 10}[found.lastindex or 0])]
        return []

    def _symbol(self, symbol: Symbol, values: Sequence[Value]) -> str:
        entry = symbol.first
        is_assembled = entry in symbol.entries[entry].by_spelling.get(symbol.spelling, ())
        heading = f"{entry.kind} `{entry.name}`" if is_assembled else f"`{symbol.spelling}`"
        if values:
            shown = "; ".join(map(self._value, values[:MOST_VALUES]))
            more = f"; and {len(values) - MOST_VALUES:,} more" if values[MOST_VALUES:] else ""
            verb = "ends as" if entry.kind == "variable" else "="
            heading += f" {verb} {shown}{more}{self.doubt}"
        bank = self._bank_of(symbol)
        for span in symbol.definitions[:1]:
            place = f"{short_name(span.file, self.snapshot.recipe.folder)}:{span.line}"
            source = printable(self.view.line_at(span)).strip().replace("```", "'''")
            heading += f"{bank}\n\n`{place}`\n```{self.text.dialect.name}\n{source}\n```"
        return heading

    def _bank_of(self, symbol: Symbol) -> str:
        program, name = symbol.entries[symbol.first].stage.program, symbol.first.name
        is_own = program and symbol.values == [program.labels.get(name)] and name in program.banks
        is_banked = program and is_own and program.memory_map.is_banked(program.labels[name])
        return f", in bank {program.banks[name]}" if program and is_banked else ""

    def _value(self, value: Value) -> str:
        if isinstance(value, str):
            return f'`` "{printable(value[:LONGEST_STRING])}" ``'
        if not float(value).is_integer() or value < 0:
            return f"`{value:.10g}`"
        binary = f", `%{int(value):08b}`" if value < 0x100 else ""
        return f"`{self._hex(int(value))}`, `{int(value)}`{binary}"

    def _hex(self, value: int, digits: int = 0) -> str:
        return f"{self.text.surface.hex_marks[0]}{value:0{digits or (2 if value < 256 else 4)}X}"

    def _register(self, register: Register) -> str:
        heading = f"**{register.name}** at `{self._hex(register.address)}`. {register.description}"
        if not register.fields:
            return heading
        kind = "Bits" if register.fields[0][0][0].isdigit() else "Register"
        rows = [f"| {bits} | {meaning} |" for bits, meaning in register.fields]
        return "\n".join([heading, "", f"| {kind} | Meaning |", "| --- | --- |", *rows])

    # Instructions

    def _instructions(self, copies: Sequence[Code]) -> str:
        code = copies[0]
        rows = [
            f"{self._hex(piece.address, 4)}  {piece.data.hex(' ').upper():8}  {self._cycles(piece)}"
            for piece in code[:MOST_INSTRUCTIONS]
        ]
        lines = ["```text", *rows, *["..."] * (len(code) > MOST_INSTRUCTIONS), "```"]
        if code[1:]:
            size = count(sum(len(piece.data) for piece in code), "byte")
            lines.append(f"In all, {size}. Cycles: {cost_of_all([code]).text(self.unit)}.")
        if copies[1:]:
            whole = cost_of_all(copies).text(self.unit)
            lines.append(f"That is the first of {len(copies):,} copies. Over all of them: {whole}.")
        return "\n".join([*lines, self.doubt])

    def _cycles(self, piece: Piece) -> str:
        least, most, _ = cost_of([piece])
        text, opcode = self._length(least), piece.opcode
        if isinstance(opcode, mos6502.Opcode) and opcode.mode in mos6502.BRANCH_MODES:
            crossing = ", since it crosses a page" * (most == opcode.cycles + 2)
            return text + f", or {most} if taken" * (most > least) + crossing
        if most > least:
            when = "the index crosses a page" if flow_of(piece) is Flow.NEXT else "taken"
            return f"{text}, or {self._length(most)} if {when}"
        return text

    def _length(self, cycles: int) -> str:
        if self.unit:
            return f"{count(cycles // self.unit, 'M-cycle')} ({cycles} cycles)"
        return count(cycles, "cycle")


def _statement_in(code: Code, line: int, column: int) -> Code:
    """Of the instructions that one line made, those of the last statement to start by a column."""
    starts = {id(piece): _start_in(piece, line) for piece in code}
    start = max((each for each in starts.values() if each <= column), default=None)
    return [piece for piece in code if starts[id(piece)] == start]


def _start_in(piece: Piece, line: int) -> int:
    origins = piece.origin, *(link.site for link in piece.origin.chain() if link.kind != "include")
    return next(each.column for each in origins if each.line == line)


def _address_in(piece: Piece) -> list[int]:
    opcode = piece.opcode
    if isinstance(opcode, sm83.Opcode):
        if "[high]" in opcode.form:
            return [0xFF00 | piece.data[1]]
        return [piece.operand] if "n16" in opcode.form and opcode.flow is Flow.NEXT else []
    assert isinstance(opcode, mos6502.Opcode)
    is_address = opcode.size == 3 or opcode.mode is mos6502.Mode.ZERO_PAGE
    return [piece.operand] if is_address and opcode.flow is Flow.NEXT else []
