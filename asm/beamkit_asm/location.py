"""A place in a machine, which an address alone does not name where banks or overlays share it."""

from typing import NamedTuple

NO_BANK = -1

# Values of `Location.overlay`. Each stretch of a program's own bytes has one from FIRST_OVERLAY up.
ANY_OVERLAY = 0  # it is not said, or does not matter
FOREIGN = 1  # what is there is not what the source has for that address
FIRST_OVERLAY = 2

# Compiled code keeps a location in one integer, with the address at the bottom.
BANK_SHIFT, OVERLAY_SHIFT = 16, 32
ADDRESS_BITS = 0xFFFF
BANK_BITS = 0xFFFF << BANK_SHIFT  # one more than the bank
OVERLAY_BITS = 0xFFFF << OVERLAY_SHIFT


class Location(NamedTuple):
    address: int
    bank: int = NO_BANK
    overlay: int = ANY_OVERLAY

    def __str__(self) -> str:
        bank = "" if self.bank == NO_BANK else f"{self.bank:02X}:"
        return f"${bank}{self.address:04X}"

    @classmethod
    def unpack(cls, packed: int) -> "Location":
        packed = int(packed)
        bank = (packed & BANK_BITS) >> BANK_SHIFT
        return cls(packed & ADDRESS_BITS, bank - 1, packed >> OVERLAY_SHIFT)

    @property
    def packed(self) -> int:
        return self.address | (self.bank + 1) << BANK_SHIFT | self.overlay << OVERLAY_SHIFT

    @property
    def stated_bits(self) -> int:
        """Of `packed`, without a bank or an overlay that is left open."""
        bank_bits = 0 if self.bank == NO_BANK else BANK_BITS
        return ADDRESS_BITS | bank_bits | (0 if self.overlay == ANY_OVERLAY else OVERLAY_BITS)

    def covers(self, other: "Location") -> bool:
        """Whether the other is this place, in whichever bank or overlay this leaves open."""
        return other.packed & self.stated_bits == self.packed

    def at(self, address: int) -> "Location":
        """Another address in the same bank and overlay."""
        return Location(address & ADDRESS_BITS, self.bank, self.overlay)

    def in_overlay(self, overlay: int) -> "Location":
        return Location(self.address, self.bank, overlay)
