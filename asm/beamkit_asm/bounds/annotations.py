"""Ties each annotation to the instructions that it is about, and checks that it can hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TypeVar

from beamkit_asm.annotations import Annotations, CycleLimit, JumpTargets, LoopCount, Opcodes, syntax
from beamkit_asm.annotations.comments import Comment
from beamkit_asm.bounds import loops
from beamkit_asm.bounds.address_space import overlapping
from beamkit_asm.bounds.code import Code, Decoder, UnboundedError
from beamkit_asm.core.reporter import Reporter
from beamkit_asm.diagnostics import StatementError, suggestion
from beamkit_asm.errors import KitError
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_asm.overlays import Run
from beamkit_asm.program import Program
from beamkit_asm.source import Origin

MOST_RUNS = 0x10000
ALTER_CONTROL_FLOW = "targets", "opcodes"
# Lines that never make code. Any other line that made none may be in a skipped block or macro.
_NEVER_CODE = re.compile(
    r"\s*(?:$|[{}]\s*$|[\w.@?%]+\s*(?::?=|\.?(?:equs?|set)\s)|[\w.]+:?\s+\.?macro\b"
    r"|[.#]?(?:org|section|segment|code|def|macro|mac|next|else|elif|elseif|end[a-z]*|guard|save"
    r"|export|import|assert)(?:\s|$))",
    re.IGNORECASE,
)

Claim = TypeVar("Claim", CycleLimit, LoopCount, JumpTargets, Opcodes)


class ResolvedAnnotations:
    """The claims of a program's annotations, each with the position of a piece of its code.

    The position says which overlay the claim is about, where twins have the same location.
    """

    def __init__(self, program: Program, decode: Decoder) -> None:
        self.program, self.decode = program, decode
        self.cycles: list[tuple[CycleLimit, int]] = []
        self.loops: list[tuple[LoopCount, int]] = []
        self.targets: list[tuple[JumpTargets, int]] = []
        self.opcodes: list[tuple[Opcodes, int]] = []
        self.intended: dict[tuple[str, int], frozenset[str]] = {}
        self._overlapping = overlapping(program.overlays.runs)
        # Both are cached for each overlay.
        self.code_in, self.loop_counts_in = cache(self._code_in), cache(self._loop_counts_in)

    def code_from(self, position: int | None) -> Code:
        """The program's code, while the overlay with the piece at `position` is in memory."""
        if position is None or position >= len(self.program.pieces):
            return self.code_in(None)
        run = self.program.overlays.run_of(position)
        return self.code_in(run if run in self._overlapping else None)

    def _code_in(self, overlay: Run | None) -> Code:
        code = Code(self.program, self.decode, overlay, self.code_in(None) if overlay else None)
        code.declared = {
            each.location: each.targets for each in self._in_memory(code, self.targets)
        }
        code.opcodes = {each.location: each.values for each in self._in_memory(code, self.opcodes)}
        return code

    def _loop_counts_in(self, code: Code) -> dict[Location, range]:
        return {each.location: each.runs for each in self._in_memory(code, self.loops)}

    def _in_memory(self, code: Code, claims: list[tuple[Claim, int]]) -> list[Claim]:
        run_of = self.program.overlays.run_of
        return [claim for claim, at in claims if code.run_at(claim.location) is run_of(at)]

    def for_runs(self) -> Annotations:
        """The claims for the emulator to check, with locations in the form that `Program` uses."""
        public = self.code_in(None).public_location
        members = cache(lambda loop: frozenset(map(public, loop.members)))
        cycles = [
            replace(each, location=public(each.location))
            for each, _ in self._agreed_by_twins(self.cycles)
        ]
        counts = [
            replace(each, location=public(each.location), members=members(loop))
            for each, loop in self._counted_loops()
        ]
        jumps = [
            JumpTargets(
                public(each.location), tuple(to and public(to) for to in each.targets), each.origin
            )
            for each, _ in self._agreed_by_twins(self.targets)
        ]
        opcodes = tuple(
            replace(each, location=public(each.location))
            for each, _ in self._agreed_by_twins(self.opcodes)
        )
        return Annotations(tuple(cycles), tuple(counts), tuple(jumps), self.intended, opcodes)

    def _agreed_by_twins(self, claims: list[tuple[Claim, int]]) -> list[tuple[Claim, int]]:
        """The claims that all twins share. The emulator cannot tell which twin is running."""
        said: dict[Location, dict[Run, set[object]]] = defaultdict(lambda: defaultdict(set))
        for claim, position in claims:
            substance = tuple(value for name, value in vars(claim).items() if name != "origin")
            said[claim.location][self.program.overlays.run_of(position)].add(substance)
        agreed = {at for at, runs in said.items() if len(set(map(frozenset, runs.values()))) == 1}
        return [(claim, position) for claim, position in claims if claim.location in agreed]

    def _counted_loops(self) -> Iterator[tuple[LoopCount, loops.Loop]]:
        counted = {each.location for each, _ in self.loops}
        innermost: dict[Code, dict[Location, loops.Loop]] = defaultdict(dict)
        for claim, position in self._agreed_by_twins(self.loops):
            code = self.code_from(position)
            with suppress(UnboundedError):  # in which case no bound rests on it either
                if claim.location not in innermost[code]:
                    innermost[code] |= loops.innermost(code, claim.location, counted)
                if loop := innermost[code].get(claim.location):
                    yield claim, loop


