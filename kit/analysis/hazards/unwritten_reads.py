"""Judges a read of RAM that nothing had written by what the code goes on to do with the byte."""

import re
from itertools import islice
from typing import Any

from beamkit_asm.location import Location
from beamkit_emu.events import Event
from beamkit_emu.model import Model
from kit.analysis.code_reader import code_from
from kit.analysis.hazards.hazard import LOW, MEDIUM
from kit.firmware.base import Firmware

INSTRUCTIONS_READ = 6

# Each is matched with the reading instruction and those that follow, as "LDA $70; PHA; ...".
_INDEXED, _POINTER = r"[^;]*,[XY]\)?", r"\[(?:hl[+-]?|de|bc)\]"
_NOT_A_CHIP = r"(?!\$(?:D[0-7]|9F|F[C-E])..,)"
_ONLY_MOVED = re.compile(
    rf"LDA [^;]*; PHA; LD[AXY] |LD([XY]) [^;]*; PH\1; "  # kept on the stack, to be put back
    rf"|LDA {_INDEXED}; STA {_NOT_A_CHIP}{_INDEXED}; (?:IN[XYC]|DE[XYC]|LDA)"  # a block's copy
    rf"|ld a,{_POINTER}; ld {_POINTER},a; (?:inc|dec) "
)
_WRITTEN_BACK = re.compile(
    r"(?:INC|DEC|ASL|LSR|ROL|ROR|TSB|TRB) |(?:inc|dec) \[hl\]"
    r"|(?:LD[AXY]|EOR|ORA|AND|ADC) ([^;]*); (?:[^B;][^;]*; ){0,4}ST[AXY] \1;"
    r"|ld a,(\[(?:hl|\$....))\]; (?:[^j;][^;]*; ){0,4}ld \2[+-]?\],a"
)


def harm_of(event: Event, model: Model[Any], firmware: Firmware) -> str | None:
    """None if the byte is only moved. It is low for a counter, a seed or a test of RAM."""
    location = Location.unpack(event.instruction)
    code = "".join(f"{text}; " for _, text in islice(code_from(location, model), INSTRUCTIONS_READ))
    if _ONLY_MOVED.match(code):
        return None
    address = Location.unpack(event.address).address
    is_mostly_zero = any(address in each for each in firmware.cleared_ram)
    return LOW if is_mostly_zero or _WRITTEN_BACK.match(code) else MEDIUM
