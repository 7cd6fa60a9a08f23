"""One activation, instruction by instruction."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import ADDRESS_BITS, Location
from beamkit_asm.source import Origin
from beamkit_emu.events import Kind, Logging
from beamkit_emu.tracing.trail import LONGEST_INSTRUCTION
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording
from kit.analysis.timing import Activation

TRIES, TRIES_A_SECOND = 40, 700  # to find a moment that is outside any interrupt


@dataclass(frozen=True)
class InstructionCost:
    """What one instruction cost an activation, over all the times that it ran."""

    address: int
    count: int
    cycles: int
    source: Origin | None
    text: str


def of(activation: Activation, recordings: Sequence[Recording]) -> list[InstructionCost]:
    """`recordings` includes earlier runs, since the activation may have begun in one of them."""
    times: Counter[int] = Counter()
    totals: Counter[int] = Counter()
    texts: dict[int, str] = {}
    own_nesting, end = None, activation.start + activation.elapsed
    for profile in logs(activation.start, end, recordings, Logging.BUS):
        own_nesting = profile.state.nesting if own_nesting is None else own_nesting
        profile.read_log()
        events = profile.model.events()
        cycles = np.asarray(profile.state.cycles_of)[: len(events)]
        nesting = np.asarray(profile.state.nesting_of)[: len(events)]
        own = (events["kind"] == Kind.INSTRUCTION) & (nesting == own_nesting) & (cycles > 0)
        ran = events["instruction"][own].tolist()
        for packed, cost in zip(ran, cycles[own].tolist(), strict=True):
            times[packed] += 1
            totals[packed] += cost
        if new := set(ran) - texts.keys():
            fetched = _fetches(events)
            for packed in new:
                code = bytes(fetched.get((packed, at), 0) for at in range(LONGEST_INSTRUCTION))
                texts[packed] = profile.model.cpu.disassemble(packed & ADDRESS_BITS, code)
    program = recordings[-1].firmware.code.program
    places = {packed: Location.unpack(packed) for packed in totals}
    return [
        InstructionCost(
            at.address, times[packed], totals[packed], program.source_at(at), texts[packed]
        )
        for packed, at in places.items()
    ]


def logs(
    start: int, end: int, recordings: Sequence[Recording], logging: Logging
) -> Iterator[Profile]:
    """Replay from one clock to another, and yield the profile whenever it has a log to read."""
    parts = [each for each in recordings if each.end > start] or recordings[-1:]
    profile = _shortly_before(start, parts[0]) or parts[0].profile()
    for _ in parts[0].play(profile.model, Logging.INSTRUCTIONS, start):
        profile.read_log()
    for part in parts:
        if part is not parts[0]:
            part.rewind(profile.model)
        for _ in part.play(profile.model, logging, min(end, part.end)):
            yield profile


def _shortly_before(clock: int, recording: Recording) -> Profile | None:
    """A profile that begins just before a clock, outside any interrupt, or None if none is found.

    The caller needs to know only which interrupts are open, so this saves logging the whole run.
    """
    model = recording.rewind()
    step = model.clocks_per_second // TRIES_A_SECOND
    if clock - TRIES * step <= recording.start:
        return None
    for pause in range(clock - TRIES * step, clock, step):
        recording.skip(model, pause)
        if not model.cpu.is_in_interrupt:
            return Profile(model, recording.firmware)
    return None


def _fetches(events: NDArray[Any]) -> dict[tuple[int, int], int]:
    """Each instruction's bytes as they were first fetched, since code may modify itself later."""
    offsets = (events["address"] - events["instruction"]) & ADDRESS_BITS
    is_fetch = (events["kind"] == Kind.READ) & (offsets < LONGEST_INSTRUCTION)
    chosen = np.flatnonzero(is_fetch)[::-1]
    places = zip(events["instruction"][chosen].tolist(), offsets[chosen].tolist(), strict=True)
    return dict(zip(places, events["value"][chosen].tolist(), strict=True))
