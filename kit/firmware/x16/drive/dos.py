"""The drive's sixteen channels: opening, reading and writing files, and the command channel."""

from contextlib import suppress

from kit.firmware.versions import Change
from kit.firmware.x16.drive import commands, listing, names
from kit.firmware.x16.drive.volume import (
    COMMAND_CHANNEL,
    TEXT_SIZE,
    Channel,
    DosError,
    Reply,
    Volume,
    codes_in,
    set_codes,
)

DEVICE = 8
LOAD_CHANNEL, SAVE_CHANNEL, CHANNEL_BITS = 0, 1, 0x0F
DATA, CLOSE, OPEN = 0x60, 0xE0, 0xF0  # in a secondary address
WRITE_FAILED, TIMED_OUT, END_OF_FILE, NO_DEVICE = 0x01, 0x02, 0x40, 0x80  # in the KERNAL's status
LONGEST_FILE = 1 << 24
LISTING = "$"  # a listing is a file of this name, in a version that only its channel sees


class Dos:
    """Each method is a message on the Commodore bus. Some return bits for the KERNAL's status."""

    def __init__(self, volume: Volume) -> None:
        self.volume, self.state = volume, volume.state

    def listen(self, secondary: int) -> None:
        self.unlisten()
        self.state.listening = secondary

    def write(self, data: bytes) -> int:
        state, received = self.state, codes_in(self.state.received) + data
        number = state.listening & CHANNEL_BITS
        is_for_file = state.listening & OPEN == DATA and number != COMMAND_CHANNEL
        if is_for_file and not state.channels[number].can_write:
            return WRITE_FAILED
        if is_for_file and len(received) >= TEXT_SIZE:
            self._write_to(state.channels[number], received)
            received = b""
        set_codes(state.received, received)
        return 0

    def unlisten(self) -> None:
        state, received = self.state, codes_in(self.state.received)
        kind, number = state.listening & OPEN, state.listening & CHANNEL_BITS
        state.listening = state.received.length = 0
        try:
            if number == COMMAND_CHANNEL and received:
                commands.execute(self.volume, received)
            elif kind == OPEN and number != COMMAND_CHANNEL:
                self._open(number, names.text_of(received))
            elif kind == CLOSE:
                state.channels[number].can_read = state.channels[number].can_write = False
            elif received:
                self._write_to(state.channels[number], received)
        except DosError as error:
            self.volume.set_reply(error.reply)

    def tell(self, secondary: int, data: bytes = b"") -> int:
        """Send a whole message: LISTEN, the data, and UNLISTEN."""
        self.listen(secondary)
        status = self.write(data)
        self.unlisten()
        return status

    def talk(self, secondary: int) -> None:
        self.unlisten()
        self.state.talking = secondary & CHANNEL_BITS

    def read(self, count: int) -> tuple[bytes, int]:
        """Return up to `count` bytes and a status, which has END_OF_FILE with the last byte."""
        is_reply = self.state.talking == COMMAND_CHANNEL
        channel = self.state.channels[self.state.talking]
        if is_reply:
            whole = codes_in(channel.path)
        else:
            whole = self.volume.contents(channel) if channel.can_read else b""
        data = whole[channel.position : channel.position + count]
        channel.position += len(data)
        if channel.position < len(whole):
            return data, 0
        if is_reply:
            self.volume.set_reply(Reply.OK)
        return data, END_OF_FILE | TIMED_OUT * (not data)

    def _open(self, number: int, text: str) -> None:
        volume, channel = self.volume, self.state.channels[number]
        channel.can_read = channel.can_write = False
        name, *options = text.split(",")
        mode = next((each[0] for each in options if each[:1] in ("W", "A", "M")), "R")
        mode = "W" if number == SAVE_CHANNEL and mode == "R" else mode
        if text.startswith(LISTING) and mode == "R":
            path, made = LISTING, Change(LISTING, listing.of(volume, text[1:]))
            channel.version = volume.card.change(self.state.version, made)
        else:
            path = self._ready_file(name, mode)
            channel.version = self.state.version
        set_codes(channel.path, path.encode())
        channel.can_read, channel.can_write = mode in "RM", mode != "R"
        channel.position = len(volume.contents(channel)) if mode == "A" else 0
        volume.set_reply(Reply.OK)

    def _ready_file(self, name: str, mode: str) -> str:
        volume = self.volume
        path = volume.path_of(name)
        if not name.rpartition(":")[2]:
            raise DosError(Reply.NO_NAME)
        with suppress(DosError):
            if mode != "W":
                return volume.first(path)
        if mode in "RA":
            volume.warn(f"OPEN or LOAD found no file called {path!r} in the project's folder")
            raise DosError(Reply.NOT_FOUND)
        volume.create(Change(path, b""), may_replace=name.startswith("@"))
        return path

    def _write_to(self, channel: Channel, data: bytes) -> None:
        if channel.position + len(data) > LONGEST_FILE:
            channel.can_write = False
            self.volume.set_reply(Reply.FULL)
            return
        self.volume.change(Change(codes_in(channel.path).decode(), data, channel.position))
        channel.version, channel.position = self.state.version, channel.position + len(data)
