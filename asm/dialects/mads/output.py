"""Where bytes go: the address, and the blocks of the file with their headers."""

from dataclasses import dataclass, field

from asm.diagnostics import LimitError, StatementError
from asm.layout import SIZE, Canvas

SIGNATURE = b"\xff\xff"
FILL = b"\xff"
MAX_BYTES = 1 << 24
NO_ORIGIN = "there is no org before this"


@dataclass
class Segment:
    load: int
    has_header: bool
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
        self._gap = 0  # to be filled, if any byte follows
        self._has_hole = False  # opt o- has dropped bytes from the open segment
        self._length = 0

    @property
    def load_address(self) -> int:
        return self.address + self.displacement

    def move(self, address: int, load: int | None = None, *, may_fill: bool = True) -> None:
        """An origin that changes nothing does not start a new segment."""
        if not 0 <= address <= SIZE or not 0 <= (load or 0) < SIZE:
            raise StatementError("this address is outside $0000 to $FFFF")
        stays = address == self.address and load in (None, self.load_address)
        if self.has_origin and stays and not self._has_hole:
            return
        load = address if load is None else load
        if self.fills and may_fill and self.segments and self.has_origin:
            self._widen_gap(load)
        else:
            self._starts_segment, self._gap = True, 0
        self.address, self.displacement = address, load - address
        self.has_origin, self._has_hole = True, False

    def _widen_gap(self, load: int) -> None:
        if self.displacement or not self.writes:
            raise StatementError("opt f+ cannot fill after a separate load address or opt o-")
        if load < self.address:
            raise StatementError(f"opt f+ cannot fill back from ${self.address:04X} to ${load:04X}")
        self._gap += load - self.address

    def set_headers(self, wanted: bool) -> None:
        if self.headers and not wanted and not self._starts_segment:
            self.segments.append(Segment(self.load_address, has_header=False))
        self.headers = wanted

    def put_vector(self, address: int, data: bytes) -> None:
        """It is in the file, but not in `memory`: it means nothing to other machines."""
        back, had_origin = self.address, self.has_origin
        self.move(address, may_fill=False)
        self.put(data, is_vector=True)
        self.move(min(back, SIZE), may_fill=False)
        self.has_origin = had_origin

    def put(self, data: bytes, *, is_vector: bool = False) -> None:
        start = max(self.address, self.load_address)
        load = self.load_address
        self.address += len(data)
        if start <= SIZE < start + len(data):
            raise StatementError("this runs past $FFFF, the end of memory")
        if not self.writes:
            self._has_hole = not self._starts_segment and self.segments[-1].has_header
        elif start < SIZE:
            self._write(load - self._gap, FILL * self._gap + data, is_vector)

    def _write(self, load: int, data: bytes, is_vector: bool) -> None:
        if self.headers and not self.has_origin:
            self.has_origin = True  # Once is enough to say so.
            raise StatementError(NO_ORIGIN)
        if self._has_hole:
            self._has_hole = False
            raise StatementError("after opt o- has dropped bytes, an org must start a new block")
        self._length += len(data)
        if self._length > MAX_BYTES:
            raise LimitError(f"the file would be more than {MAX_BYTES >> 20} MiB")
        if self._starts_segment:
            self.segments.append(Segment(load, self.headers))
        self.segments[-1].data += data
        self._starts_segment, self._gap = False, 0
        if self.has_origin and not is_vector:
            if not self.runs or self.runs[-1].load + len(self.runs[-1].data) != load:
                self.runs.append(Segment(load, has_header=False))
            self.runs[-1].data += data

    def file(self) -> bytes:
        result, signature = bytearray(), SIGNATURE
        for segment in self.segments:
            if segment.has_header:
                last = segment.load + len(segment.data) - 1
                result += signature + (segment.load | last << 16).to_bytes(4, "little")
                signature = b""
            result += segment.data
        return bytes(result)

    def memory(self) -> Canvas:
        """As loading leaves it: a later segment may lie over an earlier one."""
        canvas = Canvas()
        for run in self.runs:
            canvas.clear(run.load, run.load + len(run.data))
            canvas.put(run.load, bytes(run.data))
        return canvas
