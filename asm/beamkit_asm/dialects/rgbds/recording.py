"""The record of what a chunk read and made, for `replay.py`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from beamkit_asm.core.symbols import Symbol
from beamkit_asm.core.unit import Fragment
from beamkit_asm.core.values import Place
from beamkit_asm.dialects.rgbds.symbols import Table
from beamkit_asm.piece import Piece
from beamkit_asm.source import Expansion, Origin, new_tuple


class Recording(NamedTuple):
    # What it depends on
    settings: tuple[Any, ...]
    reads: Table
    plain_words: set[str]  # which were not the names of string constants
    included_by: Sequence[Expansion | None]  # empty if it made nothing that has an origin
    has_used_here: bool  # it used `@`, which ties it to its fragment, so it cannot be `moved`
    # What it does
    end: int
    settings_after: tuple[Any, ...]
    writes: Table
    strings: set[str]  # those of the writes that are string constants
    fragment: Fragment | None
    logs: Sequence[list[Any]]
    iterations: int
    characters: int

    def is_under(self, expansion: Expansion | None) -> bool:
        """Whether its origins lead back to this INCLUDE."""
        return self.included_by in ([], [expansion])

    def moved(self, expansion: Expansion | None) -> "Recording":
        """A copy for another INCLUDE of the same file, with origins that lead back to that."""
        move, old = _Mover(self.included_by[0], expansion), self.fragment
        new = old and replace(old, pieces=[*map(move.piece, old.pieces)])
        return self._replace(
            included_by=[expansion],
            writes={name: each and move.symbol(each, new) for name, each in self.writes.items()},
            fragment=new,
            logs=[[*map(move.entry, log)] for log in self.logs],
        )


class _Mover:
    def __init__(self, old: Expansion | None, new: Expansion | None) -> None:
        self._moved = {id(old): new}  # by identity, since a hash would go down the whole chain

    def origin(self, origin: Origin) -> Origin:
        moved, links, link = self._moved, [], origin.expansion
        while link and id(link) not in moved:
            links.append(link)
            link = link.site.expansion
        for link in reversed(links):
            moved[id(link)] = new_tuple(Expansion, (*link[:2], self.origin(link.site)))
        return new_tuple(Origin, (*origin[:3], moved.get(id(origin.expansion))))

    def piece(self, piece: Piece) -> Piece:
        return new_tuple(Piece, (*piece[:2], self.origin(piece.origin), *piece[3:]))

    def symbol(self, symbol: Symbol, fragment: Fragment | None) -> Symbol:
        symbol = replace(symbol, origin=symbol.origin and self.origin(symbol.origin))
        if symbol.position:
            symbol.value = Place(fragment, symbol.value.offset)
            symbol.position = fragment, symbol.position[1]
        return symbol

    def entry(self, entry: object) -> object:
        """An entry of any of the recorder's logs."""
        if not isinstance(entry, tuple):
            return entry
        fields = (self.origin(each) if isinstance(each, Origin) else each for each in entry)
        return new_tuple(type(entry), fields)
