"""Which of a program's bytes an address means, where banks and overlays share it.

A *run* is a block of bytes at unbroken addresses. *Twins* are runs with the same address and the
same bytes, which a machine cannot tell apart. A `user` is the location of the instruction that uses
an address.
"""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Self

from beamkit_asm.location import ANY_OVERLAY, NO_BANK, Location
from beamkit_asm.overlays import Run
from beamkit_asm.piece import Piece
from beamkit_asm.program import Program


class AddressSpace:
    """The program's bytes, while `overlay` is in memory.

    A location here always has the bank and the overlay of its run, so each byte has just one.
    `whole` is the same program with no overlay chosen, and holds the caches that all overlays
    share.
    """

    def __init__(self, program: Program, overlay: Run | None, whole: Self | None) -> None:
        self.program, self.map, self.overlay = program, program.memory_map, overlay
        self.whole, self._overlays = whole or self, program.overlays
        self._twins_at, self._runs_at = cache(self._twins), cache(self._runs_in_every_bank)
        self.run_at = cache(self._run_at)
        self.find, self.locate = cache(self._find), cache(self._locate)

    @cached_property
    def rom_banks(self) -> set[int]:
        return {run.bank for run in self._overlays.runs if run.addresses.start in self.map.switched}

    @cached_property
    def _banks(self) -> list[int]:
        return sorted({run.bank for run in self._overlays.runs})

    @cached_property
    def entry(self) -> Location | None:
        address = self.whole._entry_address
        return None if address is None else self.find(address)

    @cached_property
    def _entry_address(self) -> int | None:
        return self.program.entry if any(piece.opcode for piece in self.program.pieces) else None

    def _twins(self, location: Location) -> list[Run]:
        runs = self._overlays.runs_at(location)
        return [run for run in runs if (run.bank, run.overlay) == location[1:]]

    def _run_at(self, location: Location) -> Run | None:
        runs = self.whole._twins_at(location)
        return self.overlay if len(runs) > 1 and self.overlay in runs else next(iter(runs), None)

    def piece_at(self, location: Location) -> Piece | None:
        run = self.run_at(location)
        return self._piece_in(run, location.address) if run else None

    def _piece_in(self, run: Run, address: int) -> Piece:
        return self.program.pieces[self._overlays.index_in(run, address)]

    def byte_at(self, location: Location) -> int | None:
        run = self.run_at(location)
        return run.data[location.address - run.addresses.start] if run else None

    def is_instruction(self, location: Location) -> bool:
        piece = self.piece_at(location)
        return bool(piece and piece.opcode)

    def is_displaced(self, location: Location) -> bool:
        """Whether the chosen overlay has taken the place of the run that holds a location."""
        run = self.run_at(location)
        return bool(run and self.overlay and displaces(self.overlay, run))

    def public_location(self, location: Location) -> Location:
        """As `Program.location_of_piece` gives it, with an overlay only where one is needed."""
        if not (run := self.run_at(location)):
            return location
        index = self._overlays.index_in(run, location.address)
        return self.program.location_of_piece(index).at(location.address)

    def start_of(self, position: int) -> Location:
        """Where the piece at a position starts. A label at a run's end means what follows it."""
        piece, run = self.program.pieces[position], self._overlays.run_of(position)
        if piece.address in run.addresses:
            return _place(run, piece.address)
        return self._only(piece.location)

    def _find(self, label: str | int) -> Location:
        run, location = self.program.run_of(label), self.program.location_of(label)
        if run and location.address in run.addresses:
            return _place(run, location.address)
        return self._only(location)

    def _only(self, location: Location) -> Location:
        """Fills in a location's bank and overlay.

        If they are in doubt, nothing is at the result.
        """
        banks = NO_BANK, location.bank
        runs = [
            run
            for run in self.whole._runs_at(location.address)
            if location.bank < 0 or run.bank in banks
        ]
        return self._chosen(runs, location.address) or location.in_overlay(ANY_OVERLAY)

    def rom_bank_of(self, location: Location) -> int | None:
        return location.bank if location.address in self.map.switched else None

    def is_in_one_of_the_rom_banks(self, address: int) -> bool:
        return address in self.map.switched and len(self.rom_banks) > 1

    def _locate(self, address: int, user: Location, rom_bank: int | None) -> Location | None:
        """Where an instruction's use of an address leads.

        None if the bank or overlay is in doubt.
        """
        if self.is_in_one_of_the_rom_banks(address):
            if rom_bank is None or rom_bank not in self.rom_banks:
                return None
            return self._only(Location(address, rom_bank))
        runs = self._runs_seen(address, user)
        return self._chosen(runs, address) if runs else Location(address)

    def written_by(self, user: Location, address: int) -> list[Location]:
        """Each place that an instruction's store to an address may change."""
        own, runs = self.run_at(user), self._runs_seen(address, user)
        return [_place(run, address) for run in runs if not (own and displaces(own, run))]

    def _runs_seen(self, address: int, user: Location) -> list[Run]:
        """The runs that an instruction may find at an address. Its own run and bank come first."""
        runs, own = self.whole._runs_at(address), self.run_at(user)
        if len(runs) < 2 or not own:
            return runs
        if own in runs:
            return [own]
        if user.address in self.map.ram_window(address):
            runs = _preferring(runs, lambda run: run.bank == own.bank)
        return _preferring(runs, lambda run: not displaces(own, run))

    def _chosen(self, runs: list[Run], address: int) -> Location | None:
        """Picks one of the runs: the chosen overlay, or else code before data before variables."""
        if self.overlay and self.overlay in runs:
            return _place(self.overlay, address)
        if len(runs) == 1:
            return _place(runs[0], address)
        runs = _preferring(runs, lambda run: bool(self._piece_in(run, address).opcode))
        runs = _preferring(runs, lambda run: run.overlay != ANY_OVERLAY)
        places = {_place(run, address) for run in runs}
        return places.pop() if len(places) == 1 else None

    def _runs_in_every_bank(self, address: int) -> list[Run]:
        banks = self._banks if self.map.is_banked(address) else [NO_BANK]
        found = (self._overlays.runs_at(Location(address, bank)) for bank in banks)
        return list(dict.fromkeys(run for runs in found for run in runs))


def displaces(one: Run, other: Run) -> bool:
    """Whether two runs overlap in one bank, and so cannot be in memory together."""
    first, second = one.addresses, other.addresses
    overlap = max(first.start, second.start) < min(first.stop, second.stop)
    return overlap and one is not other and one.bank == other.bank


def overlapping(runs: Iterable[Run]) -> set[Run]:
    """The runs that some other run displaces."""
    found: set[Run] = set()
    furthest: dict[int, Run] = {}  # in each bank, the run so far that ends last
    for run in sorted(runs, key=lambda run: run.addresses.start):
        earlier = furthest.setdefault(run.bank, run)
        if displaces(earlier, run):
            found |= {earlier, run}
        furthest[run.bank] = max(earlier, run, key=lambda each: each.addresses.stop)
    return found


def _place(run: Run, address: int) -> Location:
    return Location(address, run.bank, run.overlay)


def _preferring(runs: list[Run], is_better: Callable[[Run], bool]) -> list[Run]:
    return list(filter(is_better, runs)) or runs
