"""Which calls each instruction was in. It reads a log after the profiler has.

A *path* is a number: 0 for no call, or 1 + that of a key with the outer path and the place entered.
An interrupt's path starts afresh, so that no routine's total has one in it.
"""

from typing import Annotated

from beamkit_asm.isa.flow import Flow
from beamkit_emu.arrays import item_at, set_item
from beamkit_emu.compiler import cold, hot
from beamkit_emu.events import LOG_CAPACITY, Event, Kind, TraceState
from beamkit_emu.profiler.numbering import Key, Numbering, number_of
from beamkit_emu.profiler.state import MAX_DEPTH, NONE, SYSTEM, Profiler, role_of

MAX_PATHS = 1 << 20
MAX_CHANGES = 16 * LOG_CAPACITY


class Frame:
    """An open call. A jump into or out of the system, or by a table, changes its path."""

    entry: int  # the path as the call began
    side: int  # the path after the last jump into or out of the system
    path: int
    began_in_system: bool
    is_system: bool


class Change:
    clock: int
    path: int


class CallPaths:
    # The last instruction.
    clock: int
    flow: int
    depth: int
    was_system: bool
    path: int
    base: int  # calls that were open before the first log are left out
    top: int
    frames: Annotated[list[Frame], MAX_DEPTH + 3]
    path_of: Annotated[list[int], LOG_CAPACITY]  # for the last log
    change_count: int
    changes: Annotated[list[Change], MAX_CHANGES]
    numbering: Numbering
    keys: Annotated[list[Key], MAX_PATHS]
    calls: Annotated[list[int], MAX_PATHS]


@cold
def read_log(paths: CallPaths, profiler: Profiler, trace: TraceState) -> None:
    for index in range(trace.event_count):
        event = item_at(trace.events, index)
        if event.kind != Kind.INSTRUCTION:
            continue
        depth = item_at(profiler.depth_after, index)
        is_system = role_of(profiler, event.instruction) & SYSTEM != 0
        has_leapt = paths.flow >= Flow.JUMP_INDIRECT and paths.flow != Flow.HALT
        if has_leapt or event.value == Flow.INTERRUPT or is_system != paths.was_system:
            follow(paths, event, depth, is_system)
        path = item_at(paths.frames, paths.top).path
        set_item(paths.path_of, index, path)
        if path != paths.path:
            change = item_at(paths.changes, paths.change_count)
            change.clock, change.path, paths.path = paths.clock, path, path
            paths.change_count += 1
        paths.clock, paths.flow = event.clock, event.value
        paths.depth, paths.was_system = depth, is_system


@cold
def follow(paths: CallPaths, event: Event, depth_after: int, is_system: bool) -> None:
    has_returned = unwind(paths, paths.depth - (paths.flow == Flow.CALL))
    top, at = item_at(paths.frames, paths.top), event.instruction
    is_by_table = paths.flow == Flow.JUMP_INDIRECT or paths.flow == Flow.RETURN
    if paths.flow == Flow.CALL:
        is_inside = is_system and top.is_system
        push(paths, top.path if is_inside else enter(paths, top.path, at), is_system)
    elif is_system != top.is_system:
        top.is_system = is_system
        is_back = is_system == top.began_in_system or (has_returned and not paths.top)
        top.side = top.path = top.entry if is_back else enter(paths, top.entry, at)
    # Outside any call, nothing would ever end what a table had led to.
    elif is_by_table and not (has_returned or is_system) and paths.top:
        top.path = enter(paths, top.side, at)
    if event.value == Flow.INTERRUPT:
        unwind(paths, depth_after - 1)
        push(paths, enter(paths, 0, NONE), True)


@hot
def push(paths: CallPaths, path: int, is_system: bool) -> None:
    paths.top += 1
    frame = item_at(paths.frames, paths.top)
    frame.entry = frame.side = frame.path = path
    frame.began_in_system = frame.is_system = is_system


@hot
def unwind(paths: CallPaths, depth: int) -> bool:
    """True if that has ended any call."""
    has_returned = depth < paths.base + paths.top
    paths.base = min(paths.base, depth)
    paths.top = min(paths.top, depth - paths.base)
    return has_returned


@cold
def enter(paths: CallPaths, outer: int, location: int) -> int:
    number = number_of(paths.numbering, paths.keys, outer, location, 0)
    set_item(paths.calls, number, item_at(paths.calls, number) + 1)
    return number + 1
