"""The record of each open file. It is kept in the machine, so a snapshot has it."""

import struct
from dataclasses import dataclass
from enum import IntEnum
from typing import Self

from kit.firmware.acorn.workspace import Workspace

HANDLES = range(0x11, 0x16)
_RECORD = struct.Struct("<BB9sHII?")


class Access(IntEnum):
    """Numbered as the top two bits of OSFIND's A."""

    CLOSED, INPUT, OUTPUT, UPDATE = range(4)


@dataclass
class Channel:
    handle: int
    access: int = Access.CLOSED
    drive: int = 0
    path: bytes = b""
    sector: int = 0
    length: int = 0
    position: int = 0
    has_ended: bool = False  # a read has already reported the end of the file

    @property
    def name(self) -> str:
        return self.path.rstrip(b"\0").decode()

    @classmethod
    def read(cls, workspace: Workspace, handle: int) -> Self:
        return cls(
            handle, *_RECORD.unpack_from(workspace.model.memory.data, _place(workspace, handle))
        )

    def write(self, workspace: Workspace) -> None:
        handle, *fields = vars(self).values()
        _RECORD.pack_into(workspace.model.memory.data, _place(workspace, handle), *fields)


def all_channels(workspace: Workspace) -> list[Channel]:
    return [Channel.read(workspace, handle) for handle in HANDLES]


def _place(workspace: Workspace, handle: int) -> int:
    return workspace.labels["channels"] + HANDLES.index(handle) * _RECORD.size
