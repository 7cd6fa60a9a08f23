"""Finds branches whose untaken side would skip a write that the run always made after them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from beamkit_asm.bounds.code import Code, Instruction, UnboundedError
from beamkit_asm.bounds.graph import explore
from beamkit_asm.bounds.loop_dependencies import LoopDependencies
from beamkit_asm.bounds.memory import Memory
from beamkit_asm.bounds.program_summary import ProgramSummary
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location
from kit.analysis.proof.interrupt_log import InterruptLog

LEAVING = Flow.RETURN, Flow.JUMP_INDIRECT


def skipping_branches(
    log: InterruptLog, summary: ProgramSummary, handlers: Sequence[Instruction], addresses: Set[int]
) -> Iterator[Instruction]:
    """Only reads and writes of `addresses` count."""
    code = summary.code
    taken: dict[int, set[Location]] = defaultdict(set)
    for at, following in {
        at for each in log.interrupts for at in pairwise(each.locations.tolist())
    }:
        taken[at].add(Location.unpack(following))
    for branch in handlers:
        if branch.flow is Flow.BRANCH and (seen := taken.get(branch.location.packed)):
            others = set(code.successors(branch.location)) - seen
            stores = _always_after(branch.location, log, addresses) if others else set()
            if any(_can_end_without(each, branch, others, code) for each in stores):
                yield from [] if _tells_source(branch, log, summary) else [branch]


def _tells_source(branch: Instruction, log: InterruptLog, summary: ProgramSummary) -> bool:
    """Whether a branch tests only interrupt flags, so that its other side is another source's."""
    flags, memory = (
        set(log.model.interrupt_facts.flags),
        Memory(summary.code, patched=summary.patched.keys()),
    )
    ways = {
        tuple(places[: places.index(branch.location.packed) + 1])
        for places in (each.locations[~each.is_system].tolist() for each in log.interrupts)
        if branch.location.packed in places
    }
    paths = ([*filter(None, map(summary.code.at, map(Location.unpack, each)))] for each in ways)
    try:
        inputs = [
            LoopDependencies(each, {branch.location}, summary.cpu, memory).inputs for each in paths
        ]
    except UnboundedError:
        return False
    return all(each and each <= flags for each in inputs)


def _always_after(branch: Location, log: InterruptLog, addresses: Set[int]) -> set[Location]:
    found = [
        {at.location for at in each.accesses if at.address in addresses and at.first > arrival}
        for each in log.interrupts
        if (arrival := each.arrival_at(branch)) is not None
    ]
    return set.intersection(*found)


def _can_end_without(
    store: Location, branch: Instruction, starts: Set[Location], code: Code
) -> bool:
    def following(location: Location) -> Sequence[Location]:
        each = code.at(location)
        callee = code.targets_of(each) if each and each.flow is Flow.CALL else ()
        is_made = location == store or store in code.reach(filter(None, callee), calls=True)
        return [] if is_made else code.successors(location)

    # If the store is the caller's, a return still leads to it.
    is_own = store in code.reach([branch.location], calls=True)
    return any(
        not each or each.ends_interrupt or (is_own and each.flow in LEAVING)
        for each in map(code.at, explore(starts, following))
        if not each or each.location not in code.declared
    )
