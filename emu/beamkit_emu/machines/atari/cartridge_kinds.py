"""The kinds of cartridge, and which part of its ROM each shows after an access to $D500-$D5FF."""

import struct
from collections.abc import Callable
from typing import NamedTuple

START, PAGE, PAGES = 0x8000, 0x1000, 4
KIB, HALF, WHOLE = 0x400, 2 * PAGE, 4 * PAGE
LARGEST = 2048 * KIB
RAM, KEEPS = -1, -1  # for a page that it leaves alone, and an access that switches nothing
PRESENT, FLAGS, INITIALISE = 0xBFFC, 0xBFFD, 0xBFFE  # the first is zero

Layout = tuple[int, ...]  # where in the ROM each page from $8000 is
_OFF: Layout = (RAM,) * PAGES


class Kind(NamedTuple):
    name: str
    bank_size: int
    # From the byte that is written, or the low byte of the address, and the count of banks.
    select: Callable[[int, int], Layout | None]
    register_count: int = 0x100  # from $D500
    is_switched_by_address: bool = False  # then a read switches it too
    first_selector: int = 0  # the selector that it acts on at power on
    is_flash: bool = False
    is_readable: bool = False


class Cartridge(NamedTuple):
    number: int  # of its kind
    rom: bytes
    is_guessed: bool = False

    @property
    def kind(self) -> Kind:
        return KINDS[self.number][0]

    def layout(self, selector: int) -> Layout | None:
        return self.kind.select(selector, len(self.rom) // self.kind.bank_size)

    @property
    def first_layout(self) -> Layout:
        return self.layout(self.kind.first_selector) or _OFF

    @property
    def starts(self) -> bool:
        """Whether its last six bytes tell the system to call it."""
        if (offset := self.first_layout[-1]) == RAM:
            return False
        is_absent, _, address = struct.unpack_from("<BBH", self.rom, offset + PRESENT % PAGE)
        return not is_absent and address >= START and address != 0xFFFF


def _halves(low: int | None, high: int | None) -> Layout:
    """From the banks of 8 KiB at $8000 and $A000."""
    return tuple(
        RAM if bank is None else bank * HALF + page for bank in (low, high) for page in (0, PAGE)
    )


def _upper(off_bit: int = 0) -> Callable[[int, int], Layout]:
    """The selector picks the bank at $A000, or turns the cartridge off."""
    return lambda value, banks: _OFF if value & off_bit else _halves(None, value % banks)


def _whole(off_bit: int = 0) -> Callable[[int, int], Layout]:
    """The selector picks a bank of 16 KiB, or turns the cartridge off."""

    def select(value: int, banks: int) -> Layout:
        return _OFF if value & off_bit else _halves(value % banks * 2, value % banks * 2 + 1)

    return select


def _lower(off_bit: int = 0) -> Callable[[int, int], Layout]:
    """The selector picks the bank at $8000, and the last bank stays at $A000."""
    return lambda value, banks: _OFF if value & off_bit else _halves(value % banks, banks - 1)


def _downwards(first: int) -> Callable[[int, int], Layout | None]:
    """Each sixteen addresses from `first` have eight banks, and then eight that turn it off."""

    def select(address: int, banks: int) -> Layout | None:
        step = first + 2 * banks - 1 - address
        if not 0 <= step < 2 * banks:
            return None
        return _halves(None, step >> 4 << 3 | step & 7) if step & 8 else _OFF

    return select


def _oss(fixed: int, mask: int, pages: dict[int, int]) -> Callable[[int, int], Layout | None]:
    """Banks of 4 KiB. The addresses that would select two chips at once, or none, are ignored."""

    def select(address: int, banks: int) -> Layout | None:
        if address & mask in pages:
            return RAM, RAM, pages[address & mask] % banks * PAGE, fixed * PAGE
        return _OFF if address & 8 else None

    return select


def _sic(value: int, banks: int) -> Layout:
    low = (value & 0x1F) * 2 % banks
    return _halves(low if value & 0x20 else None, None if value & 0x40 else low + 1)


def _until_accessed(select: Callable[[int, int], Layout]) -> Callable[[int, int], Layout]:
    """The first access turns the cartridge off for good."""
    return lambda address, banks: select(0, banks) if address == _POWER_ON else _OFF


def _by_address(
    name: str,
    bank_size: int,
    select: Callable[[int, int], Layout | None],
    count: int = 0x100,
    first: int = 0,
) -> Kind:
    return Kind(name, bank_size, select, count, True, first)


_POWER_ON = 0x100  # a selector that no access gives
_STANDARD = Kind("standard", HALF, _upper(), register_count=0)
_STANDARD_16 = Kind("standard", WHOLE, _whole(), register_count=0)
_XEGS = Kind("XEGS", HALF, _lower())
_WILLIAMS = _by_address("Williams", HALF, _upper(0x08), 0x10)
_ATARIMAX = _by_address("Atarimax", HALF, _upper(0x80))._replace(is_flash=True)
_PHOENIX = _by_address("Phoenix", HALF, _until_accessed(_upper()), first=_POWER_ON)
_OSS = _by_address("OSS one-chip", PAGE, _oss(0, 9, {0: 1, 1: 3, 9: 2}))
_SIC = Kind("SIC!", HALF, _sic, 0x20, is_flash=True, is_readable=True)


def _sized(kind: Kind, smallest: int, *numbers: int) -> dict[int, tuple[Kind, int]]:
    """The types with these numbers, of which each is twice as large as the last."""
    return {number: (kind, smallest * KIB << index) for index, number in enumerate(numbers)}


# By their numbers in a .car. A bare dump is taken for the first of its size that would start.
KINDS = {
    **_sized(_STANDARD, 2, 57, 58, 1),
    **_sized(_STANDARD_16, 16, 2),
    **_sized(_XEGS, 32, 12, 13, 14, 23, 24, 25),
    **_sized(_ATARIMAX._replace(select=_upper(0x10), register_count=0x20), 128, 41),
    **_sized(_ATARIMAX, 1024, 75),
    **_sized(_ATARIMAX._replace(first_selector=0x7F), 1024, 42),
    **_sized(_WILLIAMS, 16, 76, 22, 8),
    **_sized(_OSS, 8, 44, 15),
    **_sized(Kind("MegaCart", WHOLE, _whole(0x80)), 16, *range(26, 33), 64),
    **_sized(_SIC, 128, 54, 55, 56),
    **_sized(Kind("switchable XEGS", HALF, _lower(0x80)), 32, *range(33, 39)),
    **_sized(_by_address("OSS 034M", PAGE, _oss(3, 15, {0: 0, 3: 1, 7: 1, 4: 2})), 16, 3),
    **_sized(_by_address("OSS 043M", PAGE, _oss(3, 15, {0: 0, 3: 2, 7: 2, 4: 1})), 16, 45),
    **_sized(_by_address("DB", HALF, _lower()), 32, 5),
    **_sized(_by_address("Express", HALF, _downwards(0x70), first=0x77), 64, 9),
    **_sized(_by_address("Diamond", HALF, _downwards(0xD0), first=0xD7), 64, 10),
    **_sized(_by_address("SpartaDOS X", HALF, _downwards(0xE0), first=0xE7), 64, 11),
    **_sized(_by_address("SpartaDOS X", HALF, _downwards(0xE0), first=0xF7), 128, 43),
    **_sized(Kind("Atrax", HALF, _upper(0x80)), 128, 17),
    **_sized(_by_address("Turbosoft", HALF, _upper(0x10)), 64, 50, 51),
    **_sized(_by_address("MegaMax", WHOLE, _whole(0x80)), 2048, 61),
    **_sized(_PHOENIX, 8, 39),
    **_sized(_by_address("Blizzard", WHOLE, _until_accessed(_whole()), first=_POWER_ON), 16, 40),
}
