"""Finds the hazards of a run. `Hazards` is the list of them that `Trace.hazards` returns."""

from collections.abc import Sequence

from beamkit_asm.diagnostics import count
from kit.analysis.hazards import folding
from kit.analysis.hazards.hazard import Hazard


class Hazards(list[Hazard]):
    """A list whose `repr` is short enough for pytest to show whole."""

    def __repr__(self) -> str:
        return f"[{self.brief}]" if self else "[]"

    @classmethod
    def of(cls, found: Sequence[Hazard]) -> "Hazards":
        """Each source line keeps its own hazard. Those that have only an address are folded."""
        folded = folding.folded(each for each in found if not each.source)
        by_first = {id(each.places[0]): each for each in folded}
        kept = (each if each.source else by_first.get(id(each)) for each in found)
        return cls(filter(None, kept))

    @property
    def ranked(self) -> list[Hazard]:
        """As reports have them: one for each routine or cause, and the most harmful first."""
        return folding.ranked(self)

    @property
    def brief(self) -> str:
        first, *rest = self.ranked
        more = f" (and {count(len(rest), 'more hazard')})" if rest else ""
        return f"{first.kind} at {first.place}: {count(first.count, 'time')}, {first.message}{more}"
