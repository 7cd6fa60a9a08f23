"""Finds which of a program's overlays is at an address, by comparing memory with what was
assembled.

The answer is *stamped* in each byte's mark, where it stays until the byte is written.
"""

from bisect import bisect_right
from typing import Any

import numpy as np

from beamkit_asm.location import ANY_OVERLAY, FIRST_OVERLAY, FOREIGN, NO_BANK, Location
from beamkit_asm.overlays import Run
from beamkit_asm.program import Program
from beamkit_emu.model import Model
from beamkit_emu.model.memory import Region
from beamkit_emu.state import Bytes
from beamkit_emu.tracing import marks
from beamkit_emu.tracing.marks import FIRST_STAMP, IS_DATA, LOADED, UNWRITTEN, WRITTEN, stamp_of
from kit.errors import RunError
from kit.source_map import empty_memory
from kit.source_map.assembled_run import OPCODES_COMPARED, AssembledRun

FOREIGN_REACH = 128  # bytes that are stamped on each side of code that is not the source's


class CodeMap:
    def __init__(self, program: Program | None, claims: Bytes) -> None:
        """`claims` has flags for each address that the operating system's code is at."""
        self.has_program, self.program = program is not None, program or Program()
        self._claims = claims | _claims_of(self.program)
        self._assembled: dict[Run, AssembledRun] = {}
        self._places: dict[str | int, tuple[Location, Run | None]] = {}
        shared = [run.addresses for run in self.program.overlays.runs if run.is_shared]
        self._edges = sorted({edge for each in shared for edge in (each.start, each.stop)})

    def install(self, model: Model[Any]) -> None:
        np.asarray(model.state.trace.claims)[:] = self._claims
        model.state.trace.has_program = self.has_program

    def identify(self, model: Model[Any], address: int) -> Location:
        """The location that an instruction at an address would have, if it ran now."""
        location = model.locate(address)
        region = model.region_at(location)
        mark = int(region.marks[address - region.addresses.start])
        if mark == marks.SYSTEM_CODE:
            return Location(address)
        if mark >= FIRST_STAMP:
            return location.in_overlay(marks.overlay_of(mark))
        return location.in_overlay(self._overlay_at(model, location))

    def is_instruction(self, model: Model[Any], location: Location) -> bool:
        """Whether it was assembled as one, or as a lone byte, which is how people write a JAM."""
        run = self.program.run_at(location) if location.overlay >= FIRST_OVERLAY else None
        piece = self.program.piece_at(location)
        if run is None or piece is None:
            return False
        assembled = self._assembled_run(model, run)
        return len(piece.data) == 1 or assembled.has_opcode_at(location.address)

    def is_at(self, model: Model[Any], label: str | int) -> bool:
        """Whether the CPU is at a label, in its own bank and overlay."""
        own, pc = self._place_of(label)[0], model.cpu.program_counter
        return own.address == pc and own.covers(self.identify(model, pc))

    def find(self, model: Model[Any], label: str | int) -> Location | None:
        """Where a label's byte is now, or None if it is in an overlay that is not in memory.

        If the source names no bank, it is the one that holds the label's run. Variables that were
        assembled apart from any code or data leave no such trace, and are in whichever is there.
        """
        own, run = self._place_of(label)
        mapped = model.locate(own.address)
        banks = [mapped.bank, *model.banks_at(own.address)] if own.bank == NO_BANK else [own.bank]
        places = [Location(own.address, bank) for bank in dict.fromkeys(banks)]
        if run is None or run.overlay == ANY_OVERLAY or (len(places) == 1 and not run.is_shared):
            return places[0]
        assembled = self._assembled_run(model, run)
        found = next((place for place in places if self._holds(model, place, assembled)), None)
        is_ambiguous = own.overlay != ANY_OVERLAY and len(assembled.opcodes)
        return found or (None if is_ambiguous else places[0])

    def _place_of(self, label: str | int) -> tuple[Location, Run | None]:
        if label not in self._places:
            self._places[label] = self.program.location_of(label), self.program.run_of(label)
        return self._places[label]

    def is_switched_in(self, model: Model[Any], label: str | int) -> bool:
        found = self.find(model, label)
        return found is not None and found == model.locate(found.address)

    def stamp_at_pc(self, model: Model[Any]) -> None:
        """Stamp what the CPU has halted at. Raises RunError if there is nothing there to run."""
        location = model.locate(model.cpu.get_register("pc"))
        region = model.region_at(location)
        offset = location.address - region.addresses.start
        loaded = self._loaded_run(model, location)
        is_loaded = region.marks[offset] != UNWRITTEN or region.data[offset]
        is_assembled = is_loaded and loaded and loaded.has_opcode_at(location.address)
        if not is_assembled and empty_memory.allow_or_crash(model, self.program, location):
            return
        if loaded:
            self._stamp(loaded, region, location.address)
        elif candidates := self._candidates(model, location):
            self._stamp_foreign(candidates, region, location.address)
        if region.marks[offset] < FIRST_STAMP:
            region.marks[offset] = stamp_of(self._overlay_at(model, location))

    def _overlay_at(self, model: Model[Any], location: Location) -> int:
        if loaded := self._loaded_run(model, location):
            return loaded.run.overlay
        return FOREIGN if self._candidates(model, location) else ANY_OVERLAY

    def _assembled_run(self, model: Model[Any], run: Run) -> AssembledRun:
        if run not in self._assembled:
            self._assembled[run] = AssembledRun(run, self.program.pieces, model)
        return self._assembled[run]

    def _candidates(self, model: Model[Any], location: Location) -> list[AssembledRun]:
        runs = self.program.overlays.runs_at(location)
        return [self._assembled_run(model, run) for run in runs if run.overlay != ANY_OVERLAY]

    def _loaded_run(self, model: Model[Any], location: Location) -> AssembledRun | None:
        """The run that memory is most like. Of equals, the last to be assembled."""
        region, best = model.region_at(location), None
        for candidate in reversed(self._candidates(model, location)):
            if candidate.is_in(region, location.address) and (
                best is None or candidate.extra_matches(best, region, location.address) > 0
            ):
                best = candidate
        return best

    def _holds(self, model: Model[Any], location: Location, assembled: AssembledRun) -> bool:
        region, address = model.region_at(location), location.address
        if not assembled.is_in(region, address, by_opcodes=True):
            return False
        loaded = self._loaded_run(model, location)
        return loaded is None or loaded.extra_matches(assembled, region, address) <= 0

    def _span_around(self, address: int, *limits: range) -> range:
        """The addresses around one at which the same overlays compete, cut to `limits`."""
        index = bisect_right(self._edges, address)
        start = max(*self._edges[max(index - 1, 0) : index], 0, *(each.start for each in limits))
        return range(start, min(*self._edges[index : index + 1], *(each.stop for each in limits)))

    def _stamp(self, assembled: AssembledRun, region: Region, address: int) -> None:
        """Stamp outwards from an address, for as long as memory matches the run."""
        if assembled.run.overlay > marks.LAST_OVERLAY:
            raise RunError(f"too many overlays were assembled to ${address:04X} to tell them apart")
        span = self._span_around(address, assembled.run.addresses, region.addresses)
        span = _unbroken_part(assembled, region, span, address)
        own = slice(span.start - assembled.start, span.stop - assembled.start)
        there = slice(span.start - region.addresses.start, span.stop - region.addresses.start)
        is_same, marked = region.data[there] == assembled.data[own], region.marks[there]
        stamp = stamp_of(assembled.run.overlay)
        marked[is_same & assembled.is_data[own] & (marked == LOADED)] = stamp | IS_DATA
        marked[is_same & assembled.is_opcode[own] & _is_unstamped(marked)] = stamp

    def _stamp_foreign(self, candidates: list[AssembledRun], region: Region, address: int) -> None:
        reach = range(address - FOREIGN_REACH, address + FOREIGN_REACH)
        limits = reach, region.addresses, *(candidate.run.addresses for candidate in candidates)
        span = self._span_around(address, *limits)
        near = np.arange(span.start, span.stop)
        for candidate in candidates:
            near = near[~candidate.matches(region, near)]
        offsets = near - region.addresses.start
        offsets = offsets[~empty_memory.may_be_empty(region.data[offsets])]
        region.marks[offsets[_is_unstamped(region.marks[offsets])]] = stamp_of(FOREIGN)


