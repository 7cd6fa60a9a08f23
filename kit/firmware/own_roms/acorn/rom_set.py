"""Tells Acorn ROM images apart by their contents."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from beamkit_asm.errors import KitError
from beamkit_emu.machines.sideways import SLOT_SIZE

MASTER_IMAGE = 8 * SLOT_SIZE  # the MOS, and then slots 9 to 15

# A paged ROM's header.
TYPE, COPYRIGHT_OFFSET, COPYRIGHT = 6, 7, b"\0(C)"
HAS_SERVICE_ENTRY, IS_LANGUAGE = 0x80, 0x40

# Instructions that identify a MOS and its machine.
OSWRCH, JUMP_THROUGH_WRCHV = 0x3FEE, bytes.fromhex("6C 0E 02")
STORE_TO_CRTC = bytes.fromhex("8D 01 FE")
SET_ACCCON_BITS = bytes.fromhex("0C 34 FE")
STORE_ABSOLUTE = b"\x8d"

_OWNERS = {"bbc": "a Model B's", "master": "a Master's", "electron": "an Electron's"}


@dataclass(frozen=True)
class RomSet:
    mos: bytes
    on_board: tuple[bytes, ...]  # those that came in the MOS's image, from the highest slot down
    paged: Mapping[Path, bytes]  # the first has the highest priority

    @property
    def images(self) -> list[bytes]:
        return [*self.on_board, *self.paged.values()]

    @property
    def has_language(self) -> bool:
        return any(image[TYPE] & IS_LANGUAGE for image in self.images)

    def writes_to(self, register: int) -> bool:
        return any(writes_to(image, register) for image in self.images)


def writes_to(image: bytes, register: int) -> bool:
    """Whether a ROM has a service entry, and an instruction that writes to `register`."""
    store = STORE_ABSOLUTE + register.to_bytes(2, "little")
    return bool(image[TYPE] & HAS_SERVICE_ENTRY) and store in image


def identify(images: Mapping[Path, bytes], machine: str) -> RomSet:
    systems = [path for path, image in images.items() if _is_mos(path, image, machine)]
    if not systems:
        raise KitError(f"none of the ROMs is a MOS; add {_OWNERS[machine]} with another --rom")
    if len(systems) > 1:
        raise KitError(f"{systems[0]} and {systems[1]} are both a MOS, and only one can be fitted")
    image = images[systems[0]]
    mos, *on_board = (image[at : at + SLOT_SIZE] for at in range(0, len(image), SLOT_SIZE))
    paged = {path: image for path, image in images.items() if path not in systems}
    return RomSet(mos, tuple(reversed(on_board)), paged)


def in_slots(images: list[bytes], slots: Iterable[int]) -> dict[int, bytes]:
    free = list(slots)
    if len(images) > len(free):
        raise KitError(f"there are {len(images)} paged ROMs, and only {len(free)} slots")
    return dict(zip(free, images, strict=False))


def _is_mos(path: Path, image: bytes, machine: str) -> bool:
    """True for this machine's MOS, and False for a paged ROM. Anything else is refused."""
    has_entry_points = image[OSWRCH:].startswith(JUMP_THROUGH_WRCHV)
    sizes = (SLOT_SIZE, MASTER_IMAGE) if has_entry_points else (SLOT_SIZE, SLOT_SIZE // 2)
    if len(image) not in sizes:
        raise KitError(f"{path} has {len(image):,} bytes, but a ROM image has 8,192 or 16,384")
    if has_entry_points and (owner := _machine_of(image)) != machine:
        raise KitError(f"{path} is {_OWNERS[owner]} MOS, so it needs --machine {owner}")
    if not has_entry_points and not image[image[COPYRIGHT_OFFSET] :].startswith(COPYRIGHT):
        raise KitError(
            f"{path} is neither a MOS, which has OSWRCH at $FFEE, "
            "nor a paged ROM, which has a header with (C) in it"
        )
    return has_entry_points


def _machine_of(mos: bytes) -> str:
    if len(mos) == MASTER_IMAGE or SET_ACCCON_BITS in mos:
        return "master"
    return "bbc" if STORE_TO_CRTC in mos else "electron"
