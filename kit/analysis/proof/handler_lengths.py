"""The longest that each source's interrupts can keep the CPU, from their handlers' bounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from beamkit_asm.bounds.code import UnboundedError
from beamkit_asm.bounds.worst_paths import CountingRules, Paths, WorstPaths
from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from kit.analysis.handlers import Handler, name_of
from kit.analysis.proof.accesses import halts
from kit.analysis.proof.interrupt_log import InterruptLog
from kit.analysis.proof.stalls import Stalls
from kit.analysis.proof.verdict import Findings, Remark


@dataclass
class Length:
    """How long one source's interrupts can keep the CPU."""

    name: str
    origin: Origin | None
    cycles: int
    extras: list[int]  # for each that the run had, how many cycles more it could have taken
    findings: Findings
    paths: list[Paths | None]  # of each of its handlers, if that has a bound


class HandlerLengths:
    def __init__(
        self, log: InterruptLog, handlers: Sequence[Handler], paths: WorstPaths, stalls: Stalls
    ) -> None:
        self.log, self.handlers, self.paths, self.stalls = log, handlers, paths, stalls
        self.model, self.program = log.model, log.recording.program
        self.of = cache(self._length)

    @cached_property
    def every_path(self) -> list[Paths | None]:
        return [paths for source in self.log.by_source for paths in self.of(source).paths]

    def _length(self, source: int) -> Length:
        interrupts = self.log.by_source[source]
        extras, findings = [], Findings()
        starts = [each.entry for each in interrupts]
        bounds = {at: self._bound(at, source, findings) for at in set(starts) if at}
        for interrupt, start in zip(interrupts, starts, strict=True):
            paths = bounds[start] if start else None
            if not start or not paths or not paths.end:
                extras.append(0)
                continue
            own = interrupt.cycles - interrupt.system_cycles
            # Time spent polling would hide the cycles of a path that was not taken.
            own -= sum(each.last - each.first for each in interrupt.accesses)
            extras.append(max(0, paths.end.cycles - own))
        entry = self.model.cpu.longest_interrupt_entry
        waits = [
            sum(at.is_wait for at in each.accesses) * self.stalls.line_clocks for each in interrupts
        ]
        cycles = entry + max(
            map(sum, zip([each.cycles for each in interrupts], extras, waits, strict=True))
        )
        branches = [
            each.location
            for each in self.handlers
            if each.within and each.timing.interrupts == {self.log.name(source)}
        ]
        start = next(filter(None, [*branches, *starts]), None)
        name = name_of(start, self.program, self.model) if start else "the operating system"
        origin = self.program.source_at(start) if start else None
        return Length(name, origin, cycles, extras, findings, list(bounds.values()))

    def other_branches(self, source: int) -> set[Location]:
        """The branches of a shared handler that only other sources take."""
        own = self.log.by_source[source]
        branches = {each.location for each in self.handlers if each.within}
        return {at for at in branches if all(each.arrival_at(at) is None for each in own)}

    def _bound(self, start: Location, source: int, findings: Findings) -> Paths | None:
        name = name_of(start, self.program, self.model)
        rules = CountingRules(
            self.stalls.stretch, self.log.polls, avoided=self.other_branches(source)
        )
        try:
            paths = self.paths.through(start, rules)
        except UnboundedError as error:
            findings.doubts.append(Remark(error.source, f"{name} has no bound: {error.reason}"))
            return None
        findings.assumed += [Remark(*each) for each in paths.assumed]
        text = f"what {name} waits for here may vary, so the wait is not known"
        findings.doubts += [Remark(each.origin, text) for each in paths.varying_polls]
        text = f"{name} calls the operating system here, which takes an unknown time"
        findings.doubts += [Remark(each, text) for each in paths.system_calls[:1]]
        findings.doubts += [
            Remark(each.origin, f"{name} never waited here in the run, so the wait is not known")
            for each in paths.instructions
            if each.location not in self.log.handler_code
            if halts(each) or self.stalls.waits_for_line(each)
        ]
        return paths
