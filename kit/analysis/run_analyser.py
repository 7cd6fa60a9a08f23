"""What every report has: the handlers and the hazards, gathered in one pass over a run."""

from collections import Counter
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kit.analysis.handlers import Handler, HandlerCollector
from kit.analysis.hazards import setup_glitches
from kit.analysis.hazards.collector import HazardCollector, HazardRecords
from kit.analysis.hazards.hazard import Hazard
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording


@dataclass
class RunAnalysis:
    handlers: list[Handler]
    records: HazardRecords
    accepted: Counter[int]  # how many each entry of `kit.toml` took out
    # These two are worked out when they are first wanted.
    hazards: list[Hazard] | None = None
    unconfirmed: setup_glitches.Unconfirmed | None = None  # as this run leaves them


_analyses: WeakKeyDictionary[Recording, RunAnalysis] = WeakKeyDictionary()


class RunAnalyser:
    def __init__(self, recording: Recording, profile: Profile) -> None:
        self.recording, self.profile = recording, profile
        self._handlers = HandlerCollector(profile, recording.program, recording.start)
        self._hazards = HazardCollector(profile, recording.firmware)

    def observe(self) -> None:
        self._handlers.observe()
        self._hazards.observe()

    def finish(self) -> None:
        self.recording.final_states["handlers"] = self.profile.save()
        _analyses[self.recording] = RunAnalysis(
            self._handlers.handlers(), self._hazards.records(), self._hazards.accepted()
        )


def analysis_of(recording: Recording) -> RunAnalysis:
    if recording not in _analyses:
        analyser = RunAnalyser(recording, recording.profile("handlers"))
        for _ in recording.play(analyser.profile.model, analyser.profile.logging):
            analyser.observe()
        analyser.finish()
    return _analyses[recording]


def hazards_of(recording: Recording) -> list[Hazard]:
    """Earlier runs are analysed only if this one has a hazard that may be a glitch of set-up."""
    found = analysis_of(recording)
    if found.hazards is None:
        unjudged = _unjudged_runs(recording)
        if len(unjudged) > 1 and not setup_glitches.depends_on_the_past(found.records):
            return [record.hazard for record in found.records.values()]
        for each in unjudged:
            _judge(each)
    return found.hazards or []


def _unconfirmed_after(recording: Recording | None) -> setup_glitches.Unconfirmed | None:
    return _analyses[recording].unconfirmed if recording and recording in _analyses else None


def _unjudged_runs(recording: Recording) -> list[Recording]:
    runs = [recording]
    while (earlier := runs[-1].previous) and _unconfirmed_after(earlier) is None:
        runs.append(earlier)
    return runs[::-1]


def _judge(recording: Recording) -> None:
    found, unconfirmed = analysis_of(recording), _unconfirmed_after(recording.previous)
    reported, found.unconfirmed = setup_glitches.judge(found.records, unconfirmed or {})
    found.hazards = [record.hazard for record in reported]
