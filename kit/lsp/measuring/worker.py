"""The process that runs a build and measures its handlers, so that typing never waits for it.

Pickled requests come on standard input. Each cancels the one before it, unless the user asked for
that one. A `Measurement` goes out each time that more is known.
"""

import pickle
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import BinaryIO

from beamkit_asm import checkpoints
from beamkit_asm.bounds.analysis import Analysis
from beamkit_asm.diagnostics import Diagnostic, count
from beamkit_asm.errors import Cancelled, KitError
from beamkit_asm.files import Files
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from kit.errors import diagnostics_of
from kit.lsp import snapshot
from kit.lsp.cycles import Cost
from kit.lsp.measuring.results import HandlerFigures, Measurement, MeasureRequest
from kit.processes import lower_priority
from kit.project import pipeline
from kit.project.build import Build
from kit.project.steps import Command
from kit.project.watched import Watched
from kit.reports import reporting
from kit.reports.report import Report, Row
from kit.streams import private_streams
from kit.watch import handler_slack
from kit.watch.handler_slack import SlackFound, SlackSearch

POLL = 0.02  # seconds between looks at the search for slack
NICENESS = 5


class _Measurer:
    def __init__(self, request: MeasureRequest, is_cancelled: Callable[[], bool]) -> None:
        self.request, self.is_cancelled = request, is_cancelled
        self.found = Measurement(request.recipe, request.revision)

    def steps(self) -> Iterator[None]:
        """Yields each time that `found` has more."""
        built = self._build()
        if built is None:
            return
        needs_permission = built.project.scene or any(
            isinstance(it, Command) for it in built.project.steps
        )
        report = self._run(built) if self.request.is_allowed or not needs_permission else None
        parts = list(built.program.parts or [built.program])
        places = self._add_rows(report, parts) if report else {}
        if report:
            yield
        for number, program in enumerate(parts):
            with suppress(KitError):
                self._add_bounds(number, program, places.get(number, set()), report)
        if report:
            yield
            yield from self._add_slack(built, report)

    def _build(self) -> Build | None:
        request, built = self.request, None
        try:
            if request.is_allowed:
                settings = request.recipe.settings(Files(buffers=request.buffers))
                settings = settings.with_stages(buffers=request.buffers)
                built = pipeline.of_settings(settings, Watched(), self.is_cancelled, is_trial=False)
        except KitError as error:
            self.found.diagnostics = diagnostics_of(error)
        latest = snapshot.take(
            request.recipe, request.buffers, self.is_cancelled, wants_index=snapshot.never
        )
        self.found.fingerprint = latest.fingerprint
        return built if request.is_allowed else latest.whole

    def _run(self, built: Build) -> Report | None:
        self.found.has_run = True
        if not built.project.platform.image_suffix:  # a bare CPU, which nothing interrupts
            return None
        try:
            report = reporting.run(built, None, None)
        except KitError as error:
            # Where the machine is a guess, that is the likelier fault.
            if not self.request.recipe.guess:
                stop, *notes = diagnostics_of(error)
                stop = replace(stop, message=f"the run stopped: {stop.message}")
                self.found.diagnostics = [replace(it, severity="warning") for it in (stop, *notes)]
            return None
        self.found.diagnostics = [
            Diagnostic("warning", f"{place.diagnostic().message}. {place.remedy}", place.source)
            for hazard in report.hazards
            for place in hazard.places
        ]
        return report

    def _add_rows(self, report: Report, parts: list[Program]) -> dict[int, set[Location]]:
        places: dict[int, set[Location]] = {}
        for number, part in enumerate(report.parts):
            for row in _widest_rows(part):
                location = row.handler.location
                if figures := self._figures_at(number, parts[number], location):
                    figures.measured = _measured(row, part)
                    places.setdefault(number, set()).add(location)
        return places

    def _figures_at(self, part: int, program: Program, location: Location) -> HandlerFigures | None:
        label, piece = program.label_at(location), program.piece_at(location)
        position = program.position_of(label) if label else None
        if piece is None:
            return None
        origin = _outermost_call((piece if position is None else program.pieces[position]).origin)
        figures = HandlerFigures(origin, (part, location.bank, location.address))
        return self.found.handlers.setdefault((part, origin[:2]), figures)

    def _add_bounds(
        self, part: int, program: Program, seen: set[Location], report: Report | None
    ) -> None:
        analysis = Analysis.of_whole(program)
        for location in [*seen, *_handlers_in(analysis)]:
            checkpoints.check()
            figures = self._figures_at(part, program, location)
            if figures and not figures.bound:
                figures.bound = _bound(analysis, program.label_at(location) or location.address)
                if report and not figures.measured:
                    figures.measured = f"did not run in {count(report.frames, 'frame')}", ""

    def _add_slack(self, built: Build, report: Report) -> Iterator[None]:
        with closing(SlackSearch(built, report, give_way=lambda: None)) as search:
            while search.is_busy:
                checkpoints.check()
                if found := search.poll():
                    self._note_slack(0, built, found)
                    yield
                else:
                    time.sleep(POLL)
        for found in handler_slack.of_handlers(report.other) if report.other else ():
            self._note_slack(1, built, found)
            yield

    def _note_slack(self, part: int, built: Build, found: SlackFound) -> None:
        program = (built.program.parts or [built.program])[part]
        location = found.report.rows_by_name()[found.name].handler.location
        if (figures := self._figures_at(part, program, location)) is None:
            return
        if isinstance(slack := found.slack, KitError):
            figures.slack = figures.slack or ("slack not known", str(slack))
            return
        verdict = found.verdict
        title = f"slack: {slack.sooner} sooner, {slack.later} later"
        if verdict and verdict.kind != "unknown":
            title += ", proved safe" if verdict.is_safe else ", but can be late"
        figures.slack = title, f"{slack}\n{verdict or ''}"


