"""Where bytes go: the address, and the blocks of the file with their headers."""

from dataclasses import dataclass, field

from beamkit_asm.core.memory_image import SIZE
from beamkit_asm.diagnostics import StatementError

SIGNATURE = b"\xff\xff"
FILL = b"\xff"
NO_ORIGIN = "there is no org before this"


@dataclass
class Segment:
    load: int
    has_header: bool
    is_first: bool = False  # and so its header starts with the signature
    data: bytearray = field(default_factory=bytearray)


class Output:
    def __init__(self) -> None:
        self.address = 0
        self.displacement = 0  # from where code runs to where it is loaded
        self.has_origin = False
        self.headers = self.writes = True  # opt h and opt o
        self.fills = False  # opt f
        self.segments: list[Segment] = []
        self.runs: list[Segment] = []  # the same bytes, cut wherever the load address jumps
        self._starts_segment = True
        self.gap = 0  # to be filled, if any byte follows
        self._has_placed = False  # some byte has been written at an address

    @property
    def load_address(self) -> int:
        return self.address + self.displacement

    def move(self, address: int, load: int | None = None) -> None:
        """An origin that changes nothing does not start a new segment."""
        if not 0 <= address <= SIZE or not 0 <= (load or 0) < SIZE:
            raise StatementError("this address is outside $0000 to $FFFF")
        if self.has_origin and address == self.address and (self.writes or self.fills):
            if load not in (None, self.load_address):
                raise StatementError("MADS ignores a load address unless the first one changes too")
            if load is None and self.displacement and self._starts_segment:
                raise StatementError("MADS would forget the load address above; put a byte first")
            return
        load = address if load is None else load
        if self.fills and self.has_origin and self.segments:
            self._widen_gap(address, load)
        else:
            self._starts_segment, self.gap = True, 0
        self.address, self.displacement, self.has_origin = address, load - address, True

    def _widen_gap(self, address: int, load: int) -> None:
        start = self.load_address
        if self.headers and (self.displacement or load != address):
            raise StatementError("opt f+ with headers and a separate load address is not supported")
        if load < start:
            raise StatementError(f"opt f+ cannot fill back from ${start:04X} to ${load:04X}")
        if not self.writes or (self.headers and self._starts_segment):
            raise StatementError("filling after opt o-, or before a new block, is not supported")
        self.gap += load - start

    @property
    def _is_in_block(self) -> bool:
        return not self._starts_segment and self.segments[-1].has_header

    def check_end(self) -> None:
        """MADS would count the gap in the block's header, but not write it."""
        if self.gap and self._is_in_block:
            raise StatementError("under opt f+, a block that ends in a gap is not supported")

    def set_headers(self, wanted: bool) -> None:
        if self.headers and not wanted and not self._starts_segment:
            self.check_end()
            self.segments.append(Segment(self.load_address, has_header=False))
        self.headers = wanted

    def put_vector(self, address: int, data: bytes) -> None:
        """It is in the file, but not in `runs`: it means nothing to other machines."""
        back, had_origin, fills = self.address, self.has_origin, self.fills
        self.fills = False
        self.move(address)
        self.put(data, is_vector=True)
        self.move(min(back, SIZE))
        self.has_origin, self.fills = had_origin and not fills, fills

    def put(self, data: bytes, *, is_vector: bool = False) -> None:
        load = self.address + self.displacement
        start = max(self.address, load)
        self.address += len(data)
        if start <= SIZE < start + len(data):
            raise StatementError("this runs past $FFFF, the end of memory")
        if self.writes and start < SIZE:
            self._write(load - self.gap, FILL * self.gap + data, is_vector)
        elif not self.writes and self._is_in_block:
            self._starts_segment = True  # Once is enough to say so.
            raise StatementError("dropping bytes within a block is not supported; add an org")

    def _write(self, load: int, data: bytes, is_vector: bool) -> None:
        if self.headers and not self.has_origin:
            self.has_origin = True  # Once is enough to say so.
            raise StatementError(NO_ORIGIN)
        if self._starts_segment:
            self.segments.append(Segment(load, self.headers, is_first=not self._has_placed))
        self.segments[-1].data += data
        self._starts_segment, self.gap = False, 0
        self._has_placed |= self.has_origin
        if self.has_origin and not is_vector:
            if not self.runs or self.runs[-1].load + len(self.runs[-1].data) != load:
                self.runs.append(Segment(load, has_header=False))
            self.runs[-1].data += data

    def file(self) -> bytes:
        result = bytearray()
        for segment in self.segments:
            if segment.has_header:
                last = segment.load + len(segment.data) - 1
                result += SIGNATURE if segment.is_first else b""
                result += (segment.load | last << 16).to_bytes(4, "little")
            result += segment.data
        return bytes(result)
