"""The best and worst cycles of an activation, worked out without running it.

Every build imports this, so the analysis itself is loaded only when it is needed.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from beamkit_asm.bounds.comments import may_be_annotated
from beamkit_asm.program import Program
from beamkit_asm.source import SourceFile

if TYPE_CHECKING:
    from beamkit_asm.bounds.result import Bounds


def bounds(program: Program, label: str | int) -> "Bounds":
    """The `min` and `max` cycles from a label through its return. Raises KitError if unbounded."""
    from beamkit_asm.bounds.analysis import Analysis

    return Analysis(program).of_label(label)


def checked(program: Program, sources: Iterable[SourceFile]) -> Program:
    """Raises AssemblyError for a malformed annotation, or a `@cycles` that may not hold."""
    if not program.pieces or not any(map(may_be_annotated, sources)):
        return program
    from beamkit_asm.bounds.analysis import Analysis

    analysis = Analysis(program)
    analysis.check_budgets()
    if not analysis.warnings:  # a copy would have to index its pieces again
        return program
    return replace(program, warnings=[*program.warnings, *analysis.warnings])
