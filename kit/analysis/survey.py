"""What every report has: the handlers and the hazards, gathered in one pass over a run."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kit.analysis import set_up
from kit.analysis.handlers import Handler, HandlerSurvey
from kit.analysis.hazards import Hazard, HazardSurvey, Tallies
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording


@dataclass
class Findings:
    handlers: list[Handler]
    tallies: Tallies
    # These two are worked out when they are first wanted.
    hazards: list[Hazard] | None = None
    doubts: set_up.Doubts | None = None  # as this run leaves them


_findings: WeakKeyDictionary[Recording, Findings] = WeakKeyDictionary()


class Survey:
    def __init__(self, recording: Recording, profile: Profile) -> None:
        self.recording, self.profile = recording, profile
        self._handlers = HandlerSurvey(profile, recording.firmware.code.program, recording.start)
        self._hazards = HazardSurvey(profile, recording.firmware)

    def observe(self) -> None:
        self._handlers.observe()
        self._hazards.observe()

    def finish(self) -> None:
        self.recording.endings["handlers"] = self.profile.save()
        _findings[self.recording] = Findings(self._handlers.handlers(), self._hazards.tallies())


def findings_of(recording: Recording) -> Findings:
    if recording not in _findings:
        survey = Survey(recording, recording.profile("handlers"))
        for _ in recording.play(survey.profile.model, survey.profile.logging):
            survey.observe()
        survey.finish()
    return _findings[recording]


def hazards_of(recording: Recording) -> list[Hazard]:
    """The runs before are looked into only if this one has something that may be set-up."""
    found = findings_of(recording)
    if found.hazards is None:
        unjudged = _back_to_the_last_judged(recording)
        if len(unjudged) > 1 and not set_up.depends_on_the_past(found.tallies):
            return [tally.hazard for tally in found.tallies.values()]
        for each in unjudged:
            _judge(each)
    return found.hazards or []


def _doubts_after(recording: Recording | None) -> set_up.Doubts | None:
    return _findings[recording].doubts if recording and recording in _findings else None


def _back_to_the_last_judged(recording: Recording) -> list[Recording]:
    runs = [recording]
    while (earlier := runs[-1].previous) and _doubts_after(earlier) is None:
        runs.append(earlier)
    return runs[::-1]


def _judge(recording: Recording) -> None:
    found, doubts = findings_of(recording), _doubts_after(recording.previous)
    reported, found.doubts = set_up.judge(found.tallies, doubts or {})
    found.hazards = [tally.hazard for tally in reported]
