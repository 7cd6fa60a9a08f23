"""The calls and interrupts that the CPU has yet to return from.

The last moments are run again with the log on. Calls that are older are looked for on the stack.
"""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from beamkit_asm.isa.flow import Flow
from beamkit_asm.location import ADDRESS_BITS, BANK_BITS, Location
from beamkit_emu.events import Kind, Logging
from beamkit_emu.profiler.state import SYSTEM
from beamkit_emu.state import NEVER
from kit.analysis.profiling import Profile
from kit.analysis.recording import Recording
from kit.debugger import source_lines
from kit.debugger.history import History
from kit.firmware import run_loop
from kit.firmware.base import Firmware
from kit.machine.machine import Machine

FOLLOWED_SECONDS = 0.25
LONGEST_INTERRUPT_SECONDS = 4


class Link(NamedTuple):
    """How the CPU went from one routine to another that has yet to end."""

    kind: Literal["call", "jump", "interrupt", "guess"]  # a jump is to or from the system
    site: Location
    target: Location
    depth: int = 0
    stack: int = 0  # the stack pointer before it
    source: int = -1  # of an interrupt


def instructions_of(profile: Profile) -> tuple[NDArray[Any], NDArray[Any]]:
    """The instructions in the machine's log, and how many calls are open after each."""
    profile.read_log()
    events = profile.model.events()
    indexes = np.flatnonzero(events["kind"] == Kind.INSTRUCTION)
    return events.take(indexes), np.asarray(profile.state.depth_after)[indexes]


def is_system(locations: NDArray[Any], firmware: Firmware) -> NDArray[Any]:
    roles = firmware.roles[locations & ADDRESS_BITS]
    return np.asarray((roles & SYSTEM != 0) & (locations & BANK_BITS == 0))


def links(history: History) -> list[Link]:
    """The calls and interrupts that are open, with the outermost first."""
    machine = history.machine
    followed, is_whole = _followed(history)
    if is_whole:
        return followed
    calls = [each for each in followed if each.kind != "jump"]
    cpu = machine.model.cpu
    above = cpu.stack_top - cpu.stack_pointer + (calls[0].stack if calls else cpu.stack_pointer)
    return [*reversed(list(_on_stack(machine, above))), *followed]


def _followed(history: History) -> tuple[list[Link], bool]:
    """The links found by replaying, and whether the replay began at the program's start."""
    machine, firmware = history.machine, history.machine.firmware
    known = history.unbroken()
    start = max(_look_back_to(machine), known[0].start)
    parts = [each for each in known if each.end > start]
    if not parts:
        return [], machine.frame == 0
    model, found = machine.spare().model, list[Link]()
    firmware.restore(model, parts[0].state)
    run_loop.run(model, firmware, start)
    profile, is_whole = Profile(model, firmware), start == parts[0].start and not parts[0].frame
    for part in parts:
        if part is not parts[0] and not part.is_continuation:
            firmware.restore(model, part.state)
        for _ in Recording(firmware, b"", part.start, part.end).play(model, Logging.INSTRUCTIONS):
            _follow(found, profile, machine)
    return found, is_whole


def _look_back_to(machine: Machine) -> int:
    model, state = machine.model, machine.model.state
    start = machine.clock - int(FOLLOWED_SECONDS * model.clocks_per_second)
    earliest = machine.clock - LONGEST_INTERRUPT_SECONDS * model.clocks_per_second
    if model.cpu.is_in_interrupt and state.interrupted_at > earliest:
        return min(start, state.interrupted_at - 1 - model.cpu.longest_interrupt_entry)
    return start


def _follow(found: list[Link], profile: Profile, machine: Machine) -> None:
    """Bring `found` up to date with one log's worth of instructions."""
    events, depths = instructions_of(profile)
    if not len(events):
        return
    flows, firmware = events["value"], machine.firmware
    was_system = is_system(events["instruction"], firmware)
    crosses = (was_system != is_system(events["address"], firmware)) & (flows != Flow.RETURN)
    lowest = np.minimum.accumulate(depths[::-1])[::-1]
    is_link = (crosses | (flows == Flow.CALL) | (flows == Flow.INTERRUPT)) & (lowest == depths)
    found[:] = [each for each in found if each.depth <= lowest[0]]
    for event, depth in zip(events[is_link], depths[is_link].tolist(), strict=True):
        link = _link(event, depth, profile)
        if link.kind != "jump":
            found[:] = [each for each in found if each.depth < depth]
        elif firmware.owns(link.site):  # so the code that had jumped into the system is over
            found[:] = [each for each in found if each.depth < depth or each.kind != "jump"]
        found.append(link)


def _link(event: Any, depth: int, profile: Profile) -> Link:
    site, target = Location.unpack(event["instruction"]), Location.unpack(event["address"])
    call = profile.state.calls[depth]
    if event["value"] == Flow.INTERRUPT:
        cause = call.acknowledged if call.acknowledged.raised != NEVER else call.oldest
        source = cause.source if cause.raised != NEVER else -1
        return Link("interrupt", site, target, depth, call.stack, source)
    return Link("call" if event["value"] == Flow.CALL else "jump", site, target, depth, call.stack)


def _on_stack(machine: Machine, address: int) -> Iterator[Link]:
    """Words that a call could have pushed, the latest first. Data may pass for one by chance."""
    model, end = machine.model, _stack_end(machine, address)
    while address + 2 <= end:
        call = model.cpu.call_before(
            int.from_bytes(model.read_block(address, address + 2), "little")
        )
        site = call and machine.identify(call[0])
        if call and site and not machine.firmware.owns(site) and _may_be_code(site, machine):
            yield Link("guess", site, machine.identify(call[1]))
            address += 2
        else:
            address += model.cpu.least_pushed


def _stack_end(machine: Machine, address: int) -> int:
    """An SM83's stack ends where the program put it, and otherwise is taken to be in one page."""
    starts = (
        each.operand
        for each in machine.program.pieces
        if getattr(each.opcode, "form", "") == "ld sp,n16"
    )
    top = machine.model.cpu.stack_top
    return min((each for each in starts if 0 <= each - top <= 0x400), default=(top - 1 | 0xFF) + 1)


def _may_be_code(location: Location, machine: Machine) -> bool:
    piece = source_lines.piece_at(machine.program, location)
    return not piece or source_lines.is_instruction_at(piece, location)
