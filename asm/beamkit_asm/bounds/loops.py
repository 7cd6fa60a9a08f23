"""Finds a routine's loops, and the order in which to visit its instructions."""

from collections.abc import Set
from dataclasses import dataclass

from beamkit_asm.bounds.code import Code, UnboundedError
from beamkit_asm.bounds.graph import Graph, components, explore
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

DEEPEST_NEST = 40


@dataclass(frozen=True, eq=False)
class Loop:
    members: Set[Location]
    body: list["Location | Loop"]
    exits: Set[Location]  # the branches and conditional returns that leave it
    back_edges: list[Location]  # the jumps that go back to its top


def plan(
    code: Code, entry: Location, nested: Set[Location] | None, inferred: Graph
) -> list[Location | Loop]:
    """The instructions in topological order, with each loop as one step.

    Several jumps back to one address make a single loop, unless it has a member in `nested`, or
    that is None. They then make nested loops. `inferred` has the computed jumps that the code does
    not show.
    """
    graph = explore([entry], lambda at: [*code.successors(at), *inferred.get(at, ())])
    return _order(code, graph, nested, 0, inferred)


def innermost(code: Code, location: Location, counted: Set[Location]) -> dict[Location, Loop]:
    """The innermost loop of an instruction, and of each other one in the same nest of loops."""
    members = code.component_of(location)
    graph = {each: [to for to in code.successors(each) if to in members] for each in members}
    nest = [step for step in _order(code, graph, counted, 0, {}) if isinstance(step, Loop)]
    for loop in nest:
        nest += [step for step in loop.body if isinstance(step, Loop)]
    return {step: loop for loop in nest for step in loop.body if not isinstance(step, Loop)}


def _order(
    code: Code, graph: Graph, counted: Set[Location] | None, depth: int, inferred: Graph
) -> list[Location | Loop]:
    if depth > DEEPEST_NEST:
        raise UnboundedError(f"its loops nest more than {DEEPEST_NEST} deep", None)
    steps: list[Location | Loop] = []
    for members in components(graph):
        top = min(members)
        jumps = sorted(each for each in members if top in graph[each])
        if not jumps:
            steps.append(top)
            continue
        cut = jumps[-1:] if counted is None or not counted.isdisjoint(members) else jumps
        inside = {
            each: [to for to in graph[each] if to in members and not (to == top and each in cut)]
            for each in members
        }
        body = _order(code, inside, counted, depth + 1, inferred)
        steps.append(Loop(members, body, _exits(code, members, inferred), cut))
    return steps


def _exits(code: Code, members: set[Location], inferred: Graph) -> set[Location]:
    def may_leave(location: Location) -> bool:
        instruction = code.at(location)
        if instruction and instruction.is_conditional and instruction.flow is Flow.RETURN:
            return True
        leads_to_system = None in code.declared.get(location, ())
        successors = [*code.successors(location), *inferred.get(location, ())]
        return leads_to_system or not members.issuperset(successors)

    return set(filter(may_leave, members))
