"""All that can delay an interrupt: the main program, other handlers and the CPU itself."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain

import numpy as np

from beamkit_asm.bounds.worst_paths import WorstPaths
from beamkit_asm.location import Location
from kit.analysis.handlers import Handler
from kit.analysis.proof.accesses import Accesses
from kit.analysis.proof.handler_lengths import HandlerLengths
from kit.analysis.proof.interference import Interference
from kit.analysis.proof.interrupt import Interrupt
from kit.analysis.proof.interrupt_log import InterruptLog
from kit.analysis.proof.main_delays import MainProgramDelays
from kit.analysis.proof.reachable import ReachableCode
from kit.analysis.proof.stalls import Stalls
from kit.analysis.proof.store_checks import StoreChecker
from kit.analysis.proof.timers import Timers
from kit.analysis.proof.verdict import Delay, Findings, Remark
from kit.analysis.slack.measure import frame_clocks


class Blocking:
    def __init__(self, log: InterruptLog, handlers: Sequence[Handler], paths: WorstPaths) -> None:
        self.log, self.paths, self.model = log, paths, log.model
        self.program, self.facts = log.recording.program, log.model.interrupt_facts
        self.accesses = Accesses(paths.summary, self.model)
        self.stalls, self.timers = Stalls(self.accesses, self.model), Timers(log, self.accesses)
        self.lengths = HandlerLengths(log, handlers, paths, self.stalls)
        self.code = ReachableCode(log, paths, self.lengths)
        self.main_delays = MainProgramDelays(self.code, self.stalls)
        self._interference, self._stores = cache(self._interfering), cache(self._store_checker)
        self._overlapping: set[int] = set()  # the sources whose overlaps are being worked out

    def before(self, source: int) -> Findings:
        """The longest wait from a request to the first instruction of its interrupt."""
        entry = self.model.cpu.longest_interrupt_entry + self.facts.most_stretch
        found = Findings([Delay(entry, None, "the CPU", is_rare=False)])
        is_maskable = source not in self.facts.unmaskable
        found += self.main_delays.of(is_unmaskable=not is_maskable)
        found += self._silent_sources(source) + self._interference(is_maskable)
        for other in self.log.by_source:
            found += self._delay_by(other, source, found.cycles)
        waited = max(each.waited for each in self.log.by_source[source])
        if waited > found.cycles:
            found.delays.append(
                Delay(waited - found.cycles, None, "a longer wait that the run showed")
            )
            found.doubts.append(
                Remark(None, "the run showed a longer latency than the source explains")
            )
        return found

    def _store_checker(self, is_maskable: bool) -> StoreChecker:
        # A maskable source is in doubt already if another is enabled but never came.
        main = [*chain(*self.code.main), *([] if is_maskable else self.code.unused_handlers())]
        code = list(self.code.not_intended(main)), list(self.code.not_intended(self.code.handlers))
        return StoreChecker(
            self.log, self.accesses, code, self.code.values_of, is_maskable=is_maskable
        )

    def _interfering(self, is_maskable: bool) -> Findings:
        stores = self._stores(is_maskable)
        interference = Interference(self.log, self.accesses, is_maskable=is_maskable)
        doubts = [*stores.doubts(), *interference.doubts_about(stores.main, stores.handlers)]
        distinct = list({each.text: each for each in reversed(doubts)}.values())
        return Findings([], distinct, list(self.code.assumptions(stores.main, stores.handlers)))

    @cached_property
    def lengthenings(self) -> list[Delay]:
        """By how much a line's drawing may end later than it did in the run."""
        text, speed = "this may make a line take longer to draw", self.model.state.speed
        found = self._stores(True).lengthenings() if self.facts.lengthening else ()
        return [Delay(clocks << speed, store.origin, text) for store, clocks in found]

    def _silent_sources(self, source: int) -> Findings:
        enabled, sources = self.model.enabled_sources(), self.model.interrupt_sources
        silent = [
            each for each in sources if enabled >> each & 1 and each not in self.log.by_source
        ]
        text = "the interrupt '{}' is enabled but never came, so its cost is not known"
        doubts = [Remark(None, text.format(self.log.name(each))) for each in silent]
        return Findings([], [] if source in self.facts.unmaskable else doubts)

    def _delay_by(self, other: int, source: int, waited: int) -> Findings:
        """What another source's interrupts, or this source's previous one, can add to the wait."""
        is_unmaskable, length = source in self.facts.unmaskable, self.lengths.of(other)
        text = f"{length.name} may still be serving '{self.log.name(other)}'"
        is_in_step = other == source or (
            self.timers.is_locked(other) and self.timers.is_locked(source)
        )
        if is_unmaskable and not self._may_wait(other):
            cycles, is_relevant = 0, False  # it interrupts the other at once
        elif is_unmaskable:
            overlap = self._overlap(other, source) if is_in_step else self.stalls.line_clocks
            cycles, is_relevant = min(overlap, self.stalls.line_clocks), True
        else:
            times = self._most_requests(
                other, self.log.by_source[source], waited * self.facts.slowdown
            )
            overlap = self._overlap(other, source) if is_in_step else 0
            cycles, is_relevant = overlap + times * length.cycles, True
        doubts = length.findings.doubts if is_relevant else []
        if other != source and not is_unmaskable:
            doubts = [*doubts, *self._doubts_about(other, source, may_overlap=cycles > 0)]
        if cycles and any(each.is_approximate for each in self.log.by_source[other]):
            text_of_doubt = (
                f"a real operating system's time for '{self.log.name(other)}' is not known"
            )
            doubts = [*doubts, Remark(None, text_of_doubt)]
        delays = [Delay(cycles, length.origin, text)] if cycles else []
        return Findings(delays, doubts, length.findings.assumed if is_relevant else [])

    def _doubts_about(self, other: int, source: int, *, may_overlap: bool) -> Iterator[Remark]:
        """The ways in which another source may disturb this one that have no known cost."""
        facts = self.facts
        if other not in facts.beam_sources and other not in facts.timer_starts:
            yield Remark(None, f"nothing limits how often '{self.log.name(other)}' may come")
        clearing = self.accesses.mirrored(facts.clearing.get(source, ()))
        flags = self.accesses.mirrored(facts.flags)
        accesses = chain(*(each.accesses for each in self.log.by_source[other] if may_overlap))
        distinct = {(at.location, at.address, at.value is not None) for at in accesses}
        for location, address, is_write in sorted(distinct):
            store = self.paths.summary.code.at(location) if is_write and address in flags else None
            values = self.code.values_of(store) if store else ()
            if address in clearing or any((at & facts.flag_bits).bit_count() != 1 for at in values):
                text = f"this may clear a pending request for '{self.log.name(source)}'"
                yield Remark(self.program.source_at(location), text)

    def _may_wait(self, source: int) -> bool:
        """Whether its handlers can stop the CPU until a line ends."""
        packed = {at for each in self.log.by_source[source] for at in set(each.locations.tolist())}
        certain, possible = self.paths.reachable(map(Location.unpack, packed))
        has_waited = any(at.is_wait for each in self.log.by_source[source] for at in each.accesses)
        return has_waited or any(map(self.stalls.waits_for_line, certain + possible))

    def nested_in(self, source: int, interrupts: Sequence[Interrupt], unmasks: bool) -> Findings:
        """The delays from interrupts that can break into these."""
        found, own = Findings(), set(map(id, interrupts))
        extras = zip(self.log.by_source[source], self.lengths.of(source).extras, strict=True)
        extra = max(each for interrupt, each in extras if id(interrupt) in own)
        extra += self.before(source).cycles
        span = max(each.end - each.request.clock for each in interrupts)
        for other in self.log.by_source:
            if unmasks or other in self.facts.unmaskable:
                length = self.lengths.of(other)
                times = self._most_requests(other, interrupts, span + extra * self.facts.slowdown)
                text = f"{length.name} may interrupt the handler, to serve '{self.log.name(other)}'"
                if times:
                    delay = Delay(times * length.cycles, length.origin, text)
                    found += Findings([delay], length.findings.doubts, length.findings.assumed)
        return found

    def _most_requests(self, other: int, interrupts: Sequence[Interrupt], clocks: int) -> int:
        """The most requests that `other` may make within `clocks` of any of these interrupts'."""
        source = interrupts[0].source
        theirs = np.array([each.request.clock for each in self.log.by_source[other]])
        if not (self.timers.is_locked(other) and self.timers.is_locked(source)) and other != source:
            period = int(np.diff(theirs).min(initial=frame_clocks(self.model)))
            return 1 + clocks // max(period, 1)
        ours = np.array([each.request.clock for each in interrupts])
        return int(
            (theirs.searchsorted(ours + clocks, "right") - theirs.searchsorted(ours, "right")).max()
        )

    def _overlap(self, other: int, source: int) -> int:
        """The most cycles that the other's interrupt may run on for, after this one's request."""
        wait = (
            self.model.cpu.longest_interrupt_entry
            + self.main_delays.of(other in self.facts.unmaskable).cycles
        )
        if other not in self._overlapping and other != source:
            self._overlapping.add(other)
            wait = self.before(other).cycles
            self._overlapping.remove(other)
        theirs, slowdown = self.log.by_source[other], self.facts.slowdown
        extras = zip(theirs, self.lengths.of(other).extras, strict=True)
        ends = np.array(
            [each.end + (max(0, wait - each.waited) + extra) * slowdown for each, extra in extras]
        )
        requests = np.array([each.request.clock for each in theirs])
        ours = np.array([each.request.clock for each in self.log.by_source[source]])
        last = requests.searchsorted(ours, "left" if other == source else "right") - 1
        overlap = int((ends[last] - ours)[last >= 0].max(initial=0))
        return min(overlap << self.model.state.speed, self.lengths.of(other).cycles)
