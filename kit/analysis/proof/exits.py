"""Where the main program may leave its own code, other than by a plain call to the system."""

from collections.abc import Iterator, Sequence

from beamkit_asm.bounds.code import Instruction
from beamkit_asm.bounds.likely_targets import JUMPS
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.bounds.worst_paths import WorstPaths, leads_anywhere
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from kit.analysis.proof.verdict import Remark

MAY_LEAVE = "this may lead to the operating system, or to other code that has no source"
ENDS = "this may end the program, and what runs after that is not known"


def exits(main: Sequence[Instruction], paths: WorstPaths) -> Iterator[Remark]:
    """The first doubt of each kind. A machine with no operating system has none."""
    if paths.summary.code.map.system:
        jumps = [each for each in main if _may_leave(each, paths)]
        yield from (Remark(each.origin, MAY_LEAVE) for each in jumps[:1])
        yield from (Remark(each.origin, ENDS) for each in _last_returns(main, paths.summary)[:1])


def _may_leave(jump: Instruction, paths: WorstPaths) -> bool:
    code = paths.summary.code
    if jump.flow not in JUMPS:
        return False
    targets = code.declared.get(jump.location) or paths.computed_targets(jump)
    if targets is None:
        return not code.program.indexes_at(Location(jump.target or 0))
    return not targets or not all(each and code.at(each) for each in targets)


def _last_returns(main: Sequence[Instruction], summary: ProgramSummary) -> list[Instruction]:
    """The returns of the program's entry routine, or of a routine that nothing in it calls."""
    code = summary.code
    first = code.reach(filter(None, [code.entry]))
    calls = (each for each in summary.instructions if each.flow is Flow.CALL)
    called = code.reach(target for each in calls for target in code.targets_of(each) if target)
    has_hidden_calls = any(leads_anywhere(summary, each) for each in main)
    return [
        each
        for each in main
        if each.flow is Flow.RETURN and not each.ends_interrupt
        if each.location not in code.declared and not leads_anywhere(summary, each)
        if each.location in first or not (each.location in called or has_hidden_calls)
    ]