def resolve(
    program: Program, decode: Decoder, reporter: Reporter, comments: Sequence[Comment]
) -> ResolvedAnnotations:
    annotations = ResolvedAnnotations(program, decode)
    resolver = _Resolver(annotations, reporter, comments)
    # A loop may go round through a jump's declared targets, so the code is read again with those.
    resolver.add_all(each for each in comments if each.name in ALTER_CONTROL_FLOW)
    annotations.code_in.cache_clear()
    resolver.add_all(each for each in comments if each.name not in ALTER_CONTROL_FLOW)
    return annotations


class _Resolver:
    def __init__(
        self, annotations: ResolvedAnnotations, reporter: Reporter, comments: Sequence[Comment]
    ) -> None:
        self.annotations, self.program, self.reporter = annotations, annotations.program, reporter
        self._claimed: set[tuple[str, Location, Run]] = set()
        self._lines: dict[tuple[str, int], list[tuple[int, Origin]]] = {
            (each.origin.file, each.subject): [] for each in comments
        }
        for position, piece in enumerate(self.program.pieces if comments else ()):
            site: Origin | None = piece.origin
            while site:
                if (line := (site.source.name, site.line)) in self._lines:
                    self._lines[line].append((position, site))
                site = site.expansion.site if site.expansion else None

    def add_all(self, comments: Iterable[Comment]) -> None:
        for comment in comments:
            self.reporter.origin = comment.origin
            try:
                self._add(comment)
            except StatementError as error:
                self.reporter.report(error)

    def _add(self, comment: Comment) -> None:
        match, uses = syntax.parse(comment.name, comment.text), list(self._uses(comment))
        if not uses and _NEVER_CODE.match(comment.statement):
            raise StatementError(
                f"this @{comment.name} has no effect: it is not on code or a label"
            )
        if comment.name == "intended":
            self._add_intended(comment, syntax.intended_kinds(match[1]))
            return
        if not uses and comment.name == "cycles":
            self.reporter.warn("this @cycles is not checked: no label or code was assembled here")
        for positions, site in uses:
            self.reporter.origin = origin = comment.origin._replace(expansion=site.expansion)
            if comment.name == "cycles":
                self._add_limit(positions[0], self._number(match[2]) - (match[1] == "<"), origin)
            elif comment.name == "loop":
                least, most = self._number(match[1] or "0"), self._number(match[2])
                self._add_loop(positions, range(least, most + 1), origin)
            elif comment.name == "opcodes":
                self._add_opcodes(positions, re.split(r"\s*,\s*", match[1]), origin)
            else:
                self._add_targets(positions, re.split(r"\s*,\s*", match[1]), origin)

    def _uses(self, comment: Comment) -> Iterator[tuple[list[int], Origin]]:
        """The pieces that a line made, for each time that a macro or a loop assembled it."""
        run: list[int] = []
        made = self._lines[comment.origin.file, comment.subject]
        for index, (position, site) in enumerate(made, 1):
            run.append(position)
            if index == len(made) or made[index][0] > position + 1:
                yield run, site
                run = []

    def _add_intended(self, comment: Comment, kinds: frozenset[str]) -> None:
        line, intended = (comment.origin.file, comment.subject), self.annotations.intended
        made = [self.program.pieces[position].data for position, _ in self._lines[line]]
        if made and not any(made):
            raise StatementError(
                "@intended belongs on the line that a hazard names, not on a label"
            )
        intended[line] = kinds | intended.get(line, frozenset())

    def _add_limit(self, position: int, most: int, origin: Origin) -> None:
        location = self.annotations.code_from(position).start_of(position)
        self.annotations.cycles.append((CycleLimit(location, most, origin), position))

    def _add_loop(self, positions: list[int], runs: range, origin: Origin) -> None:
        if not 2 <= runs.stop <= MOST_RUNS + 1 or not 0 <= runs.start < runs.stop:
            raise StatementError(f"@loop takes a count from 1 to {MOST_RUNS:,}, the lower first")
        code = self.annotations.code_from(positions[0])
        locations = list(dict.fromkeys(map(code.start_of, positions)))
        closing = [at for at in locations if any(to <= at for to in code.successors(at))]
        closing = list(filter(code.is_in_loop, closing))
        if len({piece.origin[:3] for piece in map(code.piece_at, closing) if piece}) > 1:
            raise StatementError("several loops end on this line; give each its own line and @loop")
        for location in closing or locations[:1]:
            if not code.is_in_loop(location):
                raise StatementError("this is not in a loop; put @loop on the branch that ends one")
            claim = LoopCount(location, runs, frozenset(), origin)
            self.annotations.loops.append((claim, self._claim("loop", code, location)))

    def _add_targets(self, positions: list[int], names: list[str], origin: Origin) -> None:
        code = self.annotations.code_from(positions[0])
        instructions = filter(None, map(code.at, map(code.start_of, positions)))
        flows = Flow.JUMP, Flow.JUMP_INDIRECT, Flow.CALL, Flow.RETURN
        jumps = [each.location for each in instructions if each.flow in flows]
        if not jumps:
            raise StatementError("@targets belongs on a jump, a call or a return")
        try:
            targets = tuple(None if name == "os" else code.find(name) for name in names)
        except KitError as error:
            raise StatementError(str(error)) from None
        claim = JumpTargets(jumps[-1], targets, origin)
        self.annotations.targets.append((claim, self._claim("targets", code, jumps[-1])))

    def _add_opcodes(self, positions: list[int], numbers: list[str], origin: Origin) -> None:
        code = self.annotations.code_from(positions[0])
        places = {code.start_of(at) for at in positions if self.program.pieces[at].data}
        if len(places) > 1:
            raise StatementError("give the instruction that @opcodes is about a line of its own")
        location, values = code.start_of(positions[0]), frozenset(map(self._number, numbers))
        if not code.at(location):
            raise StatementError("@opcodes belongs on an instruction")
        for value in sorted(values):
            if not 0 <= value <= 0xFF or not code.with_opcode(location, value):
                raise StatementError(f"${value:02X} is not an opcode that can stand here")
        claim = Opcodes(location, values | {code.byte_at(location) or 0}, origin)
        self.annotations.opcodes.append((claim, self._claim("opcodes", code, location)))

    def _claim(self, name: str, code: Code, location: Location) -> int:
        """Refuses a second annotation of one kind. Gives a position in the instruction's run."""
        run = code.run_at(location)
        assert run
        if (name, location, run) in self._claimed:
            raise StatementError(f"this instruction already has a @{name}")
        self._claimed.add((name, location, run))
        return run.indexes.start

    def _number(self, text: str) -> int:
        value = self.program.symbols.get(text)
        if isinstance(value, int):
            return value
        try:
            return int(text.lstrip("$&"), 16 if text.startswith(("$", "&", "0x")) else 10)
        except ValueError:
            hint = suggestion(text, self.program.symbols)
            raise StatementError(f"'{text}' is not a whole number or a symbol{hint}") from None
