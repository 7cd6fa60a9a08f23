"""What `kit cycles` found, for a person to read and as JSON."""

import json
from typing import Any

from beamkit_asm.bounds.result import Bounds, Note
from beamkit_asm.diagnostics import Diagnostic, count
from kit import console, tables
from kit.reports.diagnostics_json import outcome_json, source_json


def show(found: list[Bounds], errors: tuple[Diagnostic, ...], as_json: bool) -> None:
    if as_json:
        result = outcome_json(errors) | {"bounds": list(map(_bounds_json, found))}
        print(json.dumps(result), flush=True)
        return
    for index, bounds in enumerate(found):
        console.echo("\n" * (index > 0) + _headline(bounds), "bold")
        console.echo("\n".join(_path_rows(bounds)))
        for heading, notes in ("Not included", bounds.not_included), ("Assumed", bounds.assumed):
            for note in notes:
                console.echo(f"{heading}, at {note.source}: {note.text}", "yellow")


def _headline(bounds: Bounds) -> str:
    text = f"{bounds.label}: best {bounds.min:,}, worst {bounds.max:,} cycles"
    if unit := bounds.cycles_per_m_cycle:
        text += f" (best {bounds.min // unit:,}, worst {bounds.max // unit:,} M-cycles)"
    if bounds.supposed:
        text += f", if the counts that are supposed for {count(len(bounds.supposed), 'loop')} hold"
    return text


def _path_rows(bounds: Bounds) -> list[str]:
    units = {"cycles": 1} | ({"M": bounds.cycles_per_m_cycle} if bounds.cycles_per_m_cycle else {})
    rows = [["worst path", "times", *units, "source"]]
    for line in bounds.path:
        cycles = [f"{line.cycles // unit:,}" for unit in units.values()]
        text = line.source.text.expandtabs().strip()
        rows.append([str(line.source), f"{line.times:,}", *cycles, text])
    return [f"  {line}" for line in tables.lines(f"<>{'>' * len(units)}<", rows)]


def _bounds_json(bounds: Bounds) -> dict[str, Any]:
    unit = bounds.cycles_per_m_cycle
    return {
        "label": bounds.label,
        "min": bounds.min,
        "max": bounds.max,
        "m_cycles": {"min": bounds.min // unit, "max": bounds.max // unit} if unit else None,
        "path": [
            {
                "source": source_json(line.source),
                "text": line.source.text.strip(),
                "address": line.address,
                "times": line.times,
                "cycles": line.cycles,
            }
            for line in bounds.path
        ],
        "not_included": list(map(_note_json, bounds.not_included)),
        "assumed": list(map(_note_json, bounds.assumed)),
        "supposed": list(map(_note_json, bounds.supposed)),
    }


def _note_json(note: Note) -> dict[str, Any]:
    return {"source": source_json(note.source), "text": note.text}
