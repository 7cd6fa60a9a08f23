"""The floating-point package at $D800. An ArithmeticError in a routine sets the carry."""

from collections.abc import Callable
from decimal import Context, Decimal

import numpy as np

from beamkit_asm.formats import atari_numbers as numbers
from beamkit_asm.formats.atari_numbers import EXACT, SIZE
from beamkit_emu.system import MISSING_ROM, note_unemulated
from kit.firmware.atari.characters import INVERSE
from kit.firmware.atari.routines import Routine
from kit.firmware.atari.workspace import JAM, Workspace

LBUFF = 0x0580
# results are then truncated, since BASIC relies on a power never being too large
CLOSE = Context(prec=20)
ARCTANGENT_TERMS = 11


class Package:
    def __init__(self, memory: Workspace) -> None:
        self.memory = memory
        self.cpu = memory.cpu

    def __getitem__(self, place: str | int) -> Decimal:
        return numbers.unpack(self._read(place))

    def __setitem__(self, place: str | int, value: Decimal) -> None:
        self.memory.write(place, numbers.pack(value))

    def _read(self, place: str | int) -> bytes:
        data = self.memory.read(place, SIZE)
        if data == bytes([JAM] * SIZE):  # one of the real ROM's own constants
            note_unemulated(self.memory.model.state, MISSING_ROM)
        return data

    @property
    def _pointer(self) -> int:
        """The address in X and Y, which the real routines also leave in FLPTR."""
        self.memory.set_word("FLPTR", self.cpu.y << 8 | self.cpu.x)
        return self.memory.word("FLPTR")

    def _text(self) -> bytes:
        return self.memory.read(self.memory.word("INBUFF"), 256)[self.memory["CIX"] :]

    def from_text(self) -> None:
        self.skip_spaces()
        if not (found := numbers.parse(self._text())):
            raise ArithmeticError
        self.memory["CIX"] += found[1]
        self["FR0"] = found[0]

    def to_text(self) -> None:
        """Write FR0 as text near LBUFF, at INBUFF. The last character has its top bit set."""
        value = self["FR0"]
        text, is_fraction = numbers.text_of(value).encode(), Decimal("0.01") <= abs(value) < 1
        has_spare_zero = bool(value) and not is_fraction and value.adjusted() % 2 == 0
        start = LBUFF + has_spare_zero - is_fraction - (value < 0)
        self.memory[LBUFF] = ord("0")
        self.memory.write(start, text[:-1] + bytes([text[-1] | INVERSE]))
        self.memory.set_word("INBUFF", start)

    def from_integer(self) -> None:
        self["FR0"] = Decimal(self.memory.word("FR0"))

    def to_integer(self) -> None:
        value = self["FR0"]
        if value < 0 or (rounded := int(EXACT.add(value, Decimal("0.5")))) > 0xFFFF:
            raise OverflowError
        self.memory.set_word("FR0", rounded)

    def add(self, sign: int = 1) -> None:
        self["FR0"] = _sum(self["FR0"], sign * self["FR1"])

    def multiply(self) -> None:
        self["FR0"] = EXACT.multiply(self["FR0"], self["FR1"])

    def divide(self) -> None:
        self["FR0"] = EXACT.divide(self["FR0"], self["FR1"])

    def polynomial(self) -> None:
        """PLYEVL: evaluate a polynomial of FR0. A counts the coefficients, highest power first."""
        argument, start = self["FR0"], self._pointer
        self["FR0"] = self[start]
        for index in range(1, self.cpu.a or 256):
            self["FR0"] = EXACT.multiply(self["FR0"], argument)
            self["FR0"] = _sum(self["FR0"], self[start + index * SIZE])

    def reduce_range(self) -> None:
        value, constant = self["FR0"], self[self._pointer]
        self["FR0"] = EXACT.divide(_sum(value, -constant), _sum(value, constant))

    def apply(self, function: Callable[[Decimal], Decimal]) -> None:
        if not (result := function(self["FR0"])).is_finite():
            raise OverflowError
        self["FR0"] = result

    def load(self, register: str, by_registers: bool) -> None:
        start = self._pointer if by_registers else self.memory.word("FLPTR")
        self.memory.write(register, self._read(start))
        self.cpu.y = 0xFF

    def store(self, by_registers: bool) -> None:
        start = self._pointer if by_registers else self.memory.word("FLPTR")
        self.memory.write(start, self._read("FR0"))
        self.cpu.y = 0xFF

    def move(self) -> None:
        self.memory.write("FR1", self._read("FR0"))
        self.cpu.x = 0xFF

    def clear(self, start: int, length: int) -> None:
        self.memory.write(start, bytes(length))
        self.cpu.a, self.cpu.x, self.cpu.y = 0, (start + length) & 0xFF, 0

    def normalise(self) -> None:
        self["FR0"] = self["FR0"]

    def point_at_buffer(self) -> None:
        self.memory.set_word("INBUFF", LBUFF)

    def double(self) -> None:
        """Double the word at ZTEMP4, which has its high byte first."""
        doubled = 2 * int.from_bytes(self.memory.read("ZTEMP4", 2))
        self.memory.write("ZTEMP4", (doubled & 0xFFFF).to_bytes(2))
        if doubled > 0xFFFF:
            raise OverflowError

    def skip_spaces(self) -> None:
        text = self._text()
        self.memory["CIX"] += len(text) - len(text.lstrip(b" "))
        self.cpu.y = self.memory["CIX"]

    def test_digit(self) -> None:
        self.cpu.a, self.cpu.y = (self._text()[0] - ord("0")) & 0xFF, self.memory["CIX"]
        if self.cpu.a > 9:
            raise ArithmeticError


