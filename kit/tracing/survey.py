"""What every report has: the handlers and the hazards, gathered in one pass over a run."""

from beamkit_asm.program import Program
from kit.firmware import Firmware
from kit.tracing.handlers import Handler, HandlerSurvey
from kit.tracing.hazards import Hazard, HazardSurvey
from kit.tracing.profiling import Profile


class Survey:
    def __init__(self, profile: Profile, firmware: Firmware, program: Program) -> None:
        self.profile = profile
        self._handlers = HandlerSurvey(profile, program)
        self._hazards = HazardSurvey(profile.model, firmware, program)

    def observe(self) -> None:
        self._handlers.observe()
        self._hazards.observe(self.profile.findings())

    def results(self) -> tuple[list[Handler], list[Hazard]]:
        return self._handlers.handlers(), self._hazards.hazards()
