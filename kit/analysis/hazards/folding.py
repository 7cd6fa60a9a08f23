"""Folds the hazards of one routine or one cause into one, and ranks them by harm."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from kit.analysis.hazards.hazard import HARMS, Hazard

MOST_SUBJECTS = 3


def ranked(hazards: Iterable[Hazard]) -> list[Hazard]:
    """The most harmful first, and among those the ones that go on for longest."""
    return sorted(
        folded(hazards),
        key=lambda each: (HARMS.index(each.harm), each.frame - each.last_frame, -each.count),
    )


def folded(hazards: Iterable[Hazard]) -> list[Hazard]:
    """Join hazards of one kind that share a cause, directly or through others (union-find)."""
    places = [place for hazard in hazards for place in hazard.places]
    leaders, firsts = list(range(len(places))), dict[Hashable, int]()

    def leader_of(index: int) -> int:
        while leaders[index] != index:
            index = leaders[index]
        return index

    for index, hazard in enumerate(places):
        for cause in hazard.causes:
            other = firsts.setdefault((hazard.processor, hazard.kind, cause), index)
            first, second = sorted([leader_of(other), leader_of(index)])
            leaders[second] = first
    groups: dict[int, list[Hazard]] = {}
    for index, hazard in enumerate(places):
        groups.setdefault(leader_of(index), []).append(hazard)
    return list(map(_joined, groups.values()))


def _joined(parts: Sequence[Hazard]) -> Hazard:
    """One hazard with the first part's place and time, and the counts of all the parts."""
    first = parts[0]
    if len(parts) == 1:
        return first
    lates = [each.late for each in parts if each.late]
    late = reduce(or_, lates) if lates else None
    subject = str(late) if late else _listed([each.subject for each in parts])
    return replace(
        first,
        count=sum(each.count for each in parts),
        message=first.message.replace(first.subject, subject, 1),
        late=late,
        lines=frozenset().union(*(each.lines for each in parts)),
        last_frame=max(each.last_frame for each in parts),
        harm=min((each.harm for each in parts), key=HARMS.index),
        parts=tuple(parts),
    )


def _listed(subjects: list[str]) -> str:
    *shown, last = distinct = list(dict.fromkeys(subjects))
    if len(distinct) > MOST_SUBJECTS + 1:
        shown, last = shown[:MOST_SUBJECTS], f"{len(distinct) - MOST_SUBJECTS:,} more"
    return f"{', '.join(shown)} and {last}" if shown else last