def _sum(first: Decimal, second: Decimal) -> Decimal:
    """Add as the real package does: the smaller number loses digits beyond the larger's last."""
    exponent = numbers.exponent_of(max(abs(first), abs(second)))
    return numbers.truncated(first, exponent) + numbers.truncated(second, exponent)


def _routine(cycles: int, function: Callable[[Package], None]) -> Routine:
    def run(memory: Workspace) -> int:
        cpu = memory.cpu
        try:
            function(Package(memory))
            cpu.carry = 0
        except ArithmeticError:
            cpu.carry = 1
        return cycles

    return run


def constants() -> dict[int, bytes]:
    """The constants that Atari BASIC reads. The arctangent's are a series in x squared."""
    points = np.linspace(1e-6, 1, 500)
    series = np.polyfit(points**2, np.arctan(points) / points, ARCTANGENT_TERMS - 1)
    values = {0xDE89: [1 / np.log(10)], 0xDF6C: [0.5], 0xDFAE: [*series[:-1], 1, np.pi / 4]}
    rounded = Context(prec=10).create_decimal
    return {
        address: b"".join(numbers.pack(rounded(str(value))) for value in each)
        for address, each in values.items()
    }


# Each with about the cycles that a real one takes.
ROUTINES = {
    0xD800: _routine(2400, Package.from_text),  # AFP
    0xD8E6: _routine(700, Package.to_text),  # FASC
    0xD9AA: _routine(1300, Package.from_integer),  # IFP
    0xD9D2: _routine(500, Package.to_integer),  # FPI
    0xDA44: _routine(0, lambda package: package.clear(package.memory.address("FR0"), SIZE)),  # ZFR0
    0xDA46: _routine(0, lambda package: package.clear(package.cpu.x, SIZE)),  # ZF1
    0xDA48: _routine(0, lambda package: package.clear(package.cpu.x, package.cpu.y)),
    0xDA51: _routine(0, Package.point_at_buffer),  # INTLBF
    0xDA5A: _routine(0, Package.double),
    0xDA60: _routine(300, lambda package: package.add(-1)),  # FSUB
    0xDA66: _routine(300, Package.add),  # FADD
    0xDADB: _routine(5600, Package.multiply),  # FMUL
    0xDB28: _routine(9600, Package.divide),  # FDIV
    0xDBA1: _routine(0, Package.skip_spaces),  # SKPSPC
    0xDBAF: _routine(0, Package.test_digit),  # ISDIGT
    0xDC00: _routine(100, Package.normalise),  # NORM
    0xDD40: _routine(40_000, Package.polynomial),  # PLYEVL
    0xDD89: _routine(100, lambda package: package.load("FR0", by_registers=True)),  # FLD0R
    0xDD8D: _routine(100, lambda package: package.load("FR0", by_registers=False)),  # FLD0P
    0xDD98: _routine(100, lambda package: package.load("FR1", by_registers=True)),  # FLD1R
    0xDD9C: _routine(100, lambda package: package.load("FR1", by_registers=False)),  # FLD1P
    0xDDA7: _routine(100, lambda package: package.store(by_registers=True)),  # FST0R
    0xDDAB: _routine(100, lambda package: package.store(by_registers=False)),  # FST0P
    0xDDB6: _routine(100, Package.move),  # FMOVE
    0xDDC0: _routine(120_000, lambda package: package.apply(CLOSE.exp)),  # EXP
    0xDDCC: _routine(110_000, lambda package: package.apply(lambda x: CLOSE.power(10, x))),  # EXP10
    0xDE95: _routine(12_000, Package.reduce_range),  # REDRNG
    0xDECD: _routine(130_000, lambda package: package.apply(CLOSE.ln)),  # LOG
    0xDED1: _routine(120_000, lambda package: package.apply(CLOSE.log10)),  # LOG10
}
