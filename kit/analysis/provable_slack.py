"""What `Trace.slack` returns: the measured slack, with a proof that is made on demand."""

from dataclasses import dataclass, field
from functools import cached_property

from beamkit_asm.location import Location
from kit.analysis.proof.verdict import Verdict
from kit.analysis.recording import Recording
from kit.analysis.slack.arrivals import Arrivals, settled_part
from kit.analysis.slack.measure import slack_of
from kit.analysis.slack.result import Slack


@dataclass(frozen=True, kw_only=True)
class ProvableSlack(Slack):
    recording: Recording = field(repr=False)
    settled: Recording = field(repr=False)  # the part of it that was tried
    handler: Location | None = field(repr=False)  # the label, if an interrupt reached it

    @cached_property
    def verdict(self) -> Verdict | None:
        """Whether the label is in time on paths that the run never took. None outside a handler."""
        from kit.analysis.proof import proof  # most runs need no bounds, which take time to load

        return self.handler and proof.verdict_of(self.recording, self.settled, self.handler, self)


def measure(
    recording: Recording, name: str, location: Location, arrivals: Arrivals, thorough: bool
) -> ProvableSlack:
    settled = settled_part(recording, location, arrivals)
    slack = slack_of(settled, name, location, arrivals, thorough)
    place = arrivals.location if arrivals.is_in_handler else None
    return ProvableSlack(**vars(slack), recording=recording, settled=settled, handler=place)
