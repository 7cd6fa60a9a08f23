"""How long the main program can keep an interrupt waiting, by masking it or by a WSYNC."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from beamkit_asm.bounds.code import Instruction, UnboundedError
from beamkit_asm.bounds.worst_paths import MASKS
from beamkit_asm.location import Location
from kit.analysis.proof.exits import exits
from kit.analysis.proof.reachable import ReachableCode
from kit.analysis.proof.stalls import Stalls
from kit.analysis.proof.verdict import Delay, Findings, Remark


class MainProgramDelays:
    def __init__(self, code: ReachableCode, stalls: Stalls) -> None:
        self.code, self.stalls, self.log, self.paths = code, stalls, code.log, code.paths
        self.firmware, self.program = code.firmware, code.program

    def of(self, is_unmaskable: bool) -> Findings:
        if not is_unmaskable:
            return self._masks
        return self._line_waits + Findings([], list(self._system_calls()))

    @cached_property
    def _line_waits(self) -> Findings:
        text = "the main program stops the CPU until the line ends"
        certain, possible = (
            [*filter(self.stalls.waits_for_line, self.code.not_intended(each))]
            for each in self.code.main
        )
        delays = [Delay(self.stalls.line_clocks, each.origin, text) for each in certain[:1]]
        doubts = [
            Remark(each.origin, f"{text}, if it ever reaches this line") for each in possible[:1]
        ]
        return Findings(delays, [] if delays else doubts)

    @cached_property
    def _masks(self) -> Findings:
        certain, possible = self.code.main
        found, doubts = self._masked_sections(certain)
        longest = max(
            [*found, *self._line_waits.delays], key=lambda each: each.cycles, default=None
        )
        unsure, more_doubts = self._masked_sections(possible)
        doubts += [
            Remark(each.source, f"{each.text} for {each.cycles:,} cycles, if a jump leads there")
            for each in unsure
            if not longest or each.cycles > longest.cycles
        ]
        doubts += [*more_doubts, *self._line_waits.doubts, *self._system_calls()]
        return Findings([longest] if longest else [], doubts)

    def _masked_sections(self, code: Sequence[Instruction]) -> tuple[list[Delay], list[Remark]]:
        delays, doubts = [], []
        for site in self.code.not_intended([each for each in code if each.mnemonic in MASKS]):
            try:
                cycles = self.paths.masked(site, self.stalls.stretch_or_wait)
                delays.append(Delay(cycles, site.origin, "interrupts are masked from here"))
            except UnboundedError as error:
                text = (
                    f"interrupts are masked from here for a time that has no bound. {_why(error)}"
                )
                doubts.append(Remark(site.origin, text))
        return delays, doubts

    def _system_calls(self) -> Iterator[Remark]:
        text = "a real operating system may mask interrupts in this call, or change them"
        code = list(chain(*self.code.main))
        calls = [each for each in code if each.target and self.firmware.owns(Location(each.target))]
        yield from [Remark(each.origin, text) for each in self.code.not_intended(calls)][:1]
        others = [each for each in self.code.main[0] if each not in calls]
        yield from exits(list(self.code.not_intended(others)), self.paths)
        known = {each.location for each in self.code.main[0]}
        for location in map(Location.unpack, self.log.main_code):
            if location not in known and not (calls and self.firmware.owns(location)):
                place = self.program.describe(location)
                yield Remark(None, f"the main program runs code that has no source, as at {place}")
                return


def _why(error: UnboundedError) -> str:
    return f"At {error.source}, {error.reason}" if error.source else error.reason.capitalize()
