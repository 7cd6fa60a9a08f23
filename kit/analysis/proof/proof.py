"""The entry to the proof, which joins the measured slack to the worst cases of the source."""

from functools import lru_cache

from beamkit_asm.bounds.analysis import Analysis
from beamkit_asm.bounds.copied_code import HIGH_RAM
from beamkit_asm.bounds.worst_paths import WorstPaths
from beamkit_asm.location import Location
from beamkit_asm.program import Program
from kit.analysis import run_analyser
from kit.analysis.proof.blocking import Blocking
from kit.analysis.proof.interrupt_log import InterruptLog
from kit.analysis.proof.prover import Prover
from kit.analysis.proof.verdict import Remark, Verdict, unknown
from kit.analysis.recording import Recording
from kit.analysis.slack.arrivals import arrivals_at
from kit.analysis.slack.measure import Sooner, later_margins
from kit.analysis.slack.replay import Baseline
from kit.analysis.slack.result import Margin, Slack
from kit.source_map.code_map import CodeMap

FEWEST_FRAMES = 4  # to see that both fields of a picture repeat


def verdict_of(recording: Recording, settled: Recording, label: Location, slack: Slack) -> Verdict:
    """`slack` is the label's, as measured on the settled part of the recording."""
    margin = slack.alone or slack.later
    program = recording.program
    if not program.source_at(label):
        return unknown(Remark(None, "a proof needs the handler's source"))

    if margin.frames < FEWEST_FRAMES and settled.firmware.machine.video_type:
        return unknown(Remark(None, f"a proof needs a run of at least {FEWEST_FRAMES} frames"))

    paths = _paths_of(recording.firmware.code)
    copies = _copies(program, paths)
    as_run = {copy: ran for ran, copy in copies.items()}

    def later_at(place: Location) -> Margin:
        if place == label:
            return margin
        place = as_run.get(place, place)
        later, alone = later_margins(Baseline(settled), place, True, False)
        return alone or later

    def sooner_at(place: Location) -> Margin:
        place = as_run.get(place, place)
        arrivals = None if place == label else arrivals_at(place, settled)
        return Sooner(Baseline(settled), place, arrivals).margin() if arrivals else slack.sooner

    handlers = run_analyser.analysis_of(recording).handlers
    blocking = Blocking(InterruptLog(settled, copies), handlers, paths)
    return Prover(blocking, label, later_at, sooner_at).verdict(run_analyser.hazards_of(settled))


@lru_cache(maxsize=1)
def _paths_of(code: CodeMap) -> WorstPaths:
    """A large program takes seconds to read, so its handlers' proofs share that."""
    return WorstPaths(Analysis.of_whole(code.program))


def _copies(program: Program, paths: WorstPaths) -> dict[Location, Location]:
    """Maps code that was copied to high RAM, as the run sees it, to where the bounds have it."""
    places = (each.location for each in paths.summary.instructions)
    high = (each for each in places if each.address in HIGH_RAM)
    return {Location(at.address): at for at in high if not program.indexes_at(Location(at.address))}
