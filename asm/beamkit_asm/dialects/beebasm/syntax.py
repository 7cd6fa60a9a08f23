"""From a statement's text to what it says. This is pure, so each text is parsed only once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from lark import Token, Transformer

from beamkit_asm import encode6502
from beamkit_asm.diagnostics import StatementError, count, suggestion
from beamkit_asm.dialects.beebasm import functions
from beamkit_asm.expressions import Apply, Constant, Expression, Name, Parenthesised
from beamkit_asm.isa.mos6502 import CMOS, NMOS_DOCUMENTED, Mode, Opcode
from beamkit_asm.parser import TEXTS_KEPT, Parser, column_of, describe_character

INSTRUCTION_SETS = NMOS_DOCUMENTED, CMOS  # by the number that CPU takes
ALIASES = {"CLR": "STZ", "INA": "INC", "DEA": "DEC"}
MNEMONICS = frozenset(CMOS.by_mnemonic) | frozenset(ALIASES)

_INDEXED = {"": Mode.ABSOLUTE, "X": Mode.ABSOLUTE_X, "Y": Mode.ABSOLUTE_Y}


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    reach: str  # "*" for the outermost scope, "^" for the parent, or ""


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    value: Expression
    conditional: bool


@dataclass(frozen=True, slots=True)
class Instruction:
    mnemonic: str
    mode: Mode
    operand: Expression | None
    # For each CPU that has it: its opcode for an operand in zero page, and for any other.
    opcodes: Sequence[tuple[Opcode, Opcode] | None]


@dataclass(frozen=True, slots=True)
class Directive:
    keyword: str
    arguments: Sequence[Expression]


Parsed = Label | Assignment | Instruction | Directive


class _Builder(Transformer[Token, Any]):
    """One method for each of the grammar's rules."""

    def label(self, children: list[Token]) -> Label:
        name = children[0].lstrip(".*^")
        return Label(name, children[0][1 : -len(name)])

    def assignment(self, children: list[Any]) -> Assignment:
        name, sign, value = children
        return Assignment(str(name), value, sign == "=?")

    def instruction(self, children: list[Any]) -> Instruction:
        mnemonic = children[0].upper()
        mode, operand = children[1] or (Mode.IMPLIED, None)
        if mnemonic not in MNEMONICS:
            raise StatementError(f"there is no instruction {mnemonic}")
        if mnemonic in ("INA", "DEA") and mode is Mode.IMPLIED:
            mode = Mode.ACCUMULATOR
        mnemonic = ALIASES.get(mnemonic, mnemonic)
        names_a = mode is Mode.ABSOLUTE and isinstance(operand, Name) and operand.name in ("A", "a")
        if names_a and Mode.ACCUMULATOR in CMOS.by_mnemonic[mnemonic]:
            # On a 6502, INC A still means a symbol called A, so that operand is kept.
            mode = Mode.ACCUMULATOR
        return Instruction(mnemonic, mode, operand, _opcodes(mnemonic, mode, operand is not None))

    def directive(self, children: list[Any]) -> Directive:
        return Directive(children[0].upper(), children[1])

    def directive_with_list(self, children: list[Any]) -> Directive:
        return Directive(children[0].upper(), tuple(children[1:]))

    def arguments(self, children: list[Expression]) -> tuple[Expression, ...]:
        return tuple(children)

    def in_hexadecimal(self, children: list[Any]) -> Expression:
        column = column_of(children[0])
        return Apply(_print_hexadecimal, (children[1],), column, column)

    def immediate(self, children: list[Expression]) -> tuple[Mode, Expression]:
        return Mode.IMMEDIATE, children[0]

    def address(self, children: list[Any]) -> tuple[Mode, Expression]:
        operand, index = children[0], (children[1] or "").upper()
        if not isinstance(operand, Parenthesised):
            return _INDEXED[index], operand
        if index == "X":
            raise StatementError("there is no (address),X mode; group with [ ]", operand.column)
        return Mode.INDIRECT_Y if index else Mode.INDIRECT, operand.inner

    def indexed_indirect(self, children: list[Any]) -> tuple[Mode, Expression]:
        _, operand, index = children
        if index.upper() != "X":
            raise StatementError(
                "there is no (address,Y) mode; write (address),Y", column_of(index)
            )
        return Mode.ABSOLUTE_INDIRECT_X, operand

    def binary(self, children: list[Any]) -> Expression:
        left, sign, right = children
        return Apply(functions.BINARY[sign.upper()], (left, right), left.column, column_of(sign))

    def prefix(self, children: list[Any]) -> Expression:
        sign, operand = children
        if sign == "-" and isinstance(operand, Constant) and type(operand.value) is int:
            return Constant(-float(operand.value), column_of(sign))
        return Apply(functions.PREFIX[sign], (operand,), column_of(sign), column_of(sign))

    def call(self, children: list[Any]) -> Expression:
        token, operands = children
        name, column = token[:-1].upper(), column_of(token)
        stateful = name in functions.STATEFUL_FUNCTIONS
        known = functions.FUNCTIONS | functions.STATEFUL_FUNCTIONS
        if name not in known:
            raise StatementError(f"there is no function {name}{suggestion(name, known)}", column)
        wanted = known[name].__code__.co_argcount - stateful
        if len(operands) != wanted:
            raise StatementError(f"{name} takes {count(wanted, 'argument')}", column)
        return Apply(known[name], operands, column, column, stateful)

    def name(self, children: list[Token]) -> Expression:
        return Name(str(children[0]), column_of(children[0]))

    def here(self, children: list[Token]) -> Expression:
        return Name("P%", column_of(children[0]))

    def number(self, children: list[Token]) -> Expression:
        token = children[0]
        if token.type == "DECIMAL":
            is_whole = token.isdigit() and len(token) < 10  # and so quicker to work with
            return Constant(int(token) if is_whole else float(token), column_of(token))
        value = int(token[1:], 2 if token.type == "BINARY" else 16)
        if value >> 32:
            raise StatementError(f"{token} does not fit in 32 bits", column_of(token))
        return Constant(value, column_of(token))

    def character(self, children: list[Token]) -> Expression:
        token = children[0]
        data = token[1].encode(errors="surrogateescape")
        if len(data) > 1:
            raise StatementError(
                f"{describe_character(token[1])} is not one byte", column_of(token)
            )
        return Constant(data[0], column_of(token))

    def string(self, children: list[Token]) -> Expression:
        text = children[0][1:-1].replace('""', '"')
        return Constant(text.encode(errors="surrogateescape"), column_of(children[0]))

    def parenthesised(self, children: list[Any]) -> Expression:
        return Parenthesised(children[1], column_of(children[0]))

    def bracketed(self, children: list[Expression]) -> Expression:
        return Apply(functions.PREFIX["+"], (children[0],), children[0].column, children[0].column)