def _outermost_call(origin: Origin) -> Origin:
    site = [origin, *(link.site for link in origin.chain() if link.is_macro)][-1]
    return site._replace(expansion=None)


def _widest_rows(report: Report) -> list[Row]:
    """One row for each handler's address. Those of vectors that lead there are joined."""
    rows: dict[Location, Row] = {}
    for row in sorted(report.rows, key=lambda row: bool(row.handler.within)):
        first = rows.setdefault(row.handler.location, row)
        if first is not row and bool(first.handler.within) == bool(row.handler.within):
            handler = replace(first.handler, timing=first.handler.timing | row.handler.timing)
            per_frame = first.per_frame + row.per_frame
            rows[handler.location] = replace(first, handler=handler, per_frame=per_frame)
    return list(rows.values())


def _measured(row: Row, report: Report) -> tuple[str, str]:
    figures = row.figures()
    cycles = f"{row.m_cycles} M" if row.m_cycles else figures["cycles"]
    details = [report.heading, *(f"{name}: {figure}" for name, figure in figures.items())]
    title = f"measured {cycles}, {figures['per frame']} per frame"
    return title, "\n".join([*details, *report.notes])


def _handlers_in(analysis: Analysis) -> Iterator[Location]:
    """The handlers that the code installs, whether or not they ran. A first jump is followed."""
    code = analysis.annotations.code_from(None)
    for start in analysis.summary_of(code).handlers.certain_starts:
        reached = filter(None, map(code.at, code.reach([start])))
        if (first := code.at(start)) and any(each.ends_interrupt for each in reached):
            onward = code.successors(start) if first.flow is Flow.JUMP else ()
            place = onward[0] if onward else start
            if analysis.program.label_at(place):
                yield place


def _bound(analysis: Analysis, label: str | int) -> tuple[str, str]:
    try:
        bounds = analysis.of_label(label)
    except KitError as error:
        return "no bound", diagnostics_of(error)[0].message
    title = f"bound {Cost(bounds.min, bounds.max).text(bounds.cycles_per_m_cycle)}"
    title += " + the system" * bool(bounds.not_included)
    title += ", if loops are as supposed" * bool(bounds.supposed)
    notes = [f"Not included, at {it.source}: {it.text}" for it in bounds.not_included]
    return title, "\n".join(
        notes + [f"Assumed, at {it.source}: {it.text}" for it in bounds.assumed]
    )


def _carry_out(
    request: MeasureRequest, requests: "queue.SimpleQueue[MeasureRequest | None]", output: BinaryIO
) -> None:
    def is_cancelled() -> bool:
        return not request.is_asked_for and not requests.empty()

    def check() -> None:
        if is_cancelled():
            raise Cancelled

    def send() -> None:
        pickle.dump(measurer.found, output)
        output.flush()

    measurer = _Measurer(request, is_cancelled)
    with suppress(Cancelled), checkpoints.checking(check):
        check()
        for _ in measurer.steps():
            send()
        measurer.found.is_finished = True
        send()


def main() -> None:
    def read_requests() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(source))
        signal.raise_signal(signal.SIGTERM)  # which lets a step's command be tidied away

    source, output = private_streams()
    lower_priority(NICENESS)
    requests: queue.SimpleQueue[MeasureRequest | None] = queue.SimpleQueue()
    threading.Thread(target=read_requests, daemon=True).start()
    while True:
        if request := requests.get():
            _carry_out(request, requests, output)


if __name__ == "__main__":
    main()
