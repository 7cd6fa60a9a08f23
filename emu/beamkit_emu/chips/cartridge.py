"""A Game Boy cartridge's bank controller and RAM: none, MBC1, MBC2, MBC3, MBC30 or MBC5.

Not emulated: MBC3's clock, whose registers read as 0, and MBC5's rumble.
"""

from typing import Annotated

from beamkit_asm.location import NO_BANK
from beamkit_emu.arrays import byte_at, set_byte
from beamkit_emu.compiler import cold, hot
from beamkit_emu.state import Bytes

ROM_BANK, RAM_BANK = 0x4000, 0x2000
LARGEST_ROM, LARGEST_RAM = 512 * ROM_BANK, 16 * RAM_BANK
MBC3_ROM, MBC3_RAM = 128 * ROM_BANK, 4 * RAM_BANK  # a cartridge with more of either has an MBC30
FIRST_CLOCK_REGISTER = 8
MOTOR = 0x08  # on a rumble cartridge, this bit of the RAM bank


class Cartridge:
    controller: int  # the MBC's number, or 0
    rom_mask: int
    ram_size: int
    upper_shift: int  # where MBC1's second register joins the bank number: multicarts differ
    has_motor: bool
    ram_enabled: bool
    rom_select: int
    upper_select: int  # the RAM bank, or for MBC1 also the top of the ROM bank
    upper_everywhere: bool  # MBC1's mode 1
    # For each half of ROM space: its bank, and what to add to an address to find its byte.
    rom_banks: Annotated[list[int], 2]  # the first has none, unless an MBC1 has switched one in
    rom_offsets: Annotated[list[int], 2]
    ram: Annotated[Bytes, LARGEST_RAM]


@cold
def write_register(cartridge: Cartridge, address: int, value: int) -> None:
    controller, region = cartridge.controller, address >> 13
    if controller == 0 or (controller == 2 and region > 1):
        return
    if controller == 2:
        region = address >> 8 & 1
    if region == 0:  # MBC5 looks at all eight bits, as Gekkio measured; Pan Docs has four
        cartridge.ram_enabled = (value if controller == 5 else value & 0x0F) == 0x0A
    elif region == 1 and controller == 5:
        low, high = cartridge.rom_select & 0xFF, cartridge.rom_select >> 8
        cartridge.rom_select = (value & 1) << 8 | low if address & 0x1000 else high << 8 | value
    elif region == 1:
        cartridge.rom_select = max(1, value & rom_select_bits(cartridge))
    elif region == 2:
        cartridge.upper_select = value & (3 if controller == 1 else 0x0F)
    else:
        cartridge.upper_everywhere = value & 1 != 0
    map_rom(cartridge)


@hot
def rom_select_bits(cartridge: Cartridge) -> int:
    """The register's width decides which values are taken for 0, and so give bank 1."""
    if cartridge.controller == 3:
        is_mbc30 = cartridge.rom_mask >= MBC3_ROM or cartridge.ram_size > MBC3_RAM
        return 0xFF if is_mbc30 else 0x7F
    return 0x1F if cartridge.controller == 1 else 0x0F


@hot
def is_rumbling(cartridge: Cartridge) -> bool:
    return cartridge.has_motor and cartridge.upper_select & MOTOR != 0


@hot
def map_rom(cartridge: Cartridge) -> None:
    first, second = 0, cartridge.rom_select
    if cartridge.controller == 1:
        upper = cartridge.upper_select << cartridge.upper_shift
        first = upper if cartridge.upper_everywhere else 0
        second = upper | second & (1 << cartridge.upper_shift) - 1
    first, second = first & cartridge.rom_mask >> 14, second & cartridge.rom_mask >> 14
    cartridge.rom_banks[0], cartridge.rom_banks[1] = first if first else NO_BANK, second
    cartridge.rom_offsets[0], cartridge.rom_offsets[1] = first * ROM_BANK, (second - 1) * ROM_BANK


@hot
def clock_is_selected(cartridge: Cartridge) -> bool:
    return cartridge.controller == 3 and cartridge.upper_select >= FIRST_CLOCK_REGISTER


@hot
def ram_offset(cartridge: Cartridge, address: int) -> int:
    banked = cartridge.controller != 1 or cartridge.upper_everywhere
    bank = cartridge.upper_select & ~(MOTOR * cartridge.has_motor) if banked else 0
    return (bank * RAM_BANK | address & RAM_BANK - 1) & cartridge.ram_size - 1


@hot
def read_ram(cartridge: Cartridge, address: int) -> int:
    if cartridge.ram_enabled and clock_is_selected(cartridge):
        return 0
    if not (cartridge.ram_enabled and cartridge.ram_size):
        return 0xFF
    undriven = 0xF0 if cartridge.controller == 2 else 0
    return byte_at(cartridge.ram, ram_offset(cartridge, address)) | undriven


@hot
def write_ram(cartridge: Cartridge, address: int, value: int) -> None:
    if cartridge.ram_enabled and cartridge.ram_size and not clock_is_selected(cartridge):
        set_byte(cartridge.ram, ram_offset(cartridge, address), value)