@cache
def _opcodes(mnemonic: str, mode: Mode, has_operand: bool) -> list[tuple[Opcode, Opcode] | None]:
    found: list[tuple[Opcode, Opcode] | None] = []
    for cpu in INSTRUCTION_SETS:
        modes = cpu.by_mnemonic.get(mnemonic, {})
        names_symbol = mode is Mode.ACCUMULATOR and has_operand and mode not in modes
        short, long = (
            encode6502.fit(modes, Mode.ABSOLUTE if names_symbol else mode, small)
            for small in (True, False)
        )
        found.append((short, long) if short and long else None)
    return found


def _print_hexadecimal(value: Any) -> bytes:
    return b"&" + functions.hexadecimal(value) + b" "


@cache
def _parser() -> Parser:
    return Parser(Path(__file__).with_name("grammar.lark"), ["statement", "arguments"], _Builder())


@lru_cache(maxsize=TEXTS_KEPT)
def parse_statement(text: str) -> Parsed:
    return _shortcut(text) or cast(Parsed, _parser().parse(text, "statement"))


@lru_cache(maxsize=1 << 14)
def parse_arguments(text: str, start: int = 0) -> Sequence[Expression]:
    """The list of expressions that begins at column `start`."""
    if _SIMPLE_LIST.fullmatch(text, start):
        return tuple(_simple(each[0], each.start()) for each in _SIMPLE.finditer(text, start))
    return cast(Sequence[Expression], _parser().parse(text[start:].rjust(len(text)), "arguments"))


# Most statements have one of a few simple forms. To match those first halves a large first build.
_SIMPLE = re.compile(r"[A-Za-z_]\w*[%$]?|-?\d{1,9}|&[0-9A-F]{1,8}", re.ASCII)
_SIMPLE_LIST = re.compile(rf"(?: *(?:{_SIMPLE.pattern}) *,)* *(?:{_SIMPLE.pattern})", re.ASCII)
_SIMPLE_INSTRUCTION = re.compile(rf"(\w{{3}}) +(#?)({_SIMPLE.pattern})(?:,([XY]))?", re.ASCII)
_SIMPLE_LABEL = re.compile(r"\.[A-Za-z_]\w*", re.ASCII)


def _shortcut(text: str) -> Parsed | None:
    if _SIMPLE_LABEL.fullmatch(text):
        return Label(text[1:], "")
    match = _SIMPLE_INSTRUCTION.fullmatch(text)
    if not match or match[1].upper() not in MNEMONICS or (match[2] and match[4]):
        return None
    mode = Mode.IMMEDIATE if match[2] else _INDEXED[match[4] or ""]
    return _Builder().instruction([match[1], (mode, _simple(match[3], match.start(3)))])


@lru_cache(maxsize=1 << 14)
def _simple(text: str, column: int) -> Expression:
    if text[0] == "-":
        return Constant(float(text), column)
    if text[0] == "&":
        return Constant(int(text[1:], 16), column)
    return Constant(int(text), column) if text.isdigit() else Name(text, column)
