"""Gathers the hazards in a log, by kind and place, and puts each into words."""

import re
from collections import Counter, namedtuple
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import cast

import numpy as np

from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from beamkit_emu.events import Event, Kind
from beamkit_emu.profiler import hazard_totals, numbering
from beamkit_emu.profiler.hazard_totals import BAND, KIND_BITS, HazardTotal
from beamkit_emu.state import rows
from beamkit_emu.tracing.marks import PADDING, UNWRITTEN
from kit.analysis.handlers import routine_name
from kit.analysis.hazards import unwritten_reads
from kit.analysis.hazards.acceptor import Acceptor
from kit.analysis.hazards.causes import CauseFinder
from kit.analysis.hazards.hazard import HARMS, HIGH, LOW, Hazard
from kit.analysis.hazards.idle_loops import IdleLoops
from kit.analysis.hazards.kinds import HAZARD_TYPES
from kit.analysis.profiling import Profile
from kit.analysis.timing import Stats
from kit.firmware.base import Firmware

_LOST = Kind.LOST_WRITE, Kind.LOST_READ, Kind.DMA_OVERRUN
_EVEN_IN_THE_SYSTEM = Kind.STACK_WRAP, Kind.ODD_FRAME
# Python reads these much faster than numpy's records.
_event = cast(type[Event], namedtuple("Event", Event.__annotations__))
_NO_DETAILS = Stats(0, 0, 0, 0)
_TOTALS: dict[str, np.ufunc] = {
    "least": np.minimum,
    "most": np.maximum,
    "total": np.add,
    "count": np.add,
    "bits": np.bitwise_or,
    "last_frame": np.maximum,
}
_SUBJECT, _WORD = re.compile("{(late|register|address|colour)}"), re.compile(r"{(\w+)}")
_NOT_CODE = {UNWRITTEN: "RAM that nothing had written", PADDING: "padding"}


@dataclass(frozen=True)
class HazardRecord:
    """A hazard, with what `setup_glitches` needs to judge it."""

    hazard: Hazard
    kind: Kind
    clock: int  # of the first
    details: Stats
    is_from_system: bool

    def after(self, earlier: "HazardRecord | None") -> "HazardRecord":
        if earlier is None:
            return self
        total, lines = earlier.hazard.count + self.hazard.count, earlier.hazard.lines
        lines, last_frame = lines | self.hazard.lines, self.hazard.last_frame
        hazard = replace(earlier.hazard, count=total, lines=lines, last_frame=last_frame)
        details = self.details | earlier.details
        return replace(earlier, hazard=hazard, details=details)


Key = tuple[Kind, str]  # a kind and a place
HazardRecords = dict[Key, HazardRecord]


@dataclass
class _Group:
    """The events of one kind and place."""

    first: Event
    source: Origin | None
    details: Stats
    causes: frozenset[Hashable]
    harm: str
    count: int = 0
    bits: int = 0  # of all the values
    last_frame: int = 0
    lines: set[int] = field(default_factory=set)

    def add(self, first: Event, lines: list[int], *totals: int) -> None:
        least, most, total, count, bits, last_frame = totals
        self.first = first if first.clock < self.first.clock else self.first
        self.details = Stats(least, most, total, count) | (self.details if self.count else None)
        self.count += count
        self.bits |= bits
        self.last_frame = max(self.last_frame, last_frame)
        self.lines.update(lines)


