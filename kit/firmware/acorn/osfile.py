"""OSFILE: whole files and their catalogue entries."""

import struct
from enum import IntEnum

from beamkit_asm.formats.dfs import Entry
from kit.firmware.acorn.command_arguments import Name
from kit.firmware.acorn.filing_system import FilingSystem, full_address
from kit.firmware.errors import unsupported

NUMBERS = struct.Struct("<4I")  # in the block, after the address of the name
LOCKED, NOT_WRITABLE = 0x08, 0x02


class Action(IntEnum):
    SAVE, WRITE_ALL, WRITE_LOAD, WRITE_EXECUTE, WRITE_ATTRIBUTES, READ, DELETE, CREATE = range(8)
    LOAD = 0xFF


def serve(files: FilingSystem) -> None:
    """Returns 1 in A if there is such a file, and otherwise 0."""
    workspace = files.workspace
    if workspace.cpu.a not in list(Action):
        raise unsupported(f"OSFILE &{workspace.cpu.a:02X} ({workspace.cpu.a})")
    action, block = Action(workspace.cpu.a), workspace.block
    name = files.name(workspace.text_at(workspace.number_at(block)))
    load, execute, start, end = NUMBERS.unpack(workspace.read(block + 2, NUMBERS.size))
    entry: Entry | None
    if action is Action.LOAD:
        # The block is filled in first, since the file may load on top of it.
        _describe(files, block, entry := files.find(name)[1])
        files.load(name, None if execute & 0xFF else load)
    elif action is Action.SAVE:
        _describe(files, block, entry := files.save(name, start, end, load, execute))
    elif action is Action.CREATE:
        _describe(files, block, entry := files.create(name, (end - start) & 0x3FFFF, load, execute))
    elif (entry := files.look_up(name)[1]) and action < Action.READ:
        _change(files, name, action, load, execute, attributes=end)
    elif entry:
        _describe(files, block, entry)
        if action is Action.DELETE:
            files.delete(name)
    workspace.cpu.a = int(entry is not None)


def _describe(files: FilingSystem, block: int, entry: Entry) -> None:
    load, execute = full_address(entry.load), full_address(entry.execute)
    numbers = NUMBERS.pack(load, execute, entry.length, LOCKED * entry.locked)
    files.workspace.store(block + 2, numbers, "OSFILE's block")


def _change(
    files: FilingSystem, name: Name, action: Action, load: int, execute: int, attributes: int
) -> None:
    catalogue, entry = files.find(name)
    if action in (Action.WRITE_ALL, Action.WRITE_LOAD):
        entry.load = load
    if action in (Action.WRITE_ALL, Action.WRITE_EXECUTE):
        entry.execute = execute
    if action in (Action.WRITE_ALL, Action.WRITE_ATTRIBUTES):
        entry.locked = bool(attributes & (LOCKED | NOT_WRITABLE))
    files.write_catalogue(name.drive, catalogue)
