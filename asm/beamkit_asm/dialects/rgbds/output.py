"""From placed sections to the ROM file that rgblink writes."""

from collections.abc import Collection, Iterable, Mapping

from beamkit_asm.core.flags import Flags
from beamkit_asm.dialects.rgbds.regions import REGIONS
from beamkit_asm.dialects.rgbds.sections import Section
from beamkit_asm.dialects.rgbds.values import byte_flag
from beamkit_asm.formats.gb import BANK_SIZE


def ram_size(sections: Iterable[Section]) -> int:
    ram = REGIONS["SRAM"]
    banks = [each.bank or 0 for each in sections if each.region == ram]
    return (max(banks, default=-1) + 1) * ram.size


def rom_of(contents: Mapping[Section, bytearray], overlay: bytes, flags: Flags) -> bytes:
    """The ROM up to its last byte, as with rgblink's -x. The overlay of -O shows in the gaps."""
    rom, end, padding = bytearray(overlay), 0, bytes([byte_flag(flags, "-p") or 0])
    for section, data in contents.items():
        if data:
            start = max(0, (section.bank or 0) - 1) * BANK_SIZE + (section.address or 0)
            rom += padding * (start - len(rom))
            rom[start : start + len(data)] = data
            end = max(end, start + len(data))
    return bytes(rom[:end] if flags.has("-x") else rom)


def in_whole_banks(rom: bytes, sections: Collection[Section], flags: Flags) -> bytes:
    """The file that rgblink writes. Even an empty section puts its bank in it."""
    if flags.has("-x"):
        return rom
    last = max((each.bank or 0 for each in sections if each.region.is_rom), default=0)
    banks = max(last + 1, -(-len(rom) // BANK_SIZE), 2 * flags.has("-t"))
    return rom.ljust(banks * BANK_SIZE, bytes([byte_flag(flags, "-p") or 0]))
