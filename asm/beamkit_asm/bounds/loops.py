"""Puts a routine's instructions in an order to visit them, with each loop as one step."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from beamkit_asm.bounds.code import Code, UnboundedError, closure
from beamkit_asm.isa.flow import Flow

DEEPEST_NEST = 40

Graph = Mapping[int, list[int]]


@dataclass(frozen=True)
class Loop:
    members: Set[int]
    body: list["int | Loop"]
    exits: Set[int]  # the branches and conditional returns that leave it
    closings: list[int]  # the jumps that go back to its top


def plan(code: Code, entry: int, apart: Set[int] | None) -> list[int | Loop]:
    """Jumps back to one place make one loop, or nested ones if it has a member in `apart`.

    With None, they always nest.
    """
    graph = {location: list(code.successors(location)) for location in code.reach([entry])}
    return _order(code, graph, apart, 0)


def _order(code: Code, graph: Graph, apart: Set[int] | None, depth: int) -> list[int | Loop]:
    if depth > DEEPEST_NEST:
        raise UnboundedError(f"its loops nest more than {DEEPEST_NEST} deep", None)
    steps: list[int | Loop] = []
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


def _exits(code: Code, members: set[int]) -> set[int]:
    def may_leave(location: int) -> bool:
        instruction = code.at(location)
        if instruction and instruction.is_conditional and instruction.flow is Flow.RETURN:
            return True
        leads_to_system = None in code.declared.get(location, ())
        return leads_to_system or not members.issuperset(code.successors(location))

    return set(filter(may_leave, members))


def _components(graph: Graph) -> Iterator[set[int]]:
    """The strongly connected components, each before those it leads to (Kosaraju's method)."""
    sources: dict[int, list[int]] = {each: [] for each in graph}
    for each, successors in graph.items():
        for successor in successors:
            sources[successor].append(each)
    placed: set[int] = set()

    def unplaced_sources(location: int) -> set[int]:
        return set(sources[location]) - placed

    for each in reversed(_postorder(graph)):
        if each not in placed:
            members = closure([each], unplaced_sources)
            placed.update(members)
            yield members


def _postorder(graph: Graph) -> list[int]:
    order: list[int] = []
    seen: set[int] = set()
    waiting = [(each, False) for each in sorted(graph, reverse=True)]
    while waiting:
        location, is_finished = waiting.pop()
        if is_finished:
            order.append(location)
        elif location not in seen:
            seen.add(location)
            waiting += [(location, True), *((each, False) for each in graph[location])]
    return order
