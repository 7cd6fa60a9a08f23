"""Parses a statement into a label, an assignment, an instruction or a directive."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from beamkit_asm.core import encoding
from beamkit_asm.core.arguments import check_arguments
from beamkit_asm.core.expressions import Apply, Constant, Expression, Name, Parenthesised
from beamkit_asm.core.syntax import Grammar, Token
from beamkit_asm.diagnostics import StatementError, describe_character, suggestion
from beamkit_asm.dialects.beebasm import functions, operators
from beamkit_asm.dialects.beebasm.values import hexadecimal
from beamkit_asm.isa.mos6502 import CMOS, NMOS_DOCUMENTED, Mode, Opcode
from beamkit_asm.source import bytes_of

INSTRUCTION_SETS = NMOS_DOCUMENTED, CMOS  # by the number that CPU takes
ALIASES = {"CLR": "STZ", "INA": "INC", "DEA": "DEC"}
MNEMONICS = frozenset(CMOS.by_mnemonic) | frozenset(ALIASES)

_INDEXED = {"": Mode.ABSOLUTE, "X": Mode.ABSOLUTE_X, "Y": Mode.ABSOLUTE_Y}


@dataclass(slots=True)
class Label:
    name: str
    lift: str  # "*" defines it in the outermost scope, and "^" in the parent


@dataclass(slots=True)
class Assignment:
    name: str
    value: Expression
    conditional: bool


@dataclass(slots=True)
class Instruction:
    mnemonic: str
    mode: Mode
    operand: Expression | None
    # For each CPU that has it: its opcode for an operand in zero page, and for any other.
    opcodes: Sequence[tuple[Opcode, Opcode] | None]


@dataclass(slots=True)
class Directive:
    keyword: str
    arguments: Sequence[Expression]


Parsed = Label | Assignment | Instruction | Directive


class _Builder:
    def label(self, token: Token) -> Label:
        name = token.lstrip(".*^")
        return Label(name, token[1 : -len(name)])

    def assignment(self, name: Token, sign: Token, value: Expression) -> Assignment:
        return Assignment(str(name), value, sign == "=?")

    def instruction(self, word: Token, written: tuple[Mode, Expression] | None) -> Instruction:
        mnemonic = word.upper()
        mode, operand = written or (Mode.IMPLIED, None)
        if mnemonic not in MNEMONICS:
            raise StatementError(f"there is no instruction {mnemonic}")
        if mnemonic in ("INA", "DEA") and mode is Mode.IMPLIED:
            mode = Mode.ACCUMULATOR
        mnemonic = ALIASES.get(mnemonic, mnemonic)
        names_a = isinstance(operand, Name) and operand.name in ("A", "a") and mode is Mode.ABSOLUTE
        if names_a and Mode.ACCUMULATOR in CMOS.by_mnemonic[mnemonic]:
            # On a 6502, INC A still means a symbol called A, so that operand is kept.
            mode = Mode.ACCUMULATOR
        return Instruction(mnemonic, mode, operand, _opcodes(mnemonic, mode, operand is not None))

    def directive(self, keyword: Token, arguments: Sequence[Expression]) -> Directive:
        return Directive(keyword.upper(), arguments)

    def directive_with_list(self, keyword: Token, *arguments: Expression) -> Directive:
        return Directive(keyword.upper(), arguments)

    def arguments(self, *items: Expression) -> tuple[Expression, ...]:
        return items

    def in_hexadecimal(self, tilde: Token, value: Expression) -> Expression:
        return Apply(_print_hexadecimal, (value,), tilde.column, tilde.column)

    def immediate(self, value: Expression) -> tuple[Mode, Expression]:
        return Mode.IMMEDIATE, value

    def address(self, operand: Expression, index: Token | None) -> tuple[Mode, Expression]:
        register = index.upper() if index else ""
        if not isinstance(operand, Parenthesised):
            return _INDEXED[register], operand
        if register == "X":
            raise StatementError("there is no (address),X mode; group with [ ]", operand.column)
        return Mode.INDIRECT_Y if register else Mode.INDIRECT, operand.inner

    def indexed_indirect(
        self, _: Token, value: Expression, index: Token
    ) -> tuple[Mode, Expression]:
        if index.upper() != "X":
            raise StatementError("there is no (address,Y) mode; write (address),Y", index.column)
        return Mode.ABSOLUTE_INDIRECT_X, value

    def binary(self, left: Expression, sign: Token, right: Expression) -> Expression:
        return Apply(operators.BINARY[sign.upper()], (left, right), left.column, sign.column)

    def prefix(self, sign: Token, operand: Expression) -> Expression:
        if sign == "-" and isinstance(operand, Constant) and type(operand.value) is int:
            return Constant(-float(operand.value), sign.column)
        return Apply(operators.PREFIX[sign], (operand,), sign.column, sign.column)

    def call(self, token: Token, operands: tuple[Expression, ...]) -> Expression:
        name, column = token[:-1].upper(), token.column
        stateful = name in functions.STATEFUL_FUNCTIONS
        known = functions.FUNCTIONS | functions.STATEFUL_FUNCTIONS
        if name not in known:
            raise StatementError(f"there is no function {name}{suggestion(name, known)}", column)
        check_arguments(name, known[name], len(operands), column, skipped=stateful)
        return Apply(known[name], operands, column, column, stateful)

    def name(self, token: Token) -> Expression:
        return Name(str(token), token.column)

    def here(self, token: Token) -> Expression:
        return Name("P%", token.column)

    def number(self, token: Token) -> Expression:
        if token[0] not in "&$%":
            is_whole = token.isdigit() and len(token) < 10  # Integers are quicker.
            return Constant(int(token) if is_whole else float(token), token.column)
        value = int(token[1:], 2 if token[0] == "%" else 16)
        if value >> 32:
            raise StatementError(f"{token} does not fit in 32 bits", token.column)
        return Constant(value, token.column)

    def character(self, token: Token) -> Expression:
        data = bytes_of(token[1])
        if len(data) > 1:
            raise StatementError(f"{describe_character(token[1])} is not one byte", token.column)
        return Constant(data[0], token.column)

    def string(self, token: Token) -> Expression:
        text = token[1:-1].replace('""', '"')
        return Constant(bytes_of(text), token.column)

    def parenthesised(self, opening: Token, inner: Expression) -> Expression:
        return Parenthesised(inner, opening.column)

    def bracketed(self, inner: Expression) -> Expression:
        return Apply(operators.PREFIX["+"], (inner,), inner.column, inner.column)


@cache  # A table of the few hundred instructions, filled in as they are met.
def _opcodes(mnemonic: str, mode: Mode, has_operand: bool) -> list[tuple[Opcode, Opcode] | None]:
    found: list[tuple[Opcode, Opcode] | None] = []
    for cpu in INSTRUCTION_SETS:
        modes = cpu.by_mnemonic.get(mnemonic, {})
        names_symbol = mode is Mode.ACCUMULATOR and has_operand and mode not in modes
        short, long = (
            encoding.fit(modes, Mode.ABSOLUTE if names_symbol else mode, small)
            for small in (True, False)
        )
        found.append((short, long) if short and long else None)
    return found


def _print_hexadecimal(value: Any) -> bytes:
    return b"&" + hexadecimal(value) + b" "


# These patterns find the leaves: see `Grammar`. A statement's first word is one if it is a label,
# is assigned to, or can only be a mnemonic.
_MNEMONIC = r"^(?!(?i:ASM|CPU|FOR|IF|ORG))[A-Za-z]{3}(?=[ \t]+[^= \t])"
_STARTS_NAME = r"(?<=[^\w&$%.])(?!(?i:AND|OR|EOR|DIV|MOD|[XY]\b))|(?<=^\.)|^(?=\w+[%$]?[ \t]*=)"
_NUMBER = r"(?:&[0-9A-Fa-f]+|(?<![\w&$%.])(?<![\d.][Ee][+-])(?:\d+|\$[0-9A-Fa-f]+))(?![\w.])"
GRAMMAR = Grammar(
    Path(__file__).with_name("grammar.lark"),
    ["statement", "arguments"],
    _Builder(),
    leaves=rf"""("[^"]*"|'.'|{_NUMBER}|{_MNEMONIC}|(?:{_STARTS_NAME})[A-Za-z_]\w*+[%$]?+(?!~?\())""",
    leaf_types="LABEL MNEMONIC ASSIGNED NAME DECIMAL HEXADECIMAL CHARACTER STRING".split(),
)
