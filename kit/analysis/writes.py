"""Every write that a run made to one address."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.location import Location
from beamkit_asm.program import Program
from beamkit_asm.source import Origin
from beamkit_emu.events import Kind, Logging
from kit.analysis.recording import Recording
from kit.source_map.labels import address_of, may_share_its_address


@dataclass(frozen=True, slots=True)
class Write:
    """`line` and `clock` are where the beam was as the write took effect."""

    address: int
    value: int
    frame: int
    line: int
    clock: int
    in_blank: bool
    source: Origin | None  # None for the operating system, or an image's code
    pc: int
    time: int  # as `Machine.clock` counts it


def writes_to(target: str | int, recording: Recording) -> list[Write]:
    model, code = recording.rewind(), recording.firmware.code
    addresses = model.mirrors(address_of(target, code.program, model))
    # Stop at each write to an address that banks share, to see which bank is switched in.
    is_ambiguous = may_share_its_address(target, code, model)
    model.write_breaks[addresses] = is_ambiguous
    writes: list[Write] = []
    is_wanted = np.isin(np.arange(0x10000), addresses)
    for _ in recording.play(model, Logging.BUS):
        events = model.events()
        chosen = np.flatnonzero(events["kind"] == Kind.WRITE.value)
        chosen = chosen[is_wanted[events["address"][chosen]]]
        if len(chosen) and (not is_ambiguous or code.is_switched_in(model, target)):
            writes += _writes_in(events.take(chosen), code.program)
    return writes


def _writes_in(events: NDArray[Any], program: Program) -> Iterator[Write]:
    columns = "address value frame line line_clock detail instruction clock".split()
    for address, value, frame, line, clock, in_blank, packed, time in events[columns].tolist():
        at = Location.unpack(packed)
        source = program.source_at(at)
        yield Write(address, value, frame, line, clock, bool(in_blank), source, at.address, time)
