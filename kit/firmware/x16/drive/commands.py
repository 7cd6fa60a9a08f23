"""What the drive does with a message on its command channel."""

from collections.abc import Callable

from kit.firmware.errors import unsupported
from kit.firmware.versions import Change
from kit.firmware.x16.drive import listing, names
from kit.firmware.x16.drive.volume import (
    COMMAND_CHANNEL,
    Channel,
    DosError,
    Reply,
    Volume,
    set_codes,
)

# The real one has these too, for partitions, locks, its own memory and the card's sectors.
_UNSUPPORTED = "CP", "F-", "FL", "G-D", "L", "M-", "N", "R-", "S-", "U0", "W-"
# These mount, check, speed up and choose the only partition, so they leave nothing to do.
_NEEDLESS = "I", "V", "U0>B", "CP1"
# Its type, which is FAT32, its number, its name, its first sector, and how many it has.
_PARTITION = b"\x0c\0\1%b\0\x08\0%b\r" % (
    listing.LABEL.encode().ljust(listing.NAME_WIDTH, b"\xa0"),
    (listing.FREE_MEBIBYTES * 2048).to_bytes(8, "big"),
)


def execute(volume: Volume, message: bytes) -> None:
    text = names.text_of(message).removesuffix("\r")
    if text.startswith(_UNSUPPORTED) and not text.startswith(_NEEDLESS):
        raise unsupported(f"the command {text!r}", "drive")
    volume.set_reply(Reply.OK)
    if text.startswith("P"):
        _channel_of(volume, message).position = int.from_bytes(message[2:6], "little")
    elif text.startswith("T") and not text.startswith("T-"):
        channel = _channel_of(volume, message)
        volume.set_reply(f"07,{channel.position:08X} {len(volume.contents(channel)):08X}")
    elif text.startswith("G-P"):
        set_codes(volume.state.channels[COMMAND_CHANNEL].path, _PARTITION)
    elif text.startswith(("UI", "UJ", "U9", "U:")):
        volume.set_reply(Reply.VERSION)
    elif not text or text.startswith(_NEEDLESS):
        return
    elif word := next(filter(text.startswith, _WITH_NAMES), None):
        _WITH_NAMES[word](volume, text.removeprefix(word))
    else:
        raise DosError(Reply.BAD_COMMAND)


def _channel_of(volume: Volume, message: bytes) -> Channel:
    number = message[1] & 0x0F if len(message) > 1 else COMMAND_CHANNEL
    channel = volume.state.channels[number]
    if not (channel.can_read or channel.can_write):
        raise DosError(Reply.NO_CHANNEL)
    return channel


def _change_folder(volume: Volume, name: str) -> None:
    set_codes(volume.state.folder, volume.first(volume.path_of(name), folders=True).encode())


def _make_folder(volume: Volume, name: str) -> None:
    volume.create(Change(volume.path_of(name), None, is_folder=True))


def _remove_folder(volume: Volume, name: str) -> None:
    path = volume.first(volume.path_of(name), folders=True)
    is_removed = bool(path) and not volume.listing(path)
    if is_removed:
        volume.change(Change(path, None))
    volume.set_reply(Reply.SCRATCHED, is_removed)


def _scratch(volume: Volume, text: str) -> None:
    paths = [path for name in text.split(",") for path in volume.matching(volume.path_of(name))]
    for path in paths:
        volume.change(Change(path, None))
    volume.set_reply(Reply.SCRATCHED, len(paths))


def _copy(volume: Volume, text: str) -> None:
    target, _, sources = text.partition("=")
    parts = [volume.file(volume.first(volume.path_of(each))) for each in sources.split(",")]
    volume.create(Change(volume.path_of(target), b"".join(filter(None, parts))))


def _rename(volume: Volume, text: str) -> None:
    old = volume.path_of(text.partition("=")[2])
    if old and volume.matching(old, folders=True):
        raise unsupported("the renaming of a folder", "drive")
    _copy(volume, text)
    volume.change(Change(volume.first(old), None))


_WITH_NAMES: dict[str, Callable[[Volume, str], None]] = {
    "CD": _change_folder,
    "MD": _make_folder,
    "RD": _remove_folder,
    "S": _scratch,
    "C": _copy,
    "R": _rename,
}
