"""The assembler between [ and ]. Anything after an operand, up to a colon, is a comment."""

import re
from typing import Any

from beamkit_asm.isa.mos6502 import C12, NMOS_DOCUMENTED, Mode, Opcode
from kit.firmware.basic.bbc import lexer, printing
from kit.firmware.basic.bbc.interpreter import BbcBasic, packed
from kit.firmware.basic.state import Place, Position

LISTS, REPORTS_ERRORS, USES_OFFSET = 1, 2, 4
DEFAULT_OPTIONS = LISTS | REPORTS_ERRORS
DATA_SIZES = {b"B": 1, b"W": 2, b"D": 4}
COUNTER, OFFSET_COUNTER = Place("P%"), Place("O%")
ALIASES = {"CLR": "STZ", "DEA": "DEC", "INA": "INC"}

# AND and EOR have been made tokens, and so has the start of ORA.
_MNEMONIC = re.compile(rb"[\x80\x82]|\x84[Aa]|[A-Za-z]{3}")
_ACCUMULATOR = re.compile(rb" *[Aa](?![0-9A-Z_-z%$(])")
# By what comes before an operand's value, then by what follows: its modes, the shortest first.
_MODES = {
    b"#": {b"": [Mode.IMMEDIATE]},
    b"(": {
        b",X)": [Mode.INDIRECT_X, Mode.ABSOLUTE_INDIRECT_X],
        b"),Y": [Mode.INDIRECT_Y],
        b")": [Mode.ZERO_PAGE_INDIRECT, Mode.INDIRECT],
    },
    b"": {
        b",X": [Mode.ZERO_PAGE_X, Mode.ABSOLUTE_X],
        b",Y": [Mode.ZERO_PAGE_Y, Mode.ABSOLUTE_Y],
        b"": [Mode.ZERO_PAGE, Mode.ABSOLUTE],
    },
}


def begin_assembly(basic: BbcBasic) -> None:
    basic.state.options = DEFAULT_OPTIONS


def assemble(basic: BbcBasic, text: bytes) -> None:
    state = basic.state
    if text.startswith(b"]"):
        state.options, rest = None, text[1:]
    else:
        statement = _Statement(basic, text)
        code, rest = statement.code(), b"".join(statement.rest.partition(b":")[1:])
        if statement.options & LISTS:
            listed = text[: len(text) - len(rest)]
            printing.list_instruction(basic, statement.address & 0xFFFF, code, listed)
        _emit(basic, code, statement.options)
        state.options = statement.options
    state.position = Position(state.position.address - len(rest), state.position.line)


def _emit(basic: BbcBasic, code: bytes, options: int) -> None:
    counters = [COUNTER, OFFSET_COUNTER] if options & USES_OFFSET else [COUNTER]
    addresses = [basic.converted(basic.fetch(each), int) for each in counters]
    basic.poke(addresses[-1] & 0xFFFF, code)
    for counter, address in zip(counters, addresses, strict=True):
        basic.store(counter, lexer.signed(address + len(code)))


class _Statement:
    def __init__(self, basic: BbcBasic, text: bytes) -> None:
        self.basic, self.rest = basic, text
        self.options = basic.state.options or 0
        self.address: int = basic.converted(basic.fetch(COUNTER), int)

    def code(self) -> bytes:
        while self._take(b"."):
            self.basic.store(self._parse("reference"), self.address)
        if self.rest.lstrip(b" ")[:1] in b":\\":
            return b""
        name = self._mnemonic()
        if name == "OPT":
            self.options = self._number()
            return b""
        return self._data() if name == "EQU" else self._instruction(name)

    def _mnemonic(self) -> str:
        self.rest = self.rest.lstrip(b" ")
        match = _MNEMONIC.match(self.rest)
        if match is None:
            raise self.basic.error("syntax")
        self.rest = self.rest[match.end() :]
        return lexer.spelt_out(match[0]).decode().upper()

    def _data(self) -> bytes:
        if self._take(b"S"):
            return bytes(self.basic.converted(self._parse("evaluation"), bytes))
        for letter, size in DATA_SIZES.items():
            if self._take(letter):
                return packed(self._number(), size)
        raise self.basic.error("syntax")

    def _instruction(self, name: str) -> bytes:
        is_cmos = self.basic.model.cpu.instructions.name == C12.name  # type: ignore[attr-defined]
        known = (C12 if is_cmos else NMOS_DOCUMENTED).by_mnemonic
        opcodes = known.get(ALIASES.get(name, name) if is_cmos else name)
        if opcodes is None:
            raise self.basic.error("syntax", f"there is no instruction {name}")
        if Mode.IMPLIED in opcodes:
            return bytes([opcodes[Mode.IMPLIED].code])
        if Mode.ACCUMULATOR in opcodes and (name in ALIASES or _ACCUMULATOR.match(self.rest)):
            return bytes([opcodes[Mode.ACCUMULATOR].code])
        if Mode.RELATIVE in opcodes:
            return self._branch(opcodes[Mode.RELATIVE])
        return self._with_operand(opcodes)

    def _branch(self, opcode: Opcode) -> bytes:
        distance = (self._number() - self.address - opcode.size + 0x8000) % 0x10000 - 0x8000
        if not -128 <= distance < 128:
            if self.options & REPORTS_ERRORS:
                raise self.basic.error("out of range")
            distance = 0
        return bytes([opcode.code, distance & 0xFF])

    def _with_operand(self, opcodes: dict[Mode, Opcode]) -> bytes:
        is_indirect = Mode.INDIRECT_Y in opcodes or Mode.INDIRECT in opcodes
        before = next(each for each in _MODES if (is_indirect or each != b"(") and self._take(each))
        value = self._number() & 0xFFFF
        modes = next((modes for after, modes in _MODES[before].items() if self._take(after)), [])
        candidates = [opcodes[mode] for mode in modes if mode in opcodes]
        for opcode in candidates:
            if value < 256 ** (opcode.size - 1):
                return bytes([opcode.code]) + packed(value, opcode.size - 1)
        raise self.basic.error("byte" if candidates else "index")

    def _take(self, symbols: bytes) -> bool:
        """Consume `symbols` if they come next, in either case and with any spaces among them."""
        rest = self.rest
        for symbol in symbols:
            rest = rest.lstrip(b" ")
            if rest[:1].upper() != bytes([symbol]):
                return False
            rest = rest[1:]
        self.rest = rest
        return True

    def _number(self) -> int:
        return int(self.basic.converted(self._parse("evaluation"), int))

    def _parse(self, rule: str) -> Any:
        text = self.rest.lstrip(b" ")
        self.rest = text[self.basic.compiler.compile(text, rule).length :]
        return self.basic.evaluate(text, rule)
