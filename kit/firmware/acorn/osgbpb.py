"""OSGBPB: blocks of an open file, and the names that are on the disc."""

import struct

from beamkit_asm.formats.dfs import ENTRY
from kit.firmware.acorn.filing_system import FilingSystem
from kit.firmware.acorn.open_files import OpenFiles

BLOCK = struct.Struct("<B3I")  # a handle, an address, a count, and a place in the file
PUT_AT, PUT, GET_AT, GET, TITLE, DIRECTORY, LIBRARY, NAMES = range(1, 9)
LONGEST_FILE = 0x3FFFF


def serve(files: FilingSystem) -> None:
    """A is cleared if the call is known, and C is set if part of the count was not transferred."""
    workspace, action = files.workspace, files.workspace.cpu.a
    if not PUT_AT <= action <= NAMES:
        workspace.carry = True
        return
    handle, address, count, place = BLOCK.unpack(workspace.read(workspace.block, BLOCK.size))
    if action <= GET:
        channels, wanted = OpenFiles(files), min(count, LONGEST_FILE)
        if action in (PUT_AT, GET_AT):
            channels.seek(handle, place & LONGEST_FILE)
        if action <= PUT:
            channels.put(handle, data := workspace.read_data(address, wanted))
        else:
            workspace.store_data(address, data := channels.get(handle, wanted), "OSGBPB's bytes")
        count, place = count - len(data), channels[handle].position
    elif action == NAMES:
        handle, names = _names(files)
        names = names[place // ENTRY :][:count]
        workspace.store_data(address, data := b"".join(map(_counted, names)), "the files' names")
        count, place = count - len(names), place + ENTRY * len(names)
    else:
        workspace.store_data(address, _description(files, action), "OSGBPB's answer")
        workspace.cpu.a, workspace.carry = 0, False
        return
    block = BLOCK.pack(handle, address + len(data) & 0xFFFFFFFF, count, place)
    workspace.store(workspace.block, block, "OSGBPB's block")
    workspace.cpu.a, workspace.carry = 0, count > 0


def _names(files: FilingSystem) -> tuple[int, list[bytes]]:
    """The disc's count of changes, and the files of the current directory."""
    catalogue = files.catalogue(files.workspace["directory_drive"])
    directory = chr(files.workspace["directory"]).upper()
    entries = [each for each in catalogue.entries if each.directory.upper() == directory]
    return catalogue.cycle, [each.label()[:-1] for each in entries]


def _description(files: FilingSystem, action: int) -> bytes:
    workspace = files.workspace
    if action == TITLE:
        catalogue = files.catalogue(workspace["directory_drive"])
        return _counted(catalogue.title) + bytes([catalogue.boot, workspace["directory_drive"]])
    place = "directory" if action == DIRECTORY else "library"
    return _counted(b"%d" % workspace[f"{place}_drive"]) + _counted(bytes([workspace[place]]))


def _counted(text: bytes) -> bytes:
    return bytes([len(text)]) + text