def _is_unstamped(marked: Bytes) -> Any:
    return (marked == WRITTEN) | (marked == LOADED)


def _unbroken_part(assembled: AssembledRun, region: Region, span: range, address: int) -> range:
    """Cut a span where several nearby opcodes differ from the source. One alone may be a patch."""
    opcodes = assembled.opcodes[slice(*assembled.opcodes.searchsorted([span.start, span.stop]))]
    misses = np.flatnonzero(~assembled.matches(region, opcodes))
    is_close = np.diff(misses) < OPCODES_COMPARED
    breaks = opcodes[np.append(misses[1:][is_close], misses[:-1][is_close])]
    before, after = breaks[breaks <= address], breaks[breaks > address]
    return range(int(before.max(initial=span.start)), int(after.min(initial=span.stop)))


def _claims_of(program: Program) -> Bytes:
    claims = np.zeros(0x10000, np.uint8)
    for run in program.overlays.runs:
        if run.overlay != ANY_OVERLAY:
            is_fragile = run.is_shared and len(run.addresses) <= marks.LONGEST_SMALL_OVERLAY
            claim = marks.HAS_PIECE | marks.IN_SMALL_OVERLAY * is_fragile
            claims[run.addresses.start : run.addresses.stop] |= claim
    opcodes = [piece.address for piece in program.pieces if piece.opcode]
    entries = np.array([*opcodes, *program.labels.values()], np.int64) & 0xFFFF
    claims[entries[claims[entries] != 0]] |= marks.HAS_ENTRY
    claims[[location.address for location in program.annotations.locations]] |= marks.IS_ANNOTATED
    return claims
