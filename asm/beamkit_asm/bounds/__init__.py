"""The best and worst cycles of an activation, worked out without running it.

Every build imports this, so the analysis itself is loaded only when it is needed.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from beamkit_asm.annotations.comments import annotations_in
from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile

if TYPE_CHECKING:
    from beamkit_asm.bounds.result import Bounds


def bounds(program: Program, label: str | int) -> "Bounds":
    """The `min` and `max` cycles from a label through its return. Raises KitError if unbounded."""
    from beamkit_asm.bounds.analysis import Analysis

    return Analysis(program).of_label(label)


def checked(program: Program, sources: Iterable[SourceFile]) -> Program:
    """With its `annotations`. Raises AssemblyError for a bad one, or a `@cycles` that may fail."""
    files = {source.name: source for source in sources}.values()
    comments = [each for source in files for each in annotations_in(source, program.dialect)]
    if not program.pieces or not comments:
        return program
    from beamkit_asm.bounds.analysis import Analysis

    analysis = Analysis(program, comments)
    analysis.check_budgets()
    warnings = [*program.warnings, *analysis.warnings]
    annotated = replace(program, annotations=analysis.notes.for_a_run(), warnings=warnings)
    vars(annotated)["overlays"] = program.overlays  # of the same pieces, so not indexed again
    return annotated
