"""What `@loop`, `@targets` and `@cycles` say, and of which instructions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from beamkit_asm.bounds.code import Code, Decoder
from beamkit_asm.bounds.comments import Comment, annotations_in, may_be_annotated
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.errors import KitError
from beamkit_asm.isa.flow import Flow
from beamkit_asm.overlays import plain
from beamkit_asm.program import Program
from beamkit_asm.reporter import Reporter
from beamkit_asm.source import Origin, SourceFile

MOST_RUNS = 0x10000
_NUMBER = r"[$&]?\w+(?:\.\w+)*"
_FORMS = {
    "loop": (rf"(?:({_NUMBER})\s*\.\.\s*)?({_NUMBER})", "`@loop 16` or `@loop 4..16`"),
    "cycles": (rf"(<=?)\s*({_NUMBER})", "`@cycles <= 60`"),
    "targets": (r"([^\s,]+(?:\s*,\s*[^\s,]+)*)", "`@targets one, other` or `@targets os`"),
}


class Budget(NamedTuple):
    position: int  # of the piece that it starts at
    most: int
    origin: Origin


@dataclass
class Annotations:
    loops: dict[int, range] = field(default_factory=dict)  # how often each of these may run
    targets: dict[int, list[int | None]] = field(default_factory=dict)  # None is the system
    budgets: list[Budget] = field(default_factory=list)

    def seen_from(self, program: Program, decode: Decoder, position: int | None) -> "Annotations":
        """As they are read, their locations say which overlay. This leaves those of one's view."""
        code = Code(program, decode, position, {})

        def holds(at: int) -> bool:
            return at == plain(at) or code.piece_at(plain(at)) is program.piece_at(at)

        loops = {plain(at): runs for at, runs in self.loops.items() if holds(at)}
        targets = {plain(at): places for at, places in self.targets.items() if holds(at)}
        return Annotations(loops, targets, self.budgets)


def read(program: Program, decode: Decoder, reporter: Reporter) -> Annotations:
    sources = filter(may_be_annotated, program.every_source)
    comments = [each for source in sources for each in annotations_in(source, program.dialect)]
    reader = _Reader(program, decode, reporter, comments)
    # A loop may go round through a jump's declared targets, so those are needed first.
    for comment in sorted(comments, key=lambda each: each.name != "targets"):
        reporter.origin = comment.origin
        try:
            reader.add(comment)
        except StatementError as error:
            reporter.report(error)
    return reader.found


class _Reader:
    def __init__(
        self, program: Program, decode: Decoder, reporter: Reporter, comments: list[Comment]
    ) -> None:
        self.program, self.decode, self.reporter = program, decode, reporter
        self.found = Annotations()
        self._lines: dict[tuple[SourceFile, int], list[tuple[int, Origin]]] = {
            (each.origin.source, each.subject): [] for each in comments
        }
        for position, piece in enumerate(program.pieces if comments else ()):
            site: Origin | None = piece.origin
            while site:
                if site[:2] in self._lines:
                    self._lines[site.source, site.line].append((position, site))
                site = site.expansion.site if site.expansion else None

    def add(self, comment: Comment) -> None:
        if comment.name not in _FORMS:
            raise StatementError(f"there is no @{comment.name}{suggestion(comment.name, _FORMS)}")
        pattern, example = _FORMS[comment.name]
        if not (match := re.fullmatch(pattern, comment.text)):
            raise StatementError(f"@{comment.name} is written as in {example}")
        uses = list(self._uses(comment))
        if not uses and comment.name == "cycles":
            self.reporter.warn("this @cycles is not checked: no label or code was assembled here")
        for positions, site in uses:
            self.reporter.origin = origin = comment.origin._replace(expansion=site.expansion)
            if comment.name == "cycles":
                most = self._number(match[2]) - (match[1] == "<")
                self.found.budgets.append(Budget(positions[0], most, origin))
            elif comment.name == "loop":
                self._add_loop(positions, self._number(match[1] or "0"), self._number(match[2]))
            else:
                self._add_targets(positions, re.split(r"\s*,\s*", match[1]))

    def _uses(self, comment: Comment) -> Iterator[tuple[list[int], Origin]]:
        """The pieces that a line made, for each time that a macro or a loop assembled it."""
        run: list[int] = []
        made = self._lines[comment.origin.source, comment.subject]
        for index, (position, site) in enumerate(made, 1):
            run.append(position)
            if index == len(made) or made[index][0] > position + 1:
                yield run, site
                run = []

    def _code(self, positions: list[int]) -> Code:
        notes = self.found.seen_from(self.program, self.decode, positions[0])
        return Code(self.program, self.decode, positions[0], notes.targets)

    def _locations(self, positions: list[int]) -> list[int]:
        pieces = [self.program.pieces[each] for each in positions]
        return list(dict.fromkeys(piece.bank << 16 | piece.address for piece in pieces))

    def _add_loop(self, positions: list[int], least: int, most: int) -> None:
        if not 1 <= most <= MOST_RUNS or not 0 <= least <= most:
            raise StatementError(f"@loop takes a count from 1 to {MOST_RUNS:,}, the lower first")
        code, locations = self._code(positions), self._locations(positions)
        closing = [at for at in locations if any(to <= at for to in code.successors(at))]
        closing = [at for at in closing if at in code.reach(code.successors(at))]
        if len({piece.origin[:3] for piece in map(code.piece_at, closing) if piece}) > 1:
            raise StatementError("several loops end on this line; give each its own line and @loop")
        for location in closing or locations[:1]:
            if location not in code.reach(code.successors(location)):
                raise StatementError("this is not in a loop; put @loop on the branch that ends one")
            place = self.program.overlays.qualify(location, positions[0])
            if place in self.found.loops:
                raise StatementError("this instruction already has a @loop")
            self.found.loops[place] = range(least, most + 1)

    def _add_targets(self, positions: list[int], names: list[str]) -> None:
        code = self._code(positions)
        instructions = filter(None, map(code.at, self._locations(positions)))
        flows = Flow.JUMP, Flow.JUMP_INDIRECT, Flow.CALL, Flow.RETURN
        jumps = [each for each in instructions if each.flow in flows]
        if not jumps:
            raise StatementError("@targets belongs on a jump, a call or a return")
        try:
            targets = [None if name == "os" else self.program.location_of(name) for name in names]
        except KitError as error:
            raise StatementError(str(error)) from None
        place = self.program.overlays.qualify(jumps[-1].location, positions[0])
        self.found.targets[place] = targets

    def _number(self, text: str) -> int:
        value = self.program.symbols.get(text)
        if isinstance(value, int):
            return value
        try:
            return int(text.lstrip("$&"), 16 if text.startswith(("$", "&", "0x")) else 10)
        except ValueError:
            hint = suggestion(text, self.program.symbols)
            raise StatementError(f"'{text}' is not a whole number or a symbol{hint}") from None
