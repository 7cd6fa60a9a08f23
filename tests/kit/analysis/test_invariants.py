"""What must hold of any program. Each round tries a random one on each machine."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import kit
from beamkit_emu.events import Logging
from beamkit_emu.state import NEVER
from kit.firmware import run_loop
from kit.project.pipeline import build
from tests.fuzzing import rounds
from tests.kit.analysis.random_programs import MACHINES, source_for

SEEDS = rounds(1)
FRAMES = 8

pytestmark = [pytest.mark.parametrize("seed", SEEDS), pytest.mark.parametrize("name", MACHINES)]


@pytest.fixture
def labels(save, name, seed):
    text, labels = source_for(name, seed)
    save("main.asm", text)
    return labels


@pytest.fixture
def built(labels, name):
    return build(["main.asm"], {"machine": name, "dialect": "rgbds" if name == "gb" else "beebasm"})


def findings(traces, labels):
    hazards, maxima, abandoned = Counter(), Counter(), Counter()
    for trace in traces:
        hazards.update({(each.kind, each.place): each.count for each in trace.hazards})
        for row in trace.handlers:
            if not row.within:
                maxima |= {f"row of {row.name}": row.timing.cycles.max}
                abandoned[row.name] += row.timing.abandoned
        for label in labels:
            with suppress(kit.KitError):
                maxima |= {label: trace.routine(label).cycles.max}
    return hazards, maxima, +abandoned


def test_a_run_in_pieces_finds_what_the_whole_run_does(built, labels, seed):
    whole, machine, random = kit.Machine.of(built), kit.Machine.of(built), Random(seed)
    trace, pieces = whole.run(frames=FRAMES), []
    while machine.clock < whole.clock:
        clocks = random.choice([7, 50, 1500, trace.clocks // 5])
        clocks = min(clocks, whole.clock - machine.clock)
        pieces.append(machine.run(clocks=clocks, handlers=random.random() < 0.5))
    assert findings(pieces, labels[:2]) == findings([trace], labels[:2])
    assert machine.model.save() == whole.model.save()


def test_source_and_its_own_image_give_the_same_figures_and_hazards(built, name):
    def report(machine):
        trace, hazards = machine.run(frames=FRAMES), Counter()
        for each in trace.hazards:
            if each.kind != "broken-annotation":  # which only the source has
                hazards[each.kind] += each.count
        rows = [(row.address, row.timing) for row in trace.handlers if not row.within]
        return machine.clock, rows, hazards, trace.costs().cycles

    image = Path("image").with_suffix(built.project.platform.image_suffix)
    image.write_bytes(built.image())
    assert report(kit.boot(image, machine=name)) == report(kit.Machine.of(built))


def test_each_hazard_is_blamed_on_a_line_that_has_the_fault(built):
    for hazard in kit.Machine.of(built).run(frames=FRAMES).hazards:
        assert hazard.kind in hazard.source.text, hazard


def test_no_measure_lies_outside_its_bound_without_a_hazard(built, labels):
    trace = kit.Machine.of(built).run(frames=FRAMES)
    is_broken = any(each.kind == "broken-annotation" for each in trace.hazards)
    ran = {share.name for share in trace.costs().routines}
    for label in ran.intersection(labels) - {"irq"}:
        cycles, bounds = trace.routine(label).cycles, kit.bounds(built.program, label)
        assert bounds.min <= cycles.min
        assert cycles.max <= bounds.max or (is_broken and label == "pause")


def test_logging_never_changes_the_state(built):
    states, end = set(), None
    for logging in Logging:
        machine = kit.Machine.of(built)
        if end is None:
            end = machine.clock + machine.run(frames=2).clocks
            machine = kit.Machine.of(built)
        for _ in run_loop.slices(machine.model, machine.firmware, end, NEVER, logging):
            pass
        states.add(machine.model.save())
    assert len(states) == 1
