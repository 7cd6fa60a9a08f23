"""The floating point library, which a real X16 has in BASIC's bank of ROM.

Each result is the true one to 40 bits, so its last digit may differ from the real library's.
"""

import math
import operator
import re
from collections.abc import Callable

from beamkit_emu.cpu.mos6502.registers import flagged
from kit.errors import RunError
from kit.firmware.memory import read_wrapping
from kit.firmware.petscii import text_of
from kit.firmware.x16 import transfers
from kit.firmware.x16.workspace import Calls, Workspace

BIAS, SIGN, PACKED_SIZE = 128, 0x80, 5
TEXT_BUFFER = 0x100
MOVE, ADD, MULTIPLY, DIVIDE, SERIES = 60, 200, 1500, 2500, 17_000  # about, in cycles
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(E[-+]?\d+)?")


def _split(value: float, bits: int) -> tuple[int, int]:
    """The exponent, and a mantissa that has its top bit set. Zero has an exponent of 0."""
    fraction, power = math.frexp(abs(value))
    mantissa = int(math.ldexp(fraction, bits) + 0.5)
    if mantissa >> bits:
        mantissa, power = mantissa >> 1, power + 1
    if power + BIAS > 0xFF:
        raise OverflowError
    return (power + BIAS, mantissa) if mantissa and power + BIAS > 0 else (0, 0)


def _joined(exponent: int, mantissa: bytes, sign: int) -> float:
    size = math.ldexp(int.from_bytes(mantissa, "big"), exponent - BIAS - 8 * len(mantissa))
    return 0.0 if not exponent else -size if sign & SIGN else size


def packed(value: float) -> bytes:
    """In memory, the sign takes the place of the mantissa's top bit."""
    exponent, mantissa = _split(value, 32)
    return (exponent << 32 | mantissa & 0x7FFFFFFF | (value < 0) << 31).to_bytes(PACKED_SIZE, "big")


def unpacked(data: bytes) -> float:
    return _joined(data[0], bytes([data[1] | SIGN]) + data[2:], data[1])


