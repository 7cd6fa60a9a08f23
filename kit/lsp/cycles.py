"""The cycles of each line of a file, and of each block of its lines."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple, cast

from beamkit_asm.isa import mos6502, sm83
from beamkit_asm.isa.flow import Flow
from beamkit_asm.isa.mos6502 import InstructionSet
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program
from beamkit_asm.source import Expansion

_JUMPS = Flow.BRANCH, Flow.JUMP
_ENDS = *_JUMPS, Flow.JUMP_INDIRECT, Flow.RETURN
ONE_PASS, LOOP = "a pass", "+ loop"
_HALT = sm83.BY_FORM["halt"]
_REMARKS = {Flow.CALL: "+ calls", Flow.HALT: "+ wait"}

Code = Sequence[Piece]  # instructions, in the order in which they were assembled


class Cost(NamedTuple):
    least: int
    most: int
    remarks: frozenset[str] = frozenset()  # what the figures leave out

    def either(self, other: "Cost") -> "Cost":
        least, most = min(self.least, other.least), max(self.most, other.most)
        return Cost(least, most, self.remarks | other.remarks)

    def text(self, cycles_per_m_cycle: int | None) -> str:
        least, most = (each // (cycles_per_m_cycle or 1) for each in self[:2])
        figures = str(least) if least == most else f"{least}-{most}"
        remarks = sorted(self.remarks, reverse=True)
        return " ".join([figures, *["M"] * bool(cycles_per_m_cycle), *remarks])


def flow_of(piece: Piece) -> Flow:
    opcode = cast("mos6502.Opcode | sm83.Opcode", piece.opcode)
    return Flow.HALT if opcode is _HALT else opcode.flow


def cost_of(code: Code) -> Cost:
    """The least and most over every path from the first instruction. No loop is repeated."""
    onward: dict[int | None, tuple[int, int]] = {}  # from each address to the end
    remarks = set()
    for piece in reversed(code):
        remarks.add(remark := _remark_on(piece, code))
        costs = []
        for cycles, address in _ways_on(piece)[: 1 if remark == LOOP else None]:
            costs += [cycles + rest for rest in onward.get(address, (0, 0))]
        onward[piece.address] = min(costs), max(costs)
    return Cost(*onward[code[0].address], frozenset(remarks - {""} if code[1:] else ()))


def _ways_on(piece: Piece) -> list[tuple[int, int | None]]:
    """The cycles and next address of each outcome of an instruction, with falling through first."""
    assert piece.opcode
    least, most = piece.opcode.cycle_range(piece.address, piece.operand)
    flow, following = flow_of(piece), _end_of(piece)
    if flow not in _ENDS:
        return [(least, following), (most, following)]
    taken = most, piece.operand if flow in _JUMPS else None
    return [taken] if least == most else [(least, following), taken]


def _remark_on(piece: Piece, code: Code) -> str:
    flow, first, last = flow_of(piece), code[0], code[-1]
    if flow in _JUMPS and first.address <= piece.operand <= piece.address:
        return ONE_PASS if piece.operand == first.address and piece is last else LOOP
    return _REMARKS.get(flow, "")


def _with_gaps_noted(code: Code) -> Cost:
    """The cost, marked if data lies among the instructions, since that may be run too."""
    cost = cost_of(code)
    size = _end_of(code[-1]) - code[0].address
    is_whole = size == sum(len(piece.data) for piece in code)
    return cost if is_whole else cost._replace(remarks=cost.remarks | {"+ data"})


def cost_of_all(copies: Sequence[Code]) -> Cost:
    return reduce(Cost.either, map(_with_gaps_noted, copies))


class FileCycles:
    """A macro or a loop makes several copies of a line. The line that starts it counts them all."""

    def __init__(self, spellings: Collection[str]) -> None:
        """`spellings` are the names by which the build knows the file."""
        self._spellings = spellings
        self.lines: dict[int, list[Code]] = {}
        self.blocks: dict[int, list[Code]] = {}  # of more than one line, by the last
        self.block_starts: dict[int, int] = {}

    def add(self, program: Program, cpu: InstructionSet | None) -> None:
        pieces = program.pieces
        for copy in self._copies_in(program):
            lines = {line: [pieces[it].on(cpu) for it in own] for line, own in copy.items()}
            for line, code in lines.items():
                self.lines.setdefault(line, []).append(code)
            for block in _blocks_of(lines, copy):
                if block[1:]:
                    whole = [piece for line in block for piece in lines[line]]
                    self.blocks.setdefault(block[-1], []).append(whole)
                    self.block_starts[block[-1]] = block[0]

    def _copies_in(self, program: Program) -> list[dict[int, list[int]]]:
        """For each expansion of some of the file, the indexes of the pieces that each line made."""
        copies: dict[int, dict[int, list[int]]] = {}
        known: dict[int, dict[int, int]] = {id(None): {}}

        def sites_of(expansion: Expansion | None) -> dict[int, int]:
            """The file's lines that led here, each with its copy. The outermost one counts."""
            if expansion and id(expansion) not in known:
                site, outer = expansion.site, sites_of(expansion.site.expansion)
                is_own = expansion.kind != "include" and site.file in self._spellings
                known[id(expansion)] = {site.line: id(site.expansion)} | outer if is_own else outer
            return known[id(expansion)]

        for index, piece in enumerate(program.pieces):
            if piece.opcode:
                source, line, _, expansion = piece.origin
                sites = sites_of(expansion)
                if source.name in self._spellings:
                    sites = {line: id(expansion)} | sites
                for line, copy in sites.items():
                    copies.setdefault(copy, {}).setdefault(line, []).append(index)
        return list(copies.values())


def _blocks_of(
    lines: Mapping[int, Code], indexes: Mapping[int, Sequence[int]]
) -> Iterator[list[int]]:
    """Runs of lines with no label or data among them, which only the last may jump out of."""
    exits = {line: _other_exits_of(code) for line, code in lines.items()}
    targets = set().union(*exits.values())
    block: list[int] = []
    following: tuple[int, int] | None = None
    for line, code in lines.items():
        start = code[0].address
        if block and (following != (indexes[line][0], start) or start in targets):
            yield block
            block = []
        block.append(line)
        following = None if exits[line] else (indexes[line][-1] + 1, _end_of(code[-1]))
    yield block


def _other_exits_of(code: Code) -> set[int | None]:
    """Where the code can jump to, other than inside itself or to its own end."""
    onward = {to for piece in code if flow_of(piece) in _ENDS for _, to in _ways_on(piece)}
    return onward and onward - {piece.address for piece in code[1:]} - {_end_of(code[-1])}


def _end_of(piece: Piece) -> int:
    return piece.address + len(piece.data)
