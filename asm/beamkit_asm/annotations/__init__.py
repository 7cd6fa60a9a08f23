"""What a source's `@cycles`, `@loop`, `@targets`, `@opcodes` and `@intended` comments claim."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from beamkit_asm.location import Location
from beamkit_asm.source import Origin

HAZARD_KINDS = (
    "lost-write",
    "lost-read",
    "dma-overrun",
    "mid-line-write",
    "register-changed",
    "bank-changed",
    "unacknowledged",
    "overrun",
    "stack-wrap",
    "unwritten-read",
    "unwritten-palette",
    "stopped",
    "data-executed",
    "frame-length",
    "broken-annotation",
    "sound-off",
    "wave-ram-busy",
    "short-pulse",
    "sound-busy",
    "fifo-empty",
    "late-interrupt",  # only a proof reports it
)


@dataclass(frozen=True)
class CycleLimit:
    location: Location  # where the activation starts
    most: int
    origin: Origin  # of the comment


@dataclass(frozen=True)
class LoopCount:
    location: Location  # of the instruction that is counted
    runs: range  # how often it may run, each time that its innermost loop is entered
    members: frozenset[Location]  # the instructions of that loop, without its callees'
    origin: Origin


@dataclass(frozen=True)
class JumpTargets:
    location: Location  # of the jump, call or return
    targets: tuple[Location | None, ...]  # None is the operating system
    origin: Origin


@dataclass(frozen=True)
class Opcodes:
    location: Location  # of the instruction that is patched
    values: frozenset[int]  # with the one that it was assembled as
    origin: Origin


@dataclass(frozen=True)
class Annotations:
    """A comment in a macro has a record for each use."""

    cycles: tuple[CycleLimit, ...] = ()
    loops: tuple[LoopCount, ...] = ()
    targets: tuple[JumpTargets, ...] = ()
    # The kinds of hazard that are accepted, by the name of a file and a line in it.
    intended: Mapping[tuple[str, int], frozenset[str]] = field(default_factory=dict)
    opcodes: tuple[Opcodes, ...] = ()

    @property
    def locations(self) -> set[Location]:
        """The instructions that a run must watch, to tell whether the claims hold."""
        starts = {each.location for each in self.cycles} | {each.location for each in self.targets}
        starts |= {each.location for each in self.opcodes}
        return starts.union(*(loop.members for loop in self.loops))

    def is_intended(self, origin: Origin | None, kind: str) -> bool:
        """The comment may be on the line, or on the call of a macro that holds it."""
        sites = origin.with_sites() if origin else []
        return any(kind in self.intended.get((site.file, site.line), ()) for site in sites)
