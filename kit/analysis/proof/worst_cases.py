"""How much later than the run saw it each of a handler's writes can come, and why.

The run shows that a write may come so many cycles after its request. The source shows how many it
can take at the worst. A wait for the beam starts both counts again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from beamkit_asm.bounds.code import UnboundedError
from beamkit_asm.bounds.worst_paths import Arrival, CountingRules, Paths
from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from kit.analysis.proof.accesses import halts
from kit.analysis.proof.blocking import Blocking
from kit.analysis.proof.interrupt import Interrupt, grouped
from kit.analysis.proof.observations import Deadline, Observation, observations_of
from kit.analysis.proof.verdict import Delay, Findings, Remark, total_of
from kit.analysis.slack.result import Fault

FIRST_SCREEN_ADDRESS = 0x200  # no machine shows what is below
UNKNOWN_PATH = "the run reached this line by a path that the source does not show"
CALLS_SYSTEM = "this calls the operating system, which takes an unknown time"


class Case(NamedTuple):
    """The worst case for one write."""

    deadline: Deadline
    observation: Observation
    delays: list[Delay]
    is_from_request: bool  # no wait has come between
    gain: int  # the most cycles by which it can come sooner than the run saw it

    @property
    def excess(self) -> int:
        return max(0, total_of(self.delays))


class TimerStart(NamedTuple):
    delays: list[Delay]
    gain: int
    is_held: bool  # a hold at the label delays it too


class WorstCases:
    """`findings` gathers the doubts and assumptions that are met on the way."""

    def __init__(self, blocking: Blocking, label: Location) -> None:
        """`label` is the one whose slack was measured."""
        self.label = label
        self.blocking, self.log, self.program = blocking, blocking.log, blocking.program
        self.findings = Findings()
        self._picture = frozenset(blocking.accesses.mirrored(chain(*blocking.facts.picture)))
        self._picture |= self.log.display.shown
        self._timed = self._picture.union(*map(blocking.timers.start_addresses, self.log.by_source))

    def doubt(self, source: Origin | None, text: str) -> None:
        self.findings.doubts.append(Remark(source, text))

    def origin(self, location: Location | None) -> Origin | None:
        return self.program.source_at(location) if location else None

    def of(
        self,
        interrupts: Sequence[Interrupt],
        label: Location,
        fault: Fault | Literal[False] | None,
    ) -> list[Case]:
        """For interrupts of one source and one handler. Raises UnboundedError.

        `fault` ends the label's slack. Unless a write explains that, or it is False, the handler's
        end has a deadline too.
        """
        source, seen = interrupts[0].source, self._own_observations(interrupts, label)
        writes = {each: observation for each, observation in seen.items() if each.location}
        needs_end = fault is not False and not self._explains(writes, fault)
        goals = None if needs_end else [each.location for each in writes if each.location]
        before = self._before(interrupts)
        paths = self._paths(interrupts, label, goals, before.cycles, 0)
        nested = self.blocking.nested_in(source, interrupts, paths.unmasks)
        if nested.cycles:
            paths = self._paths(interrupts, label, goals, before.cycles, nested.cycles)
        self.findings += (before + nested).without_delays()
        self._check_writes(paths, source)
        arrivals = {
            Deadline(at.location, waits): way for (at, waits), way in paths.arrivals.items()
        }
        self._check_waits(arrivals, seen)
        cases = []
        for deadline, observation in (seen if needs_end else writes).items():
            place = deadline.location or label
            worst = arrivals.get(deadline) if deadline.location else paths.end
            if worst is None:
                self.doubt(self.origin(place), UNKNOWN_PATH)
                continue
            is_direct = not deadline.waits and not _waits_before(label, interrupts)
            known = (before + nested).delays if is_direct else nested.delays
            delays = self._explained(worst, observation, known, interrupts, place)
            delays += self._overshoots(deadline, arrivals, seen)
            gain = max(observation.earliest.values()) - worst.least
            case = Case(deadline, observation, delays, is_direct, gain)
            cases.append(self._with_longer_drawing(case, interrupts))
        return cases

    def _own_observations(
        self, interrupts: Sequence[Interrupt], label: Location
    ) -> dict[Deadline, Observation]:
        """Without the operating system's writes and waits."""
        owns = self.log.recording.firmware.owns
        found = observations_of(interrupts, label, self._timed).items()
        return {at: each for at, each in found if not (at.location and owns(at.location))}

    def _with_longer_drawing(self, case: Case, interrupts: Sequence[Interrupt]) -> Case:
        """If a Game Boy's line takes longer to draw, a write may be delayed, or come too soon."""
        if self._follows_drawing(case.deadline, interrupts):
            return case._replace(delays=case.delays + self.blocking.lengthenings)
        if any(map(self._is_after_drawing_starts, case.observation.beams)):
            return case._replace(gain=case.gain + total_of(self.blocking.lengthenings))
        return case

    def _overshoots(
        self,
        deadline: Deadline,
        arrivals: Mapping[Deadline, Arrival],
        seen: Mapping[Deadline, Observation],
    ) -> list[Delay]:
        """A poll that is reached after it would have ended does not make up for the delay."""
        text = "this wait may begin after the moment that it waits for"
        return [
            Delay(arrivals[poll].cycles - observation.release, self.origin(poll.location), text)
            for poll, observation in seen.items()
            if poll.location in self.log.polls and poll.waits == deadline.waits - 1
            if poll in arrivals and arrivals[poll].cycles > observation.release
        ]

    def _idle_polls(self, interrupts: Sequence[Interrupt]) -> dict[Location, int]:
        """The polls that the run passed at once. The slack shows for how long that would hold."""
        beam = self.program.memory_map.polled
        reads = {at.location for each in interrupts for at in each.accesses if at.address in beam}
        return dict.fromkeys(filter(self.blocking.paths.is_poll, reads), 0)

    def _follows_drawing(self, deadline: Deadline, interrupts: Sequence[Interrupt]) -> bool:
        """Whether its time is counted from the end of a line's drawing, for all that is known."""
        waits = [at.beam for each in interrupts for at in each.accesses if at.is_wait]
        drawn = self.blocking.facts.drawn_lines
        if deadline.waits:
            return any(line in drawn for line, _ in waits)
        return any(self._is_after_drawing_starts(each.request.beam) for each in interrupts)

    def _is_after_drawing_starts(self, beam: tuple[int, int]) -> bool:
        facts = self.blocking.facts
        return beam[0] in facts.drawn_lines and beam[1] >= facts.drawing_start

    def _explains(self, writes: Mapping[Deadline, Observation], fault: Fault | None) -> bool:
        """Whether one of these writes causes the fault, or another handler's whose timer this
        starts.
        """
        places = {each.location for each in writes}
        if any(each.addresses & (self._timed - self._picture) for each in writes.values()):
            places |= {at.location for each in self.log.interrupts for at in each.accesses}
        return bool(fault and fault.source and fault.source in map(self.origin, places))

    def _before(self, interrupts: Sequence[Interrupt]) -> Findings:
        before = self.blocking.before(interrupts[0].source)
        if lead := max(each.lead for each in interrupts):
            text = (
                f"the operating system reaches the handler within {lead:,} cycles, as it did here"
            )
            before += Findings(
                [Delay(lead, None, "the system", is_rare=False)], [], [Remark(None, text)]
            )
        return before

    def _explained(
        self,
        worst: Arrival,
        observation: Observation,
        known: Sequence[Delay],
        interrupts: Sequence[Interrupt],
        place: Location,
    ) -> list[Delay]:
        """The excess over the run, shared out among its causes."""
        excess = worst.cycles - observation.cycles
        delays = [each for each in known if each.is_rare]
        if usual := total_of(known) - total_of(delays):
            least = min(each.waited + each.lead for each in interrupts)
            cycles = min(usual - least, excess - total_of(delays))
            delays.append(
                Delay(max(cycles, 0), None, "the CPU may have to finish a long instruction first")
            )
        unseen = worst.first_outside(self.log.handler_code)
        text = "a path that the run never took" if unseen else "the slowest path to this line"
        return [*delays, Delay(excess - total_of(delays), unseen or self.origin(place), text)]

    def _paths(
        self,
        interrupts: Sequence[Interrupt],
        label: Location,
        goals: Collection[Location] | None,
        start: int,
        nested: int,
    ) -> Paths:
        """The paths to the handler's end, or only to `goals` if the end has no bound."""
        paths, entry = self.blocking.paths, interrupts[0].entry
        waits = {at.location: nested for each in interrupts for at in each.accesses if at.is_wait}
        avoided = self.blocking.lengths.other_branches(interrupts[0].source)
        polls = (self._idle_polls(interrupts) if label == self.label else {}) | self.log.polls
        soonest = self.log.model.cpu.shortest_interrupt_entry + min(at.lead for at in interrupts)
        rules = CountingRules(self.blocking.stalls.stretch, polls, waits, start + nested, avoided)
        rules = rules._replace(
            least_surcharge=self.blocking.stalls.least_stretch, soonest_start=soonest
        )
        if entry and entry != label:
            way = self._lead_in(entry, label, rules)
            rules = rules._replace(start=way.cycles, soonest_start=way.least)
        try:
            whole = paths.through(label, rules)
            if goals is None or not whole.system_calls:
                return whole
        except UnboundedError:
            if goals is None:
                raise
        return paths.towards(label, rules, goals, self._timed)

    def _lead_in(self, entry: Location, label: Location, rules: CountingRules) -> Arrival:
        paths = self.blocking.paths.towards(entry, rules, [label])
        self.findings.doubts += [Remark(each, CALLS_SYSTEM) for each in paths.system_calls]
        found = {waits: way for (at, waits), way in paths.arrivals.items() if at.location == label}
        if len(found) != 1:
            reason = "no single path is known from the handler's start to this label"
            raise UnboundedError(reason, self.origin(label))
        self._check_writes(paths, None)
        return next(iter(found.values()))

    def _check_waits(self, arrivals: Collection[Deadline], seen: Collection[Deadline]) -> None:
        most: dict[Location | None, int] = defaultdict(int)
        for location, waits in seen:
            most[location] = max(most[location], waits)
        for location, waits in arrivals:
            if location in most and waits > most[location]:
                self.doubt(
                    self.origin(location),
                    "the handler may wait more times before this line than it did in the run",
                )

    def _check_writes(self, paths: Paths, source: int | None) -> None:
        """Doubt whatever a path may do that has no measured deadline."""
        ran, chips = self.log.handler_code, frozenset().union(*self.program.memory_map.chips)
        self.findings.assumed += [Remark(*each) for each in paths.assumed]
        self.findings.doubts += [Remark(each, CALLS_SYSTEM) for each in paths.system_calls]
        for each in paths.instructions:
            if halts(each) and each.location not in ran:
                self.doubt(each.origin, "the run never halted here, so the wait is not known")
        for each in paths.varying_polls:
            self.doubt(each.origin, "what this waits for may vary, so the wait is not known")
        to_ram = []
        for store, addresses in paths.writes.items():
            is_timed = addresses is None or not self._timed.isdisjoint(addresses)
            if is_timed and store.location not in ran:
                self.doubt(
                    store.origin, "the run never made this write, so it has no known deadline"
                )
            elif addresses is None or max(addresses - chips, default=0) >= FIRST_SCREEN_ADDRESS:
                to_ram.append(store.origin)
        text = "writes to RAM outside the usual screen memory, like this one, have no deadline"
        self.findings.assumed += [Remark(each, text) for each in to_ram[:1]]
        is_visible = any(not self._picture.isdisjoint(each or ()) for each in paths.writes.values())
        if source is not None and is_visible and not self.blocking.timers.is_locked(source):
            name = self.log.name(source)
            self.doubt(None, f"'{name}' is not locked to the beam, so it may come on any line")

    def timer_starts(
        self, source: int, label: Location, followers: frozenset[int] = frozenset()
    ) -> Iterator[TimerStart]:
        """Each start of a timer on which an interrupt depends."""
        addresses = self.blocking.timers.start_addresses(source)
        for address in addresses & self.log.main_writes.keys():
            text = "the main program starts the handler's timer here, at an unknown time"
            self.doubt(self.origin(self.log.main_writes[address]), text)
        for interrupts in grouped(
            [each for each in self.log.interrupts if each.writes_to(addresses)]
        ):
            starter, entry = interrupts[0].source, interrupts[0].entry
            firsts = [(each.arrival_at(label), each.writes_to(addresses)[0]) for each in interrupts]
            is_held = all(at is not None and at <= write.first for at, write in firsts)
            if not entry or any(
                self.log.recording.firmware.owns(write.location) for _, write in firsts
            ):
                self.doubt(None, "the operating system starts the handler's timer")
                continue
            cases = self.of(interrupts, entry, False)
            cases = [each for each in cases if each.observation.addresses & addresses]
            worst = max(cases, key=lambda each: each.excess, default=None)
            when = f", which delays the '{self.log.name(starter)}' handler's start of the timer"
            yield TimerStart(
                [each._replace(text=each.text + when) for each in (worst.delays if worst else ())],
                max((each.gain for each in cases), default=0),
                is_held,
            )
            if starter not in followers | {source}:
                yield from self.timer_starts(starter, label, followers | {source})
            elif not is_held:
                self.doubt(
                    self.origin(firsts[0][1].location),
                    "each interrupt starts the timer for the next one here, so their delays add up",
                )


def _waits_before(label: Location, interrupts: Sequence[Interrupt]) -> bool:
    return all(
        any(at.is_wait and at.first < (each.arrival_at(label) or 0) for at in each.accesses)
        for each in interrupts
    )
