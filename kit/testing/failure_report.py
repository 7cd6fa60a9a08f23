"""What a failing test reports of its machine."""

from collections.abc import Iterator
from pathlib import Path

import pytest

from kit import png
from kit.analysis import call_tables
from kit.analysis.breakdown import InstructionCost
from kit.analysis.loops.loop import Loop
from kit.analysis.timing import Activation
from kit.analysis.trace import Measurement
from kit.machine.machine import Machine
from kit.project import outputs

MOST_LISTED = 60  # instructions. Of a longer routine, only the costliest are listed.
COSTLIEST = 15


def describe(booted: Machine, folders: pytest.TempPathFactory) -> str:
    latest = {measurement.name: measurement for measurement in booted.measurements}
    parts = [_explained(each, booted.platform.cycles_per_m_cycle) for each in latest.values()]
    if booted.last_trace and booted.last_trace.hazards:
        hazards = [each.for_editors() for each in booted.last_trace.hazards]
        parts.append("\n".join(["Hazards in the last run:", *hazards]))
    parts += [f"Not emulated: {each.feature}" for each in booted.not_emulated]
    picture = booted.model.screen()
    if picture is not None:
        path = folders.mktemp("beamkit") / "screen.png"
        outputs.write({path: png.encode(picture)})
        parts.append(f"Screenshot: {path}")
    return "\n\n".join(parts) or repr(booted)


def heading(name: str, worst: Activation | Loop, cycles_per_m_cycle: int | None = None) -> str:
    if isinstance(worst, Loop):
        return call_tables.of_worst_pass(worst)
    in_m_cycles = f" ({worst.cycles // cycles_per_m_cycle} M-cycles)" if cycles_per_m_cycle else ""
    return (
        f"The worst activation of {name}: {worst.cycles} cycles{in_m_cycles}, "
        f"{worst.elapsed} elapsed, "
        f"in frame {worst.frame} from line {worst.line}, clock {worst.clock}"
    )


def _explained(measurement: Measurement, cycles_per_m_cycle: int | None) -> str:
    name, worst, trace, compare = measurement
    lines = [heading(name, worst, cycles_per_m_cycle)]
    if isinstance(worst, Activation):
        lines += ["It was abandoned: its return address was thrown away."] * worst.abandoned
        lines += ["It was unfinished: it had not returned when the run ended."] * worst.unfinished
    for table in call_tables.of_comparison(compare()):
        lines += [table.title, *table.as_lines()]
    if isinstance(worst, Activation):
        lines += _instructions(trace.costs_in(worst))
    return "\n".join(line.rstrip() for line in lines)


def _instructions(costs: list[InstructionCost]) -> Iterator[str]:
    """In the order in which they ran. Of many, only the costliest."""
    ranked = sorted(range(len(costs)), key=lambda index: -costs[index].cycles)
    shown = len(costs) if len(costs) <= MOST_LISTED else COSTLIEST
    yield "cycles  times" + ("  (the costliest instructions)" if ranked[shown:] else "")
    for cost in map(costs.__getitem__, sorted(ranked[:shown])):
        place = f"{Path(cost.source.file).name}:{cost.source.line}" if cost.source else ""
        written = cost.source.text.strip() if cost.source else ""
        instruction = f"${cost.address:04X} {cost.text:14}"
        yield f"{cost.cycles:6} {cost.count:6}  {instruction} {place}  {written}"
    if rest := [costs[index].cycles for index in ranked[shown:]]:
        yield f"{sum(rest):6}         in {len(rest)} more instructions"