class HazardCollector:
    def __init__(self, profile: Profile, firmware: Firmware) -> None:
        self.profile, self.model = profile, profile.model
        self.firmware, self.program = firmware, firmware.code.program
        self.groups: dict[Key, _Group] = {}
        self.by_cause: dict[int, _Group | None] = {}
        self.causes, self.acceptor = CauseFinder(self.model), Acceptor(firmware)
        self._register_name = cache(self.model.register_name)
        self._idle_loops, self._known = IdleLoops(self.model), 0
        self._totals = profile.state.hazard_totals
        self._totals.are_wanted = True
        self._totals.tells_variables_apart = bool(firmware.accepted)
        self._numbering = self._totals.numbering
        numbering.clear(self._numbering)

    def observe(self) -> None:
        """Call this after each log. New hazards are judged while their code is still in memory."""
        is_new = self._numbering.count > self._known
        if is_new:
            self._judge_new()
        if self.profile.state.finding_count:
            has_changed = self._idle_loops.have_changed()
            if is_new or has_changed:
                self._judge_clobbers()
            if has_changed:
                self._add_up()  # so that each will be new again
        if is_new and hazard_totals.is_nearly_full(self._totals):
            self._add_up()

    def records(self) -> HazardRecords:
        """The hazards so far, in the order in which they first happened."""
        self._add_up()
        ordered = sorted(self.groups.items(), key=lambda item: item[1].first.clock)
        return {key: self._record(*key, group) for key, group in ordered}

    def counts(self) -> dict[Key, int]:
        self._add_up()
        return {key: group.count for key, group in self.groups.items()}

    def accepted(self) -> Counter[int]:
        """How many hazards each entry of `kit.toml` has removed."""
        self._add_up()
        return self.acceptor.uses

    def _judge_new(self) -> None:
        new = rows(self._totals.rows, HazardTotal, self._numbering.count)[self._known :]
        self._known += len(new)
        new = self.acceptor.without_accepted(new, are_counted=False)
        firsts = dict(zip(new["cause"][::-1].tolist(), reversed(range(len(new))), strict=True))
        for cause in sorted(firsts.keys() - self.by_cause.keys(), key=_machine_first):
            self.by_cause[cause] = self._group_for(_event(*new["first"].item(firsts[cause])))

    def _judge_clobbers(self) -> None:
        """A changed register is of high harm once a handler returns to code that is not idle."""
        findings = self.profile.findings()
        clobbers = findings[findings["kind"] == Kind.CLOBBER]
        for instruction, place in set(clobbers[["instruction", "registers"]].tolist()):
            group = self.by_cause.get(instruction << KIND_BITS | Kind.CLOBBER)
            if group and group.harm != HIGH and not self._idle_loops.is_at(Location.unpack(place)):
                group.harm = HIGH

    def _add_up(self) -> None:
        """Move the compiled profiler's totals into the groups, and empty its table."""
        if not self._known:
            return
        seen = rows(self._totals.rows, HazardTotal, self._known)
        seen = self.acceptor.without_accepted(seen, are_counted=True)
        order = np.argsort(seen["cause"], kind="stable")
        causes, starts = np.unique(seen["cause"][order], return_index=True)
        totals = (how.reduceat(seen[name][order], starts).tolist() for name, how in _TOTALS.items())
        firsts = seen["first"][order[starts]].tolist()
        bits = np.unpackbits(seen["lines"][order].view(np.uint8), bitorder="little")
        owners, in_band = np.divmod(np.flatnonzero(bits), BAND)
        lines = ((seen["first"]["line"][order] & -BAND)[owners] + in_band).tolist()
        parts = pairwise([*owners.searchsorted(starts).tolist(), len(lines)])
        for cause, first, part, *figures in zip(
            causes.tolist(), firsts, parts, *totals, strict=True
        ):
            if group := self.by_cause[cause]:
                group.add(_event(*first), lines[slice(*part)], *figures)
        numbering.clear(self._numbering)
        self._known = 0

    def _group_for(self, event: Event) -> _Group | None:
        """None for what is not the program's doing, does no harm, or has been accepted."""
        kind, location = Kind(event.kind), Location.unpack(event.instruction)
        sources = [self.program.source_at(location)]
        if kind == Kind.BROKEN_ANNOTATION:
            sources.insert(0, self.profile.rules.annotations[event.value].origin)
        if self.firmware.owns(location) and kind not in _EVEN_IN_THE_SYSTEM:
            return None
        name, harm = HAZARD_TYPES[kind].name, self._harm_of(event)
        if harm is None or any(
            self.program.annotations.is_intended(source, name) for source in sources
        ):
            return None
        whose = f"{self.model.processor}'s " if self.model.processor else ""
        key = kind, str(sources[0] or whose + self.program.describe(location))
        new = _Group(event, sources[0], _NO_DETAILS, self.causes.of(event), harm)
        group = self.groups.setdefault(key, new)
        group.harm = min(group.harm, harm, key=HARMS.index)
        return group

    def _harm_of(self, event: Event) -> str | None:
        if event.kind == Kind.UNWRITTEN_READ:
            return unwritten_reads.harm_of(event, self.model, self.firmware)
        if event.kind == Kind.CLOBBER:
            return LOW  # until it is seen to return to code that could mind
        return HAZARD_TYPES[Kind(event.kind)].harm

    def _record(self, kind: Kind, place: str, group: _Group) -> HazardRecord:
        hazard_type, first = HAZARD_TYPES[kind], group.first
        subject, video = _SUBJECT.search(hazard_type.fault), self.model.video
        is_stopped = bool(video and video.can_stop and first.line_clock >= video.raster.line_clocks)
        hazard = Hazard(
            hazard_type.name,
            group.count,
            group.source,
            place,
            self._fault(hazard_type.fault, group),
            hazard_type.remedy,
            group.details if kind in _LOST else None,
            frozenset(group.lines),
            Location.unpack(first.address).address,
            first.frame,
            first.line,
            first.line_clock,
            last_frame=group.last_frame,
            harm=group.harm,
            processor=self.model.processor,
            subject=self._fault(subject[0], group) if subject else "",
            causes=group.causes,
            is_beam_stopped=is_stopped,
        )
        is_from_system = self.firmware.owns(Location.unpack(first.instruction))
        return HazardRecord(hazard, kind, first.clock, group.details, is_from_system)

    def _fault(self, template: str, group: _Group) -> str:
        model, program = self.model, self.program
        subject, value = Location.unpack(group.first.address), group.first.value
        words: dict[str, Callable[[], object]] = {
            "late": lambda: group.details,
            "clocks": lambda: group.details,
            "frame": lambda: _odd_frame(subject.address, group.details),
            "register": lambda: self._register_name(subject.address) or subject,
            "handler": lambda: routine_name(subject, program, model),
            "changed": lambda: _named_bits(model.cpu.kept_registers, group.bits),
            "banks": lambda: _named_bits(model.kept_banks, group.bits),
            "colour": lambda: _palette_colour(value),
            "source": lambda: model.interrupt_sources[value],
            "stack_operation": lambda: "push" if value else "pull",
            "address": lambda: program.describe(subject),
            "content": lambda: _NOT_CODE.get(value, "data"),
            "broken": lambda: self.profile.rules.fault(group.first, program),
        }
        return _WORD.sub(lambda name: str(words[name[1]]()), template)


def _machine_first(cause: int) -> tuple[bool, int]:
    """Of hazards at the same clock, the machine's are listed before the profiler's."""
    return cause % (1 << KIND_BITS) >= Kind.CLOBBER, cause


def _named_bits(names: Sequence[str], bits: int) -> str:
    return ", ".join(name for bit, name in enumerate(names) if bits >> bit & 1)


def _odd_frame(register: int, lines: Stats) -> str:
    """`register` is 0 except on a Game Boy, where it is LCDC."""
    if register:
        return f"the LCD was turned off on line {lines}, and not in the blank"
    return f"a frame was {lines} lines long"


def _palette_colour(number: int) -> str:
    layer = "object" if number >> 5 else "background"
    return f"colour {number & 3} of {layer} palette {number >> 2 & 7}"
