"""Who starts each timer, and whether an interrupt keeps step with the beam."""

from functools import cache

from kit.analysis.proof.accesses import Accesses
from kit.analysis.proof.interrupt_log import InterruptLog


class Timers:
    def __init__(self, log: InterruptLog, accesses: Accesses) -> None:
        self.log, self.accesses, self.facts = log, accesses, log.model.interrupt_facts
        self.starters = cache(self._starters)

    def _starters(self, source: int) -> set[int | None]:
        """The sources whose handlers start a timer. None is the main program."""
        addresses = self.start_addresses(source)
        found: set[int | None] = {
            each.source for each in self.log.interrupts if each.writes_to(addresses)
        }
        return found | ({None} if addresses & self.log.main_writes.keys() else set())

    def start_addresses(self, source: int) -> set[int]:
        starts = self.facts.timer_starts.get(source, ())
        return self.accesses.mirrored(starts)

    def is_locked(self, source: int, followers: frozenset[int] = frozenset()) -> bool:
        """Whether a source always comes at the same beam positions, apart from its jitter."""
        if source in self.facts.beam_sources:
            return True
        if starters := self.starters(source):
            others = starters - followers - {source}
            return bool(others) and all(
                each is not None and self.is_locked(each, followers | {source}) for each in others
            )
        places = [each.request.beam for each in self.log.by_source[source]]
        half = len(places) // 2
        is_timer = source in self.facts.timer_starts
        return is_timer and half > 1 and set(places[:half]) == set(places[half:])
