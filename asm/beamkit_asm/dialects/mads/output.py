"""The output file: the present address, and the file's blocks with their headers.

A block's header is written with its first byte. As in MADS, its end address is filled in from the
address at which the block is cut, even if that does not match the bytes that were written.
"""

from collections.abc import Callable
from typing import NamedTuple

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError

SIGNATURE = b"\xff\xff"
NO_ORIGIN = "there is no org before this"
NO_GAP = "a block that runs above where it is loaded cannot have a gap"


class Header(NamedTuple):
    position: int  # in the file, of the bytes that follow it
    address: int
    load: int
    gives_length: bool


class Run(NamedTuple):
    load: int
    data: bytearray


class Output:
    def __init__(self, fill: int, warn: Callable[[str], None]) -> None:
        self.address = 0
        self.displacement = 0  # from where code runs to where it is loaded
        self.has_origin = False
        self.headers = self.writes = True  # opt h and opt o
        self.fills = False  # opt f
        self.gap = 0  # how many bytes opt f+ must fill, if any byte follows
        self.overshoot = 0  # bytes of .var just written, which MADS omits when it measures a gap
        self.file = bytearray()
        self.runs: list[Run] = []  # what loading the file puts in memory
        self.has_header = False
        self.is_first = True  # no block has begun, so the next starts with the signature
        self.has_signatures = True
        self.gives_lengths = False  # SpartaDOS X's headers have a length in place of an end
        self.load: int | None = None  # for the next header, if it is not the address
        self._fill, self._warn = bytes((fill,)), warn
        self._shift = 0  # the displacement that the last org gave
        self._starts_block = self._follows_vector = False
        self._header: Header | None = None  # of the block that is open
        self._written = 0  # in that block
        self._follows = -1  # the address of a byte that would lengthen the last run

    def move(self, address: int, load: int | None = None) -> None:
        """An origin that changes nothing does not start a new block."""
        if not 0 <= address <= SIZE or not 0 <= (load or 0) < SIZE:
            raise StatementError("this address is outside $0000 to $FFFF")
        shift = 0 if load is None else load - address
        if self.fills and self.has_origin and address != self.address and not self._follows_vector:
            self._widen_gap(self.address + self._shift - self.overshoot, address + shift)
            self.address = address
        self._go_to(address)
        self.load, self._shift, self.displacement, self._follows = load, shift, shift, -1
        self.has_origin, self._follows_vector, self.overshoot = True, False, 0

    def _go_to(self, address: int) -> None:
        if address != self.address or not (self.writes and self.has_origin):
            self.start_block()
        self.address = address

    def _widen_gap(self, start: int, end: int) -> None:
        if end < start:
            raise StatementError(f"opt f+ cannot fill back from ${start:04X} to ${end:04X}")
        self.gap += 0 if self.is_first else end - start

    def start_block(self) -> None:
        self.cut()
        self._starts_block = True

    def cut(self) -> None:
        self.end_block(self.address - self.gap)
        self.gap, self._follows = 0, -1

    def end_block(self, end: int) -> None:
        if header := self._header:
            length, self._header = end - header.address, None
            word = length if header.gives_length else header.load + length - 1
            self.file[header.position - 2 : header.position] = words(word)
            if length != self._written:
                claim = f"the header of the block at ${header.load:04X} says {length:,} bytes"
                self._warn(f"as in MADS, {claim}, but it has {self._written:,}")

    def put_vector(self, address: int, data: bytes) -> None:
        """Write RUNAD or INITAD to the file, but not to `runs`, since other machines have none."""
        back, self.load, self._shift, self._follows = self.address, None, 0, -1
        self._go_to(address)
        self.put(data, is_loaded=False)
        self.start_block()
        self.address, self._follows_vector = back, self.fills

    def put(self, data: bytes, *, is_loaded: bool = True) -> None:
        if self.gap or self._starts_block:
            self.open_block()
        if self.writes and self.address == self._follows:  # as nearly all bytes do
            self.file += data
            self.runs[-1].data.extend(data)
            self._written += len(data)
            self._follows += len(data)
        elif self.writes:
            self._write(data, self.address, is_loaded=is_loaded)
        self.address += len(data)

    def append(self, data: bytes, *, has_header: bool = True) -> None:
        """Bytes for the loader, which have no address."""
        headers, self.headers = self.headers, self.headers and has_header
        self.open_block()
        self.headers = headers
        self.file += data if self.writes else b""

    def open_block(self, base: int = 0) -> None:
        gap, self.gap = self.gap, 0
        if gap and self.writes:
            self._write(self._fill * gap, self.address - gap, is_loaded=True)
        if self._starts_block and (self.writes or self.fills):
            if self.writes and self.headers:
                self._write_header((self.address if self.load is None else self.load) - base)
            self._starts_block = self.is_first = False

    def _write_header(self, load: int) -> None:
        if self.has_signatures and (self.is_first or self.address == 0xFFFF):
            self.file += SIGNATURE
        self.file += words(load, 0)
        self._header = Header(len(self.file), self.address, load, self.gives_lengths)
        self._written, self.has_header = 0, True

    def _write(self, data: bytes, address: int, *, is_loaded: bool) -> None:
        load = self._header.load + self._written if self._header else address + self.displacement
        self.file += data
        self._written += len(data)
        if self.has_origin and is_loaded and 0 <= load < SIZE:
            if not self.runs or self.runs[-1].load + len(self.runs[-1].data) != load:
                self.runs.append(Run(load, bytearray()))
            self.runs[-1].data.extend(data)
            self._follows = address + len(data)


def words(*values: int) -> bytes:
    return b"".join((value & 0xFFFF).to_bytes(2, "little") for value in values)
