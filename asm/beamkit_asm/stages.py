"""One program for the stages of a build, so that the code of each has its labels and lines."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePath

from beamkit_asm.annotations import Annotations
from beamkit_asm.diagnostics import Diagnostic
from beamkit_asm.location import ANY_OVERLAY
from beamkit_asm.program import Program


def joined(stages: Sequence[Program], last: Program) -> Program:
    """`last` is the program that makes the image, or holds only an image's labels.

    A stage often includes an earlier one's code as data. Of two runs with the same bytes, a machine
    picks the later, so the stages are joined in reverse order and the code wins.
    """
    parts = [last, *reversed(stages)]
    starts = list(accumulate((len(part.pieces) for part in parts), initial=0))
    symbols = {name: value for part in reversed(parts) for name, value in part.symbols.items()}
    labels, banks, positions, assigned = {}, {}, {}, set()
    for name, own_name, number in _label_names(parts):
        part = parts[number]
        if name != own_name and own_name not in last.labels:
            symbols.pop(own_name, None)
        symbols[name] = labels[name] = part.labels[own_name]
        if own_name in part.assigned_labels:
            assigned.add(name)
        if own_name in part.banks:
            banks[name] = part.banks[own_name]
        if own_name in part.positions:
            positions[name] = starts[number] + part.positions[own_name]
    base = last if last.dialect else stages[-1]
    program = replace(
        base,
        symbols=symbols,
        labels=labels,
        assigned_labels=assigned,
        banks=banks,
        positions=positions,
        pieces=[piece for part in parts for piece in part.pieces],
        start=base.entry if any(piece.opcode for piece in base.pieces) else base.start,
        sources=list(dict.fromkeys(source for part in parts for source in part.sources)),
        annotations=Annotations(),
    )
    is_annotated = any(part.annotations != Annotations() for part in parts)
    return _with_warnings(_annotated(program) if is_annotated else program, [*stages, last])


def _label_names(parts: Sequence[Program]) -> Iterator[tuple[str, str, int]]:
    """Each label's name, its name in its stage, and that stage's number.

    If stages mean different things by a name, each is in a scope that is named after its source.
    """
    owners: defaultdict[str, list[int]] = defaultdict(list)
    for number, part in enumerate(parts):
        for name in part.labels:
            owners[name].append(number)
    scopes = _scopes_of(parts)
    for name, numbers in owners.items():
        if len(numbers) > 1:
            numbers = list({_meaning(parts[each], name): each for each in numbers}.values())
        for number in numbers:
            is_plain = len(numbers) == 1 or number == 0
            yield name if is_plain else f"{scopes[number]}.{name}", name, number


def _scopes_of(parts: Sequence[Program]) -> list[str]:
    stems = [PurePath(part.sources[0].name).stem if part.sources else "" for part in parts]
    return [
        stem if stems.count(stem) == 1 else f"{stem}#{stems[number:].count(stem)}"
        for number, stem in enumerate(stems)
    ]


def _meaning(program: Program, label: str) -> Hashable:
    """What a label stands for. Two stages mean the same by it if the bytes of its run are equal."""
    position, address = program.positions.get(label, len(program.pieces)), program.labels[label]
    run = program.overlays.run_of(position) if position < len(program.pieces) else None
    is_filled = run and run.overlay != ANY_OVERLAY and address in run.addresses
    return address, program.banks.get(label), run.data if run and is_filled else None


def _annotated(program: Program) -> Program:
    """Resolves the annotations again, since joining the stages renumbers the overlays."""
    from beamkit_asm.bounds.analysis import Analysis

    return replace(program, annotations=Analysis(program).annotations.for_runs())


def _with_warnings(program: Program, parts: Sequence[Program]) -> Program:
    """A define has an effect if it has one in any stage."""
    idle: dict[str, Diagnostic] = {}
    for part in parts:
        idle |= part.idle_defines
    for part in parts:
        for name in part.defines:
            if name not in part.idle_defines:
                idle.pop(name, None)
    others = [w for part in parts for w in part.warnings if w not in part.idle_defines.values()]
    return replace(program, idle_defines=idle, warnings=[*dict.fromkeys(others), *idle.values()])
