"""Puts a routine's instructions in an order to visit them, with each loop as one step."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from beamkit_asm.bounds.code import Code, UnboundedError, closure
from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import Location

DEEPEST_NEST = 40

Graph = Mapping[Location, list[Location]]


@dataclass(frozen=True)
class Loop:
    members: Set[Location]
    body: list["Location | Loop"]
    exits: Set[Location]  # the branches and conditional returns that leave it
    closings: list[Location]  # the jumps that go back to its top


def plan(code: Code, entry: Location, apart: Set[Location] | None) -> list[Location | Loop]:
    """Jumps back to one place make one loop, or nested ones if it has a member in `apart`.

    With None, they always nest.
    """
    graph = {location: list(code.successors(location)) for location in code.reach([entry])}
    return _order(code, graph, apart, 0)


def innermost(code: Code, location: Location, apart: Set[Location]) -> set[Location]:
    """The members of the smallest loop that holds an instruction."""
    members: Set[Location] = {location}
    steps = plan(code, location, apart)
    while around := [each for each in steps if isinstance(each, Loop) and location in each.members]:
        members, steps = around[0].members, around[0].body
    return set(members)


def _order(
    code: Code, graph: Graph, apart: Set[Location] | None, depth: int
) -> list[Location | Loop]:
    if depth > DEEPEST_NEST:
        raise UnboundedError(f"its loops nest more than {DEEPEST_NEST} deep", None)
    steps: list[Location | Loop] = []
    for members in _components(graph):
        top = min(members)
        jumps = sorted(each for each in members if top in graph[each])
        if not jumps:
            steps.append(top)
            continue
        cut = jumps[-1:] if apart is None or apart & members else jumps
        inside = {
            each: [to for to in graph[each] if to in members and not (to == top and each in cut)]
            for each in members
        }
        body = _order(code, inside, apart, depth + 1)
        steps.append(Loop(members, body, _exits(code, members), cut))
    return steps


def _exits(code: Code, members: set[Location]) -> set[Location]:
    def may_leave(location: Location) -> bool:
        instruction = code.at(location)
        if instruction and instruction.is_conditional and instruction.flow is Flow.RETURN:
            return True
        leads_to_system = None in code.declared.get(location, ())
        return leads_to_system or not members.issuperset(code.successors(location))

    return set(filter(may_leave, members))


def _components(graph: Graph) -> Iterator[set[Location]]:
    """The strongly connected components, each before those it leads to (Kosaraju's method)."""
    sources: dict[Location, list[Location]] = {each: [] for each in graph}
    for each, successors in graph.items():
        for successor in successors:
            sources[successor].append(each)
    placed: set[Location] = set()

    def unplaced_sources(location: Location) -> set[Location]:
        return set(sources[location]) - placed

    for each in reversed(_postorder(graph)):
        if each not in placed:
            members = closure([each], unplaced_sources)
            placed.update(members)
            yield members


def _postorder(graph: Graph) -> list[Location]:
    order: list[Location] = []
    seen: set[Location] = set()
    waiting = [(each, False) for each in sorted(graph, reverse=True)]
    while waiting:
        location, is_finished = waiting.pop()
        if is_finished:
            order.append(location)
        elif location not in seen:
            seen.add(location)
            waiting += [(location, True), *((each, False) for each in graph[location])]
    return order
