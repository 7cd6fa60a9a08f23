"""Compares each write's worst case with the slack that was measured for it, and gives a verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from beamkit_asm.bounds.code import UnboundedError
from beamkit_asm.diagnostics import count
from beamkit_asm.location import Location
from kit.analysis.hazards.hazard import Hazard
from kit.analysis.proof.blocking import Blocking
from kit.analysis.proof.interrupt import Interrupt, grouped
from kit.analysis.proof.verdict import Remark, Verdict, total_of, unknown
from kit.analysis.proof.worst_cases import Case, TimerStart, WorstCases
from kit.analysis.slack.result import VISIBLE_KINDS, Margin

MOST_MEASURED_PLACES = 4  # places in one handler, besides its label, at which the slack is measured
ALWAYS_ASSUMED = (
    "the handlers always run in the order, and at the beam positions, that this run showed",
    "no other picture gives a write an earlier deadline than the pictures in this run do",
    "every annotation is true, and only pushes and calls write to the stack",
)
UNCHECKED_SHIFTS = "the timing shifts that were not checked are harmless too (see --thorough)"


class _Outcome(NamedTuple):
    case: Case
    margin: Margin

    @property
    def spare(self) -> int:
        return self.margin.cycles - self.case.excess

    @property
    def is_late(self) -> bool:
        """Late only if the slack ended at the handler's own fault, not at a limit of the search."""
        fault = self.margin.fault
        return self.spare < 0 and bool(fault and (fault.source or fault.kind != "picture"))


class Prover:
    def __init__(
        self,
        blocking: Blocking,
        label: Location,
        later_at: Callable[[Location], Margin],
        sooner_at: Callable[[Location], Margin],
    ) -> None:
        """`later_at` and `sooner_at` measure a place's slack in each direction."""
        self._sooner_at = cache(sooner_at)
        self.log, self.label, self._later_at = blocking.log, label, later_at
        self.cases = WorstCases(blocking, label)
        self._margins = {label: later_at(label)}

    def verdict(self, hazards: Sequence[Hazard]) -> Verdict:
        """`hazards` are the run's own."""
        own = [each for each in self.log.interrupts if each.arrival_at(self.label) is not None]
        self._check_hazards(hazards, own)
        if self.cases.findings.doubts:  # its slack is then only that of a picture which is wrong
            return unknown(*self.cases.findings.doubts)
        outcomes = [each for group in grouped(own) for each in self._outcomes(group)]
        late = [each for each in outcomes if each.is_late]
        worst = min(late or outcomes, key=lambda each: each.spare, default=None)
        if worst is None and not self.cases.findings.doubts:
            self.cases.doubt(None, "the run has no whole interrupt that reaches this label")
        elif worst and worst.spare < 0 and not late:
            excess, known = count(worst.case.excess, "cycle"), worst.margin.cycles
            text = f"this can come {excess} later, but only {known:,} were shown to be harmless"
            self.cases.doubt(self.cases.origin(worst.case.deadline.location or self.label), text)
        doubts = tuple(dict.fromkeys(self.cases.findings.doubts))
        delays = tuple(each for each in (worst.case.delays if worst else ()) if each.cycles > 0)
        speed = self.log.model.state.speed
        if worst and late:
            cause = max(delays, key=lambda each: (bool(each.source), each.cycles))
            return Verdict(
                "late", -(worst.spare >> speed), cause.source, cause.text, delays, doubts
            )
        if doubts or not worst:
            return unknown(*doubts, delays=delays)
        return Verdict(
            "safe",
            worst.spare >> speed,
            None,
            "",
            delays,
            (),
            tuple({str(each): each for each in self._assumed()}.values()),
        )

    def _check_hazards(self, hazards: Sequence[Hazard], interrupts: Sequence[Interrupt]) -> None:
        lines = {
            self.cases.origin(at)
            for at in {at.location for each in interrupts for at in each.accesses}
        }
        for hazard in hazards:
            if hazard.kind == "overrun" or (
                hazard.kind in VISIBLE_KINDS and hazard.source in lines
            ):
                self.cases.doubt(hazard.source, f"the run already has the hazard {hazard.kind}")

    def _assumed(self) -> Iterator[Remark]:
        yield from (Remark(None, text) for text in ALWAYS_ASSUMED)
        if not all(each.is_fully_checked for each in self._margins.values()):
            yield Remark(None, UNCHECKED_SHIFTS)
        yield from self.cases.findings.assumed

    def _outcomes(self, interrupts: Sequence[Interrupt]) -> Iterator[_Outcome]:
        try:
            cases = self.cases.of(interrupts, self.label, self._margins[self.label].fault)
            starts = list(self.cases.timer_starts(interrupts[0].source, self.label))
        except UnboundedError as error:
            self.cases.doubt(error.source, f"the handler's time has no bound: {error.reason}")
            return
        for case in cases:
            each = self._with_timer(case, starts) if case.is_from_request else case
            self._check_gain(each)
            if (each.excess or not each.deadline.waits) and (margin := self._margin_for(each)):
                yield _Outcome(each, margin)

    def _check_gain(self, case: Case) -> None:
        """A shorter path, or a shorter wait for the CPU, must not bring a write too soon."""
        place = case.deadline.location
        if not place or case.gain <= 0 or self.cases.findings.doubts:
            return
        margin = self._sooner_at(self.label if case.is_from_request else place)
        if case.gain > margin.cycles:
            gain, known = count(case.gain, "cycle"), margin.cycles
            text = f"this can come {gain} sooner, but only {known:,} were shown to be harmless"
            self.cases.doubt(self.cases.origin(place), text)

    def _with_timer(self, case: Case, starts: Sequence[TimerStart]) -> Case:
        """Add the delays of the handlers that start this one's timer.

        Where such a start follows the label, the measured slack delayed it too, so only the worst
        of those counts.
        """
        added = [each for delays, _, is_held in starts if not is_held for each in delays]
        links = [case.delays, *(delays for delays, _, is_held in starts if is_held)]
        if len(links) > 1:
            case = case._replace(observation=replace(case.observation, follows={self.label}))
        gain = case.gain + sum(each.gain for each in starts)
        return case._replace(delays=[*max(links, key=total_of), *added], gain=gain)

    def _margin_for(self, case: Case) -> Margin | None:
        """The best slack for a write, measured at the write itself if the label's is not enough.

        The label's slack may be set by an earlier write, and says nothing of what follows a wait.
        """
        place, places = case.deadline.location, case.observation.follows

        def best() -> Margin | None:
            known = [self._margins[each] for each in places & self._margins.keys()]
            return max(known, key=lambda each: each.cycles, default=None)

        if (margin := best()) and margin.cycles >= case.excess:
            return margin
        is_own_limit = margin and margin.fault and margin.fault.source == self.cases.origin(place)
        if place and place in places and place not in self._margins and not is_own_limit:
            if len(self._margins) > MOST_MEASURED_PLACES:
                self.cases.doubt(
                    self.cases.origin(place), "too many writes have their own deadlines"
                )
                return None
            self._margins[place] = self._later_at(place)
        if not best():
            self.cases.doubt(None, "the handler's slack after its last wait could not be measured")
        return best()
