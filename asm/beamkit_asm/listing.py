"""The source beside its addresses, bytes and cycles."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Origin, SourceFile, printable

BYTES_SHOWN = 4


def listing(program: Program, cycles_per_m_cycle: int | None = None) -> str:
    """A line that a macro or loop repeats appears each time, marked with a plus."""
    writer = _Writer(cycles_per_m_cycle, program.instructions)
    for _, pieces in groupby(program.pieces, lambda piece: piece.origin._replace(column=0)):
        writer.add_line(list(pieces))
    for source in program.sources:
        writer.show_up_to(source, len(source.lines))
    return "".join(row.rstrip() + "\n" for row in writer.rows)


def cycles_text(piece: Piece, unit: int = 1) -> str:
    if piece.opcode is None:
        return ""
    least, most = (each // unit for each in piece.opcode.cycle_range(piece.address, piece.operand))
    return str(least) if least == most else f"{least}-{most}"


class _Writer:
    def __init__(self, cycles_per_m_cycle: int | None, cpu: InstructionSet | None) -> None:
        self.cpu = cpu
        self.units = {"cycles": 1} | ({"M": cycles_per_m_cycle} if cycles_per_m_cycle else {})
        self.rows = [_row("line", "addr", "bytes", self.units, "source")]
        self.shown: dict[SourceFile, int] = {}  # how many lines of each
        self.current: SourceFile | None = None

    def add_line(self, pieces: list[Piece]) -> None:
        origin = pieces[0].origin
        for link in reversed(list(origin.chain())):
            self.show_up_to(link.site.source, link.site.line)
        repeated = origin.line <= self.shown.get(origin.source, 0)
        self.show_up_to(origin.source, origin.line - 1)
        self.name_file(origin.source)
        self.shown[origin.source] = max(origin.line, self.shown.get(origin.source, 0))
        number = f"{'+' if repeated else ''}{origin.line}"
        for piece, text in _share_text(
            [each for each in pieces if each.data] or pieces[:1], origin
        ):
            data = piece.data[:BYTES_SHOWN].hex(" ").upper()
            data += " ..." if len(piece.data) > BYTES_SHOWN else ""
            cycles = [cycles_text(piece.on(self.cpu), unit) for unit in self.units.values()]
            self.rows.append(_row(number, f"{piece.address:04X}", data, cycles, text))

    def show_up_to(self, source: SourceFile, last: int) -> None:
        for index in range(self.shown.get(source, 0), last):
            self.name_file(source)
            text = printable(source.lines[index])
            self.rows.append(_row(str(index + 1), "", "", [""] * len(self.units), text))
            self.shown[source] = index + 1

    def name_file(self, source: SourceFile) -> None:
        if source is not self.current:
            self.rows.append(f"--- {source.name}")
            self.current = source


def _share_text(pieces: list[Piece], origin: Origin) -> Iterator[tuple[Piece, str]]:
    """Statements that share a line each get a row, and keep their columns."""
    starts = [0, *(piece.origin.column for piece in pieces[1:])]
    for piece, start, end in zip(pieces, starts, [*starts[1:], None], strict=True):
        indent = " " * len(origin.text[:start].expandtabs())
        yield piece, indent + origin.text[start:end].rstrip(": " if end else " ")


def _row(line: str, address: str, data: str, cycles: Iterable[str], text: str) -> str:
    columns = "".join(f"{each:>6}" for each in cycles)
    return f"{line:>6}  {address:4}  {data:15} {columns}  {text.expandtabs()}"