class Maths:
    """FAC and ARG have an exponent, four bytes of mantissa and a sign. FAC has a fifth byte."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.cpu = workspace, workspace.cpu
        self.fac_bytes, self.arg_bytes = workspace.array("fac", 6), workspace.array("arg", 6)

    @property
    def fac(self) -> float:
        exponent, *mantissa, sign = self.fac_bytes.tolist()
        return _joined(exponent, bytes([*mantissa, self.workspace["fac_rounding"]]), sign)

    @fac.setter
    def fac(self, value: float) -> None:
        exponent, mantissa = _split(value, 40)
        *high, self.workspace["fac_rounding"] = mantissa.to_bytes(5, "big")
        self.fac_bytes[:] = [exponent, *high, 0xFF * (value < 0)]
        self.cpu.a = flagged(self.cpu, exponent)

    @property
    def arg(self) -> float:
        exponent, *mantissa, sign = self.arg_bytes.tolist()
        return _joined(exponent, bytes(mantissa), sign)

    @arg.setter
    def arg(self, value: float) -> None:
        exponent, mantissa = _split(value, 32)
        self.arg_bytes[:] = [exponent, *mantissa.to_bytes(4, "big"), 0xFF * (value < 0)]
        self.cpu.a = flagged(self.cpu, int(self.fac_bytes[0]))

    @property
    def rounded(self) -> float:
        return unpacked(packed(self.fac))

    def in_memory(self, offset: int = 0) -> float:
        address = ((self.cpu.y << 8 | self.cpu.a) + offset) & 0xFFFF
        return unpacked(read_wrapping(self.workspace.model, address, PACKED_SIZE))

    def load_arg(self) -> float:
        self.arg = self.in_memory()
        return self.arg

    def copy_to_arg(self) -> None:
        self.fac = self.arg = self.rounded

    def store(self) -> None:
        transfers.write(self.workspace.model, self.cpu.y << 8 | self.cpu.x, packed(self.fac))
        self.fac = self.rounded

    def to_integer(self, lowest: int, end: int) -> int:
        """Round FAC down, and leave the integer in its mantissa with the high byte first."""
        if not lowest <= (whole := math.floor(self.fac)) < end:
            raise ValueError
        self.fac_bytes[1:5] = list(whole.to_bytes(4, "big", signed=True))
        return whole

    def to_address(self) -> None:
        address = self.to_integer(0, 0x10000)
        self.workspace.set_number("line_number", address)
        self.cpu.a, self.cpu.y = divmod(address, 256)

    def compare(self, difference: float) -> None:
        self.cpu.a = flagged(self.cpu, (difference > 0) - (difference < 0))
        self.cpu.carry = int(difference < 0)

    def print(self, address: int) -> None:
        transfers.write(self.workspace.model, address, f"{text_of(self.fac)}\0".encode())
        self.cpu.y, self.cpu.a = divmod(TEXT_BUFFER, 256)

    def parse(self) -> float:
        codes = read_wrapping(self.workspace.model, self.cpu.y << 8 | self.cpu.x, self.cpu.a)
        match = _NUMBER.match(codes.decode("latin-1").replace(" ", ""))
        return float(match[0]) if match else 0

    def polynomial(self, x: float) -> float:
        """Evaluate the polynomial at A and Y: a degree, then coefficients, highest first."""
        total, degree = 0.0, self.workspace.model.peek(self.cpu.y << 8 | self.cpu.a)
        for index in range(degree + 1):
            total = total * x + self.in_memory(1 + PACKED_SIZE * index)
        return total

    def random(self) -> float:
        """The flags choose: negative seeds it from FAC, and zero from A, X and Y."""
        cpu, seed = self.cpu, self.workspace.number("random_seed", 4)
        if cpu.zero or cpu.negative:
            seed = (
                cpu.a << 16 | cpu.x << 8 | cpu.y
                if cpu.zero
                else int.from_bytes(packed(self.fac), "big")
            )
        seed = (seed * 1664525 + 1013904223) % 2**32
        self.workspace.set_number("random_seed", seed, 4)
        return float((seed ^ seed >> 16) / 2**32)


def _signed(*codes: int) -> int:
    return int.from_bytes(codes, "big", signed=True)


def _from_word(m: Maths) -> float:
    """FLOATC's: X has the exponent of the mantissa's top two bytes, and a clear carry negates."""
    return _joined(m.cpu.x, bytes(m.fac_bytes[1:3]), 0) - (
        0 if m.cpu.carry else 2.0 ** (m.cpu.x - BIAS)
    )


def _pair(address: int, cycles: int, operation: Callable[[float, float], float]) -> "_Table":
    """An operation's two entries: the first loads ARG from memory, and the second does not."""
    return {
        address: (cycles, lambda m: operation(m.load_arg(), m.fac)),
        address + 3: (cycles, lambda m: operation(m.arg, m.fac)),
    }


