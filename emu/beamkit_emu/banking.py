"""Pins that say which memory is at an address. The defaults suit a machine with no banks."""

from beamkit_asm.location import BANK_SHIFT, NO_BANK
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import hot, pin
from beamkit_emu.system import System

BANKED_MARKS = 0x10000  # where the marks of banked RAM start


@pin
def bank_at(m: System, address: int) -> int:
    """The bank that is switched in at an address.

    An operating system's ROM never has a bank, so code in a bank is always the program's.
    """
    return NO_BANK


@pin
def mark_index(m: System, address: int) -> int:
    """Where `System.marks` has the mark of the RAM that is now at an address."""
    return address


@pin
def peek(m: System, address: int) -> int:
    """The byte of memory that is now at an address. No chip is disturbed."""
    return byte_at(m.memory, address)


@pin
def code_mark(m: System, address: int) -> int:
    """The mark of a byte that may be run. It is a pin because a cartridge keeps its own marks."""
    return byte_at(m.marks, mark_index(m, address))


@pin
def mark_code(m: System, address: int, mark: int) -> None:
    set_byte(m.marks, mark_index(m, address), mark)


@hot
def locate(m: System, address: int) -> int:
    """An address with its present bank, packed as `Location.packed` does, with no overlay."""
    return address | (bank_at(m, address) + 1) << BANK_SHIFT
