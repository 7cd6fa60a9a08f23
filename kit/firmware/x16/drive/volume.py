"""The drive's state, which is part of the machine's, and the card as the drive now sees it."""

from enum import Enum
from typing import Annotated

from beamkit_emu.machines.x16.board import Board
from beamkit_emu.state import Bytes, dtype_of, structure_of
from kit.firmware.project_files import Listing
from kit.firmware.versions import Change
from kit.firmware.x16.drive import names
from kit.firmware.x16.drive.card import Card

CHANNELS, COMMAND_CHANNEL, TEXT_SIZE = 16, 15, 256


class Reply(Enum):
    OK = "00, OK"
    SCRATCHED = "01, FILES SCRATCHED"
    BAD_COMMAND = "31,SYNTAX ERROR"
    BAD_NAME = "33,SYNTAX ERROR"
    NO_NAME = "34,SYNTAX ERROR"
    NOT_FOUND = "62, FILE NOT FOUND"
    EXISTS = "63,FILE EXISTS"
    NO_CHANNEL = "70,NO CHANNEL"
    FULL = "72,PARTITION FULL"
    VERSION = "73,CMDR-DOS V1.0 X16"


class DosError(Exception):
    """A failure that becomes the reply on the command channel."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class Text:
    length: int
    codes: Annotated[Bytes, TEXT_SIZE]


class Channel:
    can_read: bool
    can_write: bool
    version: int  # of the card, when it was opened or last wrote
    position: int
    path: Text  # on the command channel, the reply


class State:
    version: int
    folder: Text
    channels: Annotated[list[Channel], CHANNELS]
    is_addressed: bool  # the last LISTEN or TALK was to this device
    talking: int
    listening: int  # the secondary address, with its command
    received: Text


_STATE = structure_of(dtype_of(State))


def codes_in(text: Text) -> bytes:
    return bytes(text.codes)[: text.length]


def set_codes(text: Text, codes: bytes) -> None:
    kept = codes[:TEXT_SIZE]
    text.length, text.codes[: len(kept)] = len(kept), list(kept)


class Volume:
    def __init__(self, board: Board, card: Card) -> None:
        self.state: State = _STATE.from_buffer(board.drive)
        self.card = card

    def path_of(self, name: str) -> str:
        return names.path_of(name, codes_in(self.state.folder).decode())

    def file(self, path: str) -> bytes | None:
        return self.card.file(self.state.version, path)

    def listing(self, folder: str) -> Listing | None:
        return self.card.listing(self.state.version, folder)

    def matching(self, path: str, *, folders: bool = False) -> list[str]:
        """The files or the folders that a path stands for. Its last part may be a pattern."""
        if not names.has_wildcards(path):
            return [] if (self.listing if folders else self.file)(path) is None else [path]
        parent, slash, pattern = path.rpartition("/")
        return [
            parent + slash + name.upper()
            for name, size in (self.listing(parent) or {}).items()
            if (size is None) == folders and names.matches(name, pattern)
        ]

    def first(self, path: str, *, folders: bool = False) -> str:
        if not (found := self.matching(path, folders=folders)):
            raise DosError(Reply.NOT_FOUND)
        return found[0]

    def change(self, change: Change) -> None:
        self.state.version = self.card.change(self.state.version, change)

    def create(self, change: Change, *, may_replace: bool = False) -> None:
        path = change.name
        if names.has_wildcards(path) or len(path) > TEXT_SIZE:
            raise DosError(Reply.BAD_NAME)
        if self.listing(path.rpartition("/")[0]) is None:
            raise DosError(Reply.NOT_FOUND)
        if self.listing(path) is not None or (self.file(path) is not None and not may_replace):
            raise DosError(Reply.EXISTS)
        self.change(change)

    def contents(self, channel: Channel) -> bytes:
        return self.card.file(channel.version, codes_in(channel.path).decode()) or b""

    def warn(self, message: str) -> None:
        """Tell the user of a failure that the program may ignore."""
        self.card.records.failures.add(message)

    def set_reply(self, reply: Reply | str, count: int = 0) -> None:
        channel, text = self.state.channels[COMMAND_CHANNEL], getattr(reply, "value", reply)
        set_codes(channel.path, f"{text},{count:02},00\r".encode())
        channel.position = 0