_Table = dict[int, tuple[int, Callable[[Maths], float | None]]]
_RESULTS: _Table = {  # which go to FAC
    0xFE03: (ADD, lambda m: _signed(m.cpu.a, m.cpu.y)),  # GIVAYF
    0xFE09: (SERIES, Maths.parse),  # VAL_1
    0xFE0F: (ADD, _from_word),  # FLOATC
    **_pair(0xFE12, ADD, operator.sub),
    **_pair(0xFE18, ADD, operator.add),
    **_pair(0xFE1E, MULTIPLY, operator.mul),
    **_pair(0xFE24, DIVIDE, operator.truediv),
    0xFE2A: (SERIES, lambda m: math.log(m.fac)),
    0xFE2D: (ADD, lambda m: math.floor(m.fac)),
    0xFE30: (2 * DIVIDE, lambda m: math.sqrt(m.fac)),
    0xFE33: (MOVE, lambda m: -m.fac),
    0xFE36: (2 * SERIES, lambda m: math.pow(m.arg, m.in_memory())),
    0xFE39: (2 * SERIES, lambda m: math.pow(m.arg, m.fac)),
    0xFE3C: (SERIES, lambda m: math.exp(m.fac)),
    0xFE3F: (SERIES, lambda m: math.cos(m.fac)),
    0xFE42: (SERIES, lambda m: math.sin(m.fac)),
    0xFE45: (2 * SERIES, lambda m: math.tan(m.fac)),
    0xFE48: (SERIES, lambda m: math.atan(m.fac)),
    0xFE4B: (MOVE, lambda m: m.rounded),
    0xFE4E: (MOVE, lambda m: abs(m.fac)),
    0xFE57: (DIVIDE, Maths.random),
    **dict.fromkeys([0xFE60, 0xFE63], (MOVE, Maths.in_memory)),  # MOVFRM and MOVFM
    0xFE69: (MOVE, lambda m: m.arg),  # MOVFA
    0xFE6F: (ADD, lambda m: m.fac + 0.5),
    0xFE72: (MOVE, lambda m: 0),
    0xFE75: (MOVE, lambda m: m.fac),  # NORMAL
    0xFE78: (MOVE, lambda m: -m.fac),
    0xFE7B: (ADD, lambda m: m.fac * 10),
    0xFE7E: (DIVIDE, lambda m: abs(m.fac) / 10),
    0xFE84: (ADD, lambda m: (m.fac > 0) - (m.fac < 0)),
    0xFE87: (ADD, lambda m: _signed(m.cpu.a)),  # FLOAT
    0xFE8A: (ADD, lambda m: math.ldexp(_signed(*m.fac_bytes[1:3].tolist()), m.cpu.x - BIAS - 16)),
    0xFE90: (ADD, lambda m: m.fac + _signed(m.cpu.a)),  # FINLOG
    0xFE96: (SERIES, lambda m: m.fac * m.polynomial(m.fac**2)),
    0xFE99: (SERIES, lambda m: m.polynomial(m.fac)),
}
_ACTIONS: _Table = {
    0xFE00: (ADD, lambda m: m.to_integer(-0x8000, 0x8000)),  # AYINT
    0xFE06: (2 * DIVIDE, lambda m: m.print(TEXT_BUFFER)),  # FOUT
    0xFE0C: (ADD, Maths.to_address),  # GETADR
    0xFE51: (MOVE, lambda m: m.compare(m.fac)),  # SIGN
    0xFE54: (MOVE, lambda m: m.compare(m.rounded - m.in_memory())),  # FCOMP
    **dict.fromkeys([0xFE5A, 0xFE5D], (MOVE, Maths.load_arg)),  # CONUPK and ROMUPK
    0xFE66: (MOVE, Maths.store),  # MOVMF
    **dict.fromkeys([0xFE6C, 0xFE81], (MOVE, Maths.copy_to_arg)),  # MOVAF and MOVEF
    0xFE8D: (ADD, lambda m: m.to_integer(-(2**31), 2**31)),  # QINT
    0xFE93: (2 * DIVIDE, lambda m: m.print(TEXT_BUFFER - 1 + m.cpu.y)),  # FOUTC
}
_FAULTS: dict[type, str] = {OverflowError: "an overflow", ZeroDivisionError: "a division by zero"}


def _call(workspace: Workspace) -> int:
    maths, address = Maths(workspace), workspace.cpu.pc
    cycles, function = _RESULTS.get(address) or _ACTIONS[address]
    try:
        result = function(maths)
        if address in _RESULTS:
            maths.fac = result or 0
    except (ArithmeticError, ValueError) as error:
        fault = _FAULTS.get(type(error), "an illegal quantity")
        raise RunError(f"the maths call ${address:04X} met {fault}") from None
    return cycles


CALLS: Calls = dict.fromkeys([*_RESULTS, *_ACTIONS], _call)
