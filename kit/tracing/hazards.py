"""What a program did that it probably did not mean to, gathered by line of source."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.diagnostics import count
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.checks import DATA
from beamkit_emu.model import Model
from beamkit_emu.system import Kind
from kit.firmware import Firmware
from kit.tracing.timing import Spread

Events = NDArray[Any]  # of `beamkit_emu.system.Event`

FRAMES_OF_NEW_MODES = 10
_INTENDED = re.compile(r"[;\\].*@intended\b([\w ,-]*)")


class Nature(NamedTuple):
    name: str
    fault: str  # a template, which `HazardSurvey._fault` fills
    remedy: str


_IN_THE_BLANK = "Make it before the PPU starts the line, or wait for the next blank."
NATURES = {
    Kind.LOST_WRITE: Nature("lost-write", "{late} clocks late", _IN_THE_BLANK),
    Kind.LOST_READ: Nature("lost-read", "{late} clocks late", _IN_THE_BLANK),
    Kind.TORN_LINE: Nature(
        "mid-line-write",
        "{register} changed the rest of a line that had begun",
        "Move the write into the horizontal blank, or to a line where it changes no pixel.",
    ),
    Kind.CLOBBER: Nature(
        "register-changed",
        "{handler} returned with {changed} changed",
        "Save each register that the handler uses, and restore it on this way out.",
    ),
    Kind.UNACKNOWLEDGED: Nature(
        "unacknowledged",
        "{handler} returned with {source} still raised",
        "Clear or disable the interrupt before returning, or it is taken again at once.",
    ),
    Kind.OVERRUN: Nature(
        "overrun",
        "{handler} was still running when {source} came again",
        "Shorten the handler, move work to the main loop, or space the interrupts out.",
    ),
    Kind.STACK_WRAP: Nature(
        "stack-wrap",
        "the stack pointer wrapped round on a {stack_operation}",
        "Match each push with a pull and each call with a return, or start the stack higher.",
    ),
    Kind.UNWRITTEN_READ: Nature(
        "unwritten-read",
        "nothing had written {address}",
        "Give it a value first: on a real machine it holds whatever was left there.",
    ),
    Kind.DATA_EXECUTED: Nature(
        "data-executed",
        "the CPU went on to {address}, which is {content}",
        "End the code with a jump or a return, or check the address that led there.",
    ),
    Kind.ODD_FRAME: Nature(
        "frame-length",
        "a frame was {lines} lines long",
        "Make each frame's lines add up to the standard, and stop the display only in its blank.",
    ),
}
_LOST = Kind.LOST_WRITE, Kind.LOST_READ
_EVEN_IN_THE_SYSTEM = Kind.STACK_WRAP, Kind.ODD_FRAME


@dataclass(frozen=True)
class Hazard:
    """`address`, `frame`, `line` and `clock` tell of the first time that it happened."""

    kind: str
    count: int
    source: Origin | None  # None for an image's code
    place: str  # the source line, or else the instruction's address and the label before it
    message: str
    remedy: str
    late: Spread | None  # how many clocks sooner a lost access had to be
    lines: frozenset[int]
    address: int
    frame: int
    line: int
    clock: int

    def __str__(self) -> str:
        return f"{self.place}: {self.kind}: {self.summary}"

    @property
    def summary(self) -> str:
        at = f"at ${self.address:04X} " if self.late else ""
        return (
            f"{count(self.count, 'time')}, {self.message}; "
            f"first {at}in frame {self.frame}, line {self.line}, clock {self.clock}"
        )


@dataclass
class _Tally:
    first: Any  # the event
    source: Origin | None
    subject: int  # the event's address, in the overlay that was there
    count: int = 0
    details: Spread | None = None
    bits: int = 0  # of all the values
    last_frame: int = 0
    lines: set[int] = field(default_factory=set)

    def add(self, events: Events) -> None:
        self.count += len(events)
        self.details = Spread.of(events["detail"]) | self.details
        self.bits |= int(np.bitwise_or.reduce(events["value"]))
        self.last_frame = int(events["frame"][-1])
        self.lines.update(events["line"].tolist())


class HazardSurvey:
    def __init__(self, model: Model[Any], firmware: Firmware, program: Program) -> None:
        self.model = model
        self.firmware = firmware
        self.program = program
        self.seen = model.state.probe.hazard_count
        self.tallies: dict[tuple[int, str], _Tally] = {}

    def observe(self, findings: Events) -> None:
        """Take in the machine's log, and what the profiler has found in it."""
        if self.seen != self.model.state.probe.hazard_count:
            self.seen, events = self.model.state.probe.hazard_count, self.model.events()
            self._add(events.compress(events["kind"] >= Kind.LOST_READ))
        if len(findings):
            self._add(findings)

    def hazards(self) -> list[Hazard]:
        ordered = sorted(self.tallies.items(), key=lambda item: int(item[1].first["clock"]))
        return [
            self._hazard(Kind(kind), place, tally)
            for (kind, place), tally in ordered
            if not self._is_set_up(tally)
            and not is_intended(tally.source, NATURES[Kind(kind)].name)
        ]

    def _add(self, events: Events) -> None:
        keys = events["kind"].astype(np.int64) << 32 | events["instruction"]
        for key in np.unique(keys).tolist():
            kind, location = divmod(key, 1 << 32)
            if self.firmware.owns(location) and kind not in _EVEN_IN_THE_SYSTEM:
                continue
            own = events.compress(keys == key)
            source = self.firmware.source_at(self.program, self.model, location)
            place = str(source or self.program.describe(location))
            if (kind, place) not in self.tallies:
                subject = self.program.identify(int(own[0]["address"]), self.model.peek)
                self.tallies[kind, place] = _Tally(own[0].copy(), source, subject)
            self.tallies[kind, place].add(own)

    def _is_set_up(self, tally: _Tally) -> bool:
        """A change of scene tears one frame, from outside any handler. One of mode spoils a few."""
        first = tally.first
        if first["kind"] == Kind.ODD_FRAME:
            return self.firmware.owns(first["instruction"]) and tally.count < FRAMES_OF_NEW_MODES
        is_once = first["kind"] == Kind.TORN_LINE and first["frame"] == tally.last_frame
        return bool(is_once and tally.details and not tally.details.max)

    def _hazard(self, kind: Kind, place: str, tally: _Tally) -> Hazard:
        nature = NATURES[kind]
        first = [int(tally.first[name]) for name in ("address", "frame", "line", "line_clock")]
        return Hazard(
            nature.name,
            tally.count,
            tally.source,
            place,
            self._fault(nature.fault, tally),
            nature.remedy,
            tally.details if kind in _LOST else None,
            frozenset(tally.lines),
            *first,
        )

    def _fault(self, template: str, tally: _Tally) -> str:
        model, program = self.model, self.program
        address, value = int(tally.first["address"]), int(tally.first["value"])
        changed = [name for bit, name in enumerate(model.kept_registers) if tally.bits >> bit & 1]
        words: dict[str, Callable[[], object]] = {
            "late": lambda: tally.details,
            "lines": lambda: tally.details,
            "register": lambda: model.register_name(address) or f"${address:04X}",
            "handler": lambda: program.label_at(tally.subject) or program.describe(tally.subject),
            "changed": lambda: ", ".join(changed),
            "source": lambda: model.interrupt_sources[value],
            "stack_operation": lambda: "push" if value else "pull",
            "address": lambda: program.describe(tally.subject),
            "content": lambda: "data" if value == DATA else "RAM that nothing had written",
        }
        return re.sub(r"{(\w+)}", lambda name: str(words[name[1]]()), template)


def is_intended(source: Origin | None, kind: str) -> bool:
    """The comment may be on the line, or on the call of a macro that holds it."""
    for origin in [source, *(link.site for link in source.chain())] if source else []:
        if match := _INTENDED.search(origin.text):
            named = set(re.findall(r"[\w-]+", match[1])) & {each.name for each in NATURES.values()}
            if not named or kind in named:
                return True
    return False
