"""All that can come between a request and the first instruction of its interrupt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

import numpy as np

from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.values import Values
from beamkit_asm.bounds.worst_paths import MASKS, Course, Paths, WorstPaths, mnemonic_of
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_asm.source import Origin
from kit.analysis.handlers import Handler, name_of
from kit.analysis.proof.accesses import Accesses, halts
from kit.analysis.proof.departures import departures
from kit.analysis.proof.interference import Interference
from kit.analysis.proof.steering import Steering
from kit.analysis.proof.survey import Interrupt, Survey
from kit.analysis.proof.verdict import Delay, Findings, Remark
from kit.analysis.slack.measure import frame_clocks

STACK_BYTES = 64  # that are searched for the calls which are still open
MOST_STEPS = 100_000  # instructions that one proof follows, which take a few seconds
LATE_INTERRUPT = "late-interrupt"  # what an `@intended` accepts


@dataclass
class Length:
    """How long one source's interrupts can keep the CPU."""

    name: str
    origin: Origin | None
    cycles: int
    extras: list[int]  # for each that the run had, how many cycles more it could have taken
    findings: Findings
    paths: list[Paths | None]  # of each of its handlers, if that has a bound


class Blocking:
    def __init__(self, survey: Survey, handlers: Sequence[Handler], paths: WorstPaths) -> None:
        self.survey, self.handlers, self.model = survey, handlers, survey.model
        self.firmware, self.facts = survey.recording.firmware, survey.model.interrupt_facts
        self.program = self.firmware.code.program
        self.paths = paths
        self.accesses = Accesses(self.paths.facts, self.model)
        self.by_source: dict[int, list[Interrupt]] = defaultdict(list)
        for each in survey.interrupts:
            self.by_source[each.source].append(each)
        self.length, self.starters = cache(self._length), cache(self._starters)
        self._interference, self._steering = cache(self._interfering), cache(self._steered)
        self._steps, self._stretch = 0, cache(self._stretch_of)
        self._overlapping: set[int] = set()  # the sources whose overlaps are being worked out

    def name(self, source: int) -> str:
        return self.model.interrupt_sources[source]

    def stretch(self, instruction: Instruction) -> int:
        """It is asked at each step of every path, and so keeps the count of those."""
        self._steps += 1
        if self._steps > MOST_STEPS:
            reason = f"the proof gave up here, after following {MOST_STEPS:,} instructions"
            raise UnboundedError(reason, instruction.origin)
        return self._stretch(instruction)

    def _stretch_of(self, instruction: Instruction) -> int:
        """An instruction that changes memory in place has three accesses to it.

        A pointer may lead to a slow chip.
        """
        is_slow = any(instruction.operand in each for each in self.facts.slow)
        is_slow &= instruction.opcode.size == 3
        is_slow |= len(self.paths.facts.cpu.variables_of(instruction)) == 2
        is_slow &= instruction.flow is Flow.NEXT
        return is_slow * self.facts.most_stretch * (3 if instruction.opcode.cycles > 5 else 1)

    def least_stretch(self, instruction: Instruction) -> int:
        is_exact = self.paths.facts.cpu.variables_of(instruction) == (instruction.operand,)
        return int(is_exact and self._stretch(instruction) > 0)

    def _stretch_or_wait(self, instruction: Instruction) -> int:
        return self.stretch(instruction) + self._line_clocks * self._waits_for_line(instruction)

    def _waits_for_line(self, instruction: Instruction) -> bool:
        return self.accesses.writes(instruction, self._line_wait_addresses)

    @cached_property
    def _line_wait_addresses(self) -> Set[int]:
        return frozenset(self.facts.line_waits)

    @property
    def _line_clocks(self) -> int:
        return self.model.video.raster.line_clocks if self.model.video else 0

    def before(self, source: int) -> Findings:
        """The worst, with the CPU's own way into the interrupt."""
        entry = self.model.cpu.longest_interrupt_entry + self.facts.most_stretch
        found = Findings([Delay(entry, None, "the CPU", is_rare=False)])
        found += self._main_program(source in self.facts.unmaskable)
        found += self._silent_sources(source) + self._interference(
            source not in self.facts.unmaskable
        )
        for other in self.by_source:
            found += self._in_the_way(other, source, found.cycles)
        waited = max(each.waited for each in self.by_source[source])
        if waited > found.cycles:
            found.delays.append(
                Delay(waited - found.cycles, None, "a longer wait that the run showed")
            )
            found.doubts.append(
                Remark(None, "the run showed a longer latency than the source explains")
            )
        return found

    @cached_property
    def _main_code(self) -> tuple[list[Instruction], list[Instruction]]:
        """What can follow from the run's second half, or from the calls that it left open."""
        model, code = self.model, self.firmware.code
        top = model.cpu.stack_top
        stack = model.read_block(top, min(top + STACK_BYTES, 0x10000))
        words = {int.from_bytes(stack[at : at + 2], "little") for at in range(len(stack) - 1)}
        places = [
            code.identify(model, word + offset & 0xFFFF) for word in words for offset in (0, 1)
        ]
        starts = map(Location.unpack, self.survey.main_code)
        return self.paths.reachable([*starts, *filter(self.paths.is_after_call, places)])

    @cached_property
    def _handler_code(self) -> list[Instruction]:
        """With where their bounds found that computed jumps lead."""
        followed = (
            each.location for paths in self._every_path if paths for each in paths.instructions
        )
        return self.paths.reachable([*self.survey.handler_code, *followed])[0]

    @cached_property
    def _every_path(self) -> list[Paths | None]:
        return [paths for source in self.by_source for paths in self.length(source).paths]

    def _dormant_code(self) -> list[Instruction]:
        """The handlers that the system's vectors lead to, and that no interrupt of the run did."""
        vectors, code = self.program.memory_map.vectors[::2], self.firmware.code
        words = (int.from_bytes(self.model.read_block(at, at + 2), "little") for at in vectors)
        starts = {code.identify(self.model, each) for each in words} - self.survey.handler_code
        return self.paths.reachable(filter(self.paths.facts.code.is_instruction, starts))[0]

    def _values_of(self, store: Instruction) -> Values:
        """A handler's paths tell more than the straight code before its store."""
        found = [each.stored.get(store) for each in self._every_path if each]
        if all(self._every_path) and any(found) and store not in self._main_stores:
            return frozenset().union(*filter(None, found))
        return self.paths.facts.every_store.value_of(store)

    @cached_property
    def _main_stores(self) -> set[Instruction]:
        return {each for each in chain(*self._main_code) if each in self.paths.facts.every_store}

    def _steered(self, is_maskable: bool) -> Steering:
        # A maskable source is in doubt already if another is enabled but never came.
        main = [*chain(*self._main_code), *([] if is_maskable else self._dormant_code())]
        code = list(self._counted(main)), list(self._counted(self._handler_code))
        return Steering(self.survey, self.accesses, code, self._values_of, is_maskable=is_maskable)

    def _interfering(self, is_maskable: bool) -> Findings:
        steering = self._steering(is_maskable)
        interference = Interference(self.survey, self.accesses, is_maskable=is_maskable)
        doubts = [*steering.doubts(), *interference.doubts_about(steering.main, steering.handlers)]
        distinct = list({each.text: each for each in reversed(doubts)}.values())
        return Findings([], distinct, list(self._assumed(steering.main, steering.handlers)))

    @cached_property
    def lengthenings(self) -> list[Delay]:
        """By how much a line's drawing may end later than it did in the run."""
        text, speed = "this may make a line take longer to draw", self.model.state.speed
        found = self._steering(True).lengthenings() if self.facts.lengthening else ()
        return [Delay(clocks << speed, store.origin, text) for store, clocks in found]

    def _assumed(
        self, main: Sequence[Instruction], handlers: Sequence[Instruction]
    ) -> Iterator[Remark]:
        counted, (certain, possible) = {*main, *handlers}, self._main_code
        text = "this line does not delay an interrupt, as its `@intended` says"
        reached = certain + possible + self._handler_code
        yield from (Remark(each.origin, text) for each in reached if each not in counted)
        if possible:
            yield Remark(None, "a jump whose target is not known goes to the start of some routine")

    def _main_program(self, is_unmaskable: bool) -> Findings:
        if not is_unmaskable:
            return self._masks
        return self._line_waits + Findings([], list(self._system_calls()))

    def _counted(self, instructions: Sequence[Instruction]) -> Iterator[Instruction]:
        is_intended = self.program.annotations.is_intended
        return (each for each in instructions if not is_intended(each.origin, LATE_INTERRUPT))

    @cached_property
    def _line_waits(self) -> Findings:
        text = "the main program stops the CPU until the line ends"
        certain, possible = (
            [*filter(self._waits_for_line, self._counted(each))] for each in self._main_code
        )
        delays = [Delay(self._line_clocks, each.origin, text) for each in certain[:1]]
        doubts = [
            Remark(each.origin, f"{text}, if it ever reaches this line") for each in possible[:1]
        ]
        return Findings(delays, [] if delays else doubts)

    @cached_property
    def _masks(self) -> Findings:
        certain, possible = self._main_code
        found, doubts = self._masked_stretches(certain)
        longest = max(
            [*found, *self._line_waits.delays], key=lambda each: each.cycles, default=None
        )
        unsure, more_doubts = self._masked_stretches(possible)
        doubts += [
            Remark(each.source, f"{each.text} for {each.cycles:,} cycles, if a jump leads there")
            for each in unsure
            if not longest or each.cycles > longest.cycles
        ]
        doubts += [*more_doubts, *self._line_waits.doubts, *self._system_calls()]
        return Findings([longest] if longest else [], doubts)

    def _masked_stretches(self, code: Sequence[Instruction]) -> tuple[list[Delay], list[Remark]]:
        delays, doubts = [], []
        for site in self._counted([each for each in code if mnemonic_of(each) in MASKS]):
            try:
                cycles = self.paths.masked(site, self._stretch_or_wait)
                delays.append(Delay(cycles, site.origin, "interrupts are masked from here"))
            except UnboundedError as error:
                text = (
                    f"interrupts are masked from here for a time that has no bound. {_why(error)}"
                )
                doubts.append(Remark(site.origin, text))
        return delays, doubts

    def _system_calls(self) -> Iterator[Remark]:
        text = "a real operating system may mask interrupts in this call, or change them"
        code = list(chain(*self._main_code))
        calls = [each for each in code if each.target and self.firmware.owns(Location(each.target))]
        yield from [Remark(each.origin, text) for each in self._counted(calls)][:1]
        others = [each for each in self._main_code[0] if each not in calls]
        yield from departures(list(self._counted(others)), self.paths)
        known = {each.location for each in self._main_code[0]}
        for location in map(Location.unpack, self.survey.main_code):
            if location not in known and not (calls and self.firmware.owns(location)):
                place = self.program.describe(location)
                yield Remark(None, f"the main program runs code that has no source, as at {place}")
                return

    def _silent_sources(self, source: int) -> Findings:
        enabled, sources = self.model.enabled_sources(), self.model.interrupt_sources
        silent = [each for each in sources if enabled >> each & 1 and each not in self.by_source]
        text = "the interrupt '{}' is enabled but never came, so its cost is not known"
        doubts = [Remark(None, text.format(self.name(each))) for each in silent]
        return Findings([], [] if source in self.facts.unmaskable else doubts)

    def _starters(self, source: int) -> set[int | None]:
        """The sources whose handlers start a timer. None is the main program."""
        addresses = self.timer_addresses(source)
        found: set[int | None] = {
            each.source for each in self.survey.interrupts if each.writes_to(addresses)
        }
        return found | ({None} if addresses & self.survey.main_writes.keys() else set())

    def timer_addresses(self, source: int) -> set[int]:
        starts = self.facts.timer_starts.get(source, ())
        return self.accesses.mirrored(starts)

    def is_locked(self, source: int, followers: frozenset[int] = frozenset()) -> bool:
        """Whether it comes at the same places in the picture for ever, but for its jitter."""
        if source in self.facts.beam_sources:
            return True
        if starters := self.starters(source):
            others = starters - followers - {source}
            return bool(others) and all(
                each is not None and self.is_locked(each, followers | {source}) for each in others
            )
        places = [each.request.beam for each in self.by_source[source]]
        half = len(places) // 2
        is_timer = source in self.facts.timer_starts
        return is_timer and half > 1 and set(places[:half]) == set(places[half:])

    def _in_the_way(self, other: int, source: int, waited: int) -> Findings:
        """What another source's interrupts, or the last of this one's, can add."""
        is_unmaskable, length = source in self.facts.unmaskable, self.length(other)
        text = f"{length.name} may still be serving '{self.name(other)}'"
        is_in_step = other == source or (self.is_locked(other) and self.is_locked(source))
        if is_unmaskable and not self._may_wait(other):
            cycles, is_relevant = 0, False  # it interrupts the other at once
        elif is_unmaskable:
            overlap = self._overlap(other, source) if is_in_step else self._line_clocks
            cycles, is_relevant = min(overlap, self._line_clocks), True
        else:
            times = self._comings(other, self.by_source[source], waited * self.facts.slowdown)
            overlap = self._overlap(other, source) if is_in_step else 0
            cycles, is_relevant = overlap + times * length.cycles, True
        doubts = length.findings.doubts if is_relevant else []
        if other != source and not is_unmaskable:
            doubts = [*doubts, *self._about_rival(other, source, may_overlap=cycles > 0)]
        if cycles and any(each.is_approximate for each in self.by_source[other]):
            text_of_doubt = f"a real operating system's time for '{self.name(other)}' is not known"
            doubts = [*doubts, Remark(None, text_of_doubt)]
        delays = [Delay(cycles, length.origin, text)] if cycles else []
        return Findings(delays, doubts, length.findings.assumed if is_relevant else [])

    def _about_rival(self, other: int, source: int, *, may_overlap: bool) -> Iterator[Remark]:
        facts = self.facts
        if other not in facts.beam_sources and other not in facts.timer_starts:
            yield Remark(None, f"nothing limits how often '{self.name(other)}' may come")
        clearing = self.accesses.mirrored(facts.clearing.get(source, ()))
        flags = self.accesses.mirrored(facts.flags)
        accesses = chain(*(each.accesses for each in self.by_source[other] if may_overlap))
        distinct = {(at.location, at.address, at.value is not None) for at in accesses}
        for location, address, is_write in sorted(distinct):
            store = self.paths.facts.code.at(location) if is_write and address in flags else None
            values = self._values_of(store) if store else ()
            if address in clearing or any((at & facts.flag_bits).bit_count() != 1 for at in values):
                text = f"this may clear a pending request for '{self.name(source)}'"
                yield Remark(self.program.source_at(location), text)

    def _may_wait(self, source: int) -> bool:
        """Whether its handlers can stop the CPU until a line ends."""
        packed = {at for each in self.by_source[source] for at in set(each.locations.tolist())}
        certain, possible = self.paths.reachable(map(Location.unpack, packed))
        has_waited = any(at.is_wait for each in self.by_source[source] for at in each.accesses)
        return has_waited or any(map(self._waits_for_line, certain + possible))

    def nested_in(self, source: int, interrupts: Sequence[Interrupt], unmasks: bool) -> Findings:
        """The interrupts that can break into one."""
        found, own = Findings(), set(map(id, interrupts))
        extras = zip(self.by_source[source], self.length(source).extras, strict=True)
        extra = max(each for interrupt, each in extras if id(interrupt) in own)
        extra += self.before(source).cycles
        span = max(each.end - each.request.clock for each in interrupts)
        for other in self.by_source:
            if unmasks or other in self.facts.unmaskable:
                length = self.length(other)
                times = self._comings(other, interrupts, span + extra * self.facts.slowdown)
                text = f"{length.name} may interrupt the handler, to serve '{self.name(other)}'"
                if times:
                    delay = Delay(times * length.cycles, length.origin, text)
                    found += Findings([delay], length.findings.doubts, length.findings.assumed)
        return found

    def _comings(self, other: int, interrupts: Sequence[Interrupt], clocks: int) -> int:
        """The most times that a source may come in so long after one of some requests."""
        source = interrupts[0].source
        theirs = np.array([each.request.clock for each in self.by_source[other]])
        if not (self.is_locked(other) and self.is_locked(source)) and other != source:
            period = int(np.diff(theirs).min(initial=frame_clocks(self.model)))
            return 1 + clocks // max(period, 1)
        ours = np.array([each.request.clock for each in interrupts])
        return int(
            (theirs.searchsorted(ours + clocks, "right") - theirs.searchsorted(ours, "right")).max()
        )

    def _overlap(self, other: int, source: int) -> int:
        """The most by which the other's interrupt may outlast a later request."""
        wait = (
            self.model.cpu.longest_interrupt_entry
            + self._main_program(other in self.facts.unmaskable).cycles
        )
        if other not in self._overlapping and other != source:
            self._overlapping.add(other)
            wait = self.before(other).cycles
            self._overlapping.remove(other)
        theirs, slowdown = self.by_source[other], self.facts.slowdown
        extras = zip(theirs, self.length(other).extras, strict=True)
        ends = np.array(
            [each.end + (max(0, wait - each.waited) + extra) * slowdown for each, extra in extras]
        )
        requests = np.array([each.request.clock for each in theirs])
        ours = np.array([each.request.clock for each in self.by_source[source]])
        last = requests.searchsorted(ours, "left" if other == source else "right") - 1
        overlap = int((ends[last] - ours)[last >= 0].max(initial=0))
        return min(overlap << self.model.state.speed, self.length(other).cycles)

    def _length(self, source: int) -> Length:
        interrupts = self.by_source[source]
        extras, findings = [], Findings()
        starts = [each.entry for each in interrupts]
        bounds = {at: self._whole(at, source, findings) for at in set(starts) if at}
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
        waits = [sum(at.is_wait for at in each.accesses) * self._line_clocks for each in interrupts]
        cycles = entry + max(
            map(sum, zip([each.cycles for each in interrupts], extras, waits, strict=True))
        )
        branches = [
            each.location
            for each in self.handlers
            if each.within and each.timing.interrupts == {self.name(source)}
        ]
        start = next(filter(None, [*branches, *starts]), None)
        name = name_of(start, self.program, self.model) if start else "the operating system"
        origin = self.program.source_at(start) if start else None
        return Length(name, origin, cycles, extras, findings, list(bounds.values()))

    def other_branches(self, source: int) -> set[Location]:
        """Where a handler goes only to serve another source."""
        own = self.by_source[source]
        branches = {each.location for each in self.handlers if each.within}
        return {at for at in branches if all(each.arrival_at(at) is None for each in own)}

    def _whole(self, start: Location, source: int, findings: Findings) -> Paths | None:
        name = name_of(start, self.program, self.model)
        course = Course(self.stretch, self.survey.polls, avoided=self.other_branches(source))
        try:
            paths = self.paths.through(start, course)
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
            if each.location not in self.survey.handler_code
            if halts(each) or self._waits_for_line(each)
        ]
        return paths


def _why(error: UnboundedError) -> str:
    return f"At {error.source}, {error.reason}" if error.source else error.reason.capitalize()
