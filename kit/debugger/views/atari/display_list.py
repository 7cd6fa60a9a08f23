"""The display list as ANTIC runs it in this frame, whatever the program changes on the way."""

from dataclasses import dataclass
from typing import Any

from beamkit_emu.chips.antic import state as bits
from beamkit_emu.chips.antic.display_list import INSTRUCTION_CYCLE
from beamkit_emu.chips.antic.state import (
    BLANK,
    FIRST_BITMAP_MODE,
    FIRST_LINE,
    JUMP,
    LINE_CYCLES,
    LOAD_SCAN,
    MODE,
)
from beamkit_emu.chips.gtia.state import SPECIAL_MODE
from beamkit_emu.machines.atari.screen import SHOWN
from beamkit_emu.model import Model
from kit.debugger.views.atari import memory
from kit.debugger.views.chip import Box, Item, Row, Table, with_remarks
from kit.debugger.views.past import Past
from kit.debugger.views.readings import Reading

LAST_CYCLES = 16  # of a line, which are stepped through to catch a write to DLISTL or DLISTH


@dataclass
class Entry:
    """One instruction of the list, with the registers as they were when its first line began."""

    first_line: int
    last_line: int
    instruction: int
    readings: list[Reading]  # none if it was not fetched, and so repeats the one before
    screen: int
    length: int = 0
    hscrol: int = 0
    vscrol: int = 0
    chbase: int = 0
    prior: int = 0

    @property
    def mode(self) -> int:
        return self.instruction & MODE


def entries(past: Past) -> tuple[int, list[Entry]]:
    """A frame's number and its entries. If the program crashes in this frame, it is the last."""
    found, is_whole = _entries_in(past, past.frame)
    if is_whole or past.checkpoints[0].frame == past.frame:
        return past.frame, found
    return past.frame - 1, _entries_in(past, past.frame - 1)[0]


def _entries_in(past: Past, frame: int) -> tuple[list[Entry], bool]:
    """A spare machine runs the frame, and runs on past the beam as if no key changed."""
    model, found = past.at_start_of(frame), list[Entry]()
    state, antic = model.state, model.state.antic
    if not bits.is_displaying(antic):
        lines = (FIRST_LINE - 1 - state.line) % antic.lines
        past.run(model, state.line_start + lines * LINE_CYCLES)
    while (address := _go_to_next_line(past, model)) is not None and state.frame == frame:
        is_fetched = antic.early_fetches >> INSTRUCTION_CYCLE & 1
        is_repeated = antic.is_first_row and antic.instruction & MODE > JUMP
        if is_fetched or is_repeated or not found:
            found.append(_entry(past, model, address if is_fetched else None))
        else:
            found[-1].last_line = state.line
    return found, state.frame > frame


def _go_to_next_line(past: Past, model: Model[Any]) -> int | None:
    """Run one scan line. Returns the list's address as that line ended, or None on a crash."""
    state = model.state
    start, address = state.line_start, state.antic.display_list
    while state.line_start == start:
        address = state.antic.display_list
        if not past.run(model, max(state.clock + 1, start + LINE_CYCLES - LAST_CYCLES)):
            return None
    return int(address)


def _entry(past: Past, model: Model[Any], address: int | None) -> Entry:
    state, antic = model.state, model.state.antic
    entry = Entry(state.line, state.line, antic.instruction, [], memory.start_of_line(antic))
    if address is not None:
        has_address = entry.mode == JUMP or (entry.mode != BLANK and entry.instruction & LOAD_SCAN)
        for index, role in enumerate(["instruction", "low", "high"][: 3 if has_address else 1]):
            cell = memory.seen_by_antic(model, memory.in_list(address, index))
            entry.readings.append(Reading(role, cell, cell.read(model), state.clock, past))
    entry.length, entry.hscrol, entry.vscrol = antic.plan.tick_count, antic.hscrol, antic.vscrol
    entry.chbase, entry.prior = antic.chbase, state.gtia.prior
    return entry


def table(past: Past) -> Table:
    line, rows = past.present.state.line, []
    frame, found = entries(past)
    for entry in found:
        first, last, text = entry.first_line, entry.last_line, _text(entry)
        values = {"Lines": str(first) if first == last else f"{first}-{last}"}
        values["Address"] = entry.readings[0].name if entry.readings else ""
        values["Bytes"] = " ".join(f"{each.value:02X}" for each in entry.readings)
        values["Instruction"] = text
        values["Screen"] = values["Characters"] = ""
        if entry.mode > JUMP and entry.length:
            end = memory.in_screen(entry.screen, entry.length - 1)
            values["Screen"] = f"${entry.screen:04X}-${end:04X}"
        if JUMP < entry.mode < FIRST_BITMAP_MODE:
            values["Characters"] = f"${entry.chbase << 8 & -memory.font_size(entry.mode):04X}"
        box = Box(0, first - FIRST_LINE, SHOWN.stop - SHOWN.start, last + 1 - first)
        item = Item(
            f"{'Line' if first == last else 'Lines'} {values['Lines']}: {text}", entry.readings, box
        )
        rows.append(Row(values, item, None, bool(entry.readings), first <= line <= last))
    if frame < past.frame:
        return Table(rows, "As ANTIC ran it in the last frame, since the program stops in this.")
    return Table(rows, "As ANTIC runs it in this frame. What is below the beam is yet to come.")


def _text(entry: Entry) -> str:
    instruction, operand = entry.instruction, bytes(each.value for each in entry.readings[1:])
    target = f"${int.from_bytes(operand, 'little'):04X}"
    remarks: dict[str, object] = {}
    if entry.mode == BLANK:
        text = f"{(instruction >> 4 & 7) + 1} blank"
    elif entry.mode == JUMP:
        text = "JVB" if instruction & LOAD_SCAN else "JMP"
        text += f" {target}" if operand else ""
    else:
        special = memory.SPECIAL_MODES.get(entry.prior & SPECIAL_MODE)
        text = f"mode {entry.mode:X}"
        remarks = {
            f"LMS {target}": operand,
            f"HSCROL {entry.hscrol}": instruction & bits.SCROLL_ACROSS,
            f"VSCROL {entry.vscrol}": instruction & bits.SCROLL_DOWN,
            f"GTIA's {special}": special,
        }
    more = {"DLI": instruction & bits.INTERRUPT, "repeated without DMA": not entry.readings}
    return with_remarks(text, remarks | more)
